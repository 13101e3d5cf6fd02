package lang

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// A cursor is code with its brackets paired, for a parser to walk.
type cursor struct {
	*Outline
	file    *File
	tokens  []Token
	partner []int32 // for a bracket, the index of its other half; -1 if it has none
}

// newCursor pairs the brackets, and notes those that have no partner as flaws.
func newCursor(f *File, o *Outline, tokens []Token) cursor {
	c := cursor{o, f, tokens, make([]int32, len(tokens))}
	var open []int32
	unpaired := func(i int32) {
		o.flaw(tokens[i].Line, tokens[i].Line, "a "+tokens[i].Text+" has no partner")
	}
	isUnindented := func(i int32) bool { return text.Indent(f.Lines[tokens[i].Line]) == "" }
	unbalanced := 0
	for _, token := range tokens {
		if token.Text == "{" || token.Text == "}" {
			unbalanced += nesting(token.Text)
		}
	}
	for i, token := range tokens {
		if c.partner[i] = -1; token.Kind != Punct {
			continue
		}
		switch token.Text[0] {
		case '(', '[', '{':
			open = append(open, int32(i))
		case ')', ']', '}':
			opener := "([{"[strings.IndexByte(")]}", token.Text[0])]
			// A brace closes whatever was left open inside it. If too many open,
			// one at the start of a line is taken to end a whole definition.
			endsAll := opener == '{' && unbalanced > 0 && f.Path != "" && f.Lines[token.Line][0] == '}' && len(open) > 0 && isUnindented(open[0])
			for n := len(open); opener == '{' && n > 0 && (tokens[open[n-1]].Text[0] != '{' || endsAll && !isUnindented(open[n-1])); n-- {
				unpaired(open[n-1])
				open = open[:n-1]
			}
			if n := len(open); n > 0 && tokens[open[n-1]].Text[0] == opener {
				c.partner[i], c.partner[open[n-1]], open = open[n-1], int32(i), open[:n-1]
			} else {
				unpaired(int32(i))
			}
		}
	}
	for _, i := range open {
		if unpaired(i); tokens[i].Text == "{" {
			c.partner[i] = int32(len(tokens)) // as in a fragment, whose block goes on
		}
	}
	return c
}

// text returns token i, or "" beyond either end.
func (c *cursor) text(i int) string {
	if i < 0 || i >= len(c.tokens) {
		return ""
	}
	return c.tokens[i].Text
}

// line and offset return where token i starts, or where the file ends.
func (c *cursor) line(i int) int {
	if i >= len(c.tokens) {
		return c.file.Len()
	}
	return c.tokens[i].Line
}

func (c *cursor) offset(i int) int {
	if i >= len(c.tokens) {
		return len(c.file.Text)
	}
	return c.tokens[i].Start
}

func (c *cursor) isName(i int) bool { return i >= 0 && i < len(c.tokens) && c.file.IsName(c.tokens[i]) }

func (c *cursor) opens(i int) bool { return i < len(c.tokens) && int(c.partner[i]) > i }

// skip returns the index after token i, or after the group that it opens.
func (c *cursor) skip(i int) int {
	if c.opens(i) {
		return int(c.partner[i]) + 1
	}
	return i + 1
}

// find returns the first of the tokens from i to end that is one of wanted and
// outside brackets, or end.
func (c *cursor) find(i, end int, wanted ...string) int {
	for i < end && !slices.Contains(wanted, c.tokens[i].Text) {
		i = c.skip(i)
	}
	return min(i, end)
}

// source returns the text of the tokens from i to end, with single spaces.
func (c *cursor) source(i, end int) string {
	return strings.Join(Texts(c.tokens[i:max(i, min(end, len(c.tokens)))]), " ")
}

// lines returns the lines of the tokens from first to last.
func (c *cursor) lines(first, last int) text.Span {
	return text.Span{Start: c.line(first), End: min(c.line(last)+1, c.file.Len())}
}

// scope adds the scope whose header starts at token head, and whose body is
// between the tokens opener and closer, unless it is all on one line.
func (c *cursor) scope(kind ScopeKind, name string, head, opener, closer int) {
	if c.line(opener) < c.line(closer) {
		lines := c.lines(head, closer)
		c.Scopes = append(c.Scopes, &Scope{Kind: kind, Name: name, Head: c.source(head, opener), Lines: lines, Body: c.line(opener) + 1})
	}
}

