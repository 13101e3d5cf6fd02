package linkage

import (
	"path"
	"slices"
	"strings"

	"backport/internal/text"
)

// correct points the added imports at the target's classes, and keeps or adds
// the imports that the merged code needs.
func (u *unit) correct() []Fix {
	var missing []javaImport
	for _, imported := range u.references() {
		matters := u.Added[imported.line] || u.test != nil && u.Added[u.test.libraryLine]
		if matters && !imported.isPackage() && !u.isForeign(imported.class) && u.find(imported.class) == "" {
			missing = append(missing, imported)
		}
	}
	fixes := map[int]Fix{}
	if u.test != nil {
		missing = u.correctLibraries(missing, fixes)
		u.correctKeys(fixes)
	}
	for _, imported := range missing {
		if u.Added[imported.line] {
			u.correctPackage(imported, fixes)
		}
	}
	u.correctOwnPackage(fixes)
	var all []Fix
	for line := range u.Lines {
		if fix, ok := fixes[line]; ok {
			all = append(all, fix)
		}
	}
	return append(all, u.neededImports()...)
}

// respell replaces a class's name in every added line.
func (u *unit) respell(imported javaImport, class string, look bool, fixes map[int]Fix) {
	for i, line := range u.Lines {
		if fix, ok := fixes[i]; ok {
			line = fix.Text
		}
		if !u.Added[i] || class == imported.class || !text.HasWord(line, imported.class) {
			continue
		}
		fix := Fix{Line: i, Text: strings.ReplaceAll(line, imported.class, class), Why: "the target has this class in another package", Look: look}
		if i == imported.line && text.ImportOf(text.Java, line) != "" && imported.member == "" && !imported.all && u.sees(class) {
			fix.Text = ""
		}
		fixes[i] = fix
	}
}

// sees reports whether the unit can name a class with no further import.
func (u *unit) sees(class string) bool {
	return packageOf(class) == "" || packageOf(class) == u.pkg || slices.ContainsFunc(u.imports, func(i javaImport) bool {
		return i.class == class && i.member == "" && !i.all || i.class == packageOf(class)
	})
}

// correctPackage corrects an import whose package differs from that of the
// tree's class in one element, as "jakarta.el" does from "javax.el". A library
// can have such a name too, so the files nearby must not use it.
func (u *unit) correctPackage(imported javaImport, fixes map[int]Fix) {
	homes := slices.DeleteFunc(u.homes(imported.class), func(h home) bool { return differingElement(h.class, imported.class) < 0 })
	if len(homes) == 0 || slices.ContainsFunc(homes, func(h home) bool { return h.class != homes[0].class }) {
		return
	}
	depth := max(differingElement(homes[0].class, imported.class), 1) + 1
	prefix := func(class string) []string {
		return []string{" " + strings.Join(strings.Split(class, ".")[:depth], ".") + "."}
	}
	theirs, ours := prefix(imported.class), prefix(homes[0].class)
	kept := func(prefix string) bool {
		return slices.ContainsFunc(u.imports, func(i javaImport) bool { return !u.Added[i.line] && strings.HasPrefix(" "+i.class, prefix) })
	}
	if kept(theirs[0]) || u.hasPackage(packageOf(imported.class)) {
		return
	}
	if kept(ours[0]) {
		u.respell(imported, homes[0].class, false, fixes)
	} else if custom := u.poll(u.Path, [][]string{theirs, ours}); custom != 0 {
		u.respell(imported, homes[0].class, custom < 0, fixes)
	}
}

// differingElement returns the index of the only element in which two class
// names differ, or -1. The package's last element must agree.
func differingElement(a, b string) int {
	x, y := strings.Split(a, "."), strings.Split(b, ".")
	found := -1
	for i := 0; len(x) == len(y) && len(x) > 2 && i < len(x); i++ {
		if x[i] != y[i] && found >= 0 {
			return -1
		} else if x[i] != y[i] {
			found = i
		}
	}
	if found >= len(x)-2 {
		return -1
	}
	return found
}

// hasPackage reports whether a known root holds files of the package.
func (u *unit) hasPackage(pkg string) bool {
	return slices.ContainsFunc(u.roots, func(root string) bool {
		return slices.ContainsFunc(u.Tree.List(path.Join(root, slashed(pkg))), func(file string) bool { return !u.Tree.Touched(file) })
	})
}

// correctOwnPackage makes an added package clause agree with the file's place.
func (u *unit) correctOwnPackage(fixes map[int]Fix) {
	line := slices.IndexFunc(u.Lines, func(line string) bool { _, ok := declaredPackage(line); return ok })
	if _, inPlace := rootOf(u.Path, u.pkg); line < 0 || !u.Added[line] || inPlace || u.test != nil {
		return
	}
	dirs := strings.Split(path.Dir(u.Path), "/")
	pkg, sure := strings.Join(dirs[max(len(dirs)-strings.Count(u.pkg, ".")-1, 0):], "."), false
	fits := differingElement(pkg+".X", u.pkg+".X") >= 0
	siblings := u.Tree.List(path.Dir(u.Path))
	if at := slices.IndexFunc(siblings, func(name string) bool { return path.Ext(name) == ".java" && !u.Tree.Touched(name) }); at >= 0 {
		custom := PackageIn(u.Tree.Content(siblings[at]))
		_, inPlace := rootOf(u.Path, custom)
		pkg, sure, fits = custom, fits && custom == pkg, inPlace && custom != ""
	}
	if fits {
		fixes[line] = Fix{Line: line, Text: strings.Replace(u.Lines[line], u.pkg, pkg, 1), Why: "the file is in another package here", Look: !sure}
	}
}
