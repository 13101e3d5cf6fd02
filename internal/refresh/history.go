package refresh

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backport/internal/git"
	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/quilt"
	"backport/internal/source"
	"backport/internal/text"
	"backport/patch"
)

// An upstream holds the commits that a stack's headers name.
type upstream struct {
	*lineage
	commits map[*quilt.Entry][]*patch.Patch
}

// readUpstream looks up the commits of all the patches. It returns nil if there are none.
func (r Request) readUpstream(ctx context.Context) (_ *upstream, err error) {
	u := &upstream{commits: map[*quilt.Entry][]*patch.Patch{}}
	var all []*patch.Patch
	for i := 0; r.Upstream != nil && i < len(r.Files); i++ {
		file := r.Files[i]
		if u.commits[file.Entry], err = commitsOf(r.Upstream, file.Patches); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		all = append(all, u.commits[file.Entry]...)
	}
	if all == nil {
		return nil, nil
	}
	u.lineage, err = trace(ctx, r.Upstream, r.Engine.Tree, all)
	return u, err
}

// consult corrects a patch's fate by the commits that its header names.
func (u *upstream) consult(p *Patch) {
	commits := slices.DeleteFunc(slices.Clone(u.commits[p.Entry]), func(c *patch.Patch) bool { return u.state(c) != had })
	var names []string
	for _, c := range u.commits[p.Entry] {
		isCopy := func(own *patch.Patch) bool { return own.Subject == c.Subject } // as a pull request's commit is
		switch {
		case slices.Contains(commits, c):
			names = append(names, fmt.Sprintf("%.12s", c.Commit))
		case slices.ContainsFunc(commits, isCopy):
		case u.state(c) == lacked && p.Fate == Merged && slices.ContainsFunc(p.Plan.Results, hasEvolved):
			p.Fate, p.Reason = NeedsPerson, fmt.Sprintf("the tree has code much like it, but not its commit %.12s", c.Commit)
			return
		default:
			return
		}
	}
	if names == nil {
		return
	}
	has := "the tree has its commit " + strings.Join(names, ", ")
	isThereToo := func(r port.Result) bool {
		return r.Outcome == port.AlreadyApplied || slices.ContainsFunc(r.Warnings, func(n port.Note) bool { return n.Kind == note.Duplicate })
	}
	switch own := ownChange(p, commits); {
	case own != nil && p.Fate == NeedsPerson:
		p.Reason = fmt.Sprintf("%s, but the patch does more, in %s", has, own.Path)
	case own != nil:
	case p.Fate != NeedsPerson && !slices.ContainsFunc(p.Plan.Results, isThereToo):
		p.Fate, p.Reason = NeedsPerson, has+", yet all of the patch still applies"
	default:
		p.Fate, p.Reason, p.Plan = Merged, has, confirmed(p.Plan, has)
	}
}

// confirmed returns a plan in which all is already applied, for one reason.
func confirmed(plan *port.Plan, reason string) *port.Plan {
	sure := &port.Plan{Target: plan.Target}
	for _, r := range plan.Results {
		r.Outcome, r.Reason, r.Rule, r.Notes, r.Warnings, r.Conflict = port.AlreadyApplied, reason, "", nil, nil, nil
		sure.Results = append(sure.Results, r)
	}
	return sure
}

// commitsOf returns upstream's commits for some patches, or nil unless each patch
// has one. A hash that upstream does not know is taken for a packager's own commit
// or another branch's; what that adds, ownChange finds.
func commitsOf(repo *git.Repo, patches []*patch.Patch) (commits []*patch.Patch, err error) {
	for _, p := range patches {
		found := false
		for _, name := range namedCommits(p) {
			c, err := source.Commit(repo, git.Local(name))
			if errors.Is(err, git.ErrUnknown) || errors.Is(err, git.ErrAmbiguous) || errors.Is(err, git.ErrMissing) || errors.Is(err, source.ErrMerge) {
				continue
			} else if err != nil {
				return nil, err
			}
			if found = true; !slices.ContainsFunc(commits, func(known *patch.Patch) bool { return known.Commit == c.Commit }) {
				commits = append(commits, c)
			}
		}
		if !found {
			return nil, nil
		}
	}
	return commits, nil
}

// leastShared is the percentage of the words that a hunk adds or removes which its
// commits must change too. A backport spells a few of them otherwise.
const leastShared = 75

// ownChange returns a change of the patch that the tree lacks and that is not its
// commits', as when a packager has put two fixes in one file; or nil.
func ownChange(p *Patch, commits []*patch.Patch) *port.Result {
	theirs := map[patch.Line]bool{}
	for _, f := range filesOf(commits) {
		for _, word := range changedWords(f.Hunks) {
			theirs[word] = true
		}
	}
	for i, r := range p.Plan.Results {
		if r.Outcome == port.AlreadyApplied {
			continue
		}
		own := changedWords(r.HunksIn(p.Patches))
		all := len(own)
		if own = slices.DeleteFunc(own, func(word patch.Line) bool { return !theirs[word] }); 100*len(own) < leastShared*all {
			return &p.Plan.Results[i]
		}
	}
	return nil
}

// changedWords returns the words of added and removed lines, each with its line's kind.
func changedWords(hunks []patch.Hunk) (words []patch.Line) {
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			for _, word := range text.Words(line.Text) {
				if line.Kind != patch.Context {
					words = append(words, patch.Line{Kind: line.Kind, Text: word})
				}
			}
		}
	}
	return words
}
