package verify

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"backport/internal/tree"
	"backport/patch"
)

// Before runs the steps without the fix, in a copy of the named files and
// directories of the tree at root. If the tests fail there, it puts the fix
// into the copy and runs the steps again: only if they then pass is the fix
// known to make the difference.
func (r *Runner) Before(ctx context.Context, root string, names []string, fix []tree.Change) (without, with []Result, err error) {
	dir, err := os.MkdirTemp("", "backport-before-")
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // what the steps made read-only stays among the temporary files
	fmt.Fprintf(r.Output, "==> copying the tree to %s\n", dir)
	if err := copyTree(ctx, root, dir, names); err != nil {
		return nil, nil, fmt.Errorf("copying the tree: %w", err)
	}
	// The old files are dated back, so that a build sees the new ones as changed.
	if err := setFiles(dir, fix, time.Now().Add(-time.Hour), func(c tree.Change) *tree.File { return c.Before }); err != nil {
		return nil, nil, err
	}
	if without, err = r.runSteps(ctx, dir, "without the fix: "); err != nil || !r.testsFailed(without) {
		return without, nil, err
	}
	if err := setFiles(dir, fix, time.Now(), func(c tree.Change) *tree.File { return c.After }); err != nil {
		return nil, nil, err
	}
	with, err = r.runSteps(ctx, dir, "with the fix: ")
	return without, with, err
}

// testsFailed reports whether the steps ended in a failure of tests, and not of
// the build or by a race. If no step takes the tests, the last one runs them.
func (r *Runner) testsFailed(results []Result) bool {
	i := len(results) - 1
	isTest := r.Steps[i].UsesTests() || i == len(r.Steps)-1 && !slices.ContainsFunc(r.Steps, Step.UsesTests)
	return isTest && (results[i].Outcome == Failed && !results[i].Raced || results[i].Outcome == Hung)
}

// copyTree passes over names that are gone, and the directories of git and Mercurial.
func copyTree(ctx context.Context, from, to string, names []string) error {
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".hg" || name == to):
			return fs.SkipDir
		case entry.Name() == ".git":
			return nil
		}
		return errors.Join(ctx.Err(), copyEntry(from, to, name, entry))
	}
	for _, name := range names {
		if err := filepath.WalkDir(filepath.Join(from, name), visit); err != nil {
			return err
		}
	}
	return nil
}

func copyEntry(from, to, name string, entry fs.DirEntry) error {
	copied := filepath.Join(to, name[len(from):])
	info, err := entry.Info()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(copied), 0o777)
	}
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return os.MkdirAll(copied, 0o777)
	case info.Mode().IsRegular():
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		return errors.Join(os.WriteFile(copied, data, info.Mode().Perm()|0o200), os.Chtimes(copied, time.Time{}, info.ModTime()))
	case info.Mode()&fs.ModeSymlink == 0:
		return nil
	}
	target, err := os.Readlink(name)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(name), target)
	}
	// A link into the tree must lead into the copy, or a step would write through it.
	if inside, err := filepath.Rel(from, target); err == nil && filepath.IsLocal(inside) {
		target = filepath.Join(to, inside)
	}
	return os.Symlink(target, copied)
}

// setFiles gives the files in dir one side of the changes.
func setFiles(dir string, changes []tree.Change, date time.Time, side func(tree.Change) *tree.File) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, change := range changes {
		_ = root.RemoveAll(change.Path) // if it stays, creating it fails
	}
	for _, change := range changes {
		file := side(change)
		if file == nil {
			continue
		}
		if err = root.MkdirAll(filepath.Dir(change.Path), 0o777); err == nil && file.Mode == patch.Symlink {
			err = root.Symlink(file.Data, change.Path)
		} else if err == nil {
			err = errors.Join(root.WriteFile(change.Path, []byte(file.Data), fs.FileMode(file.Mode).Perm()), root.Chtimes(change.Path, date, date))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
