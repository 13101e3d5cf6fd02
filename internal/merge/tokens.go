package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// mergeTokens merges edits to different parts of the same lines. The result can
// read well and be wrong, so it asks for a look unless the target's edits are
// only its own names.
func mergeTokens(c *clash) *resolution { return c.mergeTokens(apart) }

// mergeAbutting is mergeTokens for edits that have no token between them.
func mergeAbutting(c *clash) *resolution { return c.mergeTokens(c.closest()) }

// A closeness says how near each other the two sides' edits may be.
type closeness int

const (
	apart    closeness = iota
	abutting           // an insertion may be at an end of the other side's edit
	together           // both may insert at one point, as in a list of words
)

// closest returns what a clash allows at most. In an expression, the order of two
// insertions has a meaning that nobody chose.
func (c *clash) closest() closeness {
	if c.Language.IsCode() && len(c.target.CodeIn(c.at)) > 0 {
		return abutting
	}
	return together
}

func (c *clash) mergeTokens(allowed closeness) *resolution {
	if len(c.removed()) == 0 || c.at.Len() == 0 || c.Language.IndentMatters && !c.indentsAgree() {
		return nil
	}
	base := c.base()
	theirs, _ := c.reindent(c.theirs())
	merged, ok := weave(strings.Join(base, ""), strings.Join(c.ours(), ""), strings.Join(theirs, ""), allowed)
	lines := text.Lines(merged)
	if !ok || merged != "" && !strings.HasSuffix(merged, "\n") || continuations(lines)-continuations(c.ours()) != continuations(theirs)-continuations(base) {
		return nil
	}
	n := c.respelled()
	if c.precedents.IsEmpty() || !c.hasAs(c.renamed(base)) {
		n.Kind, n.Text, n.Look = note.Tokens, "both sides changed these lines; merged word by word", !c.sameLines(base, theirs)
	}
	return c.write(c.at, lines, n)
}

// wrapTimes is how many lines wrapping may make of each, with one more in all.
const wrapTimes = 2

// mergeWrapped merges by tokens where the target's version of the changed lines
// runs on over more lines.
func mergeWrapped(c *clash) *resolution {
	if c.span.Len() > c.coreSpan().Len()+wrapTimes || c.at.Len() > wrapTimes*c.span.Len()+1 {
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

// keptShare is the percentage of the shorter text's tokens that two versions share.
const keptShare = 50

// weave applies the token edits from base to theirs to ours. It fails if one
// of them meets an edit of ours that is not the same, or if ours keeps too
// little of base to be a version of it. Where both insert, ours comes first.
func weave(base, ours, theirs string, allowed closeness) (string, bool) {
	baseTokens, ourTokens, theirTokens := atoms(base), atoms(ours), atoms(theirs)
	baseTexts, ourTexts, theirTexts := lang.Texts(baseTokens), lang.Texts(ourTokens), lang.Texts(theirTokens)
	ourEdits := text.Diff(baseTexts, ourTexts)
	kept := len(baseTokens)
	for _, edit := range ourEdits {
		kept -= edit.Old.Len()
	}
	if 100*kept < keptShare*min(len(baseTokens), len(ourTokens)) {
		return "", false
	}
	var merged strings.Builder
	done, shift, count := 0, 0, len(ourTokens)
edits:
	for _, edit := range text.Diff(baseTexts, theirTexts) {
		added := theirTexts[edit.New.Start:edit.New.End]
		for len(ourEdits) > 0 && ourEdits[0].Old.End < edit.Old.Start {
			shift, ourEdits = ourEdits[0].New.End-ourEdits[0].Old.End, ourEdits[1:]
		}
		for _, other := range ourEdits {
			own := ourTexts[other.New.Start:other.New.End]
			switch {
			case other.Old.Start > edit.Old.End:
			case other.Old == edit.Old && slices.Equal(own, added):
				hasMoved := func(word string) bool {
					return text.IsWordByte(word[0]) && !slices.Contains(theirTexts, word) && slices.Contains(ourTexts, word)
				}
				if slices.ContainsFunc(baseTexts[edit.Old.Start:edit.Old.End], hasMoved) {
					return "", false
				}
				continue edits
			case allowed == apart, allowed == abutting && edit.Old.Len()+other.Old.Len() == 0, !areIndependent(edit.Old, added, other.Old, own):
				return "", false
			case other.Old.End <= edit.Old.Start:
				shift = other.New.End - other.Old.End
				continue
			}
			break
		}
		at := withSpacing(ourTokens, text.Span{Start: edit.Old.Start + shift, End: edit.Old.End + shift}, len(ours))
		from := withSpacing(theirTokens, edit.New, len(theirs))
		merged.WriteString(ours[done:max(at.Start, done)])
		merged.WriteString(theirs[from.Start:from.End])
		done, count = at.End, count+edit.New.Len()-edit.Old.Len()
	}
	merged.WriteString(ours[done:])
	return merged.String(), len(atoms(merged.String())) == count // or two ran together
}

// areIndependent reports whether two edits that touch can both be made. One must
// only insert, at an end of the other, and words that the other does not bring.
func areIndependent(a text.Span, aAdds []string, b text.Span, bAdds []string) bool {
	isShared := func(token string) bool { return text.IsWordByte(token[0]) && slices.Contains(bAdds, token) }
	return (a.Len() == 0 || b.Len() == 0) && (a.End <= b.Start || b.End <= a.Start) && !slices.ContainsFunc(aAdds, isShared)
}

// withSpacing returns the bytes of a run of tokens and of the spacing around it.
func withSpacing(tokens []lang.Token, run text.Span, size int) text.Span {
	bytes := text.Span{End: size}
	if run.Start > 0 {
		bytes.Start = tokens[run.Start-1].End()
	}
	if run.End < len(tokens) {
		bytes.End = tokens[run.End].Start
	}
	return bytes
}

// atoms splits source into the pieces that a merge may not cut: words, marks, and
// whole numbers and versions such as 1.5, v0.9.2-rc1 or 2020-01-31.
func atoms(source string) []lang.Token {
	hasDigit := func(t lang.Token) bool { return strings.ContainsAny(t.Text, "0123456789") }
	tokens := lang.Unknown.Lex(source)
	joined := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		atom := tokens[i]
		for hasDigit(atom) && i+2 < len(tokens) && text.IsOneOf(tokens[i+1].Text, ".-+:") && tokens[i+2].Start == atom.End()+1 && hasDigit(tokens[i+2]) {
			atom.Text, i = source[atom.Start:tokens[i+2].End()], i+2
		}
		joined = append(joined, atom)
	}
	return joined
}
