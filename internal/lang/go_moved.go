package lang

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"backport/internal/text"
)

// A Home is a package of the tree that has some names.
type Home struct {
	Where     string // for a message
	Qualifier string // by which the file names it; "" for its own package
	Import    string // the statement that the file needs for that, if it lacks it
	Sure      bool   // more than one name shows that it is the same package
	hidden    map[string]bool
	path      string
}

// Spell returns a name as the package has it.
func (h *Home) Spell(name string) string {
	if h.hidden[name] {
		return unexported(name)
	}
	return name
}

// Unexported returns the spelling of a name that only its own package can use,
// in a language where that differs.
func (p *Profile) Unexported(name string) string {
	if p.UnusedFails {
		return unexported(name)
	}
	return name
}

func unexported(name string) string { return strings.ToLower(name[:1]) + name[1:] }

func dirOf(file string) string { return path.Dir(file) }

// maxHomes bounds the packages that are tried for some names.
const maxHomes = 20

// HomeOf finds the Go package that has most of the members which f takes from a
// qualifier. Upstream imports it by a path, which is "" if that is unknown. Of
// equals, the file's own and a namesake that it imports win, then the one whose path
// is most alike; it returns nil if that leaves several.
func (p *Program) HomeOf(f *File, qualifier, imported string, members []string) *Home {
	m := p.ModuleOf(f.Path)
	if !f.UnusedFails || m == nil || len(members) == 0 {
		return nil
	}
	if b := goImported(p, f, imported); imported != "" && (b.State == Outside || strings.HasPrefix(b.What, "module") && !sharesHost(m, imported)) {
		return nil // it is a library, which no package of the tree stands for
	}
	dirs := []string{dirOf(f.Path)}
	for _, member := range members[:len(members)/2+1] { // a home has at least half, so one of these
		for _, file := range Nearest(p.Mentioning(f.Profile, member), f.Path) {
			if dir := dirOf(file); len(dirs) < maxHomes && !slices.Contains(dirs, dir) && isNamedAlike(dir, qualifier, imported) {
				dirs = append(dirs, dir)
			}
		}
	}
	for _, d := range f.Outline().Decls {
		if d.Kind != Import {
			break
		}
		if b := goImported(p, f, d.Type); b.isKnown() && !slices.Contains(dirs, b.Decls[0].Type) {
			dirs = append(dirs, b.Decls[0].Type)
		}
	}
	var best *Home
	var bestRank []int
	for _, dir := range dirs {
		home, has := p.homeIn(f, m, dir, qualifier, members)
		isLikely := home.Import == "" && (home.Qualifier == "" || isNamedAlike(dir, qualifier, imported))
		rank := []int{has, 0, text.SharedSuffix(dir, imported), text.SharedPrefix(home.path, imported)}
		if isLikely {
			rank[1] = 1
		}
		if order := slices.Compare(rank, bestRank); 2*has >= len(members) && has > 0 && order > 0 {
			best, bestRank = home, rank
			best.Sure = has > 1 || isLikely || rank[2] > 1
		} else if order == 0 {
			best = nil
		}
	}
	return best
}

func sharesHost(m *Module, imported string) bool {
	return text.SharedPrefix(m.Module.Mod.Path, imported) >= len(path.Dir(moduleGuess(m.Module.Mod.Path)))+1
}

// isNamedAlike reports whether a directory could be a package that moved.
func isNamedAlike(dir, qualifier, imported string) bool {
	name := goImportName(dir)
	return strings.HasPrefix(qualifier, name) || name == goImportName(imported)
}

