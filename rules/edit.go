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

// compare makes edits in some lines. It returns the new lines and the input's
// line for each, or false if a line that the patch did not add is lost. A
// changed or new line always comes from an added one.
func (d *document) compare(lines Span, edits []edit) (after []string, origin []int, ok bool) {
	after = text.Lines(splice(d.Text, Span{Start: d.starts[lines.Start], End: d.starts[lines.End]}, edits))
	from := lines.Start // the run of added lines that is open
	closeRun := func(end, endAfter int) {
		for i := range endAfter - len(origin) {
			if from == end {
				origin = append(origin, d.firstAdded(lines.Start))
			} else {
				origin = append(origin, d.origin[min(from+i, end-1)])
			}
		}
		from = end + 1
	}
	for at := lines.Start; at < lines.End; at++ {
		if d.added[d.origin[at]] {
			continue
		}
		skipped := slices.Index(after[len(origin):], d.lines(Span{Start: at, End: at + 1}))
		if skipped < 0 {
			return nil, nil, false
		}
		closeRun(at, len(origin)+skipped)
		origin = append(origin, d.origin[at])
	}
	closeRun(lines.End, len(after))
	return after, origin, true
}

// keepsOtherLines reports whether e changes added lines only. It may not share
// another line with the last of the edits before it.
func (d *document) keepsOtherLines(earlier []edit, e edit) bool {
	lines := d.linesOf(e.Span)
	if d.countAdded(lines) == lines.Len() {
		return true
	}
	if n := len(earlier); n > 0 && earlier[n-1].End > d.starts[lines.Start] && !d.added[d.origin[lines.Start]] {
		return false
	}
	// Another edit may change an added line at either end, so what becomes of
	// that line cannot stand in for one that must stay.
	_, origin, ok := d.compare(lines, []edit{e})
	return ok && d.added[origin[0]] == d.added[d.origin[lines.Start]] && d.added[origin[len(origin)-1]] == d.added[d.origin[lines.End-1]]
}

// apply makes sorted edits that keep other lines.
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
		after, from, ok := d.compare(lines, edits[:n])
		if !ok {
			panic("rules: a rewrite changed a line that the patch did not add")
		}
		out.WriteString(d.lines(Span{Start: done, End: lines.Start}))
		out.WriteString(strings.Join(after, ""))
		origin = append(append(origin, d.origin[done:lines.Start]...), from...)
		done, edits = lines.End, edits[n:]
	}
	out.WriteString(d.lines(Span{Start: done, End: len(d.origin)}))
	d.setText(out.String(), append(origin, d.origin[done:]...))
}
