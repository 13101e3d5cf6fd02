package tree

import (
	"context"
	"slices"
	"strings"
	"sync"

	"backport/internal/lang"
	"backport/patch"
)

// A termCache keeps the terms of the files that no index covers.
type termCache struct {
	sync.Mutex
	byPath map[string][]lang.Term
}

// among returns those of a tree's paths that are in a language and have a term.
func (c *termCache) among(t Tree, paths []string, language *lang.Profile, term lang.Term) (having []string) {
	c.Lock()
	defer c.Unlock()
	if c.byPath == nil {
		c.byPath = map[string][]lang.Term{}
	}
	for _, name := range paths {
		if lang.Of(name) != language {
			continue
		}
		terms, known := c.byPath[name]
		if !known {
			if file, _ := t.Read(name); file != nil && file.Mode != patch.Symlink { // what cannot be read has none
				terms = lang.Terms(name, file.Data)
			}
			c.byPath[name] = terms
		}
		if _, found := slices.BinarySearch(terms, term); found {
			having = append(having, name)
		}
	}
	return having
}

// A survey parts a directory's files into a commit's and the rest.
type survey struct {
	head   Tree     // nil if there is no commit to go by
	others []string // sorted: the paths at which head is not what the disk has
}

func (d *Disk) takeSurvey() (s survey, err error) {
	if d.Repo != nil {
		s.head, _ = Revision(d.Repo, "HEAD") // a new repository has none
	}
	if s.head == nil {
		err = d.walk(".", func(name string) { s.others = append(s.others, name) })
	} else {
		var status string
		status, err = d.Repo.Run(context.Background(), "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules")
		for record := range strings.SplitSeq(strings.TrimSuffix(status, "\x00"), "\x00") {
			s.others = append(s.others, record[min(len("XY "), len(record)):])
		}
	}
	slices.Sort(s.others)
	return s, err
}

// Having implements Tree. In a git work tree it leaves out what git ignores.
func (d *Disk) Having(language *lang.Profile, term lang.Term, enough int) (paths []string, err error) {
	s, err := d.survey()
	if err == nil && s.head != nil {
		paths, err = s.head.Having(language, term, enough+len(s.others))
	}
	paths = slices.DeleteFunc(paths, func(name string) bool {
		_, differs := slices.BinarySearch(s.others, name)
		return differs
	})
	return sortedUnion(paths, d.terms.among(d, s.others, language, term)), err
}
