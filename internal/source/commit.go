package source

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/tree"
	"backport/patch"
)

// maxBytes limits the files, old and new together, that are read for one fix.
const maxBytes = 1 << 30

// ErrMerge means that a commit has several parents, and so no one patch.
var ErrMerge = errors.New("is a merge")

// Commit returns what a commit changes, with whole files and renames. It starts
// no process, and is safe for concurrent use. An empty commit has no Files.
func Commit(repo *git.Repo, rev string) (*patch.Patch, error) {
	return CommitWithin(repo, rev, maxBytes)
}

// CommitWithin is Commit with a lower limit on the bytes of the changed files.
func CommitWithin(repo *git.Repo, rev string, limit int) (*patch.Patch, error) {
	return (&reader{repo: repo, limit: limit}).commit(rev)
}

// Touched returns the paths that a commit changes, both those of a rename among
// them. It reads no file, so it costs far less than Commit.
func Touched(repo *git.Repo, rev string) ([]string, error) {
	changes, err := changedEntries(repo, rev)
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.path
	}
	return paths, err
}

// A reader reads blobs until they add up to its limit.
type reader struct {
	repo  *git.Repo
	limit int // 0 means maxBytes
	total int
}

func (r *reader) blob(id string) (string, error) {
	data, err := r.repo.Blob(id)
	if err != nil {
		return "", err
	}
	return data, r.count(data)
}

func (r *reader) count(data string) error {
	limit := cmp.Or(r.limit, maxBytes)
	if r.total += len(data); r.total > limit {
		return fmt.Errorf("the changed files add up to more than the limit of %d MiB", limit>>20)
	}
	return nil
}

func (r *reader) commit(rev string) (*patch.Patch, error) {
	c, err := history.Read(r.repo, rev)
	if err != nil {
		return nil, err
	}
	entries, err := changedEntries(r.repo, c.Hash)
	if err != nil {
		return nil, err
	}
	changes := make([]change, len(entries))
	for i, entry := range entries {
		if changes[i].before, err = r.version(entry.path, entry.before); err == nil {
			changes[i].after, err = r.version(entry.path, entry.after)
		}
		if err != nil {
			return nil, fmt.Errorf("commit %.12s: %s: %w", c.Hash, entry.path, err)
		}
	}
	files := diff(changes)
	if git.IsSHA256(c.Hash) {
		patch.UseSHA256(files)
	}
	return &patch.Patch{Commit: c.Hash, Author: c.Author, Date: c.Authored, Subject: c.Subject, Body: c.Body, Files: files}, nil
}

func (r *reader) version(path string, entry object.TreeEntry) (*patch.Version, error) {
	switch entry.Mode {
	case filemode.Empty:
		return nil, nil
	case filemode.Submodule:
		return &patch.Version{Path: path, Data: tree.SubmoduleAt(r.repo.ID(entry.Hash)).Data, Mode: patch.Submodule}, nil
	}
	data, err := r.blob(entry.Hash.String())
	return &patch.Version{Path: path, Data: data, Mode: patch.Mode(entry.Mode)}, err
}

// An entryChange has an empty mode on the side that lacks the file.
type entryChange struct {
	path          string
	before, after object.TreeEntry
}

// changedEntries compares a commit with its parent, or a root with nothing.
func changedEntries(repo *git.Repo, rev string) ([]entryChange, error) {
	c, err := repo.Commit(rev)
	if err != nil {
		return nil, err
	}
	var base plumbing.Hash
	switch hash := c.Hash.String(); len(c.ParentHashes) {
	case 0:
	case 1:
		parent, err := repo.Commit(repo.ID(c.ParentHashes[0]))
		if errors.Is(err, git.ErrUnknown) {
			return nil, fmt.Errorf("%s lacks the parent of commit %.12s, as a shallow clone does: run git fetch --deepen=1 there", repo.Dir(), hash)
		} else if err != nil {
			return nil, err
		}
		base = parent.TreeHash
	default:
		return nil, fmt.Errorf("commit %.12s %w: name one commit, or those that it merged as %.12s^..%.12s", hash, ErrMerge, hash, hash)
	}
	return compareDirs(nil, repo, "", base, c.TreeHash)
}

// compareDirs appends the changes between two directories. It reads only those
// that differ, through the repository's cache, which go-git's own tree diff
// cannot use.
func compareDirs(changes []entryChange, repo *git.Repo, prefix string, before, after plumbing.Hash) ([]entryChange, error) {
	if before == after {
		return changes, nil
	}
	olds, oldErr := repo.Tree(before)
	news, newErr := repo.Tree(after)
	err := errors.Join(oldErr, newErr)
	for err == nil && len(olds)+len(news) > 0 {
		var a, b object.TreeEntry
		switch {
		case len(news) == 0 || len(olds) > 0 && olds[0].Name < news[0].Name:
			a, olds = olds[0], olds[1:]
		case len(olds) == 0 || news[0].Name < olds[0].Name:
			b, news = news[0], news[1:]
		default:
			a, b, olds, news = olds[0], news[0], olds[1:], news[1:]
		}
		if a == b {
			continue
		}
		path := prefix + max(a.Name, b.Name)
		oldFile, oldDir := fileOrDir(a)
		newFile, newDir := fileOrDir(b)
		if oldFile != newFile {
			changes = append(changes, entryChange{path, oldFile, newFile})
		}
		changes, err = compareDirs(changes, repo, path+"/", oldDir, newDir)
	}
	return changes, err
}

// fileOrDir returns the zero value for whichever the entry is not.
func fileOrDir(entry object.TreeEntry) (file object.TreeEntry, dir plumbing.Hash) {
	if entry.Mode == filemode.Dir {
		return file, entry.Hash
	}
	return entry, dir
}
