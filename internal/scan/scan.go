// Package scan tells which upstream fixes a target lacks, and sums up how each
// would port.
package scan

import (
	"time"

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
	BackedOut    = Status("backed-out")    // upstream took it back
	NotTried     = Status("not-tried")
	Unrelated    = Status("unrelated") // it touches nothing that the target has
	Never        = Status("never")     // the team has ruled it out
)

// Statuses lists them all.
var Statuses = []Status{Clean, NeedsLook, HasReject, AlreadyThere, BackedOut, NotTried, Unrelated, Never}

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
	Kind    Kind      `json:"kind,omitempty"`
	Files   int       `json:"files"`
	Rejects int       `json:"rejects"`
	Looks   int       `json:"looks"`
	Reason  string    `json:"reason,omitempty"`  // why it was not tried, or is ruled out
	Related string    `json:"related,omitempty"` // a commit of the target for the same bug, under another subject

	Repairs     []Link `json:"repairs,omitempty"`      // upstream's commits that the target has taken
	BackedOutBy Link   `json:"backed_out_by,omitzero"` // upstream's commit
	RevertedBy  Link   `json:"reverted_by,omitzero"`   // the target's commit
	SameAs      string `json:"same_as,omitempty"`      // another upstream commit of the same change

	// Twins are upstream commits of the same title and author that the target
	// has. Their content tells whether they are the same change.
	Twins []string `json:"-"`
	// Change is the same for two fixes of one title and one content.
	Change string `json:"-"`
}

// A Link names another commit.
type Link struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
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
