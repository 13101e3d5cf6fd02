package history

import "slices"

// A Pair is one change as the upstream and the target have it.
type Pair struct {
	Fix, Backport Commit
	// Others are upstream commits that fit as well as Fix does, but were written
	// further away in time. With any, the pair is a guess.
	Others []Commit
}

// A Direction says which branch had a change first, going by commit times.
type Direction int

// The directions. Together is a change from before the branches parted, in
// histories that were converted apart, or a backport made by "hg import",
// which keeps the time.
const (
	UpstreamFirst Direction = iota
	Together
	TargetFirst
)

// Direction tells a true backport from shared history and forward ports. A
// trailer on the backport outweighs the times.
func (p Pair) Direction() Direction {
	switch {
	case slices.ContainsFunc(origins(p.Backport.Body), func(hash string) bool { return short(hash) == short(p.Fix.Hash) }),
		p.Backport.Time.After(p.Fix.Time):
		return UpstreamFirst
	case p.Backport.Time.Equal(p.Fix.Time):
		return Together
	}
	return TargetFirst
}

// Pairs returns the changes that two logs have as different commits, in the
// target's order. It leaves out merges, and the commits that the branches share.
func Pairs(upstream, target []Commit) []Pair {
	upstream, target = without(upstream, target), without(target, upstream)
	fixes, backports := NewIndex(upstream), NewIndex(target)
	var pairs []Pair
	for _, backport := range target {
		m := fixes.Find(backport)
		if m.Evidence == Subject || m.Evidence == BugIDAlone {
			// Weak evidence counts only if the fix has no better counterpart.
			m.Commits = slices.DeleteFunc(m.Commits, func(fix Commit) bool {
				back := backports.Find(fix).Commits
				return len(back) == 0 || back[0].Hash != backport.Hash
			})
		}
		if len(m.Commits) > 0 {
			pairs = append(pairs, Pair{m.Commits[0], backport, m.Commits[1:]})
		}
	}
	return pairs
}

// without returns the commits, merges aside, that the other branch lacks.
func without(commits, other []Commit) []Commit {
	shared := make(map[string]bool, len(other))
	for _, c := range other {
		shared[c.Hash] = true
	}
	return slices.DeleteFunc(slices.Clone(commits), func(c Commit) bool { return c.IsMerge() || shared[c.Hash] })
}
