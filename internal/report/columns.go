package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"backport/internal/text"
)

// Limits on what is shown of code. The record and --json keep all of it.
const (
	maxRows    = 24
	maxColumns = 400
)

// A column is a titled piece of code.
type column struct {
	title string
	lines []string
	diff  bool // each line starts with "-", "+" or " "
}

// sideBySide prints two columns, or one above the other if they are too wide.
func (t *Terminal) sideBySide(left, right column) {
	a, b := left.cells(), right.cells()
	const gutter = 3
	if leftWidth := widest(a) + gutter; 2+leftWidth+widest(b) <= t.width {
		for i := range max(len(a), len(b)) {
			var x, y styled
			if i < len(a) {
				x = a[i]
			}
			if i < len(b) {
				y = b[i]
			}
			t.Line("  %s%s%s", x, strings.Repeat(" ", leftWidth-utf8.RuneCountInString(x.text)), y)
		}
		return
	}
	for _, cells := range [][]styled{a, b} {
		t.Line("  %s", cells[0])
		for _, cell := range cells[1:] {
			t.Line("    %s", cell)
		}
	}
}

// cells returns the title and the lines, without their common indentation.
func (c column) cells() []styled {
	cells := []styled{{faint, c.title}}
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
		cells = append(cells, styled{colour, marks[i] + clip(code[min(margin, len(code)):])})
	}
	if more := len(c.lines) - maxRows; more > 0 {
		cells = append(cells, styled{faint, fmt.Sprintf("(%s more)", count(more, "line"))})
	} else if len(c.lines) == 0 {
		cells = append(cells, styled{faint, "(nothing)"})
	}
	return cells
}

func widest(cells []styled) (width int) {
	for _, cell := range cells {
		width = max(width, utf8.RuneCountInString(cell.text))
	}
	return width
}

// clip cuts a very long line.
func clip(line string) string {
	if len(line) <= maxColumns {
		return line
	}
	return strings.ToValidUTF8(line[:maxColumns], "") + "..."
}
