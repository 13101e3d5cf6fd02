package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"backport/internal/history"
	"backport/internal/lang"
	"backport/internal/port"
	"backport/internal/text"
)

// The search's tuning. Work is counted, not timed, so that a plan is the same on any machine.
const (
	// maxWork bounds one search, in files ported; a trace counts as traceWork of those.
	maxWork   = 1000
	traceWork = 20
	// Once a series works, or a need of the fix has no commit that could be taken,
	// little is left to gain, and only this share of maxWork is spent.
	lesserShare = 5
	// maxTries is how many of a need's causes are tried.
	maxTries = 3
	// sharedNeeds is how many needs may be met by commits that are taken for others.
	sharedNeeds = 2

	// In a series' cost, the need of one name or file counts as 1.
	commitCost = 0.4
	lineCost   = 1.0 / 2000
	lookCost   = 0.5
	// idleCost is added to a series whose newest commit did not ease the need that it was taken for.
	idleCost = 1.0
)

// A search looks for the series, cheapest first. Each round takes one need of the
// cheapest series so far, and tries the commits behind it.
type search struct {
	Request
	ctx   context.Context
	line  *history.Index
	fixes []*pick
	// required are the fixes, and the follow-ups that have been added.
	required []*pick
	picks    map[string]*pick
	ports    map[string]*ported // by seriesKey
	library  lang.Library       // as most files are the same in every trial
	work     int
	// stuck holds the needs for which no commit can be taken.
	stuck   map[stuckKey]bool
	reasons map[*pick]Reason
	// misfits says what became of each commit that was tried.
	misfits map[*pick]string
	limit   Limit
}

type stuckKey struct {
	*pick
	groupKey
	first, count int // of its hunks
}

func (p *ported) stuckKey(g group) stuckKey {
	return stuckKey{p.pick, g[0].key(), g[0].Result.Hunk, len(g)}
}

// isFinal reports whether a step cannot work if a group of its needs is stuck.
// A name may be the step's own, and come with a hunk that is rejected so far.
func (p *ported) isFinal(g group) bool {
	return g[0].Kind == Rejected || g[0].Kind.Stops() && p.plan.Status() != port.HasReject
}

// A node is a series that waits for its next round.
type node struct {
	trial
	cost float64
	// ownNeeds counts the names and files that its newest commit needs. If they are too many, there is no trial.
	ownNeeds int
	isIdle   bool // that did not ease the need that it was taken for
}

// misfit says what speaks against the commit that was added.
func (n node) misfit() string {
	if n.ownNeeds > 0 {
		return fmt.Sprintf("it does not port either, in %s", text.Count(n.ownNeeds, "place"))
	} else if n.isIdle {
		return "it is not enough"
	}
	return "it leaves as much to do by hand"
}

func (s *search) isFix(p *pick) bool      { return slices.Contains(s.fixes, p) }
func (s *search) isRequired(p *pick) bool { return slices.Contains(s.required, p) }

// extra returns how many commits and lines a series takes besides the required ones.
func (s *search) extra(picks []*pick) (commits, lines int) {
	for _, p := range picks {
		if !s.isRequired(p) {
			commits, lines = commits+1, lines+p.size.code()
		}
	}
	return commits, lines
}

func (s *search) cost(t trial) float64 {
	commits, lines := s.extra(t.picks())
	debt := t.debt()
	return debt.stops + lookCost*debt.looks + commitCost*float64(commits) + lineCost*float64(lines)
}

// isBetter prefers a series that works; of two that do, the one with fewer looks;
// and otherwise the cheaper.
func (s *search) isBetter(a, b trial) bool {
	switch x, y := a.debt(), b.debt(); {
	case (x.stops == 0) != (y.stops == 0):
		return x.stops == 0
	case x.stops == 0 && x.looks != y.looks:
		return x.looks < y.looks
	}
	return s.cost(a) < s.cost(b)
}

// extend returns the best series that it finds by adding to start, with an error too.
func (s *search) extend(start trial, allowance int) (best trial, err error) {
	best, s.limit = start, ""
	open, seen := []node{{trial: start, cost: s.cost(start)}}, map[string]bool{}
	begun := s.work
	end := begun + allowance
	lessen := func() { end = min(end, s.work+maxWork/lesserShare) }
	for len(open) > 0 && best.debt() != (debt{}) {
		if best.debt().stops == 0 {
			lessen()
		}
		if s.work >= end {
			s.limit = cmp.Or(s.limit, Effort)
			break
		}
		s.Progress.Report("Trying prerequisites", s.work-begun, end-begun)
		slices.SortStableFunc(open, func(a, b node) int { return cmp.Compare(a.cost, b.cost) })
		from := open[0]
		open = open[1:]
		step, g := s.nextNeed(from.trial)
		if g == nil {
			continue
		}
		next, err := s.round(from.trial, step, g, seen)
		if err != nil {
			return best, err
		}
		if s.stuck[step.stuckKey(g)] {
			if open = append(open, from); s.isRequired(step.pick) && step.isFinal(g) {
				lessen()
			}
		}
		for _, n := range next {
			if open = append(open, n); s.isBetter(n.trial, best) {
				best = n.trial
			}
		}
	}
	return best, nil
}

// nextNeed returns what to work on: a need of the earliest step that has any, as
// its rejects may be the cause of later ones. There is none if a prerequisite is stuck.
func (s *search) nextNeed(t trial) (step *ported, next group) {
	for _, stops := range []bool{true, false} {
		for _, p := range t {
			for _, g := range groupsOf(p.needs) {
				switch isStuck := s.stuck[p.stuckKey(g)]; {
				case isStuck && !s.isRequired(p.pick) && p.isFinal(g):
					return nil, nil
				case !isStuck && g[0].Kind.Stops() == stops && (next == nil || p == step && g.clarity() > next.clarity()):
					step, next = p, g
				}
			}
		}
		if next != nil {
			break
		}
	}
	return step, next
}

