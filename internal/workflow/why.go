package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"backport/internal/history"
	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/tree"
	"backport/patch"
)

// Reasons are the answer to what must be backported before a fix.
type Reasons struct {
	Port
	history.Prerequisites
}

// Why finds the prerequisites of a fix or, if fix is empty, of the last port.
func Why(ctx context.Context, fix string, options Options) (*Reasons, error) {
	if fix == "" {
		return whyLast(ctx, options)
	}
	t, err := openTarget(options)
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
	return t.why(ctx, done, t.tree, cmp.Or(t.Onto, "HEAD"))
}

func whyLast(ctx context.Context, options Options) (*Reasons, error) {
	if options.Onto != "" || options.Target != "" || options.From != "" || options.RuleFiles != nil {
		return nil, errors.New("--onto, --target, --from and --rules plan a port afresh, so name the fix: backport why FIX")
	}
	last, err := openLast(options)
	if errors.Is(err, record.ErrNone) {
		return nil, fmt.Errorf("%w, or name a fix: backport why FIX", err)
	} else if err != nil {
		return nil, err
	}
	defer last.close()
	if err := last.completePatches(last.Patches); err != nil {
		return nil, err
	}
	for _, file := range last.files {
		last.Plan.Changes = append(last.Plan.Changes, tree.Change{Path: file.path, Before: file.before, After: file.after})
	}
	return last.why(ctx, &Port{Plan: &last.Plan, Patches: last.Patches, Record: last.Record}, last.treeBefore(), "HEAD")
}

// why answers for a plan that was made on the tree before, whose history ends at head.
func (t *target) why(ctx context.Context, done *Port, before tree.Tree, head string) (*Reasons, error) {
	answer := &Reasons{Port: *done}
	upstream, bases, err := t.findOrigins(ctx, answer)
	if err != nil {
		return nil, err
	}
	tracer := &history.Tracer{Upstream: upstream, Target: &history.Branch{Repo: t.repo}, Fixes: answer.Origins}
	if t.repo != nil {
		tracer.Target.Head, _ = t.repo.Resolve(head) // a new repository has none
	}
	if dir, err := os.UserCacheDir(); err == nil {
		tracer.Target.CacheDir = filepath.Join(dir, "backport", "history")
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU() + 2)
	for i, result := range done.Plan.Results {
		continuesFile := len(answer.Needs) > 0 && sameFile(result, *answer.Needs[len(answer.Needs)-1].Result)
		if result.IsMissing() || continuesFile && result.Outcome == port.Dropped {
			answer.Needs = append(answer.Needs, history.Need{Result: &done.Plan.Results[i]})
		}
	}
	var names []history.Need
	group.Go(func() (err error) { names, err = t.missingNames(ctx, done, before, tracer, bases[0]); return err })
	for rest := answer.Needs; len(rest) > 0; {
		first, n := *rest[0].Result, 1
		for n < len(rest) && sameFile(first, *rest[n].Result) {
			n++
		}
		needs := rest[:n]
		group.Go(func() error {
			return traceFile(ctx, tracer, bases[first.Fix], done.Patches[first.Fix].Files[first.File], before, needs)
		})
		rest = rest[n:]
	}
	group.Go(func() error {
		for _, fix := range answer.Origins {
			sequels, err := tracer.Sequels(ctx, fix)
			if answer.Sequels = append(answer.Sequels, sequels...); err != nil {
				return err
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	answer.Needs = append(answer.Needs, names...)
	return answer, nil
}

func sameFile(a, b port.Result) bool { return a.Fix == b.Fix && a.File == b.File && a.Path == b.Path }

// traceFile fills in the causes of one file's needs.
func traceFile(ctx context.Context, tracer *history.Tracer, base string, file *patch.File, before tree.Tree, needs []history.Need) (err error) {
	if file.Op == patch.Add {
		return nil
	}
	if len(file.Hunks) == 0 {
		needs[0].Causes, err = tracer.Binary(ctx, base, file.OldPath)
		return err
	}
	own, err := readFile(before, needs[0].Result.Path)
	if err == nil && own == nil && file.OldPath != file.Path() {
		own, err = readFile(before, file.OldPath)
	}
	if err != nil {
		return err
	}
	var content *string
	if own != nil {
		content = &own.Data
	}
	var hunks []patch.Hunk
	var owners []int
	for i, need := range needs {
		for k, hunk := range file.Hunks {
			if need.Result.Hunk == 0 || need.Result.Hunk == k+1 {
				hunks, owners = append(hunks, hunk), append(owners, i)
			}
		}
	}
	causes, err := tracer.Hunks(ctx, base, file.OldPath, hunks, content)
	for k := range causes {
		needs[owners[k]].Causes = history.Rank(append(needs[owners[k]].Causes, causes[k]...))
	}
	return err
}
