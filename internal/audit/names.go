package audit

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// An Unresolved is a name on an added line that the target does not supply.
type Unresolved struct {
	*lang.Ref
	Binding lang.Binding // in the target
	// Upstream is what the name means upstream. It is not Found if that is unknown.
	Upstream lang.Binding
	// Excusable says that the tree lacks most of the file's other names too.
	Excusable bool
}

// names claims that each name on an added line resolves. One finding serves all
// uses of a name, in all files.
func (r Request) names(f *File, seen map[string]bool) (findings []Finding) {
	unresolved := slices.DeleteFunc(r.Unresolved(f), func(u Unresolved) bool { return u.Excusable })
	uses := map[string]int{}
	for _, u := range unresolved {
		uses[u.cause()]++
	}
	for _, u := range unresolved {
		cause := u.cause()
		finding := Finding{Note: note.Note{Kind: note.Build, Line: u.Line, Text: cause, Wants: lineOf(f.After, u.Line)}}
		finding.Name, finding.Local = u.Name, u.Upstream.IsLocal() || !u.Selected && u.Args == lang.NoCall && u.Upstream.State != lang.Found
		finding.Hunks = f.hunksIn(text.One(u.Line))
		if n := uses[cause]; n > 1 {
			finding.Text += fmt.Sprintf(" (%d uses)", n)
		}
		if !seen[cause] {
			seen[cause], findings = true, append(findings, finding)
		}
	}
	return findings
}

func (u Unresolved) cause() string { return lack(u.Ref, u.Binding) }

// lack says what the target lacks for a reference.
func lack(r *lang.Ref, b lang.Binding) string {
	switch {
	case b.Since != "":
		return fmt.Sprintf("%s came in %s, and the target builds for an older release", r.Name, b.Since)
	case b.Misfit != nil && r.Kind == lang.Override:
		return fmt.Sprintf("the target declares %s with other parameters", r.Name)
	case b.Misfit != nil:
		return fmt.Sprintf("the target's %s does not take %s", b.Misfit.Name, text.Count(r.Args, "argument"))
	case r.Kind == lang.Jump:
		return "this function has no label " + r.Name
	case r.Kind == lang.Override:
		return fmt.Sprintf("the target declares no %s for this one to override or define", r.Name)
	case b.Where != "":
		return fmt.Sprintf("the target's %s has no %s", b.Where, r.Name[strings.LastIndexAny(r.Name, ".:")+1:])
	case b.What != "":
		return fmt.Sprintf("the target has no %s %s", b.What, strings.Trim(r.Name, `"`))
	}
	return "the target has no " + r.Name + " here"
}

// Unresolved returns the references on a file's added lines that resolved
// upstream and do not here. With no upstream to ask, it returns those that the
// target surely lacks, or mentions nowhere.
func (r Request) Unresolved(f *File) (all []Unresolved) {
	if !f.After.ResolvesNames() {
		return nil
	}
	var customs map[custom]bool
	for _, edit := range f.Edits() {
		for _, ref := range f.After.Outline().RefsIn(edit.New) {
			if customs == nil {
				customs = f.customs()
			}
			if (ref.Kind == lang.Self || ref.Kind == lang.Super) && ref.Args == lang.NoCall || f.isCustomary(ref, customs) {
				continue
			}
			u := Unresolved{Ref: ref, Binding: r.After.Resolve(f.After, ref)}
			if u.Binding.State < lang.Outside && r.isFault(f, &u) {
				all = append(all, u)
			}
		}
	}
	return all
}

// A custom is a way in which a function uses a name.
type custom struct {
	in       *lang.Decl
	spelling string
	kind     lang.RefKind
	args     int
}

// customs returns how the lines that the port kept use names, in the functions
// that it changed.
func (f *File) customs() map[custom]bool {
	changed, customs := map[*lang.Decl]bool{}, map[custom]bool{}
	o := f.After.Outline()
	for _, edit := range f.Edits() {
		for _, ref := range o.RefsIn(edit.New) {
			changed[ref.In] = true
		}
	}
	for _, ref := range o.Refs {
		if changed[ref.In] && !f.IsAdded(ref.Line) {
			customs[custom{ref.In, ref.Spelling(), ref.Kind, ref.Args}] = true
		}
	}
	return customs
}

