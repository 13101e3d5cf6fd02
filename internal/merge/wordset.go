package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// A wordSet is a line that lists words in no order that matters, after a fixed
// head: the ids of a test's "@bug" tag, or the names of "from m import a, b".
type wordSet struct {
	head, separator string
	words           []string
}

func parseWordSet(language text.Language, line string) (wordSet, bool) {
	line = text.Chomp(line)
	keyword, separator := "@bug ", " "
	if language == text.Python {
		keyword, separator = " import ", ", "
	}
	head, list, ok := strings.Cut(line, keyword)
	if !ok || strings.ContainsAny(list, "(#*/\\") || strings.Contains(list, " as ") {
		return wordSet{}, false
	}
	if strings.Contains(list, ",") {
		separator = ", "
	}
	words := strings.FieldsFunc(list, func(r rune) bool { return r == ' ' || r == ',' || r == '\t' })
	return wordSet{head + keyword + text.Indent(list), separator, words}, true
}

// mergeWordSet merges a change to one such line as a set.
func mergeWordSet(c *clash) *resolution {
	removed, added := c.removed(), c.added()
	if len(removed) != 1 || len(added) != 1 || c.site != nil && c.narrowed().untouched() {
		return nil
	}
	base, isBase := parseWordSet(c.Language, removed[0])
	theirs, isTheirs := parseWordSet(c.Language, added[0])
	if !isBase || !isTheirs || text.Trim(base.head) != text.Trim(theirs.head) {
		return nil
	}
	line, ours := c.findWordSet(base.head)
	if line == unpaired {
		return nil
	}
	ours.words = slices.DeleteFunc(ours.words, func(word string) bool {
		return slices.Contains(base.words, word) && !slices.Contains(theirs.words, word)
	})
	sorted := slices.IsSorted(ours.words) && slices.IsSorted(theirs.words)
	for _, word := range theirs.words {
		if !slices.Contains(base.words, word) && !slices.Contains(ours.words, word) {
			ours.words = append(ours.words, word)
		}
	}
	if len(ours.words) == 0 {
		return nil
	}
	if sorted {
		slices.Sort(ours.words)
	}
	merged := ours.head + strings.Join(ours.words, ours.separator) + text.Ending(c.target.lines[line])
	if c.sameLines([]string{merged}, c.target.slice(oneLine(line))) {
		return &resolution{}
	}
	return c.write(oneLine(line), []string{merged}, Note{Kind: KindList, Text: "the words of this line merged as a set"})
}

// findWordSet returns the one such line at the clash or, failing that, the one
// in the whole target.
func (c *clash) findWordSet(head string) (int, wordSet) {
	for _, span := range []text.Span{c.at, c.target.all()} {
		line, count, found := unpaired, 0, wordSet{}
		for i := span.Start; i < span.End; i++ {
			if set, ok := parseWordSet(c.Language, c.target.lines[i]); ok && strings.Trim(set.head, " \t*/#") == strings.Trim(head, " \t*/#") {
				line, count, found = i, count+1, set
			}
		}
		if count == 1 {
			return line, found
		}
	}
	return unpaired, wordSet{}
}
