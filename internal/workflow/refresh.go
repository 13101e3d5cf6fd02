package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/quilt"
	"backport/internal/record"
	"backport/internal/refresh"
	"backport/internal/ship"
	"backport/internal/source"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// RefreshOptions are the options of the refresh command.
type RefreshOptions struct {
	Options
	DryRun   bool
	Continue bool // take the tree's files for the patch that the last refresh stopped at
	Drop     refresh.Drop
}

// A Refreshed is what became of a stack.
type Refreshed struct {
	Patches   []refresh.Patch
	Drop      refresh.Drop
	Root      string // where the patches' paths start; "" for a revision
	Written   bool   // the stack's files are replaced
	Stopped   bool   // the tree holds the stack up to the first patch that needs a person
	Recovered string
}

// A refresher is one run of the command.
type refresher struct {
	*target
	options RefreshOptions
	series  string
	stack   *quilt.Stack
	request refresh.Request
	unlaid  []tree.Change // take the patches of an earlier stop out of the tree
	strays  string        // a look for the patch that a person has ported
	time    time.Time
}

// Refresh moves the stack at series, or with "" the tree's own, onto the tree.
func Refresh(ctx context.Context, series string, options RefreshOptions) (*Refreshed, error) {
	r := &refresher{options: options, series: series}
	var last *lastPort
	var err error
	if options.Continue {
		if last, err = r.openStop(); err != nil {
			return nil, err
		}
		r.target = last.target
	} else if r.target, err = openTarget(options.Options); err != nil {
		return nil, err
	}
	defer r.close()
	done := &Refreshed{Drop: r.options.Drop}
	if r.Onto == "" {
		if done.Recovered, err = recoverTree(r.workspace, !options.DryRun); err != nil {
			return nil, err
		}
	}
	if err = r.readStack(); err == nil && r.Onto == "" {
		done.Root = filepath.Join(r.workspace.Root, r.workspace.Prefix)
		if last != nil {
			err = r.takeResolution(ctx, last)
		} else {
			err = r.checkUnpatched(done.Root)
		}
	}
	if err == nil {
		done.Patches, err = r.run(ctx)
	}
	if err != nil || options.DryRun {
		return done, err
	}
	r.time = time.Now()
	if stop := refresh.FirstStop(done.Patches); stop < 0 {
		done.Written, err = r.finish(done.Patches)
	} else if r.Onto == "" {
		err = r.stopAt(ctx, done.Patches[:stop+1])
		done.Stopped = err == nil
	}
	return done, err
}

// readStack reads the patches, and decides where their paths start.
func (r *refresher) readStack() (err error) {
	r.series = cmp.Or(r.series, r.Dir)
	if r.stack, err = quilt.Open(r.series); err != nil {
		return err
	}
	r.series = absolute(cmp.Or(r.stack.Series, r.series))
	files, err := r.stack.Read()
	if err != nil {
		return err
	}
	var all []*patch.Patch
	for _, file := range files {
		all = append(all, file.Patches...)
	}
	if err = source.AddWholeFiles(all, r.upstream); err == nil && r.upstream == nil && r.repo != nil {
		source.AddOwnWholeFiles(all, r.repo)
	}
	if prefix := r.workspace.Prefix; !r.options.Continue && prefix != "" && !refresh.StartsAt(prefix, files, r.tree) {
		r.workspace.Prefix = ""
	}
	r.request = refresh.Request{Files: files, Upstream: r.upstream, Settled: map[string][]byte{}, Progress: r.Progress}
	if err == nil {
		r.request.Engine, err = r.target.request(all)
	}
	return err
}

// below returns the part of a tree in which the patches' paths start.
func (r *refresher) below(whole tree.Tree) tree.Tree {
	if r.workspace.Prefix == "" {
		return whole
	}
	return tree.Sub(whole, r.workspace.Prefix)
}

func (r *refresher) run(ctx context.Context) ([]refresh.Patch, error) {
	r.request.Engine.Tree, r.request.Engine.Prefix = r.below(tree.Overlay(r.tree, r.unlaid)), ""
	patches, err := refresh.Run(ctx, r.request)
	if errors.Is(err, refresh.ErrStackChanged) {
		return nil, fmt.Errorf("%w; %s", err, startAfresh)
	}
	if err == nil && r.strays != "" {
		patches[r.request.Resolution.Index].Look(note.Incomplete, r.strays)
	}
	return patches, err
}

const startAfresh = "to start afresh, run backport undo --force, which saves your edits, and then refresh"

