package lang

import (
	"cmp"
	"go/version"
	"math"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"backport/internal/text"
)

// A Module is a go.mod file.
type Module struct {
	*modfile.File
	Dir string
}

// ModuleOf returns the module that a Go file is in, or nil.
func (p *Program) ModuleOf(file string) *Module {
	for dir := range Ancestors(path.Dir(file)) {
		if name := path.Join(dir, "go.mod"); p.Exists(name) {
			return remember(p, "module", dir, func() *Module {
				parsed, err := modfile.Parse(name, []byte(p.Content(name)), nil)
				if err != nil || parsed.Module == nil {
					return nil
				}
				return &Module{parsed, dir}
			})
		}
	}
	return nil
}

// homes maps the path of each module that m can import from to its directory,
// which is "" outside the tree.
func (m *Module) homes() map[string]string {
	homes := map[string]string{}
	for _, required := range m.Require {
		homes[required.Mod.Path] = ""
	}
	for _, replaced := range m.Replace {
		if _, required := homes[replaced.Old.Path]; required && modfile.IsDirectoryPath(replaced.New.Path) {
			homes[replaced.Old.Path] = path.Join(m.Dir, replaced.New.Path)
		}
	}
	homes[m.Module.Mod.Path] = m.Dir
	return homes
}

// ImportPath returns how the module imports a directory of the tree, or "".
func (m *Module) ImportPath(dir string) (imported string) {
	deepest := math.MinInt
	for module, home := range m.homes() {
		rest, inside := strings.CutPrefix(dir+"/", strings.TrimPrefix(home+"/", "./"))
		if depth := len(dir) - len(rest); home != "" && inside && depth >= deepest && (depth > deepest || module < imported) {
			imported, deepest = path.Join(module, rest), depth
		}
	}
	return imported
}

func goImported(p *Program, f *File, imported string) Binding {
	m := p.ModuleOf(f.Path)
	if first, _, _ := strings.Cut(imported, "/"); m == nil || !strings.Contains(first, ".") && !strings.HasPrefix(imported+"/", m.Module.Mod.Path+"/") {
		return outside
	}
	homes := m.homes()
	for module := range Ancestors(imported) {
		home, known := homes[module]
		if !known {
			continue
		}
		dir := path.Join(home, strings.TrimPrefix(imported, module))
		if home == "" || strings.HasPrefix(dir, "..") {
			return outside
		}
		if len(p.goFiles(dir)) == 0 {
			return Binding{What: "package"}
		}
		return found(&Decl{Name: path.Base(dir), Kind: Package, Type: dir, tested: dir == path.Dir(f.Path)})
	}
	return Binding{What: "module in go.mod for"}
}

// moduleGuess returns the first three elements of a path, which most often are its module.
func moduleGuess(imported string) string {
	parts := strings.Split(imported, "/")
	return strings.Join(parts[:min(len(parts), 3)], "/")
}

func (m *Module) goVersion() string {
	if m.Go == nil {
		return "go1.16" // as the go command assumes
	}
	return "go" + m.Go.Version
}

func (p *Program) goFiles(dir string) []string {
	return remember(p, "go files", dir, func() []string {
		return slices.DeleteFunc(p.List(dir), func(file string) bool { return path.Ext(file) != ".go" })
	})
}

// goDeclarations returns those of a name in a directory's files: in the package
// of from or, if that is nil, in the one that others import.
func (p *Program) goDeclarations(dir string, from *File, name string) (decls []*Decl) {
	for _, file := range p.goFiles(dir) {
		isTest := strings.HasSuffix(file, "_test.go")
		if from != nil && isTest && !strings.HasSuffix(from.Path, "_test.go") || !text.HasWord(p.File(file).Text, name) {
			continue
		}
		o := p.File(file).Outline()
		if from == nil && strings.HasSuffix(o.Package, "_test") || from != nil && o.Package != from.Outline().Package {
			continue
		}
		for _, d := range o.Named(name) {
			if !d.local && d.Parent == nil && d.Kind != Import {
				decls = append(decls, d)
			}
		}
	}
	return decls
}

// goExports returns what another package, or with tested the directory's own
// external test, can mean by a name in a directory.
func (p *Program) goExports(dir, name string, tested bool) []*Decl {
	return slices.DeleteFunc(ownedBy("", p.goDeclarations(dir, nil, name)), func(d *Decl) bool {
		return !tested && strings.HasSuffix(d.File.Path, "_test.go")
	})
}

func ownedBy(owner string, decls []*Decl) []*Decl {
	return slices.DeleteFunc(decls, func(d *Decl) bool { return d.Owner != owner })
}

// goBuiltins gives the release that brought each built-in name.
var goBuiltins = map[string]string{"min": "go1.21", "max": "go1.21", "clear": "go1.21", "comparable": "go1.18"}

