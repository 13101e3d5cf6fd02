package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// mergeTokens merges edits to different parts of the same lines. The result
// can read well and be wrong, so it always asks for a look.
func mergeTokens(c *clash) *resolution {
	if len(c.removed()) == 0 || c.at.Len() == 0 || c.Language.IndentMatters() && !c.indentsAgree() {
		return nil
	}
	// Both of upstream's versions take the target's names, so that those are no edits.
	base, _ := c.rename(c.base())
	theirs, _ := c.reindent(c.theirs())
	theirs, renamed := c.rename(theirs)
	merged, ok := weave(strings.Join(base, ""), strings.Join(c.ours(), ""), strings.Join(theirs, ""))
	lines := text.Lines(merged)
	if !ok || merged != "" && !strings.HasSuffix(merged, "\n") || continuations(lines)-continuations(c.ours()) != continuations(theirs)-continuations(base) {
		return nil
	}
	return c.write(c.at, lines, append(renamed, Note{
		Kind: KindTokens, Look: true, Text: "both sides changed these lines; merged word by word",
		Wants: text.Brief(c.base()...), Has: text.Brief(c.ours()...),
	})...)
}

// mergeWrapped merges by tokens where the target's version of the changed lines
// runs on over more lines.
func mergeWrapped(c *clash) *resolution {
	if c.span != c.coreSpan() || c.at.Len() > 2*c.span.Len()+1 {
		return nil
	}
	return mergeTokens(c)
}

// continuations counts the lines that a backslash joins to the next.
func continuations(lines []string) (n int) {
	for _, line := range lines {
		if strings.HasSuffix(text.Chomp(line), `\`) {
			n++
		}
	}
	return n
}

// weave applies the token edits from base to theirs to ours. It fails if one
// of them meets an edit of ours that is not the same, or if ours keeps too
// little of base to be a version of it.
func weave(base, ours, theirs string) (string, bool) {
	baseTokens, ourTokens, theirTokens := text.Lex(text.Plain, base), text.Lex(text.Plain, ours), text.Lex(text.Plain, theirs)
	baseTexts, ourTexts, theirTexts := text.Texts(baseTokens), text.Texts(ourTokens), text.Texts(theirTokens)
	ourEdits := text.Diff(baseTexts, ourTexts)
	kept := len(baseTokens)
	for _, edit := range ourEdits {
		kept -= edit.Old.Len()
	}
	if 2*kept < min(len(baseTokens), len(ourTokens)) {
		return "", false
	}
	var merged strings.Builder
	done, shift := 0, 0
	for _, edit := range text.Diff(baseTexts, theirTexts) {
		for len(ourEdits) > 0 && ourEdits[0].Old.End < edit.Old.Start {
			shift, ourEdits = ourEdits[0].New.End-ourEdits[0].Old.End, ourEdits[1:]
		}
		if len(ourEdits) > 0 && ourEdits[0].Old.Start <= edit.Old.End {
			other := ourEdits[0]
			if other.Old != edit.Old || !slices.Equal(ourTexts[other.New.Start:other.New.End], theirTexts[edit.New.Start:edit.New.End]) {
				return "", false
			}
			continue
		}
		at := withSpacing(ourTokens, text.Span{Start: edit.Old.Start + shift, End: edit.Old.End + shift}, len(ours))
		from := withSpacing(theirTokens, edit.New, len(theirs))
		merged.WriteString(ours[done:at.Start])
		merged.WriteString(theirs[from.Start:from.End])
		done = at.End
	}
	merged.WriteString(ours[done:])
	return merged.String(), true
}

// withSpacing returns the bytes of a run of tokens and of the spacing around it.
func withSpacing(tokens []text.Token, run text.Span, size int) text.Span {
	bytes := text.Span{End: size}
	if run.Start > 0 {
		bytes.Start = tokens[run.Start-1].End()
	}
	if run.End < len(tokens) {
		bytes.End = tokens[run.End].Start
	}
	return bytes
}

// sameCode reports whether a and b are the same tokens, wrapped differently,
// in a language where that changes nothing.
func (m *merger) sameCode(a, b []string) bool {
	tokens := func(lines []string) []string { return text.Texts(text.Lex(m.Language, strings.Join(lines, ""))) }
	return (m.Language.HasBraces() || m.Language == text.Markup) && slices.Equal(tokens(a), tokens(b))
}