// checkUnpatched refuses a tree that has the stack applied, as all would count as
// merged. The patches that a stopped refresh has left there can be taken out.
func (r *refresher) checkUnpatched(dir string) error {
	if applied := quilt.Applied(dir); len(applied) > 0 {
		return fmt.Errorf("quilt has applied the patches up to %s to this tree; run quilt pop -a first", applied[len(applied)-1])
	}
	view := record.Peek(r.workspace)
	if last, err := view.Last(); err == nil && last.Refresh == nil && last.Base == r.head() && len(last.Patches) > 0 &&
		slices.EqualFunc(last.Patches, r.request.Engine.Patches, sameFix) {
		if changes, _ := view.Changes(last); slices.ContainsFunc(changes, r.stillHolds) {
			return errors.New("the last port applied these patches to this tree; run backport undo first")
		}
	}
	rec, isLast := view.LastRefresh()
	if rec == nil || rec.Refresh.Stop == nil || rec.Base != r.head() {
		return nil
	}
	unlaid, edited, err := refresh.Unlaid(rec.Refresh.Stop, r.tree)
	switch {
	case err != nil:
		return err
	case !isLast && len(ship.Then(unlaid, nil)) > 0:
		return errors.New("a refresh has stopped in this tree, and other ports were made since; undo those first")
	case edited != nil:
		return fmt.Errorf("a refresh has stopped in this tree, and %s changed since; run backport refresh --continue to keep that in the patch or, %s",
			text.FirstFew(edited, namedFiles), startAfresh)
	}
	r.unlaid = unlaid
	maps.Copy(r.request.Settled, rec.Refresh.Stop.Settled)
	return nil
}

func (r *refresher) stillHolds(change tree.Change) bool {
	now, err := r.tree.Read(change.Path)
	return err == nil && tree.Same(now, change.After)
}

// openStop opens the port at which a refresh stopped, if a person has finished it.
func (r *refresher) openStop() (*lastPort, error) {
	errNoStop := errors.New("no refresh has stopped at the last port, so there is nothing to continue")
	last, err := openLast(r.options.Options)
	if errors.Is(err, record.ErrNone) {
		return nil, errNoStop
	} else if err != nil {
		return nil, err
	}
	if last.Refresh == nil || last.Refresh.Stop == nil || last.Refresh.Stop.Index < 0 {
		err = errNoStop
	} else if _, _, err = last.unfinished(CommitOptions{}); err == nil {
		r.series, r.options.Drop = cmp.Or(r.series, last.Refresh.Series), cmp.Or(r.options.Drop, refresh.Drop(last.Refresh.Stop.Drop))
		return last, nil
	}
	last.close()
	if open, ok := errors.AsType[*UnfinishedError](err); ok {
		err = fmt.Errorf("the patch is not finished: %s; run backport resolve", text.FirstFew(slices.Concat(open.Markers, open.Rejects), namedFiles))
	}
	return nil, err
}

// takeResolution finds the files that a person may have edited for the patch. One
// that no patch has touched counts if git has its old content.
func (r *refresher) takeResolution(ctx context.Context, last *lastPort) (err error) {
	stop := *last.Refresh.Stop
	if r.head() != last.Base {
		return fmt.Errorf("HEAD has moved since the refresh stopped, at %.12s", last.Base)
	}
	isOwn := func(name string) bool { // the stack's files are no part of a patch
		return slices.ContainsFunc(r.stack.Paths(), func(own string) bool { return absolute(own) == filepath.Join(r.workspace.Root, name) })
	}
	changed, err := r.dirtyFiles(ctx)
	for _, name := range changed {
		if _, isKnown := stop.Left[name]; !isKnown && !slices.Contains(stop.Dirty, name) && !isOwn(name) && r.isBelow(name) {
			head, err := tree.Revision(r.repo, "HEAD")
			if err != nil {
				return err
			}
			old, err := head.Read(name)
			if err != nil {
				return err
			}
			stop.Base = append(stop.Base, record.SnapshotOf(name, old))
		}
	}
	if err == nil {
		r.unlaid, _, err = refresh.Unlaid(&stop, r.tree)
	}
	resolution := &refresh.Resolution{Index: stop.Index, Digest: stop.Digest, Tree: r.below(r.tree)}
	for _, change := range r.unlaid {
		resolution.Paths = append(resolution.Paths, strings.TrimPrefix(change.Path, r.workspace.Prefix+"/"))
	}
	r.strays = refresh.Strays(filepath.Join(r.workspace.Root, r.workspace.Prefix), last.Time, among(resolution.Paths))
	r.request.Resolution = resolution
	maps.Copy(r.request.Settled, stop.Settled)
	return err
}

func (r *refresher) isBelow(name string) bool {
	return r.workspace.Prefix == "" || strings.HasPrefix(name, r.workspace.Prefix+"/")
}

