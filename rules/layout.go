package rules

import (
	"slices"
	"strings"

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
	} else if !r.prose && strings.HasSuffix(text.Chomp(line), `\`) {
		ending = ` \` + ending
	}
	return ending + margin
}

// keepLineBreaks breaks a replacement where the match was broken: after a
// comma that both have, or between two tokens that both have. A break that
// held a comment is not kept.
func (r *rewriter) keepLineBreaks(m match, replacement string) string {
	if !strings.Contains(r.slice(r.bytes(m.tokens)), "\n") || strings.Contains(r.rule.Replace, "\n") {
		return replacement
	}
	before := r.tokens[m.tokens.Start:m.tokens.End]
	after := codeTokens(replacement, text.Lex(r.language, replacement))
	pairs := text.Pairs(text.Diff(text.Texts(before), text.Texts(after)), len(before))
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
	if !r.language.HasBraces() || r.text(m.tokens.End-1) != ";" {
		return replacement
	}
	s := newStream(replacement, r.language, InCode)
	statements := 0
	for at := 0; at < len(s.tokens); at++ {
		if isOpener(s.text(at)) && s.partner[at] > 0 {
			at = int(s.partner[at])
		}
		if s.text(at) == ";" || s.text(at) == "}" && s.text(at+1) != ";" || at == len(s.tokens)-1 {
			statements++
		}
	}
	capturesElse := s.text(0) == "if" && r.text(m.tokens.Start) != "if" && r.text(m.tokens.End) == "else"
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
