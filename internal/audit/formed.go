package audit

import (
	"slices"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/note"
)

// formed claims that brackets, conditionals and clauses pair up no worse than
// before, or than upstream's own change leaves them.
func (f *File) formed() []Finding {
	if len(f.Edits()) == 0 || f.Before.Text == "" || f.After.Text == "" || f.Old != nil && f.Old.Text == f.Before.Text && f.New.Text == f.After.Text {
		return nil
	}
	flaws := f.After.Outline().Flaws
	if len(flaws) == 0 {
		return nil
	}
	excused := len(f.Before.Outline().Flaws)
	if f.Old != nil {
		excused += max(len(f.New.Outline().Flaws)-len(f.Old.Outline().Flaws), 0)
	} else if excused > 0 && !slices.ContainsFunc(f.Hunks, func(h Hunk) bool { return h.Adapted || h.Places == nil }) {
		return nil // the file is beyond the outline, and only upstream's own lines went in
	}
	if len(flaws) <= excused {
		return nil
	}
	isNew := func(flaw lang.Flaw) bool {
		return !slices.ContainsFunc(f.Before.Outline().Flaws, func(old lang.Flaw) bool {
			return old.What == flaw.What && f.inAfter(old.Lines.Start) == flaw.Lines.Start
		})
	}
	flaw := flaws[max(slices.IndexFunc(flaws, isNew), 0)]
	// If a bare patch went in just as it is, upstream's own result may be no better.
	isOurWork := f.Old != nil || slices.ContainsFunc(f.Hunks, func(h Hunk) bool {
		return h.Drifted || h.Places == nil || slices.ContainsFunc(h.Places, func(p change.Place) bool { return !p.Made })
	})
	finding := Finding{Hunks: f.unbalanced(), Wrong: excused == 0 && isOurWork}
	if finding.Hunks == nil {
		finding.Hunks = f.hunksIn(flaw.Lines)
	}
	finding.Note = note.Note{Kind: note.Malformed, Line: flaw.Lines.Start, Text: "the result is ill formed: " + flaw.What, Wants: lineOf(f.After, flaw.Lines.Start)}
	return []Finding{finding}
}

// unbalanced returns the hunks that open or close blocks, if together they do
// not balance.
func (f *File) unbalanced() (hunks []int) {
	total := 0
	for _, edit := range f.Edits() {
		depth := f.After.Depth(f.After.Slice(edit.New)) - f.Before.Depth(f.Before.Slice(edit.Old))
		if total += depth; depth != 0 {
			hunks = append(hunks, f.hunksIn(edit.New)...)
		}
	}
	if total == 0 {
		return nil
	}
	for i, h := range f.Hunks { // the other end may be the one that was taken to be there
		if h.Depth() != 0 && slices.ContainsFunc(h.Places, func(p change.Place) bool { return !p.Made }) {
			hunks = append(hunks, i)
		}
	}
	slices.Sort(hunks)
	return slices.Compact(hunks)
}
