package history

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Evidence is why two commits are taken for the same fix.
type Evidence string

// The kinds of evidence, strongest first.
const (
	SameCommit  Evidence = "same commit"
	Trailer     Evidence = "trailer"      // one names the other
	SameOrigin  Evidence = "same origin"  // both name one commit on a third branch
	BugID       Evidence = "bug id"       // and the same subject
	PullRequest Evidence = "pull request" // and the same subject
	Subject     Evidence = "subject"
	BugIDAlone  Evidence = "bug id alone" // the subjects differ, so it may be a follow-up
)

// A Match is a commit's counterpart. Several commits mean that the evidence
// cannot tell them apart; the one written nearest in time comes first.
type Match struct {
	Commits  []Commit
	Evidence Evidence
}

// IsSure reports whether there is a counterpart, by more than a subject or a bug id alone.
func (m Match) IsSure() bool {
	return len(m.Commits) > 0 && m.Evidence != Subject && m.Evidence != BugIDAlone
}

// An Index finds counterparts among one branch's commits, be it the upstream or
// the target. It is safe for concurrent use.
type Index struct {
	commits          []Commit
	byHash, byOrigin map[string][]int32 // by the first fewestDigits
	byBug, byRequest map[string][]int32
	byTitle          map[string][]int32 // without a bug id
	undoings         func() map[string][]Reference
}

// NewIndex indexes commits, newest first, leaving out merges.
func NewIndex(commits []Commit) *Index {
	table := func() map[string][]int32 { return make(map[string][]int32, len(commits)) }
	x := &Index{commits: commits, byHash: table(), byOrigin: map[string][]int32{}, byBug: table(), byRequest: map[string][]int32{}, byTitle: table()}
	x.undoings = sync.OnceValue(x.findUndoings)
	for i, c := range commits {
		if c.IsMerge() {
			continue
		}
		add := func(table map[string][]int32, key string) { table[key] = append(table[key], int32(i)) }
		title := titleOf(c.Subject)
		add(x.byHash, hashKey(c.Hash))
		add(x.byTitle, withoutBug(title.text))
		for _, number := range title.requests {
			add(x.byRequest, "#"+number)
		}
		for _, origin := range origins(c.Body) {
			add(x.byOrigin, hashKey(origin))
		}
		for _, id := range BugIDs(c.Message()) {
			add(x.byBug, id)
		}
	}
	return x
}

func hashKey(hash string) string { return hash[:min(len(hash), fewestDigits)] }

// Position returns how many of the index's commits are newer than one.
func (x *Index) Position(hash string) (int, bool) {
	if same := x.being(hash); same != nil {
		return int(same[0]), true
	}
	return 0, false
}

// being returns the commit that has a hash, and copying those that name it as their origin.
func (x *Index) being(hash string) []int32 {
	return x.where(x.byHash[hashKey(hash)], func(c Commit) bool { return short(c.Hash) == short(hash) })
}

func (x *Index) copying(hash string) []int32 {
	return x.where(x.byOrigin[hashKey(hash)], func(c Commit) bool {
		return slices.ContainsFunc(origins(c.Body), func(origin string) bool { return short(origin) == short(hash) })
	})
}

// Namesakes returns the other commits that have c's title.
func (x *Index) Namesakes(c Commit) (namesakes []Commit) {
	for _, i := range x.titled(c.Title()) {
		if x.commits[i].Hash != c.Hash {
			namesakes = append(namesakes, x.commits[i])
		}
	}
	return namesakes
}

func (x *Index) titled(title string) []int32 {
	return x.where(x.byTitle[withoutBug(title)], func(c Commit) bool { return c.Title() == title })
}

// Find returns the counterpart of a commit of the other branch, by the
// strongest evidence that there is. The zero Match means that it has none.
func (x *Index) Find(c Commit) Match {
	if same := x.being(c.Hash); same != nil {
		return x.match(c, same, SameCommit)
	}
	named, siblings := x.copying(c.Hash), []int32(nil)
	for _, origin := range origins(c.Body) {
		named, siblings = append(named, x.being(origin)...), append(siblings, x.copying(origin)...)
	}
	if len(named) > 0 {
		return x.match(c, named, Trailer)
	}
	if len(siblings) > 0 {
		return x.match(c, siblings, SameOrigin)
	}
	ids, title := BugIDs(c.Message()), titleOf(c.Subject)
	for _, id := range ids {
		if titled := x.where(x.byBug[id], func(other Commit) bool { return other.fixes(title.text) }); titled != nil {
			return x.match(c, titled, BugID)
		}
	}
	titled := x.where(x.titled(title.text), func(other Commit) bool { return title.mayBeCopy(titleOf(other.Subject)) })
	if requested := x.where(titled, func(other Commit) bool { return title.sharesRequest(titleOf(other.Subject)) }); requested != nil {
		return x.match(c, requested, PullRequest)
	}
	if titled = x.bySameSubject(c, titled); titled != nil {
		return x.match(c, titled, Subject)
	}
	for _, id := range ids {
		if sharing := x.byBug[id]; sharing != nil {
			return x.match(c, sharing, BugIDAlone)
		}
	}
	return Match{}
}

// fixes reports whether a title is c's own or, as in a backport of several bugs
// at once, a line of its message.
func (c Commit) fixes(title string) bool {
	for line := range strings.Lines(c.Body) {
		if strings.TrimSpace(line) == title {
			return true
		}
	}
	return c.Title() == title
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
func (x *Index) bySameSubject(c Commit, titled []int32) []int32 {
	near := x.where(titled, func(other Commit) bool { return apart(c, other) <= sameSitting && other.Author == c.Author })
	if near == nil && len(titled) == 1 && len(strings.Fields(c.Title())) >= tellingWords {
		return titled
	}
	return near
}

func apart(a, b Commit) time.Duration { return a.Authored.Sub(b.Authored).Abs() }

// match narrows the candidates by each sign that some of them show.
func (x *Index) match(c Commit, candidates []int32, evidence Evidence) Match {
	for _, sign := range []func(Commit) bool{
		func(other Commit) bool { return other.Title() == c.Title() },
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

// IsOnlyFix reports whether a backport names each bug of c, and the index has no
// other commit for any of those.
func (x *Index) IsOnlyFix(c, backport Commit) bool {
	named := BugIDs(backport.Message())
	return !slices.ContainsFunc(BugIDs(c.Message()), func(id string) bool { return len(x.byBug[id]) > 1 || !slices.Contains(named, id) })
}
