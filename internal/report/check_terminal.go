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
	for _, name := range c.names() {
		t.Line("%s: %s", name.role, styled{bold, name.title})
	}
	caveats, rest := c.caveats()
	limit := maxRows
	if c.Verbose {
		limit = allRows
		for _, item := range rest {
			t.item(item, faint, limit)
		}
	}
	for _, item := range caveats {
		if !c.Verbose {
			item.Original, item.Port, item.Backport = nil, nil, nil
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

// item prints an item with at most limit rows of each side. Short of all rows, it
// leaves out the text of large whole files and of other places of the same cause.
func (t *Terminal) item(item conform.Item, colour style, limit int) {
	t.Line("%s  %s  %s", styled{colour, fmt.Sprintf("%-9s", item.Kind)}, styled{bold, location(item.Path, item.Line)}, sentence(item))
	for _, effect := range item.Effects {
		t.Line("  as a result, %s", effect)
	}
	if limit == allRows || !isBulky(item) {
		t.code(item, limit)
	}
	if limit != allRows && len(item.Also) > 0 {
		t.Line("  likewise at %s", text.FirstFew(locationsOf(item.Also), fewPlaces))
		return
	}
	for _, other := range item.Also {
		t.Line("  likewise at %s", styled{bold, location(other.Path, other.Line)})
		t.code(other, limit)
	}
}

const (
	allRows   = math.MaxInt
	fewPlaces = 3 // fit on about a line
)

func locationsOf(items []conform.Item) (locations []string) {
	for _, item := range items {
		locations = append(locations, location(item.Path, item.Line))
	}
	return locations
}

func (t *Terminal) code(item conform.Item, limit int) {
	shown, margin := sides(item), math.MaxInt
	for i, s := range shown {
		shown[i].rows = cutAround(s.rows.Shown(), limit)
		for _, row := range shown[i].rows {
			if cut := pieces(row); len(cut) > 1 && text.IsBlank(cut[0]) {
				margin = min(margin, len(Escape(cut[0])))
			} else if !text.IsBlank(row.Text) {
				margin = min(margin, len(text.Indent(Escape(row.Text))))
			}
		}
	}
	var columns [][]cell
	for _, s := range shown {
		columns = append(columns, t.column(s, margin))
	}
	t.sideBySide(columns...)
}

// blanks makes white space visible.
var blanks = strings.NewReplacer("\t", "\u2192   ", " ", "\u00b7")

// column returns a side's title and rows. Differing tokens are in reverse
// video or, without colour, have carets under them.
func (t *Terminal) column(s side, margin int) []cell {
	column := []cell{{{faint, s.title}}}
	for _, row := range s.rows {
		if row.Skipped > 0 {
			column = append(column, cell{{faint, "  " + skipped(row)}})
			continue
		}
		colour := map[string]style{"-": red, "+": green}[row.Sign]
		code, carets, cut := cell{{colour, row.Sign + " "}}, "  ", pieces(row)
		for i, piece := range cut {
			look, under := colour, " "
			if i%2 == 1 {
				look, under = style(strings.TrimPrefix(string(colour)+";7", ";")), "^"
				if text.IsBlank(piece) {
					piece = blanks.Replace(piece)
				}
			}
			if piece = Escape(piece); i == 0 {
				piece = piece[min(margin, len(text.Indent(piece))):]
			}
			piece = clip(piece)
			code, carets = append(code, styled{look, piece}), carets+strings.Repeat(under, utf8.RuneCountInString(piece))
		}
		if column = append(column, code); !t.colour && partlyMarked(cut) {
			column = append(column, cell{{plain, carets}})
		}
	}
	return column
}

// partlyMarked reports whether a row's marks say more than its sign does.
func partlyMarked(pieces []string) bool {
	return len(pieces) > 3 || len(pieces) == 3 && !text.IsBlank(pieces[0]+pieces[2])
}
