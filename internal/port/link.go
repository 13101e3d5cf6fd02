package port

import (
	"slices"
	"strings"

	"backport/internal/linkage"
	"backport/internal/merge"
	"backport/internal/text"
)

func (p *porter) linker() linkage.Linker {
	return linkage.Linker{Tree: p.files, Classpaths: p.Rules.Classpaths}
}

func (d *draft) linkable() linkage.File {
	f := linkage.File{Path: d.path, Lines: d.lines, Added: make([]bool, len(d.lines)), Removed: d.removed, Upstream: d.upstream}
	for i, owner := range d.owners {
		f.Added[i] = owner != nil
	}
	return f
}

// link corrects the imports, includes and test libraries of the added text.
func (p *porter) link(d *draft) {
	var edits, imports []edit
	for _, fix := range p.linker().Correct(d.linkable()) {
		owner := d.ownerNear(fix.Line)
		note := Note{Kind: KindLink, Line: fix.Line + 1, Text: fix.Why, Has: text.Brief(fix.Text)}
		if fix.Insert {
			imports = append(imports, edit{merge.Splice{Lines: []string{text.Chomp(fix.Text) + d.ending()}}, owner})
		} else {
			note.Wants = text.Brief(d.lines[fix.Line])
			edits = append(edits, edit{merge.Splice{At: text.Span{Start: fix.Line, End: fix.Line + 1}, Lines: text.Lines(fix.Text)}, owner})
		}
		owner.note(note, fix.Look)
	}
	d.apply(edits)
	d.addImports(imports)
}

// checkLinks warns of what the added text refers to and the target lacks.
func (p *porter) checkLinks(d *draft) {
	for _, problem := range p.linker().Check(d.linkable()) {
		d.ownerNear(problem.Line).note(Note{Kind: KindBuild, Line: problem.Line + 1, Text: problem.Why, Wants: text.Brief(d.lines[problem.Line])}, true)
	}
}

// relink returns upstream's lines as link would correct them at a place in d.
func (p *porter) relink(d *draft, at text.Span, lines []string) []string {
	if !slices.ContainsFunc(lines, func(line string) bool { return text.ImportOf(d.language, line) != "" || strings.Contains(line, " @") }) {
		return lines
	}
	f := linkage.File{Path: d.path, Lines: slices.Concat(d.lines[:at.Start], lines, d.lines[at.End:])}
	f.Added = make([]bool, len(f.Lines))
	for i := range lines {
		f.Added[at.Start+i] = true
	}
	lines = slices.Clone(lines)
	for _, fix := range p.linker().Correct(f) {
		if !fix.Insert {
			lines[fix.Line-at.Start] = fix.Text
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}
