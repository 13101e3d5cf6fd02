package repair

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// Relocate points each added import or include that leads nowhere at the one
// place where the target has the thing, and a new file's package at its directory.
func Relocate(j Job) (fixes []Fix) {
	f := j.File.After
	if !f.ResolvesNames() {
		return nil
	}
	for ref := range j.addedRefs {
		if ref.Kind != lang.ImportPath || len(fixes) > 0 && fixes[len(fixes)-1].At.Start == ref.Line || j.After.Resolve(f, ref).State > lang.Unseen {
			continue
		}
		move, ok := j.After.Moved(f, ref)
		if !ok || !strings.Contains(f.Lines[ref.Line], move.From) {
			continue
		}
		fixes = append(fixes, Repoint(f, ref.Line, strings.Replace(f.Lines[ref.Line], move.From, move.To, 1), move))
	}
	if line, move, ok := j.After.OwnPackage(f); ok && j.File.IsAdded(line) {
		fixes = append(fixes, Replace(f, line, strings.Replace(f.Lines[line], move.From, move.To, 1), move.Why, !move.Sure))
	}
	return fixes
}

// Repoint returns the fix that replaces a line by a move, or removes it if it is
// an import that the file does not need.
func Repoint(f *lang.File, line int, with string, move lang.Move) Fix {
	if !move.Needless || f.ImportOf(with) == "" {
		return Replace(f, line, with, move.Why, !move.Sure)
	}
	fix := Replace(f, line, "", move.Why, !move.Sure)
	fix.Same = []string{with}
	return fix
}

// upstreamImport returns upstream's import of a name, if the patch shows it.
func (j Job) upstreamImport(name string) *lang.Decl {
	shown := []*lang.File{j.File.New}
	if j.File.New == nil {
		var lines []string
		for _, h := range j.File.Hunks {
			lines = append(lines, h.After.Lines...)
		}
		shown[0] = j.File.After.OnlyImports(lines)
	}
	for _, d := range shown[0].Outline().Decls {
		if d.Kind == lang.Import && d.Parent == nil && (d.Name == name || j.Upstream != nil && d.IsGuessed() && j.upstreamName(d) == name) {
			return d
		}
	}
	return nil
}

func (j Job) upstreamName(d *lang.Decl) string {
	if upstream := j.Upstream(); upstream != nil {
		return upstream.ImportedAs(d)
	}
	return j.After.ImportedAs(d)
}

// importFor returns an import that would bring in a name: upstream's, or the one
// that the file or another of the fix had in the target. It is nil if there is
// none that leads anywhere.
func (j Job) importFor(name string) *lang.Decl {
	candidates := []*lang.Decl{j.upstreamImport(name)}
	for _, f := range slices.Insert(slices.Clone(j.Files), 0, j.File) {
		if f.Before.Profile == j.File.After.Profile && text.HasWord(f.Before.Text, name) && (f == j.File || j.File.New == nil || !text.HasWord(j.File.New.Text, name)) {
			i := slices.IndexFunc(f.Before.Outline().Decls, func(d *lang.Decl) bool {
				return d.Kind == lang.Import && d.Parent == nil && j.Before.ImportedAs(d) == name
			})
			if i >= 0 {
				candidates = append(candidates, f.Before.Outline().Decls[i])
			}
		}
	}
	for _, d := range candidates {
		if d != nil && j.After.CanImport(j.File.After, d) {
			return d
		}
	}
	return nil
}

// addImports adds those that the merged code needs: the patch relies on an older
// one, or removes one that the target still uses.
func addImports(j Job) (fixes []Fix) {
	f, seen := j.File, map[string]bool{}
	add := func(statement string, line int, why string, look bool) {
		if !seen[statement] {
			n := note.Note{Kind: note.Link, Line: line, Text: why, Has: text.Brief(statement), Look: look}
			seen[statement], fixes = true, append(fixes, Fix{Import: statement, Notes: []note.Note{n}})
		}
	}
	for _, d := range f.Removed() {
		if d.Kind != lang.Import || d.Parent != nil || !j.After.CanImport(f.After, d) {
			continue
		}
		if ref := j.Stranded(f, d); ref != nil {
			add(d.Statement(), ref.Line, fmt.Sprintf("the import of %s stays, as the target still uses %s", d.Type, ref.Name), false)
		}
	}
	for _, u := range j.Unresolved(f) {
		if u.Selected || u.Kind == lang.ImportPath || u.Binding.Misfit != nil || seen[u.Name] {
			continue
		}
		seen[u.Name] = true
		why := "the added code needs an import for " + u.Name
		if d := j.importFor(u.Name); d != nil {
			// Where an import runs the module, one of the tree's own may close a cycle.
			add(d.Statement(), u.Line, why, f.After.Dynamic && j.After.IsOwn(f.After, d))
		} else if home := j.homeOf(u.Name); home != nil && home.Import != "" {
			add(home.Import, u.Line, why+", which the target has in "+home.Where, !home.Sure)
		} else if statement := j.movedImport(u.Name); statement != "" {
			add(statement, u.Line, why, false)
		}
	}
	return fixes
}

// movedImport returns upstream's import of a name, pointed at where the target
// surely has the thing; or "".
func (j Job) movedImport(name string) string {
	d := j.upstreamImport(name)
	if d == nil {
		return ""
	}
	move, ok := j.After.Moved(j.File.After, &lang.Ref{Name: d.Type, Kind: lang.ImportPath})
	if !ok || !move.Sure || move.Needless {
		return ""
	}
	return strings.Replace(d.Statement(), move.From, move.To, 1)
}

// pruneImports removes those that the port leaves unused, where that is an error.
func pruneImports(j Job) (fixes []Fix) {
	f := j.File.After
	if len(j.File.Edits()) == 0 {
		return nil
	}
	for _, d := range j.Unused(j.File) {
		if d.Kind == lang.Import && f.ImportOf(f.Lines[d.Line]) != "" {
			fixes = append(fixes, Replace(f, d.Line, "", "nothing uses the import of "+d.Type+" here", false))
		}
	}
	return fixes
}

// lead gives a new file the include that its siblings must have first, such as a
// precompiled header.
func lead(j Job) []Fix {
	f := j.File.After
	if j.File.Before.Text != "" {
		return nil
	}
	statement, sibling := j.After.LeadingImport(f)
	if statement == "" {
		return nil
	}
	n := note.Note{Kind: note.Link, Text: "the target's files start with this, as " + path.Base(sibling) + " does", Has: statement}
	return []Fix{{Import: statement, Notes: []note.Note{n}}}
}
