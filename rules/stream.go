package rules

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// A stream is the tokens of a file that patterns of one scope see. In prose,
// that is in comments and strings, a token with no text ends each stretch that
// a match must stay within.
type stream struct {
	source   string
	language *lang.Profile
	prose    bool
	tokens   []lang.Token
	comments []lang.Token // those left out of code
	partner  []int32      // for a bracket, the index of its other half, or -1
}

func newStream(f *lang.File, scope Scope) *stream {
	s := &stream{source: f.Text, language: f.Profile, prose: scope.isProse()}
	if scope != InString {
		s.comments = f.Comments()
	}
	switch scope {
	case InComment:
		s.addComments()
	case InString:
		s.addStrings(f.Code())
	case InProse:
		s.addComments()
		s.addStrings(f.Code())
		slices.SortStableFunc(s.tokens, func(a, b lang.Token) int { return a.Start - b.Start })
	default:
		s.tokens = f.Code()
		s.pairBrackets()
	}
	return s
}

// text returns the token at index i, or "" beyond either end.
func (s *stream) text(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].Text
}

// bytes returns the part of the source that a run of tokens covers.
func (s *stream) bytes(run Span) Span {
	if run.Len() == 0 {
		return Span{}
	}
	return Span{Start: s.tokens[run.Start].Start, End: s.tokens[run.End-1].End()}
}

func (s *stream) slice(bytes Span) string { return s.source[bytes.Start:bytes.End] }

// gap returns what lies between token i and the one before it.
func (s *stream) gap(i int) string { return s.source[s.tokens[i-1].End():s.tokens[i].Start] }

// joined reports whether token i directly follows another.
func (s *stream) joined(i int) bool { return s.text(i-1) != "" && s.text(i) != "" && s.gap(i) == "" }

func isOpener(token string) bool { return token == "(" || token == "[" || token == "{" }
func isCloser(token string) bool { return token == ")" || token == "]" || token == "}" }

// isSelector reports whether the token joins a name to its qualifier.
func isSelector(token string) bool { return token == "." || token == "::" || token == "->" }

func (s *stream) pairBrackets() {
	s.partner = make([]int32, len(s.tokens))
	var open []int32
	for i, token := range s.tokens {
		s.partner[i] = -1
		if isOpener(token.Text) {
			open = append(open, int32(i))
		} else if n := len(open); n > 0 && isCloser(token.Text) {
			if pair := s.tokens[open[n-1]].Text + token.Text; pair == "()" || pair == "[]" || pair == "{}" {
				s.partner[i], s.partner[open[n-1]] = open[n-1], int32(i)
			}
			open = open[:n-1]
		}
	}
}

// afterTypeArguments returns the index past a list such as <K, V> that opens
// at token i, or i+1 if the "<" is not one. Its commas part no arguments.
func (s *stream) afterTypeArguments(i int) int {
	const longest = 64
	for at, depth := i, 0; at < min(i+longest, len(s.tokens)) && s.joined(i); at++ {
		switch token := s.tokens[at]; {
		case token.Text == "<":
			depth++
		case token.Text == ">":
			if depth--; depth == 0 {
				return at + 1
			}
		case token.Kind != lang.Word && !slices.Contains([]string{",", ".", "::", "*", "&", "?", "[", "]"}, token.Text):
			return i + 1
		}
	}
	return i + 1
}

func (s *stream) addProse(start int, prose string) {
	for _, token := range lang.Unknown.Lex(prose) {
		token.Start += start
		s.tokens = append(s.tokens, token)
	}
}

func (s *stream) addBreak() {
	if n := len(s.tokens); n > 0 && s.tokens[n-1].Text != "" {
		s.tokens = append(s.tokens, lang.Token{Kind: lang.Punct, Start: s.tokens[n-1].End()})
	}
}

// addStrings adds what the strings hold. An escape such as \n is one token, so
// that its letter does not join the next word.
func (s *stream) addStrings(lexed []lang.Token) {
	for _, token := range lexed {
		if token.Kind != lang.String {
			continue
		}
		quote := token.Text[:1]
		if triple := strings.Repeat(quote, 3); strings.HasPrefix(token.Text, triple) {
			quote = triple
		}
		at, body := token.Start+len(quote), strings.TrimSuffix(token.Text[len(quote):], quote)
		for {
			plain, rest, _ := strings.Cut(body, `\`)
			s.addProse(at, plain)
			if rest == "" {
				break
			}
			s.tokens = append(s.tokens, lang.Token{Kind: lang.Punct, Start: at + len(plain), Text: body[len(plain) : len(plain)+2]})
			at, body = at+len(plain)+2, rest[1:]
		}
		s.addBreak()
	}
}

// addComments adds the comments line by line, without their marks. A tag such
// as @modules runs on to the next tag, empty line or end of the comment; line
// comments that follow each other count as one.
func (s *stream) addComments() {
	inTag, end := false, 0
	for _, comment := range s.comments {
		body := comment.Text
		block := strings.HasPrefix(body, "/*") || strings.HasPrefix(body, "<!--")
		between := s.source[end:comment.Start]
		if block || !text.IsBlank(between) || strings.Count(between, "\n") > 1 {
			inTag = false
		}
		at, marks := comment.Start, body[:1]
		if inner, ok := strings.CutPrefix(body, "<!--"); ok {
			at, body, marks = at+len("<!--"), strings.TrimSuffix(inner, "-->"), ""
		} else if block {
			at, body, marks = at+len("/*"), strings.TrimSuffix(body[len("/*"):], "*/"), "*"
		}
		for line := range strings.Lines(body) {
			prose := strings.TrimLeft(strings.TrimLeft(line, " \t"), marks)
			inTag = s.addCommentLine(at+len(line)-len(prose), prose, inTag)
			at += len(line)
		}
		inTag, end = inTag && !block, comment.End()
	}
	s.addBreak()
}

// addCommentLine reports whether a tag is open at the end of the line.
func (s *stream) addCommentLine(start int, line string, inTag bool) bool {
	if !inTag || text.IsBlank(line) {
		s.addBreak()
		inTag = false
	}
	from := 0
	for at := range len(line) {
		if line[at] == '@' && (at == 0 || line[at-1] == ' ' || line[at-1] == '\t') {
			s.addProse(start+from, line[from:at])
			s.addBreak()
			from, inTag = at, true
		}
	}
	s.addProse(start+from, line[from:])
	return inTag
}
