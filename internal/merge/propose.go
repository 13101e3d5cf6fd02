package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// Propose guesses what should stand in place of a conflict, and says how it got
// there. No resolver would stand by the guess: it is for a person to judge.
func Propose(language *lang.Profile, base, ours, theirs []string) (lines []string, how string) {
	m := &merger{Language: language}
	edits := text.Diff(m.keys(base), m.keys(theirs))
	switch {
	case m.sameLines(base, ours):
		return theirs, "upstream's side"
	case len(filled(theirs)) == 0:
		return theirs, "upstream removes these lines, so the target's version of them goes"
	case len(edits) == 1 && edits[0].Old.Len() == 0:
		at := m.counterpart(base, ours, edits[0].Old.Start)
		return slices.Concat(ours[:at], theirs[edits[0].New.Start:edits[0].New.End], ours[at:]), "the target's lines, and upstream's new ones"
	case len(filled(ours)) == 0:
		versions := m.edits(language.Fragment(base), language.Fragment(theirs)).pairs
		for i, line := range theirs {
			if !slices.Contains(versions, i) {
				lines = append(lines, line)
			}
		}
		return slices.Concat(ours, lines), "upstream's side, without the lines that the target never had"
	}
	carried := text.Lines(carry(text.Join(base), text.Join(ours), text.Join(theirs)))
	if !slices.Equal(carried, theirs) && strings.HasSuffix(text.Join(carried), "\n") {
		return carried, "upstream's side, with the target's own words"
	}
	return theirs, "upstream's side, in place of the target's own version"
}

// pairsUp reports whether some tokens close the brackets that they open, and no others.
func pairsUp(tokens []string) bool {
	open := 0
	for _, token := range tokens {
		if text.IsOneOf(token, "([{") {
			open++
		} else if text.IsOneOf(token, ")]}") {
			if open--; open < 0 {
				return false
			}
		}
	}
	return open == 0
}

// counterpart returns the place in ours for one between two lines of base.
func (m *merger) counterpart(base, ours []string, at int) int {
	if at == len(base) {
		return len(ours)
	}
	a := m.edits(m.Language.Fragment(base), m.Language.Fragment(ours))
	above, _ := a.extent(text.Span{End: at})
	if below, ok := a.extent(text.Span{Start: at, End: len(base)}); ok && at > 0 {
		return max(above.End, below.Start-(slices.Index(a.pairs, below.Start)-at))
	} else if at > 0 && above.Len() == 0 {
		return min(at, len(ours))
	}
	return above.End
}

// carry makes in theirs those of the target's token edits that upstream's leave
// room for. Unlike weave it never fails: where the two overlap, upstream's wins.
func carry(base, ours, theirs string) string {
	baseTexts, ourTokens, theirTokens := lang.Texts(atoms(base)), atoms(ours), atoms(theirs)
	ourEdits, theirEdits := text.Diff(baseTexts, lang.Texts(ourTokens)), text.Diff(baseTexts, lang.Texts(theirTokens))
	kept := slices.DeleteFunc(text.Pairs(ourEdits, len(baseTexts)), func(j int) bool { return j < 0 })
	if len(kept) < len(baseTexts) && 100*len(kept) < keptShare*len(ourTokens) { // it is no version of base
		return theirs
	}
	var carried strings.Builder
	done := 0
	for _, own := range ourEdits {
		shift, meets, follows, leads := 0, false, false, false
		for _, other := range theirEdits {
			meets = meets || other.Old == own.Old || other.Old.Start < own.Old.End && own.Old.Start < other.Old.End
			follows, leads = follows || other.Old.End == own.Old.Start, leads || other.Old.Start == own.Old.End
			if other.Old.End <= own.Old.Start {
				shift = other.New.End - other.Old.End
			}
		}
		// One bracket of a pair may have another partner on upstream's side.
		if meets || !pairsUp(baseTexts[own.Old.Start:own.Old.End]) || !pairsUp(lang.Texts(ourTokens[own.New.Start:own.New.End])) {
			continue
		}
		at := withSpacing(theirTokens, text.Span{Start: own.Old.Start + shift, End: own.Old.End + shift}, len(theirs))
		from := withSpacing(ourTokens, own.New, len(ours))
		carried.WriteString(theirs[done:max(at.Start, done)])
		carried.WriteString(respaced(ours[from.Start:from.End], theirs[at.Start:at.End], follows, leads))
		done = at.End
	}
	return carried.String() + theirs[done:]
}

// respaced gives the target's words the spacing that upstream's had before them,
// or after them, as the target's own was for another neighbour there.
func respaced(ours, theirs string, before, after bool) string {
	split := func(s string) (lead, words, trail string) {
		words = text.Trim(s)
		if lead, trail, _ = strings.Cut(s, words); words == "" {
			return s, "", s
		}
		return lead, words, trail
	}
	lead, words, trail := split(ours)
	theirLead, _, theirTrail := split(theirs)
	if before {
		lead = theirLead
	}
	if after {
		trail = theirTrail
	}
	if words != "" {
		return lead + words + trail
	} else if after {
		return trail
	}
	return lead
}
