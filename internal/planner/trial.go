package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"backport/internal/history"
	"backport/internal/port"
	"backport/internal/source"
	"backport/internal/tree"
	"backport/patch"
)

// A Size is how much a commit changes.
type Size struct {
	Files int `json:"files"`
	Lines int `json:"lines"` // added and removed
	Tests int `json:"test_lines"`
}

// code is the lines that count against a budget. Tests cost a reviewer little.
func (s Size) code() int { return s.Lines - s.Tests }

// A pick is an upstream commit that a series may hold.
type pick struct {
	history.Commit
	patch *patch.Patch
	size  Size
	// refusal says why it is not to be taken as a prerequisite, if it is not.
	refusal string
}

// maxPickBytes bounds the files that are read for a prerequisite.
const maxPickBytes = 32 << 20

// pickOf reads a commit, unless it is plainly too large.
func (s *search) pickOf(cause history.Cause) *pick {
	if s.picks[cause.Commit.Hash] == nil {
		p := &pick{Commit: cause.Commit}
		if s.picks[p.Hash] = p; cause.Never != "" {
			p.refusal = "never: " + cause.Never
		} else if err := s.read(p); err != nil {
			p.refusal = err.Error()
		}
	}
	return s.picks[cause.Commit.Hash]
}

func (s *search) read(p *pick) error {
	paths, err := source.Touched(s.Tracer.Upstream, p.Hash)
	if err != nil {
		return err
	}
	if p.size.Files = len(paths); p.size.Files > s.Budget.stepFiles() {
		return fmt.Errorf("a mass change of %d files", p.size.Files)
	}
	if p.patch, err = source.CommitWithin(s.Tracer.Upstream, p.Hash, maxPickBytes); err != nil {
		return err
	}
	if p.size = s.sizeOf(p.patch); p.size.code() > s.Budget.stepLines() {
		p.patch = nil
		return fmt.Errorf("a feature or refactoring of %d lines in %d files", p.size.Lines, p.size.Files)
	}
	return nil
}

func (s *search) sizeOf(fix *patch.Patch) Size {
	size := Size{Files: len(fix.Files)}
	for _, file := range fix.Files {
		lines := 0
		for _, hunk := range file.Hunks {
			for _, line := range hunk.Lines {
				if line.Kind != patch.Context {
					lines++
				}
			}
		}
		if size.Lines += lines; s.IsTest(file.Path()) {
			size.Tests += lines
		}
	}
	return size
}

// A ported is a pick as it ports after those before it in a series.
type ported struct {
	*pick
	plan    *port.Plan
	needs   []Need
	before  tree.Tree
	changes []tree.Change // of the series up to and with this
}

func (p *ported) site() Site {
	site := Site{Fix: p.patch, Commit: p.Hash, Base: p.Hash, Before: p.before}
	if len(p.Parents) > 0 {
		site.Base = p.Parents[0]
	}
	return site
}

// A trial is a series, ported in memory.
type trial []*ported

func (t trial) picks() (picks []*pick) {
	for _, step := range t {
		picks = append(picks, step.pick)
	}
	return picks
}

func seriesKey(picks []*pick) string {
	var key strings.Builder
	for _, p := range picks {
		key.WriteString(p.Hash)
	}
	return key.String()
}

// inOrder returns picks in upstream's order.
func (s *search) inOrder(picks []*pick) []*pick {
	if len(picks) < 2 {
		return picks
	}
	return slices.SortedStableFunc(slices.Values(picks), func(a, b *pick) int { return s.line.Order(a.Commit, b.Commit) })
}

// try ports a series. Series that start alike share that work.
func (s *search) try(picks []*pick) (t trial, err error) {
	for i, p := range picks {
		key := seriesKey(picks[:i+1])
		if s.ports[key] == nil {
			if s.ports[key], err = s.portAfter(t.changes(), p); err != nil {
				return nil, err
			}
		}
		t = append(t, s.ports[key])
	}
	return t, nil
}

func (t trial) changes() []tree.Change {
	if len(t) == 0 {
		return nil
	}
	return t[len(t)-1].changes
}

func (s *search) portAfter(changes []tree.Change, p *pick) (*ported, error) {
	step := &ported{pick: p, before: s.treeAfter(changes)}
	var err error
	if step.plan, err = s.port(p, step.before, false); err != nil {
		return nil, err
	}
	step.changes = slices.Concat(changes, step.plan.Changes)
	// What only asks for a look in a prerequisite is not worth a longer series.
	step.needs = slices.DeleteFunc(needsOf(step.plan.Results), func(n Need) bool { return !n.Kind.Stops() && !s.isFix(p) })
	return step, nil
}

func (s *search) treeAfter(changes []tree.Change) tree.Tree {
	if len(changes) == 0 {
		return s.Tree
	}
	return tree.Overlay(s.Tree, changes)
}

func (s *search) port(p *pick, onto tree.Tree, onlyMerge bool) (*port.Plan, error) {
	s.work += 1 + len(p.patch.Files)
	request, err := s.Engine(p.patch)
	if err != nil {
		return nil, err
	}
	request.Tree, request.Verbatim, request.Library = onto, onlyMerge, &s.library
	made, err := port.Port(request)
	// An interrupt also ends git, and the engine takes what it cannot read for absent.
	if err = cmp.Or(s.ctx.Err(), err); err != nil {
		return nil, fmt.Errorf("commit %.12s: %w", p.Hash, err)
	}
	return made, nil
}

// filesRejected counts the files in which a commit has rejects after a series.
// It only merges, which is much quicker than a port with its audit.
func (s *search) filesRejected(t trial, p *pick) (int, error) {
	made, err := s.port(p, s.treeAfter(t.changes()), true)
	if err != nil {
		return 0, err
	}
	return len(groupsOf(slices.DeleteFunc(needsOf(made.Results), func(n Need) bool { return n.Kind != Rejected }))), nil
}

// A debt is what a series leaves to a person, counting each name and each file as one.
type debt struct{ stops, looks float64 }

// What is added to a debt.
const (
	extraHunk   = 0.25 // for each further hunk of a file; one commit often explains them all
	hiddenNames = 0.5  // for a file's rejects, in which the audit cannot see what else is missing
)

func (t trial) debt() (d debt) {
	for _, step := range t {
		for _, g := range groupsOf(step.needs) {
			if amount := 1 + extraHunk*float64(len(g)-1); g[0].Kind == Rejected {
				d.stops += amount + hiddenNames
			} else if g[0].Kind.Stops() {
				d.stops += amount
			} else {
				d.looks += amount
			}
		}
	}
	return d
}
