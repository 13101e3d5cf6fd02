package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/planner"
	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/resolve"
	"backport/internal/stages"
	"backport/internal/tree"
)

// A Resolver settles the rejects and looks of the last port.
type Resolver struct {
	Root      string
	Items     []*resolve.Item // as the tree is now
	Memory    resolve.Memory
	TakenOver *Port    // the port of a stopped git command's conflicts, if it was just made
	Notes     []string // for the user

	last    *lastPort
	request port.Request                 // that made the port
	judged  map[string][]resolve.Finding // by the digests of the files
}

// OpenResolver opens the last port or, if a git command has stopped at conflicts,
// makes a port of those. The caller must close it.
func OpenResolver(ctx context.Context, options Options) (*Resolver, error) {
	r := &Resolver{judged: map[string][]resolve.Finding{}}
	if err := r.takeOver(ctx, options); err != nil {
		return r, err
	}
	var err error
	if r.last, err = openLast(options); err != nil {
		return r, err
	}
	if r.request, err = r.last.markAgain(); err != nil {
		return r, err
	}
	r.Root, r.Memory = r.last.workspace.Root, r.last.memory()
	return r, r.reload()
}

// Close releases the repositories.
func (r *Resolver) Close() {
	if r.last != nil {
		r.last.close()
	}
}

// Record returns the port's record.
func (r *Resolver) Record() *record.Record { return r.last.Record }

// InSeries reports whether apply --continue goes on from the port.
func (r *Resolver) InSeries() bool {
	_, at, err := record.Peek(r.last.workspace).Series()
	return err == nil && at.Port.Equal(r.last.Time)
}

// Unmerged returns the files that a git command still waits for, although they are
// not the port's.
func (r *Resolver) Unmerged() []string {
	if r.last.Git == "" {
		return nil
	}
	unmerged, _ := stages.Unmerged(r.last.repo) // git will say so itself
	return slices.DeleteFunc(slices.Sorted(maps.Keys(unmerged)), among(r.last.paths()))
}

// memory returns the remembered resolutions, which a repository's work trees share.
func (t *target) memory() resolve.Memory {
	dir := t.workspace.StateDir
	if common, err := os.ReadFile(filepath.Join(dir, "..", "commondir")); err == nil && t.repo != nil {
		if dir = strings.TrimSpace(string(common)); !filepath.IsAbs(dir) {
			dir = filepath.Join(t.workspace.StateDir, "..", dir)
		}
		dir = filepath.Join(dir, "backport")
	}
	return resolve.Memory{Dir: filepath.Join(dir, "resolutions"), Write: WriteFile}
}

// markAgain makes the port again with markers, to give each reject the pieces
// that a record does not keep. It returns the request for that.
func (l *lastPort) markAgain() (port.Request, error) {
	if err := l.completePatches(l.Patches); err != nil {
		return port.Request{}, err
	}
	request, err := l.request(l.Patches)
	request.Tree, request.Markers, request.Library = l.treeBefore(), true, &lang.Library{}
	if err != nil || l.Plan.Count(port.Rejected) == 0 {
		return request, err
	}
	made, recoded, err := l.planRecoded(request, l.Fix)
	if err != nil {
		return request, err
	}
	for i := range l.Plan.Results {
		r := &l.Plan.Results[i]
		if _, isRecoded := recoded[r.Path]; r.Outcome == port.Rejected && !isRecoded {
			r.Marking = markingOf(made, r)
		}
	}
	return request, nil
}

func markingOf(made *port.Plan, like *port.Result) *port.Marking {
	if i := slices.IndexFunc(made.Results, like.IsAbout); i >= 0 {
		return made.Results[i].Marking
	}
	return nil
}

// reload reads the port's files again.
func (r *Resolver) reload() (err error) {
	r.last.tree, _ = r.last.openTree() // it has opened before
	last, err := r.last.portOf(r.last.Record)
	if err != nil {
		return err
	}
	r.last, r.Items = last, last.items()
	for _, it := range r.Items {
		it.Withhold = func() (*tree.File, *port.Marking, error) { return r.withhold(it) }
	}
	return nil
}

// Reread reads the files again if somebody has edited one meanwhile, and reports
// whether they have.
func (r *Resolver) Reread() (bool, error) {
	isEdited := slices.ContainsFunc(r.last.files, func(file portFile) bool {
		now, err := readFile(r.last.tree, file.path)
		return err != nil || !tree.Same(now, file.now)
	})
	if !isEdited {
		return false, nil
	}
	return true, r.reload()
}

