package planner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"backport/internal/history"
	"backport/internal/parallel"
	"backport/internal/port"
	"backport/internal/tree"
	"backport/patch"
)

// A Request is everything that a plan depends on.
type Request struct {
	Tracer  *history.Tracer // its Fixes are what is wanted
	Patches []*patch.Patch  // one for each of those
	Tree    tree.Tree
	// Engine returns the request that would port a commit.
	Engine   func(*patch.Patch) (port.Request, error)
	IsTest   func(path string) bool
	Budget   Budget
	Progress parallel.Progress
}

// A Budget bounds the prerequisites of a plan, all together. Lines of tests do not count.
type Budget struct{ Commits, Lines int }

// DefaultBudget is about what a reviewer will read for the sake of one fix.
var DefaultBudget = Budget{Commits: 8, Lines: 5000}

// A commit that would take more than half of the lines is a feature or a
// refactoring, and so is one that spreads them this thinly.
func (b Budget) stepLines() int { return b.Lines / 2 }
func (b Budget) stepFiles() int { return max(b.Lines/50, 20) }

// A Limit is what ended a search that had more to try.
type Limit string

// The limits.
const (
	Commits     Limit = "commits"
	Lines       Limit = "lines"
	Effort      Limit = "effort"
	Interrupted Limit = "interrupted"
)

// A Plan is a series to backport, and what it leaves to a person.
type Plan struct {
	Steps []Step // in upstream's order
	// Complete says that no step has a reject, or a finding by which it is known not to work.
	Complete bool
	Limit    Limit // empty if the plan is complete, or nothing was left to try
	Open     []Open
	Later    []Later
}

// A Role is what a step is in a plan for.
type Role string

// The roles.
const (
	Fix          Role = "fix"
	Prerequisite Role = "prerequisite"
	FollowUp     Role = "follow-up"
)

// A Step is one commit of a plan.
type Step struct {
	history.Commit
	Role   Role
	Reason Reason // zero for a fix; without a Need for a follow-up
	Size   Size
	Plan   *port.Plan // its port, after the steps before it
}

// A Reason is the step that another is there for, and what that needs of it.
type Reason struct {
	For  history.Commit
	Need Need
}

// An Open is the needs of one name or file that a plan does not meet.
type Open struct {
	Step     history.Commit
	Needs    []Need
	Declined []Declined
}

// A Declined is a commit that an open need points at, and why the plan lacks it.
type Declined struct {
	history.Commit
	Reason string
}

// A Later is a commit that names a step, and that neither the plan nor the target has.
type Later struct {
	history.Sequel
	Of history.Commit
	// Trouble says why a follow-up of a fix could not be added.
	Trouble string
}

// BackedOut reports whether upstream has taken a step back.
func (p *Plan) BackedOut() bool {
	return slices.ContainsFunc(p.Later, func(l Later) bool { return l.Relation == history.BacksOut })
}

// NeedsLook reports whether a person should read more than the series.
func (p *Plan) NeedsLook() bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Plan.Status() != port.Clean }) ||
		slices.ContainsFunc(p.Later, func(l Later) bool { return l.Relation != history.Mentions && l.Never == "" })
}

// Find returns the shortest series that it can find after which the fixes apply.
// If ctx ends after their first port, it returns its best so far with the error.
func Find(ctx context.Context, request Request) (*Plan, error) {
	s := &search{Request: request, ctx: ctx, picks: map[string]*pick{}, ports: map[string]*ported{}, stuck: map[stuckKey]bool{}, reasons: map[*pick]Reason{}, misfits: map[*pick]string{}}
	for i, fix := range request.Tracer.Fixes {
		if s.picks[fix.Hash] == nil {
			s.picks[fix.Hash] = &pick{Commit: fix, patch: request.Patches[i], size: s.sizeOf(request.Patches[i])}
			s.fixes = append(s.fixes, s.picks[fix.Hash])
		}
	}
	best, err := s.start()
	if err != nil {
		return nil, err
	}
	plan := &Plan{}
	if best, err = s.settle(best, maxWork); err == nil {
		plan.Limit = s.limit
		best, plan.Later, err = s.followUp(best)
	}
	if err == nil {
		err = s.traceOpen(best)
	}
	if ctx.Err() != nil {
		plan.Limit, err = Interrupted, ctx.Err()
	} else if err != nil {
		return nil, err
	}
	s.describe(plan, best)
	return plan, err
}

// start ports the fixes alone. A single one does not wait for upstream's order.
func (s *search) start() (trial, error) {
	read := make(chan error, 1)
	go func() {
		_, err := s.Tracer.Line(s.ctx)
		read <- err
	}()
	var err error
	if len(s.fixes) == 1 {
		_, err = s.try(s.fixes)
	}
	if err = errors.Join(err, <-read); err != nil {
		return nil, err
	}
	s.line, _ = s.Tracer.Line(s.ctx) // it has been read
	s.required = slices.Clone(s.fixes)
	return s.try(s.inOrder(s.fixes))
}

// settle adds what a series needs, and removes what it does not.
func (s *search) settle(t trial, allowance int) (trial, error) {
	t, err := s.extend(t, allowance)
	if err != nil {
		return t, err
	}
	return s.shorten(t)
}

// maxTraced is how many of a plan's open names and files get advice.
const maxTraced = 8

// traceOpen finds the commits behind what a series leaves open.
func (s *search) traceOpen(t trial) error {
	var jobs []func() error
	for _, step := range t {
		for _, g := range groupsOf(step.needs) {
			if _, isTraced := s.stuck[step.stuckKey(g)]; len(jobs) < maxTraced && g[0].Causes == nil && (g[0].Kind.Stops() || isTraced) {
				jobs = append(jobs, func() error {
					_, err := step.site().trace(s.ctx, s.Tracer, g)
					return err
				})
			}
		}
	}
	_, err := parallel.Map(s.ctx, s.Progress, "Tracing what is left", jobs, func(job func() error) (struct{}, error) { return struct{}{}, job() })
	return err
}

func (s *search) describe(plan *Plan, t trial) {
	if plan.Complete = t.debt().stops == 0 && plan.Limit != Interrupted; plan.Complete {
		plan.Limit = ""
	}
	for _, step := range t {
		role := Prerequisite
		if s.isFix(step.pick) {
			role = Fix
		} else if s.isRequired(step.pick) {
			role = FollowUp
		}
		plan.Steps = append(plan.Steps, Step{step.Commit, role, s.reasons[step.pick], step.size, step.plan})
		for _, g := range groupsOf(step.needs) {
			plan.Open = append(plan.Open, Open{step.Commit, g.needs(), s.declined(t, g)})
		}
	}
}

func (s *search) declined(t trial, g group) (declined []Declined) {
	for _, cause := range g.causes() {
		if len(declined) == maxTries || s.ctx.Err() != nil && s.picks[cause.Commit.Hash] == nil {
			break
		}
		if p := s.pickOf(cause); !slices.Contains(t.picks(), p) {
			declined = append(declined, Declined{p.Commit, cmp.Or(p.refusal, s.misfits[p], "not tried")})
		}
	}
	return declined
}
