package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// withEndings gives lines the line ending that the target has at a place,
// unless the patch was made on such endings: then it means the ones it has.
func (c *clash) withEndings(at text.Span, lines []string) []string {
	if c.target.Len() == 0 {
		return lines
	}
	ending := text.Ending(c.target.Lines[min(at.Start, c.target.Len()-1)])
	if slices.ContainsFunc(c.hunk.Before.Lines, func(line string) bool { return text.Ending(line) == ending }) {
		return lines
	}
	converted := make([]string, len(lines))
	for i, line := range lines {
		converted[i] = text.Chomp(line) + ending
	}
	return converted
}

// indents maps upstream's indentation to the target's, from the paired lines
// in span. It is consistent if the two agree on which lines are deeper.
func (c *clash) indents(span text.Span) (table map[string]string, consistent bool) {
	table, consistent = map[string]string{}, true
	for i := max(span.Start, 0); i < min(span.End, c.site.base.Len()); i++ {
		if line := c.site.base.Lines[i]; !text.IsBlank(line) && (c.equal(c.site.alignment, i) || c.site.pairs[i] != unpaired && c.span.Start <= i && i < c.span.End) {
			from, to := text.Indent(line), text.Indent(c.target.Lines[c.site.pairs[i]])
			for knownFrom, knownTo := range table {
				consistent = consistent && sign(len(from)-len(knownFrom)) == sign(len(to)-len(knownTo))
			}
			if _, known := table[from]; !known {
				table[from] = to
			}
		}
	}
	return table, consistent
}

func sign(n int) int { return min(max(n, -1), 1) }

// near returns the lines that show how the target indents the clash: its own,
// if they can, or else also the nearest equal line on each side.
func (c *clash) near() text.Span {
	span := c.span
	if own, _ := c.indents(span); len(own) > 0 && !c.sameLines(c.removed(), c.added()) {
		return span
	}
	usable := func(i int) bool { return c.equal(c.site.alignment, i) && !text.IsBlank(c.site.base.Lines[i]) }
	for span.Start--; span.Start > 0 && !usable(span.Start); {
		span.Start--
	}
	for span.End < len(c.site.pairs) && !usable(span.End) {
		span.End++
	}
	span.End++
	return span
}

// indentsAgree reports whether the lines at the clash nest alike on both sides.
func (c *clash) indentsAgree() bool {
	_, consistent := c.indents(c.near())
	return consistent
}

// reindent indents upstream's lines as the target indents the lines at the
// clash, if it does so otherwise and with some system.
func (c *clash) reindent(lines []string) ([]string, []note.Note) {
	if c.site == nil || c.Language.Spacing == lang.Exact {
		return lines, nil
	}
	table, consistent := c.indents(c.near())
	shifted := false
	for from, to := range table {
		shifted = shifted || from != to
	}
	if !shifted || !consistent || c.target.InString(c.at.Start) {
		return lines, nil
	}
	indented, own := make([]string, len(lines)), c.Language.Fragment(lines)
	for i, line := range lines {
		if indented[i] = line; !text.IsBlank(line) && !own.InString(i) && (!c.Language.Preprocessed || line[0] != '#') {
			indented[i] = translateIndent(table, text.Indent(line)) + line[len(text.Indent(line)):]
		}
	}
	if slices.Equal(indented, lines) {
		return lines, nil
	}
	n := note.Note{Kind: note.Whitespace, Text: "indented like the target"}
	if c.Language.IndentMatters {
		n.Text, n.Look = "indented like the target, where indentation carries meaning", true
	}
	return indented, []note.Note{n}
}

// translateIndent returns the target's form of an indentation, going by the
// nearest one that the table has.
func translateIndent(table map[string]string, indent string) string {
	nearest, found := "", false
	for from := range table {
		a, b := abs(len(from)-len(indent)), abs(len(nearest)-len(indent))
		if !found || a < b || a == b && from < nearest {
			nearest, found = from, true
		}
	}
	to := table[nearest]
	if deeper, ok := strings.CutPrefix(indent, nearest); ok {
		if strings.HasSuffix(to, "\t") && !strings.Contains(indent, "\t") && len(nearest) >= len(to) {
			width := len(nearest) / len(to) // upstream's spaces for one of the target's tabs
			deeper = strings.Repeat("\t", len(deeper)/width) + deeper[:len(deeper)%width]
		}
		return to + deeper
	}
	if len(to) >= len(nearest)-len(indent) && len(nearest) > len(indent) && !strings.Contains(to+nearest, "\t") {
		return to[len(nearest)-len(indent):]
	}
	return to[:len(to)*min(len(indent), len(nearest))/max(len(nearest), 1)]
}

// isRespaced reports whether the target has upstream's new spacing already.
func (c *clash) isRespaced() bool {
	return identical(c.ours(), c.theirs()) && !identical(c.base(), c.theirs())
}
