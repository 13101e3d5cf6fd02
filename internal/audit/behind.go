package audit

import (
	"fmt"
	"slices"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// The files that are searched for uses of one removed name, nearest first. Of a
// member's users, maxStrangers need not name its type.
const (
	maxUsers     = 40
	maxStrangers = 10
)

// leftBehind claims that the target's own code uses nothing that the port
// removed or changed, and that Go is left with nothing unused.
func (r Request) leftBehind(f *File) (findings []Finding) {
	if !f.After.ResolvesNames() || len(f.Edits()) == 0 {
		return nil
	}
	for _, d := range r.Unused(f) {
		n := note.Note{Kind: note.LeftBehind, Line: d.Line, Name: d.Name, Text: d.Name + " is left unused, which does not compile", Wants: lineOf(f.After, d.Line)}
		findings = append(findings, Finding{Note: n, Local: d.IsLocal(), Hunks: f.hunksIn(text.One(d.Line))})
	}
	findings = append(findings, r.unimplemented(f)...)
	seen := map[string]bool{}
	for _, d := range f.Removed() {
		if seen[d.Name] {
			continue
		}
		user, ref := r.userOf(f, d)
		if ref == nil {
			continue
		}
		seen[d.Name] = true
		finding := Finding{Note: note.Note{Kind: note.LeftBehind, Line: min(f.inAfter(d.Line), max(f.After.Len()-1, 0)), Wants: lineOf(user, ref.Line)}}
		finding.Text = fmt.Sprintf("the fix removes or changes %s, which %s:%d still uses", d.Name, user.Path, ref.Line+1)
		finding.Name, finding.User = d.Name, user.Path
		finding.Local, finding.Hunks = d.IsLocal(), f.hunksIn(text.One(f.inAfter(d.Line)))
		findings = append(findings, finding)
	}
	return findings
}

// unimplemented finds the target's own subclasses that lack a new abstract method.
func (r Request) unimplemented(f *File) (findings []Finding) {
	for _, d := range f.After.Outline().Decls {
		if !d.IsAbstract() || !f.IsAdded(d.Line) || f.Before.Text == "" {
			continue
		}
		for _, path := range r.users(f, d.Parent.Name, "") {
			if user := r.After.File(path); text.HasWord(user.Text, "extends") || text.HasWord(user.Text, "implements") {
				if class := r.After.Unimplemented(d, user); class != nil {
					n := note.Note{Kind: note.LeftBehind, Line: d.Line, Text: fmt.Sprintf("%s:%d does not implement the new abstract method %s", path, class.Line+1, d.Name)}
					n.Name, n.User = d.Name, path
					findings = append(findings, Finding{Note: n})
					break
				}
			}
		}
	}
	return findings
}

// users returns the files that have a name, which is a member of owner unless that is "".
func (r Request) users(f *File, name, owner string) []string {
	nearest := func(files []string, n int) []string { return lang.Nearest(files, f.Before.Path)[:min(len(files), n)] }
	users := r.After.Mentioning(f.Before.Profile, name)
	if owner == "" || len(users) <= maxStrangers {
		return nearest(users, maxUsers)
	}
	likely := nearest(slices.Collect(text.Common(users, r.After.Mentioning(f.Before.Profile, owner))), maxUsers)
	return append(likely, slices.DeleteFunc(nearest(users, maxStrangers), func(path string) bool { return slices.Contains(likely, path) })...)
}

// Unused returns the imports and variables that the port leaves unused, in a
// language that refuses those.
func (r Request) Unused(f *File) []*lang.Decl {
	unused := r.After.Unused(f.After)
	if len(unused) == 0 {
		return nil
	}
	excused := r.Before.Unused(f.Before)
	return slices.DeleteFunc(unused, func(d *lang.Decl) bool {
		return slices.ContainsFunc(excused, func(old *lang.Decl) bool { return old.Name == d.Name })
	})
}

// Removed returns the declarations of Before that After lacks, or has with
// other parameters.
func (f *File) Removed() (removed []*lang.Decl) {
	if f.Before.Text == "" {
		return nil
	}
	type identity struct {
		name, in, imports string
		kind              lang.DeclKind
		arity             lang.Arity
	}
	identify := func(d *lang.Decl) identity {
		id := identity{name: d.Name, in: d.Owner, kind: d.Kind, arity: d.Arity}
		if d.Parent != nil {
			id.in = d.Parent.Name
		}
		if d.Name == "*" {
			id.imports = d.Type
		}
		return id
	}
	if !slices.ContainsFunc(f.Edits(), func(e text.Edit) bool { return len(f.Before.CodeIn(e.Old)) > 0 }) {
		return nil
	}
	left := map[identity]int{}
	for _, d := range f.After.Outline().Decls {
		left[identify(d)]++
	}
	for _, d := range f.Before.Outline().Decls {
		left[identify(d)]--
	}
	for _, d := range f.Before.Outline().Decls {
		inRemovedType := d.Parent != nil && left[identify(d.Parent)] < 0 && (d.Parent.Kind == lang.Type || len(f.After.Outline().Named(d.Parent.Name)) == 0)
		if left[identify(d)] < 0 && d.Kind != lang.Entry && d.Name != "" && !inRemovedType {
			removed = append(removed, d)
		}
	}
	return removed
}

// userOf returns a reference that meant d, and now means nothing.
func (r Request) userOf(f *File, d *lang.Decl) (*lang.File, *lang.Ref) {
	if ref := r.Stranded(f, d); ref != nil || d.IsPrivate() {
		return f.After, ref
	}
	if f.Before.Preprocessed && d.OwnerName() == "" && !d.Arity.Known && len(r.After.Declaring(f.Before.Profile, d.Name)) > 0 {
		return nil, nil // another header serves any user
	}
	users := r.users(f, d.Name, d.OwnerName())
	lang.OutlineAll(func(yield func(*lang.File) bool) {
		for _, path := range users {
			if !yield(r.After.File(path)) {
				return
			}
		}
	})
	for _, path := range users {
		user := &File{Before: r.Before.File(path), After: r.After.File(path)}
		if i := slices.IndexFunc(r.Files, func(other *File) bool { return other.After.Path == path }); i >= 0 {
			user = r.Files[i]
		}
		if user == f {
			continue
		}
		if ref := r.Stranded(user, d); ref != nil {
			return user.After, ref
		}
	}
	return nil, nil
}

// Stranded returns a reference on a line of a file that the port kept, which
// meant d and no longer resolves; or nil.
func (r Request) Stranded(f *File, d *lang.Decl) *lang.Ref {
	names := func(ref *lang.Ref) bool {
		switch {
		case d.Name == "*":
			return !ref.Selected && ref.Kind != lang.ImportPath
		case d.Kind == lang.Constructor && (ref.Kind == lang.Super || ref.Kind == lang.Self):
			return ref.Args != lang.NoCall
		}
		return ref.Name == r.Before.ImportedAs(d) || ref.Kind == lang.ImportPath && text.HasWord(ref.Name, d.Name)
	}
	for _, ref := range f.After.Outline().Refs {
		if !names(ref) || f.IsAdded(ref.Line) {
			continue
		}
		now := r.After.Resolve(f.After, ref)
		if now.State == lang.Untold && ref.Selected && d.OwnerName() != "" && r.isGone(d) {
			return ref
		}
		isTheirs := f.New != nil && len(f.New.Find(f.After.Key(ref.Line))) > 0
		isRebound := d.IsLocal() && now.State == lang.Found && !now.IsLocal() && !isTheirs && (f.New != nil || now.IsFunction() && ref.Args == lang.NoCall)
		if now.State > lang.Unseen && !isRebound || now.State == lang.Unseen && d.Kind == lang.Import && isTheirs {
			continue
		}
		for _, old := range f.Before.Outline().RefsIn(text.One(f.inBefore(ref.Line))) {
			if old.Name != ref.Name || old.Selected != ref.Selected || old.Args != ref.Args {
				continue
			}
			if was := r.Before.Resolve(f.Before, old); was.State == lang.Found && (!isRebound || was.IsLocal()) || d.Name == "*" && was.State > now.State {
				return ref
			}
		}
	}
	return nil
}

// rareName is the most files that may have a member's name for it to be the
// tree's own, whatever it is selected from.
const rareName = 5

// isGone reports whether a removed member's name is rare, and no longer declared.
func (r Request) isGone(d *lang.Decl) bool {
	users := r.After.Mentioning(d.File.Profile, d.Name)
	return !d.IsPrivate() && len(users) <= rareName && !slices.ContainsFunc(users, func(path string) bool { return r.After.File(path).MayDeclare(d.Name) })
}
