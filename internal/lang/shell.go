package lang

import (
	"strings"

	"backport/internal/text"
)

// Shell is the Bourne shell and its kin.
var Shell = register(&Profile{
	Name: "shell", files: ".sh .bash .ksh .zsh",
	lineComment: "#", commentAlone: true, quotes: `"'`, literalStarts: `<"'`, literal: shellLiteral,
	NamesFiles: true,
	Spacing:    Separates, LinesMatter: true,
	keywords: words("if then else elif fi for while until do done case esac in function return exit true false yes no"),
	outline: func(f *File) *Outline {
		o := indentScopes(f, shellHeader)
		pairWords(f, o, map[string]string{"if": "fi", "case": "esac", "do": "done"})
		return declareScopes(f, o)
	},
})

// shellLiteral finds here-documents, and quotes that span lines after "=" or
// a space. Any other lone quote is likelier to be an apostrophe.
func shellLiteral(l *lexer) int {
	quote := l.rest()[:1]
	if quote == "<" {
		l.noteHeredoc(true)
		return 0
	}
	if l.at == 0 || l.at < l.unclosed || !text.IsOneOf(l.source[l.at-1:l.at], "= ") {
		return 0
	}
	if quote == "'" && strings.Contains(l.rest()[1:], quote) {
		return through(l.rest(), 1, quote)
	}
	if size, closed := escaped(l.rest(), quote, true); closed {
		return size
	}
	l.unclosed = len(l.source)
	return 0
}

func shellHeader(line string) (ScopeKind, string) {
	if name, ok := nameAfter(line, "function"); ok {
		return Function, name
	}
	if name, rest, ok := strings.Cut(line, "("); ok && strings.HasPrefix(rest, ")") {
		return Function, text.Trim(name)
	}
	return Block, ""
}
