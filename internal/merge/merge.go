// Package merge finds where each hunk belongs in a file that has drifted, and
// merges it there three ways. It works on one file's text and knows nothing of
// trees or rules. What it makes is a proposal, for the audit to pass.
//
// Placing (place.go) pairs a hunk's old lines with the target's. Each run of
// changed lines then goes in as it is or, where the target has changed too,
// becomes a clash that the resolvers (resolve.go) try in turn.
package merge

import (
	"fmt"
	"slices"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/precedent"
	"backport/internal/text"
	"backport/patch"
)

// A Request asks for one file's hunks to be merged into Target.
type Request struct {
	Target     *lang.File
	Hunks      []*change.Hunk
	Upstream   *lang.File // the whole file that the hunks were made on; nil if unknown
	IsOld      bool       // the target is known to be that file
	IsNew      bool       // or to be what the hunks make of it
	List       bool       // the file holds one entry per line, in no order that matters
	WantsParts bool       // cut failed hunks into parts, for conflict markers
	// Adapted gives some of upstream's lines as a port would write them, so that
	// earlier ports are recognised.
	Adapted map[string][]string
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
	Notes   []note.Note
	Places  []change.Place // for each of the hunk's changes, if it is Merged or Present
	Failure *Failure       // set if the state is Absent, Ambiguous or Conflict
	// FinalNewline is set if the hunk adds or removes the file's last line ending.
	FinalNewline *bool

	site *site
}

// A Splice replaces the target's lines At. Each of its lines has an ending.
type Splice struct {
	At    text.Span
	Lines []string
}

// A Failure says why a hunk did not merge.
type Failure struct {
	Reason    string
	Wants     []patch.Line // the hunk's lines at fault
	Has       []string     // the target's lines in their place
	Placeless bool         // the hunk has no place, so it stands at upstream's line number
	Parts     []Part       // the whole hunk, in the target's order; only with Request.WantsParts
}

// A Merge is what became of a file's hunks.
type Merge struct {
	Results    []Result // one for each hunk; no two splices overlap
	Precedents *precedent.Set
	merger     *merger
}

// Hunks merges each hunk.
func Hunks(request Request) *Merge {
	m := &merger{Request: request, Language: request.Target.Profile, target: request.Target, precedents: &precedent.Set{}}
	merge := &Merge{make([]Result, len(m.Hunks)), m.precedents, m}
	if !m.IsOld && m.IsNew {
		merge.Results = m.allPresent()
		return merge
	}
	m.sites = m.place()
	m.observe()
	for i, h := range m.Hunks {
		merge.Results[i] = m.mergeHunk(h, m.sites[i])
		merge.Results[i].site = m.sites[i]
	}
	m.rejectOverlaps(merge.Results)
	return merge
}

// Withdraw turns the result for hunk i into a conflict at its place.
func (m *Merge) Withdraw(i int, reason string) {
	m.Results[i] = m.merger.failure(m.merger.Hunks[i], m.Results[i].site, Conflict, reason)
}

// A merger holds what the hunks of one file share.
type merger struct {
	Request
	Language   *lang.Profile
	target     *lang.File
	sites      []*site    // for each hunk; nil if it fits nowhere
	whole      *alignment // of upstream's whole old file, where that is known and differs
	precedents *precedent.Set
	shift      int // how far from its line number the last exact place was
	outlined   int // see maxInsertions

	// Worked out on first use.
	inverse   []int // of whole.pairs
	imported  *importEdit
	listed    *listEdit
	required  map[string][]int       // see dependencies
	words     map[string]bool        // of the code, outside imports
	functions map[string][]text.Span // the target's, by name
}

// observe learns the target's spellings from the lines that are paired and differ.
func (m *merger) observe() {
	var alignments []alignment
	var upstream []*lang.File
	if m.whole != nil {
		alignments, upstream = []alignment{*m.whole}, []*lang.File{m.Upstream}
	}
	for i, s := range m.sites {
		if upstream = append(upstream, m.Hunks[i].Before, m.Hunks[i].After); m.whole == nil && s != nil && s.rival == unpaired && s.fit < 100 {
			alignments = append(alignments, s.alignment)
		}
	}
	for _, a := range alignments {
		for i, j := range a.pairs {
			if j != unpaired && !m.equal(a, i) {
				m.precedents.Observe(a.base, i, m.target, j)
			}
		}
	}
	m.precedents.Settle(upstream, m.target)
}

// KeepBlocksWhole withdraws each hunk that changes one end of a block, if the hunk
// for its other end failed.
func (m *Merge) KeepBlocksWhole() {
	failed := func(i int) bool { return m.Results[i].Failure != nil }
	if !slices.ContainsFunc(m.Results, func(r Result) bool { return r.Failure != nil }) {
		return
	}
	var ends []int
	open := 0
	for i, h := range m.merger.Hunks {
		depth := h.Depth()
		if depth == 0 {
			continue
		}
		if ends, open = append(ends, i), open+depth; open != 0 {
			continue
		}
		if first := slices.IndexFunc(ends, failed); first >= 0 {
			for _, end := range ends {
				if m.Results[end].State == Merged {
					m.Withdraw(end, fmt.Sprintf("it goes in only with hunk %d, which has the other end of its block", ends[first]+1))
				}
			}
		}
		ends = nil
	}
}
