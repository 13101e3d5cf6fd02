package conform

import (
	"backport/internal/lang"
	"backport/internal/text"
)

// A selection is some rows of a view, by index.
type selection struct {
	*view
	indexes []int
}

// where returns those of some rows that pass a test.
func (v *view) where(rows text.Span, test func(Row) bool) selection {
	some := selection{view: v}
	for i := rows.Start; i < rows.End; i++ {
		if test(v.rows[i]) {
			some.indexes = append(some.indexes, i)
		}
	}
	return some
}

// markDifferences marks the tokens in which two pieces of code differ, or their
// spacing if nothing else does. It replaces earlier marks.
func markDifferences(a, b selection) {
	if len(a.indexes) == 0 || len(b.indexes) == 0 {
		for _, side := range []selection{a, b} {
			for _, i := range side.indexes {
				side.differs[i] = true
			}
		}
		return
	}
	for _, spacing := range []bool{false, true} {
		left, right := a.tokens(spacing), b.tokens(spacing)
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
	view  *view
	texts []string
	rows  []int
	spans []text.Span
}

func (s selection) tokens(spacing bool) tokens {
	all := tokens{view: s.view}
	for _, i := range s.indexes {
		line, done := s.rows[i].Text, 0
		add := func(end int, wanted bool) {
			if wanted && end > done {
				all.texts, all.rows, all.spans = append(all.texts, line[done:end]), append(all.rows, i), append(all.spans, text.Span{Start: done, End: end})
			}
			done = end
		}
		delete(s.marks, i)
		for _, token := range lang.Unknown.Lex(line) {
			add(token.Start, spacing)
			add(token.End(), true)
		}
		add(len(line), spacing)
	}
	return all
}

// mark marks a run of tokens, as one stretch in each row.
func (t tokens) mark(run text.Span) {
	for i := run.Start; i < run.End; i++ {
		row := t.rows[i]
		if marks := t.view.marks[row]; i > run.Start && row == t.rows[i-1] {
			marks[len(marks)-1].End = t.spans[i].End
		} else {
			t.view.marks[row], t.view.differs[row] = append(marks, t.spans[i]), true
		}
	}
}
