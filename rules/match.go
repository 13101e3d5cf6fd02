package rules

import (
	"slices"
	"strings"

	"backport/internal/lang"
)

const (
	// maxNesting bounds how deep a rule's matches may lie within each other.
	maxNesting = 100
	// stepsPerByte bounds a search whose holes are constrained or repeated.
	// Any other takes at most one step for each element and token.
	stepsPerByte = 20
)

// A match is a run of tokens that fits a pattern.
type match struct {
	tokens Span
	holes  []binding // in order
}

// A binding is the tokens that a hole took, and the matches among them.
type binding struct {
	name   string
	tokens Span
	bytes  Span
	inner  []match
}

// A matcher finds one pattern in one stream by backtracking. It remembers the
// places from which a hole led nowhere, so it visits each once.
type matcher struct {
	*stream
	pattern  *Pattern
	elements []element

	limit    int      // the index at which the searched tokens end
	taken    []Span   // by element
	dead     [][]bool // by element, then token
	refusals int      // failures that depend on what a hole took, and so prove nothing of a place
	steps    int      // left to spend
}

// find returns the matches, leftmost first and not overlapping. It reports
// false if it met a limit, and then returns none.
func (p *Pattern) find(s *stream) ([]match, bool) {
	elements, err := p.elements(s.language)
	if err != nil || len(elements) == 0 {
		return nil, true // the pattern is not code of this language
	}
	m := matcher{
		stream: s, pattern: p, elements: elements,
		taken: make([]Span, len(elements)), dead: make([][]bool, len(elements)),
		steps: 1<<16 + stepsPerByte*len(s.source) + 2*len(elements)*len(s.tokens),
	}
	if matches := m.search(Span{End: len(s.tokens)}, 0); m.steps >= 0 {
		return matches, true
	}
	return nil, false
}

func (m *matcher) search(within Span, depth int) []match {
	var matches []match
	first := m.elements[0].text
	for at := within.Start; at < within.End && m.steps >= 0; at++ {
		m.limit = within.End
		if first != "" && first != m.tokens[at].Text || !m.canStart(at) || !m.from(0, at) {
			continue
		}
		found := match{tokens: Span{Start: at, End: m.taken[len(m.taken)-1].End}}
		if found.tokens.Len() == 0 {
			continue
		}
		if depth == maxNesting {
			m.steps = -1
		}
		for i, e := range m.elements {
			if e.hole != nil {
				found.holes = append(found.holes, binding{name: e.hole.name, tokens: m.taken[i], bytes: m.held(i)})
			}
		}
		for i, e := range slices.DeleteFunc(slices.Clone(m.elements), func(e element) bool { return e.hole == nil }) {
			if hole := &found.holes[i]; e.stretches() && hole.tokens != found.tokens {
				hole.inner = m.search(hole.tokens, depth+1)
			}
		}
		matches, at = append(matches, found), found.tokens.End-1
	}
	return matches
}

// held returns the bytes that the hole of element i took.
func (m *matcher) held(i int) Span {
	bytes := m.bytes(m.taken[i])
	return Span{Start: bytes.Start + len(m.elements[i].prefix), End: bytes.End - len(m.elements[i].suffix)}
}

// canStart keeps a match from beginning inside a qualified name or an operand:
// Path.of does not match foo.Path.of.
func (m *matcher) canStart(at int) bool {
	first, before := m.elements[0], m.text(at-1)
	qualified := isSelector(before) && (!m.prose || m.joined(at))
	if before == "->" && !m.language.Preprocessed {
		qualified = false // a lambda's arrow
	}
	switch {
	case m.text(at) == "":
		return false
	case first.stretches() && m.prose:
		return before == "" || first.hole.form == argForm && !m.joined(at)
	case first.stretches():
		called := m.text(at) == "(" && at > 0 && (m.endsOperand(at-1) && !m.isBareBody(at) || before == ">")
		return !qualified && !called && before != "new" && (before != ">" || !m.joined(at))
	}
	return !qualified || m.tokens[at].Kind != lang.Word || len(m.elements) == 1 || !isSelector(m.elements[1].text)
}

// from reports whether the elements from i on match the tokens from at on.
func (m *matcher) from(i, at int) bool {
	if i == len(m.elements) {
		return true
	}
	if m.steps--; m.steps < 0 {
		return false
	}
	e := m.elements[i]
	if e.stretches() {
		return m.stretch(i, at)
	}
	if at >= m.limit || m.prose && i > 0 && e.joined && !m.elements[i-1].stretches() && !m.joined(at) {
		return false
	}
	token := m.tokens[at]
	if e.hole == nil && token.Text != e.text || e.hole != nil && (token.Kind != lang.Word ||
		len(token.Text) <= len(e.prefix)+len(e.suffix) || !strings.HasPrefix(token.Text, e.prefix) || !strings.HasSuffix(token.Text, e.suffix)) {
		return false
	}
	return m.take(i, Span{Start: at, End: at + 1})
}

