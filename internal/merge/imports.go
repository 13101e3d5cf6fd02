package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// mergeImports merges a change of nothing but imports or includes as a set,
// in the target's own order.
func mergeImports(c *clash) *resolution {
	removedLines, _ := c.rename(filled(c.removed()))
	addedLines, renamed := c.rename(filled(c.added()))
	removed, added := c.imports(removedLines), c.imports(addedLines)
	if len(removed)+len(added) == 0 || slices.Contains(removed, "") || slices.Contains(added, "") {
		return nil
	}
	has := c.imports(c.target.lines)
	duplicate := func(name string) bool { return slices.Contains(has, name) && !slices.Contains(removed, name) }
	if c.untouched() && (c.Language == text.C || !slices.ContainsFunc(added, duplicate) || c.movesImports(added)) {
		return nil
	}
	if c.Language == text.C && c.conditional() {
		return nil
	}
	r := &resolution{notes: renamed}
	for _, name := range removed {
		if line := slices.Index(has, name); line >= 0 && !slices.Contains(added, name) && !c.keepsImport(name, true) {
			r.add(c.write(oneLine(line), nil))
		}
	}
	for i, name := range added {
		if c.hasImport(has, removed, addedLines[i]) || c.keepsImport(name, false) {
			continue
		}
		line := text.ImportPlace(c.Language, c.target.lines, name)
		if line < 0 {
			return nil
		}
		r.add(c.write(point(line), addedLines[i:i+1]))
	}
	r.notes = append(r.notes, Note{Kind: KindImports, Text: "imports merged as a set"})
	for i := range r.notes {
		if r.notes[i].Line = c.at.Start; len(r.splices) > 0 {
			r.notes[i].Line = r.splices[0].At.Start
		}
	}
	return r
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
func (c *clash) hasImport(has, removed []string, line string) bool {
	for _, spell := range c.spellings() {
		for _, name := range c.imports(spell([]string{line})) {
			wildcard := name[:strings.LastIndexByte(name, '.')+1] + "*"
			if name != "" && slices.Contains(has, name) ||
				slices.Contains(has, wildcard) && !slices.Contains(removed, wildcard) && !c.anyHunkRemoves(wildcard) {
				return true
			}
		}
	}
	return false
}

// keepsImport reports whether the patch merely moves an import that the target
// has. Then its removal and its addition are both skipped.
func (c *clash) keepsImport(name string, removing bool) bool {
	if removing {
		return c.anyHunkAdds(name)
	}
	return c.anyHunkRemoves(name) && slices.Contains(c.imports(c.target.lines), name)
}

func (c *clash) movesImports(added []string) bool {
	return slices.ContainsFunc(added, c.anyHunkRemoves)
}

func (m *merger) anyHunkRemoves(name string) bool {
	return slices.ContainsFunc(m.hunks, func(h *hunk) bool {
		return slices.Contains(m.imports(h.old.lines), name) && slices.ContainsFunc(h.changes, func(change text.Edit) bool {
			return slices.Contains(m.imports(h.old.slice(change.Old)), name)
		})
	})
}

func (m *merger) anyHunkAdds(name string) bool {
	return slices.ContainsFunc(m.hunks, func(h *hunk) bool {
		return slices.ContainsFunc(h.changes, func(change text.Edit) bool {
			return slices.Contains(m.imports(h.new.slice(change.New)), name)
		})
	})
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
