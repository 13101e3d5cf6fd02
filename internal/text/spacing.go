package text

import "strings"

// SameButSpacing reports whether two runs of lines differ at most in white
// space and line breaks, be that inside a string or a word.
func SameButSpacing(a, b []string) bool {
	unspaced := func(lines []string) string { return strings.Join(strings.Fields(strings.Join(lines, "")), "") }
	return unspaced(a) == unspaced(b)
}
