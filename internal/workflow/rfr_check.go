package workflow

import (
	"cmp"
	"context"
	"slices"

	"backport/internal/conform"
	"backport/internal/history"
	"backport/internal/port"
	"backport/internal/ship"
	"backport/internal/source"
	"backport/internal/text"
	"backport/patch"
	"backport/rules"
)

// review compares the backport with the last port's fix, whose subject is given.
// It uses the target up.
func (l *lastPort) review(ctx context.Context, subject string, withJcheck bool) (review *Review, err error) {
	backport := &candidate{name: workTree}
	if l.Base == "" { // there is no commit to compare with
		l.tree, backport.changes = l.treeBefore(), []*patch.Patch{{Files: ship.Files(l.changes())}}
		review, err = l.compare(l.Fix, l.Patches, backport, false)
	} else if backport, err = l.asReviewed(ctx, subject); err == nil {
		review, err = l.check(l.Fix, l.Patches, backport, true)
	}
	if err != nil {
		return nil, err
	}
	if review.besides = backport.besides; l.ownsAny(backport.besides) {
		review.Notes = append(review.Notes, "this describes what is committed, and the port's files have been edited since")
	}
	if withJcheck {
		err = l.jcheck(review.Report, backport)
	}
	return review, err
}

// asReviewed returns the backport as a reviewer will see it: its commits, however
// they were made or amended, or else the work tree's changes.
func (l *lastPort) asReviewed(ctx context.Context, subject string) (*candidate, error) {
	dirty, err := l.changedSince(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	commits, err := l.commitsSince(ctx)
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(commits, func(c history.Commit) bool { return c.Hash == l.Commit || c.Subject == subject })
	if first < 0 && !l.ownsAny(dirty) {
		first = len(commits) - 1
	}
	if first >= 0 {
		backport := &candidate{name: commits[first].String(), message: l.storedMessage(commits[first].Hash), besides: dirty}
		if first > 0 {
			backport.name += ", and " + text.Count(first, "later commit")
		}
		backport.base, backport.changes, err = l.netChange(ctx, commits[first].Hash+"^", commits[0].Hash)
		return backport, err
	}
	backport, err := l.loadCandidate(ctx, "")
	if err == nil { // without the notes, diffs and rejects that lie about untracked
		changes, counts := backport.changes[0], among(slices.Concat(l.paths(), dirty))
		changes.Files = slices.DeleteFunc(changes.Files, func(f *patch.File) bool { return !counts(f.Path()) })
	}
	return backport, err
}

// commitsSince returns, newest first, the commits since the port that change
// its files, with the one that was made of it.
func (l *lastPort) commitsSince(ctx context.Context) ([]history.Commit, error) {
	commits, err := history.Log(ctx, l.repo, "^"+l.Base, "HEAD")
	return slices.DeleteFunc(commits, func(c history.Commit) bool {
		touched, _ := source.Touched(l.repo, c.Hash) // a merge has none
		return c.Hash != l.Commit && !l.ownsAny(touched)
	}), err
}

// checkMainline compares the ported fix with its own original: in upstream's
// tree if that has the fix, and otherwise as two diffs.
func (l *lastPort) checkMainline(ctx context.Context, options RFROptions, commit string) (*conform.Report, error) {
	clone := cmp.Or(options.MainlineClone, l.Options.Upstream)
	if l.upstream != nil && commit != "" {
		if _, err := l.upstream.Resolve(commit); err == nil {
			within := Options{Dir: l.upstream.Dir(), Upstream: clone, Stdin: options.Stdin}
			review, err := Check(ctx, CheckOptions{Options: within, Original: options.Mainline, Candidate: commit, DirNamed: true})
			if err != nil {
				return nil, err
			}
			return review.Report, nil
		}
	}
	mainline, err := openRepos(Options{Dir: options.Dir, Upstream: clone, Stdin: options.Stdin})
	if err != nil {
		return nil, err
	}
	defer mainline.close()
	var request port.Request
	if request.Patches, err = mainline.loadFix(ctx, options.Mainline); err != nil {
		return nil, err
	}
	if request.Rules, err = rules.Load("none"); err != nil {
		return nil, err
	}
	if request.Tree, err = conform.Sketch(l.Patches); err != nil {
		return nil, err
	}
	made, err := plan(request, options.Mainline)
	if err != nil {
		return nil, err
	}
	return conform.Check(conform.Request{Port: request, Plan: made, Candidate: l.Patches, Sketched: true})
}
