package jtreg

import (
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/repair"
	"backport/internal/text"
)

// correctLibraries finds the missing classes in the suite's libraries, and
// puts those in place of the libraries that do not exist.
func (p *ported) correctLibraries(missing []use) {
	var needed []string
	left := 0
	for _, u := range missing {
		home, sure, ok := p.chooseHome(u, missing)
		if !ok {
			left++
			continue
		}
		p.respell(u, home.Class, !sure || !isTestPackage(lang.PackageOf(u.class)))
		if name, _ := p.nameOf(home.Root); !slices.Contains(p.paths, home.Root) {
			needed, p.paths = append(needed, name), append(p.paths, home.Root)
		}
	}
	if left > 0 && len(needed) == 0 {
		return
	}
	explained := len(missing) > 0 // by the classes that were found elsewhere, for one library
	for i, lib := range p.libraries {
		useless := lib.dir == "" || len(needed) > 0 && left == 0 && p.isUnused(lib)
		takesNeeded := i == len(p.libraries)-1 && len(needed) > 0
		if !p.change.IsAdded(lib.line) || !useless && !takesNeeded {
			continue
		}
		if !useless {
			needed = slices.Insert(needed, 0, lib.name)
		}
		why := "the target keeps these test classes in another library"
		if !explained { // the test may use the library without an import
			why = "the target has no library " + lib.name + ", and no import needs it"
		}
		p.replaceWord(lib.line, lib.name, needed, why, !explained)
		needed, explained = nil, false
	}
}

// respell replaces a class's name in the added line that has it.
func (p *ported) respell(u use, class string, look bool) {
	if !p.change.IsAdded(u.line) || class == u.class || !text.HasWord(p.line(u.line), u.class) {
		return
	}
	line := strings.ReplaceAll(p.line(u.line), u.class, class)
	move := lang.Move{Why: "the target has this class in another package", Sure: !look, Needless: p.file.ImportOf(line) == class && p.file.Sees(class)}
	p.fixes[u.line] = repair.Repoint(p.file, u.line, line, move)
}

// isTestPackage reports whether a package's name says that it serves tests.
func isTestPackage(pkg string) bool {
	return strings.Contains(pkg, "test") || strings.Contains(pkg, "jtreg")
}

func dirOf(pkg string) string { return strings.ReplaceAll(pkg, ".", "/") }

// hasDir reports whether a library of the test holds a package.
func (p *ported) hasDir(pkg string) bool {
	return slices.ContainsFunc(p.paths, func(dir string) bool { return p.Exists(path.Join(dir, dirOf(pkg))) })
}

// isUnused reports whether a library of packages supplies nothing that the test uses.
func (p *ported) isUnused(lib library) bool {
	has := func(name string) bool { return p.Exists(path.Join(lib.dir, name)) }
	supplies := func(u use) bool { return has(dirOf(u.class)) || has(lang.SourceOf(u.class)) }
	holdsPackage := func(u use) bool { return has(dirOf(lang.PackageOf(lang.PackageOf(u.class)))) }
	isNamed := func(file string) bool { return text.HasWord(p.file.Text, strings.TrimSuffix(path.Base(file), ".java")) }
	uses := p.uses()
	return !slices.ContainsFunc(uses, supplies) && slices.ContainsFunc(uses, holdsPackage) && !slices.ContainsFunc(p.List(lib.dir), isNamed)
}

// chooseHome picks the library class that stands for a missing one: one that
// the test sees already, the only one, or the one that the tests nearby use.
func (p *ported) chooseHome(u use, missing []use) (home lang.Namesake, sure, ok bool) {
	isHidden := func(n lang.Namesake) bool { return !slices.Contains(p.paths, n.Root) }
	mayAddLibrary := p.change.IsAdded(p.libraryLine) && len(p.libraries) > 0
	homes := slices.DeleteFunc(p.Namesakes(u.class), func(n lang.Namesake) bool {
		_, isLibrary := p.nameOf(n.Root)
		return isHidden(n) && (!isLibrary || !mayAddLibrary) || !p.change.IsAdded(u.line) && n.Class != u.class
	})
	if seen := slices.DeleteFunc(slices.Clone(homes), isHidden); len(seen) > 0 {
		homes = seen
	}
	if len(homes) < 2 {
		return append(homes, home)[0], true, len(homes) == 1
	}
	const familyDepth = 3 // as in jdk.test.lib
	imports := make([]string, len(homes))
	for i, n := range homes {
		imports[i] = "import " + strings.Join(strings.Split(n.Class, ".")[:min(strings.Count(n.Class, "."), familyDepth)], ".") + "."
	}
	if custom := p.Poll(p.file.Path, imports); custom >= 0 {
		return homes[custom], true, true
	}
	// The library that has the most of the missing classes, then the one with the most files.
	rank := func(n lang.Namesake) []int {
		covered := 0
		for _, other := range missing {
			if slices.ContainsFunc(p.Namesakes(other.class), func(o lang.Namesake) bool { return o.Root == n.Root }) {
				covered++
			}
		}
		return []int{covered, len(p.List(path.Join(n.Root, dirOf(lang.PackageOf(n.Class)))))}
	}
	slices.SortStableFunc(homes, func(a, b lang.Namesake) int { return slices.Compare(rank(b), rank(a)) })
	return homes[0], rank(homes[0])[0] > rank(homes[1])[0], true
}
