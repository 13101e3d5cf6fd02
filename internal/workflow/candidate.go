package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"backport/internal/source"
	"backport/patch"
)

// A candidate is a backport that is to be checked.
type candidate struct {
	changes []*patch.Patch // what it does, in order
	commits []*patch.Patch // the same with their messages, where it has any
	base    string         // the revision that it starts from; empty for a diff
}

// loadCandidate reads a CANDIDATE argument, or without one the work tree.
func (t *target) loadCandidate(ctx context.Context, arg string) (*candidate, error) {
	if arg == "" {
		if t.Onto != "" {
			return nil, errors.New("--onto needs a CANDIDATE; the work tree is checked against HEAD")
		}
		changes, err := source.Changes(ctx, t.workspace, t.repo)
		if err != nil {
			return nil, err
		}
		series := []*patch.Patch{changes}
		return &candidate{series, series, "HEAD"}, nil
	}
	_, statErr := os.Stat(arg)
	isRevision := statErr != nil && arg != "-" && !strings.Contains(arg, "://")
	if isRevision && t.repo == nil && errors.Is(statErr, os.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file; for a commit, name the target's repository with -C", arg)
	}
	series, err := source.Load(ctx, arg, source.Options{Stdin: t.Stdin, Repo: t.repo})
	if err != nil {
		return nil, err
	}
	loaded := &candidate{changes: series, commits: series}
	if from, to, isRange := strings.Cut(arg, ".."); isRevision && isRange {
		loaded.base, loaded.changes, err = t.netChange(ctx, cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"))
	} else if isRevision {
		if loaded.base, err = t.repo.Resolve(series[0].Commit + "^"); err != nil {
			err = fmt.Errorf("%s has no parent in this clone, which may be shallow: %w", arg, err)
		}
	}
	return loaded, err
}

// netChange returns what a branch changes since it left another. Its commits
// alone would miss what its merges changed.
func (t *target) netChange(ctx context.Context, from, to string) (base string, series []*patch.Patch, err error) {
	ends := []string{from, to}
	for i, end := range ends {
		if ends[i], err = t.repo.Resolve(end); err != nil {
			return "", nil, err
		}
	}
	if base, err = t.repo.Run(ctx, "merge-base", ends[0], ends[1]); err != nil {
		return "", nil, fmt.Errorf("%s and %s have no common commit in this clone, which may be shallow: %w", from, to, err)
	}
	base = strings.TrimSpace(base)
	diff, err := t.repo.Run(ctx, "-C", t.workspace.Root, "diff-tree", "-p", "-M", "--binary", base, ends[1])
	if diff == "" || err != nil {
		return base, nil, err
	}
	series, err = patch.Read(from+".."+to, []byte(diff))
	return base, series, err
}
