package merge

import (
	"slices"

	"backport/internal/change"
	"backport/internal/note"
	"backport/internal/text"
)

// A clash is one change of a hunk, or several that no paired line separates,
// beside what the target has in its place.
type clash struct {
	*merger
	hunk    *change.Hunk
	site    *site       // nil if the hunk has no place
	changes []text.Edit // in the hunk's lines
	span    text.Span   // in the site's lines: the changes, and unpaired context next to them
	at      text.Span   // in the target's lines
	// openStart and openEnd are set if no pair bounds that side, so that the
	// target's counterpart may reach further than at.
	openStart, openEnd bool
}

// clashes cuts a hunk at its paired lines.
func (m *merger) clashes(h *change.Hunk, s *site) []*clash {
	var all []*clash
	for _, edit := range h.Changes {
		c := &clash{merger: m, hunk: h, site: s, changes: []text.Edit{edit}}
		if s != nil {
			c.span = text.Span{Start: s.lead + edit.Old.Start, End: s.lead + edit.Old.End}
			for c.span.Start > 0 && s.pairs[c.span.Start-1] == unpaired {
				c.span.Start--
			}
			if n := len(all); n > 0 && c.span.Start <= all[n-1].span.End {
				c.span.Start, c.changes = all[n-1].span.Start, all[n-1].changes
				c.changes = append(c.changes, edit)
				all = all[:n-1]
			}
			for c.span.End < len(s.pairs) && s.pairs[c.span.End] == unpaired {
				c.span.End++
			}
			c.bound()
		}
		all = append(all, c)
	}
	return all
}

// bound sets at to the target's lines between the pairs around span.
func (c *clash) bound() {
	pairs := c.site.pairs
	inner, anyPaired := c.site.extent, len(pairs) == 0
	if !anyPaired {
		inner, anyPaired = c.site.alignment.extent(c.span)
	}
	c.at = inner
	switch {
	case c.span.Start > 0:
		c.at.Start = pairs[c.span.Start-1] + 1
	case c.hunk.OpensFile() && c.site.extent.Start <= slack:
		c.at.Start = 0
	default:
		c.openStart = true
	}
	switch {
	case c.span.End < len(pairs):
		c.at.End = pairs[c.span.End]
	case c.hunk.ClosesFile() && c.target.Len()-c.site.extent.End <= slack:
		c.at.End = c.target.Len()
	default:
		c.openEnd = true
	}
	if !anyPaired && c.openStart {
		c.at.Start = c.at.End
	} else if !anyPaired && c.openEnd {
		c.at.End = c.at.Start
	}
}

// core returns the stretch of the hunk from the clash's first change to its last.
func (c *clash) core() text.Edit { return change.Join(c.changes[0], c.changes[len(c.changes)-1]) }

// coreSpan returns the core in the site's lines.
func (c *clash) coreSpan() text.Span {
	core := c.core().Old
	return text.Span{Start: c.site.lead + core.Start, End: c.site.lead + core.End}
}

// base, ours and theirs return the three versions of the clash.
func (c *clash) base() []string { return c.site.base.Slice(c.span) }
func (c *clash) ours() []string { return c.target.Slice(c.at) }
func (c *clash) theirs() []string {
	lines, core := c.site.base.Lines, c.coreSpan()
	return slices.Concat(lines[c.span.Start:core.Start], c.hunk.After.Slice(c.core().New), lines[core.End:c.span.End])
}

// removed and added return the lines of the changes alone.
func (c *clash) removed() (lines []string) {
	for _, edit := range c.changes {
		lines = append(lines, c.hunk.Before.Slice(edit.Old)...)
	}
	return lines
}

func (c *clash) added() (lines []string) {
	for _, edit := range c.changes {
		lines = append(lines, c.hunk.After.Slice(edit.New)...)
	}
	return lines
}

// untouched reports whether the target has the clash's lines as upstream had
// them, but for spacing.
func (c *clash) untouched() bool {
	if c.site == nil || !c.site.covers(c.span, c.at) {
		return false
	}
	for i := c.span.Start; i < c.span.End; i++ {
		if !c.equal(c.site.alignment, i) {
			return false
		}
	}
	return true
}

// keepsNeighbours reports whether the lines on both sides of the clash are
// equal, and not just alike.
func (c *clash) keepsNeighbours() bool {
	return (c.span.Start == 0 || c.equal(c.site.alignment, c.span.Start-1)) &&
		(c.span.End == len(c.site.pairs) || c.equal(c.site.alignment, c.span.End))
}

// narrowed returns the clash without the drift that merely touches it: where
// the first or last removed line is paired, that pair bounds it.
func (c *clash) narrowed() *clash {
	narrow, core := *c, c.coreSpan()
	if core.Len() == 0 {
		return c
	}
	if at, ok := c.unbroken(); ok {
		// The alignment gave a line of theirs to the target's own lines, as "/**" can be.
		site := *c.site
		site.pairs = slices.Clone(site.pairs)
		for i := range core.Len() {
			site.pairs[core.Start+i] = at.Start + i
		}
		narrow.site, narrow.span, narrow.at = &site, core, at
		return &narrow
	}
	if j := c.site.pairs[core.Start]; j != unpaired && c.changes[0].Old.Len() > 0 {
		narrow.span.Start, narrow.at.Start, narrow.openStart = core.Start, j, false
	}
	if j := c.site.pairs[core.End-1]; j != unpaired && c.changes[len(c.changes)-1].Old.Len() > 0 {
		narrow.span.End, narrow.at.End, narrow.openEnd = core.End, j+1, false
	}
	return &narrow
}

// unbroken finds the removed lines at exactly one end of the target's version,
// if their pairs are scattered over it.
func (c *clash) unbroken() (text.Span, bool) {
	core := c.coreSpan()
	if paired, _ := c.site.alignment.extent(core); core != c.span || len(c.changes) > 1 || paired.Len() <= core.Len() {
		return text.Span{}, false
	}
	head, tail := text.Span{Start: c.at.Start, End: c.at.Start + core.Len()}, text.Span{Start: c.at.End - core.Len(), End: c.at.End}
	keys := c.site.base.Keys(core)
	atHead, atTail := slices.Equal(keys, c.target.Keys(head)), slices.Equal(keys, c.target.Keys(tail))
	if atHead {
		return head, !atTail
	}
	return tail, atTail
}

// A resolution is what a resolver makes of a clash. With no splices, the
// target needs no change.
type resolution struct {
	splices  []Splice
	notes    []note.Note
	loose    bool // it found its own lines
	placed   bool // it found its own place, whatever the context is like
	skipped  bool // it edits only lines that the target lacks
	unlisted bool // nothing changes because the target lacks the entries
}

// replace resolves the clash by putting upstream's lines at a place, indented
// as the target would.
func (c *clash) replace(at text.Span, lines []string, notes ...note.Note) *resolution {
	lines, indented := c.reindent(lines)
	return c.write(at, lines, slices.Concat(notes, indented)...)
}

// write resolves the clash by putting lines at a place as they are.
func (c *clash) write(at text.Span, lines []string, notes ...note.Note) *resolution {
	r := &resolution{notes: notes}
	for i := range r.notes {
		r.notes[i].Line = at.Start
	}
	if lines = c.withEndings(at, lines); !slices.Equal(lines, c.target.Slice(at)) {
		r.splices = []Splice{{at, lines}}
	}
	return r
}

func (r *resolution) add(other *resolution) {
	r.splices, r.notes = append(r.splices, other.splices...), append(r.notes, other.notes...)
}
