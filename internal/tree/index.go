package tree

import (
	"context"
	"fmt"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"backport/internal/git"
	"backport/patch"
)

func (d *Disk) git(args ...string) (string, error) {
	repo, err := git.Open(d.root)
	if err != nil {
		return "", err
	}
	return repo.Run(context.Background(), args...)
}

// readIndex returns git's list of tracked files, or "" outside a git work tree.
func (d *Disk) readIndex() (string, error) {
	if gitDir, err := gitDirOf(d.root); gitDir == "" {
		return "", err
	}
	return d.git("ls-files", "-z", "-t", "--stage")
}

type indexEntry struct {
	skipped        bool // left out by a sparse checkout
	mode, id, path string
}

// indexEntries parses records of the form "TAG MODE ID STAGE\tPATH\0".
func indexEntries(index string) iter.Seq[indexEntry] {
	return func(yield func(indexEntry) bool) {
		for record := range strings.SplitSeq(index, "\x00") {
			head, name, ok := strings.Cut(record, "\t")
			if ok && !yield(indexEntry{head[0] == 'S', head[2:8], head[9 : len(head)-2], name}) {
				return
			}
		}
	}
}

// omitted is what git tracks but has not put on the disk.
type omitted struct {
	files      map[string]indexEntry // outside a sparse checkout
	dirs       map[string][]string   // every directory above those, with the ones directly in it
	submodules []string              // not checked out
	links      map[string]*File      // every submodule, as only the index has its commit
}

// listOmitted asks git only if the work tree shows signs of omitting anything.
func (d *Disk) listOmitted() (omitted, error) {
	gitDir, err := gitDirOf(d.root)
	if gitDir == "" || !exists(filepath.Join(gitDir, "info", "sparse-checkout")) && !exists(d.abs(".gitmodules")) {
		return omitted{}, err
	}
	index, err := d.index()
	if err != nil {
		return omitted{}, fmt.Errorf("cannot tell which files a sparse checkout or a submodule leaves out: %w", err)
	}
	left := omitted{files: map[string]indexEntry{}, dirs: map[string][]string{}, links: map[string]*File{}}
	for entry := range indexEntries(index) {
		switch {
		case entry.fileMode() == patch.Submodule:
			if left.links[entry.path] = SubmoduleAt(entry.id); !exists(d.abs(entry.path + "/.git")) {
				left.submodules = append(left.submodules, entry.path)
			}
		case entry.skipped:
			left.files[entry.path] = entry
			dir := path.Dir(entry.path)
			left.dirs[dir] = append(left.dirs[dir], entry.path)
			for dir = path.Dir(dir); left.dirs[dir] == nil; dir = path.Dir(dir) {
				left.dirs[dir] = []string{}
			}
		}
	}
	return left, nil
}

// statOmitted is Stat for a path that is not on the disk.
func (d *Disk) statOmitted(name string) (Kind, error) {
	left, err := d.omitted()
	for _, submodule := range left.submodules {
		if strings.HasPrefix(name, submodule+"/") {
			return Absent, fmt.Errorf("%s %w %s, which is not checked out: run git submodule update --init", name, ErrSubmodule, submodule)
		}
	}
	if entry, ok := left.files[name]; ok {
		return kindOf(entry.fileMode()), nil
	}
	if left.dirs[name] != nil {
		return Directory, nil
	}
	return Absent, err
}

// readOmitted is Read for a path that is not on the disk.
func (d *Disk) readOmitted(name string) (*File, error) {
	if kind, err := d.statOmitted(name); kind == Absent || kind == Directory {
		return nil, err
	}
	left, _ := d.omitted() // statOmitted has reported any error
	data, err := d.git("cat-file", "blob", left.files[name].id)
	if err != nil {
		return nil, fmt.Errorf("%s is outside the sparse checkout: %w", name, err)
	}
	return &File{data, left.files[name].fileMode()}, nil
}

// CheckPresent returns an error if the file at name can be read but not
// changed, because a sparse checkout leaves it out.
func (d *Disk) CheckPresent(name string) error {
	left, err := d.omitted()
	if _, ok := left.files[name]; ok && !exists(d.abs(name)) {
		return fmt.Errorf("%s is outside the sparse checkout: run git sparse-checkout add %s", name, path.Dir(name))
	}
	return err
}

func (e indexEntry) fileMode() patch.Mode {
	mode, _ := strconv.ParseUint(e.mode, 8, 32) // git printed it
	return patch.Mode(mode)
}

func sortedUnion(a, b []string) []string {
	a = append(a, b...)
	slices.Sort(a)
	return slices.Compact(a)
}
