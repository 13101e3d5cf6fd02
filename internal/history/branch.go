package history

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"backport/internal/git"
)

// A Branch says whether it has a commit's change. It reads its recent commits
// once, and searches the rest only for what those cannot settle. It is safe for
// concurrent use.
type Branch struct {
	Repo *git.Repo
	Head string // empty for a branch with no history

	lock     sync.Mutex
	recent   []Commit
	index    *Index          // of recent
	searched map[string]bool // by hash: what a search has answered

	expectedLock sync.Mutex
	expected     []Commit
}

// recentCommits is how many of a branch's commits are read in full.
const recentCommits = 1500

// expect announces a question, so that one search can answer several.
func (b *Branch) expect(c Commit) {
	b.expectedLock.Lock()
	defer b.expectedLock.Unlock()
	b.expected = append(b.expected, c)
}

// Has reports whether the branch has c or a counterpart, as Index.Find sees it.
func (b *Branch) Has(ctx context.Context, c Commit) (has bool, err error) {
	if b.Head == "" {
		return false, nil
	}
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.index == nil {
		if b.recent, err = list(ctx, b.Repo, []string{fmt.Sprint("--max-count=", recentCommits)}, b.Head); err != nil {
			return false, err
		}
		b.index, b.searched = NewIndex(b.recent), map[string]bool{}
	}
	if has, sure := b.known(c); sure {
		return has, nil
	}
	b.expectedLock.Lock()
	open := slices.DeleteFunc(append(b.expected, c), func(c Commit) bool { _, sure := b.known(c); return sure })
	b.expected = nil
	b.expectedLock.Unlock()
	var sought []string
	for _, c := range open {
		sought = append(append(sought, short(c.Hash)), signs(c)...)
	}
	found, err := grep(ctx, b.Repo, b.Head, slices.Compact(slices.Sorted(slices.Values(sought)))...)
	if err != nil {
		return false, err
	}
	index := NewIndex(found)
	for _, c := range open {
		b.searched[c.Hash] = len(index.Find(c).Commits) > 0
	}
	return b.searched[c.Hash], nil
}

// known answers without a search, if it can. A counterpart may be somewhat
// older than c, and single commits may be dated anyhow, so only a long run of
// much older commits rules one out.
func (b *Branch) known(c Commit) (has, sure bool) {
	const run, yearsOlder = 300, 1
	if has, ok := b.searched[c.Hash]; ok {
		return has, true
	}
	has = len(b.index.Find(c).Commits) > 0
	return has, has || len(b.recent) < recentCommits ||
		!slices.ContainsFunc(b.recent[recentCommits-run:], func(own Commit) bool { return own.Time.After(c.Authored.AddDate(-yearsOlder, 0, 0)) })
}

// signs returns strings of which a counterpart's message has at least one,
// unless it names c by its hash.
func signs(c Commit) []string {
	sought := origins(c.Body)
	for _, id := range BugIDs(c.Message()) {
		sought = append(sought, bugNumber(id))
	}
	if len(BugIDs(c.Subject)) == 0 {
		sought = append(sought, c.Subject)
	}
	return sought
}
