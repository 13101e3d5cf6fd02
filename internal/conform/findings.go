package conform

import (
	"backport/internal/text"
)

// reportGaps turns the gaps that are left into findings.
func (c *checker) reportGaps(files []*file) {
	c.pairMisplaced(files)
	for _, f := range files {
		for _, g := range f.gaps {
			f.disputed = append(f.disputed, number(f.wants, g.want.Start))
			for _, l := range part(f.wants, g.want) {
				f.disputed = append(f.disputed, l.place+1)
			}
			if !g.told {
				c.find(f, f.finding(g))
			}
		}
	}
}

func (f *file) finding(g gap) Item {
	ours, theirs := f.changes(g)
	item := Item{Line: number(f.haves, g.have.Start), Original: f.framed(g, ours), Backport: f.framed(g, theirs)}
	switch {
	case len(theirs) == 0:
		item.Kind, item.Text = Missing, "the backport lacks this change"
	case len(ours) == 0:
		item.Kind, item.Text = Extra, "the original does not make this change"
	default:
		item.Kind, item.Text = Altered, "the backport differs from the original here"
	}
	return item
}

// changes returns what only the plan does to the base in a gap, and what only
// the candidate does. A line of the base that one side lacks is its removal.
func (f *file) changes(g gap) (ours, theirs []Row) {
	wants, haves := part(f.wants, g.want), part(f.haves, g.have)
	left, right := rowsOf(wants, false), rowsOf(haves, true)
	markRows(signed(left, " "), signed(right, " "))
	i, j := 0, 0
	edits := text.Diff(keysOf(wants), keysOf(haves))
	if len(edits) == 0 { // the keys hide spacing that matters
		edits = []text.Edit{{Old: text.Span{End: len(wants)}, New: text.Span{End: len(haves)}}}
	}
	for _, edit := range edits {
		ours, theirs = append(ours, left[i:edit.Old.Start]...), append(theirs, right[j:edit.New.Start]...)
		var oursAdded, theirsAdded []Row
		for i = edit.Old.Start; i < edit.Old.End; i++ {
			if wants[i].fresh {
				oursAdded = append(oursAdded, left[i].as("+"))
			} else {
				theirs = append(theirs, left[i].as("-"))
			}
		}
		for j = edit.New.Start; j < edit.New.End; j++ {
			if haves[j].fresh || edit.Old.Len() > 0 && wants[edit.Old.Start].key == haves[j].key {
				theirsAdded = append(theirsAdded, right[j].as("+"))
			} else {
				ours = append(ours, right[j].as("-"))
			}
		}
		ours, theirs = append(ours, oursAdded...), append(theirs, theirsAdded...)
	}
	idle := func(rows []Row) []Row {
		if len(signed(rows, " ")) == len(rows) {
			return nil
		}
		return rows
	}
	return idle(append(ours, left[i:]...)), idle(append(theirs, right[j:]...))
}
