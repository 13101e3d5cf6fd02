package lang

import (
	"cmp"
	"slices"
	"strings"

	"backport/internal/text"
)

// A resolver is what a language adds to the lookup of names in scopes and types.
type resolver struct {
	// global looks up a bare name that the file does not declare.
	global func(p *Program, f *File, q query) Binding
	// imported says what an import's path leads to.
	imported func(p *Program, f *File, path string) Binding
	// member, if set, finds the members that a type's or a package's
	// declaration does not hold.
	member func(p *Program, of *Decl, q query) Binding
	// exports, if set, lists what a header declares for the whole tree.
	exports func(*File) []string

	// moved and ownPackage, if set, are [Program.Moved] and [Program.OwnPackage].
	moved      func(p *Program, f *File, imported *Ref) (Move, bool)
	ownPackage func(p *Program, f *File) (Move, bool)
	statement  func(imported *Decl) string

	memberless wordSet // the built-in types that have no members

	implicitReceiver bool // a bare name may be a member of an enclosing type
	separateMethods  bool // a method and a variable may have one name
}

// A State is how sure a lookup is.
type State uint8

// The states. A later one outweighs an earlier when lookups are combined.
const (
	Missing State = iota // every place where it could be was searched
	Unseen               // it was not found, but something unseen may supply it
	Untold               // there was nowhere to look, as the receiver's type is not known
	Outside              // it comes from outside the tree
	Found
)

// A Binding is what a name means.
type Binding struct {
	State  State
	Decls  []*Decl // if it is Found; none for what is built in
	Misfit *Decl   // a namesake that takes another number of arguments
	Where  string  // the type or package that lacks it
	What   string  // the kind of thing that an import looks for
	Since  string  // the release of the language that brought it, if the tree's is older
}

// or combines the lookups in two places.
func (b Binding) or(other Binding) Binding {
	if other.State > b.State {
		b, other = other, b
	}
	b.Decls, b.Misfit = append(slices.Clip(b.Decls), other.Decls...), cmp.Or(b.Misfit, other.Misfit)
	b.Where, b.Since = cmp.Or(b.Where, other.Where), cmp.Or(b.Since, other.Since)
	return b
}

var untold, outside = Binding{State: Untold}, Binding{State: Outside}

// isKnown reports whether the binding has declarations to go on from.
func (b Binding) isKnown() bool { return b.State == Found && len(b.Decls) > 0 }

// beyond returns what can be said of the members of something that is not known.
func (b Binding) beyond() Binding {
	if b.State == Outside {
		return outside
	}
	return untold
}

func found(decls ...*Decl) Binding { return Binding{State: Found, Decls: decls} }

// A query is what is looked for.
type query struct {
	*resolver
	name string
	kind RefKind
	args int
}

// among returns those of a name's declarations that the query could mean.
func (q query) among(decls []*Decl) (b Binding) {
	for _, d := range decls {
		switch wantsType, isMethod := q.kind == TypeUse || q.kind == Creation, d.Kind == Func; {
		case d.Kind == Label || d.Kind == Entry || d.Kind == Constructor:
		case wantsType && (d.Kind == Variable || isMethod):
		case q.separateMethods && !wantsType && d.Kind != Import && isMethod != (q.args != NoCall):
		case !wantsType && !d.Arity.admits(q.args):
			b.Misfit = d
		default:
			b.State, b.Decls = Found, append(b.Decls, d)
		}
	}
	return b
}

// Resolve says what a reference in a file means.
func (p *Program) Resolve(f *File, r *Ref) Binding {
	b, known := p.bindings[r]
	if known {
		return b
	}
	if p.bindings == nil {
		p.bindings = map[*Ref]Binding{}
	}
	if p.bindings[r] = untold; p.depth < maxDepth && f.names != nil {
		p.depth++
		p.bindings[r] = p.resolve(f, r)
		p.depth--
	}
	return p.bindings[r]
}