func goGlobal(p *Program, f *File, q query) (b Binding) {
	for _, d := range f.Outline().Decls {
		if d.Kind != Import {
			break
		}
		switch {
		case d.Name == ".":
			b = b.or(p.membersOf(goImported(p, f, d.Type), q))
		case !d.open || isCapitalised(q.name) || q.args != NoCall:
		case p.ImportedAs(d) == q.name:
			return found(d)
		case resembles(d.Type, q.name) && !strings.Contains(f.Text[d.At+len(d.Type):], p.ImportedAs(d)+"."):
			b.State = max(b.State, Unseen) // the guess at its name was wrong, and this may be it
		}
	}
	if b = b.or(q.among(ownedBy("", p.goDeclarations(path.Dir(f.Path), f, q.name)))); b.State == Found || b.Misfit != nil {
		return b
	}
	if since, m := goBuiltins[q.name], p.ModuleOf(f.Path); since != "" && m != nil && version.Compare(m.goVersion(), since) < 0 {
		return Binding{Since: "Go " + strings.TrimPrefix(since, "go")}
	} else if since != "" || among(q.name, "append cap close complex copy delete imag len make new panic print println real recover") {
		return found()
	}
	return b
}

// ImportedAs returns the name that an import brings in. For a Go package
// outside the tree that is a guess.
func (p *Program) ImportedAs(d *Decl) string {
	if d.open && d.Kind == Import {
		if target := goImported(p, d.File, d.Type); target.isKnown() {
			return cmp.Or(p.GoPackageName(target.Decls[0].Type), d.Name)
		}
	}
	return d.Name
}

// resembles reports whether a package with this path could well have this name.
func resembles(imported, name string) bool {
	bare := strings.NewReplacer("-", "", "_", "", "/", "")
	return len(name) > 2 && strings.Contains(bare.Replace(imported[strings.IndexByte(imported, '/')+1:]), bare.Replace(name))
}

// GoPackageName returns the name of the package in a directory.
func (p *Program) GoPackageName(dir string) string {
	return remember(p, "package name", dir, func() string {
		for _, file := range p.goFiles(dir) {
			if name := p.File(file).DeclaredPackage(); name != "" && !strings.HasSuffix(name, "_test") && name != "main" {
				return name
			}
		}
		return ""
	})
}

// goMember finds what a package exports, and a type's methods.
func goMember(p *Program, of *Decl, q query) Binding {
	if of.Kind == Package {
		return q.among(p.goExports(of.Type, q.name, of.tested))
	}
	if of.File == nil {
		return Binding{}
	}
	if q.kind == Key && len(of.members) == 0 {
		return untold // a map's key
	}
	return q.among(ownedBy(of.Name, p.goDeclarations(path.Dir(of.File.Path), &File{Path: "_test.go", outlined: of.File.Outline()}, q.name)))
}

// Rivals returns the declarations in other files that cannot stand beside d.
// Only Go has such, in files that every build has.
func (p *Program) Rivals(d *Decl) []*Decl {
	if !d.File.UnusedFails || d.IsPrivate() || d.Parent != nil || d.Unique == "" || isConstrained(d.File) {
		return nil
	}
	all := ownedBy(d.Owner, p.goDeclarations(path.Dir(d.File.Path), d.File, d.Name))
	return slices.DeleteFunc(all, func(other *Decl) bool { return other.File.Path == d.File.Path || isConstrained(other.File) })
}

func isConstrained(f *File) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(f.Path, ".go"), "_test")
	const platforms = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows " +
		"386 amd64 arm arm64 loong64 mips mips64 ppc64 ppc64le riscv64 s390x wasm"
	return among(name[strings.LastIndexByte(name, '_')+1:], platforms) || strings.Contains(f.Text, "//go:build ") || strings.Contains(f.Text, "// +build ")
}

// Unused returns the imports and local variables of a file that nothing uses,
// in a language that refuses those.
func (p *Program) Unused(f *File) (unused []*Decl) {
	if !f.UnusedFails || len(f.Outline().Flaws) > 0 { // the parser may have passed over the uses
		return nil
	}
	used, strangers := map[*Decl]bool{}, map[string]bool{}
	for _, r := range f.Outline().Refs {
		if r.Selected && r.Kind != Key || r.Kind == ImportPath {
			continue
		}
		visible := f.visible(r.At, r.In, r.Name)
		for _, d := range visible {
			used[d] = true
		}
		if len(visible) == 0 {
			strangers[r.Name] = true
		}
	}
	for _, d := range f.Outline().Decls {
		switch {
		case used[d]:
		case d.MustUse && d.Unique != "":
			unused = append(unused, d)
		case d.Kind == Import && d.Name != "." && d.Name != "C" && (!d.open || !p.mayGoBy(d, strangers)):
			unused = append(unused, d)
		}
	}
	return unused
}

// mayGoBy reports whether an import with no alias could have one of these names.
func (p *Program) mayGoBy(d *Decl, names map[string]bool) bool {
	if names[p.ImportedAs(d)] || goImported(p, d.File, d.Type).isKnown() {
		return names[p.ImportedAs(d)]
	}
	for name := range names {
		if resembles(d.Type, name) && strings.Contains(d.File.Text, name+".") {
			return true
		}
	}
	return false
}
