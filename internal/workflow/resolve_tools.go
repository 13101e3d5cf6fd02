package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"backport/internal/record"
	"backport/internal/resolve"
	"backport/internal/stages"
	"backport/internal/tree"
	"backport/patch"
)

// ErrUnedited means that a person left a file as it was given to them.
var ErrUnedited = errors.New("nothing was changed")

// Edit lets the user edit a copy of an item's file, with its conflicts marked,
// and returns that as a step. It starts from an earlier one, unless that is nil.
// The copy stays until the next edit, in case the step is never written.
func (r *Resolver) Edit(ctx context.Context, it *resolve.Item, earlier *resolve.Step, copies bool) (*resolve.Step, error) {
	marked := it.Marked(it.File.Now)
	start := marked
	if earlier != nil {
		start = earlier.File(it)
	}
	if start == nil || start.Mode == patch.Symlink {
		return nil, fmt.Errorf("%s is not a file here; port the change by hand, and say so with --elsewhere", it.Path)
	}
	dir := filepath.Join(r.last.workspace.StateDir, "edit")
	name := filepath.Join(dir, path.Base(it.Path))
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700), os.WriteFile(name, []byte(start.Data), 0o600)); err != nil {
		return nil, &record.WriteError{Err: err}
	}
	err := resolve.RunEditor(context.WithoutCancel(ctx), r.last.editor(ctx), name, it.LineIn(start))
	data, readErr := os.ReadFile(name)
	if err = cmp.Or(err, readErr); err != nil {
		return nil, fmt.Errorf("%w; the tree is unchanged, and the edited copy is %s", err, name)
	} else if string(data) == marked.Data {
		return nil, fmt.Errorf("%s: %w", it.Name(), ErrUnedited)
	}
	step := resolve.NewStep(r.Items, copies)
	step.Edited(it, marked, &tree.File{Data: string(data), Mode: start.Mode})
	return step, nil
}

// editor returns the command that git would edit a file with.
func (t *target) editor(ctx context.Context) string {
	if t.repo != nil {
		if editor, err := t.repo.Run(ctx, "var", "GIT_EDITOR"); err == nil {
			return strings.TrimSpace(editor)
		}
	}
	return cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
}

// HasMergetool reports whether git mergetool could take an item.
func (r *Resolver) HasMergetool(it *resolve.Item) bool {
	return r.last.head() != "" && it.State == resolve.Open && hasConflicts(it.Marked(it.File.Now))
}

// Mergetool marks the open rejects of an item's file, runs git mergetool on it,
// and returns what became of them as a step.
func (r *Resolver) Mergetool(ctx context.Context, it *resolve.Item, copies bool) (*resolve.Step, error) {
	if !r.HasMergetool(it) {
		return nil, fmt.Errorf("%s: git mergetool needs a git work tree, and a reject with a place in a file", it.Name())
	}
	marking := resolve.NewStep(r.Items, false)
	for _, other := range r.Items {
		if other.Path == it.Path && other.State == resolve.Open {
			marking.Files[it.Path] = other.Marked(marking.File(other))
		}
	}
	if err := r.Write(marking); err != nil {
		return nil, err
	}
	if entries, err := stages.Read(r.last.repo, []string{it.Path}); err != nil || !entries[it.Path].InConflict() {
		return nil, cmp.Or(err, fmt.Errorf("%s has its markers, but git does not take it for a conflict, as it is untracked or has staged edits; edit it instead", it.Path))
	}
	// The record has the file as it was, so git's backup would only lie about.
	cmd := r.last.repo.Command(context.WithoutCancel(ctx), "--literal-pathspecs", "-c", "mergetool.keepBackup=false", "mergetool", "--no-prompt", "--", it.Path)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr
	toolErr := cmd.Run()
	items := r.Items
	it = items[slices.IndexFunc(items, func(other *resolve.Item) bool { return other.Index == it.Index })]
	if err := r.reload(); err != nil {
		return nil, err
	} else if toolErr != nil {
		return nil, fmt.Errorf("git mergetool: %w; %s keeps its conflict markers", toolErr, it.Path)
	}
	step := resolve.NewStep(items, copies)
	step.Edited(it, it.File.Now, r.last.files[slices.Index(r.last.paths(), it.Path)].now)
	return step, nil
}
