package port

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
	"backport/patch"
)

// A patch that was copied from a mail reader or a terminal may have lost its white
// space. Only the target can show that: it has the patch's old lines, spaced otherwise.

// refuseNoBreakSpaces rejects a file's changes if their spaces have become
// no-break spaces, and reports whether it did.
func (p *porter) refuseNoBreakSpaces(e *entry) bool {
	hasOne := func(line patch.Line) bool { return strings.Contains(line.Text, patch.NoBreakSpace) }
	if e.Whole != nil || !hasLine(e.File, hasOne) {
		return false
	}
	at, content := p.placeOf(e)
	language := lang.Of(at.path)
	isDamaged := func(h patch.Hunk) bool {
		after, line := language.Fragment(h.New()), -1
		return slices.ContainsFunc(h.Lines, func(l patch.Line) bool {
			if l.Kind != patch.Removed {
				line++
			}
			own := text.Chomp(l.Text)
			if l.Kind != patch.Added {
				return hasOne(l) && !strings.Contains(content, own) && strings.Contains(content, strings.ReplaceAll(own, patch.NoBreakSpace, " "))
			}
			return language.IsCode() && strings.HasPrefix(text.Trim(own), patch.NoBreakSpace) && !after.InString(line) && !after.InComment(line)
		})
	}
	if !slices.ContainsFunc(e.Hunks, isDamaged) {
		return false
	}
	p.recordAll(e, at, Rejected, "its spaces have become no-break spaces, as in a mailer or on a web page; get the patch as a file")
	return true
}

func hasLine(f *patch.File, test func(patch.Line) bool) bool {
	return slices.ContainsFunc(f.Hunks, func(h patch.Hunk) bool { return slices.ContainsFunc(h.Lines, test) })
}

// placeOf returns where an entry is or would go, and what the target has there.
func (p *porter) placeOf(e *entry) (at place, content string) {
	if len(e.places) == 0 {
		return p.newPlace(e.Path()), ""
	}
	return e.places[0], p.files.Content(e.places[0].path)
}

// tabWidths are the distances between tab stops that readers show.
var tabWidths = []int{8, 4}

// restoreTabs gives a patch back its tabs if they have been expanded to columns,
// which in a diff are one off. It returns the function that says so in the results.
// Tabs that each became the same spaces need no help: merging indents like the target.
func (p *porter) restoreTabs(entries []*entry) (tell func()) {
	keepsTabs := func(e *entry) bool {
		return e.Whole != nil || hasLine(e.File, func(l patch.Line) bool { return strings.Contains(l.Text, "\t") })
	}
	if slices.ContainsFunc(entries, keepsTabs) {
		return func() {}
	}
	for _, width := range tabWidths {
		originals, votes := make([]map[string]string, len(entries)), 0
		for i, e := range entries {
			_, content := p.placeOf(e)
			originals[i] = tabbedLines(content, width)
			votes += expansionVotes(e.File, originals[i])
		}
		if votes <= 0 {
			continue
		}
		notes := map[int]Note{}
		for i, e := range entries {
			if len(originals[i]) > 0 || e.Op == patch.Add {
				e.File, notes[e.index] = withTabs(e.File, originals[i], width)
			}
		}
		return func() {
			for _, r := range p.results {
				if n, ok := notes[r.File]; ok && r.changes() {
					r.note(n)
					delete(notes, r.File) // once serves the file
				}
			}
		}
	}
	return func() {}
}

// expansionVotes counts the old lines that are the target's with their tabs
// expanded, less those that are indented in some other way.
func expansionVotes(f *patch.File, originals map[string]string) (votes int) {
	indented := map[string]bool{}
	for _, own := range originals {
		if own[0] == '\t' && text.IsTelling(own) {
			indented[text.Brief(own)] = true
		}
	}
	for i := 0; i < len(f.Hunks) && len(indented) > 0; i++ {
		for _, line := range f.Hunks[i].Old() {
			if !indented[text.Brief(line)] {
				continue
			}
			if votes--; originals[text.Chomp(line)] != "" {
				votes += 2
			}
		}
	}
	return votes
}

// tabbedLines returns a file's lines that have tabs, by how a diff would show
// them with its tabs expanded. It leaves out those that the file has in that form too.
func tabbedLines(content string, width int) map[string]string {
	if !strings.Contains(content, "\t") {
		return nil
	}
	lines, byShown := text.ChompAll(text.Lines(content)), map[string]string{}
	for _, line := range lines {
		if !strings.Contains(line, "\t") {
			continue
		}
		var shown []rune
		for _, char := range line {
			if char != '\t' {
				shown = append(shown, char)
				continue
			}
			shown = append(shown, slices.Repeat([]rune{' '}, width-(len(shown)+1)%width)...)
		}
		byShown[string(shown)] = line
	}
	for _, line := range lines {
		delete(byShown, line)
	}
	return byShown
}

// withTabs returns a file's change with the target's own old lines, and new lines
// that are indented with tabs. Tabs elsewhere in new lines cannot be known.
func withTabs(f *patch.File, originals map[string]string, width int) (*patch.File, Note) {
	n := Note{Kind: note.Whitespace, Text: "the patch's tabs had become spaces, and are restored"}
	restored := *f
	restored.Hunks = slices.Clone(f.Hunks)
	for i, h := range f.Hunks {
		lines := slices.Clone(h.Lines)
		for j, line := range lines {
			indent := len(text.Indent(line.Text))
			if own, known := originals[text.Chomp(line.Text)]; known {
				lines[j].Text = own + text.Ending(line.Text)
			} else if tabs := (indent + 1) / width; line.Kind == patch.Added {
				lines[j].Text = strings.Repeat("\t", tabs) + line.Text[max(tabs*width-1, 0):]
				if f.Op == patch.Add || strings.Contains(line.Text[indent:], "  ") {
					n.Text, n.Look = "the patch's tabs had become spaces; new lines are indented with tabs, but others may be lost", true
				}
			}
		}
		restored.Hunks[i].Lines = lines
	}
	return &restored, n
}
