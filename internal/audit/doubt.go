package audit

import (
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// IsDoubtful reports whether a finding about a name may well come from what the audit
// cannot see, such as libraries, the system's headers, the build's flags, and what macros
// expand to. It is still worth a look, but is no ground to fault a person's work.
func (r Request) IsDoubtful(f *File, finding Finding) bool {
	if finding.Kind == note.LeftBehind && f.After.Preprocessed {
		isPasted := func(e text.Edit) bool { return strings.Contains(text.Join(f.After.Slice(e.New)), "##") } // a macro may declare the name now
		return slices.ContainsFunc(f.Edits(), isPasted) || r.isStranger(finding.User, f.After.Path)
	} else if finding.Kind != note.Build {
		return false
	}
	all := r.Unresolved(f)
	at := slices.IndexFunc(all, func(u Unresolved) bool { return u.Line == finding.Line && u.Name == finding.Name })
	if at < 0 {
		return false
	}
	u := all[at]
	if !f.After.Preprocessed {
		mayBeLibrarys := u.Binding.State == lang.Untold && u.Upstream.State != lang.Found // a member of who knows what
		mayBePackage := f.After.PackagesArePaths && r.After.Exists(path.Join(path.Dir(f.After.Path), u.Name))
		return mayBeLibrarys || mayBePackage
	}
	// A file that is all upstream's has whatever upstream's declares for itself.
	isUpstreams := f.New != nil && f.New.Text == f.After.Text
	if isUpstreams && u.Kind != lang.ImportPath && u.Binding.Misfit == nil && (f.Before.Text == "" || !u.Selected) && !declaredInHeader(u.Upstream) {
		return true
	}
	return f.isConditional(u) || r.hasUnseenKin(f, u)
}

// isStranger reports whether a file that uses a name may have it from elsewhere than
// the one that removes it: it is in another component, and does not name that file.
func (r Request) isStranger(user, owner string) bool {
	component := path.Dir(path.Dir(owner))
	return user != "" && component != "." && !strings.HasPrefix(user, component+"/") && !text.HasWord(r.After.Content(user), path.Base(owner))
}

func declaredInHeader(b lang.Binding) bool {
	return slices.ContainsFunc(b.Decls, func(d *lang.Decl) bool { return d.File != nil && d.File.IsHeader(d.File.Path) })
}

// isConditional reports whether a name that is not known to be the tree's is used
// only under some configuration, which may be what supplies it.
func (f *File) isConditional(u Unresolved) bool {
	arm := f.After.Outline().ArmAt(u.Line)
	return arm != nil && !f.After.IsGuard(arm.Body) && u.Binding.Where == "" && (u.Upstream.State != lang.Found || f.Before.Text == "")
}

// kinTried is how many of a file's old names are looked up for one finding.
const kinTried = 60

// hasUnseenKin reports whether the file, which built before, used names of the same
// kind that cannot be found either: the same one, other members of the same type,
// or others that are spelled like one library's.
func (r Request) hasUnseenKin(f *File, u Unresolved) bool {
	tried := map[string]bool{}
	for _, old := range f.Before.Outline().Refs {
		isKin := old.Name == u.Name || u.Selected && u.Of != nil && old.Of != nil && old.Of.Name == u.Of.Name ||
			!u.Selected && u.Upstream.State != lang.Found && familyOf(u.Name) != "" && familyOf(old.Name) == familyOf(u.Name)
		if !isKin || old.Selected != u.Selected || old.Kind == lang.Loose || old.Kind == lang.ImportPath || tried[old.Name] {
			continue
		}
		if b := r.Before.Resolve(f.Before, old); b.State <= lang.Unseen && b.Where == u.Binding.Where && (b.Misfit == nil) == (u.Binding.Misfit == nil) {
			return true
		}
		if tried[old.Name] = true; len(tried) == kinTried {
			break
		}
	}
	return false
}

// familyOf returns what the names of one library would share with a name: a prefix
// with capitals such as "FT_", or their being in CamelCase. It is "" for other names.
func familyOf(name string) string {
	if name[0] < 'A' || name[0] > 'Z' {
		return ""
	}
	if prefix, _, ok := strings.Cut(name, "_"); ok {
		return prefix + "_"
	}
	if strings.ToUpper(name) != name {
		return "CamelCase"
	}
	return ""
}
