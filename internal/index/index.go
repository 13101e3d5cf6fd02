// Package index answers two questions about a git tree without reading it all:
// which files have a name, and which have a word in their code.
//
// What it learns of each directory and file is cached by git object id, so a
// later revision costs only what changed. The answers are the same with any
// cache, or none.
package index

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"backport/internal/git"
	"backport/internal/lang"
)

// An Index is safe for concurrent use, and serves any number of repositories.
type Index struct {
	sync.Mutex
	store *store
	known map[key]*node
}

// New returns an index that is cached in dir. With "" it is only in memory.
func New(dir string) *Index { return &Index{store: openStore(dir), known: map[key]*node{}} }

// Shared returns the index in the user's cache directory.
var Shared = sync.OnceValue(func() *Index {
	dir, err := os.UserCacheDir()
	if err != nil {
		return New("")
	}
	return New(filepath.Join(dir, "backport", "index"))
})

// Named returns the paths of the files in a tree whose last element is base.
func (x *Index) Named(repo *git.Repo, tree plumbing.Hash, base string) ([]string, error) {
	return x.search(repo, tree, &query{base: base, term: lang.Term(lang.Hash(base)), enough: lang.All})
}

// Having returns the paths of a language's files in a tree that have a term.
// It may stop once it has enough of them.
func (x *Index) Having(repo *git.Repo, tree plumbing.Hash, language *lang.Profile, term lang.Term, enough int) ([]string, error) {
	return x.search(repo, tree, &query{language: language, term: term, enough: enough})
}

// A query asks for a language's files by a term or, with no language, for any by name.
type query struct {
	language *lang.Profile
	term     lang.Term
	base     string
	found    []string
	enough   int // it may stop when it has found so many
}

// maxKnown is how many directories and files are kept in memory if the cache has
// them too. A command that goes through many revisions would keep them all.
const maxKnown = 30_000

// search reads only the records that a query needs, so it may come upon damage
// late. Then it builds afresh, and the new records hide the old ones.
func (x *Index) search(repo *git.Repo, tree plumbing.Hash, q *query) ([]string, error) {
	x.Lock()
	defer x.Unlock()
	if len(x.known)+len(x.store.listings) > maxKnown && x.store.dir != "" && x.store.file != nil {
		_ = x.store.file.Close() // every write is complete
		x.store, x.known = openStore(x.store.dir), map[key]*node{}
	}
	for {
		b := builder{Index: x, repo: repo, language: q.language, fresh: map[key]*node{}}
		root, err := b.build(tree)
		if err != nil {
			return nil, err
		}
		if x.visit(q, root, make([]byte, 0, 256)) {
			slices.Sort(q.found)
			return q.found, nil
		}
		x.store.size, x.known, q.found = 0, map[key]*node{}, nil
	}
}

// visit searches a directory and all below it. It reports false for damage.
func (x *Index) visit(q *query, dir *node, prefix []byte) bool {
	if dir.data != nil {
		return x.visitStored(q, dir.at, dir.data, prefix, true)
	}
	for _, e := range dir.entries {
		switch {
		case e.node != nil && e.node.isDir:
			if !x.visit(q, e.node, append(append(prefix, e.name...), '/')) {
				return false
			}
		case e.node != nil && terms(e.node.data).has(q.term), e.node == nil && e.name == q.base:
			q.found = append(q.found, string(prefix)+e.name)
		}
	}
	return true
}

// visitStored is visit for a directory in the store. inReach says that the group
// of its parent may have the term.
func (x *Index) visitStored(q *query, at offset, record listing, prefix []byte, inReach bool) bool {
	shape, summary, entries := record.split()
	if shape.group.at != 0 {
		var sound bool
		if inReach, sound = shape.group.mayHave(x.store, q.term); !sound {
			return false
		}
	}
	mayHave := inReach && summary.mayHave(q.term)
	for len(entries) > 0 && len(q.found) < q.enough {
		var e storedEntry
		if e, entries = entries.next(); e.kind == plainFile && !mayHave {
			break
		}
		wanted := false
		switch {
		case e.at >= at:
			return false
		case e.at == 0:
			wanted = string(e.name) == q.base
		case e.kind == plainDir && !inReach:
		case e.kind != plainFile:
			if below, ok := x.store.listing(e.at); !ok || !x.visitStored(q, e.at, below, append(append(prefix, e.name...), '/'), inReach) {
				return false
			}
		default:
			_, data, ok := x.store.read(e.at)
			if !ok {
				return false
			}
			wanted = terms(data).has(q.term)
		}
		if wanted {
			q.found = append(q.found, string(prefix)+string(e.name))
		}
	}
	return true
}
