package merge

import (
	"cmp"
	"slices"

	"backport/internal/text"
)

// split returns the parts of a clash that no resolver settles: upstream's edits
// of lines that the target left alone merge, and the others are in conflict. At
// least one is.
func (c *clash) split(mayMerge bool) (parts []Part) {
	base := c.base()
	theirLines, _ := c.reindent(c.theirs())
	whole := []Part{{Splice: Splice{c.at, theirLines}, InConflict: true, Base: base}}
	if !mayMerge || c.Language.IndentMatters && !c.indentsAgree() {
		return whole
	}
	ours := text.Diff(c.keys(base), c.keys(c.ours()))
	for _, g := range groupEdits(ours, c.lineEdits(ours)) {
		part := Part{Splice: Splice{text.Span{Start: c.at.Start + g.ours.Start, End: c.at.Start + g.ours.End}, theirLines[g.theirs.Start:g.theirs.End]}}
		switch n := len(parts); {
		case !g.byThem || g.byUs && c.sameLines(c.target.Slice(part.At), part.Lines):
		case g.byUs:
			part.InConflict, part.Base = true, base[g.base.Start:g.base.End]
			parts = append(parts, part)
		case n > 0 && !parts[n-1].InConflict && parts[n-1].At.End == part.At.Start:
			parts[n-1].At.End, parts[n-1].Lines = part.At.End, slices.Concat(parts[n-1].Lines, part.Lines)
		default:
			parts = append(parts, part)
		}
	}
	if !slices.ContainsFunc(parts, func(p Part) bool { return p.InConflict }) {
		return whole
	}
	return parts
}

// lineEdits returns upstream's edits of the clash, cut as finely as makes sense:
// a line that is only reworded is an edit of its own.
func (c *clash) lineEdits(ours []text.Edit) (edits []text.Edit) {
	before, after := c.Language.Fragment(c.base()), c.Language.Fragment(c.theirs())
	pairs := c.edits(before, after).pairs
	untouched := text.Pairs(ours, before.Len())
	from := text.Edit{}
	for i, j := range append(pairs, after.Len()) {
		if j == unpaired {
			continue
		}
		from.Old.End, from.New.End = i, j
		if edits = append(edits, cutRewrite(from, untouched)...); i < before.Len() && before.Lines[i] != after.Lines[j] {
			edits = append(edits, text.Edit{Old: text.One(i), New: text.One(j)})
		}
		from = text.Edit{Old: text.Point(i + 1), New: text.Point(j + 1)}
	}
	return edits
}

// smallRewrite is the most old lines of a rewrite that stay together, however
// few of them the target changed. Apart they would be harder to read.
const smallRewrite = 2

// cutRewrite cuts an edit whose new lines are no versions of its old ones into
// the removal of each old line and one insertion, if the target left most of them
// alone. untouched is unpaired at the lines that the target changed.
func cutRewrite(edit text.Edit, untouched []int) (edits []text.Edit) {
	changed := 0
	for _, j := range untouched[edit.Old.Start:edit.Old.End] {
		if j == unpaired {
			changed++
		}
	}
	switch n := edit.Old.Len(); {
	case n+edit.New.Len() == 0:
		return nil
	case edit.New.Len() > 0 && (n <= smallRewrite || 2*changed > n):
		return []text.Edit{edit}
	}
	insertion, at := text.Edit{Old: text.Point(edit.Old.End), New: edit.New}, edit.New.Start
	if untouched[edit.Old.End-1] == unpaired { // keep it out of that line's conflict
		insertion.Old, at = text.Point(edit.Old.Start), edit.New.End
	}
	for i := edit.Old.Start; i < edit.Old.End; i++ {
		edits = append(edits, text.Edit{Old: text.One(i), New: text.Point(at)})
	}
	if edit.New.Len() > 0 {
		edits = append(edits, insertion)
	}
	return edits
}

// An editGroup is a stretch of three versions, with the edits that meet in it.
type editGroup struct {
	base, ours, theirs text.Span
	byUs, byThem       bool
}

// groupEdits groups two sides' edits of one base. Edits meet if they overlap, or
// if one side inserts right next to an edit of the other.
func groupEdits(ours, theirs []text.Edit) (groups []editGroup) {
	type sided struct {
		text.Edit
		isOurs bool
	}
	var all []sided
	for i, edit := range slices.Concat(ours, theirs) {
		all = append(all, sided{edit, i < len(ours)})
	}
	slices.SortStableFunc(all, func(a, b sided) int { return cmp.Or(a.Old.Start-b.Old.Start, a.Old.End-b.Old.End) })
	var ourShift, theirShift int
	var last [2]*text.Span // of the group's edits: theirs, ours
	for _, edit := range all {
		own, other := 0, 1
		if edit.isOurs {
			own, other = 1, 0
		}
		n, near := len(groups), last[other]
		touches := near != nil && near.End == edit.Old.Start && min(near.Len(), edit.Old.Len()) == 0
		if n == 0 || edit.Old.Start >= groups[n-1].base.End && !touches {
			start := edit.Old.Start
			groups, last = append(groups, editGroup{base: edit.Old, ours: text.Point(start + ourShift), theirs: text.Point(start + theirShift)}), [2]*text.Span{}
		}
		g := &groups[len(groups)-1]
		if last[own] = &edit.Old; edit.isOurs {
			g.byUs, ourShift = true, ourShift+edit.New.Len()-edit.Old.Len()
		} else {
			g.byThem, theirShift = true, theirShift+edit.New.Len()-edit.Old.Len()
		}
		g.base.End = max(g.base.End, edit.Old.End)
		g.ours.End, g.theirs.End = g.base.End+ourShift, g.base.End+theirShift
	}
	return groups
}
