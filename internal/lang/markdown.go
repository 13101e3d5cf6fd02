package lang

import (
	"strings"

	"backport/internal/text"
)

// Markdown is Markdown. Indentation nests lists, and two final spaces break a line.
var Markdown = register(&Profile{
	Name: "Markdown", files: ".md .markdown",
	literalStarts: "`", literal: func(l *lexer) int {
		if strings.HasPrefix(l.rest(), "```") && (l.last.Text == "" || l.last.Line < l.line) {
			return through(l.rest(), 3, "```")
		}
		return 0
	},
	Spacing: Trimmed, IndentMatters: true, LinesMatter: true, Prose: true,
	outline: outlineMarkdown,
})

// Text is prose with no markup that we know.
var Text = register(&Profile{
	Name: "text", files: ".txt .rst .adoc .1 .8 readme* license* copying* notice* changes changelog news authors third_party_readme",
	LinesMatter: true, Prose: true,
})

func outlineMarkdown(f *File) *Outline {
	o := &Outline{}
	var open []*Scope
	level := func(heading string) int { return len(heading) - len(strings.TrimLeft(heading, "#")) }
	for i, line := range f.Lines {
		if n := level(line); n == 0 || !strings.HasPrefix(line[n:], " ") || f.InString(i) {
			continue
		}
		for n := len(open); n > 0 && level(open[n-1].Head) >= level(line); n-- {
			open[n-1].Lines.End, open = i+1, open[:n-1]
		}
		heading := text.Brief(line)
		s := &Scope{Kind: Section, Name: strings.Trim(heading, "# "), Head: heading, Lines: text.Span{Start: i, End: f.Len() + 1}, Body: i + 1}
		o.Scopes, open = append(o.Scopes, s), append(open, s)
	}
	return o
}
