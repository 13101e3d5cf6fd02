package conform

import (
	"cmp"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// A line is a line of a file that has a meaning there.
type line struct {
	file  *lang.File
	index int    // in file
	place int    // the same; but for upstream's text among the plan's lines, the index of what it replaces
	key   string // equal for lines that may mean the same
	fresh bool   // the base lacks it; set by markFresh
	taken bool   // a hunk that the engine left out accounts for it
}

func (l line) text() string { return text.Chomp(l.file.Lines[l.index]) }

// imported returns what the line imports, or "".
func (l line) imported() string {
	if name := l.file.ImportOf(l.file.Lines[l.index]); name != "" && !l.file.InComment(l.index) && !l.file.InString(l.index) {
		return name
	}
	return ""
}

// isFree reports whether the line is an import that may stand anywhere among the others.
func (l line) isFree() bool { return l.file.FreeImports && l.imported() != "" }

// linesOf returns the lines of a file that have a meaning, in the file's order.
func linesOf(f *lang.File) []line { return linesIn(f, f.All()) }

func linesIn(f *lang.File, span text.Span) []line {
	lines := make([]line, 0, span.Len())
	for i := span.Start; i < span.End; i++ {
		key := f.Key(i)
		if notice, ok := f.Notice(i); ok {
			key = f.Squeeze(notice.Yearless())
		}
		if key != "" || f.Meaning(i) != "" {
			lines = append(lines, line{file: f, index: i, place: i, key: key})
		}
	}
	return lines
}

func keysOf(lines []line) []string {
	keys := make([]string, len(lines))
	for i, l := range lines {
		keys[i] = l.key
	}
	return keys
}

// sortImports puts each run of imports whose order is free in one order, and
// returns lines.
func sortImports(lines []line) []line {
	for start := 0; start < len(lines); start++ {
		end := start
		for end < len(lines) && lines[end].isFree() {
			end++
		}
		slices.SortStableFunc(lines[start:end], func(a, b line) int { return cmp.Compare(a.key, b.key) })
		start = end
	}
	return lines
}

// sameMeaning reports whether two runs of lines differ only in what their
// language ignores. It is stricter than their keys, and sees through line breaks.
func sameMeaning(a, b []line) bool {
	meaning := func(lines []line) string {
		var all strings.Builder
		for _, l := range lines {
			all.WriteString(l.file.Meaning(l.index))
		}
		return all.String()
	}
	return meaning(a) == meaning(b)
}

// samePair is sameMeaning for two lines. If they have the same text, whatever
// gives it another meaning is a difference of its own, on another line.
func samePair(a, b line) bool { return a.text() == b.text() || sameMeaning([]line{a}, []line{b}) }
