package lang

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"backport/internal/text"
)

// A Token is a word, a string, a comment or punctuation.
type Token struct {
	Kind  TokenKind
	Start int // offset in the source
	Line  int // where it starts, from 0
	Text  string
}

// End returns the offset just past the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// A TokenKind classifies a token.
type TokenKind uint8

// The kinds of token. A number is a Word. Raw strings, here-documents and
// regular expressions are Strings.
const (
	Word TokenKind = iota
	Punct
	String
	Comment
)

// Lex splits source into tokens, leaving out white space. Each byte of
// punctuation is a token. A quote that its line does not close is punctuation,
// and an open comment runs to the end.
func (p *Profile) Lex(source string) []Token {
	return slices.AppendSeq(make([]Token, 0, len(source)/bytesPerToken), p.scan(source))
}

// Texts returns the text of each token.
func Texts(tokens []Token) []string {
	texts := make([]string, len(tokens))
	for i, token := range tokens {
		texts[i] = token.Text
	}
	return texts
}

// Code returns the tokens that a compiler would see: no comments, no
// backslashes that continue lines, and operators such as "==" in one piece.
func (p *Profile) Code(source string) []Token {
	code, _ := p.split(source)
	return keepTokens(code)
}

// split returns code in a borrowed buffer, which the caller keeps or releases.
func (p *Profile) split(source string) (code, comments []Token) {
	code = borrowTokens(len(source) / bytesPerToken)
	for token := range p.scan(source) {
		switch n := len(code); {
		case token.Kind == Comment:
			comments = append(comments, token)
		case token.Kind != Punct:
			code = append(code, token)
		case token.Text == `\` && continuesLine(source[token.End():]):
		case n > 0 && code[n-1].End() == token.Start && isOperator(source[code[n-1].Start:token.End()]):
			code[n-1].Text = source[code[n-1].Start:token.End()]
		default:
			code = append(code, token)
		}
	}
	return code, comments
}

// bytesPerToken is a little less than most source has.
const bytesPerToken = 6

// tokenBuffers let a file keep just the room that its tokens need, or none.
var tokenBuffers = sync.Pool{New: func() any { return new([]Token) }}

func borrowTokens(room int) []Token { return slices.Grow((*tokenBuffers.Get().(*[]Token))[:0], room) }

func releaseTokens(buffer []Token) { tokenBuffers.Put(&buffer) }

func keepTokens(buffer []Token) []Token {
	defer releaseTokens(buffer)
	return slices.Clone(buffer)
}

func continuesLine(rest string) bool {
	return strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "\r\n")
}

func isOperator(pair string) bool {
	switch pair {
	case "::", "->", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=":
		return true
	}
	return false
}

type lexer struct {
	*Profile
	source   string
	at, line int
	last     Token    // the latest that is no comment
	unclosed int      // no quote before this offset opens a string, which keeps lexing linear
	heredocs []string // the terminators of those that start on the next line
}

func (l *lexer) rest() string { return l.source[l.at:] }

func (p *Profile) scan(source string) iter.Seq[Token] {
	var special [256]bool // bytes that may start a string or a comment
	for _, starts := range []string{p.quotes, p.literalStarts, p.lineComment, p.blockComment[0]} {
		for i := range len(starts) {
			special[starts[i]] = true
		}
	}
	return func(yield func(Token) bool) {
		l := lexer{Profile: p, source: source, at: len(source) - len(strings.TrimPrefix(source, text.ByteOrderMark))}
		for l.at < len(source) {
			c, kind, size := source[l.at], Punct, 0
			if text.IsSpace(c) {
				if l.at++; c != '\n' {
					continue
				}
				if l.line++; l.heredocs == nil {
					continue
				}
				if kind, size = String, l.heredoc(); size == 0 {
					continue
				}
			} else if special[c] {
				kind, size = l.quoted()
			}
			multiline := size > 0
			if size == 0 {
				if kind, size = Punct, 1; text.IsWordByte(c) || c == '$' && p.dollarInNames {
					kind, size = Word, p.nameSize(l.rest())
				}
			}
			token := Token{kind, l.at, l.line, source[l.at : l.at+size]}
			if !yield(token) {
				return
			}
			if l.at += size; multiline {
				l.line += strings.Count(token.Text, "\n")
			}
			if kind != Comment {
				l.last = token
			}
		}
	}
}

func (p *Profile) nameSize(s string) int {
	size := wordSize(s)
	for p.dollarInNames && size < len(s) && s[size] == '$' {
		size += 1 + wordSize(s[size+1:])
	}
	return size
}

func wordSize(s string) (size int) {
	for size < len(s) && text.IsWordByte(s[size]) {
		size++
	}
	return size
}

// quoted returns the comment or string at the lexer's position, if one is there.
func (l *lexer) quoted() (TokenKind, int) {
	if size := l.comment(); size > 0 {
		return Comment, size
	}
	c := l.source[l.at]
	if strings.IndexByte(l.literalStarts, c) >= 0 {
		if size := l.literal(l); size > 0 {
			return String, size
		}
	}
	if l.at < l.unclosed || strings.IndexByte(l.quotes, c) < 0 {
		return Punct, 0
	}
	size, closed := escaped(l.rest(), l.rest()[:1], false)
	if !closed {
		l.unclosed = l.at + size
		return Punct, 0
	}
	return String, size
}

func (l *lexer) comment() int {
	rest := l.rest()
	if opener := l.blockComment[0]; opener != "" && strings.HasPrefix(rest, opener) {
		return through(rest, len(opener), l.blockComment[1])
	}
	if l.lineComment == "" || !strings.HasPrefix(rest, l.lineComment) {
		return 0
	}
	if l.commentAlone && l.at > 0 && !text.IsSpace(l.source[l.at-1]) || l.commentLeads && l.last.Text != "" && l.last.Line == l.line {
		return 0
	}
	return len(text.Chomp(rest[:through(rest, 1, "\n")]))
}

// escaped returns the length of the string that quote opens at the start of s,
// in which a backslash hides the next byte. If the string is never closed, it
// returns how far the search went.
func escaped(s, quote string, multiline bool) (size int, closed bool) {
	for at := len(quote); at < len(s); at++ {
		switch c := s[at]; {
		case c == '\\':
			if at++; strings.HasPrefix(s[at:], "\r\n") {
				at++
			}
		case c == quote[0] && strings.HasPrefix(s[at:], quote):
			return at + len(quote), true
		case c == '\n' && !multiline:
			return at, false
		}
	}
	return len(s), false
}

// long returns the length of the string, of any number of lines, that one of
// the quotes opens at the lexer's position, or 0.
func (l *lexer) long(quotes ...string) int {
	for _, quote := range quotes {
		if strings.HasPrefix(l.rest(), quote) {
			size, _ := escaped(l.rest(), quote, true)
			return size
		}
	}
	return 0
}

// through returns the offset past the first closer at or after from, or len(s).
func through(s string, from int, closer string) int {
	if at := strings.Index(s[from:], closer); at >= 0 {
		return from + at + len(closer)
	}
	return len(s)
}

// noteHeredoc remembers a here-document if "<<WORD" is at the lexer's position.
func (l *lexer) noteHeredoc(maySpace bool) {
	rest, ok := strings.CutPrefix(l.rest(), "<<")
	if !ok || l.at > 0 && l.source[l.at-1] == '<' {
		return
	}
	if rest = strings.TrimLeft(rest, "-~"); maySpace {
		rest = strings.TrimLeft(rest, " \t")
	}
	bare := strings.TrimLeft(rest, `'"\`)
	if word := bare[:wordSize(bare)]; isShouted(word) || word != "" && (bare != rest || maySpace && strings.HasPrefix(l.rest()[2:], word) && word[0] > '9') {
		l.heredocs = append(l.heredocs, word)
	}
}

// heredoc returns the length of the pending here-documents, with their
// terminators. One that is never ended runs to the end.
func (l *lexer) heredoc() (size int) {
	for line := range strings.Lines(l.rest()) {
		if text.Trim(line) == l.heredocs[0] {
			if l.heredocs = l.heredocs[1:]; len(l.heredocs) == 0 {
				size += len(text.Chomp(line))
				break
			}
		}
		size += len(line)
	}
	l.heredocs = nil
	return size
}

// regexp returns the length of the /regular expression/ at the lexer's
// position, or 0 if the slash divides.
func (l *lexer) regexp() int {
	switch last := l.last; {
	case l.at < l.unclosed, last.Kind == String:
		return 0
	case last.Kind == Word && last.Text != "" && !among(last.Text, "return case typeof when if unless and or not"):
		return 0
	case text.IsOneOf(last.Text, ")]}<"):
		return 0
	}
	rest, inClass := l.rest(), false
	for at := 1; at < len(rest) && rest[at] != '\n'; at++ {
		switch rest[at] {
		case '\\':
			at++
		case '[', ']':
			inClass = rest[at] == '['
		case '/':
			if !inClass {
				return at + 1
			}
		}
	}
	l.unclosed = l.at + through(rest, 0, "\n")
	return 0
}
