// Package note holds what every stage of a port says about its work.
package note

// A Note explains one way in which a result departs from the patch, or one
// reason to doubt it.
type Note struct {
	Kind  Kind   `json:"kind"`
	Rule  string `json:"rule,omitempty"`
	Line  int    `json:"line,omitempty"` // from 0 within a stage; from 1, in the resulting file, in a plan
	Text  string `json:"text"`
	Wants string `json:"wants,omitempty"` // the patch's spelling
	Has   string `json:"has,omitempty"`   // the target's
	// Required says that Wants cannot build on the target.
	Required bool `json:"required,omitempty"`
	// Look says that a person should check the result. A plan has such notes
	// in a list of their own.
	Look bool `json:"-"`
	// Name is the name that a finding or a repair is about, if any, and User
	// another file that still uses it. Neither is stored.
	Name string `json:"-"`
	User string `json:"-"`
}

// A Kind classifies a note. The values are stored in records, and printed as JSON.
type Kind string

// The kinds that finding and merging give.
const (
	Location   Kind = "location"       // the file was found by a search
	Placement  Kind = "placement"      // the place in the file is in doubt
	Context    Kind = "context"        // the lines around the change differ
	Whitespace Kind = "whitespace"     // indentation or wrapping differs
	Copyright  Kind = "copyright"      // years were merged
	Imports    Kind = "imports"        // imports were merged as a set
	List       Kind = "list"           // entries or words were merged as a set
	Element    Kind = "element"        // it was placed by its parents or its declaration
	Insertion  Kind = "insertion"      // the neighbours of added lines differ
	Partial    Kind = "partly-applied" // the target had some of it
	Respelled  Kind = "respelled"      // the target spells the old lines otherwise
	Tokens     Kind = "tokens"         // both sides changed a line
	Touching   Kind = "touching"       // the target has its own code at the change
	Drop       Kind = "drop"           // source code was left out
	Delete     Kind = "delete"         // a file was deleted although it differs
	Evolved    Kind = "evolved"        // the target has the fix, and has changed it since
)

// The kinds that adapting and repairing give.
const (
	Rewrite   Kind = "rewrite"   // a rewrite rule changed added text
	Rule      Kind = "rule"      // a rule warns of added text
	Generated Kind = "generated" // a generated file is out of date
	Link      Kind = "link"      // an import, include or test library was corrected
	Name      Kind = "name"      // the target spells a name or a call otherwise
	Brought   Kind = "brought"   // a declaration was brought along from upstream
)

// The kinds that the audit gives, besides Placement.
const (
	Incomplete Kind = "incomplete"  // the change made is not upstream's
	Malformed  Kind = "malformed"   // brackets or clauses do not pair up
	Duplicate  Kind = "duplicate"   // something is there twice
	Build      Kind = "build"       // added text refers to something that the target lacks
	LeftBehind Kind = "left-behind" // the target still uses what the fix took away
)

// Remembered is the kind that resolve gives to a resolution that it takes from an
// earlier port.
const Remembered Kind = "remembered"

// FindsOwnPlace reports whether a merge of this kind goes by something other
// than the hunk's context.
func (k Kind) FindsOwnPlace() bool {
	return k == Copyright || k == Imports || k == List || k == Element
}

// ChangesCode reports whether a note of this kind stands for tokens that differ
// from upstream's.
func (k Kind) ChangesCode() bool {
	switch k {
	case Copyright, List, Element, Partial, Respelled, Tokens, Rewrite, Link, Name, Brought:
		return true
	}
	return false
}

// IsVerdict reports whether a note of this kind only judges the result, and so
// does not make an applied hunk an adapted one.
func (k Kind) IsVerdict() bool {
	switch k {
	case Rule, Generated, Build, LeftBehind, Malformed, Duplicate, Incomplete:
		return true
	}
	return false
}
