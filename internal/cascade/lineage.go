package cascade

import (
	"context"
	"fmt"
	"slices"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/lang"
	"backport/internal/parallel"
	"backport/internal/port"
	"backport/internal/tree"
	"backport/patch"
)

// A Version is a fix as upstream or a release has it.
type Version struct {
	Patch   *patch.Patch
	Repo    *git.Repo
	Release *Release // nil for the original

	isDoubtful bool
	omitted    map[hunkID]bool // the original's hunks that it does without
}

type hunkID struct{ file, hunk int }

// A lineage is one fix and its versions so far, the original first.
type lineage struct {
	Fix
	versions []*Version
}

// add notes a release's commit. direct is the port of the original to its parent.
func (l *lineage) add(release *Release, made *patch.Patch, direct *port.Plan, isDoubtful bool) {
	v := &Version{Patch: made, Repo: release.Repo, Release: release, isDoubtful: isDoubtful, omitted: map[hunkID]bool{}}
	changed := pathsOf(made)
	for _, r := range direct.Results {
		if r.Outcome == port.AlreadyApplied || r.Outcome == port.Dropped || !changed[r.Path] {
			v.omitted[hunkID{r.File, r.Hunk}] = true
		}
	}
	l.versions = append(l.versions, v)
}

func pathsOf(p *patch.Patch) map[string]bool {
	paths := map[string]bool{}
	for _, file := range p.Files {
		if paths[file.Path()] = true; file.Op == patch.Rename {
			paths[file.OldPath] = true
		}
	}
	return paths
}

// headers returns the commits by which a backport may name the fix.
func (l *lineage) headers() []history.Commit {
	commits := []history.Commit{history.CommitOf(&l.Head)}
	for _, v := range l.versions[1:] {
		commits = append(commits, history.CommitOf(v.Patch))
	}
	return commits
}

// findIn returns the fix's commit on a branch that was made for it, or "".
func (l *lineage) findIn(branch *history.Index) string {
	for _, header := range l.headers() {
		match := branch.Find(header)
		if _, isReverted := branch.Reverting(header, match); match.IsSure() && !isReverted {
			return match.Commits[0].Hash
		}
	}
	// A diff has no hash to be named by.
	if namesakes := branch.Namesakes(history.CommitOf(&l.Head)); l.Head.Commit == "" && len(namesakes) == 1 {
		return namesakes[0].Hash
	}
	return ""
}

// findOn returns the fix's commit in a release's history, or "".
func (l *lineage) findOn(ctx context.Context, release *history.Branch) (string, error) {
	for _, header := range l.headers() {
		if match, err := release.Find(ctx, header); err != nil {
			return "", err
		} else if match.IsSure() {
			return match.Commits[0].Hash, nil
		}
	}
	return "", nil
}

// port tries the latest version and the original on a commit of a release. It returns
// the better, which of equals is the latest, and the original's plan.
func (l *lineage) port(ctx context.Context, release *Release, onto string) (best Step, direct *port.Plan, err error) {
	files, err := tree.Revision(release.Repo, onto)
	if err != nil {
		return best, nil, err
	}
	steps, err := parallel.Map(ctx, nil, "", slices.Compact([]*Version{l.versions[0], l.versions[len(l.versions)-1]}), func(v *Version) (Step, error) {
		request, err := release.Engine(v.Patch, v.Repo)
		if err != nil {
			return Step{}, err
		}
		request.Tree = files
		made, err := port.Port(request)
		return Step{From: v, Plan: made}, err
	})
	if err != nil {
		return best, nil, err
	}
	best, direct = steps[0], steps[0].Plan
	if len(steps) > 1 {
		if steps[1].Doubts = l.doubts(steps[1].From, direct, tree.Lenient{Tree: files}); slices.Compare(steps[1].trouble(), best.trouble()) <= 0 {
			best = steps[1]
		}
	}
	best.Status = best.status()
	return best, direct, nil
}

// doubts returns what a port of a version cannot know to be wrong with it. An
// earlier release may have done without a part of the fix that this one needs.
func (l *lineage) doubts(v *Version, direct *port.Plan, files tree.Lenient) (doubts []string) {
	if v.isDoubtful {
		doubts = append(doubts, fmt.Sprintf("it is ported from the result for %s, which needs a look", v.Release.Name))
	}
	for _, r := range direct.Results {
		isNeeded := r.Outcome == port.Applied || r.Outcome == port.Adapted || r.Outcome == port.Rejected && files.Exists(r.Path)
		if !isNeeded || !v.omitted[hunkID{r.File, r.Hunk}] || isOnlyYears(r.HunksIn([]*patch.Patch{l.Patch})) {
			continue
		}
		if doubt := fmt.Sprintf("%s does without a change of the original to %s, which may be needed here", v.Release.Name, r.Path); !slices.Contains(doubts, doubt) {
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}

func isOnlyYears(hunks []patch.Hunk) bool {
	return len(hunks) > 0 && !slices.ContainsFunc(hunks, func(h patch.Hunk) bool {
		return slices.ContainsFunc(h.Lines, func(line patch.Line) bool { return line.Kind != patch.Context && !lang.IsCopyright(line.Text) })
	})
}

// Looks returns how many places a person should look at.
func (s Step) Looks() int {
	looks := len(s.Doubts)
	for _, r := range s.Plan.Results {
		looks += len(r.Warnings)
	}
	return looks
}

// trouble orders the ports of one fix: the less, the better.
func (s Step) trouble() []int { return []int{s.Plan.Count(port.Rejected), s.Looks()} }

func (s Step) status() Status {
	switch {
	case s.Plan.Status() == port.HasReject:
		return HasReject
	case s.Looks() > 0:
		return NeedsLook
	case len(s.Plan.Changes) > 0:
		return Clean
	case s.Plan.Count(port.AlreadyApplied) > 0:
		return Present
	}
	return Unrelated
}
