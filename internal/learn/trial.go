package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backport/internal/parallel"
	"backport/internal/replay"
	"backport/rules"
)

// What a rule must show.
const (
	minSeen   = 3  // backports in which the maintainers did what it does
	wellSeen  = 8  // from so many on, it is beyond chance
	minBetter = 2  // replays that it improves; one, if it is well seen
	odds      = 3  // replays improved for each that it makes worse
	longOdds  = 15 // the odds that count as safe
)

// What a trial may cost.
const (
	batch    = 8  // replays at a time; fixed, so that the number of cores does not change the result
	patience = 24 // hopeful replays after which a rule must have shown its gain
	strikes  = 6  // trials of one kind of rule that leave a sample as it is, until it is no longer hopeful
)

// A candidate is a rule that some backports suggest.
type candidate struct {
	rule rules.Rule
	seen []*sample // those that suggest it, newest first
	kin  int       // for a rewrite of prose, how many suggest the same one of code
	// affects reports whether the rule could change what happens at a place, and
	// helps whether for the better. They only save replays.
	affects, helps func(*sample, place) bool
}

func (c *candidate) isWellSeen() bool { return max(len(c.seen), c.kin) >= wellSeen }

// A tally gathers the samples that suggest each key.
type tally[K comparable] struct {
	keys []K // as first seen
	seen map[K][]*sample
}

// add must be called for one sample after another.
func (t *tally[K]) add(key K, s *sample) {
	if t.seen == nil {
		t.seen = map[K][]*sample{}
	}
	seen := t.seen[key]
	if len(seen) == 0 {
		t.keys = append(t.keys, key)
	}
	if len(seen) == 0 || seen[len(seen)-1] != s {
		t.seen[key] = append(seen, s)
	}
}

// ranked returns the keys that are seen often enough or excused: the commonest
// first, and among equals the narrowest, which claims least beyond its examples.
func (t *tally[K]) ranked(narrowness func(K) int, excused func(K) bool) []K {
	keys := slices.DeleteFunc(slices.Clone(t.keys), func(key K) bool { return len(t.seen[key]) < minSeen && (excused == nil || !excused(key)) })
	slices.SortStableFunc(keys, func(a, b K) int {
		return cmp.Or(len(t.seen[b])-len(t.seen[a]), narrowness(b)-narrowness(a))
	})
	return keys
}

// A trial is the effect of one more rule.
type trial struct {
	better, worse []*sample
	states        map[*sample]state
}

// consider adopts a candidate if replays bear it out.
func (l *learner) consider(ctx context.Context, c *candidate) error {
	t, err := l.try(ctx, c)
	if t == nil {
		return err
	}
	if rewrite, ok := c.rule.(*rules.Rewrite); ok && !t.isSafe(c) {
		rewrite.Look = true
		for _, s := range slices.Concat(t.better, t.worse) {
			now := t.states[s]
			now.outcome = cmp.Or(withLook[now.outcome], now.outcome)
			t.states[s] = now
		}
	}
	c.rule.Info().Comment = fmt.Sprintf("For: %s. Against: %s.", listed(t.better), listed(t.worse))
	l.adopted = l.with(c.rule)
	for s, now := range t.states {
		s.state = now
	}
	return nil
}

var withLook = map[replay.Outcome]replay.Outcome{replay.Right: replay.FlaggedSame, replay.Differs: replay.Flagged}

// listed words a number of backports, and names the first.
func listed(samples []*sample) string {
	if len(samples) == 0 {
		return "0"
	}
	return fmt.Sprintf("%d, as in %s", len(samples), samples[0].name)
}

