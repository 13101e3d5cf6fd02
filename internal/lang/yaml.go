package lang

import (
	"strings"

	"backport/internal/text"
)

// YAML is YAML.
var YAML = register(&Profile{
	Name: "YAML", files: ".yml .yaml",
	lineComment: "#", commentAlone: true, literalStarts: `|>"'`, literal: yamlLiteral,
	NamesFiles: true,
	Spacing:    Separates, IndentMatters: true, LinesMatter: true, bareValues: true,
	outline: outlineYAML,
})

// yamlLiteral finds quoted values and block scalars.
func yamlLiteral(l *lexer) int {
	if l.last.Line != l.line || !text.IsOneOf(l.last.Text, ":-[,") || l.at < l.unclosed {
		return 0
	}
	if quote := l.rest()[:1]; quote == `"` || quote == "'" {
		size, closed := escaped(l.rest(), quote, false)
		if !closed {
			l.unclosed, size = l.at+size, 0
		}
		return size
	}
	mark := len(l.rest()) - len(strings.TrimLeft(l.rest(), "|>+-0123456789 \r"))
	if !strings.HasPrefix(l.rest()[mark:], "\n") {
		return 0
	}
	own := l.source[strings.LastIndexByte(l.source[:l.at], '\n')+1:]
	indent, size, seen := len(own)-len(strings.TrimLeft(own, " -")), mark, mark+1
	if l.last.Text == "-" {
		indent = len(text.Indent(own))
	}
	for line := range strings.Lines(l.rest()[seen:]) {
		if !text.IsBlank(line) {
			if len(text.Indent(line)) <= indent {
				break
			}
			size = seen + len(text.Chomp(line))
		}
		seen += len(line)
	}
	return size
}

func yamlKey(line string) (string, bool) {
	key, _, ok := strings.Cut(strings.TrimLeft(text.Trim(line), "- ")+" ", ": ")
	return key, ok
}

func outlineYAML(f *File) *Outline {
	o := indentScopes(f, func(line string) (ScopeKind, string) {
		if key, ok := yamlKey(line); ok && line[0] != '-' {
			return Section, key
		}
		return Block, ""
	})
	inner, document := nest(o.Scopes, f.Len()), 0
	for i, line := range f.Lines {
		if strings.HasPrefix(line, "---") {
			document++
		}
		key, ok := yamlKey(line)
		if !ok || !f.HasCode(i) || f.InString(i) || text.Trim(line)[0] == '-' {
			continue
		}
		parent := -1 - document
		if s := at(inner, i); s != nil {
			parent = s.Lines.Start
		}
		o.declare(&Decl{Name: key, Kind: Entry, At: i, Line: i, Unique: uniqueIn(parent, key)})
	}
	return o
}
