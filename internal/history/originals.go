package history

import (
	"context"
	"errors"
	"slices"
	"strings"

	"backport/internal/git"
)

// Originals returns all the commits of upstream's HEAD that a backport stands for,
// oldest first: one for each fix that its trailers name, and for each of its bugs.
// A trailer that names a commit of an intermediate release in own, the backport's
// repository, is followed on from there; own may be nil. Lacking lists the bugs
// that upstream has no fix for. It fails as Original does if it finds none.
func Originals(ctx context.Context, upstream, own *git.Repo, backport Commit) (found []Commit, lacking []string, err error) {
	add := func(c Commit) {
		if !slices.ContainsFunc(found, func(other Commit) bool { return other.Title() == c.Title() }) {
			found = append(found, c)
		}
	}
	// A commit that was picked twice has two trailers, and the last is the nearer copy.
	trail := origins(backport.Body)
	slices.Reverse(trail)
	for i := 0; i < len(trail); i++ {
		if c, err := Read(upstream, trail[i]); err == nil {
			add(c)
		} else if !errors.Is(err, git.ErrUnknown) {
			return nil, nil, err
		} else if own == nil {
			continue
		} else if between, err := Read(own, trail[i]); err == nil {
			trail, backport.Body = append(trail, origins(between.Body)...), backport.Body+"\n"+between.Body
		}
	}
	var none error
	if found == nil {
		first, _, err := Original(ctx, upstream, "HEAD", backport)
		if none = err; err == nil {
			add(first)
		} else if !errors.Is(err, ErrNotFound) {
			return nil, nil, err
		}
	}
	more, lacking, err := otherBugs(ctx, upstream, backport, found)
	if err != nil {
		return nil, nil, err
	}
	if found = append(found, more...); found == nil {
		return nil, nil, none
	}
	slices.SortStableFunc(found, func(a, b Commit) int {
		if order := a.Time.Compare(b.Time); order != 0 {
			return order
		}
		if _, err := upstream.Run(ctx, "merge-base", "--is-ancestor", a.Hash, b.Hash); err == nil {
			return -1
		}
		return 1
	})
	return found, lacking, nil
}

// otherBugs returns upstream's fixes for the bugs of a backport that some commits
// do not fix, and the ids of those that have none.
func otherBugs(ctx context.Context, upstream *git.Repo, backport Commit, known []Commit) (fixes []Commit, lacking []string, err error) {
	isFixed := func(id string) bool {
		return slices.ContainsFunc(slices.Concat(known, fixes), func(c Commit) bool { return slices.Contains(BugIDs(c.Message()), id) })
	}
	bugs := BugIDs(backport.Message())
	var numbers []string
	for _, id := range slices.DeleteFunc(slices.Clone(bugs), isFixed) {
		numbers = append(numbers, bugNumber(id))
	}
	if numbers == nil || len(bugs) == 1 {
		return nil, nil, nil
	}
	commits, err := grep(ctx, upstream, "HEAD", numbers...)
	if err != nil {
		return nil, nil, err
	}
	index := NewIndex(without(commits, []Commit{backport}))
	for line := range strings.Lines(backport.Message()) {
		for _, id := range BugIDs(line) {
			if isFixed(id) || slices.Contains(lacking, id) {
				continue
			}
			_, title, _ := strings.Cut(strings.TrimSpace(line), ":")
			fix, err := only(index.Find(Commit{Subject: id + ":" + title}).Commits, upstream, "HEAD", "the fix for bug "+id)
			switch {
			case errors.Is(err, ErrNotFound):
				lacking = append(lacking, id)
			case err != nil:
				return nil, nil, err
			default:
				fixes = append(fixes, fix)
			}
		}
	}
	return fixes, lacking, nil
}
