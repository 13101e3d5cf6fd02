package refresh

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"backport/internal/port"
	"backport/internal/quilt"
	"backport/internal/tree"
)

// A Drop says which merged patches are taken out of the stack.
type Drop string

// The choices.
const (
	DropNone Drop = ""
	DropSure Drop = "sure" // those that need no look
	DropAll  Drop = "all"
)

// Takes reports whether a patch is taken out.
func (d Drop) Takes(p Patch) bool {
	return p.Fate == Merged && (d == DropAll || d == DropSure && p.Plan.Status() == port.Clean)
}

// A Write is the changes to the stack's files that are in one workspace.
type Write struct {
	Workspace tree.Workspace
	Changes   []tree.Change
}

// Writes returns the changes to the patch files and the series. A file belongs to
// the first of some workspaces that holds it, or else to the stack's own.
func Writes(stack *quilt.Stack, patches []Patch, drop Drop, homes ...tree.Workspace) ([]Write, error) {
	var w writer
	for _, home := range homes {
		w.all = append(w.all, Write{Workspace: home})
	}
	var dropped, plain []*quilt.Entry
	for _, p := range patches {
		if drop.Takes(p) {
			dropped = append(dropped, p.Entry)
		} else if p.New != nil && p.HasOptions() {
			plain = append(plain, p.Entry)
		}
	}
	if stack.Series != "" {
		w.home = filepath.Dir(stack.Series)
		if len(dropped)+len(plain) > 0 {
			w.replace(stack.Series, stack.Data, &tree.File{Data: stack.Edited(dropped, plain)})
		}
	}
	for _, p := range patches {
		if p.New != nil {
			w.replace(p.Path, p.Data, &tree.File{Data: string(p.New)})
		} else if stack.Series == "" && drop.Takes(p) {
			w.replace(p.Path, p.Data, nil)
		}
	}
	return slices.DeleteFunc(w.all, func(w Write) bool { return w.Changes == nil }), w.err
}

// A writer sorts changes by their workspaces. It keeps the first error.
type writer struct {
	all  []Write
	home string // the directory of the series
	err  error
}

// replace notes the new content of a file, or with nil its deletion. A link stays,
// and the file that it leads to is replaced.
func (w *writer) replace(name string, old []byte, after *tree.File) {
	if w.err != nil {
		return
	}
	write, path, err := w.locate(name, after != nil)
	var before *tree.File
	if err == nil {
		before, err = tree.Dir(write.Workspace.Root).Read(path)
	}
	if err == nil && (before == nil || after != nil && before.Data != string(old)) {
		err = fmt.Errorf("%s has changed since it was read", name)
	}
	if w.err = err; err == nil {
		if after != nil {
			after.Mode = before.Mode
		}
		write.Changes = append(write.Changes, tree.Change{Path: path, Before: before, After: after})
	}
}

// locate returns the workspace of a file, and its path there.
func (w *writer) locate(name string, follow bool) (*Write, string, error) {
	name, err := filepath.Abs(name)
	if err == nil && follow {
		name, err = filepath.EvalSymlinks(name)
	}
	if err != nil {
		return nil, "", err
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(name))
	if err != nil {
		return nil, "", err
	}
	name = filepath.Join(dir, filepath.Base(name))
	for _, next := range []string{w.home, dir, ""} {
		for i := range w.all {
			if path, err := filepath.Rel(w.all[i].Workspace.Root, name); err == nil && filepath.IsLocal(path) {
				return &w.all[i], filepath.ToSlash(path), nil
			}
		}
		if next != "" {
			workspace, err := tree.Discover(next)
			if err != nil {
				return nil, "", err
			}
			w.all = append(w.all, Write{Workspace: workspace})
		}
	}
	return nil, "", &os.PathError{Op: "write", Path: name, Err: os.ErrInvalid}
}
