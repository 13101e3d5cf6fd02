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
	harmed, _, err := l.effect(ctx, nil, nil, l.held)
	if err != nil {
		return err
	}
	all := slices.Clone(l.adopted)
	for i, rule := range slices.Backward(all) {
		l.Progress.Report("Validating", len(all)-1-i, len(all))
		others := slices.DeleteFunc(slices.Clone(l.adopted), func(other rules.Rule) bool { return other == rule })
		worse, better, err := l.effect(ctx, rule, others, harmed)
		if err == nil && len(worse) > 0 { // only then are the others worth replaying
			worse, better, err = l.effect(ctx, rule, others, l.held)
		}
		if err != nil {
			return err
		}
		if len(worse) > len(better) {
			l.adopted = others
		}
	}
	return nil
}

// effect says how samples fare under the adopted rules, beside under some others.
// Rule is the one in which those differ, or nil.
func (l *learner) effect(ctx context.Context, rule rules.Rule, others []rules.Rule, samples []*sample) (worse, better []*sample, err error) {
	with, err := l.replayBy(ctx, l.adopted, samples)
	if err != nil {
		return nil, nil, err
	}
	without, err := l.replayBy(ctx, others, samples)
	for i := range without {
		if gain := gain(without[i], with[i], rule); gain < 0 {
			worse = append(worse, samples[i])
		} else if gain > 0 {
			better = append(better, samples[i])
		}
	}
	return worse, better, err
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
