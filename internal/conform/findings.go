package conform

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/text"
)

// reportGaps turns the gaps that are left into findings.
func (c *checker) reportGaps(files []*file) {
	c.pairMisplaced(files)
	for _, f := range files {
		for _, g := range f.gaps {
			f.disputed = append(f.disputed, number(f.wants, g.want.Start))
			for _, l := range part(f.wants, g.want) {
				f.disputed = append(f.disputed, l.index+1)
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

// A site is a gap in its file.
type site struct {
	*file
	at int
}

func (s site) gap() *gap { return &s.gaps[s.at] }

// pairMisplaced finds the pairs of gaps of which one undoes the other: a change
// that is missing in one place and extra in another.
func (c *checker) pairMisplaced(files []*file) {
	waiting := map[[2]string][]site{}
	for _, f := range files {
		for i, g := range f.gaps {
			out, in := signature(part(f.wants, g.want)), signature(part(f.haves, g.have))
			if g.told || out == in {
				continue
			}
			if others := waiting[[2]string{in, out}]; len(others) > 0 {
				waiting[[2]string{in, out}] = others[:len(others)-1]
				c.misplaced(others[len(others)-1], site{f, i})
			} else {
				waiting[[2]string{out, in}] = append(waiting[[2]string{out, in}], site{f, i})
			}
		}
	}
}

// signature identifies lines whatever their order, which depends on where a
// diff chose to start the block.
func signature(lines []line) string {
	keys := keysOf(lines)
	if anyTelling(lines) {
		keys = slices.DeleteFunc(keys, func(key string) bool { return !text.IsTelling(key) })
	}
	slices.Sort(keys)
	return strings.Join(keys, "\n")
}

func (c *checker) misplaced(a, b site) {
	a.gap().told, b.gap().told = true, true
	from, to := *a.gap(), *b.gap()
	if a.file == b.file && a.at+1 == b.at && from.want.Len()*from.have.Len() == 0 && a.passedOver(from, to) {
		// The block is longer than its move, so the diff moved what it passed.
		between := gap{want: text.Span{Start: from.want.End, End: to.want.Start}, have: text.Span{Start: from.have.End, End: to.have.Start}}
		if from.want.Len() > 0 {
			from, to = gap{want: between.want, have: point(to.have.End)}, gap{want: point(from.want.Start), have: between.have}
		} else {
			from, to = gap{want: between.want, have: point(from.have.Start)}, gap{want: point(to.want.End), have: between.have}
		}
	}
	if ours, theirs := a.changes(from); len(ours) < len(theirs) {
		a, b, from, to = b, a, to, from
	}
	ours, _ := a.changes(from)
	_, theirs := b.changes(to)
	place := fmt.Sprintf("line %d", number(a.haves, from.have.Start))
	if a.file != b.file {
		place += " of " + a.path
	}
	c.find(b.file, Item{
		Kind: Misplaced, Line: number(b.haves, to.have.Start), Text: "this change belongs at " + place,
		Original: a.framed(from, ours), Backport: b.framed(to, theirs),
	})
}

// passedOver reports whether what lies between two gaps is newer than the text
// in them.
func (f *file) passedOver(first, second gap) bool {
	freshness := func(lines []line) int {
		return 100 * len(slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !l.fresh })) / max(len(lines), 1)
	}
	between := freshness(f.wants[first.want.End:second.want.Start])
	return between > 50 && between > freshness(slices.Concat(part(f.wants, first.want), part(f.haves, first.have)))
}
