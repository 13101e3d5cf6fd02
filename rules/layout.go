package rules

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// lineBreak returns what a line feed in a replacement becomes: the ending and
// the margin of the line at offset.
func (r *rewriter) lineBreak(offset int) string {
	at := r.doc.lineAt(offset)
	line := r.doc.lines(Span{Start: at, End: at + 1})
	ending, margin := text.Ending(line), text.Indent(line)
	if ending == "" && at > 0 {
		ending = text.Ending(r.doc.lines(Span{End: at}))
	}
	if ending == "" {
		ending = "\n"
	}
	if r.rule.In == InComment {
		margin = strings.Replace(line[:len(line)-len(strings.TrimLeft(line, commentMargin+"/"))], "/*", " *", 1)
	} else if !r.prose && r.isInDirective(at) {
		ending = ` \` + ending
	}
	return ending + margin
}

// isInDirective reports whether a line is one that a bare line break would end
// too early: a preprocessor's, or one of several that backslashes join.
func (r *rewriter) isInDirective(at int) bool {
	isContinued := func(at int) bool { return at >= 0 && strings.HasSuffix(text.Chomp(r.doc.lines(text.One(at))), `\`) }
	return isContinued(at) || isContinued(at-1) || r.language.Preprocessed && strings.HasPrefix(text.Trim(r.doc.lines(text.One(at))), "#")
}

// keepLineBreaks breaks a replacement where the match was broken: after a
// comma that both have, or between two tokens that both have. A break that
// held a comment is not kept.
func (r *rewriter) keepLineBreaks(m match, replacement string) string {
	if !strings.Contains(r.slice(r.bytes(m.tokens)), "\n") || strings.Contains(r.rule.Replace, "\n") {
		return replacement
	}
	before := r.tokens[m.tokens.Start:m.tokens.End]
	after := r.language.Code(replacement)
	pairs := text.Pairs(text.Diff(lang.Texts(before), lang.Texts(after)), len(before))
	var edits []edit
	for i, k := range pairs[:len(pairs)-1] {
		if k < 0 || k+1 == len(after) || pairs[i+1] != k+1 && before[i].Text != "," {
			continue
		}
		was, now := r.gap(m.tokens.Start+i+1), Span{Start: after[k].End(), End: after[k+1].Start}
		if strings.Contains(was, "\n") && text.IsBlank(strings.ReplaceAll(was, `\`, "")) && strings.Trim(replacement[now.Start:now.End], " ") == "" {
			edits = append(edits, edit{now, was})
		}
	}
	return splice(replacement, Span{End: len(replacement)}, edits)
}

// keepStatement puts braces around the replacement of a statement where it
// would otherwise change what an if, an else or a loop governs.
func (r *rewriter) keepStatement(m match, replacement string) string {
	if !r.language.Braces || r.text(m.tokens.End-1) != ";" {
		return replacement
	}
	s := newStream(r.language.Parse(replacement), InCode)
	statements := 0
	for at := 0; at < len(s.tokens); at++ {
		if isOpener(s.text(at)) && s.partner[at] > 0 {
			at = int(s.partner[at])
		}
		if s.text(at) == ";" || s.text(at) == "}" && s.text(at+1) != ";" || at == len(s.tokens)-1 {
			statements++
		}
	}
	mayPrecedeElse := r.text(m.tokens.End) == "else" || r.text(m.tokens.End) == "#" && r.isBareBody(m.tokens.Start)
	capturesElse := s.text(0) == "if" && r.text(m.tokens.Start) != "if" && mayPrecedeElse
	if capturesElse || statements != 1 && r.isBareBody(m.tokens.Start) {
		return strings.Replace("{ "+replacement+" }", "{  }", "{}", 1)
	}
	return replacement
}

// isBareBody reports whether the statement at a token is a body without braces.
func (s *stream) isBareBody(at int) bool {
	if s.text(at-1) == ")" {
		return slices.Contains([]string{"if", "for", "while"}, s.text(int(s.partner[at-1])-1))
	}
	return s.text(at-1) == "else" && s.text(at-2) != "#" || s.text(at-1) == "do"
}
