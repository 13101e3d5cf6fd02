package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backport/internal/git"
)

// ErrNotFound means that no commit fits.
var ErrNotFound = errors.New("no commit")

// An AmbiguousError means that several commits fit equally well.
type AmbiguousError struct {
	Sought  string
	Commits []Commit
}

func (e *AmbiguousError) Error() string {
	var message strings.Builder
	fmt.Fprintf(&message, "%d commits could be %s; name one by its hash:", len(e.Commits), e.Sought)
	for _, c := range e.Commits {
		fmt.Fprintf(&message, "\n  %s %s %s", short(c.Hash), c.Time.Format("2006-01-02"), c.Subject)
	}
	return message.String()
}

// FindBug returns the commit up to rev that fixes a bug. The error wraps
// ErrNotFound or is an *AmbiguousError unless there is exactly one.
func FindBug(ctx context.Context, repo *git.Repo, rev, id string) (Commit, error) {
	bug, ok := ParseBugID(id)
	if !ok {
		return Commit{}, fmt.Errorf("%q is not a bug id", id)
	}
	commits, err := grep(ctx, repo, rev, bugNumber(bug))
	if err != nil {
		return Commit{}, err
	}
	commits = slices.DeleteFunc(commits, func(c Commit) bool { return !slices.Contains(BugIDs(c.Message()), bug) })
	return only(commits, repo, rev, "the fix for bug "+bug)
}

// bugNumber returns the part of an id that has no letter case.
func bugNumber(id string) string { return id[strings.IndexByte(id, '-')+1:] }

// Original returns the upstream commit that backport is a copy of: the one that
// its trailer names if upstream has that, or else its counterpart among the
// commits up to rev. It fails as FindBug does.
func Original(ctx context.Context, upstream *git.Repo, rev string, backport Commit) (Commit, Evidence, error) {
	sought := append([]string{backport.Subject}, origins(backport.Body)...)
	var named []Commit
	for _, hash := range origins(backport.Body) {
		if c, err := Read(upstream, hash); err == nil {
			named = append(named, c)
		} else if !errors.Is(err, git.ErrUnknown) {
			return Commit{}, "", err
		}
	}
	m := NewIndex(named).Find(backport)
	if len(m.Commits) == 0 {
		for _, id := range BugIDs(backport.Message()) {
			sought = append(sought, bugNumber(id))
		}
		commits, err := grep(ctx, upstream, rev, sought...)
		if err != nil {
			return Commit{}, "", err
		}
		m = NewIndex(without(commits, []Commit{backport})).Find(backport)
	}
	original, err := only(m.Commits, upstream, rev, "the original of "+short(backport.Hash))
	if errors.Is(err, ErrNotFound) {
		err = fmt.Errorf(`%w; an original is found by a "Backport-of:" or "cherry picked from" line, a bug id or the subject`, err)
	}
	return original, m.Evidence, err
}

func only(commits []Commit, repo *git.Repo, rev, sought string) (Commit, error) {
	switch len(commits) {
	case 0:
		return Commit{}, fmt.Errorf("%w up to %s in %s is %s", ErrNotFound, rev, repo.Dir(), sought)
	case 1:
		return commits[0], nil
	}
	return Commit{}, &AmbiguousError{sought, commits}
}
