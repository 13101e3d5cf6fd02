package tree

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"backport/internal/git"
	"backport/internal/index"
	"backport/internal/lang"
	"backport/patch"
)

// ErrSubmodule means that a path is in a submodule whose files are not at hand.
var ErrSubmodule = errors.New("is inside the submodule")

// Revision returns the tree of a commit. It is cheap: directories are read on
// demand, and shared by all the revisions of a repository.
func Revision(repo *git.Repo, rev string) (Tree, error) {
	commit, err := repo.Commit(rev)
	if err != nil {
		return nil, err
	}
	return revision{repo, commit.TreeHash}, nil
}

type revision struct {
	repo *git.Repo
	root plumbing.Hash
}

// find returns the entry at name, with an empty mode if there is none.
func (r revision) find(name string) (object.TreeEntry, error) {
	entry := object.TreeEntry{Mode: filemode.Dir, Hash: r.root}
	if name == "." {
		return entry, nil
	}
	for element := range strings.SplitSeq(name, "/") {
		if entry.Mode == filemode.Submodule {
			return object.TreeEntry{}, fmt.Errorf("%s %w %s: run in that repository instead", name, ErrSubmodule, entry.Name)
		}
		if entry.Mode != filemode.Dir {
			return object.TreeEntry{}, nil
		}
		entries, err := r.repo.Tree(entry.Hash)
		if err != nil {
			return object.TreeEntry{}, fmt.Errorf("%s: %w", name, err)
		}
		entry, _ = entries.Find(element)
	}
	return entry, nil
}

func (r revision) Read(name string) (*File, error) {
	entry, err := r.find(name)
	if entry.Mode == filemode.Submodule {
		return SubmoduleAt(entry.Hash.String()), nil
	} else if err != nil || !entry.Mode.IsFile() {
		return nil, err
	}
	data, err := r.repo.Blob(entry.Hash.String())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &File{data, patch.Mode(entry.Mode)}, nil
}

func (r revision) Stat(name string) (Kind, error) {
	entry, err := r.find(name)
	switch entry.Mode {
	case filemode.Empty:
		return Absent, err
	case filemode.Dir:
		return Directory, nil
	}
	return kindOf(patch.Mode(entry.Mode)), nil
}

func (r revision) List(dir string) ([]string, error) {
	entry, err := r.find(dir)
	if err != nil || entry.Mode != filemode.Dir {
		return nil, err
	}
	entries, err := r.repo.Tree(entry.Hash)
	var paths []string
	for _, entry := range entries {
		if entry.Mode.IsFile() {
			paths = append(paths, path.Join(dir, entry.Name))
		}
	}
	return paths, err
}

func (r revision) Named(base string) ([]string, error) {
	return index.Shared().Named(r.repo, r.root, base)
}

func (r revision) Having(language *lang.Profile, term lang.Term, enough int) ([]string, error) {
	return index.Shared().Having(r.repo, r.root, language, term, enough)
}

// filesAmong returns, sorted, those paths at which t has a file.
func filesAmong(t Tree, paths []string) ([]string, error) {
	var files []string
	for _, name := range paths {
		kind, err := t.Stat(name)
		if err != nil && !errors.Is(err, ErrSubmodule) {
			return nil, err
		}
		if kind == Regular || kind == Link {
			files = append(files, name)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}
