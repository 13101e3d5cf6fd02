package rules

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// An edit replaces bytes of a text.
type edit struct {
	Span
	text string
}

// splice returns the part of source within bounds, with sorted edits made. An
// edit is clipped to the bounds and to the end of the one before.
func splice(source string, bounds Span, edits []edit) string {
	var out strings.Builder
	at := bounds.Start
	for _, e := range edits {
		out.WriteString(source[at:max(at, e.Start)])
		out.WriteString(e.text)
		at = min(max(at, e.End), bounds.End)
	}
	out.WriteString(source[at:bounds.End])
	return out.String()
}

// commentMargin holds what may open a line inside a comment.
const commentMargin = " \t*#"

// widenRemoval makes a removal take its whole lines if only a margin would be
// left, and else the space that would be left over.
func (d *document) widenRemoval(e edit, scope Scope) edit {
	lines := d.linesOf(e.Span)
	start, end := d.starts[lines.Start], d.starts[lines.End]
	left, right := d.Text[start:e.Start], text.Chomp(d.Text[e.End:end])
	unspacedLeft, unspacedRight := strings.TrimRight(left, " \t"), strings.TrimLeft(right, " \t")
	margin := unspacedLeft
	if scope == InComment {
		margin = strings.TrimRight(strings.TrimSuffix(margin, "//"), commentMargin)
	}
	switch {
	case scope == InString:
	case margin == "" && unspacedRight == "":
		e.Span = Span{Start: start, End: end}
	case unspacedRight == "":
		e.Span = Span{Start: start + len(unspacedLeft), End: e.End + len(right)}
	case margin == "" && scope == InComment && strings.HasPrefix(unspacedRight, "*/"):
		e.Span = Span{Start: start + len(text.Indent(left)), End: e.End + len(right) - len(unspacedRight)}
	case left == "" || unspacedLeft != left:
		e.End += len(right) - len(unspacedRight)
	}
	return e
}

// adjoin reports whether two removals meet on a line, which they may empty
// together.
func (d *document) adjoin(a, b edit) bool {
	return a.text == "" && b.text == "" && a.End >= b.Start && d.Text[a.End-1] != '\n'
}

// compare returns the new text of some lines, and how it differs from the old.
func (d *document) compare(lines Span, edits []edit) ([]string, []text.Edit) {
	after := text.Lines(splice(d.Text, Span{Start: d.starts[lines.Start], End: d.starts[lines.End]}, edits))
	return after, text.Diff(text.Lines(d.lines(lines)), after)
}

// keepsOtherLines reports whether an edit changes added lines only.
func (d *document) keepsOtherLines(e edit) bool {
	lines := d.linesOf(e.Span)
	if d.countAdded(lines) == lines.Len() {
		return true
	}
	_, changes := d.compare(lines, []edit{e})
	return !slices.ContainsFunc(changes, func(change text.Edit) bool {
		return d.countAdded(Span{Start: lines.Start + change.Old.Start, End: lines.Start + change.Old.End}) != change.Old.Len()
	})
}

// apply makes sorted edits, and tracks where each line came from. A changed or
// new line always comes from an added one.
func (d *document) apply(edits []edit) {
	if len(edits) == 0 {
		return
	}
	var out strings.Builder
	origin, done := make([]int, 0, len(d.origin)), 0
	for len(edits) > 0 {
		lines, n := d.linesOf(edits[0].Span), 1
		for ; n < len(edits) && edits[n].Start < d.starts[lines.End]; n++ {
			lines.End = max(lines.End, d.linesOf(edits[n].Span).End)
		}
		after, changes := d.compare(lines, edits[:n])
		out.WriteString(d.lines(Span{Start: done, End: lines.Start}))
		out.WriteString(strings.Join(after, ""))
		for _, change := range changes {
			start, end := lines.Start+change.Old.Start, lines.Start+change.Old.End
			origin = append(origin, d.origin[done:start]...)
			for i := range change.New.Len() {
				if start == end {
					origin = append(origin, d.firstAdded(lines.Start))
				} else {
					origin = append(origin, d.origin[min(start+i, end-1)])
				}
			}
			done = end
		}
		origin, done, edits = append(origin, d.origin[done:lines.End]...), lines.End, edits[n:]
	}
	out.WriteString(d.lines(Span{Start: done, End: len(d.origin)}))
	d.setText(out.String(), append(origin, d.origin[done:]...))
}
