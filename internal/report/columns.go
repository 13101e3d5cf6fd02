package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"backport/internal/text"
)

// Limits on what is shown of code. The record and --json keep all of it.
const (
	maxRows    = 24
	maxColumns = 400
)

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

// sideBySide prints titled columns: two next to each other if they fit, and
// otherwise each below the last.
func (t *Terminal) sideBySide(columns ...[]cell) {
	const margin, gutter = 2, 3
	space := func(n int) cell { return cell{{plain, strings.Repeat(" ", n)}} }
	if len(columns) != 2 || margin+width(columns[0])+gutter+width(columns[1]) > t.width {
		for _, column := range columns {
			for i, each := range column {
				if each != nil { // which only keeps two columns level
					t.cells(append(space(margin+margin*min(i, 1)), each...))
				}
			}
		}
		return
	}
	left, right, leftWidth := columns[0], columns[1], width(columns[0])+gutter
	for i := range max(len(left), len(right)) {
		var a, b cell
		if i < len(left) {
			a = left[i]
		}
		if i < len(right) {
			b = right[i]
		}
		t.cells(slices.Concat(space(margin), a, space(leftWidth-width([]cell{a})), b))
	}
}

// A column is a titled piece of code.
type column struct {
	title string
	lines []string
	diff  bool // each line starts with "-", "+" or " "
}

// cells returns the title and the lines, without their common indentation.
// Each is one piece.
func (c column) cells() []cell {
	cells := []cell{{{faint, c.title}}}
	marks, codes := make([]string, len(c.lines)), make([]string, len(c.lines))
	margin := maxColumns
	for i, line := range c.lines[:min(len(c.lines), maxRows)] {
		if c.diff && line != "" {
			marks[i], line = line[:1]+" ", line[1:]
		}
		if codes[i] = Escape(line); !text.IsBlank(codes[i]) {
			margin = min(margin, len(text.Indent(codes[i])))
		}
	}
	for i, code := range codes[:min(len(codes), maxRows)] {
		colour := map[string]style{"- ": red, "+ ": green}[marks[i]]
		cells = append(cells, cell{{colour, marks[i] + clip(code[min(margin, len(code)):])}})
	}
	if more := len(c.lines) - maxRows; more > 0 {
		cells = append(cells, cell{{faint, fmt.Sprintf("(%s more)", count(more, "line"))}})
	} else if len(c.lines) == 0 {
		cells = append(cells, cell{{faint, "(nothing)"}})
	}
	return cells
}

// clip cuts a very long line.
func clip(line string) string {
	if len(line) <= maxColumns {
		return line
	}
	return strings.ToValidUTF8(line[:maxColumns], "") + "..."
}
