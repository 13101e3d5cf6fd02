// Package replay ports past fixes again, and compares each result with the
// backport that the maintainers committed.
package replay

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/git"
	"backport/internal/port"
	"backport/internal/source"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// An Outcome says how a port compares with the maintainers' backport.
type Outcome string

// The outcomes.
const (
	Right       Outcome = "right"         // clean, and the trees agree
	FlaggedSame Outcome = "flagged, same" // asks for a look, and the trees agree
	Flagged     Outcome = "flagged"       // asks for a look, and they do not
	Differs     Outcome = "differs"       // clean, and they do not
	Stopped     Outcome = "stopped"       // something was rejected
	Failed      Outcome = "error"         // the case cannot be read
)

// Outcomes lists the outcomes in the order in which they are shown.
var Outcomes = []Outcome{Right, FlaggedSame, Flagged, Differs, Stopped, Failed}

// Reproduced reports whether the port is complete and equals the maintainers'.
func (o Outcome) Reproduced() bool { return o == Right || o == FlaggedSame }

// A Stage is a case that is ready to be replayed, any number of times.
type Stage struct {
	Fix     *patch.Patch
	From    int       // the release that the fix comes from; 0 if unknown
	Before  tree.Tree // the backport's parent: all that the engine sees
	After   tree.Tree // the backport
	Touched []string  // the paths that the backport changes
}

// Load reads a case. The fix has whole files.
func Load(upstream, target *git.Repo, c Case) (s *Stage, err error) {
	s = &Stage{}
	if s.Fix, err = source.Commit(upstream, c.Fix); err != nil {
		return nil, err
	}
	if s.Touched, err = source.Touched(target, c.Backport); err != nil {
		return nil, err
	}
	if s.After, err = tree.Revision(target, c.Backport); err != nil {
		return nil, err
	}
	if s.Before, err = tree.Revision(target, c.Backport+"^"); err != nil {
		return nil, err
	}
	return s, nil
}

// Strip reduces the fix to what a diff holds, and lets go of its whole files.
func (s *Stage) Strip() {
	for _, file := range s.Fix.Files {
		file.Whole = nil
		for h := range file.Hunks {
			hunk := &file.Hunks[h]
			hunk.Section = strings.Clone(hunk.Section)
			for i, line := range hunk.Lines {
				hunk.Lines[i].Text = strings.Clone(line.Text)
			}
		}
	}
}

// A Verdict is one replay's result.
type Verdict struct {
	Outcome Outcome
	Plan    *port.Plan
	// Distances holds each file that ends otherwise than the maintainers', and
	// a positive measure of how much.
	Distances map[string]int
}

// Replay ports the fix by a set of rules.
func (s *Stage) Replay(set *rules.Set) (Verdict, error) {
	plan, err := port.Port(port.Request{Patches: []*patch.Patch{s.Fix}, Rules: set, Tree: s.Before, From: s.From})
	if err != nil {
		return Verdict{}, err
	}
	v := Verdict{Plan: plan, Distances: map[string]int{}}
	ported, names := tree.Overlay(s.Before, plan.Changes), slices.Clone(s.Touched)
	for _, change := range plan.Changes {
		names = append(names, change.Path)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		ours, err := ported.Read(name)
		if err != nil {
			return Verdict{}, err
		}
		theirs, err := s.After.Read(name)
		switch {
		case err != nil:
			return Verdict{}, fmt.Errorf("the backport's %w", err)
		case same(name, ours, theirs):
		case ours == nil || theirs == nil || !slices.Contains(s.Touched, name):
			v.Distances[name] = strayFile
		default:
			v.Distances[name] = 1 + distance(ours.Data, theirs.Data)
		}
	}
	v.Outcome = outcome(plan.Status(), len(v.Distances) == 0)
	return v, nil
}

func outcome(status port.Status, agree bool) Outcome {
	switch {
	case status == port.HasReject:
		return Stopped
	case status == port.Clean && agree:
		return Right
	case status == port.Clean:
		return Differs
	case agree:
		return FlaggedSame
	}
	return Flagged
}
