package text

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Words returns the names and numbers in s.
func Words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r < 0x80 && !IsWordByte(byte(r)) })
}

// FirstFew lists at most so many names, and counts the rest.
func FirstFew(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// IndexWord returns where s first has word with no name running into it, or -1.
// With mayGoOn, a longer name that starts with word counts too.
func IndexWord(s, word string, mayGoOn bool) int {
	for from := 0; from <= len(s); from++ {
		i := strings.Index(s[from:], word)
		if i < 0 {
			break
		}
		from += i
		end := from + len(word)
		if (from == 0 || !IsWordByte(s[from-1])) && (mayGoOn || end == len(s) || !IsWordByte(s[end])) {
			return from
		}
	}
	return -1
}

// HasWord reports whether s has word as a whole word.
func HasWord(s, word string) bool { return IndexWord(s, word, false) >= 0 }

// Pattern returns a regular expression that is compiled on first use, so that
// it costs nothing at start-up.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// SharedPrefix returns how many bytes start both a and b.
func SharedPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// Count returns a number with its noun, as "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// SharedSuffix counts the elements that end both paths.
func SharedSuffix(a, b string) (n int) {
	x, y := strings.Split(a, "/"), strings.Split(b, "/")
	for n < min(len(x), len(y)) && x[len(x)-1-n] == y[len(y)-1-n] {
		n++
	}
	return n
}

// IsOneOf reports whether a token is a single byte, and one of marks.
func IsOneOf(token, marks string) bool {
	return len(token) == 1 && strings.IndexByte(marks, token[0]) >= 0
}
