package lang

import (
	"cmp"
	"iter"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"backport/internal/text"
)

// An Outline is the structure of a file. Each list is in the file's order.
type Outline struct {
	Scopes []*Scope // blocks, which nest
	Arms   []*Scope // the branches of conditional compilation, which nest among themselves
	Decls  []*Decl
	Refs   []*Ref
	Flaws  []Flaw
	// Package is the package that the file declares itself to be in, if any.
	Package string

	inner, innerArm []*Scope // for each line
	named           map[string][]*Decl
	loose           wordSet // the names outside functions that a macro may declare; made on first use
}

// A Scope is a part of a file that a header opens.
type Scope struct {
	Kind   ScopeKind
	Name   string    // of a function, type, element, key or heading
	Head   string    // the header's text, such as a block's condition
	Lines  text.Span // from the header to the last line
	Body   int       // the first line after the header
	Parent *Scope
}

// A ScopeKind classifies a scope.
type ScopeKind uint8

// The kinds of scope.
const (
	Block    ScopeKind = iota // of statements, perhaps with a condition
	Function                  // also a method or a make rule
	Class                     // any type, or a namespace
	Section                   // an XML element, a YAML key or a heading
	Arm                       // of an #if; an #else has the opposite of the condition before it
)

// A Flaw is something that no compiler would accept, as a bracket with no partner.
type Flaw struct {
	Lines text.Span
	What  string
}

// A Decl is a declaration.
type Decl struct {
	File   *File
	Name   string
	Kind   DeclKind
	At     int       // the offset of its name
	Line   int       // of its name
	Lines  text.Span // all of it
	Parent *Decl     // the type or function that it is in
	Owner  string    // the type of a member that is declared outside it
	Arity  Arity     // of a function, a constructor or a macro
	// Type is a variable's type or a function's result, as a dotted name, and
	// for an import what it imports. It is empty if that is not plain.
	Type string
	// Unique tells the declaration from all others that the file may have. Two
	// that share it, in the same arms, cannot both be. It is empty for those
	// that may be repeated.
	Unique  string
	MustUse bool // it is an error not to use it

	reach    text.Span // the bytes in which the bare name means it; empty for most members
	local    bool
	private  bool // no other file can use it
	abstract bool
	tested   bool // of a package: its importer is its own test, and sees what its other tests declare
	value    *Ref // what a variable with no Type is set to
	supers   []string
	members  map[string][]*Decl // nil for a type that is only announced
	unread   string             // for a type that is known only to be in this file
	open     bool               // it may have members that the outline does not show
}

// A DeclKind classifies a declaration.
type DeclKind uint8

// The kinds of declaration.
const (
	Variable DeclKind = iota // also a field, a parameter or a constant
	Func
	Constructor
	Type
	Macro
	Import
	Package // what an import leads to; it is in no file
	Label
	Entry // a key or a case, which nothing refers to
)

// Is reports whether two declarations are one, though from two outlines of their file.
func (d *Decl) Is(other *Decl) bool {
	return d == other || d != nil && other != nil && d.File != nil && d.File == other.File && d.At == other.At && d.Name == other.Name
}

// IsLocal reports whether only its own function can use the declaration.
func (d *Decl) IsLocal() bool { return d.local }

// IsPrivate reports whether only its own file can use the declaration.
func (d *Decl) IsPrivate() bool { return d.local || d.private }

// OwnerName returns the type that a member belongs to, or "".
func (d *Decl) OwnerName() string {
	if d.Parent != nil && d.Parent.Kind == Type {
		return d.Parent.Name
	}
	return d.Owner
}

// An Arity is how many arguments a call may have. The zero value admits any.
type Arity struct {
	Known    bool
	Min, Max int
}

// variadic is the Max of a function that takes any number of arguments.
const variadic = 1 << 20

func (a Arity) admits(arguments int) bool {
	return !a.Known || arguments < 0 || a.Min <= arguments && arguments <= a.Max
}

// A Ref is a use of a name.
type Ref struct {
	Name     string
	Kind     RefKind
	At, Line int
	In       *Decl // the type or function that it is in
	// Selected says that the name follows a receiver or qualifier. Of is the
	// last name of that, or nil if it ends otherwise.
	Selected bool
	Of       *Ref
	Args     int // how many a call has; NoCall or AnyArgs otherwise
}

// The values of Ref.Args other than counts.
const (
	NoCall  = -1
	AnyArgs = -2 // a call whose arguments cannot be counted
)

// A RefKind classifies a reference.
type RefKind uint8

// The kinds of reference.
const (
	Use        RefKind = iota
	TypeUse            // the name stands where only a type can
	Creation           // new T(...)
	Allocation         // the "operator new" that a Creation calls, if its type has one
	Self               // this; it is only ever a receiver or a call
	Super              // likewise
	Override           // a method that must have a namesake in a supertype
	ImportPath         // Name is all of what is imported or included
	Key                // in a literal of the type Of: a field, or else a name in scope
	Jump               // to a label
	Loose              // its meaning depends on what the outline does not know, as in a macro's body
)

// Spelling returns the name with the receivers before it, joined by dots.
func (r *Ref) Spelling() string {
	spelling := r.Name
	for n := 0; r.Of != nil && n < maxDepth; r, n = r.Of, n+1 {
		spelling = r.Of.Name + "." + spelling
	}
	return spelling
}

// maxDepth bounds how deep blocks, expressions and chains of types are followed.
// What lies deeper is not outlined.
const maxDepth = 200

// Outline returns the file's structure, which is empty in an unknown language.
func (f *File) Outline() *Outline {
	if f.outlined == nil {
		f.outlined = f.makeOutline()
	}
	return f.outlined
}

