package conform

import (
	"slices"

	"backport/internal/note"
	"backport/internal/tree"
)

// A Report says how a backport differs from its original.
type Report struct {
	Target string `json:"target"` // the rule set's name; empty for the general rules alone
	// PlacementChecked is false if two diffs were compared without a tree.
	PlacementChecked bool   `json:"placement_checked"`
	Files            int    `json:"files"`     // how many either side changes
	Findings         []Item `json:"findings"`  // what a person must read, by path and line
	Explained        []Item `json:"explained"` // the differences that have a known cause
	// Changes are the candidate's files, by path.
	Changes []tree.Change `json:"-"`
}

// Conforms reports whether there is no finding.
func (r *Report) Conforms() bool { return len(r.Findings) == 0 }

// FilesWithFindings counts those of the files that a finding is about.
func (r *Report) FilesWithFindings() int {
	paths := map[string]bool{}
	for _, item := range r.Findings {
		for _, place := range item.Places() {
			paths[place.Path] = true
		}
	}
	delete(paths, MessagePath)
	return len(paths)
}

// MessagePath stands for the path in a finding about the commit's message.
const MessagePath = "commit message"

// An Item is one difference.
type Item struct {
	Kind   Kind   `json:"kind"`
	Path   string `json:"path"`             // in the target
	Line   int    `json:"line,omitempty"`   // in the backport's file; 0 if it has no place there
	Source string `json:"source,omitempty"` // the path upstream
	Text   string `json:"text"`
	Rule   string `json:"rule,omitempty"`
	// Function is the name of the function, or other scope, that Line is in.
	Function string `json:"function,omitempty"`
	// Original is upstream's change, and Backport the candidate's. Port is the
	// engine's, where that is neither of them.
	Original Side `json:"original,omitempty"`
	Port     Side `json:"port,omitempty"`
	Backport Side `json:"backport,omitempty"`
	// Effects are the audit's findings that follow from this one.
	Effects []string `json:"effects,omitempty"`
	// Also holds the other places that differ for the same cause.
	Also []Item `json:"also,omitempty"`

	// These are for those who word the item otherwise.
	IsWholeFile bool      `json:"-"` // it is about a file that one side adds or deletes
	Hunk, Hunks int       `json:"-"` // the hunk that the engine did not port, and its file's count
	Cause       string    `json:"-"` // why text was rewritten
	About       note.Kind `json:"-"` // the kind of the engine's note that it comes from, if any

	signature signature
	concerns  []line // that differ
}

// Places returns the item, and then the others of the same cause.
func (item Item) Places() []Item { return append([]Item{item}, item.Also...) }

// A Kind is what sort of difference an item is.
type Kind string

// The kinds of finding.
const (
	Broken     Kind = "broken"     // it fails the audit
	Missing    Kind = "missing"    // the backport lacks a change or a file
	Altered    Kind = "altered"    // it makes the change otherwise
	Misplaced  Kind = "misplaced"  // it makes the change elsewhere
	Extra      Kind = "extra"      // it makes a change that the original does not
	Resolved   Kind = "resolved"   // the author settled a hunk that the engine rejects
	Guessed    Kind = "guessed"    // it agrees with a merge that the engine is unsure of
	Unadapted  Kind = "unadapted"  // it keeps text that a required rule rewrites
	Unverified Kind = "unverified" // its change cannot be compared
	Jcheck     Kind = "jcheck"     // it fails one of OpenJDK's commit checks
)

// The kinds of explained difference.
const (
	Moved          Kind = "moved"
	Rewritten      Kind = "rewritten"
	Kept           Kind = "kept" // upstream's text, where a rule would rewrite it
	AlreadyApplied Kind = "already-applied"
	Copyright      Kind = "copyright"
	Whitespace     Kind = "whitespace"
	ImportOrder    Kind = "import-order"
	Drift          Kind = "drift" // the target's text around the change differs
	Dropped        Kind = "dropped"
	Unchecked      Kind = "unchecked" // upstream's text, in a place that nothing confirms
	Warning        Kind = "warning"   // text that the engine or a rule has doubts about
)

// bySeverity lists the kinds of finding and of caveat, the most serious first.
var bySeverity = []Kind{Broken, Unadapted, Missing, Misplaced, Altered, Unverified, Resolved, Guessed, Extra, Jcheck, Warning, Unchecked, Dropped}

// Rank is lower for a more serious kind.
func (k Kind) Rank() int {
	if rank := slices.Index(bySeverity, k); rank >= 0 {
		return rank
	}
	return len(bySeverity)
}

// IsCaveat reports whether an explained difference limits what the verdict
// means, and so is shown without being asked for.
func (k Kind) IsCaveat() bool { return k == Dropped || k == Unchecked || k == Warning }
