package learn

import (
	"slices"
	"strconv"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/rules"
)

// recalls returns the change to the smallest call that holds all that differs
// between two lines. The operands that the new text keeps become holes.
func recalls(a, b line) []change {
	edits := text.Diff(a.words, b.words)
	if len(edits) == 0 {
		return nil
	}
	head := edits[0].Old.Start
	tail := 0 // the tokens that end both lines
	for tail < min(len(a.words), len(b.words))-head && a.words[len(a.words)-1-tail] == b.words[len(b.words)-1-tail] {
		tail++
	}
	for open := len(a.words) - 1; open > 0; open-- {
		if !a.isCode(open, "(") || a.tokens[open-1].Kind != lang.Word || !a.joined(open) {
			continue
		}
		lists, end := a.argumentLists(open)
		call := text.Span{Start: a.nameStart(open - 1), End: end}
		if len(lists) == 0 || call.Start > head || call.End < len(a.words)-tail {
			continue
		}
		written := text.Span{Start: call.Start, End: len(b.words) - (len(a.words) - call.End)}
		if written.Len() <= 0 || depth(b, written) != 0 {
			return nil
		}
		if receiver := (text.Span{Start: call.Start, End: call.Start + 1}); a.isCode(receiver.End, ".") && a.words[call.Start][0] >= 'a' {
			lists = slices.Insert(lists, 0, []text.Span{receiver})
		}
		return withHoles(a, b, call, written, lists)
	}
	return nil
}

// argumentLists returns the arguments in the brackets that open at a token and
// in those that follow directly, and where they end. It returns none if the
// line does not close them.
func (l line) argumentLists(open int) (lists [][]text.Span, end int) {
	var list []text.Span
	start, nested := open+1, 0
	for at := open; at < len(l.words); at++ {
		if l.scopes[at] == rules.InCode {
			nested += depth(l, text.Span{Start: at, End: at + 1})
		}
		if (nested == 0 || nested == 1 && l.isCode(at, ",")) && at > start {
			list, start = append(list, text.Span{Start: start, End: at}), at+1
		}
		if nested == 0 && !l.isCode(at+1, "(") {
			return append(lists, list), at + 1
		} else if nested == 0 {
			lists, list, start = append(lists, list), nil, at+2
		}
	}
	return nil, 0
}

// A gap is a run of tokens that a hole stands for.
type gap struct {
	text.Span
	hole string
}

// withHoles makes a hole of each run of operands that is found in written.
func withHoles(a, b line, call, written text.Span, lists [][]text.Span) []change {
	var inMatch, inReplace []gap
	for _, list := range lists {
		for i := 0; i < len(list); i++ {
			for j := len(list) - 1; j >= i; j-- {
				run := text.Span{Start: list[i].Start, End: list[j].End}
				at, ok := b.find(a.words[run.Start:run.End], written, inReplace)
				if !ok {
					continue
				}
				name := "x" + strconv.Itoa(len(inMatch)+1)
				match, replace := ":["+name+":arg]", ":["+name+"]"
				switch {
				case run.Start == call.Start:
					match = ":[[" + name + "]]"
				case i == 0 && j == len(list)-1:
					match = replace
				case j > i: // two or more, as one argument may need no change
					match, replace = match+", :["+name+"more]", replace+", :["+name+"more]"
				}
				inMatch, inReplace, i = append(inMatch, gap{run, match}), append(inReplace, gap{at, replace}), j
				break
			}
		}
	}
	if len(inMatch) == 0 {
		return nil
	}
	return []change{{phrase: phrase{a.template(call, inMatch), rules.InCode}, replace: b.template(written, inReplace), before: a.text(call), after: b.text(written)}}
}

// find returns the first run within a span that has these words and is in no gap.
func (l line) find(words []string, within text.Span, gaps []gap) (text.Span, bool) {
	for at := within.Start; at+len(words) <= within.End; at++ {
		run := text.Span{Start: at, End: at + len(words)}
		if slices.Equal(l.words[run.Start:run.End], words) && !slices.ContainsFunc(gaps, func(g gap) bool { return g.Start < run.End && run.Start < g.End }) {
			return run, true
		}
	}
	return text.Span{}, false
}

// template returns a run's text with holes in its gaps.
func (l line) template(run text.Span, gaps []gap) string {
	slices.SortFunc(gaps, func(a, b gap) int { return a.Start - b.Start })
	var out strings.Builder
	done := l.tokens[run.Start].Start
	for _, g := range gaps {
		out.WriteString(l.source[done:l.tokens[g.Start].Start] + g.hole)
		done = l.tokens[g.End-1].End()
	}
	return out.String() + l.source[done:l.tokens[run.End-1].End()]
}
