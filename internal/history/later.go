package history

import (
	"slices"
	"strings"
)

// A Reference is a commit that names another, or is named by it.
type Reference struct {
	Commit   Commit
	Relation Relation
	bug      string // by which it is named, if it is
}

// Cited returns the earlier commits that one of the index's names: by hash, bug
// id or pull request, or by the title that it reverts or redoes.
func (x *Index) Cited(c Commit) (cited []Reference) {
	own, _ := x.Position(c.Hash)
	add := func(i int32, relation Relation, bug string) {
		earlier := x.commits[i]
		if int(i) <= own || earlier.Title() == c.Title() {
			return
		}
		if k := slices.IndexFunc(cited, func(r Reference) bool { return r.Commit.Hash == earlier.Hash }); k < 0 {
			cited = append(cited, Reference{earlier, relation, bug})
		} else if gravity[relation] > gravity[cited[k].Relation] {
			cited[k] = Reference{earlier, relation, bug}
		}
	}
	for _, citation := range citations(c) {
		if id, isBug := ParseBugID(citation.word); isBug {
			for _, i := range x.byBug[id] {
				add(i, citation.relation, id)
			}
		}
		for _, i := range slices.Concat(x.byRequest[citation.word], x.hashed(citation.word)) {
			add(i, citation.relation, "")
		}
	}
	// Titles recur, so one counts only for want of better, and for its latest bearer.
	if title, relation := citedTitle(c); title != "" && !slices.ContainsFunc(cited, func(r Reference) bool { return r.Relation == BacksOut }) {
		if k := slices.IndexFunc(x.byTitle[title], func(i int32) bool { return int(i) > own }); k >= 0 {
			add(x.byTitle[title][k], relation, "")
		}
	}
	return cited
}

// hashed returns the commits whose hash, or whose original's, starts with a word.
func (x *Index) hashed(word string) []int32 {
	if len(word) < fewestDigits {
		return nil
	}
	return x.where(slices.Concat(x.byHash[word[:fewestDigits]], x.byOrigin[word[:fewestDigits]]), func(c Commit) bool {
		return slices.ContainsFunc(append(origins(c.Body), c.Hash), func(hash string) bool { return sameHash(hash, word) })
	})
}

// Sequels returns, oldest first, the later commits that name one of the index's.
// A back-out that was itself taken back is left out.
func (x *Index) Sequels(fix Commit) (sequels []Reference) {
	signs := []string{withoutBug(fix.Title())}
	for _, hash := range append(origins(fix.Body), fix.Hash) {
		signs = append(signs, hash[:fewestDigits])
	}
	for _, id := range BugIDs(fix.Message()) {
		signs = append(signs, bugNumber(id))
	}
	for _, number := range titleOf(fix.Subject).requests {
		signs = append(signs, "#"+number)
	}
	own, _ := x.Position(fix.Hash)
	for _, c := range slices.Backward(x.commits[:own]) {
		if c.IsMerge() || !hasAny(c.Subject, signs...) && !hasAny(c.Body, signs...) {
			continue
		}
		for _, r := range x.Cited(c) {
			if r.Commit.Hash != fix.Hash {
				continue
			}
			if _, isUndone := x.Undoing(c); r.Relation != BacksOut || !isUndone {
				sequels = append(sequels, Reference{Commit: c, Relation: r.Relation})
			}
		}
	}
	return sequels
}

// Undoing returns the later commit that takes back one of the index's, if there
// is one and it has not been taken back in turn.
func (x *Index) Undoing(c Commit) (Commit, bool) { return undoing(x.undoings(), c, c) }

// undoing is Undoing for own as a copy of fix. A commit that fixes several bugs
// may have had only another of them backed out.
func undoing(undoings map[string][]Reference, own, fix Commit) (Commit, bool) {
	for _, r := range undoings[own.Hash] {
		if r.bug == "" || len(BugIDs(own.Message())) == 1 || slices.Contains(BugIDs(fix.Subject), r.bug) {
			return r.Commit, true
		}
	}
	return Commit{}, false
}

// findUndoings maps each hash to the commits that take it back and still stand.
func (x *Index) findUndoings() map[string][]Reference {
	undoings := map[string][]Reference{}
	for _, c := range x.commits {
		if c.IsMerge() || !mayUndo(c) {
			continue
		}
		if _, isUndone := undoing(undoings, c, c); isUndone {
			continue
		}
		for _, r := range x.Cited(c) {
			if r.Relation == BacksOut {
				undoings[r.Commit.Hash] = append(undoings[r.Commit.Hash], Reference{c, BacksOut, r.bug})
			}
		}
	}
	return undoings
}

// Reverting returns the commit that takes back a fix's counterparts, if the
// branch is left with none of them.
func (x *Index) Reverting(fix Commit, m Match) (revert Commit, isReverted bool) {
	for _, own := range m.Commits {
		if revert, isReverted = undoing(x.undoings(), own, fix); !isReverted {
			return Commit{}, false
		}
	}
	if !isReverted {
		return Commit{}, false
	}
	// It may have been taken again, on weaker evidence than the first time.
	reverted, _ := x.Position(revert.Hash)
	for _, i := range x.byTitle[withoutBug(fix.Title())] {
		if _, isUndone := x.Undoing(x.commits[i]); int(i) < reverted && !isUndone {
			return Commit{}, false
		}
	}
	return revert, true
}

// sameHash reports whether two hashes agree as far as both go.
func sameHash(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }
