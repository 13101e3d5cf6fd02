package replay

import (
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/internal/tree"
)

// tokenised lists the extensions of the files that are compared by tokens. It
// is part of the measure, so it does not follow the languages of the engine.
var tokenised = []string{".java", ".c", ".h", ".cpp", ".hpp", ".cc", ".m", ".ad", ".js", ".go"}

var years = text.Pattern(`\b(19|20)\d\d\b[-, ]*`)

// same reports whether two versions of a file, nil if absent, differ only in
// copyright years, blank lines and trailing space. C-like files may also differ
// in spacing, and in the order within a run of imports or includes.
func same(name string, a, b *tree.File) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Data == b.Data:
		return true
	case strings.Contains(a.Data, "\x00") || strings.Contains(a.Data, "\r\n") != strings.Contains(b.Data, "\r\n"):
		return false
	}
	x, y := lines(a.Data), lines(b.Data)
	if equal := slices.Equal(x, y); equal || !slices.Contains(tokenised, path.Ext(name)) {
		return equal
	}
	// Equal tokens need equal ink, which is far cheaper to count.
	return ink(x) == ink(y) && slices.Equal(tokens(x), tokens(y))
}

// lines returns the lines that are not blank, without trailing space or years.
func lines(content string) []string {
	kept := make([]string, 0, strings.Count(content, "\n")+1)
	for line := range strings.Lines(content) {
		if strings.Contains(line, "opyright") {
			line = years().ReplaceAllString(line, "")
		}
		if line = strings.TrimRight(line, " \t\r\n\f\v"); line != "" {
			kept = append(kept, line)
		}
	}
	return kept
}

// ink sums the bytes that are not white space.
func ink(lines []string) (sum int) {
	for _, line := range lines {
		for i := range len(line) {
			if line[i] > ' ' {
				sum += int(line[i])
			}
		}
	}
	return sum
}

// tokens lexes lines, after sorting each run of imports in place.
func tokens(lines []string) []string {
	for start := 0; start < len(lines); start++ {
		end := start
		for end < len(lines) && isImport(lines[end]) {
			end++
		}
		slices.Sort(lines[start:end])
		start = end
	}
	lexed := lang.Braced.Lex(strings.Join(lines, "\n"))
	for i, token := range lexed {
		if token.Kind == lang.Comment {
			lexed[i].Text = text.Unspaced(token.Text)
		}
	}
	return lang.Texts(lexed)
}

func isImport(line string) bool {
	return lang.Java.ImportOf(line) != "" || lang.C.ImportOf(line) != ""
}

// strayFile is the distance of a file that only one side has or touches. No
// difference in content outweighs it.
const strayFile = 1 << 20

// distance says how far apart two texts are: the pairs of neighbouring tokens
// that only one has, in the lines that only one has.
func distance(a, b string) (n int) {
	surplus := map[string]int{}
	x, y := lines(a), lines(b)
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	for _, line := range x {
		surplus[line]++
	}
	for _, line := range y {
		surplus[line]--
	}
	pairs := map[[2]string]int{}
	for line, count := range surplus {
		if count == 0 {
			continue
		}
		previous := ""
		for _, token := range lang.Unknown.Lex(line) {
			pairs[[2]string{previous, token.Text}] += count
			previous = token.Text
		}
	}
	for _, count := range pairs {
		n += max(count, -count)
	}
	return n
}