// dirtyFiles returns the tracked files that differ from git's HEAD, if there is one.
func (r *refresher) dirtyFiles(ctx context.Context) ([]string, error) {
	if r.head() == "" {
		return nil, nil
	}
	return r.changedSince(ctx, "HEAD")
}

// stopAt applies patches to the tree, the last as a port of its own, so that the
// commands which help with a port work on that patch.
func (r *refresher) stopAt(ctx context.Context, patches []refresh.Patch) error {
	n, base := len(patches)-1, tree.Overlay(r.tree, r.unlaid)
	earlier := (&port.Plan{Target: r.rules.Target, Results: []port.Result{}, Changes: refresh.Laid(patches[:n])}).Under(r.workspace.Prefix)
	stopped := patches[n].Plan.Under(r.workspace.Prefix)
	dirty, err := r.dirtyFiles(ctx)
	if err != nil {
		return err
	}
	stop := record.Stop{Index: -1, Settled: r.request.Settled, Drop: string(r.options.Drop)}
	stop.Dirty = slices.DeleteFunc(dirty, func(name string) bool {
		return slices.ContainsFunc(r.unlaid, func(c tree.Change) bool { return c.Path == name })
	})
	lower := r.record("The patches before " + patches[n].Name)
	lower.Refresh.Stop = refresh.Stopped(stop, base, earlier.Changes, earlier)
	stop.Index, stop.Digest = n, refresh.Digest(r.request.Files[:n+1]...)
	upper := r.record("")
	upper.Fix, upper.Patches = patches[n].Path, patches[n].Patches
	upper.Refresh.Stop = refresh.Stopped(stop, base, ship.Then(earlier.Changes, stopped.Changes), stopped)

	earlier.Changes = ship.Then(r.unlaid, earlier.Changes)
	if err := r.write(earlier, lower); err != nil {
		return err
	}
	if r.tree, err = r.openTree(); err == nil {
		err = r.write(stopped, upper)
	}
	if err != nil {
		return errors.Join(err, undoAt(r.workspace, r.time, false))
	}
	return nil
}

// record returns one for this run. The title is what undo and status call it.
func (r *refresher) record(title string) *record.Record {
	return &record.Record{
		Time: r.time, Fix: r.series, From: r.request.Engine.From, Patches: []*patch.Patch{{Subject: title}},
		Plan: port.Plan{Results: []port.Result{}}, Refresh: &record.Refresh{Series: r.series},
	}
}

// finish replaces the stack's files, and takes the patches of a stop out of the
// tree. The tree's record comes last, and names the others.
func (r *refresher) finish(patches []refresh.Patch) (written bool, err error) {
	var homes []tree.Workspace
	if r.Onto == "" {
		homes = append(homes, r.workspace)
	}
	writes, err := refresh.Writes(r.stack, patches, r.options.Drop, homes...)
	if err != nil || len(writes)+len(r.unlaid) == 0 {
		return false, err
	}
	title := "The refresh of " + path.Base(filepath.ToSlash(r.series))
	own, changes := r.record(title), r.unlaid
	for _, w := range writes {
		if r.Onto == "" && w.Workspace.Root == r.workspace.Root {
			changes = ship.Then(changes, w.Changes)
		} else if err == nil {
			own.Refresh.Elsewhere = append(own.Refresh.Elsewhere, w.Workspace.Root)
			other := &target{workspace: w.Workspace}
			err = other.withStore(func(store *record.Store) error { return store.Apply(r.record(title), w.Changes) })
		}
	}
	if err == nil && r.Onto == "" {
		err = r.write(&port.Plan{Results: []port.Result{}, Changes: ship.Then(changes, nil)}, own)
	}
	if err != nil {
		return false, errors.Join(err, undoElsewhere(own, false))
	}
	return len(writes) > 0, nil
}

// undoElsewhere takes back what a refresh wrote outside the tree.
func undoElsewhere(rec *record.Record, force bool) error {
	for i := 0; rec.Refresh != nil && i < len(rec.Refresh.Elsewhere); i++ {
		workspace, err := tree.Discover(rec.Refresh.Elsewhere[i])
		if err == nil {
			err = undoAt(workspace, rec.Time, force)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// undoAt takes back a workspace's last record, if it is of the refresh at a time.
func undoAt(workspace tree.Workspace, at time.Time, force bool) error {
	rec, isLast := record.Peek(workspace).LastRefresh()
	if rec == nil || !rec.Time.Equal(at) {
		return nil
	} else if !isLast {
		return fmt.Errorf("other ports were made in %s since the refresh; undo those first", workspace.Root)
	}
	return (&target{workspace: workspace}).withStore(func(store *record.Store) error {
		_, err := store.Undo(record.Undoing{Force: force})
		return err
	})
}
