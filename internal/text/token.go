package text

import "strings"

// A Token is a word, a string, a comment or one byte of punctuation.
type Token struct {
	Kind  TokenKind
	Start int // offset in the source
	Text  string
}

// End returns the offset just past the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// A TokenKind classifies a token.
type TokenKind uint8

// The kinds of token. A number is a Word.
const (
	Word TokenKind = iota
	Punct
	String
	Comment
)

// Lex splits source into tokens, leaving out white space. It accepts anything:
// a quote that its line does not close is punctuation, and an open comment
// runs to the end.
func Lex(language Language, source string) []Token {
	tokens := make([]Token, 0, len(source)/6)
	unclosed := 0 // no quote before this offset opens a string, which keeps Lex linear
	for at := 0; at < len(source); {
		rest, kind, size := source[at:], Punct, 1
		switch c := rest[0]; {
		case isSpace(c):
			at++
			continue
		case IsWordByte(c):
			kind = Word
			for size < len(rest) && IsWordByte(rest[size]) {
				size++
			}
		case c == '"' || c == '\'' || c == '`':
			if at < unclosed || !language.hasStrings() {
				break
			}
			if n, closed := stringSize(language, rest); closed {
				kind, size = String, n
			} else {
				unclosed = at + n
			}
		default:
			if n := commentSize(language, rest, at == 0 || isSpace(source[at-1])); n > 0 {
				kind, size = Comment, n
			}
		}
		tokens = append(tokens, Token{kind, at, rest[:size]})
		at += size
	}
	return tokens
}

// Texts returns the text of each token.
func Texts(tokens []Token) []string {
	texts := make([]string, len(tokens))
	for i, token := range tokens {
		texts[i] = token.Text
	}
	return texts
}

// IsWordByte reports whether c can be part of a name or a number.
func IsWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// commentSize returns the length of the comment that opens s, or 0.
func commentSize(language Language, s string, afterSpace bool) int {
	switch {
	case language.HasBraces() && strings.HasPrefix(s, "/*"):
		return through(s, 2, "*/")
	case language == Markup && strings.HasPrefix(s, "<!--"):
		return through(s, 4, "-->")
	case language.HasBraces() && strings.HasPrefix(s, "//"),
		language.hasHashComments() && s[0] == '#' && (afterSpace || language == Python):
		return len(Chomp(s[:through(s, 1, "\n")]))
	}
	return 0
}

// stringSize returns the length of the string that opens s or, if it is never
// closed, how far the search went.
func stringSize(language Language, s string) (size int, closed bool) {
	quote := s[:1]
	switch {
	case quote == "`" && language == Go:
		return through(s, 1, quote), true
	case quote == "`":
		return 1, false
	case language == Python && strings.HasPrefix(s, "'''"),
		(language == Python || language == Java) && strings.HasPrefix(s, `"""`):
		quote = s[:3]
	}
	for at := len(quote); at < len(s); at++ {
		switch {
		case s[at] == '\\':
			at++
			if strings.HasPrefix(s[at:], "\r\n") {
				at++
			}
		case strings.HasPrefix(s[at:], quote):
			return at + len(quote), true
		case s[at] == '\n' && len(quote) == 1:
			return at, false
		}
	}
	return len(s), len(quote) == 3
}

// through returns the offset past the first closer at or after from, or len(s).
func through(s string, from int, closer string) int {
	if at := strings.Index(s[from:], closer); at >= 0 {
		return from + at + len(closer)
	}
	return len(s)
}
