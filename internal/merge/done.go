package merge

import (
	"slices"

	"backport/internal/text"
)

// isDone reports whether a place for the hunk's new side shows each change
// made: its added lines are there unbroken, and none of its removed lines is
// next to them.
func (m *merger) isDone(h *hunk, s *site) bool {
	for _, change := range h.changes {
		at, _ := s.alignment.extent(change.New)
		if change.New.Len() > 0 && (at.Len() == 0 || !m.sameLines(h.new.slice(change.New), m.target.slice(at))) {
			return false
		}
		// Where no pair bounds the change, its old lines would reach this far.
		gap, reach := s.extent, 2*change.Old.Len()
		gap.Start, gap.End = max(gap.Start-reach, 0), min(gap.End+reach, m.target.len())
		if before, ok := s.alignment.extent(text.Span{End: change.New.Start}); ok {
			gap.Start = before.End
		}
		if after, ok := s.alignment.extent(text.Span{Start: change.New.End, End: h.new.len()}); ok {
			gap.End = after.Start
		}
		switch {
		case m.hasRemoved(h, change, gap, at):
			return false
		case s.fit == 100:
		case at.Len() == 0 && !m.isClosed(h, s, change, gap):
			return false
		case at.Len() > 0 && gap != at && !slices.ContainsFunc(h.new.keysOf(change.New), text.IsTelling):
			return false // a bracket or a blank line could be anyone's
		}
	}
	return true
}

// stillHas reports whether the target has a good part of the telling lines that
// the hunk removes for good. Then context alone cannot show that it is applied.
func (m *merger) stillHas(h *hunk) bool {
	removed, left := 0, 0
	for i := range h.old.len() {
		if key := h.old.key(i); h.retires(i) {
			removed++
			if n := len(m.target.find(key)); n > 0 && (m.whole == nil || n >= len(m.whole.base.find(key)) || n == 1 && m.origins()[m.target.find(key)[0]] == h.OldIndex()+i) {
				left++
			}
		}
	}
	return left > 0 && 3*left >= removed
}

// isClosed reports whether the lines on both sides of a removal have met.
func (m *merger) isClosed(h *hunk, s *site, change text.Edit, gap text.Span) bool {
	return gap.Len() == 0 && s.fit >= sureFit && slices.ContainsFunc(h.old.keysOf(change.Old), text.IsTelling) &&
		change.New.Start > 0 && change.New.End < h.new.len() && m.equal(s.alignment, change.New.Start-1) && m.equal(s.alignment, change.New.End)
}

// hasRemoved reports whether gap, outside at, has a line that change removes.
func (m *merger) hasRemoved(h *hunk, change text.Edit, gap, at text.Span) bool {
	removed := newDocument(m.Language, h.old.slice(change.Old))
	for j := gap.Start; j < gap.End; j++ {
		if key := m.target.key(j); (j < at.Start || j >= at.End) && text.IsTelling(key) && len(removed.find(key)) > 0 {
			return true
		}
	}
	return false
}

// context returns the weight of the hunk's context lines that are equal at a
// site for its old or new side, and the weight of them all.
func (m *merger) context(h *hunk, s *site, isNew bool) (found, all int) {
	i := s.lead
	for _, change := range append(slices.Clip(h.changes), text.Edit{Old: text.Point(h.old.len()), New: text.Point(h.new.len())}) {
		span := change.Old
		if isNew {
			span = change.New
		}
		for ; i < s.lead+span.Start; i++ {
			weight := m.target.weight(s.base.key(i))
			if all += weight; m.equal(s.alignment, i) {
				found += weight
			}
		}
		i = s.lead + span.End
	}
	return found, all
}

// explains reports whether a site for the new side accounts for the target
// better than one for the old side that it overlaps.
func (m *merger) explains(h *hunk, done, todo *site) bool {
	if done.fit == 100 && todo.fit == 100 {
		if stated := h.isStated(done); stated != h.isStated(todo) {
			return stated
		}
		return h.new.len() > h.old.len()
	}
	if done.fit == 100 || todo.fit == 100 {
		return done.fit == 100
	}
	now, _ := m.context(h, done, true)
	before, _ := m.context(h, todo, false)
	return now+commonWeight >= before
}

// isStated reports whether s is at the line that the hunk gives for its side.
func (h *hunk) isStated(s *site) bool {
	if s.present {
		return s.extent.Start == h.NewStart-1
	}
	return s.start() == h.OldIndex()
}

// isBeside reports whether the lines that a resolution inserts already stand
// right next to that place, as they do when the inserted block ends like the
// context before it.
func (c *clash) isBeside(r *resolution) bool {
	if len(r.splices) != 1 || r.splices[0].At.Len() > 0 || c.site == nil || c.exact {
		return false
	}
	telling := c.telling
	at := r.splices[0].At.Start
	for _, spell := range c.spellings() {
		lines := spell(r.splices[0].Lines)
		added, reach := telling(lines), len(lines)+2
		if len(added) == 0 || len(added) == 1 && c.site.fit == 100 || containsRun(telling(c.site.base.lines), added) || c.whole != nil && !c.gained(added) {
			continue
		}
		above, below := telling(c.target.lines[max(at-reach, 0):at]), telling(c.target.lines[at:min(at+reach, c.target.len())])
		if slices.Equal(above[max(len(above)-len(added), 0):], added) || slices.Equal(below[:min(len(added), len(below))], added) {
			return true
		}
	}
	return false
}

// gained reports whether the target has one of these telling lines more often
// than upstream's old file does.
func (m *merger) gained(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return text.IsTelling(key) && len(m.target.find(key)) > len(m.whole.base.find(key))
	})
}

// allPresent reports the hunks of a target that is upstream's new file.
func (m *merger) allPresent() []Result {
	results := make([]Result, len(m.hunks))
	for i, h := range m.hunks {
		results[i] = Result{State: Present, Line: max(h.NewStart-1, 0) + h.core().New.Start}
	}
	return results
}