// homeIn describes a directory as f would name it, and counts the members that it has.
func (p *Program) homeIn(f *File, m *Module, dir, qualifier string, members []string) (home *Home, has int) {
	home = &Home{Where: dir, hidden: map[string]bool{}, path: m.ImportPath(dir)}
	from := f
	if isOwn := dir == dirOf(f.Path) && !strings.HasSuffix(f.Outline().Package, "_test"); isOwn {
		home.Where = "the file's own package"
	} else if from = nil; home.path == "" {
		return home, 0
	} else if i := slices.IndexFunc(f.Outline().Decls, func(d *Decl) bool { return d.Kind == Import && d.Type == home.path }); i >= 0 {
		home.Qualifier = p.ImportedAs(f.Outline().Decls[i])
	} else if home.Qualifier, home.Import = qualifier, "\t"+strconv.Quote(home.path); qualifier != p.GoPackageName(dir) || qualifier != goImportName(home.path) {
		home.Import = "\t" + qualifier + " " + strconv.Quote(home.path)
		if bare := "\t" + strconv.Quote(home.path); qualifier != p.GoPackageName(dir) && p.Poll(f.Path, []string{bare, home.Import}) == 0 && !f.hasName(p.GoPackageName(dir)) {
			home.Qualifier, home.Import = p.GoPackageName(dir), bare // the files nearby need no alias
		}
	}
	for _, member := range members {
		if from == nil && len(p.goExports(dir, member, dir == dirOf(f.Path))) > 0 || from != nil && len(ownedBy("", p.goDeclarations(dir, from, member))) > 0 {
			has++
		} else if from != nil && len(ownedBy("", p.goDeclarations(dir, from, unexported(member)))) > 0 {
			home.hidden[member], has = true, has+1
		}
	}
	return home, has
}

// goMoved finds the package that has what the file takes from a missing one, or
// another major version of the module.
func goMoved(p *Program, f *File, imported *Ref) (Move, bool) {
	i := slices.IndexFunc(f.Outline().Decls, func(d *Decl) bool { return d.Kind == Import && d.Type == imported.Name })
	if i < 0 {
		return Move{}, false
	}
	d := f.Outline().Decls[i]
	if to := otherMajor(p, f, d.Type); to != "" {
		return Move{From: d.Type, To: to, Why: "the target has another major version of this module", Sure: goImported(p, f, to).State == Found}, true
	}
	var members []string
	for _, r := range f.Outline().Refs {
		if r.Of != nil && !r.Of.Selected && r.Of.Name == d.Name && r.Kind != Key {
			members = append(members, r.Name)
		}
	}
	slices.Sort(members)
	home := p.HomeOf(f, d.Name, d.Type, slices.Compact(members))
	if home == nil {
		return Move{}, false
	}
	move := Move{From: text.Trim(strings.TrimPrefix(f.Lines[d.Line], "import ")), To: text.Trim(home.Import), Why: "the target has this package in " + home.Where, Sure: home.Sure}
	if move.Needless = home.Import == ""; move.Needless {
		move.To = move.From
	}
	return move, true
}

// otherMajor returns an import path with the major version that go.mod has, or "".
func otherMajor(p *Program, f *File, imported string) string {
	m := p.ModuleOf(f.Path)
	if m == nil {
		return ""
	}
	unversioned := func(name string) string {
		return strings.Join(slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool {
			return len(part) > 1 && part[0] == 'v' && strings.Trim(part[1:], "0123456789") == ""
		}), "/")
	}
	best := ""
	for module := range m.homes() {
		rest, inside := strings.CutPrefix(unversioned(imported)+"/", unversioned(module)+"/")
		if to := path.Join(module, rest); inside && to != imported && to > best && goImported(p, f, to).State > Unseen {
			best = to
		}
	}
	return best
}

// goOwnPackage takes the package of the file's siblings.
func goOwnPackage(p *Program, f *File) (Move, bool) {
	pkg, sibling := strings.TrimSuffix(f.DeclaredPackage(), "_test"), p.sibling(f)
	if sibling == nil || pkg == "main" || isConstrained(sibling) {
		return Move{}, false
	}
	custom := strings.TrimSuffix(sibling.DeclaredPackage(), "_test")
	return Move{From: "package " + pkg, To: "package " + custom, Sure: true}, custom != pkg && custom != "" && custom != "main"
}

func goStatement(d *Decl) string {
	if d.open || d.Name == goImportName(d.Type) && !strings.Contains(d.Type, ".") {
		return "\t" + strconv.Quote(d.Type)
	}
	return "\t" + d.Name + " " + strconv.Quote(d.Type)
}

// hasName reports whether the file declares or imports a name, in any scope.
func (f *File) hasName(name string) bool { return len(f.Outline().Named(name)) > 0 }
