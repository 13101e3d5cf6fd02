package text

import "strings"

// Unspaced returns s without any white space.
func Unspaced(s string) string { return strings.Join(strings.Fields(s), "") }

// SameButSpacing reports whether two runs of lines differ at most in white
// space and line breaks, be that inside a string or a word.
func SameButSpacing(a, b []string) bool {
	return Unspaced(strings.Join(a, "")) == Unspaced(strings.Join(b, ""))
}
