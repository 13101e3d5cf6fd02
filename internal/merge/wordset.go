package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// A wordSet is a line that lists words in no order that matters: the ids of a
// test's "@bug" tag, or the names of Python's "from m import a, b".
type wordSet struct {
	head      string // the line up to the first word
	name      string // which set it is; a line of nothing but ids continues "@bug"
	separator string
	words     []string
}

const bugTag = "@bug"

func parseWordSet(language text.Language, line string) (wordSet, bool) {
	line = text.Chomp(line)
	set := wordSet{name: bugTag, separator: " "}
	list := strings.TrimPrefix(strings.TrimLeft(line, " \t*/#"), bugTag)
	if from, names, ok := strings.Cut(line, " import "); ok && language == text.Python && strings.HasPrefix(line, "from ") {
		if strings.ContainsAny(names, `(#*\`) || strings.Contains(names, " as ") {
			return wordSet{}, false
		}
		set.name, set.separator, list = from, ", ", names
	}
	if strings.Contains(list, ",") {
		set.separator = ", "
	}
	list = strings.TrimLeft(list, " \t")
	set.head = line[:len(line)-len(list)]
	set.words = strings.FieldsFunc(list, func(r rune) bool { return r == ' ' || r == ',' || r == '\t' })
	notID := func(word string) bool { return len(word) != 7 || strings.Trim(word, "0123456789") != "" }
	return set, len(set.words) > 0 && (set.name != bugTag || !slices.ContainsFunc(set.words, notID))
}

// mergeWordSet merges a change to such lines as a set.
func mergeWordSet(c *clash) *resolution {
	var name string
	var sides [2][]string
	for i, lines := range [][]string{c.removed(), c.added()} {
		for _, line := range lines {
			set, ok := parseWordSet(c.Language, line)
			if !ok || name != "" && set.name != name {
				return nil
			}
			name, sides[i] = set.name, append(sides[i], set.words...)
		}
	}
	base, theirs := sides[0], sides[1]
	if len(theirs) == 0 || c.untouched() || len(base) > 0 && c.site != nil && c.narrowed().untouched() {
		return nil
	}
	first, sets := c.findWordSet(name)
	if sets == nil {
		return nil
	}
	fresh := slices.DeleteFunc(slices.Clone(theirs), func(word string) bool {
		return slices.Contains(base, word) || slices.ContainsFunc(sets, func(s wordSet) bool { return slices.Contains(s.words, word) })
	})
	r := &resolution{}
	for i, set := range sets {
		words := slices.DeleteFunc(slices.Clone(set.words), func(word string) bool {
			return slices.Contains(base, word) && !slices.Contains(theirs, word)
		})
		if i == len(sets)-1 {
			words = append(words, fresh...)
		}
		if name != bugTag && slices.IsSorted(set.words) {
			slices.Sort(words)
		}
		if len(words) == 0 {
			return nil
		}
		if !slices.Equal(words, set.words) {
			line := set.head + strings.Join(words, set.separator) + text.Ending(c.target.lines[first+i])
			r.add(c.write(oneLine(first+i), []string{line}, Note{Kind: KindList, Text: "the words of this line merged as a set"}))
		}
	}
	return r
}

// findWordSet returns the target's set of this name, line by line, if it has
// only one.
func (c *clash) findWordSet(name string) (first int, sets []wordSet) {
	for i, line := range c.target.lines {
		opens := strings.HasPrefix(line, name+" ") || name == bugTag && strings.Contains(line, name)
		if !opens && (sets == nil || i != first+len(sets) || name != bugTag) {
			continue
		}
		switch set, ok := parseWordSet(c.Language, line); {
		case !ok || set.name != name:
		case opens && sets != nil:
			return 0, nil
		case opens:
			first, sets = i, []wordSet{set}
		default:
			sets = append(sets, set)
		}
	}
	return first, sets
}
