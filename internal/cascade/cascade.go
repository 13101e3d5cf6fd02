// Package cascade ports fixes down several releases. It needs no work tree: each
// result is a commit on a new branch, and no branch is ever moved.
package cascade

import (
	"context"
	"fmt"
	"slices"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/parallel"
	"backport/internal/port"
	"backport/internal/source"
	"backport/internal/tree"
	"backport/patch"
)

// A Request is the fixes and the releases that they go to, newest first.
type Request struct {
	Fixes    []Fix
	Releases []*Release
	Name     string // that the new branches share
	DryRun   bool   // make no branch
	Progress parallel.Progress
}

// A Fix is an original.
type Fix struct {
	Patch *patch.Patch
	Repo  *git.Repo   // that may have its commit
	Name  string      // as the user gave it, if it is no commit of Repo
	Head  patch.Patch // its author and message, and its full hash if that is known
}

// A Release is a branch to port to.
type Release struct {
	*history.Branch
	Name string // of the branch, as the user gave it
	Bare bool   // the repository has no work tree
	// Engine returns the request that would port a patch from a repository.
	Engine func(fix *patch.Patch, from *git.Repo) (port.Request, error)
	// Header words the commit of a fix's backport.
	Header func(fix patch.Patch) Header
}

// A Status says what became of a fix in a release.
type Status string

// The statuses.
const (
	Clean     = Status(port.Clean)
	NeedsLook = Status(port.NeedsLook)
	HasReject = Status(port.HasReject) // nothing is committed, and the release stops
	Resolved  = Status("resolved")     // a person has committed it on the new branch
	Present   = Status("already-there")
	Unrelated = Status("unrelated") // rules drop all of it
	Waiting   = Status("waiting")   // an earlier fix has stopped the release
)

// A Result is what became of the fixes in one release.
type Result struct {
	*Release
	Steps     []Step // one for each fix
	NewBranch string // that holds the commits or, if there are none yet, is to hold them
	Exists    bool   // there is such a branch
	Tip       string // the commit that it has, or would start from
	// Strangers are commits on the branch that name none of the fixes.
	Strangers []history.Commit
}

// A Step is one fix in one release.
type Step struct {
	Status Status
	Commit string     // that holds it, if that is known
	From   *Version   // what was ported; nil if nothing was
	Plan   *port.Plan // of that port
	Doubts []string   // that the port's own results cannot show
}

// Stopped returns the index of the fix that a person has to resolve, or -1.
func (r *Result) Stopped() int {
	return slices.IndexFunc(r.Steps, func(s Step) bool { return s.Status == HasReject })
}

// Run ports the fixes to each release in turn. With an error, it returns the
// releases that are finished; the one that failed has no new branch.
func Run(ctx context.Context, request Request) (results []*Result, err error) {
	lines := make([]*lineage, len(request.Fixes))
	for i, fix := range request.Fixes {
		lines[i] = &lineage{Fix: fix, versions: []*Version{{Patch: fix.Patch, Repo: fix.Repo}}}
	}
	for i, release := range request.Releases {
		request.Progress.Report("Porting to releases", i, len(request.Releases))
		result, err := runRelease(ctx, request, release, lines)
		if err != nil {
			return results, fmt.Errorf("%s in %s: %w", release.Name, release.Repo.Dir(), err)
		}
		results = append(results, result)
	}
	return results, nil
}

// A run is the work on one release.
type run struct {
	*Result
	ctx     context.Context
	earlier *history.Index // the commits that an earlier run, or a person, left on the branch
}

func runRelease(ctx context.Context, request Request, release *Release, lines []*lineage) (*Result, error) {
	r := &run{Result: &Result{Release: release}, ctx: ctx}
	next, err := r.findBranch(request.Name)
	if err != nil {
		return nil, err
	}
	start := r.Tip
	for _, line := range lines {
		r.Strangers = slices.DeleteFunc(r.Strangers, func(c history.Commit) bool { return c.IsMerge() || c.Hash == line.findIn(r.earlier) })
	}
	for _, line := range lines {
		step := Step{Status: Waiting}
		if r.Stopped() < 0 {
			if step, err = r.take(line); err != nil {
				return nil, err
			}
		}
		r.Steps = append(r.Steps, step)
	}
	if err := ctx.Err(); err != nil || r.Tip == start {
		return r.Result, err
	}
	if r.NewBranch, r.Exists = next, !request.DryRun; request.DryRun {
		return r.Result, nil
	}
	return r.Result, createBranch(ctx, r.Repo, r.NewBranch, r.Tip)
}

// take commits a fix, unless the release has it or its port has a reject.
func (r *run) take(line *lineage) (Step, error) {
	if commit := line.findIn(r.earlier); commit != "" {
		return r.retake(line, commit)
	}
	if commit, err := line.findOn(r.ctx, r.Branch); err != nil {
		return Step{}, err
	} else if commit != "" {
		// It serves as a version, unless it cannot be read as one.
		_, _ = r.retake(line, commit)
		return Step{Status: Present, Commit: commit}, nil
	}
	step, direct, err := line.port(r.ctx, r.Release, r.Tip)
	if err != nil || step.Status == HasReject || len(step.Plan.Changes) == 0 {
		return step, err
	}
	if step.Commit, err = commit(r.ctx, r.Repo, r.Tip, step.Plan.Changes, r.Header(line.Head)); err != nil {
		return step, err
	}
	r.Tip = step.Commit
	made, err := source.Commit(r.Repo, step.Commit)
	if err == nil {
		line.add(r.Release, made, direct, step.Status == NeedsLook)
	}
	return step, err
}

// retake judges a commit that is there already. If it is what a port gives, it
// has that port's status, so that a second run says what the first did.
func (r *run) retake(line *lineage, commit string) (Step, error) {
	made, err := source.Commit(r.Repo, commit)
	if err != nil {
		return Step{}, err
	}
	files, err := tree.Revision(r.Repo, commit)
	if err != nil {
		return Step{}, err
	}
	step, direct, err := line.port(r.ctx, r.Release, commit+"^")
	if err != nil {
		return Step{}, err
	}
	differs := func(c tree.Change) bool {
		file, err := files.Read(c.Path)
		return err != nil || !tree.Same(file, c.After)
	}
	isOurs := step.Status != HasReject && len(pathsOf(made)) == len(step.Plan.Changes) && !slices.ContainsFunc(step.Plan.Changes, differs)
	if step.Commit = commit; !isOurs {
		step = Step{Status: Resolved, Commit: commit}
	}
	_, isOnBranch := r.earlier.Position(commit) // or else it has been merged, and so reviewed
	if len(made.Files) > 0 {
		line.add(r.Release, made, direct, isOnBranch && (step.Status == NeedsLook || len(r.Strangers) > 0))
	}
	return step, nil
}
