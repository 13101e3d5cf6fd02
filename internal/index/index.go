// Package index answers two questions about a git tree without reading it all:
// which files have a name, and which have a word in their code.
//
// What it learns of each directory and file is cached by git object id, so a
// later revision costs only what changed. The answers are the same with any
// cache, or none.
package index

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"sort"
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

// A node is a directory or a file.
type node struct {
	key     key
	at      offset  // in the store; 0 if it is not there
	entries []entry // of a directory
	terms   []byte  // of a file: sorted, four bytes each
	isDir   bool
	absent  bool // the clone lacks the file
}

type entry struct {
	name []byte
	node *node // nil for a file of which only the name is kept
}

// Named returns the paths of the files in a tree whose last element is base.
func (x *Index) Named(repo *git.Repo, tree plumbing.Hash, base string) ([]string, error) {
	return x.search(repo, tree, nil, func(e entry) bool { return string(e.name) == base })
}

// Having returns the paths of a language's files in a tree that have a term.
func (x *Index) Having(repo *git.Repo, tree plumbing.Hash, language *lang.Profile, term lang.Term) ([]string, error) {
	return x.search(repo, tree, language, func(e entry) bool {
		termAt := func(i int) lang.Term { return lang.Term(binary.LittleEndian.Uint32(e.node.terms[4*i:])) }
		n := len(e.node.terms) / 4
		i := sort.Search(n, func(i int) bool { return termAt(i) >= term })
		return i < n && termAt(i) == term
	})
}

func (x *Index) search(repo *git.Repo, tree plumbing.Hash, language *lang.Profile, wanted func(entry) bool) (paths []string, err error) {
	x.Lock()
	b := builder{Index: x, repo: repo, language: language, fresh: map[key]*node{}}
	root, err := b.build(tree)
	x.Unlock()
	if err != nil {
		return nil, err
	}
	var visit func(dir *node, prefix []byte)
	visit = func(dir *node, prefix []byte) {
		for _, e := range dir.entries {
			if e.node != nil && e.node.isDir {
				visit(e.node, append(append(prefix, e.name...), '/'))
			} else if wanted(e) {
				paths = append(paths, string(prefix)+string(e.name))
			}
		}
	}
	visit(root, make([]byte, 0, 256))
	slices.Sort(paths)
	return paths, nil
}

// load returns the directory that a payload holds, with all below it, or nil
// if any of that is damaged. Each entry is twice its offset, plus one for a
// directory; the length of its name; and the name.
func (x *Index) load(k key, at offset, payload []byte) *node {
	dir := &node{key: k, at: at, isDir: true}
	count, n := binary.Uvarint(payload)
	dir.entries, payload = make([]entry, count), payload[n:]
	var files []node
	for i := range dir.entries {
		mark, n := binary.Uvarint(payload)
		size, m := binary.Uvarint(payload[n:])
		e, childAt := &dir.entries[i], offset(mark/2)
		if e.name, payload = payload[n+m:n+m+int(size)], payload[n+m+int(size):]; childAt == 0 {
			continue
		}
		childKey, data, ok := x.store.read(childAt)
		switch {
		case !ok || childAt >= at:
			return nil
		case mark%2 == 0:
			if files == nil {
				files = make([]node, count)
			}
			files[i] = node{key: childKey, at: childAt, terms: data}
			e.node = &files[i]
		case x.known[childKey] != nil:
			e.node = x.known[childKey]
		default:
			if e.node = x.load(childKey, childAt, data); e.node == nil {
				return nil
			}
		}
	}
	x.known[k] = dir
	return dir
}

// save adds a node and all below it to a batch. It reports false for what the
// clone lacks a part of, which must be looked for again next time.
func (n *node) save(b *batch) bool {
	if n.at != 0 || n.absent {
		return !n.absent
	}
	payload, whole := n.terms, true
	if n.isDir {
		payload = binary.AppendUvarint(nil, uint64(len(n.entries)))
	}
	for _, e := range n.entries {
		mark := uint64(0)
		if e.node != nil {
			whole = e.node.save(b) && whole
			if mark = 2 * uint64(e.node.at); e.node.isDir {
				mark++
			}
		}
		payload = append(binary.AppendUvarint(binary.AppendUvarint(payload, mark), uint64(len(e.name))), e.name...)
	}
	if whole {
		n.at = b.add(n.key, payload)
	}
	return whole
}
