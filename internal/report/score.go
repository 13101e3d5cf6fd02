package report

import (
	"cmp"
	"fmt"
	"slices"

	"backport/internal/replay"
	"backport/rules"
)

// A Score sums up the replays of past backports.
type Score struct {
	Target     string                 `json:"target"`
	Total      int                    `json:"total"`
	Reproduced int                    `json:"reproduced"`
	Outcomes   map[replay.Outcome]int `json:"outcomes"`
	Files      int                    `json:"files"`
	SameFiles  int                    `json:"same_files"`
	Rules      []RuleScore            `json:"rules"` // the busiest first
	Cases      []replay.Row           `json:"cases"`
}

// A RuleScore counts the files in which a rule did as the maintainers did, and
// those in which it did not.
type RuleScore struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Hits   int    `json:"hits"`
	Misses int    `json:"misses"`
}

// NewScore sums up rows.
func NewScore(set *rules.Set, rows []replay.Row) Score {
	s := Score{Target: set.Target, Total: len(rows), Outcomes: map[replay.Outcome]int{}, Rules: []RuleScore{}, Cases: rows}
	for _, outcome := range replay.Outcomes {
		s.Outcomes[outcome] = 0
	}
	hits, misses := map[string]int{}, map[string]int{}
	for _, row := range rows {
		s.Outcomes[row.Outcome]++
		s.Files, s.SameFiles = s.Files+row.Files, s.SameFiles+row.SameFiles
		if row.Outcome.Reproduced() {
			s.Reproduced++
		}
		for _, name := range row.Hits {
			hits[name]++
		}
		for _, name := range row.Misses {
			misses[name]++
		}
	}
	for _, rule := range set.All() {
		if name := rule.Info().Name; hits[name]+misses[name] > 0 {
			s.Rules = append(s.Rules, RuleScore{rule.Kind(), name, hits[name], misses[name]})
		}
	}
	slices.SortStableFunc(s.Rules, func(a, b RuleScore) int { return b.Hits + b.Misses - a.Hits - a.Misses })
	return s
}

var replayMeanings = map[replay.Outcome]string{
	replay.Right:       "clean, and equal to the maintainers' tree",
	replay.FlaggedSame: "asks for a look, and equal",
	replay.Flagged:     "asks for a look, and not equal",
	replay.Differs:     "clean, but not equal",
	replay.Stopped:     "something was rejected",
	replay.Failed:      "could not be replayed",
}

// Score prints each rule's hits and misses, then the outcome rates.
func (t *Terminal) Score(s Score, verbose bool) {
	for _, row := range s.Cases {
		if verbose || row.Error != "" {
			t.replayed(row)
		}
	}
	if len(s.Rules) > 0 {
		t.Line("%s", styled{faint, "  hits  misses  rule"})
		for _, rule := range s.Rules {
			t.Line("%6d  %6d  %s %s", rule.Hits, rule.Misses, styled{cyan, fmt.Sprintf("%-9s", rule.Kind)}, rule.Name)
		}
		t.Line("")
	}
	for _, outcome := range replay.Outcomes {
		t.Line("%6d  %6s  %-13s  %s", s.Outcomes[outcome], percent(s.Outcomes[outcome], s.Total), string(outcome), styled{faint, replayMeanings[outcome]})
	}
	t.Line("%s of %s for target %s, and %s of their files.",
		styled{bold, "Reproduced " + percent(s.Reproduced, s.Total)}, count(s.Total, "backport"), cmp.Or(s.Target, "none"), percent(s.SameFiles, s.Files))
}

func (t *Terminal) replayed(row replay.Row) {
	t.Line("%-13s  %s  %.12s  %.12s  %d/%d files", string(row.Outcome), styled{bold, row.Name}, row.Fix, row.Backport, row.SameFiles, row.Files)
	if row.Error != "" {
		t.Line("  %s", row.Error)
	}
	for _, name := range row.Different {
		t.Line("  %s", styled{faint, name})
	}
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}

// Learned words the result of learning.
func Learned(found, backports int) string {
	if found == 0 {
		return fmt.Sprintf("no rule makes the %s come out better", count(backports, "backport"))
	}
	return fmt.Sprintf("learned %s from %s", count(found, "rule"), count(backports, "backport"))
}
