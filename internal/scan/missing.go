package scan

import (
	"strings"
	"time"

	"backport/internal/history"
)

// Branches are the two histories that a scan compares.
type Branches struct {
	Upstream, Target *history.Index
	Decisions        history.Decisions
}

// Missing returns a Fix for an upstream commit, unless the target has it or both
// have taken it back. Where history settles the status, that is filled in.
// When in doubt it lists a commit: its content still shows if it is there.
func (b Branches) Missing(c history.Commit) (Fix, bool) {
	decision := b.Decisions.Of(c)
	match, isPaired := b.pair(c)
	revert, isReverted := b.Target.Reverting(c, match)
	backout, isBackedOut := b.Upstream.Undoing(c)
	if c.IsMerge() || decision.As != "" || isPaired && (!isReverted || isBackedOut) {
		return Fix{}, false
	}
	own := linkTo(c)
	fix := Fix{Commit: own.Commit, Date: c.Time, Subject: own.Subject}
	if isPaired {
		fix.RevertedBy = linkTo(revert)
	} else if match.Evidence == history.BugIDAlone {
		fix.Related = linkTo(match.Commits[0]).Commit
	}
	if isBackedOut {
		fix.Status, fix.BackedOutBy = BackedOut, linkTo(backout)
	}
	if fix.Reason = decision.Never(); fix.Reason != "" {
		fix.Status = Never
	}
	for _, cited := range b.Upstream.Cited(c) {
		if cited.Relation != history.Mentions && b.has(cited.Commit) {
			fix.Repairs = append(fix.Repairs, linkTo(cited.Commit))
		}
	}
	for _, other := range b.Upstream.Namesakes(c) {
		if len(fix.Twins) < maxTwins && other.Author == c.Author && other.Time.Sub(c.Time).Abs() < twinsApart && b.has(other) {
			fix.Twins = append(fix.Twins, linkTo(other).Commit)
		}
	}
	return fix, true
}

// Each twin has to be read, and one author may write "Fix typo" a thousand times.
const (
	maxTwins   = 4
	twinsApart = 365 * 24 * time.Hour
)

// linkTo copies what it keeps, so that the logs can be freed.
func linkTo(c history.Commit) Link { return Link{strings.Clone(c.Hash), strings.Clone(c.Subject)} }

// has reports whether the target has taken an upstream commit, and kept it.
func (b Branches) has(c history.Commit) bool {
	match, isPaired := b.pair(c)
	_, isReverted := b.Target.Reverting(c, match)
	return isPaired && !isReverted || b.Decisions.Of(c).As != ""
}

// pair returns a commit's counterparts, and whether they are surely the same
// change: no follow-up for the same bug, nor the backport of a namesake.
func (b Branches) pair(c history.Commit) (history.Match, bool) {
	match := b.Target.Find(c)
	switch match.Evidence {
	case history.Subject:
		originals := b.Upstream.Find(match.Commits[0]).Commits
		return match, len(originals) > 0 && originals[0].Hash == c.Hash
	case history.BugIDAlone:
		// A backport of several bugs need not repeat each one's title.
		return match, len(history.BugIDs(match.Commits[0].Message())) > 1 && b.Upstream.IsOnlyFix(c, match.Commits[0])
	}
	return match, len(match.Commits) > 0
}
