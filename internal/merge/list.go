package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// entryOf returns the first word of a list's line, which names the entry, or
// "" for a comment or a blank line.
func entryOf(line string) string {
	line = text.Trim(line)
	if strings.HasPrefix(line, "#") {
		return ""
	}
	if end := strings.IndexAny(line, " \t=<>~"); end > 0 {
		return line[:end]
	}
	return line
}

// mergeList merges a change to a file of entries as a set. An entry that the
// target has in another form is removed, but never replaced.
func mergeList(c *clash) *resolution {
	if !c.List {
		return nil
	}
	entries := func(lines []string) []string {
		names := make([]string, len(lines))
		for i, line := range lines {
			names[i] = entryOf(line)
		}
		return names
	}
	removed, added := c.removed(), c.added()
	has, gone, fresh := entries(c.target.lines), entries(removed), entries(added)
	var goneAnywhere []string // an entry that the patch moves is removed, and then added
	for _, h := range c.hunks {
		for _, change := range h.changes {
			goneAnywhere = append(goneAnywhere, entries(h.old.slice(change.Old))...)
		}
	}
	isListed := func(name string) bool {
		return name != "" && slices.Contains(has, name) && !slices.Contains(goneAnywhere, name)
	}
	repeats := func(names []string) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(filled(names))))) < len(filled(names))
	}
	if c.untouched() && !slices.ContainsFunc(fresh, isListed) || len(filled(gone))+len(filled(fresh)) == 0 || repeats(gone) || repeats(fresh) {
		return nil
	}
	r, note := &resolution{}, Note{Kind: KindList, Text: "list entries merged as a set"}
	for i, name := range gone {
		if name == "" {
			continue
		}
		line, replacement := slices.Index(has, name), slices.Index(fresh, name)
		switch {
		case line < 0:
			r.unlisted = r.unlisted || replacement >= 0
		case replacement < 0:
			note.Look = note.Look || c.target.key(line) != text.Squeeze(c.Language, removed[i])
			r.add(c.write(c.withHeading(line), nil))
		case c.sameLines(c.target.slice(oneLine(line)), removed[i:i+1]):
			r.add(c.write(oneLine(line), added[replacement:replacement+1]))
		case !c.sameLines(c.target.slice(oneLine(line)), added[replacement:replacement+1]):
			return nil
		}
	}
	var lines []string
	for i, name := range fresh {
		if isListed(name) && !c.sameLines(c.target.slice(oneLine(slices.Index(has, name))), added[i:i+1]) {
			return nil
		}
		if name == "" || !isListed(name) && !slices.Contains(gone, name) {
			lines = append(lines, added[i])
		}
	}
	if first := filled(entries(lines)); len(first) > 0 {
		r.add(c.write(text.Point(c.listPlace(has, first[0])), lines))
	}
	if note.Look {
		note.Text = "the removed entry had other details than upstream's"
	}
	if len(r.splices) > 0 {
		note.Line = r.splices[0].At.Start
		r.notes = append(r.notes, note)
	}
	return r
}

// withHeading returns an entry's line, and the comment above it if that heads
// no other entry and says only what upstream removes, such as a bug id.
func (c *clash) withHeading(line int) text.Span {
	if line == 0 || line+1 < c.target.len() && entryOf(c.target.lines[line+1]) != "" || entryOf(c.target.lines[line-1]) != "" {
		return oneLine(line)
	}
	said, heading := addWords(map[string]bool{}, c.removed()), addWords(map[string]bool{}, c.target.lines[line-1:line])
	for word := range heading {
		if !said[word] {
			return oneLine(line)
		}
	}
	return text.Span{Start: line - min(len(heading), 1), End: line + 1}
}

// listPlace returns where a new entry goes: beside its neighbour upstream if
// that is here, or else after the entry that is most like it.
func (c *clash) listPlace(has []string, name string) int {
	if c.site != nil && c.site.fit >= sureFit {
		if c.span.End == c.coreSpan().End && !c.openEnd {
			return c.at.End
		}
		return c.at.Start
	}
	place, best := len(has), 0
	for i, other := range has {
		if shared := text.SharedPrefix(other, name); shared > 0 && shared >= best {
			place, best = i+1, shared
		}
	}
	return place
}
