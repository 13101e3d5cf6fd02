package workflow

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"backport/internal/git"
	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/resolve"
	"backport/internal/ship"
	"backport/internal/tree"
	"backport/patch"
)

// ApplyOptions are the options of the apply command.
type ApplyOptions struct {
	Options
	DryRun      bool
	Output      bool // return the port as a diff instead of changing the tree
	Markers     bool
	RejectFiles bool
	SignOff     bool // when the port is committed
}

// A Port is a plan, with what it was made from and what was done with it.
type Port struct {
	Plan       *port.Plan
	Patches    []*patch.Patch
	Root       string // of the tree, if the plan is about its files on disk
	Detected   bool   // the target was not named
	Written    bool   // the tree holds the plan's changes
	Diff       []byte // the changes, if ApplyOptions.Output asked for them
	Recovered  string // what was done about an interrupted run
	Remembered int    // the rejects whose conflict was resolved before

	Record *record.Record // nil if the port left none
}

// Apply ports some fixes to the tree, in order.
func Apply(ctx context.Context, fixes []string, options ApplyOptions) (*Port, error) {
	t, err := openTarget(options.Options)
	if err != nil {
		return nil, err
	}
	defer t.close()
	if options.Onto == "" && !options.DryRun && !options.Output {
		var early sync.WaitGroup
		early.Go(func() { t.head() }) // git starts up while the plan is made
		defer early.Wait()
	}
	fix, series, err := t.loadFixes(ctx, fixes)
	if err != nil {
		return nil, err
	}
	return t.apply(fix, series, options)
}

// loadFixes reads FIX arguments, and returns one name for them all.
func (t *target) loadFixes(ctx context.Context, fixes []string) (name string, series []*patch.Patch, err error) {
	for _, fix := range fixes {
		patches, err := t.loadFix(ctx, fix)
		if err != nil {
			return "", nil, err
		}
		series = append(series, patches...)
	}
	return strings.Join(fixes, " "), series, nil
}

func (t *target) apply(fix string, series []*patch.Patch, options ApplyOptions) (*Port, error) {
	request, err := t.request(series)
	if err != nil {
		return nil, err
	}
	request.Markers, request.RejectFiles = options.Markers, options.RejectFiles
	done := &Port{Patches: series, Detected: t.detected}
	writes := !options.DryRun && !options.Output && t.Onto == ""
	if t.Onto == "" {
		done.Root = t.workspace.Root
		if done.Recovered, err = recoverTree(t.workspace, writes); err != nil {
			return nil, err
		}
		if request.Earlier, err = t.earlierResults(request); err != nil {
			return nil, err
		}
	}
	var files recoding
	if done.Plan, files, err = t.planRecoded(request, fix); err != nil {
		return nil, err
	}
	if options.Output {
		done.Plan.SHA256 = t.isSHA256()
		done.Diff, err = ship.Patches(series, done.Plan)
	} else if err := files.encode(done.Plan.Changes); err != nil {
		return nil, err
	}
	if writes && t.deservesRecord(done) {
		done.Record = &record.Record{Fix: fix, From: request.From, Patches: series, SignOff: options.SignOff}
		err = t.write(done.Plan, done.Record)
		done.Written = err == nil && len(done.Plan.Changes) > 0
	}
	if err == nil && done.Record != nil && done.Plan.Count(port.Rejected) > 0 {
		done.Remembered = len(slices.DeleteFunc(resolve.Items(done.Record, nil), func(it *resolve.Item) bool { return !t.memory().Has(it) }))
	}
	return done, err
}

// write changes the tree and pushes the record.
func (t *target) write(plan *port.Plan, rec *record.Record) error {
	disk := t.tree.(*tree.Disk)
	for _, change := range plan.Changes {
		if err := disk.CheckPresent(change.Path); err != nil {
			return err
		}
	}
	unchanged, err := snapshots(disk, plan)
	if err != nil {
		return err
	}
	for _, ours := range rec.Ours { // a file that stays as git left it is the port's too
		isKept := slices.ContainsFunc(unchanged, func(s record.Snapshot) bool { return s.Path == ours.Path })
		if file, _ := disk.Read(ours.Path); !isKept && !slices.Contains(pathsOf(plan.Changes), ours.Path) {
			unchanged = append(unchanged, record.SnapshotOf(ours.Path, file))
		}
	}
	rec.Plan, rec.Unchanged, rec.InGit = *plan, unchanged, t.headHasOld(plan.Changes)
	t.noteOptions(rec)
	files, index := stageSubmodules(rec, plan.Changes)
	if slices.ContainsFunc(plan.Results, func(r port.Result) bool { return r.Marking != nil }) {
		conflicts, err := t.stageConflicts(rec, files)
		if err != nil {
			return err
		}
		index = append(index, conflicts...)
	}
	return t.withStore(func(store *record.Store) error { return store.Apply(rec, files, index...) })
}

func (t *target) isSHA256() bool {
	if t.Onto == "" {
		return git.IsSHA256(t.head())
	}
	id, _ := t.repo.Resolve(t.Onto) // its tree has been read
	return git.IsSHA256(id)
}

// headHasOld reports whether HEAD has, byte for byte, each file that changes replace.
func (t *target) headHasOld(changes []tree.Change) bool {
	if t.head() == "" {
		return false
	}
	head, err := tree.Revision(t.repo, t.head())
	return err == nil && !slices.ContainsFunc(changes, func(c tree.Change) bool {
		if c.Before == nil {
			return false
		}
		committed, err := head.Read(c.Path)
		return err != nil || !sameData(committed, c.Before)
	})
}

// absolute makes a path independent of the directory of later commands.
func absolute(name string) string {
	if full, err := filepath.Abs(name); name != "" && err == nil {
		return full
	}
	return name
}

// snapshots copies the files that a plan leaves to a person without changing
// them, so that later commands can tell what the person did.
func snapshots(files tree.Tree, plan *port.Plan) ([]record.Snapshot, error) {
	seen := map[string]bool{}
	for _, change := range plan.Changes {
		seen[change.Path] = true
	}
	var kept []record.Snapshot
	for _, result := range plan.Results {
		if seen[result.Path] || result.Outcome != port.Rejected && len(result.Warnings) == 0 {
			continue
		}
		seen[result.Path] = true
		file, err := readFile(files, result.Path)
		if err != nil {
			return nil, err
		} else if file.Commit() != "" {
			continue
		}
		kept = append(kept, record.SnapshotOf(result.Path, file))
	}
	return kept, nil
}
