package history

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/internal/tree"
)

// A Use is a name that an upstream file uses.
type Use struct {
	Commit, Path, Name string
	Lines              []string // that the fix adds to the file; of several uses, those on these count
}

// A Declaration is where upstream declares a name.
type Declaration struct {
	Path  string `json:"path"`
	Line  int    `json:"line"` // from 1
	Lines int    `json:"lines"`
}

// An Introduction is how a name came into upstream.
type Introduction struct {
	Causes []Cause // best first
	// Old says that upstream's tree had the name before the fix. One that is not
	// old is the fix's own, or comes from outside the tree.
	Old      bool
	Declared *Declaration // nil if no one declaration is known
}

// Limits on the search for one name.
const (
	maxHomes      = 2   // declarations, or files that may hold one, that are followed
	maxMovedFiles = 300 // of a commit, in which a declaration is sought that it may have moved
)

// nameWeight makes a name count as a line that a hunk removes.
const nameWeight = 4

// A finder returns the line at which a version of a file has what is sought, or -1.
type finder func(*lang.File) int

// An introduction is the search for one name.
type introduction struct {
	*Tracer
	Introduction
	use     Use
	program *lang.Program
	seen    map[string]bool // what has been followed
}

// Introducers returns the commits that brought in what a name means upstream.
func (t *Tracer) Introducers(ctx context.Context, use Use) (Introduction, error) {
	files, err := tree.Revision(t.Upstream, use.Commit)
	if err != nil {
		return Introduction{}, err
	}
	s := &introduction{Tracer: t, use: use, seen: map[string]bool{}, program: &lang.Program{Tree: tree.Lenient{Tree: files}}}
	file := s.program.File(use.Path)
	if refs := use.in(file); refs != nil {
		for i := 0; err == nil && i < len(refs) && len(s.Causes) < maxHomes; i++ {
			err = s.reference(ctx, file, refs[i])
		}
	} else if s.program.Exists(use.Name) { // as a script names a file
		err = s.path(ctx, use.Name)
	} else {
		err = s.word(ctx, file, use.Name)
	}
	s.Causes = Rank(s.Causes)
	return s.Introduction, err
}

// in returns the references to the name on the fix's lines, or else the first in
// the file. They need not all mean the same.
func (u Use) in(file *lang.File) (refs []*lang.Ref) {
	if !file.ResolvesNames() {
		return nil
	}
	var first []*lang.Ref
	for _, ref := range file.Outline().Refs {
		if ref.Name == u.Name && slices.Contains(u.Lines, file.Lines[ref.Line]) {
			refs = append(refs, ref)
		} else if ref.Name == u.Name && first == nil {
			first = append(first, ref)
		}
	}
	if refs == nil {
		return first
	}
	return refs
}

// reference follows what a reference resolves to.
func (s *introduction) reference(ctx context.Context, file *lang.File, ref *lang.Ref) error {
	binding := s.program.Resolve(file, ref)
	if ref.Kind == lang.Jump {
		binding.Decls = slices.DeleteFunc(slices.Clone(file.Outline().Named(ref.Name)), func(d *lang.Decl) bool { return d.Parent != ref.In })
	}
	switch {
	case len(binding.Decls) > 0:
	case !s.isNew(ref.Name):
	case ref.Kind == lang.ImportPath:
		return s.imported(ctx, file, ref)
	case binding.State < lang.Outside: // a macro may declare it
		return s.word(ctx, file, ref.Name)
	}
	for _, d := range binding.Decls[:min(len(binding.Decls), maxHomes)] {
		if err := s.declaration(ctx, d); err != nil {
			return err
		}
	}
	if s.Causes == nil && !ref.Selected && file.PackagesArePaths {
		return s.wildcard(ctx, file, ref.Name)
	}
	return nil
}

// wildcard follows the import of a whole package that has a class.
func (s *introduction) wildcard(ctx context.Context, file *lang.File, class string) error {
	for _, ref := range file.Outline().Refs {
		pkg, isWhole := strings.CutSuffix(ref.Name, "*")
		if ref.Kind == lang.ImportPath && isWhole && len(s.classFiles(file, pkg+class)) > 0 && s.isNew(ref.Name) {
			return s.follow(ctx, file.Path, "", false, func(version *lang.File) int {
				return slices.IndexFunc(version.Lines, func(line string) bool { return strings.Contains(line, " "+ref.Name) })
			})
		}
	}
	return nil
}

