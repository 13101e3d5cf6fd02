package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// An importEdit is what all the hunks of a file do to its imports.
type importEdit struct {
	has            []string // what each line of the target imports unconditionally, or ""
	removed, added map[string]bool
	drifted        bool // some change to them cannot go in as it is
}

// moves reports whether the patch only moves or respaces one of the target's imports.
func (e *importEdit) moves(name string) bool {
	return e.removed[name] && e.added[name] && slices.Contains(e.has, name)
}

// importEdit returns the file's, working it out on first use.
func (m *merger) importEdit() *importEdit {
	if m.imported != nil {
		return m.imported
	}
	e := &importEdit{has: text.Imports(m.Language, m.target.lines), removed: map[string]bool{}, added: map[string]bool{}}
	for i, h := range m.hunks {
		for _, c := range m.clashes(h, m.sites[i].usable()) {
			for side, set := range []map[string]bool{e.removed, e.added} {
				lines, _ := m.rename([][]string{c.removed(), c.added()}[side])
				for _, name := range filled(m.imports(lines)) {
					set[name], e.drifted = true, e.drifted || !c.untouched()
				}
			}
		}
	}
	m.imported = e
	return e
}

// mergeImports merges a change of nothing but imports or includes as a set,
// in the target's own order. An import that the patch only moves stays put.
func mergeImports(c *clash) *resolution {
	removedLines, _ := c.rename(filled(c.removed()))
	addedLines, renamed := c.rename(filled(c.added()))
	removed, added := c.imports(removedLines), c.imports(addedLines)
	if len(removed)+len(added) == 0 || slices.Contains(removed, "") || slices.Contains(added, "") {
		return nil
	}
	edit := c.importEdit()
	asSet := func(name string) bool {
		return edit.moves(name) && edit.drifted || edit.added[name] && !edit.removed[name] && slices.Contains(edit.has, name)
	}
	if c.untouched() && (len(removed) > 0 || c.keepsNeighbours()) && !slices.ContainsFunc(slices.Concat(removed, added), asSet) || c.Language == text.C && c.conditional() {
		return nil
	}
	ordered := c.Language != text.Java // so where an import stands can matter
	if ordered && (c.untouched() && !c.amidImports() || slices.ContainsFunc(slices.Concat(removed, added), edit.moves)) {
		return nil
	}
	r := &resolution{notes: renamed}
	for _, name := range removed {
		line := slices.Index(edit.has, name)
		if slices.Contains(edit.has[line+1:], name) || line < 0 && c.site != nil && slices.Contains(c.imports(c.ours()), name) {
			return nil // it is there twice, or only under a condition
		}
		if line >= 0 && !edit.moves(name) {
			r.add(c.write(oneLine(line), nil))
		}
	}
	for i, name := range added {
		if c.hasImport(addedLines[i]) || edit.removed[name] && edit.drifted && c.Language == text.Java && !c.mentions(name) {
			continue
		}
		group := c.importGroup(name)
		line, alone := text.ImportPlace(c.Language, c.target.slice(group), name), group == c.target.all()
		if line < 0 || alone && c.Language == text.Python && c.site != nil && !text.MustLead(name) {
			return nil
		}
		r.add(c.write(text.Point(group.Start+line), addedLines[i:i+1]))
		if ordered && alone && !c.amidImports() {
			r.notes = append(r.notes, look(KindImports, line, "the import is placed by its name, though upstream has it after other code")...)
		}
	}
	r.notes = append(r.notes, Note{Kind: KindImports, Text: "imports merged as a set"})
	for i := range r.notes {
		if r.notes[i].Line = c.at.Start; len(r.splices) > 0 {
			r.notes[i].Line = r.splices[0].At.Start
		}
	}
	return r
}

// amidImports reports whether the hunk shows an import or a comment right above
// the clash, as at the head of a file.
func (c *clash) amidImports() bool {
	above := filled(c.hunk.old.lines[:c.core().Old.Start])
	if len(above) == 0 {
		return true
	}
	last := text.Trim(above[len(above)-1])
	isGuard := strings.HasPrefix(last, "#define") && len(strings.Fields(last)) == 2
	return text.ImportOf(c.Language, last) != "" || text.IsComment(c.Language, last) || strings.HasSuffix(last, `"""`) || isGuard
}

// importGroup returns the target's run of imports that has the nearest of
// those that upstream groups with name, or else the whole target.
func (c *clash) importGroup(name string) text.Span {
	lines, _ := c.rename(c.hunk.new.lines)
	theirs, has := c.imports(lines), c.importEdit().has
	own := slices.Index(theirs, name)
	group := runAround(theirs, own)
	for distance := 1; distance < group.Len(); distance++ {
		for _, i := range []int{own - distance, own + distance} {
			if group.Start <= i && i < group.End && slices.Contains(has, theirs[i]) {
				return runAround(has, slices.Index(has, theirs[i]))
			}
		}
	}
	return c.target.all()
}

// runAround returns the run of names that are not empty around index i.
func runAround(names []string, i int) text.Span {
	run := oneLine(i)
	for run.Start > 0 && names[run.Start-1] != "" {
		run.Start--
	}
	for run.End < len(names) && names[run.End] != "" {
		run.End++
	}
	return run
}

// mentions reports whether the target or the patch's code has an imported
// class's simple name.
func (m *merger) mentions(class string) bool {
	name := class[strings.LastIndexByte(class, '.')+1:]
	uses := func(line string) bool { return strings.Contains(line, name) && text.ImportOf(m.Language, line) == "" }
	return name == "*" || slices.ContainsFunc(m.target.lines, uses) ||
		slices.ContainsFunc(m.hunks, func(h *hunk) bool { return slices.ContainsFunc(h.new.lines, uses) })
}

// imports returns what each line imports, or "".
func (m *merger) imports(lines []string) []string {
	names := make([]string, len(lines))
	for i, line := range lines {
		names[i] = text.ImportOf(m.Language, line)
	}
	return names
}

// hasImport reports whether the target has a line's import in any spelling, or
// a wildcard that stays and covers it.
func (c *clash) hasImport(line string) bool {
	edit := c.importEdit()
	for _, spell := range c.spellings() {
		for _, name := range filled(c.imports(spell([]string{line}))) {
			wildcard := text.Wildcard(name)
			if slices.Contains(edit.has, name) || slices.Contains(edit.has, wildcard) && !edit.removed[wildcard] {
				return true
			}
		}
	}
	return false
}

// conditional reports whether the hunk shows its includes to be under an #if.
func (c *clash) conditional() bool {
	directive := func(line string) string {
		word, _, _ := strings.Cut(strings.TrimPrefix(text.Squeeze(text.C, line), "#"), " ")
		return word
	}
	core := c.core().Old
	for _, line := range slices.Backward(c.hunk.old.lines[:core.Start]) {
		if word := directive(line); word == "endif" || word == "define" {
			break
		} else if strings.HasPrefix(line, "#") && (strings.HasPrefix(word, "if") || strings.HasPrefix(word, "el")) {
			return true
		}
	}
	for _, line := range c.hunk.old.lines[core.End:] {
		if word := directive(line); strings.HasPrefix(word, "if") {
			break
		} else if strings.HasPrefix(line, "#") && (strings.HasPrefix(word, "endif") || strings.HasPrefix(word, "el")) {
			return true
		}
	}
	return false
}
