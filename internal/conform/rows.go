package conform

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// contextRows is how many unchanged lines are shown on each side of a change.
const contextRows = 2

func (r Row) as(sign string) Row {
	r.Sign = sign
	return r
}

func rowsOf(lines []line, numbered bool) []Row {
	rows := make([]Row, len(lines))
	for i, l := range lines {
		if rows[i] = (Row{Sign: " ", Text: l.text()}); numbered {
			rows[i].Line = l.index + 1
		}
	}
	return rows
}

// framed sets rows between the candidate's lines around a gap.
func (f *file) framed(g gap, rows []Row) []Row {
	before := f.haves[max(g.have.Start-contextRows, 0):g.have.Start]
	after := f.haves[g.have.End:min(g.have.End+contextRows, len(f.haves))]
	return slices.Concat(rowsOf(before, true), rows, rowsOf(after, true))
}

// wholeRows shows a file that is added or deleted.
func wholeRows(sign string, f *tree.File) (rows []Row) {
	if text.IsBinary(f.Data) {
		return nil
	}
	for l := range strings.Lines(f.Data) {
		rows = append(rows, Row{Sign: sign, Text: text.Chomp(l)})
	}
	return rows
}

// hunkRows shows hunks as upstream wrote them, with less context.
func hunkRows(hunks []patch.Hunk) (rows []Row) {
	for _, hunk := range hunks {
		lines := hunk.Lines
		isChange := func(l patch.Line) bool { return l.Kind != patch.Context }
		lines = lines[max(slices.IndexFunc(lines, isChange)-contextRows, 0):]
		for len(lines) > contextRows && !slices.ContainsFunc(lines[len(lines)-contextRows-1:], isChange) {
			lines = lines[:len(lines)-1]
		}
		own := make([]Row, len(lines))
		for i, l := range lines {
			own[i] = Row{Sign: string(l.Kind), Text: text.Chomp(l.Text)}
		}
		rows = appendRows(rows, own)
	}
	return rows
}

// appendRows adds an excerpt to others: after a break or, if it starts among
// their lines, in place of the context that it repeats.
func appendRows(rows, more []Row) []Row {
	if len(rows) == 0 || len(more) == 0 {
		return append(rows, more...)
	}
	if at := slices.IndexFunc(rows, func(r Row) bool { return r.Line > 0 && r.Line == more[0].Line }); at >= 0 {
		for len(more) > 0 && at < len(rows) && rows[at].Line == more[0].Line && more[0].Sign == " " {
			at, more = at+1, more[1:]
		}
		if len(signed(rows[at:], " ")) == len(rows[at:]) {
			rows = rows[:at]
		}
		return append(rows, more...)
	}
	return append(append(rows, Row{Sign: " ", Text: text.Chomp(unknown)}), more...)
}

// spellings shows two versions of some code, with their differences marked.
func spellings(original, backport string) (left, right []Row) {
	left, right = wholeRows(" ", &tree.File{Data: original}), wholeRows(" ", &tree.File{Data: backport})
	markRows(signed(left, " "), signed(right, " "))
	return left, right
}

func signed(rows []Row, sign string) (some []*Row) {
	for i := range rows {
		if rows[i].Sign == sign {
			some = append(some, &rows[i])
		}
	}
	return some
}

// markSides marks how the two sides' additions differ, and their removals.
func (item Item) markSides() {
	for _, sign := range []string{"+", "-"} {
		markRows(signed(item.Original, sign), signed(item.Backport, sign))
	}
}

// markRows marks the tokens in which two pieces of code differ, or their
// spacing if nothing else does. It replaces earlier marks.
func markRows(a, b []*Row) {
	if len(a) == 0 || len(b) == 0 {
		return
	}
	for _, spacing := range []bool{false, true} {
		left, right := tokensOf(a, spacing), tokensOf(b, spacing)
		edits := text.Diff(left.texts, right.texts)
		for _, edit := range edits {
			left.mark(edit.Old)
			right.mark(edit.New)
		}
		if len(edits) > 0 {
			return
		}
	}
}

// tokens are the tokens of some rows, each with its row and its bytes there.
type tokens struct {
	texts []string
	rows  []*Row
	spans []text.Span
}

func tokensOf(rows []*Row, spacing bool) (all tokens) {
	add := func(row *Row, start, end int) {
		all.texts, all.rows = append(all.texts, row.Text[start:end]), append(all.rows, row)
		all.spans = append(all.spans, text.Span{Start: start, End: end})
	}
	for _, row := range rows {
		done := 0
		row.Marks = nil
		for _, token := range lang.Unknown.Lex(row.Text) {
			if spacing && token.Start > done {
				add(row, done, token.Start)
			}
			done = token.End()
			add(row, token.Start, done)
		}
	}
	return all
}

// mark marks a run of tokens, as one stretch in each row.
func (t tokens) mark(run text.Span) {
	for i := run.Start; i < run.End; i++ {
		if row := t.rows[i]; i > run.Start && row == t.rows[i-1] {
			row.Marks[len(row.Marks)-1].End = t.spans[i].End
		} else {
			row.Marks = append(row.Marks, t.spans[i])
		}
	}
}
