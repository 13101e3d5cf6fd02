package jtreg

import (
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
)

// correctPackage gives a new test the package of its directory, or none, if it
// lands where its own does not fit. jtreg looks for the class that a tag names by
// its package, so the tags follow.
func (p *ported) correctPackage() {
	old := p.file.DeclaredPackage()
	line := slices.IndexFunc(p.file.Lines, func(line string) bool { return strings.HasPrefix(line, "package "+old+";") })
	if _, fits := p.file.Root(); fits || line < 0 || p.change.Before.Text != "" || p.change.New == nil {
		return
	}
	if _, fitted := p.change.New.Root(); !fitted {
		return
	}
	class := strings.TrimSuffix(path.Base(p.file.Path), ".java")
	statement, name := "", class
	if custom := p.siblingsPackage(); custom != "" {
		statement, name = strings.Replace(p.file.Lines[line], old, custom, 1), custom+"."+class
	}
	const why = "the test is in another directory here, so it takes its neighbours' package"
	p.replace(line, statement, why, false)
	for i := range p.file.Lines {
		if !p.file.HasCode(i) && strings.Contains(p.line(i), old+"."+class) {
			p.replace(i, strings.ReplaceAll(p.line(i), old+"."+class, name), why, false)
		}
	}
}

// siblingsPackage returns the package of a test beside this one, if it fits the directory.
func (p *ported) siblingsPackage() string {
	for _, name := range p.List(path.Dir(p.file.Path)) {
		if lang.Of(name) == lang.Java && !p.Changed(name) {
			if _, fits := p.File(name).Root(); fits {
				return p.File(name).DeclaredPackage()
			}
		}
	}
	return ""
}