func (p *Program) resolve(f *File, r *Ref) Binding {
	q := query{f.names, r.Name, r.Kind, r.Args}
	var b Binding
	switch {
	case r.Kind == ImportPath:
		return f.names.imported(p, f, r.Name)
	case r.Kind == Jump:
		if slices.ContainsFunc(f.Outline().Named(r.Name), func(d *Decl) bool { return d.Kind == Label && d.Parent == r.In }) {
			return found()
		}
		return Binding{}
	case r.Kind == Self, r.Kind == Super:
		return p.constructed(p.ownTypes(r), r.Args)
	case r.Kind == Override:
		return p.overridden(r.In, q)
	case r.Selected:
		b = p.membersOf(p.typesOf(f, r.Of), q)
		if isOfAnyArray := r.Name == "length" && r.Args == NoCall || isObjectMethod(r.Name, r.Args); b.State == Untold && q.separateMethods && isOfAnyArray {
			return outside
		}
	default:
		b = p.lookUp(f, r.At, r.In, q)
	}
	if r.Kind == Loose && b.State < Untold {
		return untold
	}
	if r.Kind == Allocation && b.State != Found && b.Misfit == nil {
		return outside
	}
	if r.Kind == Creation && b.State == Found {
		return p.constructed(p.follow(b), r.Args)
	}
	return b
}

// InFile says what a bare name means if its own file declares it, and is
// Untold otherwise. It reads no other file.
func InFile(f *File, r *Ref) Binding {
	if r.Selected || r.Kind == ImportPath || r.Kind == Override {
		return untold
	}
	q := query{f.names, r.Name, r.Kind, NoCall}
	if r.Args != NoCall {
		q.args = AnyArgs
	}
	b := q.among(f.visible(r.At, r.In, r.Name))
	for in := r.In; in != nil && f.names.implicitReceiver; in = in.Parent {
		b = b.or(q.among(in.members[r.Name]))
	}
	return b.or(untold)
}

// visible returns the innermost declarations that a bare name can mean at an offset.
func (f *File) visible(at int, in *Decl, name string) (decls []*Decl) {
	for _, d := range f.declarations().Named(name) {
		hidden := d.Parent != nil && d.Parent.Kind == Type && !d.Parent.Is(in) && !f.names.implicitReceiver
		if at < d.reach.Start || at >= d.reach.End || hidden {
			continue
		}
		if len(decls) > 0 && d.nearness() > decls[0].nearness() {
			decls = nil
		}
		if len(decls) == 0 || d.nearness() == decls[0].nearness() {
			decls = append(decls, d)
		}
	}
	return decls
}

// nearness is higher for the one of two visible declarations that hides the other.
func (d *Decl) nearness() int {
	if d.Parent == nil {
		return 0
	}
	return d.reach.Start
}

// lookUp finds a bare name: in the blocks, the types, the file and the tree.
func (p *Program) lookUp(f *File, at int, in *Decl, q query) Binding {
	own := q.among(f.visible(at, in, q.name))
	if own.State == Found && own.Decls[0].local {
		return own
	}
	var b Binding
	for ; in != nil && q.implicitReceiver; in = in.Parent {
		switch {
		case in.Kind == Type:
			b = b.or(p.memberOf(in, q, 0))
		case in.Owner != "" && in.Owner != q.name:
			b = b.or(p.membersOf(p.typeNamed(f, in.At, nil, in.Owner), q))
		}
		if b.State == Found {
			return b
		}
	}
	if b.State = min(b.State, Unseen); b.Since != "" {
		return b
	}
	if b = b.or(own); b.State == Found {
		if own.Decls[0].Kind == Import && q.args != NoCall && q.kind == Use {
			return p.called(own, q)
		}
		return own
	}
	b = b.or(q.global(p, f, q))
	b.Where, b.What = "", ""
	return b
}

// called checks a call of an imported function against the function.
func (p *Program) called(imported Binding, q query) Binding {
	target := p.follow(imported)
	if fitting := q.among(target.Decls); target.State == Found && fitting.State != Found && fitting.Misfit != nil && len(imported.Decls) == 1 {
		return fitting
	}
	return imported
}

