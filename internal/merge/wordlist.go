package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// mergeWordList merges a change to a list of words as a set.
func mergeWordList(c *clash) *resolution {
	var name string
	var base, theirs []string
	read := func(side *lang.File, lines text.Span, words *[]string) bool {
		for i := lines.Start; i < lines.End; i++ {
			list, ok := side.WordList(i)
			if !ok || name != "" && list.Name != name {
				return false
			}
			name, *words = list.Name, append(*words, list.Words...)
		}
		return true
	}
	for _, edit := range c.changes {
		if !read(c.hunk.Before, edit.Old, &base) || !read(c.hunk.After, edit.New, &theirs) {
			return nil
		}
	}
	if len(theirs) == 0 || c.untouched() || len(base) > 0 && c.site != nil && c.narrowed().untouched() {
		return nil
	}
	first, lists := c.findWordList(name)
	if lists == nil {
		return nil
	}
	fresh := slices.DeleteFunc(slices.Clone(theirs), func(word string) bool {
		return slices.Contains(base, word) || slices.ContainsFunc(lists, func(l lang.WordList) bool { return slices.Contains(l.Words, word) })
	})
	r := &resolution{}
	for i, list := range lists {
		words := slices.DeleteFunc(slices.Clone(list.Words), func(word string) bool {
			return slices.Contains(base, word) && !slices.Contains(theirs, word)
		})
		if i == len(lists)-1 {
			words = append(words, fresh...)
		}
		if list.Sorts && slices.IsSorted(list.Words) {
			slices.Sort(words)
		}
		if len(words) == 0 {
			return nil
		}
		if !slices.Equal(words, list.Words) {
			line := list.Head + strings.Join(words, list.Separator) + text.Ending(c.target.Lines[first+i])
			r.add(c.write(text.One(first+i), []string{line}, note.Note{Kind: note.List, Text: "the words of this line merged as a set"}))
		}
	}
	return r
}

// findWordList returns the target's list of this name, line by line, if it has
// only one.
func (c *clash) findWordList(name string) (first int, lists []lang.WordList) {
	for i, line := range c.target.Lines {
		follows := lists != nil && i == first+len(lists)
		if !follows && !strings.Contains(line, name) {
			continue
		}
		switch list, ok := c.target.WordList(i); {
		case !ok || list.Name != name:
		case list.Continued:
			lists = append(lists, list)
		case lists != nil:
			return 0, nil
		default:
			first, lists = i, []lang.WordList{list}
		}
	}
	return first, lists
}
