package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"backport/internal/learn"
	"backport/internal/replay"
	"backport/internal/source"
	"backport/patch"
	"backport/rules"
)

// Learned is a rule file, and what it was learned from.
type Learned struct {
	*learn.Result
	File []byte
}

// Learn finds rules in the target's past backports. They build on the rules
// that the options name, never on detected ones or the tree's own, so that the
// file stands alone. With quick, older backports may be left out.
func Learn(ctx context.Context, options HistoryOptions, quick bool) (*Learned, error) {
	t, err := openBranches(options.Options)
	if err != nil {
		return nil, err
	}
	defer t.close()
	given, err := readRuleFiles(options.RuleFiles)
	if err != nil {
		return nil, err
	}
	cases, err := t.pastCases(ctx, options, "", "")
	if err != nil {
		return nil, err
	}
	result, err := learn.Learn(ctx, learn.Request{
		Cases: cases,
		Quick: quick,
		Read:  t.readLesson,
		Load: func(learned rules.Source) (*rules.Set, error) {
			return rules.Load(options.Target, append(slices.Clip(given), learned)...)
		},
		Progress: options.Progress,
	})
	if err != nil {
		return nil, err
	}
	file, err := rules.Format("", result.Rules...)
	header := fmt.Sprintf(learnedHeader, result.Backports, cases[0].Backport)
	return &Learned{result, append([]byte(header), file...)}, err
}

const learnedHeader = `# Learned from %d backports, up to commit %.12s.
# "For" counts those that come out better with a rule, and "against" worse.
`

// readLesson reads a case and its backport's patch, unless either is too large.
func (t *target) readLesson(c replay.Case) (*replay.Stage, *patch.Patch, error) {
	fixed, fixErr := source.Touched(t.upstream, c.Fix)
	ported, portErr := source.Touched(t.repo, c.Backport)
	if max(len(fixed), len(ported)) > learn.MaxFiles || fixErr != nil || portErr != nil {
		return nil, nil, cmp.Or(fixErr, portErr, learn.ErrBulk)
	}
	stage, err := t.stage(c)
	if err != nil {
		return nil, nil, err
	}
	backport, err := source.Commit(t.repo, c.Backport)
	return stage, backport, err
}
