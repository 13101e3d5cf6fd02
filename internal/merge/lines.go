package merge

import (
	"slices"

	"backport/internal/lang"
	"backport/internal/text"
)

// What a line is worth as evidence of a place.
const (
	blankWeight  = 10
	symbolWeight = 20
	commonWeight = 50
	rareWeight   = 100
)

// commonFrom is how often a line must occur in a file to be common.
const commonFrom = 3

// weight returns how much it says about a place to find this key in the target.
func (m *merger) weight(key string) int {
	switch {
	case key == "":
		return blankWeight
	case !text.IsTelling(key):
		return symbolWeight
	case len(m.target.Find(key)) >= commonFrom:
		return commonWeight
	}
	return rareWeight
}

func (m *merger) keys(lines []string) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = m.Language.Squeeze(line)
	}
	return keys
}

// sameLines reports whether a and b differ only in the spacing and blank lines
// that their language ignores.
func (m *merger) sameLines(a, b []string) bool {
	if m.Language.Spacing == lang.Exact {
		return identical(a, b)
	}
	return slices.Equal(filled(m.keys(a)), filled(m.keys(b)))
}

// filled returns the lines that are not blank.
func filled(lines []string) []string { return slices.DeleteFunc(slices.Clone(lines), text.IsBlank) }

// telling returns the keys of the lines that say enough to be recognised by.
func (m *merger) telling(lines []string) []string {
	return slices.DeleteFunc(m.keys(lines), func(key string) bool { return !text.IsTelling(key) })
}

// identical reports whether a and b differ in line endings alone.
func identical(a, b []string) bool {
	return slices.EqualFunc(a, b, func(x, y string) bool { return text.Chomp(x) == text.Chomp(y) })
}

func sameTrimmed(a, b string) bool { return text.Trim(a) == text.Trim(b) }
