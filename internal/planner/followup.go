package planner

import (
	"maps"
	"slices"

	"backport/internal/history"
)

// followUp adds to a series the later commits that repair its fixes, and those that
// repair them in turn. It returns the other commits that name a step, too.
func (s *search) followUp(t trial) (_ trial, later []Later, err error) {
	for i := 0; i < len(s.required); i++ {
		fix := s.required[i]
		sequels, err := s.sequels(t, fix)
		if err != nil {
			return t, later, err
		}
		for _, sequel := range sequels {
			entry := Later{Sequel: sequel, Of: fix.Commit}
			// What follows a back-out is for the code that came instead.
			isMoot := slices.ContainsFunc(sequels, func(other history.Sequel) bool { return other.Relation == history.BacksOut })
			if sequel.Relation == history.Repairs && sequel.Never == "" && !isMoot {
				if t, entry.Trouble, err = s.add(t, fix, sequel.Commit); err != nil {
					return t, later, err
				} else if entry.Trouble == "" {
					continue
				}
			}
			later = append(later, entry)
		}
	}
	for _, p := range slices.DeleteFunc(t.picks(), s.isRequired) {
		sequels, err := s.sequels(t, p)
		if err != nil {
			return t, later, err
		}
		for _, sequel := range sequels {
			if sequel.Relation != history.Mentions {
				later = append(later, Later{Sequel: sequel, Of: p.Commit})
			}
		}
	}
	return t, slices.DeleteFunc(later, func(l Later) bool {
		return l.Relation != history.BacksOut && slices.Contains(t.picks(), s.picks[l.Commit.Hash])
	}), nil
}

// sequels returns the later commits that name a step, and that are still to be had.
// A back-out is news even if the target has it.
func (s *search) sequels(t trial, p *pick) ([]history.Sequel, error) {
	sequels, err := s.Tracer.Sequels(s.ctx, p.Commit)
	return slices.DeleteFunc(sequels, func(sequel history.Sequel) bool {
		_, isUndone := s.line.Undoing(sequel.Commit)
		return sequel.Relation != history.BacksOut && (sequel.Ported || isUndone || slices.Contains(t.picks(), s.picks[sequel.Commit.Hash]))
	}), err
}

// add returns the series with a follow-up and what that needs, or else why it cannot be had.
func (s *search) add(t trial, fix *pick, followUp history.Commit) (_ trial, trouble string, err error) {
	p := s.pickOf(history.Cause{Commit: followUp})
	switch {
	case slices.Contains(t.picks(), p):
		return t, "", nil
	case p.refusal != "":
		return t, p.refusal, nil
	case len(s.required)-len(s.fixes) >= s.Budget.Commits:
		return t, "there are more follow-ups than the budget has commits", nil
	}
	required, reasons := s.required, maps.Clone(s.reasons)
	s.required, s.reasons[p] = append(slices.Clip(required), p), Reason{For: fix.Commit}
	longer, err := s.try(s.inOrder(append(t.picks(), p)))
	if err == nil && t.debt().stops == 0 {
		longer, err = s.settle(longer, maxWork/lesserShare)
	}
	if err == nil && longer.debt().stops <= t.debt().stops {
		if len(longer[slices.Index(longer.picks(), p)].plan.Changes) > 0 {
			return longer, "", nil
		}
	} else {
		trouble = "it does not port on top of this series"
	}
	s.required, s.reasons = required, reasons
	return t, trouble, err
}
