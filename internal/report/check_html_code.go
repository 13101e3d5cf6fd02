package report

import (
	"slices"
	"strings"

	"backport/internal/conform"
	"backport/internal/text"
)

// A level is the rows that stand next to each other: one for each side, or nil.
type level []*conform.Row

func (l level) isFolded() bool {
	return !slices.ContainsFunc(l, func(row *conform.Row) bool { return row != nil && !row.Folded })
}

// align lines up each side with the one before it. What is shown is aligned on
// its own, so that no chance likeness in the folded context can part it.
func align(sides []side) (levels []level) {
	for third := range 3 {
		var own []level
		for column, s := range sides {
			own = alignNext(own, thirds(s.rows)[third], column, len(sides))
		}
		levels = append(levels, own...)
	}
	return levels
}

// thirds cuts a side into the folded rows above, what is shown, and those below.
func thirds(rows conform.Side) [3]conform.Side {
	start := max(slices.IndexFunc(rows, func(row conform.Row) bool { return !row.Folded && row.Skipped == 0 }), 0)
	end := len(rows)
	for end > start && (rows[end-1].Folded || rows[end-1].Skipped > 0) {
		end--
	}
	return [3]conform.Side{rows[:start], rows[start:end], rows[end:]}
}

// alignNext adds a column to the levels. Rows pair up by their text, then what
// is left by its sign.
func alignNext(levels []level, rows conform.Side, column, columns int) (aligned []level) {
	key := func(row *conform.Row, byText bool) string {
		if byText {
			return row.Sign + text.Unspaced(row.Text)
		}
		return row.Sign
	}
	put := func(l level, row *conform.Row) {
		if l == nil {
			l = make(level, columns)
		}
		l[column], aligned = row, append(aligned, l)
	}
	var pair func(levels []level, rows conform.Side, byText bool)
	pair = func(levels []level, rows conform.Side, byText bool) {
		left, right := make([]string, len(levels)), make([]string, len(rows))
		for i, l := range levels {
			for _, row := range l {
				if row != nil {
					left[i] = key(row, byText)
				}
			}
		}
		for j := range rows {
			right[j] = key(&rows[j], byText)
		}
		i, j := 0, 0
		for _, edit := range append(text.Diff(left, right), text.Edit{Old: text.Point(len(left)), New: text.Point(len(right))}) {
			for ; i < edit.Old.Start; i, j = i+1, j+1 {
				put(levels[i], &rows[j])
			}
			if byText {
				pair(levels[i:edit.Old.End], rows[j:edit.New.End], false)
				i, j = edit.Old.End, edit.New.End
			}
			for ; i < edit.Old.End; i++ {
				put(levels[i], nil)
			}
			for ; j < edit.New.End; j++ {
				put(nil, &rows[j])
			}
		}
	}
	pair(levels, rows, true)
	return aligned
}

// code writes an item's sides. Each has a cell for every level, so that a grid
// aligns them and a narrow screen can stack them.
func (p *page) code(item conform.Item) {
	shown := sides(item)
	if len(shown) == 0 {
		return
	}
	levels := align(shown)
	p.add(`<div class="sides of%d">`, len(shown))
	for column, s := range shown {
		p.add(`<div class="side"><h3>%s`, s.title)
		if s.title == originalTitle && item.Source != "" && item.Source != item.Path {
			p.add(` <span title="%s"><bdi>%[1]s</bdi></span>`, item.Source)
		}
		p.add("</h3>\n")
		fold := 0
		for i, l := range levels {
			if l.isFolded() && (i == 0 || !levels[i-1].isFolded()) {
				fold++
				p.unfolder(levels[i:], column, fold)
			}
			if p.add("<div"); l.isFolded() {
				p.add(` hidden data-fold="%d"`, fold)
			}
			p.row(l[column])
		}
		p.add("</div>")
	}
	p.add("</div>")
}

// unfolder writes the button for the folded levels that open a list.
func (p *page) unfolder(levels []level, column, fold int) {
	lines := 0
	for _, l := range levels {
		if !l.isFolded() {
			break
		} else if l[column] != nil && l[column].Skipped == 0 {
			lines++
		}
	}
	if lines == 0 {
		p.add(`<div class="pad" data-opens="%d"></div>`, fold)
	} else {
		p.add(`<button class="more" data-opens="%d">Show %s</button>`, fold, count(lines, "more line"))
	}
}

// row writes the rest of a cell whose tag is open.
func (p *page) row(row *conform.Row) {
	switch {
	case row == nil:
		p.add(` class="pad">`)
	case row.Skipped > 0:
		p.add(` class="gap">%s`, skipped(*row))
	default:
		class := map[string]string{"+": "added", "-": "removed", " ": "same"}[row.Sign]
		if row.Differs {
			class += " differs"
		}
		p.add(` class="%s"><i>%d</i><code>`, class, row.Line+row.OldLine)
		cut, trailing := pieces(*row), len(row.Text)-len(strings.TrimRight(row.Text, " \t"))
		left := len(row.Text)
		for i, piece := range cut {
			tags := [][2]string{{}, {"<mark>", "</mark>"}}[i%2]
			p.WriteString(tags[0])
			left -= len(piece)
			p.spaced(piece, max(trailing-left, 0), row.Differs)
			p.WriteString(tags[1])
		}
		p.add("</code>")
	}
	p.add("</div>\n")
}

// spaced writes a piece of code with its tabs. If it is to be exact, they show, and
// so do the spaces among its last bytes.
func (p *page) spaced(piece string, last int, exact bool) {
	done := 0
	for i := range len(piece) {
		isTrailing := exact && piece[i] == ' ' && i >= len(piece)-last
		if piece[i] != '\t' && !isTrailing {
			continue
		}
		p.add("%s", piece[done:i])
		switch done = i + 1; {
		case isTrailing:
			p.add(`<s class="space"> </s>`)
		case exact:
			p.add("<s class=\"tab\">\t</s>")
		default:
			p.add("\t")
		}
	}
	p.add("%s", piece[done:])
}
