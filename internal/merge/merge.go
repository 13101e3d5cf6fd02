// Package merge finds where each hunk belongs in a file that has drifted, and
// merges it there three ways. It works on one file's text and knows nothing of
// trees or rules.
//
// Placing (place.go) pairs a hunk's old lines with the target's. Each run of
// changed lines then goes in as it is or, where the target has changed too,
// becomes a clash that the resolvers (resolve.go) try in turn.
package merge

import (
	"backport/internal/text"
	"backport/patch"
)

// A Request asks for one file's hunks to be merged into Target.
type Request struct {
	Target   string
	File     *patch.File
	Language text.Language
	List     bool // the file holds one entry per line, in no order that matters
	// Respell, if set, returns upstream's lines as they would be written in
	// place of the target's lines at. It lets earlier ports be recognised.
	Respell func(at text.Span, lines []string) []string
}

// A State is how a hunk fared.
type State int

// The states. A hunk that is not Merged has no splices.
const (
	Merged    State = iota
	Present         // the target has the change already
	Unlisted        // it only edits list entries that the target does not have
	Absent          // the target has nothing like the code that it edits
	Ambiguous       // it fits several places equally well
	Conflict        // both sides changed the same lines
)

// A Result is the fate of one hunk. Line numbers count from 0 in the target.
type Result struct {
	State   State
	Line    int // of the first change or of the conflict; a guess for an Absent hunk
	Splices []Splice
	Notes   []Note
	Failure *Failure // set if the state is Absent, Ambiguous or Conflict
	// FinalNewline is set if the hunk adds or removes the file's last line ending.
	FinalNewline *bool
}

// A Splice replaces the target's lines At. Each of its lines has an ending.
type Splice struct {
	At    text.Span
	Lines []string
}

// A Note tells how a merge departed from the hunk.
type Note struct {
	Kind       string
	Line       int
	Text       string
	Wants, Has string // upstream's and the target's spelling, where they are short
	Look       bool   // a person should check the result
}

// The kinds of note.
const (
	KindContext    = "context"
	KindCopyright  = "copyright"
	KindDuplicate  = "duplicate"
	KindElement    = "element"
	KindImports    = "imports"
	KindInsertion  = "insertion"
	KindList       = "list"
	KindName       = "name"
	KindPartial    = "partly-applied"
	KindPlacement  = "placement"
	KindRespelled  = "respelled"
	KindTokens     = "tokens"
	KindTouching   = "touching"
	KindWhitespace = "whitespace"
)

// A Failure says why a hunk did not merge.
type Failure struct {
	Reason    string
	Wants     []patch.Line // the hunk's lines at fault
	Has       []string     // the target's lines in their place
	Placeless bool         // the hunk has no place, so Block is only its line number
	// Block is the target's counterpart of the whole hunk, and Old and New are
	// the hunk's two sides over the same stretch, for conflict markers.
	Block    text.Span
	Old, New []string
}

// Hunks merges each hunk, and returns one result for each. No two splices
// overlap.
func Hunks(request Request) []Result {
	m := newMerger(request)
	if m.exact = m.File.IsOld(m.Target); !m.exact && m.File.IsNew(m.Target) {
		return m.allPresent()
	}
	m.sites = m.place()
	m.names = m.learnNames()
	results := make([]Result, len(m.hunks))
	for i, h := range m.hunks {
		results[i] = m.mergeHunk(h, m.sites[i])
	}
	m.rejectOverlaps(results)
	return results
}

// A merger holds what the hunks of one file share.
type merger struct {
	Request
	target *document
	hunks  []*hunk
	sites  []*site    // for each hunk; nil if it fits nowhere
	exact  bool       // the target is upstream's old file
	whole  *alignment // of upstream's whole old file, where that is known and differs
	names  map[string]name
	shift  int // how far from its line number the last exact place was

	// Worked out on first use.
	inverse  []int // of whole.pairs
	imported *importEdit
	sections map[string][]text.Span // by hunk header
	heads    map[string][]int       // lines that could be hunk headers, by their first bytes
}

func newMerger(request Request) *merger {
	m := &merger{Request: request, target: newDocument(request.Language, text.Lines(request.Target))}
	for _, h := range request.File.Hunks {
		m.hunks = append(m.hunks, newHunk(request.Language, h))
	}
	return m
}
