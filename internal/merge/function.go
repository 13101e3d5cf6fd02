package merge

import (
	"slices"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/text"
)

// inFunction says whether a place that starts at a line of the target is in the
// function that upstream changes: 1 if so, -1 if the target has that function
// elsewhere, and 0 if there is no telling.
func (m *merger) inFunction(h *change.Hunk, start int) int {
	spans := m.homesOf(h)
	// Unpaired context may put the place's start a little off the hunk's.
	reach := text.Span{Start: start, End: start + h.Core().Old.Start + 1}
	switch {
	case slices.ContainsFunc(spans, reach.Overlaps):
		return 1
	case len(spans) > 0:
		return -1
	}
	return 0
}

// homesOf returns the target's functions with the name of the hunk's or, if it
// is in none, the stretches that start with its header.
func (m *merger) homesOf(h *change.Hunk) []text.Span {
	name := h.Function(m.Upstream)
	if name == "" {
		if m.Upstream != nil || !h.IsUnderHeader(h.Core().Old.Start) {
			return nil
		}
		return m.target.Headed(text.Trim(h.Section))
	}
	if m.functions == nil {
		m.functions = map[string][]text.Span{}
		for _, s := range m.target.Outline().Scopes {
			if s.Kind == lang.Function {
				m.functions[s.Name] = append(m.functions[s.Name], s.Lines)
			}
		}
	}
	return m.functions[name]
}
