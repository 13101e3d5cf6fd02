package report

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/conform"
	"backport/patch"
)

// A Check is a comparison of a backport with its original, as it is reported.
type Check struct {
	*conform.Report
	Original []*patch.Patch
	Detected bool // the target was not named
	Verbose  bool // list all that is explained, and cut no change short
}

// Value returns the check as --json prints it.
func (c Check) Value() any {
	return struct {
		Conforms bool  `json:"conforms"`
		Original []fix `json:"original"`
		*conform.Report
	}{c.Conforms(), fixesOf(c.Original), c.Report}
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

// verdict returns the answer, and what it rests on.
func (c Check) verdict() (answer, detail string) {
	answer, detail = "Conforms", "no findings in "+count(c.Files, "file")
	if !c.Conforms() {
		answer, detail = "Needs review", fmt.Sprintf("%s (%s) in %s", count(len(c.Findings), "finding"), tally(c.Findings), count(c.Files, "file"))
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

// A side is what one of the two patches does in an item.
type side struct {
	title string
	rows  []conform.Row
}

func bothSides(item conform.Item) []side {
	both := []side{{"original", item.Original}, {"backport", item.Backport}}
	switch item.Kind {
	case conform.Unadapted:
		both[0].title = "by the rule"
	case conform.Kept:
		both[0].title = "the rule suggests"
	}
	return both
}

// sides returns the sides of an item that have something to show. One that
// only repeats the other's context does not.
func sides(item conform.Item) []side {
	return slices.DeleteFunc(bothSides(item), func(s side) bool {
		return !slices.ContainsFunc(s.rows, func(r conform.Row) bool { return r.Sign != " " || r.Line == 0 })
	})
}

// shortened returns at most limit rows, and a line that counts the rest.
func shortened(rows []conform.Row, limit int) (shown []conform.Row, rest string) {
	if len(rows) <= limit {
		return rows, ""
	}
	return rows[:limit], fmt.Sprintf("(%s more)", count(len(rows)-limit, "line"))
}

// pieces cuts a row's text at its marks: every second piece is marked.
func pieces(row conform.Row) []string {
	var cut []string
	done := 0
	for _, mark := range row.Marks {
		cut, done = append(cut, row.Text[done:mark.Start], row.Text[mark.Start:mark.End]), mark.End
	}
	return append(cut, row.Text[done:])
}
