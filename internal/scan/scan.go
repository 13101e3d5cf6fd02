// Package scan tells which upstream fixes a target lacks, and sums up how each
// would port.
package scan

import (
	"strings"
	"time"

	"backport/internal/history"
	"backport/internal/port"
	"backport/internal/tree"
	"backport/patch"
)

// A Status says how a fix would port.
type Status string

// The statuses.
const (
	Clean        = Status(port.Clean)
	NeedsLook    = Status(port.NeedsLook)
	HasReject    = Status(port.HasReject)
	AlreadyThere = Status("already-there") // by its content, though no commit is paired with it
	Unrelated    = Status("unrelated")     // it touches nothing that the target has
	NotTried     = Status("not-tried")
)

// A Result is a scan's findings.
type Result struct {
	Target   string `json:"target"`
	Complete bool   `json:"complete"` // it was not interrupted
	Fixes    []Fix  `json:"fixes"`    // newest first
}

// A Fix is an upstream commit that the target's history lacks.
type Fix struct {
	Commit  string    `json:"commit"`
	Date    time.Time `json:"date"`
	Subject string    `json:"subject"`
	Status  Status    `json:"status"`
	Files   int       `json:"files"`
	Rejects int       `json:"rejects"`
	Looks   int       `json:"looks"`
	Reason  string    `json:"reason,omitempty"`  // why it was not tried
	Related string    `json:"related,omitempty"` // a commit of the target for the same bug, under another subject
}

// Missing returns the wanted upstream commits, merges aside, that have no
// counterpart in the target.
// When in doubt it lists a commit: its content still shows if it is there.
func Missing(upstream, target []history.Commit, wanted func(history.Commit) bool) (missing []Fix) {
	backports, fixes := history.NewIndex(target), history.NewIndex(upstream)
	for _, c := range upstream {
		if c.IsMerge() || !wanted(c) {
			continue
		}
		match := backports.Find(c)
		if len(match.Commits) > 0 && !isDoubtful(c, match, fixes) {
			continue
		}
		fix := Fix{Commit: strings.Clone(c.Hash), Date: c.Time, Subject: strings.Clone(c.Subject)} // so that the logs can go
		if match.Evidence == history.BugIDAlone {
			fix.Related = strings.Clone(match.Commits[0].Hash)
		}
		missing = append(missing, fix)
	}
	return missing
}

// isDoubtful reports whether a match may be another change: a follow-up for
// the same bug, or the backport of another fix with the same subject.
func isDoubtful(c history.Commit, match history.Match, fixes *history.Index) bool {
	if match.Evidence == history.Subject {
		originals := fixes.Find(match.Commits[0]).Commits
		return len(originals) == 0 || originals[0].Hash != c.Hash
	}
	return match.Evidence == history.BugIDAlone
}

// Judge sums up the plan for a fix in the target.
func (f *Fix) Judge(plan *port.Plan, target tree.Tree) error {
	f.Status, f.Rejects = Status(plan.Status()), plan.Count(port.Rejected)
	edits, found := false, false // it changes an existing file; the target has one of its files
	for _, r := range plan.Results {
		f.Looks += len(r.Warnings)
		kind, err := target.Stat(r.Path)
		if err != nil {
			return err
		}
		edits = edits || r.Op != patch.Add
		found = found || kind != tree.Absent || r.Op == patch.Rename && r.Outcome == port.Applied
	}
	isIdle := len(plan.Changes) == 0 && f.Rejects == 0
	switch {
	case edits && !found, isIdle && plan.Count(port.AlreadyApplied) == 0:
		f.Status = Unrelated
	case isIdle && f.Looks == 0:
		f.Status = AlreadyThere
	}
	return nil
}