// try replays the samples that a candidate affects, and returns nil as soon as
// it has failed. Those that suggested it go first: only they can speak for it.
func (l *learner) try(ctx context.Context, c *candidate) (*trial, error) {
	need := minBetter
	if c.isWellSeen() {
		need = 1 // the engine often finds its own way, so a true rule may seldom show
	}
	hopeful := slices.DeleteFunc(slices.Clone(c.seen), func(s *sample) bool { return l.unmoved[s] >= strikes || !s.anywhere(c.helps) })
	if len(hopeful) < need || slices.ContainsFunc(l.adopted, func(r rules.Rule) bool { return r.Info().Name == c.rule.Info().Name }) {
		return nil, ctx.Err()
	}
	set, err := l.load(l.with(c.rule))
	if errors.Is(err, errInvalid) || err == nil && slices.ContainsFunc(set.Test(), func(f rules.Failure) bool { return f.Rule == c.rule.Info().Name }) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	t := &trial{states: map[*sample]state{}}
	for some := range slices.Chunk(hopeful, batch) {
		if err := l.run(ctx, t, set, some, c.rule); err != nil || len(t.better) < need && len(t.states) >= patience {
			return nil, err
		}
	}
	if len(t.better) < need {
		return nil, nil
	}
	rest := slices.DeleteFunc(slices.Clone(l.samples), func(s *sample) bool { _, done := t.states[s]; return done || !s.anywhere(c.affects) })
	for some := range slices.Chunk(rest, batch) {
		if !t.holds(c) {
			break
		}
		if err := l.run(ctx, t, set, some, c.rule); err != nil {
			return nil, err
		}
	}
	if !t.holds(c) {
		return nil, nil
	}
	return t, nil
}

// holds reports whether a rule's gains outweigh its harm.
func (t *trial) holds(c *candidate) bool {
	if move, ok := c.rule.(*rules.Move); ok && strings.Contains(move.From, dirHole) {
		return len(t.better) >= longOdds*len(t.worse)
	}
	return len(t.better) >= odds*len(t.worse) || len(t.better) > len(t.worse) && t.isSafe(c)
}

// isSafe reports whether the maintainers did as a rule does far more often than
// it does harm, whether or not the engine needed it there.
func (t *trial) isSafe(c *candidate) bool {
	return c.isWellSeen() && max(len(c.seen), len(t.better)) >= longOdds*len(t.worse)
}

func replayAll(ctx context.Context, progress parallel.Progress, set *rules.Set, samples []*sample) ([]state, error) {
	return parallel.Map(ctx, progress, "Replaying", samples, func(s *sample) (state, error) {
		now, err := s.replay(set)
		if err != nil { // a rule leads to a file that cannot be read
			now = s.state
			now.outcome = replay.Failed
		}
		return now, nil
	})
}

// refresh replays samples by the adopted rules.
func (l *learner) refresh(ctx context.Context, progress parallel.Progress, samples []*sample) error {
	if len(samples) == 0 {
		return nil
	}
	set, err := l.load(l.adopted)
	if err != nil {
		return err
	}
	states, err := replayAll(ctx, progress, set, samples)
	for i, now := range states {
		samples[i].state = now
	}
	return err
}

// run adds to a trial how samples fare under set, which has the rule on trial.
func (l *learner) run(ctx context.Context, t *trial, set *rules.Set, samples []*sample, rule rules.Rule) error {
	assumed := slices.DeleteFunc(slices.Clone(samples), func(s *sample) bool { return !s.state.assumed })
	if err := l.refresh(ctx, nil, assumed); err != nil {
		return err
	}
	states, err := replayAll(ctx, nil, set, samples)
	for i, now := range states {
		s := samples[i]
		t.states[s] = now
		if gain := gain(s.state, now, rule); gain > 0 {
			t.better = append(t.better, s)
		} else if gain < 0 {
			t.worse = append(t.worse, s)
		} else {
			l.unmoved[s]++
		}
	}
	return err
}

// merits ranks the outcomes. A wrong tree that is reported as clean is worst.
var merits = map[replay.Outcome]int{replay.Right: 3, replay.FlaggedSame: 2, replay.Flagged: 1, replay.Stopped: 1}

// gain is positive if a rule makes a replay better and negative if worse: by
// the distance from the maintainers' tree and, if that stays, by the outcome.
func gain(before, after state, rule rules.Rule) int {
	_, isWarning := rule.(*rules.Warn)
	switch {
	case before.distance != after.distance:
		return before.distance - after.distance
	case after.misses > before.misses && after.digest != before.digest:
		return -1
	case before.outcome == replay.Stopped && after.outcome == replay.Flagged && after.overlook:
		return -1 // the reject may have been all that pointed to that file
	case before.outcome == replay.Differs && !isWarning:
		return 0
	}
	return merits[after.outcome] - merits[before.outcome]
}
