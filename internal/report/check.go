package report

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/conform"
	"backport/internal/text"
	"backport/patch"
)

// A Check is a comparison of a backport with its original, as it is reported.
type Check struct {
	*conform.Report
	Original     []*patch.Patch
	OriginalName string // as the user gave it, for patches without a subject
	Backport     string // what was checked
	Detected     bool   // the target was not named
	Verbose      bool   // list all that is explained, and cut no change short
}

// Value returns the check as --json prints it.
func (c Check) Value() any {
	return struct {
		Conforms bool   `json:"conforms"`
		Original []fix  `json:"original"`
		Backport string `json:"backport"`
		Flawed   int    `json:"files_with_findings"`
		*conform.Report
	}{c.Conforms(), fixesOf(c.Original), c.Backport, c.FilesWithFindings(), c.Report}
}

// titles returns the original's subjects, each with its commit if it has one.
func (c Check) titles() (titles []string) {
	for _, fix := range c.Original {
		if fix.Subject != "" && fix.Commit != "" {
			titles = append(titles, fmt.Sprintf("%s (%.12s)", fix.Subject, fix.Commit))
		} else if fix.Subject != "" {
			titles = append(titles, fix.Subject)
		}
	}
	return titles
}

// A party is one of the things that were compared.
type party struct{ role, title string }

// names returns the originals, and then the backport.
func (c Check) names() (names []party) {
	for _, title := range c.titles() {
		names = append(names, party{"Original", title})
	}
	if names == nil && c.OriginalName != "" {
		names = []party{{"Original", c.OriginalName}}
	}
	return append(names, party{"Backport", c.Backport})
}

// verdict returns the answer, and what it rests on.
func (c Check) verdict() (answer, detail string) {
	answer, detail = "Conforms", "no findings in "+count(c.Files, "file")
	if !c.Conforms() {
		answer, detail = "Needs review", fmt.Sprintf("%s (%s) in %d of %s", count(len(c.Findings), "finding"), tally(c.Findings), c.FilesWithFindings(), count(max(c.Files, c.FilesWithFindings()), "file"))
	}
	if c.Target != "" {
		detail += " for " + c.Target
	}
	if c.Detected {
		detail += " (detected)"
	}
	return answer, detail + "."
}

const unplaced = "Placement went unchecked: two diffs were compared without the target's tree (name it with -C)."

// tally counts items by kind, as "2 missing, 1 extra".
func tally(items []conform.Item) string {
	var kinds []conform.Kind
	counts := map[conform.Kind]int{}
	for _, item := range items {
		if counts[item.Kind]++; counts[item.Kind] == 1 {
			kinds = append(kinds, item.Kind)
		}
	}
	slices.SortStableFunc(kinds, func(a, b conform.Kind) int { return counts[b] - counts[a] })
	parts := make([]string, len(kinds))
	for i, kind := range kinds {
		parts[i] = fmt.Sprintf("%d %s", counts[kind], kind)
	}
	return strings.Join(parts, ", ")
}

// caveats splits the explained differences into those that are always shown
// and the rest.
func (c Check) caveats() (caveats, rest []conform.Item) {
	for _, item := range c.Explained {
		if item.Kind.IsCaveat() {
			caveats = append(caveats, item)
		} else {
			rest = append(rest, item)
		}
	}
	return caveats, rest
}

// bySeverity returns items with the most serious first. One that breaks the
// build is among those.
func bySeverity(items []conform.Item) []conform.Item {
	return slices.SortedStableFunc(slices.Values(items), func(a, b conform.Item) int { return rank(a) - rank(b) })
}

func rank(item conform.Item) int {
	if len(item.Effects) > 0 {
		return conform.Broken.Rank()
	}
	return item.Kind.Rank()
}

// sentence returns an item's text with its rule.
func sentence(item conform.Item) string {
	switch {
	case item.Rule == "":
		return item.Text
	case item.Kind == conform.Moved:
		return item.Text + " (by " + item.Rule + ")"
	}
	return item.Text + " (rule " + item.Rule + ")"
}

// A side is what one party does in an item.
type side struct {
	title string
	rows  conform.Side
}

const originalTitle = "original"

// sides returns the sides of an item that have something to show.
func sides(item conform.Item) []side {
	all := []side{{originalTitle, item.Original}, {"our port", item.Port}, {"backport", item.Backport}}
	return slices.DeleteFunc(all, func(s side) bool { return len(s.rows) == 0 })
}

// cutAround returns at most limit of some rows, from just above their first
// difference, and a row for each run that it leaves out.
func cutAround(rows []conform.Row, limit int) []conform.Row {
	const lead = 2 // rows above the difference
	if len(rows) <= limit {
		return rows
	}
	first := slices.IndexFunc(rows, func(row conform.Row) bool { return len(row.Marks) > 0 })
	if first < 0 {
		first = slices.IndexFunc(rows, func(row conform.Row) bool { return row.Differs && !text.IsBlank(row.Text) })
	}
	start := min(max(first-lead, 0), len(rows)-limit)
	gap := func(left []conform.Row) (standIn []conform.Row) {
		if len(left) == 0 {
			return nil
		}
		standIn = []conform.Row{{Sign: " "}}
		for _, row := range left {
			standIn[0].Skipped += max(row.Skipped, 1)
		}
		return standIn
	}
	return slices.Concat(gap(rows[:start]), rows[start:start+limit], gap(rows[start+limit:]))
}

// skipped words a row that stands for lines left out.
func skipped(row conform.Row) string { return "(" + count(row.Skipped, "line") + " not shown)" }

// pieces cuts a row's text at its marks: every second piece is marked.
func pieces(row conform.Row) []string {
	var cut []string
	done := 0
	for _, mark := range row.Marks {
		cut, done = append(cut, row.Text[done:mark.Start], row.Text[mark.Start:mark.End]), mark.End
	}
	return append(cut, row.Text[done:])
}
