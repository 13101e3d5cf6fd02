// Package jtreg knows the tests of OpenJDK's harness: which classes one can see,
// and which of its tags the target's suite would refuse.
package jtreg

import (
	"maps"
	"slices"
	"strings"

	"backport/internal/audit"
	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/repair"
	"backport/internal/text"
	"backport/rules"
)

// Classpath narrows a Java file's classpath to what it sees as a test, if it is one.
func Classpath(tree lang.Tree, f *lang.File, classpath lang.Classpath) lang.Classpath {
	if t := read(tree, f); t != nil {
		classpath.Roots, classpath.Hides = slices.Concat(classpath.Roots, t.paths), t.isTestCode
	}
	return classpath
}

// A ported is a test that a port has changed.
type ported struct {
	*test
	*lang.Program
	change *audit.File
	file   *lang.File
	fixes  map[int]repair.Fix
}

func open(program *lang.Program, change *audit.File) *ported {
	t := read(program, change.After)
	if t == nil {
		return nil
	}
	return &ported{t, program, change, change.After, map[int]repair.Fix{}}
}

// Correct points a test's added imports and tags at the target's libraries, and
// takes out what its suite does not know.
func Correct(j repair.Job) (fixes []repair.Fix) {
	p := open(j.After, j.File)
	if p == nil {
		return nil
	}
	p.correctLibraries(p.missingClasses())
	p.correctPackage()
	p.correctKeys()
	p.correctRequirements()
	for _, line := range slices.Sorted(maps.Keys(p.fixes)) {
		fixes = append(fixes, p.fixes[line])
	}
	return fixes
}

// Check returns a look for each added tag that makes jtreg refuse a test.
func Check(program *lang.Program, change *audit.File) (looks []note.Note) {
	p := open(program, change)
	if p == nil {
		return nil
	}
	lacks := func(line int, what string) {
		if change.IsAdded(line) {
			looks = append(looks, note.Note{Kind: note.Build, Line: line, Text: "the target has no " + what, Wants: text.Brief(p.file.Lines[line]), Look: true})
		}
	}
	for _, lib := range p.libraries {
		if lib.dir == "" {
			lacks(lib.line, "test library "+lib.name)
		}
	}
	for _, use := range p.uses() {
		isTag := !p.file.HasCode(use.line)
		if use.isPackage() && isTestPackage(use.class) && p.mustHave(use.class) && !p.hasDir(use.class) {
			lacks(use.line, "package "+use.class+" that this test can see")
		} else if isTag && !use.isPackage() && p.isMissing(use.class) && !text.HasWord(p.file.Text, "class "+use.class) {
			lacks(use.line, "class "+use.class+" that this test can see")
		}
	}
	for _, r := range p.unknownRequirements() {
		if lacks(r.line, "@requires property "+r.property); change.IsAdded(r.line) {
			looks[len(looks)-1].Rule = rules.WarnOfRequires
		}
	}
	return looks
}

// A use is a class or a package that a test imports, or names in a tag.
type use struct {
	line  int
	class string
}

func (u use) isPackage() bool { class, _ := lang.TopClass(u.class); return class == "" }

func (p *ported) uses() (uses []use) {
	add := func(line int, name string) {
		name = strings.TrimSuffix(name, ".*")
		if class, _ := lang.TopClass(name); class != "" {
			name = class
		}
		uses = append(uses, use{line, name})
	}
	for _, ref := range p.file.Outline().Refs {
		if ref.Kind == lang.ImportPath {
			add(ref.Line, ref.Name)
		}
	}
	for _, t := range p.tags {
		for _, word := range t.words {
			class, _ := lang.TopClass(word.text)
			isName := strings.Trim(word.text, ".*") != "" && !strings.ContainsAny(word.text, `/=:-$"`)
			if isName && (t.name == "@build" && (class == word.text || strings.HasSuffix(word.text, ".*")) || t.name == "@run" && strings.Count(class, ".") >= 2) {
				add(word.line, word.text)
			}
		}
	}
	return uses
}

func (p *ported) mustHave(class string) bool {
	provides := p.ClasspathOf(p.file).Provides
	return provides == nil || provides(class) || lang.PackageOf(class) == ""
}

func (p *ported) isMissing(class string) bool {
	return p.mustHave(class) && p.FindClass(p.file, class) == ""
}

// missingClasses returns the uses that the port brought or took the library of.
func (p *ported) missingClasses() []use {
	return slices.DeleteFunc(p.uses(), func(u use) bool {
		matters := p.change.IsAdded(u.line) || p.change.IsAdded(p.libraryLine)
		return !matters || u.isPackage() || lang.PackageOf(u.class) == "" && !p.file.HasCode(u.line) || !p.isMissing(u.class)
	})
}

// line returns a line of the test as the fixes so far leave it.
func (p *ported) line(i int) string {
	if fix, ok := p.fixes[i]; ok {
		return text.Join(fix.Lines)
	}
	return p.file.Lines[i]
}

func (p *ported) replace(line int, with, why string, look bool) {
	if earlier, ok := p.fixes[line]; ok {
		look = look || earlier.Notes[0].Look
	}
	p.fixes[line] = repair.Replace(p.file, line, with, why, look)
}

// replaceWord replaces one word of a tag, and removes the tag's line if that
// leaves it empty.
func (p *ported) replaceWord(line int, word string, with []string, why string, look bool) {
	for _, after := range []string{" ", "\t", "\r", "\n"} {
		if before, rest, ok := strings.Cut(p.line(line), " "+word+after); ok {
			edited := strings.Join(slices.Concat([]string{before}, with), " ") + after + rest
			if left := strings.Trim(edited, " \t\r\n*"); left == "" || left == "@library" || left == "@key" {
				edited = ""
			}
			p.replace(line, edited, why, look)
			return
		}
	}
}
