package lang

import (
	"strings"
	"unicode/utf8"
)

// Rust is Rust.
var Rust = register(&Profile{
	Name: "Rust", files: ".rs",
	lineComment: "//", blockComment: cComment, literalStarts: `"'rb`, literal: rustLiteral,
	Spacing: Free, Braces: true,
	keywords: words(`as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
		move mut pub ref return self Self static struct super trait true type unsafe use where while
		bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64`),
	outline: func(f *File) *Outline {
		kinds := map[string]ScopeKind{"fn": Function, "struct": Class, "enum": Class, "trait": Class, "impl": Class, "mod": Class}
		return declareScopes(f, braceScopes(f, kinds).Outline)
	},
})

// rustLiteral finds strings, raw strings and characters, but not lifetimes.
func rustLiteral(l *lexer) int {
	rest := l.rest()
	switch rest[0] {
	case '"':
		return l.long(`"`)
	case '\'':
		if _, width := utf8.DecodeRuneInString(rest[1:]); strings.HasPrefix(rest[1:], `\`) || strings.HasPrefix(rest[1+width:], "'") {
			size, _ := escaped(rest, "'", false)
			return size
		}
		return 0
	}
	fenced, isRaw := strings.CutPrefix(strings.TrimPrefix(rest, "b"), "r")
	body := strings.TrimLeft(fenced, "#")
	if !isRaw || !strings.HasPrefix(body, `"`) {
		return 0
	}
	return through(rest, len(rest)-len(body)+1, `"`+fenced[:len(fenced)-len(body)])
}
