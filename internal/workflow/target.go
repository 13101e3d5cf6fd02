// Package workflow holds the steps of each command, in files named after it. It
// joins the other packages and prints nothing.
package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"backport/internal/git"
	"backport/internal/parallel"
	"backport/internal/port"
	"backport/internal/source"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// Options say which tree a command works on, and by which rules.
type Options struct {
	Dir       string   // in the target tree
	Onto      string   // a revision to take the tree from, instead of the files on disk
	Target    string   // the rule set; detected if empty
	From      string   // the release that fixes come from; detected with Upstream if empty
	RuleFiles []string // loaded after the tree's own
	Upstream  string   // a clone in which to look up commits and bug ids
	Stdin     io.Reader
	Progress  parallel.Progress // of long steps; may be nil
}

// A target is an opened tree with its rules.
type target struct {
	Options
	workspace tree.Workspace
	tree      tree.Tree
	repo      *git.Repo     // nil unless the tree is git's
	upstream  *git.Repo     // nil without Options.Upstream
	head      func() string // the commit that is checked out, or ""
	rules     *rules.Set
	detected  bool // the rule set was not named
}

// openTarget opens the tree and loads its rules. The caller must close it.
func openTarget(options Options) (*target, error) {
	t, err := openRepos(options)
	if err != nil {
		return nil, err
	}
	if err := t.loadTree(); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// openRepos opens a target as far as its repositories. The caller must close it.
func openRepos(options Options) (_ *target, err error) {
	t := &target{Options: options}
	defer func() {
		if err != nil {
			t.close()
		}
	}()
	if t.workspace, err = tree.Discover(options.Dir); err != nil {
		return nil, err
	}
	if t.workspace.VCS == tree.Git {
		if t.repo, err = git.Open(t.workspace.Root); err != nil {
			return nil, err
		}
		t.repo.Progress = options.Progress
	}
	t.head = sync.OnceValue(func() (hash string) {
		if t.repo != nil {
			hash, _ = t.repo.Resolve("HEAD") // there is none in a new repository, or without git
		}
		return hash
	})
	if options.Upstream != "" {
		if t.upstream, err = git.Open(options.Upstream); err != nil {
			return nil, fmt.Errorf("--upstream: %w", err)
		}
		t.upstream.Progress = options.Progress
	}
	return t, nil
}

// loadTree opens the tree and loads its rules.
func (t *target) loadTree() (err error) {
	if t.upstream != nil {
		t.upstream.Prepare()
	}
	if t.repo != nil && t.Onto != "" {
		t.repo.Prepare()
	}
	var builtin *rules.Set
	if t.Target != "" && len(t.RuleFiles) == 0 {
		builtin, _ = rules.Load(t.Target) // while git starts; the tree's own files may yet define the target
	}
	if t.tree, err = t.openTree(); err != nil {
		return err
	}
	return t.loadRules(builtin)
}

func (t *target) openTree() (tree.Tree, error) {
	switch {
	case t.Onto != "" && t.repo == nil:
		return nil, fmt.Errorf("--onto needs a git repository, and %s is not in one", t.workspace.Root)
	case t.Onto != "":
		return tree.Revision(t.repo, t.Onto)
	case t.workspace.Bare:
		return nil, fmt.Errorf("%s is a bare repository; name a revision with --onto", t.workspace.Root)
	}
	disk := tree.Dir(t.workspace.Root)
	disk.Repo = t.repo
	return disk, nil
}

func (t *target) close() {
	var closing sync.WaitGroup
	for _, repo := range []*git.Repo{t.repo, t.upstream} {
		if repo != nil {
			closing.Go(func() { _ = repo.Close() }) // it was only read
		}
	}
	closing.Wait()
}

// loadFix reads a FIX argument. Without an upstream clone, a name that is no
// file is looked up in the target's own repository.
func (t *target) loadFix(ctx context.Context, fix string) ([]*patch.Patch, error) {
	repo := t.upstream
	if _, err := os.Stat(fix); repo == nil && fix != "-" && errors.Is(err, os.ErrNotExist) {
		repo = t.repo
	}
	series, err := source.Load(ctx, fix, source.Options{Stdin: t.Stdin, Repo: repo, Own: t.repo})
	if err == nil && repo == nil && t.repo != nil {
		source.AddOwnWholeFiles(series, t.repo)
	}
	return series, err
}

// request returns the engine's request for a series.
func (t *target) request(series []*patch.Patch) (port.Request, error) {
	from, err := t.release(series)
	return port.Request{Patches: series, Rules: t.rules, Tree: t.tree, Prefix: t.workspace.Prefix, From: from, Upstream: t.origin}, err
}

// origin returns upstream's tree just after a fix, or nil if no clone has it.
func (t *target) origin(fix *patch.Patch) tree.Tree {
	hasWhole := func(file *patch.File) bool { return file.Whole != nil }
	if repo := cmp.Or(t.upstream, t.repo); repo != nil && fix.Commit != "" && slices.ContainsFunc(fix.Files, hasWhole) {
		if origin, err := tree.Revision(repo, git.Local(fix.Commit)); err == nil {
			return origin
		}
	}
	return nil
}

// release returns the release that a series comes from, or 0.
func (t *target) release(series []*patch.Patch) (int, error) {
	if t.From != "" {
		release, err := rules.ParseRelease(t.From)
		if err != nil {
			return 0, fmt.Errorf("--from: %w", err)
		}
		return release, nil
	}
	if t.upstream != nil && len(series) > 0 && series[0].Commit != "" {
		if origin, err := tree.Revision(t.upstream, series[0].Commit); err == nil {
			return rules.DetectRelease(tree.Lenient{Tree: origin}), nil
		}
	}
	return 0, nil
}

// plan runs the engine, and names the fix in what is wrong with its paths.
func plan(request port.Request, fix string) (*port.Plan, error) {
	made, err := port.Port(request)
	if unsafe, ok := errors.AsType[*port.UnsafePathError](err); ok && unsafe.Line > 0 {
		return nil, fmt.Errorf("%s:%d: %w", fix, unsafe.Line, unsafe.Err)
	} else if ok {
		return nil, fmt.Errorf("%s: %w", fix, unsafe.Err)
	}
	return made, err
}
