package history

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"backport/internal/git"
)

// A Branch says whether it has a commit's change. It reads its whole history
// only if its recent commits cannot settle that. It is safe for concurrent use.
type Branch struct {
	Repo      *git.Repo
	Head      string // empty for a branch with no history
	CacheDir  string // for whole histories, which are slow to read; may be empty
	Decisions Decisions

	lock    sync.Mutex
	index   *Index
	isWhole bool
}

// recentCommits is how many of a branch's commits are read at first.
const recentCommits = 1500

// Has reports whether the branch has c or a counterpart, or its team says so.
func (b *Branch) Has(ctx context.Context, c Commit) (has bool, err error) {
	if b.Decisions.Of(c).As != "" {
		return true, nil
	}
	match, err := b.Find(ctx, c)
	return len(match.Commits) > 0, err
}

// Find is Index.Find, but a counterpart that the branch has reverted is none.
func (b *Branch) Find(ctx context.Context, c Commit) (Match, error) {
	index, err := b.read(ctx, func() bool { return len(b.index.Find(c).Commits) > 0 || b.reachesBack(c) })
	if err != nil {
		return Match{}, err
	}
	match := index.Find(c)
	if _, isReverted := index.Reverting(c, match); isReverted {
		return Match{}, nil
	}
	return match, nil
}

// Index returns all of the branch's commits, with no parent before its child.
func (b *Branch) Index(ctx context.Context) (*Index, error) {
	return b.read(ctx, func() bool { return false })
}

// read returns the recent commits if they suffice, and otherwise all.
func (b *Branch) read(ctx context.Context, suffice func() bool) (*Index, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.Head == "" {
		return NewIndex(nil), nil
	}
	if b.index == nil {
		recent, err := list(ctx, b.Repo, []string{fmt.Sprint("--max-count=", recentCommits)}, b.Head)
		if err != nil {
			return nil, err
		}
		b.index = NewIndex(recent)
	}
	if !b.isWhole && (len(b.index.commits) < recentCommits || !suffice()) {
		all, err := b.whole(ctx, b.index.commits)
		if err != nil {
			return nil, err
		}
		b.index, b.isWhole = NewIndex(all), true
	}
	return b.index, nil
}

// reachesBack reports whether the unread commits are too old to matter. A
// counterpart may be somewhat older than c, and single commits may be dated
// anyhow, so that takes a long run of much older ones.
func (b *Branch) reachesBack(c Commit) bool {
	const run, yearsOlder = 300, 1
	return !slices.ContainsFunc(b.index.commits[recentCommits-run:], func(own Commit) bool { return own.Time.After(c.Authored.AddDate(-yearsOlder, 0, 0)) })
}
