package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// An importEdit is what all the hunks of a file do to its imports.
type importEdit struct {
	has            []string         // what each line of the target imports unconditionally, or ""
	lines          map[string][]int // the same, by what is imported
	runs           []text.Span      // for each line of has, the run of imports that it is in
	shelves        map[text.Span]lang.Shelf
	wildcards      int
	removed, added map[string]bool
	drifted        bool // some change to them cannot go in as it is
}

// importEdit returns the file's, working it out on first use.
func (m *merger) importEdit() *importEdit {
	if m.imported != nil {
		return m.imported
	}
	e := &importEdit{
		has: m.target.Imports(), lines: map[string][]int{}, runs: make([]text.Span, m.target.Len()),
		shelves: map[text.Span]lang.Shelf{}, removed: map[string]bool{}, added: map[string]bool{},
	}
	for line, name := range e.has {
		if name == "" {
			continue
		}
		if e.lines[name] = append(e.lines[name], line); strings.HasSuffix(name, "*") {
			e.wildcards++
		}
		if e.runs[line] = e.runs[max(line-1, 0)]; !e.runs[line].Contains(line) {
			e.runs[line] = runAround(e.has, line)
		}
	}
	for i, h := range m.Hunks {
		for _, c := range m.clashes(h, m.sites[i].usable()) {
			for _, name := range filled(m.imports(c.removed())) {
				e.removed[name], e.drifted = true, e.drifted || !c.untouched()
			}
			for _, name := range filled(m.imports(c.added())) {
				e.added[name], e.drifted = true, e.drifted || !c.untouched()
			}
		}
	}
	m.imported = e
	return e
}

// moves reports whether the patch only moves or respaces one of the target's imports.
func (e *importEdit) moves(name string) bool {
	return e.removed[name] && e.added[name] && e.lines[name] != nil
}

// place returns where name sorts among a run of the target's lines, or -1.
func (e *importEdit) place(among text.Span, name string) int {
	if _, made := e.shelves[among]; !made {
		e.shelves[among] = lang.NewShelf(e.has, among)
	}
	return e.shelves[among].Place(name)
}

// mergeImports merges a change of nothing but imports or includes as a set,
// in the target's own order. An import that the patch only moves stays put.
func mergeImports(c *clash) *resolution {
	removedLines, addedLines := filled(c.removed()), filled(c.added())
	removed, added := c.imports(removedLines), c.imports(addedLines)
	all := slices.Concat(removed, added)
	if len(all) == 0 || slices.Contains(all, "") || !c.mergesAsSet(all) {
		return nil
	}
	edit, r := c.importEdit(), &resolution{}
	for _, line := range removedLines {
		name := c.spelledImport(line)
		switch lines := edit.lines[name]; {
		case len(lines) > 1, len(lines) == 0 && c.site != nil && slices.Contains(c.imports(c.ours()), name):
			return nil // it is there twice, or only under a condition
		case len(lines) == 1 && !edit.moves(name):
			r.add(c.write(text.One(lines[0]), nil))
		}
	}
	for i, name := range added {
		if c.hasImport(addedLines[i]) || edit.removed[name] && edit.drifted && c.Language.FreeImports && !c.mentions(name) {
			continue
		}
		line, sure := c.importPlace(name)
		if line < 0 {
			return nil
		}
		if r.add(c.write(text.Point(line), addedLines[i:i+1])); !sure {
			r.notes = append(r.notes, note.Note{Kind: note.Imports, Look: true, Text: "the import is placed by its name, though upstream has it after other code"})
		}
	}
	r.notes = append(r.notes, note.Note{Kind: note.Imports, Text: "imports merged as a set"})
	for i := range r.notes {
		if r.notes[i].Line = c.at.Start; len(r.splices) > 0 {
			r.notes[i].Line = r.splices[0].At.Start
		}
	}
	return r
}

// mergesAsSet reports whether a change to these imports cannot simply go in at
// its place, and may go in elsewhere.
func (c *clash) mergesAsSet(names []string) bool {
	edit := c.importEdit()
	needsSet := func(name string) bool {
		return edit.moves(name) && edit.drifted || edit.added[name] && !edit.removed[name] && edit.lines[name] != nil
	}
	fits := c.untouched() && (len(c.removed()) > 0 || c.keepsNeighbours())
	switch {
	case fits && !slices.ContainsFunc(names, needsSet), c.isConditional():
		return false
	case c.Language.FreeImports:
		return true
	}
	return (!c.untouched() || c.amidImports()) && !slices.ContainsFunc(names, edit.moves)
}

// amidImports reports whether the hunk shows an import or a comment right above
// the clash, as at the head of a file.
func (c *clash) amidImports() bool {
	old, above := c.hunk.Before, c.core().Old.Start-1
	for above >= 0 && old.Key(above) == "" {
		above--
	}
	if above < 0 {
		return true
	}
	line := text.Trim(old.Lines[above])
	return old.ImportOf(line) != "" || !old.HasCode(above) || strings.HasSuffix(line, `"""`) || old.IsGuard(above)
}

