package conform

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// A signature is equal for findings that have one cause.
type signature struct {
	key string // empty for a finding that stands alone
	// summary words them all, given their number.
	summary func(n int) string
}

// longestSwap is the most tokens that one spelling in a rename has, as in "a.b.C".
const longestSwap = 5

// signatureOf tells the cause of some gaps: the same words swapped, or the same
// lines added. Each change that is missing must be weighed alone.
func (f *file) signatureOf(kind Kind, gaps []gap) signature {
	var wants, haves []line
	for _, g := range gaps {
		wants, haves = append(wants, part(f.wants, g.want)...), append(haves, part(f.haves, g.have)...)
	}
	if kind == Missing {
		return signature{}
	}
	if swaps := swapsBetween(wants, haves); swaps != "" {
		return signature{string(kind) + swaps, func(n int) string { return fmt.Sprintf("in %d places, the backport has %s", n, swaps) }}
	}
	if kind == Extra && (anyTelling(wants) || anyTelling(haves)) {
		key := strings.Join(slices.Concat(keysOf(wants), []string{"\x00"}, keysOf(haves)), "\n")
		return signature{key, func(n int) string {
			return fmt.Sprintf("the backport makes this change in %d places, and the original does not", n)
		}}
	}
	return signature{}
}

// swapsBetween words how two runs of lines differ, as "b for a", if it is only
// in a few short spellings. Otherwise it returns "".
func swapsBetween(wants, haves []line) string {
	const mostSwaps = 3 // more are no rename, and too many for a sentence
	lex := func(lines []line) (source string, tokens []lang.Token) {
		texts := make([]string, len(lines))
		for i, l := range lines {
			texts[i] = l.text()
		}
		source = text.Brief(texts...)
		return source, lang.Unknown.Lex(source)
	}
	ours, ourTokens := lex(wants)
	theirs, theirTokens := lex(haves)
	var swaps []string
	for _, edit := range text.Diff(lang.Texts(ourTokens), lang.Texts(theirTokens)) {
		a, b := part(ourTokens, edit.Old), part(theirTokens, edit.New)
		if min(len(a), len(b)) == 0 || max(len(a), len(b)) > longestSwap {
			return ""
		}
		swaps = append(swaps, theirs[b[0].Start:b[len(b)-1].End()]+" for "+ours[a[0].Start:a[len(a)-1].End()])
	}
	if swaps = slices.Compact(slices.Sorted(slices.Values(swaps))); len(swaps) > mostSwaps {
		return ""
	}
	return strings.Join(swaps, ", and ")
}

// joinByCause makes one finding of those that have one signature.
func joinByCause(items []Item) []Item {
	joined, first := items[:0], map[string]int{}
	for _, item := range items {
		if i, seen := first[item.signature.key]; seen && item.signature.key != "" {
			lead := &joined[i]
			lead.Effects, item.Effects = append(lead.Effects, item.Effects...), nil
			lead.Also = append(lead.Also, item)
			lead.Text = item.signature.summary(len(lead.Also) + 1)
		} else {
			first[item.signature.key], joined = len(joined), append(joined, item)
		}
	}
	return joined
}
