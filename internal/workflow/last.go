package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"backport/internal/record"
	"backport/internal/source"
	"backport/internal/tree"
	"backport/patch"
)

// A lastPort is the newest record, with its tree and the rules that made it.
type lastPort struct {
	*target
	*record.Record
	files []portFile
}

// A portFile is a file that a port changed or left to a person. Each version
// is nil if the file was absent.
type portFile struct {
	path               string
	before, after, now *tree.File
	results            []int // its own, as indexes of the plan's
}

// openLast opens the last port of the tree that options.Dir is in. What the
// options leave open is as it was for the port. The caller must close it.
func openLast(options Options) (*lastPort, error) {
	workspace, err := tree.Discover(options.Dir)
	if err != nil {
		return nil, err
	}
	if _, err := recoverTree(workspace, false); err != nil {
		return nil, err
	}
	rec, err := record.Peek(workspace).Last()
	if errors.Is(err, record.ErrNone) {
		return nil, fmt.Errorf("%w; run backport apply first", err)
	} else if err != nil {
		return nil, err
	}
	if _, err := os.Stat(rec.Upstream); err == nil {
		options.Upstream = cmp.Or(options.Upstream, rec.Upstream)
	}
	if options.From == "" && rec.From > 0 {
		options.From = fmt.Sprint(rec.From)
	}
	options.Target = cmp.Or(options.Target, rec.Plan.Target, "none")
	options.RuleFiles = slices.Concat(rec.RuleFiles, options.RuleFiles)
	t, err := openTarget(options)
	if err != nil {
		return nil, err
	}
	t.workspace.Prefix = rec.Prefix
	last, err := t.portOf(rec)
	if err != nil {
		t.close()
	}
	return last, err
}

// portOf reads the files of a record.
func (t *target) portOf(rec *record.Record) (*lastPort, error) {
	changes, err := record.Peek(t.workspace).Changes(rec)
	if err != nil {
		return nil, err
	}
	results := map[string][]int{}
	for i, result := range rec.Plan.Results {
		results[result.Path] = append(results[result.Path], i)
	}
	changes = slices.DeleteFunc(changes, func(c tree.Change) bool {
		return filepath.Ext(c.Path) == ".rej" && results[c.Path] == nil && results[strings.TrimSuffix(c.Path, ".rej")] != nil
	})
	for _, kept := range rec.Unchanged {
		var file *tree.File
		if kept.Mode != 0 {
			file = &tree.File{Data: string(kept.Data), Mode: kept.Mode}
		}
		changes = append(changes, tree.Change{Path: kept.Path, Before: file, After: file})
	}
	last := &lastPort{target: t, Record: rec}
	for _, change := range changes {
		now, err := readFile(t.tree, change.Path)
		if err != nil {
			return nil, err
		}
		last.files = append(last.files, portFile{change.Path, change.Before, change.After, now, results[change.Path]})
	}
	return last, nil
}

// changes returns what the port and the person have changed in its files.
func (l *lastPort) changes() []tree.Change {
	var changes []tree.Change
	for _, file := range l.files {
		if !tree.Same(file.before, file.now) {
			changes = append(changes, tree.Change{Path: file.path, Before: file.before, After: file.now})
		}
	}
	return changes
}

// treeBefore returns the tree with the port's files as the port found them.
func (l *lastPort) treeBefore() tree.Tree {
	back := l.changes()
	for i, change := range back {
		back[i].Before, back[i].After = change.After, change.Before
	}
	return tree.Overlay(l.tree, back)
}

// completePatches gives patches from a record their whole files again.
func (t *target) completePatches(patches []*patch.Patch) error {
	return source.AddWholeFiles(patches, cmp.Or(t.upstream, t.repo))
}

// update changes the record under the tree's lock, and stores it. It fails if
// the port is no longer the last.
func (l *lastPort) update(change func(*record.Record)) error {
	store, err := record.Open(l.workspace)
	if err != nil {
		return err
	}
	defer func() { _ = store.Close() }() // the lock also ends with the process
	rec, err := store.Last()
	if errors.Is(err, record.ErrNone) || err == nil && !rec.Time.Equal(l.Time) {
		return record.ErrOvertaken
	} else if err != nil {
		return err
	}
	change(rec)
	change(l.Record)
	return store.Update(rec)
}

func (l *lastPort) paths() (paths []string) {
	for _, file := range l.files {
		paths = append(paths, file.path)
	}
	return paths
}

// ownsAny reports whether one of the names is a file of the port.
func (l *lastPort) ownsAny(names []string) bool { return slices.ContainsFunc(names, among(l.paths())) }