// declarations returns an outline that may lack the insides of functions. That
// is all that other files need, and takes far less time and memory.
func (f *File) declarations() *Outline {
	if f.outlined != nil || f.traits != nil || !f.Braces || f.LinesMatter {
		return f.Outline()
	}
	if f.shallow == nil {
		f.skipsBodies = true
		f.shallow = f.makeOutline()
		releaseTokens(f.code)
		f.skipsBodies, f.code, f.comments, f.traits = false, nil, nil, nil
	}
	return f.shallow
}

func (f *File) makeOutline() *Outline {
	o := &Outline{}
	if f.lex(); f.outline != nil {
		o = f.outline(f)
	}
	o.inner, o.innerArm = nest(o.Scopes, f.Len()), nest(o.Arms, f.Len())
	slices.SortStableFunc(o.Decls, func(a, b *Decl) int { return a.At - b.At })
	slices.SortStableFunc(o.Refs, func(a, b *Ref) int { return a.At - b.At })
	o.named = make(map[string][]*Decl, len(o.Decls))
	for _, d := range o.Decls {
		d.File, o.named[d.Name] = f, append(o.named[d.Name], d)
	}
	return o
}

// OutlineAll outlines files on all cores, each as soon as it is yielded.
func OutlineAll(files iter.Seq[*File]) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0)) // each needs a buffer
	started := map[*File]bool{}
	for f := range files {
		if !started[f] && f.outlined == nil {
			started[f] = true
			workers.Go(func() error { f.Outline(); return nil })
		}
	}
	_ = workers.Wait()
}

// nest gives each scope its parent, and returns the innermost for each line.
func nest(scopes []*Scope, lines int) []*Scope {
	if len(scopes) == 0 {
		return nil
	}
	slices.SortStableFunc(scopes, func(a, b *Scope) int {
		return cmp.Or(a.Body-b.Body, b.Lines.End-a.Lines.End)
	})
	inner := make([]*Scope, lines+1)
	var current *Scope
	for line := range inner {
		for current != nil && current.Lines.End <= line {
			current = current.Parent
		}
		for ; len(scopes) > 0 && scopes[0].Body <= line; scopes = scopes[1:] {
			if scopes[0].Parent = current; line < scopes[0].Lines.End {
				current = scopes[0]
			}
		}
		inner[line] = current
	}
	return inner
}

// ScopeAt returns the innermost scope that a line is in, or would be in if it
// were inserted there. A header is outside its scope, and a closing line inside.
func (o *Outline) ScopeAt(line int) *Scope { return at(o.inner, line) }

// ArmAt is ScopeAt for the arms of conditional compilation.
func (o *Outline) ArmAt(line int) *Scope { return at(o.innerArm, line) }

func at(inner []*Scope, line int) *Scope {
	if line < 0 || line >= len(inner) {
		return nil
	}
	return inner[line]
}

// Enclosing returns the nearest scope of a kind from s outwards, or nil.
func (s *Scope) Enclosing(kind ScopeKind) *Scope {
	for s != nil && s.Kind != kind {
		s = s.Parent
	}
	return s
}

// Named returns the declarations of a name, in any scope.
func (o *Outline) Named(name string) []*Decl { return o.named[name] }

// RefsIn returns the references on a run of lines.
func (o *Outline) RefsIn(lines text.Span) []*Ref {
	from := func(line int) int {
		i, _ := slices.BinarySearchFunc(o.Refs, line, func(r *Ref, line int) int { return r.Line - line })
		return i
	}
	return o.Refs[from(lines.Start):from(max(lines.End, lines.Start))]
}

func (o *Outline) flaw(first, last int, what string) {
	o.Flaws = append(o.Flaws, Flaw{text.Span{Start: first, End: last + 1}, what})
}

// declare adds a declaration, and makes it a member if its parent is a type.
func (o *Outline) declare(d *Decl) *Decl {
	if d.Lines.Len() == 0 {
		d.Lines = text.Span{Start: d.Line, End: d.Line + 1}
	}
	if o.Decls = append(o.Decls, d); d.Parent != nil && d.Parent.members != nil {
		d.Parent.members[d.Name] = append(d.Parent.members[d.Name], d)
	}
	return d
}

func (o *Outline) refer(r *Ref) *Ref {
	o.Refs = append(o.Refs, r)
	return r
}

// uniqueIn returns a Decl.Unique for what may stand only once in a scope, which
// is told from the others by an offset.
func uniqueIn(scope int, what string) string { return strconv.Itoa(scope) + "/" + what }

// IsIn reports whether s is outer or lies within it. All lie within nil.
func (s *Scope) IsIn(outer *Scope) bool {
	for s != nil && s != outer {
		s = s.Parent
	}
	return s == outer
}

// Word returns the name, or for an import the class or the name that it leads to.
func (r *Ref) Word() string {
	if r.Kind != ImportPath {
		return r.Name
	}
	class, _ := TopClass(r.Name)
	return lastName(cmp.Or(class, r.Name))
}

// Conditional returns the nearest block from s outwards, within its function,
// that runs only under some condition; or nil.
func (s *Scope) Conditional() *Scope {
	for ; s != nil && s.Kind == Block; s = s.Parent {
		if keyword, _, _ := strings.Cut(s.Head+" ", " "); among(keyword, "if else elif for while switch case catch except") {
			return s
		}
	}
	return nil
}

// Condition returns a conditional block's header without its keywords.
func (s *Scope) Condition() string {
	_, condition, _ := strings.Cut(strings.TrimPrefix(s.Head, "else "), " ")
	return cmp.Or(condition, s.Head)
}