// isCustomary reports whether the target's own code uses a name just so, which
// spares looking it up. A variable may still be out of its block.
func (f *File) isCustomary(ref *lang.Ref, customs map[custom]bool) bool {
	root := ref
	for root.Of != nil {
		root = root.Of
	}
	mayBeLocal := !ref.Selected && slices.ContainsFunc(f.After.Outline().Named(ref.Name), (*lang.Decl).IsLocal)
	return !root.Selected && !mayBeLocal && ref.In != nil && customs[custom{ref.In, ref.Spelling(), ref.Kind, ref.Args}]
}

// isFault reports whether a name that was not found is the port's fault, and
// fills in what it means upstream.
func (r Request) isFault(f *File, u *Unresolved) bool {
	if u.Binding.Since != "" {
		return true
	}
	isMissing, isSought := u.Binding.State == lang.Missing, u.Binding.State <= lang.Unseen
	if !isMissing && u.Binding.Misfit == nil && f.usesUnseen(u.Ref) {
		return false
	}
	theirs := f.counterpart(u.Ref)
	if theirs != nil && isSought && (isMissing || u.Binding.Misfit == nil) {
		if u.Upstream = lang.InFile(f.New, theirs); u.Upstream.State == lang.Found {
			return true
		}
	}
	isNowhere := sync.OnceValue(func() bool {
		return (isSought || !f.After.Dynamic) && (u.Kind != lang.ImportPath || r.After.IsBuilt(f.After, u.Ref)) && r.isNowhere(f, u.Word())
	})
	if !isMissing && !mayBeTheTrees(f, u) && !isNowhere() {
		return false
	}
	var upstream *lang.Program
	if theirs != nil && r.Upstream != nil {
		upstream = r.Upstream()
	}
	if upstream == nil {
		isSure := u.Kind == lang.ImportPath || u.Kind == lang.Jump || u.Binding.Misfit != nil || u.Binding.Where != "" || f.lostWithContext(u.Name) ||
			u.Of != nil && !f.After.Preprocessed && lang.InFile(f.After, u.Of).IsLocal()
		isSuspect := isMissing || u.Binding.Misfit != nil && f.After.IsPlainC() || isStrayVariable(f, u) || isNowhere()
		u.Excusable = isSuspect && !isSure && !r.isSelfContained(f)
		return isSuspect
	}
	switch u.Upstream = upstream.Resolve(f.New, theirs); {
	case !isMissing && r.onlyShadows(f, u):
		return false
	case isSought && u.Upstream.State == lang.Found, isMissing && u.Upstream.State != lang.Missing:
		return true
	case u.Upstream.State == lang.Outside && u.Kind != lang.ImportPath:
		return false
	}
	return isNowhere() && r.upstreamHad(f, upstream, u.Word())
}

// onlyShadows reports whether upstream has a call's name only as a macro of another
// file, and the target's code uses it without one. Then it is the system's function.
func (r Request) onlyShadows(f *File, u *Unresolved) bool {
	isMacro := len(u.Upstream.Decls) > 0 && u.Upstream.Decls[0].Kind == lang.Macro && u.Upstream.Decls[0].File != f.New
	return isMacro && u.Args != lang.NoCall && u.Binding.Misfit == nil && u.Name[0] >= 'a' && r.Before.Mentions(f.After.Profile, u.Name)
}

// lostWithContext reports whether the patch shows a name in old code, and the
// target's file has it nowhere.
func (f *File) lostWithContext(name string) bool {
	return !f.mentions(name) && slices.ContainsFunc(f.Hunks, func(h Hunk) bool {
		return slices.ContainsFunc(h.Before.Code(), func(t lang.Token) bool { return t.Text == name })
	})
}

// sampleSize is how many of a file's names show whether the tree supplies them.
const sampleSize = 24

// fewestToExcuse is how many names a sample needs for one missing among them to be the exception.
const fewestToExcuse = 3

// isSelfContained reports whether the tree supplies most of the bare names that a
// file takes from elsewhere. If not, as in code that is mostly calls of a library,
// that one more is not found says nothing. A new file is judged by its own.
func (r Request) isSelfContained(f *File) bool {
	if f.selfContained != nil {
		return *f.selfContained
	}
	program, file := r.Before, f.Before
	if file.Text == "" {
		program, file = r.After, f.After
	}
	seen, lacking := map[string]bool{}, 0
	for _, ref := range file.Outline().Refs {
		isBare := !ref.Selected && (ref.Kind == lang.Use || ref.Kind == lang.TypeUse || ref.Kind == lang.Creation)
		if !isBare || seen[ref.Name] || lang.InFile(file, ref).IsLocal() || len(seen) == sampleSize {
			continue
		}
		if seen[ref.Name] = true; program.Resolve(file, ref).State <= lang.Unseen {
			lacking++
		}
	}
	f.selfContained = new(2*lacking <= len(seen) && (lacking == 0 || len(seen) >= fewestToExcuse))
	return *f.selfContained
}