// follow replaces each import by what it imports.
func (p *Program) follow(b Binding) Binding {
	for range maxDepth {
		if !b.isKnown() || b.Decls[0].Kind != Import {
			return b
		}
		d := b.Decls[0]
		if b = d.File.names.imported(p, d.File, d.Type); b.State != Found {
			break // if it is missing, the import is at fault and not each use of it
		}
	}
	return outside
}

// typeNamed finds a type by its dotted name, as it is written at an offset.
func (p *Program) typeNamed(f *File, at int, in *Decl, name string) Binding {
	if name == "" || p.depth >= maxDepth {
		return untold
	}
	p.depth++
	defer func() { p.depth-- }()
	first, rest, qualified := strings.Cut(name, ".")
	b := p.follow(p.lookUp(f, at, in, query{f.names, first, TypeUse, NoCall}))
	if b.State != Found && qualified && f.names.separateMethods {
		return f.names.imported(p, f, name)
	}
	for part := range strings.SplitSeq(rest, ".") {
		if qualified {
			b = p.follow(p.membersOf(b, query{f.names, part, TypeUse, NoCall}))
		}
	}
	return b
}

// typesOf returns the types or packages whose members follow a reference.
func (p *Program) typesOf(f *File, r *Ref) Binding {
	if r == nil {
		return untold
	}
	if r.Kind == Self || r.Kind == Super {
		return p.ownTypes(r)
	}
	b := p.follow(p.Resolve(f, r))
	if !b.isKnown() {
		return b.beyond()
	}
	d := b.Decls[0]
	switch {
	case d.Kind == Type || d.Kind == Package:
		return b
	case d.Kind == Macro, (d.Kind == Func) != (r.Args != NoCall):
		return untold
	case slices.ContainsFunc(b.Decls, func(other *Decl) bool { return other.Type != d.Type || other.value != d.value }):
		return untold
	case d.value != nil && p.depth < maxDepth:
		p.depth++
		defer func() { p.depth-- }()
		return p.typesOf(d.File, d.value)
	case d.File != nil && d.File.names.memberless[d.Type]:
		return found(&Decl{Name: d.Type, Kind: Type, members: map[string][]*Decl{}})
	case d.Kind == Func:
		return p.typeNamed(d.File, d.At, d, d.Type)
	}
	return p.typeNamed(d.File, d.At-1, cmp.Or(d.Parent, &Decl{Owner: d.Owner, At: d.At}), d.Type)
}

// ownTypes returns the type that "this" or "super" stands for.
func (p *Program) ownTypes(r *Ref) Binding {
	for in := r.In; in != nil; in = in.Parent {
		switch {
		case in.Kind == Type && r.Kind == Self:
			return found(in)
		case in.Kind == Type && len(in.supers) > 0:
			return p.supertype(in, in.supers[0])
		case in.Kind == Type:
			return untold
		case in.Owner != "":
			return p.typeNamed(in.File, in.At, nil, in.Owner)
		}
	}
	return untold
}

func (p *Program) supertype(of *Decl, name string) Binding {
	return remember(p, "super "+of.File.Path, uniqueIn(of.At, name), func() Binding {
		return p.read(p.typeNamed(of.File, of.At, of.Parent, name))
	})
}

// constructed checks the number of arguments to a type's constructors.
func (p *Program) constructed(types Binding, args int) Binding {
	if types = p.read(types); !types.isKnown() {
		return types.beyond()
	}
	var misfit *Decl
	for _, t := range types.Decls {
		constructors := slices.DeleteFunc(slices.Clone(t.members[t.Name]), func(d *Decl) bool { return d.Kind != Constructor })
		copies := args == 1 && t.File != nil && t.File.Preprocessed
		if len(constructors) == 0 || t.open || copies || slices.ContainsFunc(constructors, func(d *Decl) bool { return d.Arity.admits(args) }) {
			return types
		}
		misfit = constructors[0]
	}
	return Binding{Misfit: misfit}
}

