package compile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"backport/internal/audit"
	"backport/internal/lang"
	"backport/internal/text"
)

const (
	// maxUsers bounds the users that are compiled for one language, to keep to seconds.
	maxUsers = 100
	// maxStrangers is how many users of a member need not name its type, if they are in a neighbouring directory.
	maxStrangers = 10
)

// usersOf returns the other files that mention a declaration which the port adds,
// changes or removes, the nearest first. A change within a body concerns nobody else.
func (s *session) usersOf(touched []string) []string {
	found := map[string]bool{}
	for _, name := range touched {
		f := &audit.File{Before: s.before.File(name), After: s.after.File(name)}
		if !f.After.ResolvesNames() {
			continue
		}
		for _, d := range changedDeclarations(f) {
			for _, user := range s.mentioning(f.After, d) {
				if _, isTouched := s.touched[user]; !isTouched && IsSource(user) {
					found[user] = true
				}
			}
		}
	}
	users := lang.Nearest(slices.Sorted(maps.Keys(found)), touched[0])
	s.report.UsersLeft += max(len(users)-maxUsers, 0)
	return users[:min(len(users), maxUsers)]
}

// changedDeclarations returns those that other files can see, whose header the port
// edits or removes; and the new ones that can break other files, as they must be
// implemented or overload an old name.
func changedDeclarations(f *audit.File) (changed []*lang.Decl) {
	for _, d := range f.Before.Outline().Decls {
		if isShared(d) && slices.ContainsFunc(f.Edits(), func(e text.Edit) bool { return e.Old.Overlaps(headerOf(d)) }) {
			changed = append(changed, d)
		}
	}
	for _, d := range f.After.Outline().Decls {
		if f.Before.Text != "" && isShared(d) && f.IsAdded(d.Line) && (mustBeImplemented(d) || len(f.Before.Outline().Named(d.Name)) > 0) {
			changed = append(changed, d)
		}
	}
	return changed
}

func isShared(d *lang.Decl) bool {
	for outer := d.Parent; outer != nil; outer = outer.Parent {
		if outer.Kind != lang.Type || outer.Name == "" || outer.IsPrivate() {
			return false
		}
	}
	if d.Kind == lang.Import {
		return d.File.Dynamic // where a module is an object, its imports are among its names
	}
	return !d.IsPrivate() && d.Name != "" && d.Kind != lang.Label && d.Kind != lang.Entry
}

func mustBeImplemented(d *lang.Decl) bool {
	return d.IsAbstract() || d.File.Profile == lang.Go && d.Kind == lang.Func && d.Parent != nil
}

// headerOf returns the lines of a declaration without its body.
func headerOf(d *lang.Decl) text.Span {
	header := text.Span{Start: d.Line, End: max(d.Lines.End, d.Line+1)}
	if d.Lines.Len() > 0 {
		header.Start = min(d.Line, d.Lines.Start)
	}
	for body := d.File.Outline().ScopeAt(header.End - 1); body != nil; body = body.Parent {
		if body.Name == d.Name && body.Body > d.Line {
			header.End = min(header.End, body.Body)
		}
	}
	return header
}

// mentioning returns the files that may use a declaration or, if it is a new
// abstract method, have to implement it.
func (s *session) mentioning(f *lang.File, d *lang.Decl) []string {
	owner := d.OwnerName()
	if owner == "" && f.Dynamic {
		owner = strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))
	}
	users := s.after.Mentioning(f.Profile, d.Name)
	if owner == "" && (f.PackagesArePaths || f.Profile == lang.Go) { // only those in its package, or that import that
		return slices.DeleteFunc(slices.Clone(users), func(user string) bool {
			return path.Dir(user) != path.Dir(f.Path) && !text.HasWord(s.after.Content(user), cmp.Or(f.DeclaredPackage(), d.Name))
		})
	} else if owner == "" {
		return users
	}
	ofOwner := s.after.Mentioning(f.Profile, owner)
	if mustBeImplemented(d) {
		users = slices.Compact(slices.Sorted(slices.Values(slices.Concat(users, ofOwner))))
	}
	strangers := slices.DeleteFunc(lang.Nearest(users, f.Path)[:min(len(users), maxStrangers)], func(user string) bool {
		return !strings.HasPrefix(user, path.Dir(path.Dir(f.Path))) && path.Dir(path.Dir(f.Path)) != "."
	})
	return append(slices.Collect(text.Common(users, ofOwner)), strangers...)
}