// usesUnseen reports whether the target's file has a bare name that it does not
// declare, so that something unseen does supply it.
func (f *File) usesUnseen(ref *lang.Ref) bool {
	if ref.Selected || !f.After.Preprocessed || !f.mentions(ref.Name) {
		return false
	}
	if f.unseen == nil {
		f.unseen = map[string]bool{}
		for _, old := range f.Before.Outline().Refs {
			if !old.Selected && old.Kind != lang.Loose && len(f.Before.Outline().Named(old.Name)) == 0 {
				f.unseen[old.Name] = true
			}
		}
	}
	return f.unseen[ref.Name]
}

// mayBeTheTrees reports whether an unseen name is worth asking upstream about,
// though the target mentions it. In C, what is capitalised and has no receiver is
// most often the system's or a macro's; and any object may get a dynamic member.
func mayBeTheTrees(f *File, u *Unresolved) bool {
	isBareConstant := f.After.Preprocessed && !u.Selected && u.Name[0] < '_'
	isDynamic := f.After.Dynamic && u.Selected && (u.Of == nil || u.Of.Name == "self" || u.Of.Name == "cls")
	return u.Binding.State == lang.Unseen && (u.Binding.Misfit != nil || !isBareConstant && !isDynamic)
}

// isStrayVariable reports whether a name that C could take from a system header
// is rather a variable of upstream's function, going by how it is written.
func isStrayVariable(f *File, u *Unresolved) bool {
	isPlain := u.Kind == lang.Use && !u.Selected && u.Args == lang.NoCall && u.Name[0] >= 'a'
	return f.After.Preprocessed && u.Binding.State == lang.Unseen && isPlain && u.In != nil && u.In.OwnerName() == ""
}

// counterpart returns the same reference in upstream's file, or nil if that is
// unknown or the port wrote it otherwise.
func (f *File) counterpart(ref *lang.Ref) (same *lang.Ref) {
	if f.New == nil {
		return nil
	}
	if f.theirRefs == nil {
		f.theirRefs = map[string][]*lang.Ref{}
		for _, r := range f.New.Outline().Refs {
			f.theirRefs[r.Name] = append(f.theirRefs[r.Name], r)
		}
	}
	const sameFunction, sameLine = 1 << 0, 1 << 1 // the line counts for more
	best := -1
	for _, r := range f.theirRefs[ref.Name] {
		if r.Kind != ref.Kind || r.Selected != ref.Selected || r.Args != ref.Args {
			continue
		}
		likeness := 0
		if r.In != nil && ref.In != nil && r.In.Name == ref.In.Name {
			likeness |= sameFunction
		}
		if f.New.Key(r.Line) == f.After.Key(ref.Line) {
			likeness |= sameLine
		}
		if likeness > best {
			same, best = r, likeness
		}
		if best == sameFunction|sameLine {
			break
		}
	}
	return same
}

// isNowhere reports whether neither the target's code has a name, nor does the
// fix declare it.
func (r Request) isNowhere(f *File, name string) bool {
	if f.mentions(name) || r.Before.Mentions(f.After.Profile, name) {
		return false
	}
	return !r.After.Remember("declared by the fix", name, func() bool {
		return slices.ContainsFunc(r.Files, func(other *File) bool { return other.After.MayDeclare(name) })
	})
}

func (f *File) mentions(name string) bool {
	if f.mentioned == nil {
		f.mentioned = map[string]bool{}
		for _, token := range f.Before.Code() {
			if token.Kind == lang.Word {
				f.mentioned[token.Text] = true
			}
		}
	}
	return f.mentioned[name]
}

// upstreamHad reports whether upstream's code had a name before the fix. One
// that the fix is the first to use comes from outside the tree.
func (r Request) upstreamHad(f *File, upstream *lang.Program, name string) bool {
	return r.After.Remember("upstream had in "+f.After.Name, name, func() bool {
		old := map[string]*lang.File{}
		for _, other := range r.Files {
			if other.New != nil {
				old[other.New.Path] = other.Old
			}
		}
		return slices.ContainsFunc(upstream.Mentioning(f.After.Profile, name), func(file string) bool {
			mayDeclare := !f.After.Preprocessed || f.After.IsHeader(file) // or else it is the system's
			return mayDeclare && (old[file] == nil || text.HasWord(old[file].Text, name))
		})
	})
}
