package merge

import (
	"slices"

	"backport/internal/text"
)

// mergeHunk settles every change of a hunk, or none.
func (m *merger) mergeHunk(h *hunk, s *site) Result {
	if s != nil && s.present && s.rival == unpaired {
		line := max(s.start()+h.core().New.Start, 0)
		return Result{State: Present, Line: line, Notes: m.doubtDone(h, s, line)}
	}
	placed := s.usable()
	result := Result{State: Present, Line: unpaired}
	usedPlace := false
	for _, c := range m.clashes(h, placed) {
		r := c.resolve()
		if r == nil {
			return m.fail(c, s)
		}
		if c.isBeside(r) {
			r = &resolution{}
			if len(c.telling(c.added())) == 1 {
				r.notes = look(KindPlacement, c.at.Start, "the added line stands next to this place already, and is not added again")
			}
		}
		result.Splices, result.Notes = append(result.Splices, r.splices...), slices.Concat(result.Notes, r.notes, c.duplicated(r), c.disjointed(r), c.skipsSpacing(r))
		usedPlace = usedPlace || placed != nil && len(r.splices) > 0 && !slices.ContainsFunc(r.notes, isPlaceless)
		if r.unlisted {
			result.State = Unlisted
		}
		if result.Line == unpaired && placed != nil {
			result.Line = c.at.Start
		}
	}
	if placed != nil && h.old.unended != h.new.unended && h.new.unended != m.target.unended && s.extent.End == m.target.len() {
		ended := !h.new.unended
		result.FinalNewline, result.State = &ended, Merged
	}
	if len(result.Splices) > 0 {
		result.State, result.Line = Merged, result.Splices[0].At.Start
	} else if result.State != Merged {
		result.Notes = slices.DeleteFunc(result.Notes, func(n Note) bool {
			return !isPlaceless(n) && n.Kind != KindPlacement
		})
		if placed != nil && len(result.Notes) == 0 {
			result.Notes = m.lingers(h, s, result.Line)
		}
	}
	if usedPlace {
		if s.doubt != "" {
			result.Notes = append(result.Notes, Note{Kind: KindPlacement, Line: result.Line, Text: s.doubt, Look: true})
		}
		result.Notes = append(result.Notes, m.drift(h, s, result.Splices)...)
	}
	return result
}

func isPlaceless(n Note) bool {
	return n.Kind == KindCopyright || n.Kind == KindImports || n.Kind == KindList || n.Kind == KindElement
}

// drift returns a note for each stretch of context that the target spells
// otherwise, lacks or has more of.
func (m *merger) drift(h *hunk, s *site, splices []Splice) (notes []Note) {
	report := func(span, at text.Span) {
		replaced := slices.ContainsFunc(splices, func(splice Splice) bool { return splice.At.Len() > 0 && overlap(splice.At, at) })
		if wants, has := text.Brief(s.base.slice(span)...), text.Brief(m.target.slice(at)...); wants != has && !replaced {
			line := max(at.Start, s.extent.Start)
			notes = append(notes, Note{Kind: KindContext, Line: line, Text: "context differs; the target's stays", Wants: wants, Has: has})
		}
	}
	from, to := s.lead, unpaired // the lines after the last one that is equal or removed
	for i, end := s.lead, s.lead+h.old.len(); i <= end; i++ {
		if i < end && !m.equal(s.alignment, i) && !h.removes(i-s.lead) {
			continue
		}
		span := text.Span{Start: from, End: i}
		at, _ := s.alignment.extent(span)
		from = i + 1
		if i < end && s.pairs[i] != unpaired {
			if to != unpaired && (!h.removes(i-s.lead) || !h.removes(i-s.lead-1)) {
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
