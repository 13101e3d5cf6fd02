package conform

import (
	"encoding/json"
	"slices"

	"backport/internal/text"
)

// A Side is an excerpt of one party's diff. All its rows are lines that the
// party has, in their order. Those far from the difference are folded.
type Side []Row

// A Row is a line of a diff, or stands for lines that are left out.
type Row struct {
	Sign    string `json:"sign"`               // "+", "-" or " "
	Line    int    `json:"line,omitempty"`     // in the side's own file, after its change
	OldLine int    `json:"old_line,omitempty"` // of a removed line, before the change
	Text    string `json:"text"`
	Skipped int    `json:"skipped,omitempty"` // how many lines are left out here

	Marks   []text.Span `json:"-"` // the bytes of Text that differ from the other side
	Differs bool        `json:"-"` // the other side lacks the row
	Folded  bool        `json:"-"`
}

// IsChange reports whether the row is added or removed.
func (r Row) IsChange() bool { return r.Sign != " " }

// Shown returns the rows that are not folded, with a row for each run that is
// left out between them.
func (s Side) Shown() (shown []Row) {
	skipped := 0
	for _, row := range s {
		if row.Folded || row.Skipped > 0 {
			skipped += max(row.Skipped, 1)
			continue
		}
		if skipped > 0 && shown != nil {
			shown = append(shown, Row{Sign: " ", Skipped: skipped})
		}
		shown, skipped = append(shown, row), 0
	}
	return shown
}

// MarshalJSON writes the rows that are shown.
func (s Side) MarshalJSON() ([]byte, error) { return json.Marshal(s.Shown()) }

const (
	contextRows = 2  // are shown on each side of a difference
	foldedRows  = 25 // more come along, for a reader to unfold: about a screenful
)

// A view gathers the parts of a listing that one item is about.
type view struct {
	*listing
	spans   []text.Span // of rows; each is all there, but may be folded
	shown   []text.Span
	marks   map[int][]text.Span
	differs map[int]bool
}

func (l *listing) view() *view {
	return &view{listing: l, marks: map[int][]text.Span{}, differs: map[int]bool{}}
}

// show adds rows, unfolded.
func (v *view) show(rows text.Span) *view {
	v.spans, v.shown = append(v.spans, rows), append(v.shown, rows)
	return v
}

// side returns what has been gathered, with its context.
func (v *view) side() (side Side) {
	done, shown := 0, v.widened(v.shown, contextRows)
	for _, span := range v.widened(v.spans, contextRows+foldedRows) {
		if side != nil {
			side = append(side, Row{Sign: " ", Skipped: v.linesIn(text.Span{Start: done, End: span.Start})})
		}
		for i := span.Start; i < span.End; i++ {
			for len(shown) > 0 && shown[0].End <= i {
				shown = shown[1:]
			}
			row := v.rows[i]
			row.Marks, row.Differs, row.Folded = v.marks[i], v.differs[i], len(shown) == 0 || i < shown[0].Start
			side = append(side, row)
		}
		done = span.End
	}
	if side.Shown() == nil {
		return nil
	}
	return side
}

// widened returns spans with more rows at each end, sorted, and joined where no
// more than one row would part them.
func (v *view) widened(spans []text.Span, by int) (joined []text.Span) {
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b text.Span) int { return a.Start - b.Start }) {
		span = v.around(span, by)
		if n := len(joined) - 1; n >= 0 && span.Start <= joined[n].End+1 {
			joined[n].End = max(joined[n].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// An excerpt is some rows of a view.
type excerpt struct {
	*view
	text.Span
}

// contrast adds two excerpts to their views, and shows and marks where they differ:
// in the changes that only one has, or failing that in the order of their changes,
// or in their context. If they are the same, it shows them whole.
func contrast(a, b excerpt) {
	a.spans, b.spans = append(a.spans, a.Span), append(b.spans, b.Span)
	left, right := a.texts(), b.texts()
	inBoth, edits := map[string]int{}, text.Diff(left, right)
	for _, row := range left {
		inBoth[row]++
	}
	for _, row := range right {
		inBoth[row]--
	}
	isOwn := func(row Row) bool { return row.IsChange() && !text.IsBlank(row.Text) && inBoth[row.Sign+row.Text] != 0 }
	for _, counts := range []func(Row) bool{isOwn, Row.IsChange, func(row Row) bool { return row.Skipped == 0 }} {
		differ := false
		for _, edit := range edits {
			ours, theirs := shifted(edit.Old, a.Start), shifted(edit.New, b.Start)
			if !slices.ContainsFunc(part(a.rows, ours), counts) && !slices.ContainsFunc(part(b.rows, theirs), counts) {
				continue
			}
			differ = true
			a.show(ours)
			b.show(theirs)
			for _, sign := range []string{"+", "-", " "} {
				test := func(row Row) bool { return row.Sign == sign && counts(row) }
				markDifferences(a.where(ours, test), b.where(theirs, test))
			}
		}
		if differ {
			return
		}
	}
	a.show(a.Span)
	b.show(b.Span)
}

func (e excerpt) texts() []string {
	texts := make([]string, e.Len())
	for i, row := range part(e.rows, e.Span) {
		texts[i] = row.Sign + row.Text
	}
	return texts
}

func shifted(span text.Span, by int) text.Span {
	return text.Span{Start: span.Start + by, End: span.End + by}
}