// classFiles returns the files in any source root that a class's full name leads to.
func (s *introduction) classFiles(user *lang.File, class string) []string {
	ending := "/" + strings.ReplaceAll(class, ".", "/") + path.Ext(user.Path)
	return slices.DeleteFunc(slices.Clone(s.program.Named(path.Base(ending))), func(name string) bool { return !strings.HasSuffix("/"+name, ending) })
}

func (s *introduction) declaration(ctx context.Context, d *lang.Decl) error {
	if d.Kind == lang.Package && s.isNew(d.Type) {
		return s.path(ctx, d.Type, d.Type+".py")
	} else if d.File == nil || !s.isNew(fmt.Sprint(d.File.Path, ":", d.At)) {
		return nil
	}
	if d.Kind == lang.Import { // what it leads to is likelier to be missing than the import itself
		for _, ref := range d.File.Outline().RefsIn(text.One(d.Line)) {
			if ref.Kind == lang.ImportPath && s.Causes == nil {
				if err := s.reference(ctx, d.File, ref); err != nil {
					return err
				}
			}
		}
	}
	known := len(s.Causes)
	err := s.follow(ctx, d.File.Path, d.Name, !d.IsLocal() && d.Kind != lang.Import, func(version *lang.File) int {
		for _, other := range version.Outline().Named(d.Name) {
			if isSame(d, other) {
				return other.Line
			}
		}
		return -1
	})
	if err == nil && s.Old && s.Causes == nil {
		// The target had it once. The line may have been moved, or added as a prototype.
		var authors []*authorship
		if authors, err = s.blame(ctx, version{s.use.Commit, d.File.Path}, []int{d.Line}); len(authors) > 0 {
			err = s.credit(ctx, authors[0].commit, nameWeight)
		}
	}
	if d.Kind != lang.Import && (s.Declared == nil || known == 0 && len(s.Causes) > 0) {
		s.Declared = &Declaration{d.File.Path, d.Line + 1, max(d.Lines.Len(), 1)}
	}
	return err
}

// isSame reports whether two versions of a file declare one thing.
func isSame(a, b *lang.Decl) bool {
	if a.IsLocal() != b.IsLocal() || (a.IsLocal() || a.Kind == lang.Label) && a.Parent != nil && b.Parent != nil && a.Parent.Name != b.Parent.Name {
		return false
	}
	return a.Kind == b.Kind && a.OwnerName() == b.OwnerName() && a.Arity == b.Arity
}

func (s *introduction) isNew(sought string) bool {
	was := s.seen[sought]
	s.seen[sought] = true
	return !was
}

// imported follows an import that leads to no declaration: to a class or a header, or to
// the line by which a Go module requires another.
func (s *introduction) imported(ctx context.Context, file *lang.File, ref *lang.Ref) error {
	name := strings.Trim(ref.Name, `"<>`)
	if file.PackagesArePaths {
		class, _ := lang.TopClass(name)
		return s.path(ctx, s.classFiles(file, class)...)
	} else if file.Profile != lang.Go {
		return s.path(ctx, lang.Nearest(s.program.Named(path.Base(name)), file.Path)...)
	}
	if module := s.program.ModuleOf(file.Path); module != nil {
		for _, required := range module.Require {
			if strings.HasPrefix(name+"/", required.Mod.Path+"/") {
				return s.follow(ctx, path.Join(module.Dir, "go.mod"), "", false, func(version *lang.File) int {
					return slices.IndexFunc(version.Lines, func(line string) bool { return strings.Contains(line, required.Mod.Path+" ") })
				})
			}
		}
	}
	return nil
}

