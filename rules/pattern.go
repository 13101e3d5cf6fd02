package rules

import (
	"slices"
	"strings"
	"sync"

	"backport/internal/lang"
)

// A Pattern is what a rewrite or a warning looks for.
type Pattern struct {
	Match string
	In    Scope
	Constraints
	IfExists     []string // paths, perhaps with holes, that the tree must all have
	UnlessExists []string // paths of which it must have none
	UnlessWord   string   // a word, perhaps with holes, that no file of UnlessWordIn may have
	UnlessWordIn []string
	Since        int // holds only for fixes from this release on

	holes   []hole
	needles func() [][]literal
}

// A Scope is the part of a file that a pattern sees.
type Scope string

// The scopes. The zero value means InCode.
const (
	InCode    Scope = "code"
	InComment Scope = "comment"
	InString  Scope = "string"
	InProse   Scope = "prose" // comments and strings
)

func (s Scope) isProse() bool { return s == InComment || s == InString || s == InProse }

// maxElements bounds the tokens and holes of a pattern.
const maxElements = 1000

// An element is one step of a pattern: a token, or a hole.
type element struct {
	hole           *hole
	text           string // the token, if there is no hole
	prefix, suffix string // what a word hole is joined to, as in log_:[[level]]
	joined         bool   // no space parts it from the element before
	enclosed       bool   // the pattern has brackets around it
}

func (p *Pattern) prepare() *keyError {
	if p.In != "" && p.In != InCode && !p.In.isProse() {
		return badKey("in", "in is %q; use %s, %s, %s or %s", p.In, InCode, InComment, InString, InProse)
	}
	var err error
	if p.holes, err = findHoles(p.Match); err != nil {
		return badKey("match", "match: %v", err)
	}
	p.needles = sync.OnceValue(p.findNeedles)
	p.bind()
	return nil
}

// check reports a pattern that could never match as its author meant.
func (p *Pattern) check(language *lang.Profile) *keyError {
	if (p.UnlessWord == "") != (len(p.UnlessWordIn) == 0) {
		return badKey("unless_word", "unless_word and unless_word_in go together")
	}
	elements, err := p.elements(language)
	if err != nil {
		return err
	}
	for i, e := range elements {
		switch {
		case e.hole == nil:
		case e.hole.form == pathForm:
			return badKey("match", ":[%s:path] belongs in a replacement or a path, not in match", e.hole.name)
		case i > 0 && e.stretches() && elements[i-1].stretches() && !p.In.isProse():
			return badKey("match", "match has nothing between the holes %q and %q", elements[i-1].hole.name, e.hole.name)
		}
	}
	if !slices.ContainsFunc(elements, func(e element) bool { return e.text+e.prefix+e.suffix != "" || p.constrains(e.hole.name) }) {
		return badKey("match", "match needs some text besides holes")
	}
	return firstError(p.Constraints.check(p.holes),
		checkTemplates("unless_word", p.holes, p.UnlessWord), checkPaths("unless_word_in", p.UnlessWordIn...),
		checkTemplates("if_exists", p.holes, p.IfExists...), checkPaths("if_exists", p.IfExists...),
		checkTemplates("unless_exists", p.holes, p.UnlessExists...), checkPaths("unless_exists", p.UnlessExists...))
}

// stretches reports whether the element can take several tokens.
func (e element) stretches() bool { return e.hole != nil && e.hole.form != wordForm }

// elements splits the pattern as a file of the language would be split.
func (p *Pattern) elements(language *lang.Profile) ([]element, *keyError) {
	masked := []byte(p.Match)
	for _, h := range p.holes {
		mask := " "
		if h.form == wordForm {
			mask = "_"
		}
		copy(masked[h.Start:], strings.Repeat(mask, h.Len()))
	}
	var tokens []lang.Token
	if p.In.isProse() {
		tokens = lang.Unknown.Lex(string(masked))
	} else {
		lexed := language.Lex(string(masked))
		if slices.ContainsFunc(lexed, func(t lang.Token) bool { return t.Kind == lang.Comment }) {
			return nil, badKey("match", `match holds a comment, which code never matches; use in = "comment" and leave out the comment's marks`)
		}
		tokens = language.Code(string(masked))
	}
	if len(tokens)+len(p.holes) > maxElements {
		return nil, badKey("match", "match has more than %d tokens", maxElements)
	}
	var elements []element
	end := -1
	add := func(e element, at Span) {
		e.joined, end = at.Start == end, at.End
		elements = append(elements, e)
	}
	holes := p.holes
	for _, token := range append(tokens, lang.Token{Start: len(masked)}) {
		for ; len(holes) > 0 && holes[0].End <= token.Start; holes = holes[1:] {
			add(element{hole: &holes[0]}, holes[0].Span)
		}
		e := element{text: token.Text}
		if len(holes) > 0 && holes[0].Start < token.End() {
			if token.Kind != lang.Word {
				return nil, badKey("match", `the hole %q is inside a string; use in = "string", or a hole for the whole string with where`, holes[0].name)
			}
			if len(holes) > 1 && holes[1].Start < token.End() {
				return nil, badKey("match", "the holes %q and %q are in one word", holes[0].name, holes[1].name)
			}
			e = element{hole: &holes[0], prefix: p.Match[token.Start:holes[0].Start], suffix: p.Match[holes[0].End:token.End()]}
			holes = holes[1:]
		}
		if token.Text != "" {
			add(e, Span{Start: token.Start, End: token.End()})
		}
	}
	markEnclosed(elements)
	return elements, nil
}

func markEnclosed(elements []element) {
	var open []int
	for i, e := range elements {
		if isOpener(e.text) {
			open = append(open, i)
		} else if isCloser(e.text) && len(open) > 0 {
			for k := open[len(open)-1] + 1; k < i; k++ {
				elements[k].enclosed = true
			}
			open = open[:len(open)-1]
		}
	}
}

// language guesses what the rule's files are written in, for its examples.
func (c *Common) language() *lang.Profile {
	for _, glob := range c.Files {
		if dot := strings.LastIndexByte(glob, '.'); dot > strings.LastIndexByte(glob, '/') {
			extension, _, _ := strings.Cut(strings.Trim(glob[dot+1:], "{}"), ",")
			return lang.Of("example." + extension)
		}
	}
	return lang.C
}
