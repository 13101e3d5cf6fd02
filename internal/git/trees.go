package git

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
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
	entries, cached := r.trees.get(hash)
	if cached || hash.IsZero() {
		return entries, nil
	}
	err := r.Trees([]plumbing.Hash{hash}, func(_ int, read Entries) { entries = read })
	if err == nil {
		r.trees.put(hash, entries)
	}
	return entries, err
}

// Trees fetches directories in one exchange with git. Use must not read from r.
func (r *Repo) Trees(hashes []plumbing.Hash, use func(int, Entries)) error {
	ids := make([]string, len(hashes))
	for i, hash := range hashes {
		ids[i] = r.ID(hash)
	}
	return r.askAll(ids, func(i int, answer reply) error {
		if err := r.expect(answer, "tree", ids[i]); err != nil {
			return err
		}
		tree := object.Tree{}
		if err := tree.Decode(r.decodable(answer)); err != nil {
			return fmt.Errorf("tree %s in %s: %w", ids[i], r.dir, err)
		}
		// git sorts a directory as if its name ended in a slash.
		slices.SortFunc(tree.Entries, func(a, b object.TreeEntry) int { return strings.Compare(a.Name, b.Name) })
		use(i, tree.Entries)
		return nil
	})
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
