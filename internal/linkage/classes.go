package linkage

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"backport/internal/text"
	"backport/rules"
)

// A unit is a Java file, with the places where it finds classes.
type unit struct {
	Linker
	File
	pkg      string
	imports  []javaImport
	mentions []javaImport // the qualified names on added lines
	roots    []string     // directories in which packages start
	test     *jtregTest
}

// A javaImport is an import statement.
type javaImport struct {
	line   int
	class  string // the top-level class, qualified; for a wildcard of a package, that
	member string // what is imported from the class, if anything
	all    bool   // it ends in ".*"
}

func parseImport(line int, name string) javaImport {
	imported := javaImport{line: line}
	name, imported.all = strings.CutSuffix(strings.TrimPrefix(name, "static "), ".*")
	parts := strings.Split(name, ".")
	if at := slices.IndexFunc(parts, isCapitalised); at >= 0 && at+1 < len(parts) {
		name, imported.member = strings.Join(parts[:at+1], "."), parts[len(parts)-1]
	}
	imported.class = name
	return imported
}

// qualifiedNames returns the classes that a line of code or a test's tag names
// with their package.
func qualifiedNames(line int, source string) (names []javaImport) {
	isProse := func(word string) bool { return word != "*" && !strings.Contains(word, ".") }
	isTag := strings.Contains(source, "@build") || strings.Contains(source, "@run")
	if strings.Count(source, ".") < 2 || text.IsComment(text.Java, source) && !isTag && slices.ContainsFunc(strings.Fields(source), isProse) {
		return nil // a comment line of nothing but names continues a tag
	}
	var unquoted strings.Builder
	for i, part := range strings.Split(source, `"`) {
		if i%2 == 0 {
			unquoted.WriteString(part + " ")
		}
	}
	isBreak := func(r rune) bool {
		return r != '.' && r != '*' && r != '-' && (r >= utf8.RuneSelf || !text.IsWordByte(byte(r)))
	}
	for _, word := range strings.FieldsFunc(unquoted.String(), isBreak) {
		parts := strings.Split(word, ".")
		if at := slices.IndexFunc(parts, isCapitalised); at >= 2 && parts[0] != "" && parts[at] != strings.ToUpper(parts[at]) {
			names = append(names, parseImport(line, strings.Join(parts[:min(at+2, len(parts))], ".")))
		} else if at < 0 && strings.HasSuffix(word, ".*") && len(parts) > 2 {
			names = append(names, parseImport(line, word))
		}
	}
	return names
}

func (i javaImport) isPackage() bool { return !isCapitalised(simpleName(i.class)) }

// brings returns the name that the import makes usable, or "" for a wildcard.
func (i javaImport) brings() string {
	if i.all {
		return ""
	}
	return cmp.Or(i.member, simpleName(i.class))
}

func isCapitalised(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

func simpleName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

func packageOf(class string) string { return class[:max(strings.LastIndexByte(class, '.'), 0)] }

func slashed(name string) string { return strings.ReplaceAll(name, ".", "/") }

// declaredPackage returns the package that a line declares.
func declaredPackage(line string) (string, bool) {
	rest, ok := strings.CutPrefix(line, "package ")
	name, _, ended := strings.Cut(rest, ";")
	return text.Trim(name), ok && ended
}

// rootOf returns the directory in which the package of a source file starts.
func rootOf(file, pkg string) (string, bool) {
	dir, inPlace := strings.CutSuffix("/"+path.Dir(file), path.Join("/", slashed(pkg)))
	if pkg == "" {
		return path.Dir(file), true
	}
	return path.Join(".", dir), inPlace
}

func (l Linker) java(f File) *unit {
	u := &unit{Linker: l, File: f}
	for i, line := range f.Lines {
		if name := text.ImportOf(text.Java, line); name != "" {
			u.imports = append(u.imports, parseImport(i, name))
		} else if pkg, ok := declaredPackage(line); ok && u.pkg == "" {
			u.pkg = pkg
		} else if f.Added[i] {
			u.mentions = append(u.mentions, qualifiedNames(i, line)...)
		}
	}
	if root, ok := rootOf(f.Path, u.pkg); ok {
		u.roots = append(u.roots, root)
	}
	for _, classpath := range l.Classpaths {
		if classpath.Covers(f.Path) {
			u.roots = append(u.roots, classpath.Roots...)
		}
	}
	u.test = l.jtreg(f)
	return u
}

// isProvided reports whether a rule says that the tree must have the class.
func (u *unit) isProvided(class string) bool {
	return slices.ContainsFunc(u.Classpaths, func(c *rules.Classpath) bool { return c.Covers(u.Path) && c.Provides(class) })
}

// references returns the imports, and the qualified names that rules say the
// tree must have.
func (u *unit) references() []javaImport {
	unknown := func(i javaImport) bool { return !u.isProvided(i.class) }
	return slices.Concat(u.imports, slices.DeleteFunc(slices.Clone(u.mentions), unknown))
}

// isForeign reports whether a class is known to come from outside the tree.
func (u *unit) isForeign(class string) bool {
	if slices.ContainsFunc(u.Classpaths, func(c *rules.Classpath) bool { return c.Covers(u.Path) && len(c.Packages) > 0 }) {
		return !u.isProvided(class)
	}
	return strings.HasPrefix(class, "java.")
}

// near returns a class's source file, if it is under a known root.
func (u *unit) near(class string) string {
	roots := u.roots
	if u.test != nil {
		roots = slices.Concat(roots, u.test.paths)
	}
	for _, root := range roots {
		if file := path.Join(root, slashed(class)+".java"); u.Tree.Exists(file) {
			return file
		}
	}
	return ""
}

// find returns the source file of a class that the unit can see, or "".
func (u *unit) find(class string) string {
	if file := u.near(class); file != "" || u.isForeign(class) {
		return file
	}
	for _, file := range u.Tree.Named(simpleName(class) + ".java") {
		hidden := u.test != nil && u.test.isTestCode(file) // a test sees only its libraries
		if strings.HasSuffix("/"+file, "/"+slashed(class)+".java") && !hidden {
			return file
		}
	}
	return ""
}

// resolve returns the source file of a type that the unit names, or "".
func (u *unit) resolve(name string) string {
	var packages []string
	for _, imported := range u.imports {
		switch {
		case imported.brings() == name && imported.member == "":
			return u.find(imported.class)
		case imported.brings() == name:
			return ""
		case imported.isPackage():
			packages = append(packages, imported.class)
		}
	}
	if file := path.Join(path.Dir(u.Path), name+".java"); u.Tree.Exists(file) {
		return file
	}
	for _, pkg := range slices.Concat([]string{u.pkg}, packages, []string{"java.lang"}) {
		if file := u.near(pkg + "." + name); file != "" {
			return file
		}
	}
	return ""
}

// PackageIn returns the package that Java source declares.
func PackageIn(source string) string {
	for line := range strings.Lines(source) {
		if pkg, ok := declaredPackage(line); ok {
			return pkg
		}
	}
	return ""
}

// A home is a source file that could stand for a missing class.
type home struct {
	class, root string
}

// homes returns the classes of the tree that have the same simple name.
func (u *unit) homes(class string) (homes []home) {
	for _, file := range u.Tree.Named(simpleName(class) + ".java") {
		found := home{class: strings.TrimPrefix(PackageIn(u.Tree.Content(file))+"."+simpleName(class), ".")}
		var inPlace bool
		if found.root, inPlace = rootOf(file, packageOf(found.class)); inPlace {
			homes = append(homes, found)
		}
	}
	return homes
}
