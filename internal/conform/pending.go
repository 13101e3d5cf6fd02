package conform

import (
	"fmt"
	"path"
	"slices"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/text"
	"backport/patch"
)

// A pending change is one that the engine rejected or dropped, so the plan's
// files lack it.
type pending struct {
	port.Result
	entry *patch.File
	home  *file
	done  bool  // the candidate carries it
	gaps  []gap // of home: what the author did instead
}

// settlePending takes the pending hunks that the candidate carries out of the
// comparison, and reports the rest.
func (c *checker) settlePending(files []*file) {
	differing := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return len(f.gaps) == 0 })
	for _, fits := range []func(*pending, *file) bool{
		func(p *pending, f *file) bool { return f == p.home },
		func(p *pending, f *file) bool { return f != p.home && path.Base(f.path) == path.Base(p.Path) },
		func(p *pending, f *file) bool { return f != p.home && (p.Conflict == nil || p.Conflict.Placeless) },
	} {
		for _, p := range c.pending {
			for _, f := range differing {
				if !p.done && fits(p, f) {
					c.tryCarry(p, f)
				}
			}
		}
	}
	for _, f := range differing {
		if slices.ContainsFunc(f.haves, isTaken) || slices.ContainsFunc(f.wants, isTaken) {
			c.findUnadapted(f, slices.DeleteFunc(slices.Clone(f.haves), func(l line) bool { return !l.taken }))
			f.findGaps()
		}
		if len(f.gaps) > 0 {
			f.markFresh()
		}
	}
	open := slices.DeleteFunc(slices.Clone(c.pending), func(p *pending) bool { return p.done || p.home.settled && p.home.opaque != "" || c.isIdle(p) })
	c.assignGaps(open, differing)
	for len(open) > 0 {
		n := 1
		for n < len(open) && open[0].home.base == nil && open[n].home == open[0].home && open[n].Outcome == open[0].Outcome {
			n++ // all the hunks of an absent file share one fate
		}
		c.reportPending(open[:n])
		open = open[n:]
	}
}

func (c *checker) tryCarry(p *pending, f *file) {
	runs := runsOf(lang.Of(f.path), c.hunksOf(p.Result))
	isEdit := p.Op != patch.Add && p.Op != patch.Delete
	if isEdit && len(runs) > 0 && (f == p.home || slices.ContainsFunc(runs, run.isTelling)) {
		if at, ok := f.carry(runs); ok {
			c.carried(p, f, at)
		}
	}
}

func (c *checker) carried(p *pending, f *file, at int) {
	p.done = true
	if !c.Sketched {
		c.excuse(f, Item{
			Kind: Unchecked, Line: at, Source: p.Source, Original: hunkRows(c.hunksOf(p.Result)),
			Text: fmt.Sprintf("%s is carried verbatim; placement unchecked, as %s", hunkName(p.Result), p.Reason),
		})
	}
}

// isIdle explains a pending hunk that changes only years or white space.
func (c *checker) isIdle(p *pending) bool {
	hunks := c.hunksOf(p.Result)
	if p.home.base == nil && !c.Sketched {
		hunks = p.entry.Hunks // those of an absent file share one fate
	}
	if p.Hunk == 0 || p.Op != patch.Modify || len(runsOf(lang.Of(p.Path), hunks)) > 0 {
		return false
	}
	kind, hunk := Whitespace, c.hunksOf(p.Result)[0]
	if !text.SameButSpacing(hunk.Old(), hunk.New()) {
		kind = Copyright
	}
	c.excuse(p.home, Item{Kind: kind, Text: hunkName(p.Result) + " changes nothing else, and does not fit"})
	return true
}

func hunkName(result port.Result) string {
	if result.Hunk == 0 {
		return "the change"
	}
	return fmt.Sprintf("hunk %d of %d", result.Hunk, result.Hunks)
}

// assignGaps gives each gap to the open hunk that it most likely resolves: one
// that the engine placed there, or that has most of its words.
func (c *checker) assignGaps(open []*pending, files []*file) {
	for _, f := range files {
		own := slices.DeleteFunc(slices.Clone(open), func(p *pending) bool { return p.home != f })
		words := make([]map[string]bool, len(own))
		for i, p := range own {
			words[i] = wordSet(hunkRows(c.hunksOf(p.Result)))
		}
		for i, g := range f.gaps {
			_, theirs := f.changes(g)
			var best *pending
			mine, bestScore := wordSet(theirs), 49
			for k, p := range own {
				score := overlap(mine, words[k])
				if (p.Hunk == 0 || p.Conflict != nil && !p.Conflict.Placeless) && near(p.Result, c.hunksOf(p.Result), number(f.wants, g.want.Start)) {
					score += 50
				}
				if score > bestScore && len(theirs) > 0 {
					best, bestScore = p, score
				}
			}
			if best != nil {
				best.gaps, f.gaps[i].told = append(best.gaps, g), true
			}
		}
	}
}

// near reports whether a line of the plan's file is within a hunk's reach.
func near(result port.Result, hunks []patch.Hunk, line int) bool {
	return result.Hunk == 0 || result.Line-3 <= line && line <= result.Line+len(hunks[0].Lines)
}

// wordSet returns the names in the changed rows.
func wordSet(rows []Row) map[string]bool {
	set := map[string]bool{}
	for _, row := range rows {
		for _, token := range lang.Unknown.Lex(row.Text) {
			if token.Kind == lang.Word && row.Sign != " " {
				set[token.Text] = true
			}
		}
	}
	return set
}

// overlap returns the percentage of some words that are among others.
func overlap(some, others map[string]bool) int {
	n := 0
	for word := range some {
		if others[word] {
			n++
		}
	}
	return 100 * n / max(len(some), 1)
}

// reportPending reports changes to one file that the candidate does not carry.
func (c *checker) reportPending(group []*pending) {
	p, f := group[0], group[0].home
	item, what, leavesSource := Item{Source: p.Source, Rule: p.Rule}, hunkName(p.Result), false
	for _, each := range group {
		item.Original = appendRows(item.Original, hunkRows(c.hunksOf(each.Result)))
		leavesSource = leavesSource || slices.ContainsFunc(each.Warnings, func(n port.Note) bool { return n.Kind == note.Drop })
	}
	if f.base == nil {
		what = "the change to this file"
	} else {
		item.Hunk, item.Hunks = p.Hunk, p.Hunks
	}
	for _, g := range p.gaps {
		_, theirs := f.changes(g)
		item.Backport = appendRows(item.Backport, f.framed(g, theirs))
	}
	switch {
	case len(p.gaps) > 0:
		item.Kind, item.Line = Resolved, number(f.haves, p.gaps[0].have.Start)
		item.Text = fmt.Sprintf("%s was ported by hand, as %s", what, p.Reason)
		item.markSides()
	case c.Sketched:
		item.Kind, item.Rule, item.Text = Missing, "", "the backport lacks "+what
	case p.Outcome == port.Dropped && !leavesSource:
		item.Kind, item.Text = Dropped, fmt.Sprintf("%s is left out: %s", what, p.Reason)
		c.excuse(f, item)
		return
	default:
		item.Kind, item.Text = Missing, fmt.Sprintf("%s is left out, and does not port: %s", what, p.Reason)
		if p.Conflict != nil && !p.Conflict.Placeless {
			item.Line = f.inCandidate(p.Line)
			for _, has := range p.Conflict.Has {
				item.Backport = append(item.Backport, Row{Sign: " ", Text: has})
			}
		}
	}
	c.find(f, item)
}
