package index

import (
	"encoding/binary"
	"maps"
	"runtime"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"backport/internal/git"
	"backport/internal/lang"
)

// A builder makes the nodes of one tree that the index lacks.
type builder struct {
	*Index
	repo     *git.Repo
	language *lang.Profile // whose files' terms are wanted; nil for the names of all files
	fresh    map[key]*node
	dirs     []unread
	files    []unread
}

type unread struct {
	node *node
	id   plumbing.Hash
	name string
}

// worthSaving is how many directories and files a first build must read to be
// cached. Less takes a few milliseconds, and is not worth a file on disk.
const worthSaving = 50

// build reads level by level, since one exchange with git costs more than a
// small directory does.
func (b *builder) build(tree plumbing.Hash) (*node, error) {
	root := b.dir(tree)
	for len(b.dirs) > 0 {
		level := b.dirs
		b.dirs = nil
		err := b.repo.Trees(idsOf(level), func(i int, entries git.Entries) {
			for _, e := range entries {
				b.add(level[i].node, e)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if err := b.readFiles(tree); err != nil {
		return nil, err
	}
	if maps.Copy(b.known, b.fresh); len(b.fresh) >= worthSaving || len(b.fresh) > 0 && b.store.file != nil {
		_ = b.store.write(func(batch *batch) { root.saveFiles(batch); root.saveDirs(batch) }) // without a cache it is only slower
	}
	return root, nil
}

func idsOf(objects []unread) []plumbing.Hash {
	ids := make([]plumbing.Hash, len(objects))
	for i, o := range objects {
		ids[i] = o.id
	}
	return ids
}

func (b *builder) seen(k key) *node {
	if n := b.known[k]; n != nil {
		return n
	}
	return b.fresh[k]
}

// dir returns a directory's node, which is still to be read if it is new.
func (b *builder) dir(id plumbing.Hash) *node {
	purpose := "names"
	if b.language != nil {
		purpose = "files in " + b.language.Name
	}
	k := keyOf(purpose, id[:])
	n := b.seen(k)
	if n != nil {
		return n
	}
	if at, payload := b.store.find(k); at != 0 {
		n = storedNode(at, payload, true)
		b.known[k] = n
	}
	if n == nil {
		n = &node{key: k, isDir: true}
		b.fresh[k], b.dirs = n, append(b.dirs, unread{node: n, id: id})
	}
	return n
}

func (b *builder) add(dir *node, e object.TreeEntry) {
	var n *node
	switch {
	case e.Mode == filemode.Dir:
		n = b.dir(e.Hash)
	case !e.Mode.IsFile():
		return
	case b.language == nil:
	case lang.Of(e.Name) != b.language || e.Mode == filemode.Symlink:
		return
	default:
		k := keyOf("terms in "+lang.TermsKind(e.Name), e.Hash[:])
		if n = b.seen(k); n == nil {
			n = &node{key: k}
			if n.at, n.data = b.store.find(k); n.at == 0 {
				b.files = append(b.files, unread{n, e.Hash, e.Name})
			}
			b.fresh[k] = n
		}
	}
	dir.entries = append(dir.entries, entry{e.Name, n})
}

// readFiles lexes on all cores while git reads on.
func (b *builder) readFiles(tree plumbing.Hash) error {
	if len(b.files) == 0 {
		return nil
	}
	type job struct {
		unread
		source string
	}
	jobs := make(chan job, 16)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for j := range jobs {
				terms := lang.Terms(j.name, j.source)
				j.node.data = make([]byte, 0, 4*len(terms))
				for _, term := range terms {
					j.node.data = binary.LittleEndian.AppendUint32(j.node.data, uint32(term))
				}
			}
		})
	}
	err := b.repo.Blobs(tree, idsOf(b.files), func(i int, source string, present bool) {
		if b.files[i].node.absent = !present; present {
			jobs <- job{b.files[i], source}
		}
		if b.repo.Progress != nil {
			b.repo.Progress("Indexing "+b.language.Name+" files", i+1, len(b.files))
		}
	})
	close(jobs)
	workers.Wait()
	return err
}
