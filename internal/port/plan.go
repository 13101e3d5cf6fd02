// Package port is the engine: a patch, rules and a target tree give a plan.
// It reads the tree and writes nothing.
package port

import (
	"slices"

	"backport/internal/note"
	"backport/internal/tree"
	"backport/patch"
)

// A Plan says what becomes of every hunk, and holds the resulting files.
type Plan struct {
	Target  string        `json:"target"` // the rule set's name; empty for the general rules alone
	Results []Result      `json:"results"`
	Changes []tree.Change `json:"-"` // sorted by path
	SHA256  bool          `json:"-"` // the caller sets this if the tree's repository has such ids
	// Steps holds the changes of each patch, to the tree as those before it left it.
	Steps [][]tree.Change `json:"-"`
}

// An Outcome is what became of a hunk or a file operation.
type Outcome string

// The outcomes.
const (
	Applied        Outcome = "applied"
	Adapted        Outcome = "adapted"
	AlreadyApplied Outcome = "already-applied"
	Dropped        Outcome = "dropped"
	Rejected       Outcome = "rejected"
)

// A Result is the outcome of one hunk, or of one operation on a whole file, in
// one destination.
type Result struct {
	Fix      int       `json:"fix"`           // which patch of the series, from 0
	File     int       `json:"file"`          // which of that patch's files, from 0
	Source   string    `json:"source"`        // the path upstream
	Path     string    `json:"path"`          // the path in the target, or the likeliest one
	Via      string    `json:"via,omitempty"` // the move rule or the search that found Path, if it is not Source
	Op       patch.Op  `json:"op"`
	Hunk     int       `json:"hunk,omitempty"`  // from 1; 0 for an operation on the whole file
	Hunks    int       `json:"hunks,omitempty"` // how many the file has
	Line     int       `json:"line,omitempty"`  // in the resulting file; 0 if it has no place
	Outcome  Outcome   `json:"outcome"`
	Reason   string    `json:"reason"`
	Rule     string    `json:"rule,omitempty"` // the rule that dropped it
	Notes    []Note    `json:"notes,omitempty"`
	Warnings []Note    `json:"warnings,omitempty"` // each asks for a look
	Conflict *Conflict `json:"conflict,omitempty"` // set for a rejected hunk
	Marking  *Marking  `json:"-"`                  // set for one that Request.Markers marked

	said map[Note]bool // while the plan is made
}

func (r *Result) changes() bool { return r.Outcome == Applied || r.Outcome == Adapted }

// OnlyYears reports whether every note of the result is about copyright years.
func (r *Result) OnlyYears() bool {
	return !slices.ContainsFunc(r.Notes, func(n Note) bool { return n.Kind != note.Copyright })
}

// HunksIn returns the hunks that the result is about, given the series that
// was ported.
func (r *Result) HunksIn(series []*patch.Patch) []patch.Hunk {
	hunks := series[r.Fix].Files[r.File].Hunks
	if r.Hunk > 0 {
		return hunks[r.Hunk-1 : r.Hunk]
	}
	return hunks
}

// A Note explains one way in which the result departs from the patch, or one
// reason to doubt it. Its line counts from 1, in the resulting file.
type Note = note.Note

// A Conflict sets a rejected hunk beside the target's text.
type Conflict struct {
	Wants []string `json:"wants"` // the lines at fault, each led by its "-", "+" or " "
	Has   []string `json:"has"`   // the target's lines at Result.Line; none if the hunk has no place
	// Placeless says that Result.Line is only upstream's line number.
	Placeless bool `json:"placeless,omitempty"`
}

// A Status sums up a plan.
type Status string

// The statuses, best first.
const (
	Clean     Status = "clean"
	NeedsLook Status = "needs-look"
	HasReject Status = "rejects"
)

// Status returns the worst thing that happened to any hunk.
func (p *Plan) Status() Status {
	status := Clean
	for _, result := range p.Results {
		if result.Outcome == Rejected {
			return HasReject
		}
		if len(result.Warnings) > 0 {
			status = NeedsLook
		}
	}
	return status
}

// Count returns how many results have the outcome.
func (p *Plan) Count(outcome Outcome) (n int) {
	for _, result := range p.Results {
		if result.Outcome == outcome {
			n++
		}
	}
	return n
}
