package tree

import (
	"maps"
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/patch"
)

// A Map is a tree in memory, keyed by path. All but Read take linear time.
type Map map[string]File

// Read implements Tree.
func (m Map) Read(name string) (*File, error) {
	if file, ok := m[name]; ok {
		return &file, nil
	}
	return nil, nil
}

// Stat implements Tree.
func (m Map) Stat(name string) (Kind, error) {
	if file, ok := m[name]; ok {
		return kindOf(file.Mode), nil
	}
	if name == "." || len(m.where(func(p string) bool { return strings.HasPrefix(p, name+"/") })) > 0 {
		return Directory, nil
	}
	return Absent, nil
}

// List implements Tree.
func (m Map) List(dir string) ([]string, error) {
	return m.where(func(p string) bool { return path.Dir(p) == dir }), nil
}

// Named implements Tree.
func (m Map) Named(base string) ([]string, error) {
	return m.where(func(p string) bool { return path.Base(p) == base }), nil
}

// Having implements Tree.
func (m Map) Having(language *lang.Profile, term lang.Term, _ int) ([]string, error) {
	return new(termCache).among(m, slices.Sorted(maps.Keys(m)), language, term), nil
}

func (m Map) where(match func(string) bool) []string {
	var paths []string
	for name := range m {
		if match(name) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

func kindOf(mode patch.Mode) Kind {
	switch mode {
	case patch.Symlink:
		return Link
	case patch.Submodule:
		return Submodule
	}
	return Regular
}

// Overlay returns base as it would be after the changes; of two changes to one
// path, the later holds. A directory stays even if all its files are deleted.
func Overlay(base Tree, changes []Change) Tree {
	o := &overlay{base: base, files: map[string]*File{}, dirs: map[string]bool{}, byDir: map[string][]string{}, byBase: map[string][]string{}}
	if under, ok := base.(*overlay); ok { // so that a long series costs no more for each patch
		o.base, o.files, o.dirs = under.base, maps.Clone(under.files), maps.Clone(under.dirs)
		under.terms.Lock()
		o.terms.byPath = maps.Clone(under.terms.byPath)
		under.terms.Unlock()
	}
	for _, change := range changes {
		o.files[change.Path] = change.After
		delete(o.terms.byPath, change.Path)
	}
	for name, file := range o.files {
		if file == nil {
			continue
		}
		dir, base := path.Dir(name), path.Base(name)
		o.byDir[dir], o.byBase[base] = append(o.byDir[dir], name), append(o.byBase[base], name)
		for ; !o.dirs[dir]; dir = path.Dir(dir) {
			o.dirs[dir] = true
		}
	}
	return o
}

type overlay struct {
	base          Tree
	files         map[string]*File // nil for a deleted one
	dirs          map[string]bool  // those above a written file
	byDir, byBase map[string][]string
	terms         termCache
}

func (o *overlay) Read(name string) (*File, error) {
	if file, changed := o.files[name]; changed {
		return file, nil
	}
	return o.base.Read(name)
}

func (o *overlay) Stat(name string) (Kind, error) {
	switch file, changed := o.files[name]; {
	case file != nil:
		return kindOf(file.Mode), nil
	case o.dirs[name]:
		return Directory, nil
	case changed:
		return Absent, nil
	}
	return o.base.Stat(name)
}

func (o *overlay) List(dir string) ([]string, error) {
	paths, err := o.base.List(dir)
	return o.amend(paths, o.byDir[dir]), err
}

func (o *overlay) Named(base string) ([]string, error) {
	paths, err := o.base.Named(base)
	return o.amend(paths, o.byBase[base]), err
}

func (o *overlay) Having(language *lang.Profile, term lang.Term, enough int) ([]string, error) {
	paths, err := o.base.Having(language, term, enough+len(o.files))
	return o.amend(paths, o.terms.among(o, slices.Collect(maps.Keys(o.files)), language, term)), err
}

// amend returns the written paths and those of the base that did not change.
func (o *overlay) amend(paths, written []string) []string {
	written = slices.Clone(written)
	for _, name := range paths {
		if _, changed := o.files[name]; !changed {
			written = append(written, name)
		}
	}
	slices.Sort(written)
	return written
}
