package conform

import (
	"fmt"
	"math"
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
	isAdrift := func(p *pending, f *file) bool { return f != p.home && (p.Conflict == nil || p.Conflict.Placeless) }
	went := map[[2]string]bool{} // some hunk of this file of upstream's is in that one of the target's
	for _, fits := range []func(*pending, *file) bool{
		func(p *pending, f *file) bool { return f == p.home },
		func(p *pending, f *file) bool { return f != p.home && path.Base(f.path) == path.Base(p.Path) },
		func(p *pending, f *file) bool { return isAdrift(p, f) && c.isAtHome(p, f) },
		func(p *pending, f *file) bool { return isAdrift(p, f) && went[[2]string{p.Source, f.path}] },
	} {
		for _, p := range c.pending {
			for _, f := range differing {
				if !p.done && fits(p, f) {
					if c.tryCarry(p, f); p.done {
						went[[2]string{p.Source, f.path}] = true
					}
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
		for n < len(open) && open[0].home.start() == nil && open[n].home == open[0].home && open[n].Outcome == open[0].Outcome {
			n++ // all the hunks of an absent file share one fate
		}
		c.reportPending(open[:n])
		open = open[n:]
	}
}

// unmistakable is how many telling lines a change needs to be known by them alone.
const unmistakable = 3

// isAtHome reports whether a hunk's change would be no coincidence in a file of
// another name: it is large, or the file has code from around it. Any file may
// change the same imports.
func (c *checker) isAtHome(p *pending, f *file) bool {
	hunks, base, size := c.hunksOf(p.Result), f.parse(f.start()), 0
	for _, r := range runsOf(base.Profile, hunks) {
		if !r.isImport {
			size += len(only(slices.Concat(r.removed, r.added), func(l line) bool { return text.IsTelling(l.key) }))
		}
	}
	return size >= unmistakable || size > 0 && slices.ContainsFunc(hunks[0].Lines, func(l patch.Line) bool {
		return l.Kind == patch.Context && text.IsTelling(l.Text) && !base.IsComment(l.Text) && len(base.Find(base.Squeeze(l.Text))) > 0
	})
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
	if c.Sketched {
		return
	}
	what := hunkName(p.Result)
	if path.Base(f.path) != path.Base(p.Source) {
		what += " of upstream's " + path.Base(p.Source)
	}
	item := Item{Kind: Unchecked, Line: at, Source: p.Source, Original: c.hunkSide(p.Result), IsWholeFile: p.Hunk == 0}
	item.Text = fmt.Sprintf("%s is carried verbatim; placement unchecked, as %s", what, p.Reason)
	if at > 0 {
		made := c.partiesOf(f).backport
		item.Backport = made.view().show(made.trimmed(made.rowsOf(text.Span{Start: at - 1, End: at - 1 + len(c.hunksOf(p.Result)[0].New())}))).side()
	}
	c.excuse(f, item)
}

// hunkSide shows upstream's changes for some results.
func (c *checker) hunkSide(results ...port.Result) Side {
	var views originalViews
	for _, result := range results {
		l, rows := c.listingOf(result)
		views.of(l).show(l.trimmed(rows))
	}
	return views.side()
}

// isIdle explains a pending hunk that changes only years or white space.
func (c *checker) isIdle(p *pending) bool {
	hunks := c.hunksOf(p.Result)
	if p.home.start() == nil && !c.Sketched {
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

// likelyShare is how many of a change's words, in percent, a hunk must have to be
// what it resolves. To stand at the hunk's place counts for as much.
const likelyShare = 50

// assignGaps gives each gap to the open hunk that it most likely resolves: one
// that the engine placed there, or that has most of its words.
func (c *checker) assignGaps(open []*pending, files []*file) {
	for _, f := range files {
		own := slices.DeleteFunc(slices.Clone(open), func(p *pending) bool { return p.home != f })
		words := make([]map[string]bool, len(own))
		for i, p := range own {
			l, rows := c.listingOf(p.Result)
			words[i] = wordSet(only(part(l.rows, rows), Row.IsChange), func(r Row) string { return r.Text })
		}
		for i, g := range f.gaps {
			_, theirs := f.changes(g)
			var best *pending
			mine, bestScore := wordSet(theirs, line.text), likelyShare-1
			for k, p := range own {
				score := overlap(mine, words[k])
				first, last := reach(p.Result, c.hunksOf(p.Result))
				if line := number(f.wants, g.want.Start); (p.Hunk == 0 || p.Conflict != nil && !p.Conflict.Placeless) && first <= line && line <= last {
					score += likelyShare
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

// reach returns the first and last lines of the plan's file that a result bears on.
func reach(result port.Result, hunks []patch.Hunk) (first, last int) {
	const context = 3 // git's
	if result.Hunk == 0 {
		return 0, math.MaxInt
	}
	return result.Line - context, result.Line + len(hunks[0].Lines)
}

// wordSet returns the words of some lines.
func wordSet[Line any](lines []Line, textOf func(Line) string) map[string]bool {
	set := map[string]bool{}
	for _, l := range lines {
		for _, word := range text.Words(textOf(l)) {
			set[word] = true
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
	var results []port.Result
	for _, each := range group {
		results = append(results, each.Result)
		leavesSource = leavesSource || slices.ContainsFunc(each.Warnings, func(n port.Note) bool { return n.Kind == note.Drop })
	}
	if item.Original = c.hunkSide(results...); f.start() == nil {
		what, item.IsWholeFile = "the change to this file", true
	} else {
		item.Hunk, item.Hunks = p.Hunk, p.Hunks
	}
	switch {
	case len(p.gaps) > 0:
		item.Kind, item.Line, item.IsWholeFile = Resolved, number(f.haves, p.gaps[0].have.Start), false
		item.Text = fmt.Sprintf("%s was ported by hand, as %s", what, p.Reason)
		made := extent(f.haves, text.Span{Start: p.gaps[0].have.Start, End: p.gaps[len(p.gaps)-1].have.End}, 0)
		c.besideHunk(&item, f, p.Result, made)
	case c.Sketched:
		item.Kind, item.Rule, item.Text = Missing, "", "the backport lacks "+what
	case p.Outcome == port.Dropped && !leavesSource:
		item.Kind, item.Text = Dropped, fmt.Sprintf("%s is left out: %s", what, p.Reason)
		c.excuse(f, item)
		return
	default:
		item.Kind, item.Text = Missing, fmt.Sprintf("%s is left out, and does not port: %s", what, p.Reason)
		for _, r := range runsOf(lang.Of(f.path), c.hunksOf(p.Result)) {
			item.concerns = slices.Concat(item.concerns, r.removed, r.added)
		}
		if p.Conflict != nil && !p.Conflict.Placeless {
			item.Line = f.inCandidate(p.Line)
			item.Original, item.Backport = c.inTheWay(f, p, item.Line)
		}
	}
	c.find(f, item)
}

// inTheWay shows a rejected hunk, and the target's lines that the candidate still has
// in its place, from a line on. The old lines that only one of the two has differ.
func (c *checker) inTheWay(f *file, p *pending, line int) (original, backport Side) {
	upstream, hunk := c.listingOf(p.Result)
	made := c.partiesOf(f).backport
	both := []excerpt{{upstream.view(), hunk}, {made.view(), made.rowsOf(shifted(text.Span{End: len(p.Conflict.Has)}, line-1))}}
	for i, own := range both {
		other, has := both[1-i], map[string]bool{}
		for _, row := range part(other.rows, other.around(other.Span, hunk.Len()*(1-i))) {
			has[text.Unspaced(row.Text)] = true
		}
		for k := own.Start; k < own.End; k++ {
			own.differs[k] = own.rows[k].Sign != "+" && !has[text.Unspaced(own.rows[k].Text)]
		}
	}
	return both[0].show(upstream.trimmed(hunk)).side(), both[1].show(both[1].Span).side()
}

// besideHunk sets upstream's hunk beside the backport's changes at some lines.
func (c *checker) besideHunk(item *Item, f *file, result port.Result, lines text.Span) {
	upstream, rows := c.listingOf(result)
	made := c.partiesOf(f).backport
	theirs, ours := excerpt{upstream.view(), upstream.trimmed(rows)}, excerpt{made.view(), made.trimmed(made.rowsOf(lines))}
	contrast(theirs, ours)
	item.Original, item.Backport = theirs.side(), ours.side()
}
