package workflow

import (
	"context"
	"errors"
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
