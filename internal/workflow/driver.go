package workflow

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"backport/internal/port"
	"backport/internal/source"
	"backport/internal/tree"
	"backport/patch"
)

// A DriverJob is what git gives a merge driver.
type DriverJob struct {
	Base, Ours, Theirs string // the files that hold the versions; the result replaces Ours
	Path               string // of the file in the tree
	Label              string // git's name for their side; it starts with a commit, if it is known
}

// Drive merges one file for git. It returns the port as far as it is about that
// file. After an error, the file has git's own merge.
func Drive(ctx context.Context, options Options, job DriverJob) (*Port, error) {
	options.Onto = "HEAD" // in the middle of a merge, the work tree is neither side
	t, err := openRepos(options)
	if err != nil {
		return nil, err
	}
	defer t.close()
	done, err := t.drive(ctx, job)
	if err != nil && t.repo != nil {
		// Git takes the file for the conflict's, and the target's alone would look finished.
		_, _ = t.repo.Run(ctx, "merge-file", "--diff3", "-L", "ours", "-L", "base", "-L", "theirs", "--", absolute(job.Ours), absolute(job.Base), absolute(job.Theirs))
	}
	return done, err
}

func (t *target) drive(ctx context.Context, job DriverJob) (*Port, error) {
	var data [3]string
	for i, name := range []string{job.Base, job.Ours, job.Theirs} {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		data[i] = string(content)
	}
	if err := errors.Join(tree.CheckPath(job.Path), t.loadTree()); err != nil {
		return nil, err
	}
	t.workspace.Prefix = ""
	change := patch.Diff(&patch.Version{Path: job.Path, Data: data[0]}, &patch.Version{Path: job.Path, Data: data[2]})
	if change == nil {
		return &Port{Plan: &port.Plan{}}, nil
	}
	fix, own := t.commitWith(ctx, change, job)
	request, err := t.request([]*patch.Patch{fix})
	if err != nil {
		return nil, err
	}
	committed, err := readFile(t.tree, job.Path)
	if err != nil {
		return nil, err
	}
	request.Markers = true
	request.Tree = tree.Overlay(t.tree, []tree.Change{{Path: job.Path, Before: committed, After: &tree.File{Data: data[1], Mode: patch.Regular}}})
	made, err := plan(request, job.Path)
	if err != nil {
		return nil, err
	}
	merged, err := tree.Overlay(request.Tree, made.Changes).Read(job.Path)
	if err != nil || merged == nil {
		return nil, errors.Join(err, fmt.Errorf("%s: the port would not leave this file", job.Path))
	}
	made.KeepOnly(own, job.Path)
	return &Port{Plan: made, Patches: []*patch.Patch{fix}, Detected: t.detected, Written: true}, os.WriteFile(job.Ours, []byte(merged.Data), 0o666)
}

// Limits on the search for the commit that a driver's file comes from.
const (
	maxCandidates  = 5  // commits of other branches that add or remove their version
	maxFellowFiles = 50 // in that commit; git runs the driver for each, and each run ports them all
)

// commitWith returns the commit that makes a change, with the change in place of
// its own entry, and that entry's index. The audit then knows upstream's tree, and
// what the other files declare. If there is none, the change stands alone.
func (t *target) commitWith(ctx context.Context, change *patch.File, job DriverJob) (*patch.Patch, int) {
	find := func(candidates ...string) (*patch.Patch, int) {
		for _, rev := range candidates {
			fix, err := source.Commit(t.repo, rev)
			if err != nil {
				continue
			}
			if i := slices.IndexFunc(fix.Files, func(f *patch.File) bool { return f.Whole != nil && *f.Whole == *change.Whole }); i >= 0 {
				if fix.Files[i] = change; len(fix.Files) > maxFellowFiles {
					fix.Files, i = []*patch.File{change}, 0
				}
				return fix, i
			}
		}
		return nil, 0
	}
	named, _, _ := strings.Cut(job.Label, " ")
	if fix, i := find(named); fix != nil {
		return fix, i
	}
	if id, err := t.repo.Run(ctx, "hash-object", "--no-filters", "--", absolute(job.Theirs)); err == nil {
		found, _ := t.repo.Run(ctx, "--literal-pathspecs", "log", "--no-show-signature", "--encoding=UTF-8", "--format=%H", fmt.Sprint("--max-count=", maxCandidates),
			"--find-object="+strings.TrimSpace(id), "--all", "--not", "HEAD", "--", change.Path()) // none is an answer too
		if fix, i := find(strings.Fields(found)...); fix != nil {
			return fix, i
		}
	}
	return &patch.Patch{Files: []*patch.File{change}}, 0
}