// importPlace returns the target's line for a new import, or -1. It goes in the
// run that has its nearest neighbour upstream. Where order matters, it stays
// between those of its neighbours that the target has.
func (c *clash) importPlace(name string) (line int, sure bool) {
	edit, theirs := c.importEdit(), c.imports(c.hunk.After.Lines)
	own := slices.Index(theirs, name)
	neighbour := func(step int) (line, distance int) {
		for i := own + step; i >= 0 && i < len(theirs) && theirs[i] != ""; i += step {
			if lines := edit.lines[c.spelledImport(c.hunk.After.Lines[i])]; lines != nil {
				return lines[0], abs(i - own)
			}
		}
		return unpaired, len(theirs)
	}
	above, up := neighbour(-1)
	below, down := neighbour(1)
	if above == unpaired && below == unpaired {
		if c.Language.IndentMatters && c.site != nil && !lang.MustLead(name) {
			return -1, false
		}
		return edit.place(c.target.All(), c.adaptedImport(c.hunk.After.Lines[own])), c.Language.FreeImports || c.amidImports()
	}
	run := edit.runs[max(above, 0)]
	if down < up {
		run = edit.runs[below]
	}
	line = edit.place(run, c.adaptedImport(c.hunk.After.Lines[own]))
	if !c.Language.FreeImports && (above < below || below == unpaired) {
		if line = max(line, above+1); below != unpaired {
			line = min(line, below)
		}
	}
	return line, true
}

// runAround returns the run of names that are not empty around index i.
func runAround(names []string, i int) text.Span {
	run := text.One(i)
	for run.Start > 0 && names[run.Start-1] != "" {
		run.Start--
	}
	for run.End < len(names) && names[run.End] != "" {
		run.End++
	}
	return run
}

// mentions reports whether the target or the patch's code may use what an import brings in.
func (m *merger) mentions(imported string) bool {
	if m.words == nil {
		m.words = map[string]bool{}
		lines := slices.Clone(m.target.Lines)
		for _, h := range m.Hunks {
			lines = append(lines, h.After.Lines...)
		}
		for _, line := range lines {
			if m.Language.ImportOf(line) == "" {
				addWords(m.words, line)
			}
		}
	}
	words := text.Words(imported)
	return strings.HasSuffix(imported, "*") || m.Language.UnusedFails || m.words[words[len(words)-1]]
}

func addWords(set map[string]bool, lines ...string) map[string]bool {
	for _, line := range lines {
		for _, word := range text.Words(line) {
			set[word] = true
		}
	}
	return set
}

// imports returns what each line imports, or "".
func (m *merger) imports(lines []string) []string {
	names := make([]string, len(lines))
	for i, line := range lines {
		names[i] = m.Language.ImportOf(line)
	}
	return names
}

// adaptedImport returns what one of upstream's lines imports once it is adapted.
func (m *merger) adaptedImport(line string) string {
	if adapted := m.Adapted[line]; len(adapted) == 1 {
		line = adapted[0]
	}
	return m.Language.ImportOf(line)
}

// spelledImport returns what a line imports, as the target has it if it does.
func (m *merger) spelledImport(line string) string {
	if name := m.Language.ImportOf(line); m.importEdit().lines[name] != nil {
		return name
	}
	return m.adaptedImport(line)
}

// hasImport reports whether the target has a line's import where it serves, or
// one wildcard that stays and covers it. With more, a name may be ambiguous.
func (c *clash) hasImport(line string) bool {
	edit, name := c.importEdit(), c.spelledImport(line)
	if wildcard := lang.Wildcard(name); edit.lines[wildcard] != nil && !edit.removed[wildcard] && edit.wildcards == 1 {
		return true
	}
	lines := edit.lines[name]
	if lines == nil || c.Language.FreeImports || c.site == nil {
		return lines != nil
	}
	// Where order matters, no other code may stand between it and its place.
	for i := min(lines[0], c.at.Start); i < max(lines[0], c.at.Start); i++ {
		if edit.has[i] == "" && c.target.HasCode(i) && (lines[0] > i || c.Language.Preprocessed && !c.amidImports()) {
			return false
		}
	}
	return true
}

// isConditional reports whether the hunk shows its includes to be under an #if.
func (c *clash) isConditional() bool {
	old, at := c.hunk.Before, c.core().Old.Start
	if !old.Preprocessed {
		return false
	}
	if arm := old.Outline().ArmAt(at); arm != nil {
		return !old.IsGuard(arm.Body)
	}
	return slices.ContainsFunc(old.Outline().Flaws, func(flaw lang.Flaw) bool {
		return flaw.Lines.Start >= at && strings.HasPrefix(old.Key(flaw.Lines.Start), "#e")
	})
}
