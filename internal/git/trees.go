package git

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Entries is one directory, sorted by name. It is shared, and must not change.
type Entries []object.TreeEntry

// Find returns the entry called name.
func (e Entries) Find(name string) (object.TreeEntry, bool) {
	i, found := slices.BinarySearchFunc(e, name, func(entry object.TreeEntry, name string) int {
		return strings.Compare(entry.Name, name)
	})
	if !found {
		return object.TreeEntry{}, false
	}
	return e[i], true
}

// Tree returns the directory with this hash. The zero hash is an empty one.
func (r *Repo) Tree(hash plumbing.Hash) (Entries, error) {
	if entries, ok := r.trees.get(hash); ok || hash.IsZero() {
		return entries, nil
	}
	trees, err := r.readTrees([]plumbing.Hash{hash})
	if err != nil {
		return nil, err
	}
	return trees[0], nil
}

// readTrees fetches directories in one exchange with git, and caches them.
func (r *Repo) readTrees(hashes []plumbing.Hash) ([]Entries, error) {
	ids := make([]string, len(hashes))
	for i, hash := range hashes {
		ids[i] = hash.String()
	}
	replies, err := r.ask(ids...)
	if err != nil {
		return nil, err
	}
	trees := make([]Entries, len(hashes))
	for i, answer := range replies {
		if err := r.expect(answer, "tree", ids[i]); err != nil {
			return nil, err
		}
		tree := object.Tree{}
		if err := tree.Decode(encoded{reply: answer}); err != nil {
			return nil, fmt.Errorf("tree %s in %s: %w", ids[i], r.dir, err)
		}
		// git sorts a directory as if its name ended in a slash.
		slices.SortFunc(tree.Entries, func(a, b object.TreeEntry) int { return strings.Compare(a.Name, b.Name) })
		trees[i] = tree.Entries
		r.trees.put(hashes[i], tree.Entries)
	}
	return trees, nil
}

// generationSize is how many entries make a generation of the cache: about
// 30 MB, or five whole JDK trees.
const generationSize = 300_000

// A treeCache keeps the directories used in this generation and the last.
type treeCache struct {
	sync.Mutex
	young, old map[plumbing.Hash]Entries
	size       int // entries in young
}

func (c *treeCache) get(hash plumbing.Hash) (Entries, bool) {
	c.Lock()
	entries, young := c.young[hash]
	old := false
	if !young {
		entries, old = c.old[hash]
	}
	c.Unlock()
	if old {
		c.put(hash, entries)
	}
	return entries, young || old
}

func (c *treeCache) put(hash plumbing.Hash, entries Entries) {
	c.Lock()
	defer c.Unlock()
	if c.young == nil || c.size > generationSize {
		c.young, c.old, c.size = map[plumbing.Hash]Entries{}, c.young, 0
	}
	c.young[hash] = entries
	c.size += len(entries) + 1
}

// A nameIndex says where a file name has been seen in any tree indexed so far.
// It is shared between revisions, so that each adds only what it changed.
type nameIndex struct {
	sync.Mutex
	seen map[subtree]bool
	dirs map[string][]string // by file name, sorted; each is empty or ends in a slash
}

type subtree struct {
	prefix string
	hash   plumbing.Hash
}

// Candidates returns paths that end in the element base, among them all the
// files of that name in the tree root. The rest are from other trees.
func (r *Repo) Candidates(root plumbing.Hash, base string) ([]string, error) {
	r.names.Lock()
	defer r.names.Unlock()
	if top := (subtree{"", root}); !r.names.seen[top] {
		if err := r.index(top); err != nil {
			r.names.seen = nil // some directories are marked, but not done
			return nil, err
		}
	}
	var paths []string
	for _, prefix := range r.names.dirs[base] {
		paths = append(paths, prefix+base)
	}
	return paths, nil
}

// index adds a tree level by level, since one exchange with git costs more
// than a small directory does.
func (r *Repo) index(top subtree) error {
	x := &r.names
	if x.seen == nil {
		x.seen, x.dirs = map[subtree]bool{}, make(map[string][]string, 1<<15)
	}
	for level := []subtree{top}; len(level) > 0; {
		var next, unread []subtree
		var hashes []plumbing.Hash
		for _, dir := range level {
			if entries, ok := r.trees.get(dir.hash); ok {
				next = x.add(next, dir, entries)
			} else {
				unread, hashes = append(unread, dir), append(hashes, dir.hash)
			}
		}
		if len(unread) > 0 {
			trees, err := r.readTrees(hashes)
			if err != nil {
				return err
			}
			for i, dir := range unread {
				next = x.add(next, dir, trees[i])
			}
		}
		level = next
	}
	return nil
}

// add notes a directory's files, and appends its unseen directories to next.
func (x *nameIndex) add(next []subtree, dir subtree, entries Entries) []subtree {
	x.seen[dir] = true
	for _, entry := range entries {
		if entry.Mode != filemode.Dir {
			dirs := x.dirs[entry.Name]
			if i, found := slices.BinarySearch(dirs, dir.prefix); !found {
				x.dirs[entry.Name] = slices.Insert(dirs, i, dir.prefix)
			}
		} else if child := (subtree{dir.prefix + entry.Name + "/", entry.Hash}); !x.seen[child] {
			next = append(next, child)
		}
	}
	return next
}
