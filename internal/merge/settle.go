package merge

import (
	"fmt"
	"slices"

	"backport/internal/change"
	"backport/internal/note"
	"backport/internal/text"
)

// mergeHunk settles every change of a hunk, or none.
func (m *merger) mergeHunk(h *change.Hunk, s *site) Result {
	if s != nil && s.present && s.rival == unpaired {
		return m.present(h, s)
	}
	placed := s.usable()
	result := Result{State: Present, Line: unpaired}
	usedPlace := false
	var skipped *clash
	for _, c := range m.clashes(h, placed) {
		r := c.resolve()
		if r == nil {
			return m.fail(c, s)
		}
		if r.skipped {
			skipped = c
		}
		if c.isBeside(r) {
			r = &resolution{}
			if len(c.telling(c.added())) == 1 {
				r.notes = []note.Note{look(c.at.Start, "the added line stands next to this place already, and is not added again")}
			}
		}
		result.Splices, result.Notes = append(result.Splices, r.splices...), append(result.Notes, r.notes...)
		result.Places = append(result.Places, c.places(r)...)
		usedPlace = usedPlace || !r.loose && !r.placed && len(r.splices) > 0
		if r.unlisted {
			result.State = Unlisted
		}
		if result.Line == unpaired && placed != nil {
			result.Line = c.at.Start
		}
	}
	if skipped != nil && len(result.Splices) == 0 {
		return m.fail(skipped, s)
	}
	if placed != nil && h.Before.Unended != h.After.Unended && h.After.Unended != m.target.Unended && s.extent.End == m.target.Len() {
		ended := !h.After.Unended
		result.FinalNewline, result.State = &ended, Merged
	}
	if len(result.Splices) > 0 {
		result.State, result.Line = Merged, result.Splices[0].At.Start
	} else if result.State != Merged {
		result.Notes = slices.DeleteFunc(result.Notes, func(n note.Note) bool {
			return !n.Kind.FindsOwnPlace() && n.Kind != note.Placement && (n.Kind != note.Tokens || !n.Look)
		})
	}
	if usedPlace {
		if s.doubt != "" {
			result.Notes = append(result.Notes, look(result.Line, s.doubt))
		}
		result.Notes = append(result.Notes, m.drift(h, s, result.Splices)...)
	}
	return result
}

func look(line int, why string) note.Note {
	return note.Note{Kind: note.Placement, Line: line, Text: why, Look: true}
}

// present reports a hunk whose new side is at s.
func (m *merger) present(h *change.Hunk, s *site) Result {
	result := Result{State: Present, Line: max(s.start()+h.Core().New.Start, 0)}
	if s.doubt != "" {
		result.Notes = []note.Note{look(result.Line, s.doubt)}
	}
	if line := m.undoneTwin(h, s); line != unpaired {
		result.Notes = []note.Note{look(result.Line, fmt.Sprintf("the change is here, but not at the target's line %d, where the hunk's line number points", line+1))}
	}
	if len(m.Adapted) > 0 && !m.sameLines(h.Before.Lines, h.After.Lines) && m.sameLines(m.adapted(h.Before.Lines), h.After.Lines) {
		result.Notes = []note.Note{look(result.Line, "the target reads like upstream's new lines, but by its rules it means the old ones")}
	}
	for _, edit := range h.Changes {
		at, found := s.alignment.extent(edit.New)
		if before, ok := s.alignment.extent(text.Span{End: edit.New.Start}); !found && ok {
			at = text.Point(before.End)
		} else if !found {
			at = text.Point(s.extent.Start)
		}
		result.Places = append(result.Places, change.Place{At: at})
	}
	return result
}

// undoneTwin returns a line, about where a hunk says that it inserts, that is the
// insertion's neighbour too; or unpaired. Unless the hunk names its function, that
// may be the place that it means.
func (m *merger) undoneTwin(h *change.Hunk, s *site) int {
	at := h.Core().Old.Start
	if m.whole != nil || at == 0 || h.Core().Old.Len() > 0 || !text.IsTelling(h.Before.Key(at-1)) || h.Function(nil) != "" {
		return unpaired
	}
	for _, line := range m.target.Find(h.Before.Key(at - 1)) {
		if abs(line-(h.OldIndex()+at-1)) <= at && !s.extent.Contains(line) && abs(s.start()-h.OldIndex()) > at {
			return line
		}
	}
	return unpaired
}

// places says where each of a clash's changes went.
func (c *clash) places(r *resolution) []change.Place {
	place := change.Place{At: c.at, Made: len(r.splices) > 0, Loose: r.loose}
	if place.Made {
		place.At = text.Span{Start: r.splices[0].At.Start, End: r.splices[len(r.splices)-1].At.End}
	}
	places := slices.Repeat([]change.Place{place}, len(c.changes))
	for i := 1; i < len(places); i++ {
		places[i].Shared = true
	}
	return places
}

// drift returns a note for each stretch of context that the target spells
// otherwise, lacks or has more of.
func (m *merger) drift(h *change.Hunk, s *site, splices []Splice) (notes []note.Note) {
	report := func(span, at text.Span) {
		replaced := slices.ContainsFunc(splices, func(splice Splice) bool { return splice.At.Len() > 0 && splice.At.Overlaps(at) })
		if wants, has := text.BriefLines(s.base.Slice(span)), text.BriefLines(m.target.Slice(at)); text.Brief(wants) != text.Brief(has) && !replaced {
			line := max(at.Start, s.extent.Start)
			notes = append(notes, note.Note{Kind: note.Context, Line: line, Text: "context differs; the target's stays", Wants: wants, Has: has})
		}
	}
	from, to := s.lead, unpaired // the lines after the last one that is equal or removed
	for i, end := s.lead, s.lead+h.Before.Len(); i <= end; i++ {
		if i < end && !m.equal(s.alignment, i) && !h.Removes(i-s.lead) {
			continue
		}
		span := text.Span{Start: from, End: i}
		at, _ := s.alignment.extent(span)
		from = i + 1
		if i < end && s.pairs[i] != unpaired {
			if to != unpaired && (!h.Removes(i-s.lead) || !h.Removes(i-s.lead-1)) {
				at = text.Span{Start: to, End: s.pairs[i]}
			}
			to = s.pairs[i] + 1
		} else {
			to = unpaired
		}
		report(span, at)
	}
	return notes
}
