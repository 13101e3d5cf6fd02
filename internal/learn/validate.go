package learn

import (
	"context"
	"slices"

	"backport/rules"
)

// One backport in heldShare is held out, if there are at least minToHold.
const (
	heldShare = 5
	minToHold = 40
)

// holdOut keeps the newest backports from the mining. They are most like those to come.
func (l *learner) holdOut() {
	if n := len(l.samples); n >= minToHold {
		l.held, l.samples = l.samples[:n/heldShare], l.samples[n/heldShare:]
	}
}

// validate takes back each rule that harms more of the held-out backports than it
// helps, as one does that the branch has outgrown.
func (l *learner) validate(ctx context.Context) error {
	all := slices.Clone(l.adopted)
	for i, rule := range slices.Backward(all) {
		l.Progress.Report("Validating", len(all)-1-i, len(all))
		affected := slices.DeleteFunc(slices.Clone(l.held), func(s *sample) bool { return !s.anywhere(l.affects[rule]) })
		others := slices.DeleteFunc(slices.Clone(l.adopted), func(other rules.Rule) bool { return other == rule })
		with, err := l.replayBy(ctx, l.adopted, affected)
		if err != nil {
			return err
		}
		without, err := l.replayBy(ctx, others, affected)
		if err != nil {
			return err
		}
		balance := 0
		for k := range affected {
			balance += min(max(gain(without[k], with[k], rule), -1), 1)
		}
		if balance < 0 {
			l.adopted = others
		}
	}
	return nil
}

func (l *learner) replayBy(ctx context.Context, learned []rules.Rule, samples []*sample) ([]state, error) {
	if len(samples) == 0 {
		return nil, nil
	}
	set, err := l.load(learned)
	if err != nil {
		return nil, err
	}
	return replayAll(ctx, nil, set, samples)
}
