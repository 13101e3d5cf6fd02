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
	"backport/internal/resolve"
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
	t, err := openAsRecorded(options, rec)
	if err != nil {
		return nil, err
	}
	last, err := t.portOf(rec)
	if err != nil {
		t.close()
	}
	return last, err
}

// openFiles opens the tree that dir is in, without its rules. The caller must close it.
func openFiles(dir string) (*target, error) {
	t, err := openRepos(Options{Dir: dir})
	if err == nil {
		t.tree = tree.Dir(t.workspace.Root)
	}
	return t, err
}

// openAsRecorded opens a target with a record's options in place of those that
// are not given. The caller must close it.
func openAsRecorded(options Options, rec *record.Record) (*target, error) {
	if _, err := os.Stat(rec.Upstream); err == nil {
		options.Upstream = cmp.Or(options.Upstream, rec.Upstream)
	}
	if options.From == "" && rec.From > 0 {
		options.From = fmt.Sprint(rec.From)
	}
	options.Target = cmp.Or(options.Target, rec.Plan.Target, "none")
	options.RuleFiles = slices.Concat(rec.RuleFiles, options.RuleFiles)
	t, err := openTarget(options)
	if err == nil {
		t.workspace.Prefix = rec.Prefix
	}
	return t, err
}

// noteOptions is the reverse of openAsRecorded, and also notes HEAD.
func (t *target) noteOptions(rec *record.Record) {
	rec.Upstream, rec.Prefix, rec.Base = absolute(t.Upstream), t.workspace.Prefix, t.head()
	for _, name := range t.RuleFiles {
		rec.RuleFiles = append(rec.RuleFiles, absolute(name))
	}
}

// withStore runs work under the tree's lock.
func (t *target) withStore(work func(*record.Store) error) error {
	store, err := record.Open(t.workspace)
	if err != nil {
		return err
	}
	defer func() { _ = store.Close() }() // the lock also ends with the process
	return work(store)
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
		changes = append(changes, tree.Change{Path: kept.Path, Before: kept.File(), After: kept.File()})
	}
	for _, ours := range rec.Ours {
		if i := slices.IndexFunc(changes, func(c tree.Change) bool { return c.Path == ours.Path }); i >= 0 {
			changes[i].Before = ours.File()
		}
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

func (f portFile) versions() resolve.File {
	return resolve.File{Path: f.path, Before: f.before, After: f.after, Now: f.now}
}

// items returns the port's rejects and looks, as the tree is now.
func (l *lastPort) items() []*resolve.Item { return resolve.Items(l.Record, l.versions()) }

func (l *lastPort) versions() []resolve.File {
	files := make([]resolve.File, len(l.files))
	for i, file := range l.files {
		files[i] = file.versions()
	}
	return files
}

func isUnsettled(it *resolve.Item) bool { return !it.IsSettled() }

// firstMarker returns the index of a file's first line that is left of a
// conflict's markers, or -1.
func (l *lastPort) firstMarker(file portFile) int {
	var hunks []patch.Hunk
	for _, i := range file.results {
		hunks = append(hunks, l.Plan.Results[i].HunksIn(l.Patches)...)
	}
	return file.versions().FirstMarker(hunks)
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
	return l.withRecord(func(store *record.Store, rec *record.Record) error {
		change(rec)
		change(l.Record)
		return store.Update(rec)
	})
}

// withRecord runs work under the tree's lock, on the record as it is stored.
func (l *lastPort) withRecord(work func(*record.Store, *record.Record) error) error {
	return l.withStore(func(store *record.Store) error {
		rec, err := store.Last()
		if errors.Is(err, record.ErrNone) || err == nil && !rec.Time.Equal(l.Time) {
			return record.ErrOvertaken
		} else if err != nil {
			return err
		}
		return work(store, rec)
	})
}

func (l *lastPort) paths() (paths []string) {
	for _, file := range l.files {
		paths = append(paths, file.path)
	}
	return paths
}

// ownsAny reports whether one of the names is a file of the port.
func (l *lastPort) ownsAny(names []string) bool { return slices.ContainsFunc(names, among(l.paths())) }
