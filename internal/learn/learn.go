// Package learn finds rules in a branch's past backports. What the maintainers
// did suggests candidates, and replays decide which of them are kept.
package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"backport/internal/parallel"
	"backport/internal/replay"
	"backport/patch"
	"backport/rules"
)

// A Request says what to learn from.
type Request struct {
	Cases []replay.Case // newest first
	Quick bool          // read only as many as can be learned from in about a minute
	// Read returns a case and the backport's own patch, both with whole files. It
	// should refuse one in which either commit changes more than MaxFiles.
	Read func(replay.Case) (*replay.Stage, *patch.Patch, error)
	// Load returns the rules to build on, joined with a file of learned ones.
	Load     func(learned rules.Source) (*rules.Set, error)
	Progress parallel.Progress
}

// A Result is the rules that earned their place.
type Result struct {
	Rules     []rules.Rule // each with its counts in its Comment
	Backports int          // how many were learned from
}

// A learner holds the rules so far, and how each backport fares under them.
type learner struct {
	Request
	samples []*sample
	held    []*sample // kept from the mining, to judge its rules by
	adopted []rules.Rule
	unmoved map[*sample]int // how many trials of this step made no difference
}

// Learn proposes moves, then rewrites, drops and warnings, each kind on top of
// those before. The result depends on the request alone.
func Learn(ctx context.Context, request Request) (*Result, error) {
	l := &learner{Request: request}
	if err := l.read(ctx); err != nil {
		return nil, err
	}
	read := len(l.samples)
	l.holdOut()
	for _, step := range []func(context.Context) error{
		l.step("Trying moves", proposeMoves),
		l.renameAbsent,
		l.step("Trying rewrites", proposeRewrites),
		l.step("Trying drops", proposeDrops),
		l.step("Trying warnings", proposeWarnings),
		l.validate,
	} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return &Result{l.adopted, read}, nil
}

func (l *learner) step(name string, propose func([]*sample) []*candidate) func(context.Context) error {
	return func(ctx context.Context) error {
		candidates := propose(l.samples)
		l.unmoved = map[*sample]int{}
		for i, c := range candidates {
			l.Progress.Report(name, i, len(candidates))
			if err := l.consider(ctx, c); err != nil {
				return err
			}
		}
		return nil
	}
}

// renameAbsent replays the samples with files that the target lacks. The moves
// were not tried on those, but give them the paths by which drops know them.
func (l *learner) renameAbsent(ctx context.Context) error {
	set, err := l.load(l.adopted)
	if err != nil {
		return err
	}
	stale := slices.DeleteFunc(slices.Clone(l.samples), func(s *sample) bool {
		return !s.anywhere(func(s *sample, p place) bool { return p.absent && len(set.Destinations(s.files[p.file].source)) > 0 })
	})
	return l.refresh(ctx, l.Progress, stale)
}

// What reading a case counts for. One that departs from its fix is replayed
// again and again; one that repeats it is seldom replayed at all.
const (
	repeatCost    = 1
	departureCost = 5
	quickBudget   = 4500
)

// read loads and replays the cases. It leaves out those that cannot be read,
// and bulk changes, which cost much and say little of ordinary fixes.
func (l *learner) read(ctx context.Context) error {
	set, err := l.load(nil)
	if err != nil {
		return err
	}
	var skipped error
	done, spent := 0, 0
	for cases := range slices.Chunk(l.Cases, 100) {
		progress := func(stage string, n, _ int) { l.Progress.Report(stage, done+n, len(l.Cases)) }
		readings, err := parallel.Map(ctx, progress, "Replaying", cases, func(c replay.Case) (r reading, _ error) {
			r.sample, r.err = l.readCase(c, set)
			return r, nil
		})
		if err != nil {
			return err
		}
		for _, r := range readings {
			if skipped = cmp.Or(skipped, r.err); r.err == nil {
				l.samples = append(l.samples, r.sample)
				if r.sample.state.assumed {
					spent += repeatCost
				} else {
					spent += departureCost
				}
			}
		}
		if done += len(cases); l.Quick && spent >= quickBudget {
			break
		}
	}
	if len(l.samples) == 0 {
		return fmt.Errorf("no backport can be learned from; the newest, %s: %w", l.Cases[0].Name, skipped)
	}
	return nil
}

// A reading is a sample, or why a case gives none.
type reading struct {
	sample *sample
	err    error
}

func (l *learner) readCase(c replay.Case, set *rules.Set) (*sample, error) {
	stage, backport, err := l.Read(c)
	if err != nil {
		return nil, err
	}
	if isBulk(stage.Fix) {
		return nil, ErrBulk
	}
	s := newSample(c.Name, stage, backport)
	if !s.state.assumed {
		s.state, err = s.replay(set)
	}
	return s, err
}

// The size past which a commit is a bulk change.
const (
	MaxFiles = 30
	maxLines = 2000
)

// ErrBulk means that a case is too large to be learned from.
var ErrBulk = errors.New("it is a bulk change")

func isBulk(fix *patch.Patch) bool {
	lines := 0
	for _, file := range fix.Files {
		for _, hunk := range file.Hunks {
			lines += len(hunk.Lines)
		}
	}
	return lines > maxLines
}

// errInvalid means that mined text does not make a rule.
var errInvalid = errors.New("not a valid rule")

// load returns the set that a user would get from a file of these rules.
func (l *learner) load(learned []rules.Rule) (*rules.Set, error) {
	data, err := rules.Format("", learned...)
	if err != nil {
		return nil, errInvalid
	}
	return l.Load(rules.Source{Name: "learned rules", Data: data})
}

// with returns the adopted rules and one more, in the order of the rule file.
// The first move that fits wins, so a narrow one goes before a wide one.
func (l *learner) with(rule rules.Rule) []rules.Rule {
	at := len(l.adopted)
	if move, ok := rule.(*rules.Move); ok {
		if wider := slices.IndexFunc(l.adopted, func(r rules.Rule) bool { return narrowness(r.(*rules.Move)) < narrowness(move) }); wider >= 0 {
			at = wider
		}
	}
	return slices.Insert(slices.Clone(l.adopted), at, rule)
}
