package record

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/gob"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"backport/internal/stages"
	"backport/internal/tree"
	"backport/patch"
)

// A journal holds all that is needed to take a tree from before a port to
// after it, or back, from any point between.
type journal struct {
	Token   string // in the names of its temporary files
	Files   []entry
	Created []string               // directories that the port makes
	Emptied map[string]fs.FileMode // directories that it removes
	Index   []stages.Change
}

type entry struct {
	Path          string
	Before, After *tree.File
	Perm          fs.FileMode // Before's permissions
}

// newJournal checks changes for sense, and works out which directories come
// and go. It writes nothing.
func newJournal(root string, changes []tree.Change) (*journal, error) {
	j := &journal{Token: rand.Text()[:10], Emptied: map[string]fs.FileMode{}}
	after, needed := map[string]*tree.File{}, map[string]bool{}
	for _, change := range changes {
		if err := tree.CheckPath(change.Path); err != nil {
			return nil, err
		}
		if _, twice := after[change.Path]; twice {
			return nil, fmt.Errorf("%s is changed twice", change.Path)
		}
		if change.After != nil {
			if mode := change.After.Mode; mode != patch.Regular && mode != patch.Executable && mode != patch.Symlink {
				return nil, fmt.Errorf("%s: cannot write a file of mode %06o", change.Path, mode)
			}
			for _, dir := range ancestors(change.Path) {
				needed[dir] = true
			}
		}
		after[change.Path] = change.After
		j.Files = append(j.Files, entry{Path: change.Path, Before: change.Before, After: change.After})
	}
	disk := tree.Dir(root)
	for _, dir := range slices.Sorted(maps.Keys(needed)) {
		if after[dir] != nil {
			return nil, fmt.Errorf("%s would be both a file and a directory", dir)
		}
		if kind, err := disk.Stat(dir); err != nil {
			return nil, err
		} else if kind != tree.Directory {
			j.Created = append(j.Created, dir)
		}
	}
	return j, nil
}

// tempName returns the name under which file i's new content waits.
func (j *journal) tempName(i int) string { return fmt.Sprintf(".backport-%s-%d", j.Token, i) }

// A storedEntry leaves out of After the bytes at each end that Before has too,
// which nearly halves what is written.
type storedEntry struct {
	Entry      entry
	Head, Tail int
}

type storedHeader struct {
	Journal journal // without Files
	Count   int
}

func (j *journal) encode(w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	encoder := gob.NewEncoder(out)
	if err := encoder.Encode(storedHeader{journal{j.Token, nil, j.Created, j.Emptied, j.Index}, len(j.Files)}); err != nil {
		return err
	}
	for _, file := range j.Files {
		stored := storedEntry{Entry: file}
		if file.Before != nil && file.After != nil {
			after := file.After.Data
			stored.Head, stored.Tail = sharedEnds(file.Before.Data, after)
			stored.Entry.After = &tree.File{Data: after[stored.Head : len(after)-stored.Tail], Mode: file.After.Mode}
		}
		if err := encoder.Encode(stored); err != nil {
			return err
		}
	}
	return out.Flush()
}

// sharedEnds returns, in whole blocks, how much a and b share at each end.
func sharedEnds(a, b string) (head, tail int) {
	const block = 128
	limit := min(len(a), len(b)) - block
	for head <= limit && a[head:head+block] == b[head:head+block] {
		head += block
	}
	for head+tail <= limit && a[len(a)-tail-block:len(a)-tail] == b[len(b)-tail-block:len(b)-tail] {
		tail += block
	}
	return head, tail
}

func decodeJournal(data []byte) (*journal, error) {
	decoder := gob.NewDecoder(bytes.NewReader(data))
	var header storedHeader
	if err := decoder.Decode(&header); err != nil {
		return nil, err
	}
	j := &header.Journal
	for range header.Count {
		var stored storedEntry
		if err := decoder.Decode(&stored); err != nil {
			return nil, err
		}
		file := stored.Entry
		if err := tree.CheckPath(file.Path); err != nil {
			return nil, err
		}
		if file.Before != nil && file.After != nil {
			before := file.Before.Data
			if min(stored.Head, stored.Tail) < 0 || max(stored.Head, stored.Tail) > len(before) {
				return nil, fmt.Errorf("%s has lost bytes", file.Path)
			}
			file.After.Data = before[:stored.Head] + file.After.Data + before[len(before)-stored.Tail:]
		}
		j.Files = append(j.Files, file)
	}
	return j, nil
}