// withhold is resolve.Item.Withhold.
func (r *Resolver) withhold(it *resolve.Item) (*tree.File, *port.Marking, error) {
	request := r.request
	request.Markers = false
	with, err := port.Port(request)
	if err != nil {
		return nil, nil, err
	}
	request.Markers, request.Withhold = true, []port.Result{*it.Result}
	without, err := port.Port(request)
	if err != nil {
		return nil, nil, err
	}
	marking := markingOf(without, it.Result)
	if marking == nil || without.Count(port.Rejected) != with.Count(port.Rejected)+1 {
		return nil, nil, errors.New("it cannot be taken back alone, so edit it instead")
	}
	file, err := tree.Overlay(request.Tree, with.Changes).Read(it.Path)
	return file, marking, err
}

// CatchUp audits and records what was resolved by hand since the last run, and
// returns that as a step.
func (r *Resolver) CatchUp() (*resolve.Step, error) {
	step := resolve.NewStep(r.Items, false)
	step.AddHandWork()
	r.Audit(step)
	return step, r.Write(step)
}

// rememberHandWork remembers the rejects that were resolved by hand. It is a
// service on the side, and no reason for a command to fail.
func (l *lastPort) rememberHandWork() {
	if !slices.ContainsFunc(l.items(), func(it *resolve.Item) bool { return it.State == resolve.Resolved && it.Decision.Choice == "" }) {
		return
	}
	again, err := openLast(Options{Dir: l.workspace.Root})
	if err != nil {
		return
	}
	defer again.close()
	if _, err := again.markAgain(); err == nil {
		step := resolve.NewStep(again.items(), false)
		step.AddHandWork()
		_ = again.remember(step)
	}
}

func (l *lastPort) remember(step *resolve.Step) (err error) {
	for _, made := range step.Made {
		if !made.IsCopy && made.Item.State != resolve.Look {
			err = cmp.Or(err, l.memory().Remember(made.Item, made.Resolution))
		}
	}
	return err
}

// Audit has the audit judge a step.
func (r *Resolver) Audit(step *resolve.Step) {
	step.Audit(r.last.versions(), func(files map[string]*tree.File) (found []resolve.Finding) {
		var key strings.Builder
		for _, file := range r.last.files {
			key.WriteString(record.Digest(files[file.path]))
		}
		if known, ok := r.judged[key.String()]; ok {
			return slices.Clone(known)
		}
		var works []port.Work
		for _, file := range r.last.files {
			work := port.Work{Change: tree.Change{Path: file.path, Before: file.before, After: files[file.path]}}
			for _, i := range file.results {
				result := r.last.Plan.Results[i]
				if entry := r.last.Patches[result.Fix].Files[result.File]; !slices.Contains(work.Entries, entry) {
					work.Entries = append(work.Entries, entry)
				}
			}
			works = append(works, work)
		}
		for i, notes := range port.Judge(r.request, works) {
			for _, n := range append(notes, port.RuleLooks(r.request, works[i].Change)...) {
				found = append(found, resolve.Finding{Path: works[i].Path, Note: n})
			}
		}
		r.judged[key.String()] = slices.Clone(found)
		return found
	})
}

// Write puts a step into the tree, git's index and the record, all or nothing.
func (r *Resolver) Write(step *resolve.Step) error {
	l := r.last
	var changes []tree.Change
	for i, file := range l.files {
		if now, ok := step.Files[file.path]; ok && !tree.Same(now, file.now) {
			changes = append(changes, tree.Change{Path: file.path, Before: file.now, After: now})
			l.files[i].now = now
		}
	}
	err := l.withRecord(func(store *record.Store, rec *record.Record) error {
		for result, decision := range step.Decisions() {
			rec.Decide(result, decision)
		}
		for _, change := range changes {
			rec.NoteResolved(change, l.files[slices.Index(l.paths(), change.Path)].after)
			if step.Unfinished {
				rec.Resolved[change.Path] = ""
			}
		}
		decided := *l
		decided.Record = rec
		index, err := decided.restage(changes)
		if err != nil || len(step.Made)+len(changes)+len(index) == 0 {
			return err
		}
		if err := store.Amend(rec, changes, index); err != nil {
			return err
		}
		l.Decisions, l.Resolved, l.Staged = maps.Clone(rec.Decisions), rec.Resolved, rec.Staged
		return nil
	})
	if err == nil {
		if err := l.remember(step); err != nil {
			r.Notes = append(r.Notes, fmt.Sprintf("the resolution is written, but will not be remembered: %v", err))
		}
	}
	return errors.Join(err, r.reload())
}

// Why returns the commits that an item may need first.
func (r *Resolver) Why(ctx context.Context, items []*resolve.Item) (*Reasons, error) {
	answer, err := Why(ctx, "", WhyOptions{Options: Options{Dir: r.last.Dir, Upstream: r.last.Options.Upstream, Progress: r.last.Progress}})
	if err == nil {
		answer.Needs = slices.DeleteFunc(answer.Needs, func(need planner.Need) bool {
			return !slices.ContainsFunc(items, func(it *resolve.Item) bool { return it.IsAbout(*need.Result) })
		})
	}
	return answer, err
}
