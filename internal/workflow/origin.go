package workflow

import (
	"cmp"
	"context"
	"errors"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/source"
	"backport/patch"
)

// findOrigins finds the fixes in the upstream clone, which may be the target's
// own repository. It returns that, and the commit that each fix was made on.
func (t *target) findOrigins(ctx context.Context, answer *Reasons) (upstream *git.Repo, bases []string, err error) {
	if upstream = cmp.Or(t.upstream, t.repo); t.upstream == nil && (t.repo == nil || answer.Patches[0].Commit == "") {
		return nil, nil, errNoUpstream
	}
	for _, fix := range answer.Patches {
		origin, err := identify(ctx, upstream, fix)
		base := origin.Hash + "^"
		switch {
		case t.upstream == nil && origin.Hash != fix.Commit:
			return nil, nil, errNoUpstream
		case errors.Is(err, history.ErrNotFound):
			base = "HEAD"
			answer.Notes = append(answer.Notes, cmp.Or(fix.Subject, "the fix")+" is not in the upstream clone, so its lines are looked for at HEAD, and later commits are not")
		case err != nil:
			return nil, nil, err
		case len(origin.Parents) == 0:
			base = origin.Hash
		}
		if base, err = upstream.Resolve(base); err != nil {
			return nil, nil, err
		}
		answer.Origins, bases = append(answer.Origins, origin), append(bases, base)
	}
	if t.repo == nil {
		answer.Notes = append(answer.Notes, "the target has no git history, so only its lines say what it lacks")
	}
	return upstream, bases, nil
}

var errNoUpstream = errors.New("prerequisites are found in upstream's history: name a git clone of it with --upstream CLONE")

func identify(ctx context.Context, upstream *git.Repo, fix *patch.Patch) (history.Commit, error) {
	return history.Identify(ctx, upstream, fix, func(hash string) (*patch.Patch, error) { return source.Commit(upstream, hash) })
}