// clarity says how surely a group points at one commit. The clearest is taken
// first: it is likeliest to settle others too, or to show that nothing will.
func (g group) clarity() int {
	switch first := g[0]; {
	case first.Kind == Rejected && (first.Result.Conflict == nil || first.Result.Hunk == 0): // the whole file
		return 2
	case first.IsName():
		return 1
	}
	return 0
}

// round returns a series with each of the likeliest causes of a group added, up
// to the first that meets those needs and has none of its own.
func (s *search) round(from trial, step *ported, g group, seen map[string]bool) (next []node, err error) {
	s.work += traceWork
	if _, err := step.site().trace(s.ctx, s.Tracer, g); err != nil {
		return nil, err
	}
	tries, isStuck := 0, true
	for _, cause := range g.causes() {
		if tries == maxTries {
			break
		}
		p := s.pickOf(cause)
		if p.refusal != "" || slices.Contains(from.picks(), p) {
			continue
		}
		tries++
		picks := s.inOrder(append(from.picks(), p))
		if key := seriesKey(picks); seen[key] || !s.affords(picks, p) {
			isStuck = false
			continue
		}
		seen[seriesKey(picks)], s.reasons[p] = true, Reason{step.Commit, *g[0]}
		n, err := s.grow(from, p, step.pick, g)
		if err != nil {
			return nil, err
		}
		s.misfits[p], isStuck = cmp.Or(s.misfits[p], n.misfit()), isStuck && n.ownNeeds > s.affordableNeeds(1)
		if n.trial == nil {
			continue
		}
		if next = append(next, n); n.ownNeeds == 0 && n.count(step.pick, g[0].key()) == 0 {
			break
		}
	}
	s.stuck[step.stuckKey(g)] = isStuck
	return next, nil
}

// affords reports whether a series is within the budget, and if not notes that of its new commit.
func (s *search) affords(picks []*pick, p *pick) bool {
	switch commits, lines := s.extra(picks); {
	case commits > s.Budget.Commits:
		s.limit = Commits
	case lines > s.Budget.Lines:
		s.limit = Lines
	default:
		return true
	}
	s.misfits[p] = cmp.Or(s.misfits[p], "over the budget")
	return false
}

// affordableNeeds returns how many needs a prerequisite may have, in a series that
// has taken some commits. A need takes a commit, and most of those take another.
func (s *search) affordableNeeds(taken int) int { return (s.Budget.Commits-taken+1)/2 + sharedNeeds }

// grow adds a commit to a series, for a group of another's needs. It gives up
// early on one that has more needs than the rest of the budget could meet.
func (s *search) grow(from trial, p, needy *pick, g group) (n node, err error) {
	picks := s.inOrder(append(from.picks(), p))
	commits, _ := s.extra(picks)
	at, affordable := slices.Index(picks, p), s.affordableNeeds(commits)
	if len(p.patch.Files) > affordable {
		if n.ownNeeds, err = s.filesRejected(from[:at], p); err != nil || n.ownNeeds > affordable {
			return n, err
		}
	}
	start, err := s.try(picks[:at+1])
	if err != nil {
		return n, err
	}
	if n.ownNeeds = len(groupsOf(start[at].needs)); n.ownNeeds > affordable {
		return n, nil
	}
	if n.trial, err = s.try(picks); err != nil {
		return n, err
	}
	if n.cost, n.isIdle = s.cost(n.trial), n.count(needy, g[0].key()) >= len(g); n.isIdle {
		n.cost += idleCost
	}
	return n, nil
}

// causes returns what could meet a group's needs. If the target lacks the file,
// nothing can before the commit that made it.
func (g group) causes() []history.Cause {
	causes := Best(g.needs())
	if i := slices.IndexFunc(causes, func(c history.Cause) bool { return c.Role == history.Created }); i >= 0 {
		return causes[i : i+1]
	}
	return causes
}

// count returns how many needs of a group a step has.
func (t trial) count(p *pick, key groupKey) (n int) {
	for _, need := range t[slices.Index(t.picks(), p)].needs {
		if need.key() == key {
			n++
		}
	}
	return n
}

// shorten removes each commit that the series is no worse without, the largest first.
func (s *search) shorten(t trial) (trial, error) {
	for isShorter := true; isShorter; {
		isShorter = false
		picks := slices.DeleteFunc(t.picks(), s.isRequired)
		slices.SortStableFunc(picks, func(a, b *pick) int { return b.size.code() - a.size.code() })
		for i, p := range picks {
			s.Progress.Report("Removing what is not needed", i, len(picks))
			without, err := s.try(slices.DeleteFunc(t.picks(), func(other *pick) bool { return other == p }))
			if err != nil {
				return t, err
			}
			if s.isBetter(without, t) {
				t, isShorter = without, true
			} else if reason, ok := t.firstLoss(without); ok {
				s.reasons[p] = reason
			}
		}
	}
	return t, nil
}

// firstLoss returns a need that a shorter series has and t has not.
func (t trial) firstLoss(shorter trial) (Reason, bool) {
	for _, step := range shorter {
		for _, g := range groupsOf(step.needs) {
			if t.count(step.pick, g[0].key()) < len(g) {
				return Reason{step.Commit, *g[0]}, true
			}
		}
	}
	return Reason{}, false
}
