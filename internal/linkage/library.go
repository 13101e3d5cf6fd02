package linkage

import (
	"path"
	"slices"
	"strings"

	"backport/internal/text"
)

// correctLibraries finds the missing classes in the suite's libraries, and
// puts those in place of the libraries that do not exist. It returns the
// imports that are still missing.
func (u *unit) correctLibraries(missing []javaImport, fixes map[int]Fix) (left []javaImport) {
	t := u.test
	var needed []string
	for _, imported := range missing {
		found, sure, ok := u.chooseHome(imported, missing)
		if !ok {
			left = append(left, imported)
			continue
		}
		u.respell(imported, found.class, !sure || !isTestPackage(packageOf(imported.class)), fixes)
		if name, _ := t.nameOf(found.root); !slices.Contains(t.paths, found.root) {
			needed, t.paths = append(needed, name), append(t.paths, found.root)
		}
	}
	if len(left) > 0 && len(needed) == 0 {
		return left
	}
	explained := len(missing) > 0 // by the classes that were found elsewhere, for one library
	for _, lib := range t.libraries {
		useless := lib.dir == "" || len(needed) > 0 && len(left) == 0 && u.isUnused(lib)
		if u.Added[lib.line] && (useless || lib == t.libraries[len(t.libraries)-1] && len(needed) > 0) {
			if !useless {
				needed = slices.Insert(needed, 0, lib.name)
			}
			fix := Fix{Line: lib.line, Why: "the target keeps these test classes in another library"}
			if !explained { // the test may use the library without an import
				fix.Why, fix.Look = "the target has no library "+lib.name+", and no import needs it", true
			}
			u.replaceWord(fix, lib.name, needed, fixes)
			needed, explained = nil, false
		}
	}
	return left
}

// isTestPackage reports whether a package's name says that it serves tests.
func isTestPackage(pkg string) bool {
	return strings.Contains(pkg, "test") || strings.Contains(pkg, "jtreg")
}

// isUnused reports whether a library of packages supplies none of the imports.
func (u *unit) isUnused(lib library) bool {
	supplies := func(i javaImport) bool {
		return u.Tree.Exists(path.Join(lib.dir, slashed(i.class))) || u.Tree.Exists(path.Join(lib.dir, slashed(i.class)+".java"))
	}
	holdsPackage := func(i javaImport) bool {
		return u.Tree.Exists(path.Join(lib.dir, slashed(packageOf(packageOf(i.class)))))
	}
	loose := func(file string) bool {
		return text.HasWord(strings.Join(u.Lines, ""), strings.TrimSuffix(path.Base(file), ".java"))
	}
	return !slices.ContainsFunc(u.imports, supplies) && slices.ContainsFunc(u.imports, holdsPackage) && !slices.ContainsFunc(u.Tree.List(lib.dir), loose)
}

// chooseHome picks the library class that stands for a missing one: one that
// the test sees already, the only one, or the one that the tests nearby use.
func (u *unit) chooseHome(imported javaImport, missing []javaImport) (found home, sure, ok bool) {
	t := u.test
	visible := func(h home) bool { return slices.Contains(t.paths, h.root) }
	homes := slices.DeleteFunc(u.homes(imported.class), func(h home) bool {
		_, isLibrary := t.nameOf(h.root)
		return !visible(h) && (!isLibrary || !u.Added[t.libraryLine] || len(t.libraries) == 0) || !u.Added[imported.line] && h.class != imported.class
	})
	if seen := slices.DeleteFunc(slices.Clone(homes), func(h home) bool { return !visible(h) }); len(seen) > 0 {
		homes = seen
	}
	if len(homes) < 2 {
		return append(homes, home{})[0], true, len(homes) == 1
	}
	mentions := make([][]string, len(homes))
	for i, h := range homes {
		mentions[i] = []string{"import " + strings.Join(strings.SplitN(h.class, ".", 4)[:min(strings.Count(h.class, "."), 3)], ".") + "."}
	}
	if custom := u.poll(u.Path, mentions); custom >= 0 {
		return homes[custom], true, true
	}
	// The library that has the most of the missing classes, then the one with the most files.
	rank := func(h home) []int {
		covered := 0
		for _, other := range missing {
			if slices.ContainsFunc(u.homes(other.class), func(o home) bool { return o.root == h.root }) {
				covered++
			}
		}
		return []int{covered, len(u.Tree.List(path.Join(h.root, slashed(packageOf(h.class)))))}
	}
	slices.SortStableFunc(homes, func(a, b home) int { return slices.Compare(rank(b), rank(a)) })
	return homes[0], rank(homes[0])[0] > rank(homes[1])[0], true
}
