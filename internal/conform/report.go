package conform

import (
	"backport/internal/text"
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

// An Item is one difference.
type Item struct {
	Kind   Kind   `json:"kind"`
	Path   string `json:"path"`             // in the target
	Line   int    `json:"line,omitempty"`   // in the backport's file; 0 if it has no place there
	Source string `json:"source,omitempty"` // the path upstream
	Text   string `json:"text"`
	Rule   string `json:"rule,omitempty"`
	// Original and Backport show what each side does that the other does not.
	Original []Row `json:"original,omitempty"`
	Backport []Row `json:"backport,omitempty"`

	// These hold parts of Text, for those who word the item otherwise.
	Hunk, Hunks int    `json:"-"` // the hunk that the engine did not port, and its file's count
	Cause       string `json:"-"` // why text was rewritten
	OnlyContext bool   `json:"-"` // the drift is in lines that the change leaves alone
}

// A Kind is what sort of difference an item is.
type Kind string

// The kinds of finding.
const (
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
	Warning        Kind = "warning"   // upstream's text, which the engine has doubts about
)

// IsCaveat reports whether an explained difference limits what the verdict
// means, and so is shown without being asked for.
func (k Kind) IsCaveat() bool { return k == Dropped || k == Unchecked || k == Warning }

// A Row is a line of code, as in a diff.
type Row struct {
	Sign  string      `json:"sign"`           // "+", "-" or " "
	Line  int         `json:"line,omitempty"` // in the backport's file, if it has this line
	Text  string      `json:"text"`
	Marks []text.Span `json:"-"` // the bytes of Text that differ from the other side
}
