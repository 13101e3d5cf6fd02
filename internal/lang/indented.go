package lang

import (
	"cmp"
	"slices"
	"strings"

	"backport/internal/text"
)

// indentScopes outlines a file by its indentation: each line that is followed
// by deeper ones opens a scope, which header classifies.
func indentScopes(f *File, header func(line string) (ScopeKind, string)) *Outline {
	o := &Outline{}
	var open []*Scope
	last, head := -1, -1 // the latest line with code, and the latest that starts outside a string
	closeTo := func(indent int) {
		for n := len(open); n > 0 && len(text.Indent(f.Lines[open[n-1].Lines.Start])) >= indent; n-- {
			open[n-1].Lines.End, open = last+1, open[:n-1]
		}
	}
	for i, line := range f.Lines {
		if !f.HasCode(i) {
			continue
		}
		if indent := len(text.Indent(line)); !f.InString(i) {
			if head >= 0 && indent > len(text.Indent(f.Lines[head])) {
				s := &Scope{Head: text.Trim(f.Lines[head]), Lines: text.Span{Start: head}, Body: last + 1}
				s.Kind, s.Name = header(s.Head)
				o.Scopes, open = append(o.Scopes, s), append(open, s)
			}
			closeTo(indent)
			head = i
		}
		last = i
	}
	closeTo(0)
	return o
}

// An armStack builds the arms of conditional compilation, directive by directive.
type armStack struct {
	*Outline
	open []*Scope
}

func (a *armStack) begin(line int, condition string) {
	arm := &Scope{Kind: Arm, Head: condition, Lines: text.Span{Start: line}, Body: line + 1}
	a.Arms, a.open = append(a.Arms, arm), append(a.open, arm)
}

// end closes the open arm at a directive, and returns it.
func (a *armStack) end(line int, directive string) *Scope {
	n := len(a.open)
	if n == 0 {
		a.flaw(line, line, "an "+directive+" has no conditional to belong to")
		return nil
	}
	arm := a.open[n-1]
	arm.Lines.End, a.open = line+1, a.open[:n-1]
	return arm
}

// next closes the open arm, and begins its alternative.
func (a *armStack) next(line int, directive, condition string) {
	if earlier := a.end(line, directive); earlier != nil {
		a.begin(line, cmp.Or(condition, strings.TrimPrefix("!"+earlier.Head, "!!")))
	}
}

func (a *armStack) finish(lines int) {
	for _, arm := range a.open {
		arm.Lines.End = lines + 1
		a.flaw(arm.Lines.Start, arm.Lines.Start, "a conditional is never ended")
	}
}

// pairWords notes a flaw for each opening word with no closing one after it,
// and the reverse. closers maps each opener to its closer; only words that
// start a command count.
func pairWords(f *File, o *Outline, closers map[string]string) {
	var open []Token
	isCloser := map[string]bool{}
	for _, closer := range closers {
		isCloser[closer] = true
	}
	code := f.Code()
	for i, t := range code {
		if t.Kind != Word || i > 0 && code[i-1].Line == t.Line && !slices.Contains([]string{";", "&&", "||", "|", "(", "{", "then", "else", "do"}, code[i-1].Text) {
			continue
		}
		if n := len(open); closers[t.Text] != "" {
			open = append(open, t)
		} else if n > 0 && closers[open[n-1].Text] == t.Text {
			open = open[:n-1]
		} else if isCloser[t.Text] {
			o.flaw(t.Line, t.Line, "a "+t.Text+" closes nothing")
		}
	}
	for _, t := range open {
		o.flaw(t.Line, t.Line, "a "+t.Text+" is never closed")
	}
}

// nameAfter returns the word that follows one of the keywords at the start of line.
func nameAfter(line string, keywords ...string) (string, bool) {
	for _, keyword := range keywords {
		if rest, ok := strings.CutPrefix(line, keyword+" "); ok {
			rest = strings.TrimPrefix(text.Trim(rest), "self.")
			return rest[:wordSize(rest)], wordSize(rest) > 0
		}
	}
	return "", false
}
