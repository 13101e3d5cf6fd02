// Package replay ports past fixes again, and compares each result with the
// backport that the maintainers committed.
package replay

import (
	"fmt"
	"maps"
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

// A Stage is a case that is ready to be replayed, any number of times but
// not concurrently.
type Stage struct {
	Fix     *patch.Patch
	From    int       // the release that the fix comes from; 0 if unknown
	Before  tree.Tree // the backport's parent: all that the engine sees
	After   tree.Tree // the backport
	Origin  tree.Tree // upstream just after the fix; nil if only a diff is given
	Touched []string  // the paths that the backport changes

	left map[string]int // see distanceIfLeft
}

// Load reads a case. The fix has whole files.
func Load(upstream, target *git.Repo, c Case) (s *Stage, err error) {
	s = &Stage{}
	if s.Fix, err = source.Commit(upstream, c.Fix); err != nil {
		return nil, err
	}
	if s.Origin, err = tree.Revision(upstream, c.Fix); err != nil {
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
	s.Origin = nil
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
	origin := func(*patch.Patch) tree.Tree { return s.Origin }
	plan, err := port.Port(port.Request{Patches: []*patch.Patch{s.Fix}, Rules: set, Tree: s.Before, From: s.From, Upstream: origin})
	if err != nil {
		return Verdict{}, err
	}
	v := Verdict{Plan: plan, Distances: map[string]int{}}
	changed := map[string]bool{}
	for _, change := range plan.Changes {
		changed[change.Path] = true
		if v.Distances[change.Path], err = s.distanceOf(change.Path, change.After); err != nil {
			return Verdict{}, err
		}
	}
	for _, name := range s.Touched {
		if changed[name] {
			continue
		}
		if v.Distances[name], err = s.distanceIfLeft(name); err != nil {
			return Verdict{}, err
		}
	}
	maps.DeleteFunc(v.Distances, func(_ string, distance int) bool { return distance == 0 })
	v.Outcome = outcome(plan.Status(), len(v.Distances) == 0)
	return v, nil
}

// distanceOf says how far a file, nil if absent, is from the maintainers'.
func (s *Stage) distanceOf(name string, ours *tree.File) (int, error) {
	theirs, err := s.After.Read(name)
	switch {
	case err != nil:
		return 0, fmt.Errorf("the backport's %w", err)
	case same(name, ours, theirs):
		return 0, nil
	case ours == nil || theirs == nil || !slices.Contains(s.Touched, name):
		return strayFile, nil
	}
	return 1 + distance(ours.Data, theirs.Data), nil
}

// distanceIfLeft is distanceOf for a file that the port leaves as it was. It is
// remembered, since such files are often generated and huge.
func (s *Stage) distanceIfLeft(name string) (int, error) {
	if known, ok := s.left[name]; ok {
		return known, nil
	}
	before, err := s.Before.Read(name)
	if err != nil {
		return 0, err
	}
	distance, err := s.distanceOf(name, before)
	if err != nil {
		return 0, err
	}
	if s.left == nil {
		s.left = map[string]int{}
	}
	s.left[name] = distance
	return distance, nil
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
