package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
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

// A listEdit is what the hunks of a list have in common.
type listEdit struct {
	lines  map[string]int  // the target's first line for each entry
	gone   map[string]bool // the entries that some hunk removes, if only to add them again
	sorted lang.Shelf
	// noBugs says that the target has entries with details, and none with a bug's number.
	noBugs bool
}

func entriesOf(lines []string) []string {
	names := make([]string, len(lines))
	for i, line := range lines {
		names[i] = entryOf(line)
	}
	return names
}

// listEdit returns the file's, working it out on first use.
func (m *merger) listEdit() *listEdit {
	if m.listed != nil {
		return m.listed
	}
	has := entriesOf(m.target.Lines)
	m.listed = &listEdit{map[string]int{}, map[string]bool{}, lang.NewShelf(has, m.target.All()), false}
	m.listed.noBugs = !slices.ContainsFunc(m.target.Lines, bugColumn().MatchString) &&
		slices.ContainsFunc(m.target.Lines, func(line string) bool { return entryOf(line) != "" && len(strings.Fields(line)) > 1 })
	for line, name := range slices.Backward(has) {
		m.listed.lines[name] = line
	}
	for _, h := range m.Hunks {
		for _, edit := range h.Changes {
			for _, name := range entriesOf(h.Before.Slice(edit.Old)) {
				m.listed.gone[name] = true
			}
		}
	}
	return m.listed
}

var bugColumn = text.Pattern(`^([^#\s]\S*\s+)(\d[\d,]*)\s+(\S)`)

// shaped returns the lines for a new entry. A list with no column for bugs has
// them in a comment above.
func (l *listEdit) shaped(entry string) []string {
	if match := bugColumn().FindStringSubmatchIndex(entry); match != nil && l.noBugs {
		return []string{"# " + entry[match[4]:match[5]] + text.Ending(entry), entry[:match[3]] + entry[match[6]:]}
	}
	return []string{entry}
}

// indexes returns where each entry stands, and false if one stands twice.
func indexes(names []string) (map[string]int, bool) {
	at := map[string]int{}
	for i, name := range names {
		if name != "" {
			at[name] = i
		}
	}
	return at, len(at) == len(filled(names))
}

// sameEntry reports whether two lines of a list have the same words.
func sameEntry(a, b string) bool { return text.Brief(a) == text.Brief(b) }

// mergeList merges a change to a file of entries as a set. An entry that the
// target has in another form is removed, but never replaced.
func mergeList(c *clash) *resolution {
	if !c.List {
		return nil
	}
	list, removed, added := c.listEdit(), c.removed(), c.added()
	gone, fresh := entriesOf(removed), entriesOf(added)
	goneAt, goneOnce := indexes(gone)
	freshAt, freshOnce := indexes(fresh)
	isListed := func(name string) bool {
		_, has := list.lines[name]
		return name != "" && has && !list.gone[name]
	}
	isAsItIs := !slices.ContainsFunc(fresh, isListed) && (!list.noBugs || !slices.ContainsFunc(added, bugColumn().MatchString))
	if c.untouched() && isAsItIs || len(goneAt)+len(freshAt) == 0 || !goneOnce || !freshOnce {
		return nil
	}
	r, n := &resolution{}, note.Note{Kind: note.List, Text: "list entries merged as a set"}
	for i, name := range gone {
		if name == "" {
			continue
		}
		line, has := list.lines[name]
		replacement, replaced := freshAt[name]
		switch {
		case !has:
			r.unlisted = r.unlisted || replaced
			whole, _, isPart := strings.Cut(name, "#")
			if line, has := list.lines[whole]; isPart && has {
				r.notes = append(r.notes, note.Note{Kind: note.List, Look: true, Line: line, Text: "upstream changes the entry for a part of " + whole + ", which the target lists as a whole"})
			}
		case !replaced:
			n.Look = n.Look || !sameEntry(c.target.Lines[line], removed[i])
			r.add(c.write(c.withHeading(line), nil))
		case sameEntry(c.target.Lines[line], removed[i]):
			r.add(c.write(text.One(line), added[replacement:replacement+1]))
		case !sameEntry(c.target.Lines[line], added[replacement]):
			return nil
		}
	}
	var lines []string
	for i, name := range fresh {
		if isListed(name) && !sameEntry(c.target.Lines[list.lines[name]], added[i]) {
			return nil
		}
		if _, replaces := goneAt[name]; !isListed(name) && !replaces {
			lines = append(lines, list.shaped(added[i])...)
		}
	}
	if first := filled(entriesOf(lines)); len(first) > 0 {
		r.add(c.write(text.Point(c.listPlace(first[0])), lines))
	}
	if n.Look {
		n.Text = "the removed entry had other details than upstream's"
	}
	if len(r.splices) > 0 {
		n.Line = r.splices[0].At.Start
		r.notes = append(r.notes, n)
	}
	return r
}

// withHeading returns an entry's line, and the comment above it if that heads
// no other entry and says only what upstream removes, such as a bug id.
func (c *clash) withHeading(line int) text.Span {
	if line == 0 || line+1 < c.target.Len() && entryOf(c.target.Lines[line+1]) != "" || entryOf(c.target.Lines[line-1]) != "" {
		return text.One(line)
	}
	said, heading := addWords(map[string]bool{}, c.removed()...), addWords(map[string]bool{}, c.target.Lines[line-1])
	for word := range heading {
		if !said[word] {
			return text.One(line)
		}
	}
	return text.Span{Start: line - min(len(heading), 1), End: line + 1}
}

// listPlace returns where a new entry goes: beside its neighbour upstream if
// that is here, or else beside the entry that is most like it, under upstream's
// heading. It parts no entry from the comment above it.
func (c *clash) listPlace(name string) int {
	if c.site != nil && c.site.fit >= sureFit {
		if c.span.End == c.coreSpan().End && !c.openEnd {
			return c.at.End
		}
		return c.at.Start
	}
	place := c.listEdit().sorted.Place(name)
	if part, ok := c.listPart(); ok && (place < part.Start || place > part.End) {
		return part.End
	}
	if place < 0 {
		return c.target.Len()
	}
	for place > 0 && place < c.target.Len() && isRemark(c.target, place-1) && entryOf(c.target.Lines[place]) != "" {
		place--
	}
	return place
}

func isRemark(f *lang.File, line int) bool { return strings.HasPrefix(f.Key(line), "#") }

// isHeading reports whether a list's line is a comment that stands alone.
func isHeading(f *lang.File, line int) bool {
	return isRemark(f, line) && line > 0 && line+1 < f.Len() && f.Key(line-1) == "" && f.Key(line+1) == ""
}

// maxPart is how many lines above an entry its heading is looked for.
const maxPart = 500

// listPart returns the target's lines from the heading that upstream's change
// is under to the last entry before the next.
func (c *clash) listPart() (part text.Span, ok bool) {
	theirs, line := c.hunk.Before, c.core().Old.Start-1
	if c.whole != nil {
		theirs, line = c.whole.base, line+c.hunk.OldIndex()
	}
	for first := max(line-maxPart, 0); line > first && !isHeading(theirs, line); {
		line--
	}
	if line < 0 || !isHeading(theirs, line) || len(c.target.Find(theirs.Key(line))) != 1 {
		return part, false
	}
	heading := c.target.Find(theirs.Key(line))[0]
	part = text.Point(min(heading+2, c.target.Len()))
	for i := part.Start; i < min(heading+maxPart, c.target.Len()) && !isHeading(c.target, i); i++ {
		if entryOf(c.target.Lines[i]) != "" {
			part.End = i + 1
		}
	}
	return part, true
}
