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
	if len(c.Explained) > 0 {
		hint := ""
		if !c.Verbose && len(rest) > 0 {
			hint = " (-v lists them)"
		}
		t.Line("%s", styled{faint, "Explained: " + tally(c.Explained) + hint + "."})
	}
	if !c.PlacementChecked {
		t.Line("%s", styled{yellow, unplaced})
	}
	answer, detail := c.verdict()
	verdict := styled{red, answer}
	if c.Conforms() {
		verdict.style = green
	}
	t.Line("%s: %s", verdict, detail)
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
	t.sideBySide(columns...)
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
