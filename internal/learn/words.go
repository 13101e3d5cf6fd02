package learn

import (
	"slices"
	"strings"

	"backport/internal/text"
	"backport/rules"
)

var holes = text.Pattern(`:\[+[\w:]+\]+`)

// needles returns the stretches of a pattern between its holes, spaced.
func needles(pattern string) []string {
	parts := holes().Split(pattern, -1)
	for i, part := range parts {
		parts[i] = spaced(part)
	}
	return parts
}

// A wordIndex lists the samples whose fix shows a token.
type wordIndex map[string][]*sample

func newWordIndex(samples []*sample) wordIndex {
	index := wordIndex{}
	for _, s := range samples {
		for _, f := range s.files {
			for word := range strings.FieldsSeq(f.shown) {
				if have := index[word]; len(have) == 0 || have[len(have)-1] != s {
					index[word] = append(have, s)
				}
			}
		}
	}
	return index
}

// find returns the files that a rule covers and whose hunks may match its
// pattern, and the number of samples in which an added line may.
func (x wordIndex) find(pattern string, rule *rules.Common) (showing map[*fileSample]bool, adders int) {
	showing = map[*fileSample]bool{}
	parts := needles(pattern)
	has := func(words string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(words, part) })
	}
	words := strings.Fields(strings.Join(parts, ""))
	if len(words) == 0 {
		return showing, 0
	}
	rarest := slices.MinFunc(words, func(a, b string) int { return len(x[a]) - len(x[b]) })
	for _, s := range x[rarest] {
		adds := false
		for _, p := range s.state.places {
			if f := &s.files[p.file]; !p.absent && rule.Covers(p.path) && has(f.shown) {
				showing[f], adds = true, adds || has(f.added)
			}
		}
		if adds {
			adders++
		}
	}
	return showing, adders
}
