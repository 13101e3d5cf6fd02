package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"backport/internal/history"
	"backport/internal/source"
	"backport/patch"
)

// A candidate is a backport that is to be checked.
type candidate struct {
	changes []*patch.Patch // what it does, in order
	commits []*patch.Patch // the same with their messages, where it has any
	base    string         // the revision that it starts from; empty for a diff
	name    string         // for the report
	// message is the one that it would be committed with, if that is known. Later
	// commits answer the review, and are squashed.
	message string
	besides []string // the files with uncommitted changes, if it is commits of the work tree's
}

const workTree = "the work tree"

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
		return &candidate{changes: series, commits: series, base: "HEAD", name: workTree}, nil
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
	first := history.CommitOf(series[0])
	loaded := &candidate{changes: series, commits: series, name: arg, message: first.Message()}
	if isRevision {
		loaded.message = t.storedMessage(first.Hash)
	}
	if isRevision && !strings.Contains(arg, "..") {
		loaded.name = fmt.Sprintf("%s (%.12s)", first.Subject, first.Hash)
	} else if first.Subject != "" {
		loaded.name = fmt.Sprintf("%s (%s)", first.Subject, arg)
	}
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

// storedMessage returns a commit's message byte for byte, as jcheck reads it.
func (t *target) storedMessage(hash string) string {
	commit, err := t.repo.Commit(hash)
	if err != nil {
		return ""
	}
	return commit.Message
}

// pullRequestOf returns the original that a subject names in the manner of
// OpenJDK's pull requests, "Backport HASH" or "Backport BUG", or "".
func pullRequestOf(subject string) string {
	words := strings.Fields(subject)
	if len(words) != 2 || !strings.EqualFold(words[0], "backport") {
		return ""
	}
	if _, isBug := history.ParseBugID(words[1]); !isBug && !isFullHash(words[1]) {
		return ""
	}
	return words[1]
}

// findOriginals returns the upstream commits that a candidate's messages name, and
// the bugs among those for which upstream has none. Commits that name nothing, such
// as a pull request's follow-ups, are passed over.
func (t *target) findOriginals(ctx context.Context, backport *candidate) (originals []*patch.Patch, lacking []string, err error) {
	if t.upstream == nil {
		return nil, nil, errors.New("--backport needs --upstream CLONE, in which to find the original")
	}
	for _, own := range backport.commits {
		var found []history.Commit
		var bugs []string
		if found, bugs, err = t.originalsOf(ctx, history.CommitOf(own)); err != nil && !errors.Is(err, history.ErrNotFound) {
			originals = nil
			break
		}
		lacking = append(lacking, bugs...)
		for _, commit := range found {
			if slices.ContainsFunc(originals, func(p *patch.Patch) bool { return p.Commit == commit.Hash }) {
				continue
			}
			series, err := t.loadFix(ctx, commit.Hash)
			if err != nil {
				return nil, nil, err
			}
			originals = append(originals, series...)
		}
	}
	if len(originals) == 0 {
		return nil, nil, fmt.Errorf("%w\nname the original yourself: backport check ORIGINAL CANDIDATE", err)
	}
	return originals, lacking, nil
}

func (t *target) originalsOf(ctx context.Context, backport history.Commit) (found []history.Commit, lacking []string, err error) {
	if name := pullRequestOf(backport.Subject); isFullHash(name) {
		backport.Body += "\nBackport-of: " + name // which is what the title stands for
	} else if name != "" {
		fix, err := history.FindBug(ctx, t.upstream, "HEAD", name)
		if err != nil {
			return nil, nil, err
		}
		return []history.Commit{fix}, nil, nil
	}
	return history.Originals(ctx, t.upstream, t.repo, backport)
}
