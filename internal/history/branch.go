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
	Repo     *git.Repo
	Head     string // empty for a branch with no history
	CacheDir string // for whole histories, which are slow to read; may be empty

	lock    sync.Mutex
	commits []Commit
	isWhole bool
}

// recentCommits is how many of a branch's commits are read at first.
const recentCommits = 1500

// Has reports whether the branch has c or a counterpart, as Index.Find sees it.
func (b *Branch) Has(ctx context.Context, c Commit) (has bool, err error) {
	if b.Head == "" {
		return false, nil
	}
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.commits == nil {
		if b.commits, err = list(ctx, b.Repo, []string{fmt.Sprint("--max-count=", recentCommits)}, b.Head); err != nil {
			return false, err
		}
		b.isWhole = len(b.commits) < recentCommits
	}
	if has = b.holds(c); has || b.isWhole || b.reachesBack(c) {
		return has, nil
	}
	b.commits, err = b.whole(ctx, b.commits)
	b.isWhole = err == nil
	return b.holds(c), err
}

// reachesBack reports whether the unread commits are too old to matter. A
// counterpart may be somewhat older than c, and single commits may be dated
// anyhow, so that takes a long run of much older ones.
func (b *Branch) reachesBack(c Commit) bool {
	const run, yearsOlder = 300, 1
	return !slices.ContainsFunc(b.commits[recentCommits-run:], func(own Commit) bool { return own.Time.After(c.Authored.AddDate(-yearsOlder, 0, 0)) })
}

// holds indexes only the commits that could match, which is far cheaper than all.
func (b *Branch) holds(c Commit) bool {
	signs := []string{short(c.Hash)}
	for _, origin := range origins(c.Body) {
		signs = append(signs, short(origin))
	}
	for _, id := range BugIDs(c.Message()) {
		signs = append(signs, bugNumber(id))
	}
	var likely []Commit
	for _, own := range b.commits {
		if own.Subject == c.Subject || slices.Contains(signs, short(own.Hash)) || hasAny(own.Subject, signs...) || hasAny(own.Body, signs...) {
			likely = append(likely, own)
		}
	}
	return len(NewIndex(likely).Find(c).Commits) > 0
}
