package workflow

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"backport/internal/tree"
	"backport/patch"
)

// pathsToCommit returns the files that differ from HEAD and are the port's or
// named by the user, and the other tracked files that differ.
func (l *lastPort) pathsToCommit(ctx context.Context, how CommitOptions) (paths, others []string, err error) {
	changes := l.changes()
	isAsCommitted, err := l.compareWithHead(ctx, changes)
	if err != nil {
		return nil, nil, err
	}
	var edited []string
	for _, change := range changes {
		if isAsCommitted(change.Path, change.After) {
			continue
		}
		if !isAsCommitted(change.Path, change.Before) {
			edited = append(edited, change.Path)
		}
		paths = append(paths, change.Path)
	}
	if edited != nil && !how.WithEdits {
		return nil, nil, fmt.Errorf("before the port, %s differed from what HEAD has now; nothing is committed\n"+
			"To commit that too, add --with-edits. To keep it apart: backport undo, commit or stash it, and apply again", strings.Join(edited, ", "))
	}
	for _, name := range how.Also {
		if name, err = l.treePath(name); err != nil {
			return nil, nil, err
		}
		paths = append(paths, name)
	}
	moved, err := l.submodulesToCommit()
	if err != nil {
		return nil, nil, err
	} else if len(paths)+len(moved) == 0 {
		return nil, nil, errNothingToCommit
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	if err := l.refuseToDropStaged(ctx, paths); err != nil {
		return nil, nil, err
	}
	paths = slices.Sorted(slices.Values(append(paths, moved...)))
	others, err = l.changedSince(ctx, "HEAD")
	return paths, slices.DeleteFunc(others, among(paths)), err
}

// treePath turns the name of a file, as the user typed it, into its path in the tree.
func (t *target) treePath(name string) (string, error) {
	full := name
	if !filepath.IsAbs(name) {
		full = filepath.Join(absolute(t.Dir), name)
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(full)); err == nil {
		full = filepath.Join(dir, filepath.Base(full))
	}
	inside, err := filepath.Rel(t.workspace.Root, full)
	if info, statErr := os.Lstat(full); err != nil || tree.CheckPath(filepath.ToSlash(inside)) != nil || statErr == nil && info.IsDir() {
		return "", fmt.Errorf("%s is not a file of this tree", name)
	}
	return path.Clean(filepath.ToSlash(inside)), nil
}

// ignoresModes reports whether the file system does not keep modes, which git
// then does not compare.
func (t *target) ignoresModes(ctx context.Context) bool {
	trusted, _ := t.repo.Run(ctx, "config", "--type=bool", "core.fileMode")
	return strings.TrimSpace(trusted) == "false"
}

// compareWithHead returns a test of whether a version of a changed file is
// what HEAD has, as it is stored or as git checks it out.
func (t *target) compareWithHead(ctx context.Context, changes []tree.Change) (func(string, *tree.File) bool, error) {
	head, err := tree.Revision(t.repo, "HEAD")
	if err != nil {
		return nil, err
	}
	stored, blobs := map[string]*tree.File{}, map[string]string{}
	for _, change := range changes {
		if _, err := head.Stat(change.Path); err != nil {
			return nil, fmt.Errorf("nothing is committed: %w", err) // such as a file of a submodule
		}
		file, err := readFile(head, change.Path)
		if err != nil {
			return nil, err
		}
		if stored[change.Path] = file; file != nil && file.Mode != patch.Symlink {
			blobs[change.Path] = file.Data
		}
	}
	checkedOut, err := t.repo.CheckedOut(ctx, blobs)
	ignoresModes := sync.OnceValue(func() bool { return t.ignoresModes(ctx) })
	return func(name string, file *tree.File) bool {
		switch own := stored[name]; {
		case own == nil || file == nil:
			return own == file
		case own.Data == file.Data:
			return own.Mode == file.Mode || ignoresModes()
		}
		data, ok := checkedOut[name]
		return ok && data == file.Data
	}, err
}
