package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/planner"
	"backport/internal/record"
	"backport/internal/tree"
)

// Reasons are the answer to what must be backported before a fix.
type Reasons struct {
	Port
	planner.Prerequisites
}

// WhyOptions are the options of the why command.
type WhyOptions struct {
	Options
	Decisions []string // files besides the tree's own
}

// Why finds the prerequisites of a fix or, if fix is empty, of the last port.
func Why(ctx context.Context, fix string, options WhyOptions) (*Reasons, error) {
	if fix == "" {
		return whyLast(ctx, options)
	}
	t, err := openTarget(options.Options)
	if err != nil {
		return nil, err
	}
	defer t.close()
	series, err := t.loadFix(ctx, fix)
	if err != nil {
		return nil, err
	}
	done, err := t.apply(fix, series, ApplyOptions{DryRun: true})
	if err != nil {
		return nil, err
	}
	return t.why(ctx, done, t.tree, options.Decisions)
}

func whyLast(ctx context.Context, options WhyOptions) (*Reasons, error) {
	if options.Onto != "" || options.Target != "" || options.From != "" || options.RuleFiles != nil {
		return nil, errors.New("--onto, --target, --from and --rules plan a port afresh, so name the fix: backport why FIX")
	}
	last, err := openLast(options.Options)
	if errors.Is(err, record.ErrNone) {
		return nil, fmt.Errorf("%w, or name a fix: backport why FIX", err)
	} else if err != nil {
		return nil, err
	}
	defer last.close()
	if err := last.completePatches(last.Patches); err != nil {
		return nil, err
	}
	// A record does not keep the names that its findings are about, so the port is made again.
	request, err := last.request(last.Patches)
	if err != nil {
		return nil, err
	}
	request.Tree = last.treeBefore()
	made, err := plan(request, last.Fix)
	if err != nil {
		return nil, err
	}
	return last.why(ctx, &Port{Plan: made, Patches: last.Patches, Record: last.Record}, request.Tree, options.Decisions)
}

// why answers for a port that was made on the tree before.
func (t *target) why(ctx context.Context, done *Port, before tree.Tree, decisions []string) (*Reasons, error) {
	answer := &Reasons{Port: *done}
	upstream, bases, err := t.findOrigins(ctx, answer)
	if err != nil {
		return nil, err
	}
	tracer, err := t.tracer(upstream, answer.Origins, decisions)
	if err != nil {
		return nil, err
	}
	sites := make([]planner.Site, len(bases))
	for i, base := range bases {
		sites[i] = planner.Site{Fix: done.Patches[i], Commit: answer.Origins[i].Hash, Base: base, Before: before}
	}
	return answer, answer.Explain(ctx, tracer, done.Plan, sites)
}

// tracer readies the search for what some upstream commits need in the target.
func (t *target) tracer(upstream *git.Repo, fixes []history.Commit, decisionFiles []string) (*history.Tracer, error) {
	decisions, err := t.decisions(decisionFiles)
	branch := t.branch()
	branch.Decisions = decisions
	return &history.Tracer{Upstream: upstream, Target: branch, Fixes: fixes}, err
}

// branch returns the target's history.
func (t *target) branch() *history.Branch {
	branch := &history.Branch{Repo: t.repo}
	if t.repo != nil {
		branch.Head, _ = t.repo.Resolve(cmp.Or(t.Onto, "HEAD")) // a new repository has none
	}
	if dir, err := os.UserCacheDir(); err == nil {
		branch.CacheDir = filepath.Join(dir, "backport", "history")
	}
	return branch
}
