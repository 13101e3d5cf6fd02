package workflow

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"backport/internal/tree"
)

// readFile is Read for a path that a port may have been refused.
func readFile(files tree.Tree, name string) (*tree.File, error) {
	file, err := files.Read(name)
	if errors.Is(err, tree.ErrSubmodule) {
		return nil, nil
	}
	return file, err
}

// gitPaths runs a git command that lists paths, each ended by NUL.
func (t *target) gitPaths(ctx context.Context, args ...string) ([]string, error) {
	out, err := t.repo.Run(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// changedSince returns the tracked files that differ from those of a commit.
func (t *target) changedSince(ctx context.Context, commit string) ([]string, error) {
	return t.gitPaths(ctx, "diff", "--name-only", "--no-renames", "--no-relative", "--ignore-submodules", "-z", commit, "--")
}

// listFiles returns the target's files; in git, those that are tracked.
func (t *target) listFiles(ctx context.Context) (names []string, err error) {
	if t.Onto != "" {
		commit, err := t.repo.Resolve(t.Onto)
		if err != nil {
			return nil, err
		}
		return t.gitPaths(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", commit)
	} else if t.repo != nil {
		return t.gitPaths(ctx, "ls-files", "-z", "--recurse-submodules")
	}
	err = fs.WalkDir(os.DirFS(t.workspace.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".hg" {
			return fs.SkipDir
		} else if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// among returns a quick test of whether a name is one of these.
func among(names []string) func(string) bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return func(name string) bool { return set[name] }
}

// dirsAbove returns the directories that hold the paths at any depth, "." too.
func dirsAbove(paths []string) map[string]bool {
	dirs := map[string]bool{}
	for _, name := range paths {
		for dir := path.Dir(name); !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	return dirs
}
