package history

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"backport/internal/git"
)

// A Branch says whether it has a commit's change, and reads no more of its
// history than that takes. It is safe for concurrent use.
type Branch struct {
	Repo *git.Repo
	Head string // empty for a branch with no history

	lock    sync.Mutex
	limit   int // of the last reading
	commits []Commit
	index   *Index
}

// Has reports whether the branch has c or a counterpart, as Index.Find sees it.
func (b *Branch) Has(ctx context.Context, c Commit) (bool, error) {
	// A counterpart may be somewhat older than c, and single commits may be
	// dated anyhow, so the search ends at a long run of much older ones.
	const first, growth, run, yearsOlder = 2000, 6, 500, 1
	isRecent := func(own Commit) bool { return own.Time.After(c.Authored.AddDate(-yearsOlder, 0, 0)) }
	b.lock.Lock()
	defer b.lock.Unlock()
	has := false
	for b.Head != "" {
		if b.index != nil {
			has = len(b.index.Find(c).Commits) > 0
			if has || len(b.commits) < b.limit || !slices.ContainsFunc(b.commits[b.limit-run:], isRecent) {
				break
			}
		}
		limit := max(first, growth*b.limit)
		commits, err := list(ctx, b.Repo, []string{fmt.Sprint("--max-count=", limit)}, b.Head)
		if err != nil {
			return false, err
		}
		b.limit, b.commits, b.index = limit, commits, NewIndex(commits)
	}
	return has, nil
}