// braceScopes outlines a language by its braces alone. The name of a function
// or a type follows one of the words that kinds lists.
func braceScopes(f *File, kinds map[string]ScopeKind) cursor {
	c := newCursor(f, &Outline{}, f.Code())
	for i, token := range c.tokens {
		if token.Text != "{" || !c.opens(i) || token.Line == c.line(int(c.partner[i])) {
			continue
		}
		head := i
		for steps := 0; head > 0 && steps < maxDepth && c.line(head-1) == c.line(head); steps++ {
			if c.text(head-1) == "{" || c.text(head-1) == "}" && c.line(max(int(c.partner[head-1]), 0)) < token.Line {
				break
			}
			if head--; 0 <= c.partner[head] && int(c.partner[head]) < head {
				head = int(c.partner[head])
			}
		}
		kind, name := c.headed(head, i, kinds)
		c.scope(kind, name, head, i, int(c.partner[i]))
	}
	return c
}

// headed returns what the header from token head to end declares.
func (c *cursor) headed(head, end int, kinds map[string]ScopeKind) (ScopeKind, string) {
	for i := head; i < end; i = c.skip(i) {
		kind, ok := kinds[c.text(i)]
		if !ok {
			continue
		}
		next := i + 1
		if c.text(next) == "(" && i == head && c.text(c.skip(next)+1) == "(" {
			next = c.skip(next) // a receiver
		}
		if c.isName(next) {
			return kind, c.text(next)
		}
	}
	return Block, ""
}

// declareScopes declares each named scope, for a language whose names are not
// resolved, so that one which is defined twice is seen.
func declareScopes(f *File, o *Outline) *Outline {
	nest(o.Scopes, f.Len())
	paths := map[*Scope]string{}
	for _, s := range o.Scopes {
		if paths[s] = paths[s.Parent] + "/" + text.Brief(s.Head); s.Kind == Function && (s.Parent == nil || s.Parent.Kind == Class) {
			o.declare(&Decl{Name: s.Name, Kind: Func, At: s.Lines.Start, Line: s.Lines.Start, Lines: s.Lines, Unique: paths[s.Parent] + "/" + s.Name})
		}
	}
	return o
}

// Depth returns how many more blocks, brackets and conditionals some lines
// open than they close.
func (p *Profile) Depth(lines []string) (depth int) {
	if !p.IsCode() {
		return 0
	}
	code := p.Fragment(lines).Code()
	for i, token := range code {
		directive := p.Preprocessed && i > 0 && code[i-1].Text == "#"
		switch word := token.Text; {
		case word == "{", word == "(", directive && strings.HasPrefix(word, "if"):
			depth++
		case word == "}", word == ")", directive && word == "endif":
			depth--
		}
	}
	return depth
}

// A Link is how a line leads into the next.
type Link uint8

// The kinds of link.
const (
	NoLink    Link = iota
	Continues      // by a backslash
	Lists          // by a comma
	Governs        // as a condition with no brace does
	Decorates      // as a decorator or an annotation does
)

// LinkInto returns how the line above line i leads into it.
func (f *File) LinkInto(i int) Link {
	if i == 0 || i > f.Len() || !f.HasCode(i-1) || f.Spacing == Exact || f.Elements || f.InString(i) {
		return NoLink
	}
	if strings.HasSuffix(text.Chomp(f.Lines[i-1]), `\`) {
		return Continues
	}
	code := f.CodeIn(text.Span{Start: i - 1, End: i})
	if len(code) == 0 {
		return NoLink
	}
	switch first, last := code[0].Text, code[len(code)-1].Text; {
	case last == ",":
		return Lists
	case first == "@" && f.IsCode() && last != ";" && last != "{" && last != "}":
		return Decorates
	case f.Braces && !f.LinesMatter && first != "#" && (last == ")" || last == "else"):
		return Governs
	}
	return NoLink
}

// EndsCase reports whether no statement above line i runs on into a case there.
func (f *File) EndsCase(i int) bool {
	for i > 0 && !f.HasCode(i-1) {
		i--
	}
	code := f.CodeIn(text.One(i - 1))
	if f.LinesMatter {
		return len(code) > 0 && code[0].Text != "fallthrough"
	}
	return len(code) > 0 && among(code[0].Text, "switch break return continue goto throw")
}

// FunctionIn returns the name of the function whose header a line is, or "". It
// is for the line that a diff gives after "@@".
func (p *Profile) FunctionIn(header string) string {
	c := newCursor(p.Fragment(nil), &Outline{}, p.Code(header))
	if !p.IsCode() || c.text(len(c.tokens)-1) == ";" || c.text(0) == "#" || among(c.text(0), "class type import var const") {
		return ""
	}
	for i := 1; i < len(c.tokens) && c.text(i) != "="; i++ {
		if c.text(i) == "(" && c.isName(i-1) && !isShouted(c.text(i-1)) {
			return c.text(i - 1)
		}
	}
	return ""
}
