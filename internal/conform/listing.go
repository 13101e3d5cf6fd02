package conform

import (
	"slices"
	"strings"

	"backport/internal/text"
	"backport/patch"
)

// A listing is one party's diff of a file, with all the context that is known.
type listing struct {
	rows  []Row
	rowOf []int       // for each line after the change; nil in upstream's listings
	hunks []text.Span // the rows of each hunk; only in upstream's
}

// listVersions lists the change from one version of a file to another.
func listVersions(before, after string) *listing {
	old, now := text.ChompAll(text.Lines(before)), text.ChompAll(text.Lines(after))
	l := &listing{rows: make([]Row, 0, len(now)), rowOf: make([]int, 0, len(now))}
	list := func(sign string, upTo int) {
		for i := len(l.rowOf); i < upTo; i++ {
			l.rowOf, l.rows = append(l.rowOf, len(l.rows)), append(l.rows, Row{Sign: sign, Line: i + 1, Text: now[i]})
		}
	}
	for _, edit := range text.Diff(old, now) {
		list(" ", edit.New.Start)
		for i := edit.Old.Start; i < edit.Old.End; i++ {
			l.rows = append(l.rows, Row{Sign: "-", OldLine: i + 1, Text: old[i]})
		}
		list("+", edit.New.End)
	}
	list(" ", len(now))
	return l
}

// listEntry lists a patch's change to a file, as the patch has it.
func listEntry(entry *patch.File) *listing {
	var whole []string
	if entry.Whole != nil && entry.Binary == nil {
		whole = text.Lines(entry.Whole.Old)
	}
	l, old, now := &listing{}, 0, 0
	add := func(kind patch.Kind, line string) {
		row := Row{Sign: string(kind), Text: text.Chomp(line)}
		if kind != patch.Added {
			old++
		}
		if kind == patch.Removed {
			row.OldLine = old
		} else {
			now++
			row.Line = now
		}
		l.rows = append(l.rows, row)
	}
	context := func(upTo int) {
		for old < min(upTo, len(whole)) {
			add(patch.Context, whole[old])
		}
		if n := upTo - old; n > 0 {
			l.rows, old, now = append(l.rows, Row{Sign: " ", Skipped: n}), upTo, now+n
		}
	}
	for _, hunk := range entry.Hunks {
		context(hunk.OldIndex())
		start := len(l.rows)
		for _, line := range hunk.Lines {
			add(line.Kind, line.Text)
		}
		l.hunks = append(l.hunks, text.Span{Start: start, End: len(l.rows)})
	}
	context(len(whole))
	return l
}

func (l *listing) all() text.Span { return text.Span{End: len(l.rows)} }

// rowsOf returns the rows of some lines after the change, with the removed rows
// that touch them.
func (l *listing) rowsOf(lines text.Span) text.Span {
	rows := l.all()
	if start := min(lines.Start, len(l.rowOf)); start > 0 {
		rows.Start = l.rowOf[start-1] + 1
	}
	if lines.End < len(l.rowOf) {
		rows.End = l.rowOf[max(lines.End, 0)]
	}
	return rows
}

// around returns some rows with more at each end, as far as there are any.
func (l *listing) around(rows text.Span, more int) text.Span {
	return text.Span{Start: max(rows.Start-more, 0), End: min(rows.End+more, len(l.rows))}
}

// changes reports whether any of some rows is a change.
func (l *listing) changes(rows text.Span) bool {
	return slices.ContainsFunc(part(l.rows, rows), Row.IsChange)
}

// trimmed returns some rows without the context at their ends, if they have a change.
func (l *listing) trimmed(rows text.Span) text.Span {
	if first := slices.IndexFunc(part(l.rows, rows), Row.IsChange); first >= 0 {
		for rows.Start += first; !l.rows[rows.End-1].IsChange(); {
			rows.End--
		}
	}
	return rows
}

// linesIn returns how many lines some rows stand for.
func (l *listing) linesIn(rows text.Span) (n int) {
	for _, row := range part(l.rows, rows) {
		n += max(row.Skipped, 1)
	}
	return n
}

// find returns the first of some rows that spell a piece of code, however it is
// spaced: after the change, or else before it.
func (l *listing) find(code string, within text.Span) (rows text.Span, ok bool) {
	if code = text.Unspaced(code); code == "" {
		return rows, false
	}
	for _, absent := range []string{"-", "+"} {
		var flat strings.Builder
		ends := make([]int, 0, within.Len())
		for _, row := range part(l.rows, within) {
			if row.Sign != absent {
				flat.WriteString(text.Unspaced(row.Text))
			}
			ends = append(ends, flat.Len())
		}
		if at := strings.Index(flat.String(), code); at >= 0 {
			return shifted(spanning(ends, at, at+len(code)), within.Start), true
		}
	}
	return rows, false
}

// spanning returns the lines that hold some bytes, given the offset at which each line ends.
func spanning(ends []int, start, end int) text.Span {
	first, _ := slices.BinarySearch(ends, start+1)
	last, _ := slices.BinarySearch(ends, end)
	return text.Span{Start: first, End: last + 1}
}
