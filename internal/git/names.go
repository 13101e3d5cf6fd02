package git

import (
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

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
		var ids []string
		for _, dir := range level {
			if entries, ok := r.trees.get(dir.hash); ok {
				next = x.add(next, dir, entries)
			} else {
				unread, ids = append(unread, dir), append(ids, dir.hash.String())
			}
		}
		if len(unread) > 0 {
			if err := r.readTrees(ids, func(i int, entries Entries) { next = x.add(next, unread[i], entries) }); err != nil {
				return err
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
