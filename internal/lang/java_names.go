package lang

import (
	"path"
	"slices"
	"strings"
)

// A Classpath says where a Java file finds classes, besides beside itself.
type Classpath struct {
	Roots []string // directories in which packages start
	// Provides, if set, tells the classes that must have a source file in the
	// tree. Any other that is not under a root then comes from outside.
	Provides func(class string) bool
	// Hides, if set, tells the files outside the roots that the file cannot see.
	Hides func(file string) bool
}

// SourceOf returns the path of a class's file below a root.
func SourceOf(class string) string { return strings.ReplaceAll(class, ".", "/") + ".java" }

// PackageOf returns a qualified class's package.
func PackageOf(class string) string { return class[:max(strings.LastIndexByte(class, '.'), 0)] }

// TopClass splits a qualified name after its top-level class. A package has none.
func TopClass(name string) (class, members string) {
	parts := strings.Split(name, ".")
	at := slices.IndexFunc(parts, isCapitalised)
	if at < 0 {
		return "", name
	}
	return strings.Join(parts[:at+1], "."), strings.Join(parts[at+1:], ".")
}

// Root returns the directory in which a Java file's package starts, if the
// file's path agrees with the package.
func (f *File) Root() (string, bool) {
	pkg := f.DeclaredPackage()
	if pkg == "" {
		return path.Dir(f.Path), true
	}
	dir, inPlace := strings.CutSuffix("/"+path.Dir(f.Path), "/"+strings.ReplaceAll(pkg, ".", "/"))
	return path.Join(".", dir), inPlace
}

// ClasspathOf returns where a Java file finds classes, its own root first.
func (p *Program) ClasspathOf(f *File) Classpath {
	return remember(p, "classpath", f.Path, func() (c Classpath) {
		if p.Classpath != nil {
			c = p.Classpath(f)
		}
		if root, ok := f.Root(); ok {
			c.Roots = slices.Insert(slices.Clip(c.Roots), 0, root)
		}
		return c
	})
}

// underRoot returns a class's source file if it is under one of f's roots.
func (p *Program) underRoot(f *File, class string) string {
	for _, root := range p.ClasspathOf(f).Roots {
		if file := path.Join(root, SourceOf(class)); p.Exists(file) {
			return file
		}
	}
	return ""
}

// FindClass returns the source file of a top-level class that f can see, or "".
func (p *Program) FindClass(f *File, class string) string {
	classpath := p.ClasspathOf(f)
	if file := p.underRoot(f, class); file != "" || classpath.Provides == nil && strings.HasPrefix(class, "java.") || PackageOf(class) == "" {
		return file
	}
	for _, file := range Nearest(p.namesakes(class), f.Path) {
		if strings.HasSuffix("/"+file, "/"+SourceOf(class)) && (classpath.Hides == nil || !classpath.Hides(file)) {
			return file
		}
	}
	return ""
}

// namesakes returns the source files of a class's simple name, in any package.
func (p *Program) namesakes(class string) []string {
	return remember(p, "named", lastName(class), func() []string { return p.Named(lastName(class) + ".java") })
}

// HasPackage reports whether one of f's roots holds a package of the tree's own.
func (p *Program) HasPackage(f *File, pkg string) bool {
	return slices.ContainsFunc(p.ClasspathOf(f).Roots, func(root string) bool {
		files := p.List(path.Join(root, path.Dir(SourceOf(pkg+".X"))))
		return slices.ContainsFunc(files, func(file string) bool { return p.Changed == nil || !p.Changed(file) })
	})
}

// javaClass finds a top-level class by its qualified name.
func javaClass(p *Program, f *File, class string) Binding {
	if file := p.FindClass(f, class); file != "" {
		return unread(file, lastName(class))
	}
	provides := p.ClasspathOf(f).Provides
	if provides != nil && strings.HasPrefix(class, "java.lang.") && p.underRoot(f, "java.lang.Object") == "" {
		provides = nil // the tree is only a part of the JDK
	}
	switch {
	case provides != nil && provides(class), provides == nil && p.HasPackage(f, PackageOf(class)):
		return Binding{What: "class"}
	case provides == nil && strings.HasPrefix(class, "java"):
		return javaLibraryClass(p, f, class)
	}
	return outside
}

// unread stands for the class in a file of its name. Most are only named, and
// need not be read.
func unread(file, name string) Binding { return found(&Decl{Name: name, Kind: Type, unread: file}) }

// read replaces a class that is unread by its declaration.
func (p *Program) read(b Binding) Binding {
	if !b.isKnown() || b.Decls[0].unread == "" {
		return b
	}
	return topLevel(p.File(b.Decls[0].unread), b.Decls[0].Name).or(outside)
}

// Path returns the file that a declaration is in, or "" if it is in none.
func (d *Decl) Path() string {
	if d.File != nil {
		return d.File.Path
	}
	return d.unread
}

func topLevel(f *File, name string) Binding {
	for _, d := range f.declarations().Named(name) {
		if d.Kind == Type && d.Parent == nil {
			return found(d)
		}
	}
	return Binding{}
}

