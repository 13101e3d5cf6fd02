package merge

import (
	"fmt"
	"slices"

	"backport/internal/change"
	"backport/internal/text"
)

// shownInstead is how many of the target's lines a conflict shows where it has
// none of the hunk's.
const shownInstead = 3

// fail explains why no resolver settled a clash. s is the hunk's site, even if
// the clash could not use it.
func (m *merger) fail(c *clash, s *site) Result {
	h := c.hunk
	switch {
	case s != nil && s.rival != unpaired:
		first, second := min(s.extent.Start, s.rival), max(s.extent.Start, s.rival)
		return m.failure(h, s, Ambiguous, fmt.Sprintf("it fits equally well at lines %d and %d", first+1, second+1))
	case s == nil || s.fit < minFit && m.lacks(h):
		if m.lacks(h) {
			return m.failure(h, nil, Absent, "the code that it changes is not in this file")
		}
		return m.failure(h, nil, Conflict, "no place has enough of its lines")
	}
	narrow := c.narrowed()
	state, reason := Conflict, "both sides changed these lines"
	switch {
	case len(c.removed()) == 0 && narrow.at.Len() > 0 && c.span.Len() == 0:
		reason = "both sides added lines here"
	case len(c.removed()) == 0:
		reason = "the lines around the insertion differ"
	case len(filled(narrow.ours())) == 0 && m.lacks(h):
		state, reason = Absent, "the lines that it changes are not here"
	case len(filled(narrow.ours())) == 0:
		reason = "the lines that it changes are not here"
	case narrow.untouched() && m.Language.IndentMatters:
		reason = "the indentation differs, and here it carries meaning"
	case len(c.removed()) == 1:
		reason = "both sides changed this line"
	}
	result := m.failure(h, s, state, reason)
	if m.WantsParts && c.site != nil {
		result.Failure.Parts = m.parts(h, s, true)
	}
	result.Line, result.Failure.Wants, result.Failure.Has = narrow.at.Start, h.DiffLines(c.changes), narrow.ours()
	if narrow.at.Len() == 0 { // show what stands there instead
		result.Failure.Has = m.target.Lines[narrow.at.Start:min(narrow.at.Start+shownInstead, m.target.Len())]
	}
	return result
}

// Up to one in strayOneIn of a hunk's lines may be in a file by accident.
const strayOneIn = 3

// lacks reports whether the target has hardly any of the telling lines that the hunk
// removes or, if it removes none, that surround its insertions.
func (m *merger) lacks(h *change.Hunk) bool {
	var removed, context []string
	for i := range h.Before.Len() {
		if key := h.Before.Key(i); text.IsTelling(key) && h.Removes(i) {
			removed = append(removed, key)
		} else if text.IsTelling(key) {
			context = append(context, key)
		}
	}
	if len(removed) == 0 {
		removed = context
	}
	found := slices.DeleteFunc(slices.Clone(removed), func(key string) bool {
		return !slices.ContainsFunc(m.target.Find(key), func(line int) bool { return !m.isOthers(h, line) })
	})
	return strayOneIn*len(found) <= len(removed)
}

// failure fails the whole hunk, at its site if it has one.
func (m *merger) failure(h *change.Hunk, s *site, state State, reason string) Result {
	core := h.Core()
	f := &Failure{Reason: reason, Wants: h.DiffLines(h.Changes)}
	if s == nil || s.present {
		line := min(h.OldIndex()+core.Old.Start, m.target.Len())
		if f.Placeless = true; m.WantsParts {
			f.Parts = []Part{{Splice: Splice{text.Point(line), h.After.Slice(core.New)}, InConflict: true, Base: h.Before.Slice(core.Old)}}
		}
		return Result{State: state, Line: line, Failure: f}
	}
	clashes := m.clashes(h, s)
	all := *clashes[0]
	last := clashes[len(clashes)-1]
	all.changes, all.span.End, all.at.End = h.Changes, last.span.End, last.at.End
	narrow := all.narrowed()
	if f.Has = narrow.ours(); m.WantsParts {
		f.Parts = m.parts(h, s, false)
	}
	return Result{State: state, Line: narrow.at.Start, Failure: f}
}
