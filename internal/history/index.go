package history

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Evidence is why two commits are taken for the same fix.
type Evidence string

// The kinds of evidence, strongest first.
const (
	SameCommit Evidence = "same commit"
	Trailer    Evidence = "trailer"     // one names the other
	SameOrigin Evidence = "same origin" // both name one commit on a third branch
	BugID      Evidence = "bug id"      // and the same subject
	Subject    Evidence = "subject"
	BugIDAlone Evidence = "bug id alone" // the subjects differ, so it may be a follow-up
)

// A Match is a commit's counterpart. Several commits mean that the evidence
// cannot tell them apart; the one written nearest in time comes first.
type Match struct {
	Commits  []Commit
	Evidence Evidence
}

// An Index finds counterparts among one branch's commits, be it the upstream or
// the target. It is safe for concurrent use.
type Index struct {
	commits                            []Commit
	byHash, byOrigin, byBug, bySubject map[string][]int32
}

// NewIndex indexes commits, leaving out merges.
func NewIndex(commits []Commit) *Index {
	table := func() map[string][]int32 { return make(map[string][]int32, len(commits)) }
	x := &Index{commits, table(), map[string][]int32{}, table(), table()}
	for i, c := range commits {
		if c.IsMerge() {
			continue
		}
		add := func(table map[string][]int32, key string) { table[key] = append(table[key], int32(i)) }
		add(x.byHash, short(c.Hash))
		add(x.bySubject, c.Subject)
		for _, origin := range origins(c.Body) {
			add(x.byOrigin, short(origin))
		}
		for _, id := range BugIDs(c.Message()) {
			add(x.byBug, id)
		}
	}
	return x
}

// Find returns the counterpart of a commit of the other branch, by the
// strongest evidence that there is. The zero Match means that it has none.
func (x *Index) Find(c Commit) Match {
	if same := x.byHash[short(c.Hash)]; same != nil {
		return x.match(c, same, SameCommit)
	}
	named, siblings := slices.Clone(x.byOrigin[short(c.Hash)]), []int32(nil)
	for _, origin := range origins(c.Body) {
		named, siblings = append(named, x.byHash[short(origin)]...), append(siblings, x.byOrigin[short(origin)]...)
	}
	if len(named) > 0 {
		return x.match(c, named, Trailer)
	}
	if len(siblings) > 0 {
		return x.match(c, siblings, SameOrigin)
	}
	ids := BugIDs(c.Message())
	for _, id := range ids {
		if titled := x.where(x.byBug[id], func(other Commit) bool { return other.Subject == c.Subject }); titled != nil {
			return x.match(c, titled, BugID)
		}
	}
	if titled := x.bySameSubject(c); titled != nil {
		return x.match(c, titled, Subject)
	}
	for _, id := range ids {
		if sharing := x.byBug[id]; sharing != nil {
			return x.match(c, sharing, BugIDAlone)
		}
	}
	return Match{}
}

const (
	// sameSitting is how far apart one author's commits with one subject may be
	// written, and still be taken for the same change.
	sameSitting = 7 * 24 * time.Hour
	// tellingWords is the length from which a subject identifies a change.
	tellingWords = 5
)

// bySameSubject is wary, since subjects such as "Fix typo" recur. One counts if
// the author and about the time are the same too, or if it is long and unique.
func (x *Index) bySameSubject(c Commit) []int32 {
	titled := x.bySubject[c.Subject]
	near := x.where(titled, func(other Commit) bool { return apart(c, other) <= sameSitting && other.Author == c.Author })
	if near == nil && len(titled) == 1 && len(strings.Fields(c.Subject)) >= tellingWords {
		return titled
	}
	return near
}

func apart(a, b Commit) time.Duration { return a.Authored.Sub(b.Authored).Abs() }

// match narrows the candidates by each sign that some of them show.
func (x *Index) match(c Commit, candidates []int32, evidence Evidence) Match {
	for _, sign := range []func(Commit) bool{
		func(other Commit) bool { return other.Subject == c.Subject },
		func(other Commit) bool { return other.Author == c.Author && apart(c, other) == 0 },
	} {
		if narrowed := x.where(candidates, sign); narrowed != nil {
			candidates = narrowed
		}
	}
	m := Match{Evidence: evidence}
	for _, i := range slices.Compact(slices.Sorted(slices.Values(candidates))) {
		m.Commits = append(m.Commits, x.commits[i])
	}
	slices.SortStableFunc(m.Commits, func(a, b Commit) int { return cmp.Compare(apart(c, a), apart(c, b)) })
	return m
}

func (x *Index) where(candidates []int32, test func(Commit) bool) []int32 {
	var kept []int32
	for _, i := range candidates {
		if test(x.commits[i]) {
			kept = append(kept, i)
		}
	}
	return kept
}
