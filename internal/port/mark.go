package port

import (
	"maps"
	"slices"

	"backport/internal/marker"
	"backport/internal/merge"
	"backport/internal/repair"
	"backport/internal/text"
)

// A Marking is a rejected hunk as it is written with conflict markers.
type Marking struct {
	Plain, Marked []string // the file without any rejected hunk, and with all of them
	Pieces        []Piece  // what the hunk changes from the one to the other, in order
}

// FirstConflict returns the first piece that is in conflict.
func (m *Marking) FirstConflict() Piece {
	return m.Pieces[max(slices.IndexFunc(m.Pieces, func(p Piece) bool { return p.InConflict }), 0)]
}

// Merges reports whether any of the hunk's own lines go in without a conflict.
func (m *Marking) Merges() bool {
	return slices.ContainsFunc(m.Pieces, func(p Piece) bool { return !p.InConflict && !p.IsSideEffect })
}

// A Piece is a run of lines that a rejected hunk changes.
type Piece struct {
	Plain, Marked text.Span
	Sides         marker.Sides // upstream's new lines are adapted
	InConflict    bool         // otherwise it merged, and has no markers and no base
	IsSideEffect  bool         // rules or repairs made it outside the hunk, as with an import
}

// A rejectedPart is a part of a hunk that waits for the end of the port.
type rejectedPart struct {
	merge.Part
	owner        *Result
	plain        text.Span // At, before any part went in
	isSideEffect bool
}

func (part *rejectedPart) isPlaceless() bool { return part.owner.Conflict.Placeless }

// mark writes the rejected hunks, if that was asked for. They go in as if
// upstream's side had won, so that rules and repairs see whole code, and then the
// parts in conflict get their markers. It comes last, as the audit is for the
// other hunks, and a file with markers is in no language.
func (p *porter) mark() {
	var drafts []*draft
	plain := map[*draft][]string{}
	for _, name := range slices.Sorted(maps.Keys(p.drafts)) {
		if d := p.drafts[name]; len(d.parts) > 0 {
			drafts, plain[d] = append(drafts, d), slices.Clone(d.lines)
			d.force()
			p.stageDraft(d, nil)
		}
	}
	if !p.Verbatim && len(drafts) > 0 {
		for _, d := range drafts {
			p.rewrite(d)
			p.stageDraft(d, nil)
		}
		// No other file may change for the sake of lines that a person may refuse.
		p.repair(drafts, func(d *draft, fix repair.Fix) bool { return fix.Path != "" && fix.Path != d.path })
	}
	for _, d := range drafts {
		d.addSideEffects(plain[d])
		p.stageDraft(d, d.markers(plain[d], p.targetName()))
		for _, r := range d.results {
			if r.Marking != nil {
				r.Marking.Marked = d.lines
				r.Line = r.Marking.FirstConflict().Marked.Start + 1
			}
		}
	}
}

// force puts upstream's side of each part in, but for those with no place, and
// moves the part's place to it. Only those lines count as added afterwards.
func (d *draft) force() {
	slices.SortStableFunc(d.parts, func(a, b *rejectedPart) int {
		return slices.Compare([]int{a.At.Start, a.At.End}, []int{b.At.Start, b.At.End})
	})
	var edits []edit
	var places []text.Span
	done, shift := 0, 0
	for _, part := range d.parts {
		if part.At.Start < done { // two hunks claim these lines, and the first shows them
			if !part.InConflict {
				part.InConflict, part.Base = true, slices.Clone(d.lines[part.At.Start:part.At.End])
			}
			part.At = text.Point(done)
		}
		for _, n := range part.Notes {
			n.Line = part.At.Start + 1
			part.owner.note(n)
		}
		part.Base, part.Lines = d.withEndings(part.Base), d.withEndings(part.Lines)
		lines := part.Lines
		if part.isPlaceless() {
			lines = nil
		}
		start := part.At.Start + shift
		edits, places = append(edits, edit{merge.Splice{At: part.At, Lines: lines}, part.owner}), append(places, text.Span{Start: start, End: start + len(lines)})
		part.plain, done, shift = part.At, part.At.End, shift+len(lines)-part.At.Len()
	}
	clear(d.owners)
	d.apply(edits)
	for i, part := range d.parts {
		part.At = places[i]
	}
}

// addSideEffects makes parts of what rules and repairs have changed between the
// parts, such as imports.
func (d *draft) addSideEffects(plain []string) {
	var all []*rejectedPart
	var before, after int
	end := &rejectedPart{plain: text.Point(len(plain)), owner: d.parts[len(d.parts)-1].owner}
	end.At = text.Point(len(d.lines))
	for _, next := range append(d.parts, end) {
		for _, e := range text.Diff(plain[before:next.plain.Start], d.lines[after:next.At.Start]) {
			effect := &rejectedPart{plain: text.Span{Start: before + e.Old.Start, End: before + e.Old.End}, owner: next.owner, isSideEffect: true}
			if effect.At = (text.Span{Start: after + e.New.Start, End: after + e.New.End}); e.New.Len() > 0 {
				if owner := d.owners[effect.At.Start]; owner != nil && owner.Outcome == Rejected {
					effect.owner = owner
				}
			}
			all = append(all, effect)
		}
		all, before, after = append(all, next), next.plain.End, next.At.End
	}
	d.parts = all[:len(all)-1]
}

// markers returns the edits that mark the parts in conflict, and gives each
// rejected hunk its pieces.
func (d *draft) markers(plain []string, target string) (edits []edit) {
	shift := 0
	for _, part := range d.parts {
		piece := Piece{Plain: part.plain, InConflict: part.InConflict, IsSideEffect: part.isSideEffect}
		piece.Sides = marker.Sides{plain[part.plain.Start:part.plain.End], part.Base, d.lines[part.At.Start:part.At.End]}
		lines := piece.Sides[marker.Theirs]
		if part.InConflict {
			if part.isPlaceless() {
				piece.Sides[marker.Theirs] = part.Lines
			}
			lines = marker.Write(piece.Sides, target, part.owner.Hunk, d.ending())
			edits = append(edits, edit{Splice: merge.Splice{At: part.At, Lines: lines}})
			d.unended = d.unended && part.At.End < len(d.lines)
		}
		start := part.At.Start + shift
		piece.Marked, shift = text.Span{Start: start, End: start + len(lines)}, shift+len(lines)-part.At.Len()
		if part.owner.Marking == nil {
			part.owner.Marking = &Marking{Plain: plain}
		}
		part.owner.Marking.Pieces = append(part.owner.Marking.Pieces, piece)
	}
	return edits
}
