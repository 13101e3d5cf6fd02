package conform

import (
	"fmt"
	"slices"

	"backport/internal/text"
	"backport/internal/tree"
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
		}
		slices.Sort(f.disputed)
		for _, gaps := range f.byCause(only(f.gaps, func(g gap) bool { return !g.told })) {
			c.find(f, c.finding(f, gaps))
		}
	}
}

// disputes reports whether a finding is about a line of the plan's file, from first to last.
func (f *file) disputes(first, last int) bool {
	at, _ := slices.BinarySearch(f.disputed, first)
	return at < len(f.disputed) && f.disputed[at] <= last
}

// byCause groups the gaps that make one finding: all of them if only one party
// touches the file; and otherwise those in one statement, comment or list of
// imports, and those that open and close one bracket.
func (f *file) byCause(gaps []gap) (groups [][]gap) {
	isOneSided := f.isStray() || !f.changed()
	type opener struct{ group, brackets int }
	var open []opener
	group := 0
	for i, g := range gaps {
		brackets := opened(part(f.wants, g.want)) - opened(part(f.haves, g.have))
		closes := len(open) > 0 && open[len(open)-1].brackets == -brackets
		switch {
		case i > 0 && (isOneSided || f.joins(gaps[i-1], g)):
		case closes:
			group = open[len(open)-1].group
		default:
			group, groups = len(groups), append(groups, nil)
		}
		if groups[group] = append(groups[group], g); closes {
			open = open[:len(open)-1]
		} else if brackets != 0 {
			open = append(open, opener{group, brackets})
		}
	}
	return groups
}

// opened returns how many more brackets some lines open than they close.
func opened(lines []line) (n int) {
	for _, l := range lines {
		for _, token := range l.file.CodeIn(text.One(l.index)) {
			if text.IsOneOf(token.Text, "([{") {
				n++
			} else if text.IsOneOf(token.Text, ")]}") {
				n--
			}
		}
	}
	return n
}

// isStray reports whether the original has nothing to do with the file.
func (f *file) isStray() bool { return len(f.results) == 0 && tree.Same(f.base, f.want) }

// longestStatement is the most shared lines that may part two gaps of one
// statement. More make it a table, whose entries differ each for its own reason.
const longestStatement = 20

func (f *file) joins(a, b gap) bool {
	// From the last line of one gap to the first of the next, on the side that has each.
	reach := func(lines []line, a, b text.Span) []line {
		return lines[a.End-min(a.Len(), 1) : b.Start+min(b.Len(), 1)]
	}
	sides := [][]line{reach(f.wants, a.want, b.want), reach(f.haves, a.have, b.have)}
	if !slices.ContainsFunc(slices.Concat(sides...), func(l line) bool { return l.imported() == "" }) {
		return true
	}
	continues := func(l line) bool { return l.file.Continues(l.index) }
	startsWithin := b.want.Len() > 0 && continues(f.wants[b.want.Start]) || b.have.Len() > 0 && continues(f.haves[b.have.Start])
	between := f.haves[a.have.End:b.have.Start]
	return startsWithin && len(between) <= longestStatement && len(only(between, continues)) == len(between)
}

func (c *checker) finding(f *file, gaps []gap) Item {
	item := Item{Line: number(f.haves, gaps[0].have.Start), Kind: Altered, Text: "the backport differs from the original here"}
	var places []text.Edit
	var ours, theirs []line
	for _, g := range gaps {
		planned, made := f.changes(g)
		places, ours, theirs = append(places, f.placeOf(g)), append(ours, planned...), append(theirs, made...)
	}
	c.illustrate(&item, f, places...)
	switch {
	case len(theirs) == 0 && len(gaps) > 1 && !f.changed():
		item.Kind, item.Text = Missing, fmt.Sprintf("the backport leaves this file alone, and so lacks %d changes", len(gaps))
	case len(theirs) == 0:
		item.Kind, item.Text = Missing, "the backport lacks this change"
	case len(ours) == 0 && len(gaps) > 1 && f.isStray():
		item.Kind, item.Text = Extra, fmt.Sprintf("the original does not touch this file, and the backport makes %d changes", len(gaps))
	case len(ours) == 0:
		item.Kind, item.Text = Extra, "the original does not make this change"
	case item.Port != nil:
		item.Text = "the backport differs from our port here"
	}
	if item.Kind == Missing && item.Original == nil {
		item.Text = "the backport lacks this change, which our port adds to the original's"
	}
	item.signature = f.signatureOf(item.Kind, gaps)
	item.concerns = slices.Concat(ours, theirs)
	return item
}

// changes returns the lines that only the plan adds or removes in a gap, and those
// that only the candidate does. A line of the base that one side lacks is its removal.
func (f *file) changes(g gap) (ours, theirs []line) {
	wants, haves := part(f.wants, g.want), part(f.haves, g.have)
	for _, edit := range differences(wants, haves) {
		for _, l := range part(wants, edit.Old) {
			if l.fresh {
				ours = append(ours, l)
			} else {
				theirs = append(theirs, l)
			}
		}
		for _, l := range part(haves, edit.New) {
			if l.fresh {
				theirs = append(theirs, l)
			} else {
				ours = append(ours, l)
			}
		}
	}
	return ours, theirs
}
