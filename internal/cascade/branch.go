package cascade

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/text"
)

// unfit matches what is better not in a branch's name.
var unfit = text.Pattern(`[^\pL\pN._-]+|\.\.+|^[.-]|\.(lock)?$`)

// BranchName returns the name of the branch that holds a cascade's commits for a release.
func BranchName(cascade, release string) string {
	return "backport/" + unfit().ReplaceAllString(cascade, "-") + "/" + unfit().ReplaceAllString(strings.TrimPrefix(release, "refs/heads/"), "-")
}

// NameFor returns the usual name of a cascade: its last fix's bug id or short hash.
func NameFor(fixes []Fix) string {
	last := fixes[len(fixes)-1]
	if bugs := history.BugIDs(last.Head.Subject); bugs != nil {
		return bugs[0]
	} else if last.Head.Commit != "" {
		return fmt.Sprintf("%.12s", last.Head.Commit)
	}
	return fmt.Sprintf("%.6x", history.Fingerprint(last.Patch)+last.Head.Subject)
}

// findBranch finds where an earlier run left off, and returns the name for new
// commits. As no branch is moved, a run that adds to NAME makes NAME+2.
func (r *run) findBranch(cascade string) (next string, err error) {
	first := BranchName(cascade, r.Name)
	r.NewBranch, r.Tip, next = first, r.Head, first
	for n := 2; ; n++ {
		tip, err := r.Repo.Resolve("refs/heads/" + next)
		if errors.Is(err, git.ErrUnknown) {
			break
		} else if err != nil {
			return "", err
		}
		r.NewBranch, r.Tip, r.Exists, next = next, tip, true, fmt.Sprint(first, "+", n)
	}
	if r.Exists {
		if r.Strangers, err = history.Log(r.ctx, r.Repo, r.Tip, "^"+r.Head); err != nil {
			return "", err
		}
	}
	if len(r.Strangers) == 0 && r.Tip != r.Head { // the release has overtaken it
		r.NewBranch, r.Tip, r.Exists = next, r.Head, false
	}
	r.earlier = history.NewIndex(append([]history.Commit(nil), r.Strangers...))
	return next, nil
}

// createBranch fails if there is such a branch, even one made a moment ago.
func createBranch(ctx context.Context, repo *git.Repo, name, commit string) error {
	if _, err := repo.Run(context.WithoutCancel(ctx), "update-ref", "--no-deref", "-m", "backport cascade", "refs/heads/"+name, commit, ""); err != nil {
		return fmt.Errorf("%w: %w", ErrStore, err)
	}
	return nil
}
