package merge

import (
	"slices"

	"backport/internal/change"
	"backport/internal/note"
	"backport/internal/text"
)

// A Part is a piece of a failed hunk: what goes in if a person lets upstream's
// side win. Only a part in conflict needs that person.
type Part struct {
	Splice
	InConflict bool
	Base       []string    // of a conflict: what upstream started with
	Notes      []note.Note // of a part that merged
}

// parts cuts a failed hunk at its site into what merges and what is in conflict.
// If the doubt is about the place or the result rather than the lines, nothing
// merges.
func (m *merger) parts(h *change.Hunk, s *site, mayMerge bool) (parts []Part) {
	for _, c := range m.clashes(h, s) {
		var r *resolution
		if mayMerge {
			r = c.resolve()
		}
		if r == nil {
			for _, part := range c.narrowed().split(mayMerge) {
				parts = append(parts, m.withoutOwnCode(part))
			}
			continue
		}
		for _, splice := range r.splices {
			parts, r.notes = append(parts, Part{Splice: splice, Notes: r.notes}), nil
		}
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return a.At.Start - b.At.Start })
	return m.joinNear(parts)
}

// ownCodeFrom is how many lines the target's side of a conflict may have beyond
// twice upstream's old ones, before most of it is taken for code of its own.
const ownCodeFrom = 10

// withoutOwnCode narrows the target's side of a conflict to what is like the
// base, if it is far longer. To take upstream's side must not delete the rest.
func (m *merger) withoutOwnCode(part Part) Part {
	if !part.InConflict || part.At.Len() <= 2*len(part.Base)+ownCodeFrom {
		return part
	}
	base := m.Language.Fragment(part.Base)
	a := alignment{base, make([]int, base.Len())}
	if m.align(a, base.All(), part.At) >= commonWeight {
		part.At, _ = a.extent(base.All())
	} else if n := len(part.Base); len(part.Lines) > n && identical(part.Lines[:n], part.Base) {
		part.At = text.Point(part.At.End) // upstream adds lines below the base
	} else {
		part.At = text.Point(part.At.Start)
	}
	return part
}

// markerLines is what the markers of one conflict add to its lines.
const markerLines = 4

// joinNear makes one conflict of two, where that is no more to read.
func (m *merger) joinNear(parts []Part) (joined []Part) {
	last := -1 // the last conflict of joined
	for _, part := range parts {
		if joined = append(joined, part); !part.InConflict {
			continue
		}
		if last >= 0 {
			both, ok := m.join(joined[last:])
			if ok && both.size() <= joined[last].size()+part.size()+markerLines {
				joined = append(joined[:last], both)
			}
		}
		last = len(joined) - 1
	}
	return joined
}

func (p Part) size() int { return p.At.Len() + len(p.Base) + len(p.Lines) }

// join returns one conflict over a run of parts and the lines between them.
func (m *merger) join(parts []Part) (all Part, ok bool) {
	all = Part{Splice: Splice{At: text.Point(parts[0].At.Start)}, InConflict: true}
	for _, part := range parts {
		if part.At.Start < all.At.End {
			return all, false
		}
		between, base := m.target.Lines[all.At.End:part.At.Start], part.Base
		if !part.InConflict {
			base = m.target.Slice(part.At)
		}
		all.At.End, all.Base, all.Lines = part.At.End, slices.Concat(all.Base, between, base), slices.Concat(all.Lines, between, part.Lines)
	}
	return all, true
}
