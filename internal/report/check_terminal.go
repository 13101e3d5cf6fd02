package report

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"backport/internal/conform"
	"backport/internal/text"
)

// Check prints the caveats, then the findings, and last the verdict.
func (t *Terminal) Check(c Check) {
	for _, title := range c.titles() {
		t.Line("%s", styled{bold, title})
	}
	caveats, rest := c.caveats()
	limit := maxRows
	if c.Verbose {
		limit = math.MaxInt
		for _, item := range rest {
			t.item(item, faint, limit)
		}
	}
	for _, item := range caveats {
		if !c.Verbose {
			item.Original, item.Backport = nil, nil
		}
		t.item(item, yellow, limit)
	}
	for _, item := range c.Findings {
		t.Line("")
		t.item(item, red, limit)
	}
	if len(c.Findings) > 0 {
		t.Line("")
	}
	if hint := map[bool]string{true: " (-v lists them)"}[!c.Verbose && len(rest) > 0]; len(c.Explained) > 0 {
		t.Line("%s", styled{faint, "Explained: " + tally(c.Explained) + hint + "."})
	}
	if !c.PlacementChecked {
		t.Line("%s", styled{yellow, unplaced})
	}
	answer, detail := c.verdict()
	t.Line("%s: %s", styled{map[bool]style{true: green, false: red}[c.Conforms()], answer}, detail)
}

func (t *Terminal) item(item conform.Item, colour style, limit int) {
	t.Line("%s  %s  %s", styled{colour, fmt.Sprintf("%-9s", item.Kind)}, styled{bold, location(item.Path, item.Line)}, sentence(item))
	shown, margin := sides(item), math.MaxInt
	for _, s := range shown {
		for _, row := range s.rows[:min(len(s.rows), limit)] {
			if code := Escape(row.Text); !text.IsBlank(code) {
				margin = min(margin, len(text.Indent(code)))
			}
		}
	}
	var columns [][]cell
	for _, s := range shown {
		columns = append(columns, t.column(s, margin, limit))
	}
	const gutter = 3
	if len(columns) == 2 && 2+width(columns[0])+gutter+width(columns[1]) <= t.width {
		left, right, leftWidth := columns[0], columns[1], width(columns[0])+gutter
		for i := range max(len(left), len(right)) {
			var a, b cell
			if i < len(left) {
				a = left[i]
			}
			if i < len(right) {
				b = right[i]
			}
			t.cells(append(append(cell{{plain, "  "}}, a...), append(cell{{plain, strings.Repeat(" ", leftWidth-width([]cell{a}))}}, b...)...))
		}
		return
	}
	for _, column := range columns {
		for i, each := range column {
			t.cells(append(cell{{plain, strings.Repeat("  ", 1+min(i, 1))}}, each...))
		}
	}
}

// A cell is one line of a column, in pieces of one style that are already escaped.
type cell []styled

func (t *Terminal) cells(line cell) {
	args := make([]any, len(line))
	for i, piece := range line {
		args[i] = piece
	}
	t.Line(strings.Repeat("%s", len(args)), args...)
}

func width(column []cell) (widest int) {
	for _, each := range column {
		n := 0
		for _, piece := range each {
			n += utf8.RuneCountInString(piece.text)
		}
		widest = max(widest, n)
	}
	return widest
}

// column returns a side's title and rows. Differing tokens are in reverse
// video or, without colour, have carets under them.
func (t *Terminal) column(s side, margin, limit int) []cell {
	column := []cell{{{faint, s.title}}}
	rows, rest := shortened(s.rows, limit)
	for _, row := range rows {
		colour := map[string]style{"-": red, "+": green}[row.Sign]
		code, carets, cut := cell{{colour, row.Sign + " "}}, "  ", pieces(row)
		for i, piece := range cut {
			if piece = clip(Escape(piece)); i == 0 {
				piece = piece[min(margin, len(text.Indent(piece))):]
			}
			look, under := colour, " "
			if i%2 == 1 {
				look, under = style(strings.TrimPrefix(string(colour)+";7", ";")), "^"
			}
			code, carets = append(code, styled{look, piece}), carets+strings.Repeat(under, utf8.RuneCountInString(piece))
		}
		if column = append(column, code); !t.colour && partlyMarked(cut) {
			column = append(column, cell{{plain, carets}})
		}
	}
	if rest != "" {
		column = append(column, cell{{faint, rest}})
	}
	return column
}

// partlyMarked reports whether a row's marks say more than its sign does.
func partlyMarked(pieces []string) bool {
	return len(pieces) > 3 || len(pieces) == 3 && !text.IsBlank(pieces[0]+pieces[2])
}
