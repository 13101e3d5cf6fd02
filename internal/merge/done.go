package merge

import (
	"slices"

	"backport/internal/change"
	"backport/internal/text"
)

// removedReach is how far beyond a place a change's old lines are looked for, in
// multiples of their number.
const removedReach = 2

// isDone reports whether a place for the hunk's new side shows each change
// made: its added lines are there unbroken, and none of its removed lines is
// next to them.
func (m *merger) isDone(h *change.Hunk, s *site) bool {
	if m.hasSurplus(h, s) {
		return false
	}
	for _, edit := range h.Changes {
		at, _ := s.alignment.extent(edit.New)
		if edit.New.Len() > 0 && (at.Len() == 0 || !m.sameLines(h.After.Slice(edit.New), m.target.Slice(at))) {
			return false
		}
		// Where no pair bounds the change, its old lines would reach this far.
		gap, reach := s.extent, removedReach*edit.Old.Len()
		gap.Start, gap.End = max(gap.Start-reach, 0), min(gap.End+reach, m.target.Len())
		if before, ok := s.alignment.extent(text.Span{End: edit.New.Start}); ok {
			gap.Start = before.End
		}
		if after, ok := s.alignment.extent(text.Span{Start: edit.New.End, End: h.After.Len()}); ok {
			gap.End = after.Start
		}
		switch {
		case m.hasRemoved(h, edit, gap, at):
			return false
		case s.fit == 100:
		case at.Len() == 0 && !m.isClosed(h, s, edit, gap):
			return false
		case at.Len() > 0 && gap != at && !slices.ContainsFunc(h.After.Keys(edit.New), text.IsTelling):
			return false // a bracket or a blank line could be anyone's
		}
	}
	return true
}

// hasSurplus reports whether a place for the new side has a line that the hunk
// removes more often than that side does, as when one of two is to go.
func (m *merger) hasSurplus(h *change.Hunk, s *site) bool {
	window := s.extent
	if first, last := s.paired(h.After.All()); s.fit < 100 {
		window = text.Span{Start: window.Start - first, End: window.End + h.After.Len() - 1 - last}
	}
	for i := range h.Before.Len() {
		if key := h.Before.Key(i); h.Removes(i) && text.IsTelling(key) && m.target.Count(key, window) > len(h.After.Find(key)) {
			return true
		}
	}
	return false
}

// One in leftOneIn of a hunk's removed lines is a good part of them.
const leftOneIn = 3

// stillHas reports whether the target has a good part of the telling lines that
// the hunk removes for good. Then context alone cannot show that it is applied.
func (m *merger) stillHas(h *change.Hunk) bool {
	removed, left := 0, 0
	for i := range h.Before.Len() {
		if key := h.Before.Key(i); h.Retires(i) {
			removed++
			if n := len(m.target.Find(key)); n > 0 && (m.whole == nil || n >= len(m.whole.base.Find(key)) || n == 1 && m.origins()[m.target.Find(key)[0]] == h.OldIndex()+i) {
				left++
			}
		}
	}
	return left > 0 && leftOneIn*left >= removed
}

// isClosed reports whether the lines on both sides of a removal have met.
func (m *merger) isClosed(h *change.Hunk, s *site, edit text.Edit, gap text.Span) bool {
	return gap.Len() == 0 && s.fit >= sureFit && slices.ContainsFunc(h.Before.Keys(edit.Old), text.IsTelling) &&
		edit.New.Start > 0 && edit.New.End < h.After.Len() && m.equal(s.alignment, edit.New.Start-1) && m.equal(s.alignment, edit.New.End)
}

// hasRemoved reports whether gap, outside at, has a version of a line that edit removes.
func (m *merger) hasRemoved(h *change.Hunk, edit text.Edit, gap, at text.Span) bool {
	removed := m.Language.Fragment(h.Before.Slice(edit.Old))
	for j := gap.Start; j < gap.End; j++ {
		key := m.target.Key(j)
		if at.Contains(j) || !text.IsTelling(key) {
			continue
		}
		if len(removed.Find(key)) > 0 || gap.Len()*removed.Len() < maxCells && m.lingers([]string{key}, removed.Keys(removed.All()), h.After.Keys(h.After.All())) {
			return true
		}
	}
	return false
}

// context returns the weight of the hunk's context lines that are equal at a
// site for its old or new side, and the weight of them all.
func (m *merger) context(h *change.Hunk, s *site, isNew bool) (found, all int) {
	i := s.lead
	for _, edit := range append(slices.Clip(h.Changes), text.Edit{Old: text.Point(h.Before.Len()), New: text.Point(h.After.Len())}) {
		span := edit.Old
		if isNew {
			span = edit.New
		}
		for ; i < s.lead+span.Start; i++ {
			weight := m.weight(s.base.Key(i))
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
func (m *merger) explains(h *change.Hunk, done, todo *site) bool {
	if done.fit == 100 && todo.fit == 100 {
		if stated := isStated(h, done); stated != isStated(h, todo) {
			return stated
		}
		return h.After.Len() > h.Before.Len()
	}
	if done.fit == 100 || todo.fit == 100 {
		return done.fit == 100
	}
	now, _ := m.context(h, done, true)
	before, _ := m.context(h, todo, false)
	return now+commonWeight >= before
}

// isStated reports whether s is at the line that the hunk gives for its side.
func isStated(h *change.Hunk, s *site) bool {
	if s.present {
		return s.extent.Start == h.NewStart-1
	}
	return s.start() == h.OldIndex()
}

// besideSlack is how many blank lines or brackets may part an insertion from its copy.
const besideSlack = 2

// isBeside reports whether the lines that a resolution inserts already stand
// right next to that place, as they do when the inserted block ends like the
// context before it.
func (c *clash) isBeside(r *resolution) bool {
	if len(r.splices) != 1 || r.splices[0].At.Len() > 0 || c.site == nil || c.IsOld {
		return false
	}
	telling := c.telling
	at := r.splices[0].At.Start
	for _, spell := range c.spellings() {
		lines := spell(r.splices[0].Lines)
		added, reach := telling(lines), len(lines)+besideSlack
		if len(added) == 0 || len(added) == 1 && c.site.fit == 100 || c.whole != nil && !c.gained(added) {
			continue
		}
		above, below := telling(c.target.Lines[max(at-reach, 0):at]), telling(c.target.Lines[at:min(at+reach, c.target.Len())])
		isAdjacent := slices.Equal(above[max(len(above)-len(added), 0):], added) || slices.Equal(below[:min(len(added), len(below))], added)
		if isAdjacent && !containsRun(telling(c.site.base.Lines), added) {
			return true
		}
	}
	return false
}

// gained reports whether the target has one of these telling lines more often
// than upstream's old file does.
func (m *merger) gained(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return text.IsTelling(key) && len(m.target.Find(key)) > len(m.whole.base.Find(key))
	})
}

// allPresent reports the hunks of a target that is upstream's new file.
func (m *merger) allPresent() []Result {
	results := make([]Result, len(m.Hunks))
	for i, h := range m.Hunks {
		results[i] = Result{State: Present, Line: max(h.NewStart-1, 0) + h.Core().New.Start}
	}
	return results
}
