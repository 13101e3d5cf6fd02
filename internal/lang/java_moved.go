package lang

import (
	"path"
	"slices"
	"strings"
)

// A Namesake is a class of the tree that has the simple name of a missing one.
type Namesake struct{ Class, Root string }

// Namesakes returns the classes with the simple name of class.
func (p *Program) Namesakes(class string) (all []Namesake) {
	for _, file := range p.Named(lastName(class) + ".java") {
		f := p.File(file)
		if root, inPlace := f.Root(); inPlace {
			all = append(all, Namesake{strings.TrimPrefix(f.DeclaredPackage()+"."+lastName(class), "."), root})
		}
	}
	return all
}

// Sees reports whether a Java file can name a class with no further import.
func (f *File) Sees(class string) bool {
	pkg := PackageOf(class)
	imports := func(d *Decl) bool { return d.Kind == Import && (d.Type == class || d.Type == pkg+".*") }
	return pkg == "" || pkg == f.Outline().Package || slices.ContainsFunc(f.Outline().Named(lastName(class)), imports) || slices.ContainsFunc(f.Outline().Named("*"), imports)
}

// javaMoved finds a class whose package differs in one element, as "javax.el"
// does from "jakarta.el". A library can have such a name too, so the files nearby
// must not use it; and only another first element is sure to be the same vendor's.
func javaMoved(p *Program, f *File, imported *Ref) (Move, bool) {
	class, members := TopClass(imported.Name)
	if class == "" || p.FindClass(f, class) != "" || p.HasPackage(f, PackageOf(class)) && p.ClasspathOf(f).Provides == nil {
		return Move{}, false
	}
	homes := slices.DeleteFunc(p.Namesakes(class), func(n Namesake) bool { return differingElement(n.Class, class) < 0 })
	if len(homes) == 0 || slices.ContainsFunc(homes, func(n Namesake) bool { return n.Class != homes[0].Class }) {
		return Move{}, false
	}
	element := differingElement(homes[0].Class, class)
	prefix := func(class string) string {
		return " " + strings.Join(strings.Split(class, ".")[:max(element, 1)+1], ".") + "."
	}
	custom := p.Poll(f.Path, []string{prefix(class), prefix(homes[0].Class)})
	return Move{
		From: class, To: homes[0].Class, Why: "the target has this class in another package",
		Sure:     (custom == 1 || strings.Contains(f.Text, prefix(homes[0].Class))) && (element == 0 || p.ClasspathOf(f).Provides != nil),
		Needless: members == "" && f.Sees(homes[0].Class),
	}, custom != 0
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

// javaOwnPackage takes the package of the file's siblings, or else its path's.
func javaOwnPackage(p *Program, f *File) (Move, bool) {
	pkg := f.DeclaredPackage()
	if _, inPlace := f.Root(); inPlace || p.ClasspathOf(f).Hides != nil {
		return Move{}, false // a test may be in any package
	}
	dirs := strings.Split(path.Dir(f.Path), "/")
	byPath := strings.Join(dirs[max(len(dirs)-strings.Count(pkg, ".")-1, 0):], ".")
	fits := differingElement(byPath+".X", pkg+".X") >= 0
	if sibling := p.sibling(f); sibling != nil {
		custom := sibling.DeclaredPackage()
		_, inPlace := sibling.Root()
		return Move{From: pkg, To: custom, Sure: fits && custom == byPath}, inPlace && custom != ""
	}
	return Move{From: pkg, To: byPath}, fits
}

// sibling returns a file of the tree's own beside f, in its language, or nil.
func (p *Program) sibling(f *File) *File {
	for _, name := range p.List(path.Dir(f.Path)) {
		if name != f.Path && Of(name) == f.Profile && (p.Changed == nil || !p.Changed(name)) {
			return p.File(name)
		}
	}
	return nil
}

func javaStatement(d *Decl) string {
	return "import " + d.File.ImportOf(d.File.Lines[d.Line]) + ";"
}