// word follows a name that no outline explains, in the files likeliest to declare it.
func (s *introduction) word(ctx context.Context, user *lang.File, name string) (err error) {
	var homes []string
	if user.ResolvesNames() {
		homes = s.program.Mentioning(user.Profile, name)
	} else if homes, err = filesWith(ctx, s.Upstream, s.use.Commit, name, path.Ext(user.Path)); err != nil {
		return err
	}
	homes = lang.Nearest(homes, user.Path)
	if headers := slices.DeleteFunc(slices.Clone(homes), func(home string) bool { return !user.IsHeader(home) }); len(headers) > 0 {
		homes = headers
	} else if len(homes) > 1 {
		homes = slices.DeleteFunc(homes, func(home string) bool { return home == user.Path })
	}
	for _, home := range homes[:min(len(homes), maxHomes)] {
		err := s.follow(ctx, home, name, true, func(version *lang.File) int {
			if i := slices.IndexFunc(version.Code(), func(t lang.Token) bool { return t.Text == name }); i >= 0 {
				return version.Code()[i].Line
			}
			return -1
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// path credits the commit that made the first of some files or directories that upstream has.
func (s *introduction) path(ctx context.Context, names ...string) error {
	i := slices.IndexFunc(names, s.program.Exists)
	if i < 0 {
		return nil
	}
	out, err := s.Upstream.Run(ctx, "rev-list", "--no-merges", s.use.Commit, "--", literal(names[i]))
	if hashes := strings.Fields(out); len(hashes) > 0 {
		return s.credit(ctx, hashes[len(hashes)-1], nameWeight)
	}
	return err
}

// follow traces what find finds in a file back to the commit before which the file
// lacked it. If it mayMove, it goes on in a file that this commit took it from.
func (s *introduction) follow(ctx context.Context, name, word string, mayMove bool, find finder) error {
	file, weight := version{s.use.Commit, name}, nameWeight/float64(len(s.Causes)+1)
	for {
		line, err := file.find(s.Tracer, find)
		if line < 0 {
			return err
		}
		authors, err := s.blame(ctx, file, []int{line})
		if len(authors) == 0 {
			return err
		}
		author := authors[0]
		if line, err = author.previous.find(s.Tracer, find); err != nil {
			return err
		} else if line >= 0 {
			file = author.previous
			continue
		}
		if file = (version{}); mayMove {
			if file, err = s.movedFrom(ctx, author.version, word, find); err != nil {
				return err
			}
		}
		if file == (version{}) {
			return s.credit(ctx, author.commit, weight)
		} else if err := s.credit(ctx, author.commit, weight/2); err != nil {
			return err
		}
	}
}

// movedFrom returns a file that had a declaration until a commit put it in another, if any.
func (s *introduction) movedFrom(ctx context.Context, to version, word string, find finder) (version, error) {
	c, err := Read(s.Upstream, to.commit)
	if err != nil || len(c.Parents) != 1 {
		return version{}, err
	}
	out, err := s.Upstream.Run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--diff-filter=MD", c.Hash)
	names := slices.DeleteFunc(strings.Split(out, "\x00"), func(name string) bool { return name == to.path || lang.Of(name) != lang.Of(to.path) })
	for _, name := range lang.Nearest(names, to.path)[:min(len(names), maxMovedFiles)] {
		mentions := func(f *lang.File) int {
			if !text.HasWord(f.Text, word) {
				return -1
			}
			return find(f)
		}
		// A file that cannot be read is passed over.
		if before, _ := (version{c.Parents[0], name}).find(s.Tracer, mentions); before >= 0 {
			if after, _ := (version{c.Hash, name}).find(s.Tracer, mentions); after < 0 {
				return version{c.Parents[0], name}, nil
			}
		}
	}
	return version{}, err
}

func (v version) find(t *Tracer, find finder) (int, error) {
	if v == (version{}) {
		return -1, nil
	}
	lines, err := v.lines(t.Upstream)
	if lines == nil {
		return -1, err
	}
	return find(lang.Parse(v.path, text.Join(lines))), nil
}

func (s *introduction) credit(ctx context.Context, hash string, weight float64) error {
	s.Old = s.Old || !s.isFix(hash)
	cause, err := s.cause(ctx, hash, Introduced)
	if cause != nil {
		cause.Weight = weight
		s.Causes = append(s.Causes, *cause)
	}
	return err
}

// Remover returns the commit up to base that last changed how often a file,
// given by the target's path, uses a name.
func (t *Tracer) Remover(ctx context.Context, base, user, name string) ([]Cause, error) {
	hashes, err := pickaxe(ctx, t.Upstream, base, name, maxRemovals, []string{literal(user), ":(top,glob)**/" + path.Base(user)})
	var causes []Cause
	for _, hash := range hashes {
		cause, err := t.cause(ctx, hash, Removed)
		if err != nil {
			return nil, err
		} else if cause != nil {
			cause.Weight = nameWeight / float64(len(causes)+1)
			causes = append(causes, *cause)
		}
	}
	return causes, err
}
