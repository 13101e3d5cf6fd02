// Package planner finds the upstream commits that a fix needs first: those behind
// each thing that stops its port, and the shortest series that supplies them all.
package planner

import (
	"slices"

	"backport/internal/history"
	"backport/internal/note"
	"backport/internal/port"
)

// A Kind says what a port lacks.
type Kind string

// The kinds of need. The first four stop a port; the others ask for a look.
const (
	Rejected   Kind = "rejected"
	Name       Kind = "name"        // the target lacks it
	LeftBehind Kind = "left-behind" // the target still uses what the fix takes away
	Unsound    Kind = "unsound"     // the audit finds the result ill formed, doubled or not whole
	Dropped    Kind = "dropped"     // a rule left out source code
	Brought    Kind = "brought"     // a declaration was copied, without the code that makes it work
	Misplaced  Kind = "placement"
)

var kindOfNote = map[note.Kind]Kind{
	note.Build: Name, note.LeftBehind: LeftBehind, note.Malformed: Unsound, note.Duplicate: Unsound, note.Incomplete: Unsound,
	note.Brought: Brought, note.Placement: Misplaced,
}

// Stops reports whether a port with such a need is known not to work.
func (k Kind) Stops() bool { return k != Dropped && k != Brought && k != Misplaced }

// A Need is one thing that a port lacks, and the commits that would supply it.
type Need struct {
	Kind   Kind
	Result *port.Result // of the hunk or file that has the need
	Name   string       // that it is about, if any
	User   string       // the file that is left behind
	Text   string       // the engine's words for it

	Causes   []history.Cause // best first
	Declared *history.Declaration
}

// IsName reports whether the need is traced by its name, and not by its hunk.
func (n Need) IsName() bool { return n.Name != "" && (n.Kind == Name || n.Kind == Brought) }

// needsOf returns the needs that a port's results show, without their causes.
func needsOf(results []port.Result) (needs []Need) {
	var dropped *port.Result // only a file's first dropped hunk has the look
	for i := range results {
		r := &results[i]
		switch {
		case r.Outcome == port.Rejected:
			needs = append(needs, Need{Kind: Rejected, Result: r, Text: r.Reason})
		case r.IsMissing(), r.Outcome == port.Dropped && dropped != nil && sameFile(r, dropped):
			needs, dropped = append(needs, Need{Kind: Dropped, Result: r, Text: r.Reason}), r
		}
		for _, n := range r.Warnings {
			if kind := kindOfNote[n.Kind]; kind != "" {
				needs = append(needs, Need{Kind: kind, Result: r, Name: n.Name, User: n.User, Text: n.Text})
			}
		}
	}
	return needs
}

func sameFile(a, b *port.Result) bool { return a.Fix == b.Fix && a.File == b.File && a.Path == b.Path }

// A group is needs that are traced together: one name, or a file's hunks.
type group []*Need

// A groupKey tells a fix's groups apart, from one port of it to the next.
type groupKey struct {
	kind         Kind
	source, name string
}

func (n Need) key() groupKey { return groupKey{n.Kind, n.Result.Source, n.Name + "\x00" + n.User} }

func groupsOf(needs []Need) (groups []group) {
	for i := range needs {
		need := &needs[i]
		if k := slices.IndexFunc(groups, func(g group) bool { return g[0].key() == need.key() && sameFile(g[0].Result, need.Result) }); k >= 0 {
			groups[k] = append(groups[k], need)
		} else {
			groups = append(groups, group{need})
		}
	}
	return groups
}

// Best returns the causes of some needs, best first. Each need has the same
// say, so that one long hunk does not outvote the others.
func Best(needs []Need) []history.Cause {
	var all []history.Cause
	for _, need := range needs {
		for _, cause := range need.Causes {
			cause.Weight = min(1, cause.Weight/need.Causes[0].Weight)
			all = append(all, cause)
		}
	}
	return history.Rank(all)
}

func (g group) needs() (needs []Need) {
	for _, need := range g {
		needs = append(needs, *need)
	}
	return needs
}
