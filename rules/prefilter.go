package rules

import (
	"regexp"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// A literal is text that every match of a pattern contains. Looking for it is
// much cheaper than lexing.
type literal struct {
	text         string
	starts, ends bool // no letter may directly precede it; follow it
}

func (l literal) occursIn(source string) bool {
	for at := 0; ; at++ {
		next := strings.Index(source[at:], l.text)
		if next < 0 {
			return false
		}
		at += next
		end := at + len(l.text)
		preceded := at > 0 && text.IsWordByte(source[at-1]) && (at == 1 || source[at-2] != '\\') // not an escape's letter
		followed := end < len(source) && text.IsWordByte(source[end])
		if (!l.starts || !preceded) && (!l.ends || !followed) {
			return true
		}
	}
}

// findNeedles returns groups of literals. Every match contains one of each group:
// the pattern's words, and a word of each hole that is limited to a few.
func (p *Pattern) findNeedles() [][]literal {
	var groups [][]literal
	for i, part := range literals(p.Match, p.holes) {
		for _, token := range lang.Unknown.Lex(part) {
			isWord := token.Kind == lang.Word
			starts := isWord && (token.Start > 0 || i == 0 || p.holes[i-1].form != wordForm)
			ends := isWord && (token.End() < len(part) || i == len(p.holes) || p.holes[i].form != wordForm)
			if token.Text != `\` {
				groups = append(groups, []literal{{token.Text, starts, ends}})
			}
		}
	}
	for _, h := range p.holes {
		var group []literal
		alone := h.form == wordForm && wordSize(p.Match[h.End:]) == 0 && (h.Start == 0 || !text.IsWordByte(p.Match[h.Start-1]))
		for _, word := range choices(p.Where[h.name]) {
			group = append(group, literal{word, alone, alone})
		}
		if prefix := literalPrefix(p.Where[h.name]); group == nil && prefix != "" {
			group = []literal{{text: prefix}}
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

func (p *Pattern) mayOccurIn(source string) bool {
	return !slices.ContainsFunc(p.needles(), func(group []literal) bool {
		return !slices.ContainsFunc(group, func(l literal) bool { return l.occursIn(source) })
	})
}

// choices returns the words of an expression such as "a|b|c", and nil for any
// other.
func choices(expression string) []string {
	words := strings.Split(expression, "|")
	if slices.ContainsFunc(words, func(word string) bool { return word == "" || wordSize(word) < len(word) }) {
		return nil
	}
	return words
}

// literalPrefix returns the text that opens an expression such as `abc.*`, and
// "" for any other.
func literalPrefix(expression string) string {
	prefix, open := strings.CutSuffix(expression, ".*")
	if !open || regexp.QuoteMeta(prefix) != prefix {
		return ""
	}
	return prefix
}
