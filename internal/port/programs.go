package port

import (
	"slices"
	"sync"

	"backport/internal/jtreg"
	"backport/internal/lang"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// openPrograms readies the target before the patch, and upstream after it, for
// looking up names. Neither is read until then.
func (p *porter) openPrograms() {
	if p.before != nil {
		return
	}
	p.before = p.programOf(tree.Lenient{Tree: p.base}, p.Rules.Classpaths)
	p.upstream = sync.OnceValue(func() *lang.Program {
		if p.Upstream == nil {
			return nil
		}
		if origin := p.Upstream(p.patch); origin != nil {
			return p.programOf(tree.Lenient{Tree: newReader(origin)}, p.Rules.Classpaths)
		}
		return nil
	})
}

// program returns the target as the port has it so far.
func (p *porter) program() *lang.Program {
	if p.after == nil || p.files.dirty {
		p.after, p.files.dirty = p.programOf(p.files, p.Rules.Classpaths), false
		p.after.Changed = p.files.Touched
	}
	return p.after
}

func (p *porter) programOf(files lang.Tree, classpaths []*rules.Classpath) *lang.Program {
	return &lang.Program{Tree: files, Library: p.library, Classpath: func(f *lang.File) (classpath lang.Classpath) {
		var providers []*rules.Classpath
		for _, rule := range classpaths {
			if !rule.Covers(f.Path) {
				continue
			}
			if classpath.Roots = append(classpath.Roots, rule.Roots...); len(rule.Packages) > 0 {
				providers = append(providers, rule)
			}
		}
		if providers != nil {
			classpath.Provides = func(class string) bool {
				return slices.ContainsFunc(providers, func(rule *rules.Classpath) bool { return rule.Provides(class) })
			}
		}
		return jtreg.Classpath(files, f, classpath)
	}}
}

// A reader is a tree that reads each file once, and in which no search finds a
// backup copy. It is not safe for concurrent use.
type reader struct {
	tree.Tree
	files  map[string]read
	having map[search][]string // the answers that are complete
}

type search struct {
	language *lang.Profile
	term     lang.Term
}

type read struct {
	file *tree.File
	err  error
}

func newReader(base tree.Tree) *reader {
	return &reader{base, map[string]read{}, map[search][]string{}}
}

func (r *reader) Named(base string) ([]string, error) {
	paths, err := r.Tree.Named(base)
	return slices.DeleteFunc(slices.Clone(paths), patch.IsBackup), err
}

func (r *reader) Having(language *lang.Profile, term lang.Term, enough int) ([]string, error) {
	paths, known := r.having[search{language, term}]
	if !known {
		var err error
		if paths, err = r.Tree.Having(language, term, enough); err != nil {
			return nil, err
		} else if len(paths) < enough {
			r.having[search{language, term}] = paths
		} else if slices.ContainsFunc(paths, patch.IsBackup) {
			return r.Having(language, term, lang.All)
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), patch.IsBackup), nil
}

func (r *reader) Read(name string) (*tree.File, error) {
	known, ok := r.files[name]
	if !ok {
		known.file, known.err = r.Tree.Read(name)
		r.files[name] = known
	}
	return known.file, known.err
}