// take gives a run of tokens to element i and matches the rest.
func (m *matcher) take(i int, run Span) bool {
	if i+1 < len(m.elements) && m.elements[i+1].hole == nil && m.elements[i+1].text != m.text(run.End) {
		return false // cheaper than the checks below
	}
	m.taken[i] = run
	if m.elements[i].hole != nil && !m.allows(i) {
		m.refusals++
		return false
	}
	return m.from(i+1, run.End)
}

// allows checks what a hole took against its constraints and its earlier use.
func (m *matcher) allows(i int) bool {
	name, held := m.elements[i].hole.name, m.slice(m.held(i))
	for k, e := range m.elements[:i] {
		if e.hole == nil || e.hole.name != name || name == anonymous {
			continue
		}
		a, b := m.taken[k], m.taken[i]
		if a.Len() != b.Len() {
			return false
		}
		if m.steps -= a.Len(); a.Len() == 1 {
			return m.slice(m.held(k)) == held
		}
		return slices.EqualFunc(m.tokens[a.Start:a.End], m.tokens[b.Start:b.End], func(a, b lang.Token) bool { return a.Text == b.Text })
	}
	if !m.pattern.constrains(name) {
		return true
	}
	m.steps -= len(held)
	return m.steps >= 0 && m.pattern.allow(name, held)
}

// stretch matches a hole of several tokens. It takes as few as it can, but at
// either end of the pattern as many.
func (m *matcher) stretch(i, start int) bool {
	if m.dead[i] == nil {
		m.dead[i] = make([]bool, len(m.tokens)+1)
	}
	e, last, refusals := m.elements[i], i == len(m.elements)-1, m.refusals
	operand, run := !m.prose && (i == 0 || last), m.prose && e.hole.form == argForm
	if !operand && !run && !last && e.hole.form == anyForm && m.take(i, Span{Start: start, End: start}) {
		return true
	}
	var ends []int
	for at := start; at < m.limit && m.steps >= 0; m.steps-- {
		if operand {
			at = m.nextOperand(start, at)
		} else {
			at = m.next(e, start, at)
		}
		if at < 0 || at > m.limit || m.dead[i][at] {
			break
		}
		ends = append(ends, at)
		whole := !run || !m.joined(at) || !last && m.elements[i+1].joined
		if !operand && !last && whole && m.take(i, Span{Start: start, End: at}) {
			return true
		}
	}
	switch {
	case last && len(ends) > 0:
		return m.take(i, Span{Start: start, End: ends[len(ends)-1]})
	case last:
		return m.prose && !run && m.take(i, Span{Start: start, End: start})
	case operand:
		for _, end := range slices.Backward(ends) {
			if m.take(i, Span{Start: start, End: end}) {
				return true
			}
		}
	}
	for _, end := range ends {
		m.dead[i][end] = m.refusals == refusals
	}
	return false
}

// next returns where a hole that began at start may end after taking the token
// or bracketed group at at, or -1 if it cannot take it.
func (m *matcher) next(e element, start, at int) int {
	token, argument := m.text(at), e.hole.form == argForm
	endsAtLine := !m.language.Braces || m.language.LinesMatter
	switch {
	case m.prose && (token == "" || argument && at > start && !m.joined(at)):
		return -1
	case m.prose:
		return at + 1
	case isCloser(token), argument && token == ",",
		!e.enclosed && (token == ";" || token == "{" || endsAtLine && m.startsLine(at)):
		return -1
	case isOpener(token):
		return m.afterGroup(at)
	case argument && token == "<":
		return m.afterTypeArguments(at)
	}
	return at + 1
}

func (m *matcher) startsLine(at int) bool {
	return at > 0 && strings.Contains(m.gap(at), "\n") && !strings.Contains(m.gap(at), `\`)
}

func (m *matcher) afterGroup(at int) int {
	if m.partner[at] < 0 {
		return -1
	}
	return int(m.partner[at]) + 1
}

// nextOperand is next for a hole that takes one operand, such as a.b(c)[d].
func (m *matcher) nextOperand(start, at int) int {
	token := m.text(at)
	switch {
	case token == "(" && at > start && int(m.partner[at-1]) == start:
		return -1 // the first brackets hold a cast or a condition
	case token == "(" || token == "[" && at > start:
		return m.afterGroup(at)
	case at == start && token == "new" && m.endsOperand(at+1) && !isCloser(m.text(at+1)):
		if m.text(at+2) == "<" {
			return m.afterTypeArguments(at + 2)
		}
		return at + 2
	case at == start && m.endsOperand(at) && !isCloser(token):
		return at + 1
	case at > start && isSelector(token) && (token != "->" || m.language.Preprocessed) &&
		at+1 < len(m.tokens) && m.tokens[at+1].Kind == lang.Word:
		return at + 2
	}
	return -1
}

func (m *matcher) endsOperand(at int) bool {
	switch m.text(at) {
	case "", "if", "else", "for", "while", "do", "switch", "case", "return", "throw", "assert", "yield":
		return false
	case "in", "not", "and", "or":
		return !m.language.WordOperators
	case ")", "]":
		return true
	}
	return m.tokens[at].Kind != lang.Punct
}