func javaImported(p *Program, f *File, imported string) Binding {
	class, members := TopClass(strings.TrimSuffix(imported, ".*"))
	if class == "" {
		return outside
	}
	b := javaClass(p, f, class)
	mayBeOwn := func() bool {
		return !strings.HasPrefix(class, "java.") && (p.ClasspathOf(f).Provides == nil || len(p.namesakes(class)) > 0) || p.HasPackage(f, PackageOf(class))
	}
	if b.State == Outside && mayBeOwn() {
		b.State, b.What = Unseen, "class" // a library's, or generated, or one that upstream's tree has
	}
	for member := range strings.SplitSeq(members, ".") {
		if member != "" && b.State == Found {
			types := b
			b = p.membersOf(types, query{f.names, member, Use, NoCall}).or(p.membersOf(types, query{f.names, member, Use, AnyArgs}))
		}
	}
	return b
}

// javaGlobal looks in the package, the imports with a wildcard and java.lang.
func javaGlobal(p *Program, f *File, q query) (b Binding) {
	mayBeType := q.args == NoCall || q.kind == Creation
	packages := []string{f.declarations().Package}
	for _, d := range f.declarations().Named("*") {
		name := strings.TrimSuffix(d.Type, ".*")
		if class, _ := TopClass(name); class == "" {
			packages = append(packages, name)
		} else if b = b.or(p.membersOf(javaImported(p, f, name), q)); b.State == Found {
			return b
		} else if b.State > Unseen {
			b.State = Unseen
		}
	}
	if !mayBeType || !isCapitalised(q.name) && !p.Exists(path.Join(path.Dir(f.Path), q.name+".java")) {
		return b
	}
	if sibling := path.Join(path.Dir(f.Path), q.name+".java"); p.Exists(sibling) {
		return unread(sibling, q.name)
	}
	packages = append(packages, "java.lang")
	isTest := p.ClasspathOf(f).Hides != nil
	for _, pkg := range packages { // what is under a root spares a search of the tree
		if p.underRoot(f, strings.TrimPrefix(pkg+"."+q.name, ".")) != "" {
			return javaClass(p, f, strings.TrimPrefix(pkg+"."+q.name, "."))
		}
	}
	for i, pkg := range packages {
		switch class := javaClass(p, f, strings.TrimPrefix(pkg+"."+q.name, ".")); {
		case class.State == Found, class.Since != "":
			return class
		case class.State == Outside && (i > 0 || pkg != "" && p.ClasspathOf(f).Provides != nil && p.HasPackage(f, pkg) && !isTest):
			b.State = Unseen
		}
	}
	return b.or(javaSecondary(p, f, q.name))
}

// javaSecondary finds a class of f's package in a file of another name.
func javaSecondary(p *Program, f *File, name string) Binding {
	for _, file := range p.Declaring(f.Profile, name) {
		if p.File(file).DeclaredPackage() == f.declarations().Package && (f.declarations().Package != "" || path.Dir(file) == path.Dir(f.Path)) {
			if b := topLevel(p.File(file), name); b.State == Found {
				return b
			}
		}
	}
	return Binding{}
}

// PathTail returns how the file's path must end for its package, if that has a say.
func (f *File) PathTail() (string, bool) {
	if !f.PackagesArePaths {
		return "", false
	}
	return "/" + path.Join(strings.ReplaceAll(f.DeclaredPackage(), ".", "/"), path.Base(f.Path)), true
}

// javaExports returns the top-level classes.
func javaExports(f *File) (names []string) {
	depth, previous := 0, ""
	for _, token := range f.Code() {
		if depth += nesting(token.Text); depth == 0 && (previous == "class" || previous == "interface" || previous == "enum") {
			names = append(names, token.Text)
		}
		previous = token.Text
	}
	return names
}

// Unimplemented returns a class in a file that extends the type of an abstract
// method, is not abstract itself, and lacks the method; or nil.
func (p *Program) Unimplemented(method *Decl, in *File) *Decl {
	q := query{in.names, method.Name, Use, method.Arity.count()}
	for _, class := range in.Outline().Decls {
		isDirect := slices.ContainsFunc(class.supers, func(name string) bool { return lastName(name) == method.Parent.Name })
		if class.Kind != Type || class.abstract || !isDirect {
			continue
		}
		if b := p.memberOf(class, q, 0); len(class.supers) == 1 && len(b.Decls) == 1 && b.Decls[0].Is(method) {
			return class
		}
	}
	return nil
}

// IsAbstract reports whether d is a method that subclasses must supply.
func (d *Decl) IsAbstract() bool { return d.abstract && d.Kind == Func && d.Parent != nil }

// IsBuilt reports whether an import is of a class that would be generated into
// one of the tree's own packages.
func (p *Program) IsBuilt(f *File, imported *Ref) bool {
	class, _ := TopClass(imported.Name)
	return f.PackagesArePaths && class != "" && p.HasPackage(f, PackageOf(class))
}
