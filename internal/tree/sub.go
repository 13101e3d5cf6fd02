package tree

import (
	"path"
	"strings"

	"backport/internal/lang"
)

// Sub returns the tree whose root is a directory of base.
func Sub(base Tree, dir string) Tree { return sub{base, dir} }

type sub struct {
	base Tree
	dir  string
}

func (s sub) Read(name string) (*File, error)     { return s.base.Read(path.Join(s.dir, name)) }
func (s sub) Stat(name string) (Kind, error)      { return s.base.Stat(path.Join(s.dir, name)) }
func (s sub) List(dir string) ([]string, error)   { return s.inside(s.base.List(path.Join(s.dir, dir))) }
func (s sub) Named(base string) ([]string, error) { return s.inside(s.base.Named(base)) }

func (s sub) Having(language *lang.Profile, term lang.Term, _ int) ([]string, error) {
	return s.inside(s.base.Having(language, term, lang.All))
}

func (s sub) inside(paths []string, err error) (relative []string, _ error) {
	for _, name := range paths {
		if rest, ok := strings.CutPrefix(name, s.dir+"/"); ok {
			relative = append(relative, rest)
		}
	}
	return relative, err
}
