package workflow

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"backport/internal/compile"
	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/internal/verify"
	"backport/rules"
)

// quickLimit is the default time limit of one compiler's run. The first may have to
// build all that a package depends on.
const quickLimit = 10 * time.Minute

// VerifyQuick compiles the last port, and adds the run to its record.
func VerifyQuick(ctx context.Context, options VerifyOptions) (*Verified, error) {
	last, err := openLast(Options{Dir: options.Dir})
	if err != nil {
		return nil, err
	}
	defer last.close()
	run := verify.Run{Time: time.Now(), Platform: runtime.GOOS + "-" + runtime.GOARCH, Tests: []string{}}
	if run.Tree, err = last.digest(ctx); err != nil {
		return nil, err
	}
	changes, err := last.allChanges(ctx)
	if err != nil {
		return nil, err
	}
	back := slices.Clone(changes)
	for i, change := range back {
		back[i].Before, back[i].After = change.After, change.Before
	}
	files := sync.OnceValue(func() []string {
		names, _ := last.allFiles(ctx) // without them, a compiler says what it cannot find
		return names
	})
	compiled, err := compile.Check(ctx, compile.Request{
		Root: last.workspace.Root, Before: tree.Overlay(last.tree, back), After: last.tree, Changes: changes, Hunks: last.hunks(),
		Files: files, IsTracked: func(name string) bool { return last.repo != nil && slices.Contains(files(), name) },
		IsTest: last.rules.IsTest, JDK: rules.DetectRelease(tree.Lenient{Tree: last.tree}),
		Limit: cmp.Or(options.Timeout, quickLimit), Progress: options.Output,
	})
	if err != nil {
		return nil, err
	}
	step := verify.Result{Name: "quick", Command: "backport verify --quick", Outcome: verify.Passed, Seconds: time.Since(run.Time).Round(time.Millisecond).Seconds()}
	switch step.Cause = strings.Join(compiled.Compilers, ", ") + "; " + compiled.Summary(); {
	case len(compiled.Errors) > 0:
		step.Outcome, step.Cause = verify.Failed, text.Count(len(compiled.Errors), "new error")
	case len(compiled.Checked) == 0 || len(compiled.Compilers) == 0:
		step.Outcome, step.Cause = verify.Skipped, ""
	}
	run.Steps = []verify.Result{step}
	err = last.update(func(rec *record.Record) { rec.Runs = append(rec.Runs, run) })
	return &Verified{Run: run, Recorded: err == nil, Compiled: compiled}, err
}

// allFiles lists the tree's files; in git, those that are tracked.
func (l *lastPort) allFiles(ctx context.Context) (names []string, err error) {
	if l.repo != nil {
		return l.gitPaths(ctx, "ls-files", "-z", "--recurse-submodules")
	}
	err = fs.WalkDir(os.DirFS(l.workspace.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".hg" {
			return fs.SkipDir
		} else if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// allChanges returns the changes to the port's files, and to any other source file
// that is edited: a person may have mended a caller there, or broken one.
func (l *lastPort) allChanges(ctx context.Context) ([]tree.Change, error) {
	changes := l.changes()
	if l.Base == "" {
		return changes, nil
	}
	edited, err := l.changedSince(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	head, err := tree.Revision(l.repo, "HEAD")
	if err != nil {
		return nil, err
	}
	for _, name := range slices.DeleteFunc(edited, among(l.paths())) {
		if !compile.IsSource(name) {
			continue
		}
		change := tree.Change{Path: name}
		if change.Before, err = readFile(head, name); err != nil {
			return nil, err
		}
		if change.After, err = readFile(l.tree, name); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// hunks returns those of the port that went in, or that a person has to make.
func (l *lastPort) hunks() (hunks []compile.Hunk) {
	for _, result := range l.Plan.Results {
		if result.Outcome != port.Dropped && result.Outcome != port.AlreadyApplied {
			hunks = append(hunks, compile.Hunk{Path: result.Path, Number: result.Hunk, Of: result.Hunks, Line: result.Line, Text: result.HunksIn(l.Patches)})
		}
	}
	return hunks
}