// overridden finds the declaration that a method overrides or defines.
func (p *Program) overridden(method *Decl, q query) Binding {
	if method.Owner != "" {
		return p.membersOf(p.typeNamed(method.File, method.At, nil, method.Owner), q)
	}
	if method.Parent == nil {
		return untold
	}
	return p.inherited(method.Parent, q, 0)
}

// membersOf looks in each of some types.
func (p *Program) membersOf(types Binding, q query) Binding {
	if types = p.read(types); !types.isKnown() {
		return types.beyond()
	}
	b, told := Binding{Where: types.Decls[0].Name}, false
	for _, t := range types.Decls {
		if t.members != nil || t.Kind == Package && t.File == nil {
			b, told = b.or(p.memberOf(t, q, 0)), true
		}
	}
	if told {
		return b
	}
	if t := types.Decls[0]; t.Kind == Type && !t.local && t.File != nil && t.File.Preprocessed { // it was only announced
		if defined := q.global(p, t.File, query{q.resolver, t.Name, TypeUse, NoCall}); slices.ContainsFunc(defined.Decls, func(d *Decl) bool { return d.members != nil }) {
			return p.membersOf(defined, q)
		}
	}
	return untold
}

// maxAncestors bounds the walk up a type's supertypes, which may be a cycle.
const maxAncestors = 12

func (p *Program) memberOf(t *Decl, q query, level int) Binding {
	b := q.among(t.members[q.name])
	if b.State != Found && q.member != nil {
		b = b.or(q.member(p, t, q))
	}
	if b.State == Found || t.File == nil || b.Misfit != nil && t.File.Preprocessed && !t.open { // in C++ it hides the bases'
		return b
	}
	if t.open || t.members["operator ->"] != nil {
		b.State = max(b.State, Unseen)
	}
	for _, arrow := range t.members["operator ->"] { // a handle has the members of what it points to
		for _, pointee := range p.typeNamed(t.File, arrow.At, arrow, arrow.Type).Decls {
			if level < maxAncestors && pointee.members != nil && !pointee.Is(t) && b.State != Found {
				b = b.or(p.memberOf(pointee, q, maxAncestors/2+level))
			}
		}
	}
	return b.or(p.inherited(t, q, level))
}

func (p *Program) inherited(t *Decl, q query, level int) (b Binding) {
	if q.separateMethods && isObjectMethod(q.name, q.args) {
		return found()
	}
	for _, name := range t.supers {
		supers := p.supertype(t, name)
		if !supers.isKnown() || level > maxAncestors {
			b.State = max(b.State, Unseen)
			continue
		}
		defined := false
		for _, super := range supers.Decls {
			if !super.Is(t) && (super.members != nil || super.File == nil) {
				b, defined = b.or(p.memberOf(super, q, level+1)), true
			}
		}
		if b.State == Found {
			break
		} else if !defined || b.State > Unseen {
			b.State = Unseen
		}
	}
	return b
}

// IsLocal reports whether the name is a function's own.
func (b Binding) IsLocal() bool { return b.isKnown() && b.Decls[0].local }

// MayDeclare reports whether a file declares a name for other functions, or has
// it where a macro could.
func (f *File) MayDeclare(name string) bool {
	if !f.ResolvesNames() || f.outlined == nil && !text.HasWord(f.Text, name) { // the search spares the outline
		return false
	}
	if slices.ContainsFunc(f.Outline().Named(name), func(d *Decl) bool { return !d.local && d.Owner == "" || !f.Preprocessed }) {
		return true
	}
	o := f.Outline()
	if o.loose == nil && f.Preprocessed {
		o.loose = wordSet{}
		for _, r := range o.Refs {
			if r.Kind == Loose && (r.In == nil || r.In.Kind != Func) {
				o.loose[r.Name] = true
			}
		}
	}
	return o.loose[name]
}

// IsFunction reports whether the name is a function's.
func (b Binding) IsFunction() bool { return b.isKnown() && b.Decls[0].Kind == Func }
