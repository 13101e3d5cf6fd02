package report

import (
	"slices"

	"backport/internal/conform"
	"backport/internal/port"
)

// A clause is some words, and the code that they lead to.
type clause struct {
	words string
	code  []string
}

// clauses words an item as maintainers do: patch wants, but the target has, so.
func (r RFR) clauses(item conform.Item) []clause {
	target, says, why := Escape(r.target()), r.quote(item.Text), clause{words: blank("why")}
	wants, has := clause{"patch wants", changed(item.Original)}, changed(item.Backport)
	if len(item.Original)+len(item.Backport) == 0 {
		if slices.Contains([]conform.Kind{conform.Missing, conform.Extra, conform.Altered, conform.Misplaced}, item.Kind) {
			return []clause{{words: says}, why}
		}
		return []clause{{words: says}}
	}
	switch item.Kind {
	case conform.Drift:
		outcome := "so the change is fitted to that: " + says
		if item.OnlyContext {
			outcome = "so that line of context stays as " + target + " has it"
		}
		return []clause{{"patch wants", spelled(item.Original)}, {"but " + target + " has", spelled(item.Backport)}, {words: outcome}}
	case conform.Rewritten:
		return r.rewriting(item)
	case conform.AlreadyApplied:
		if wants.code == nil { // only a part of a hunk
			return []clause{{words: says}}
		}
		return []clause{wants, {words: "but " + target + " has that already, so it is skipped"}}
	case conform.Whitespace, conform.ImportOrder, conform.Kept, conform.Warning:
		return []clause{{words: says}}
	case conform.Dropped, conform.Unchecked:
		return []clause{wants, {words: "but " + says}}
	case conform.Resolved:
		if own := r.conflictAt(item); len(own) > 0 {
			return []clause{wants, {"but " + target + " has", own}, {"so it is ported by hand, as", has}}
		}
		return []clause{wants, {"but " + says + ":", has}}
	case conform.Missing:
		if own := r.conflictAt(item); len(own) > 0 {
			return []clause{wants, {"but " + target + " has", own}, {words: "so it is left out"}, why}
		}
		return []clause{wants, {words: "but " + says}, why}
	case conform.Extra:
		return []clause{{"the backport also has this change, which the patch does not", has}, why}
	case conform.Altered:
		return []clause{wants, {"but the backport has", has}, why}
	case conform.Unadapted:
		return []clause{{"the backport keeps", spelled(item.Backport)}, {words: says}, why}
	case conform.Guessed:
		if wants.code == nil { // a rule's guess, which spells the code twice
			return r.rewriting(item)
		}
		return []clause{wants, {"but " + target + " differs there, so it is adapted as", has}}
	}
	return []clause{wants, {"but " + says, has}}
}

func (r RFR) rewriting(item conform.Item) []clause {
	return []clause{
		{"patch wants", spelled(item.Original)},
		{"but " + r.quote(item.Cause) + ", so it is written as", spelled(item.Backport)},
	}
}

// conflictAt returns the target's lines for which an item's hunk was rejected.
func (r RFR) conflictAt(item conform.Item) (lines []string) {
	for _, result := range r.Plan.Results {
		isItems := item.Hunk > 0 && result.Path == item.Path && result.Hunk == item.Hunk && result.Hunks == item.Hunks
		if isItems && result.Outcome == port.Rejected && result.Conflict != nil {
			for _, line := range result.Conflict.Has {
				lines = append(lines, " "+line)
			}
		}
	}
	return lines
}

// changed returns the rows that are added or removed, each led by its sign.
func changed(rows []conform.Row) (lines []string) {
	for _, row := range rows {
		if row.Sign == "+" || row.Sign == "-" {
			lines = append(lines, row.Sign+row.Text)
		}
	}
	return lines
}

// spelled returns rows as lines that are neither added nor removed.
func spelled(rows []conform.Row) (lines []string) {
	for _, row := range rows {
		lines = append(lines, " "+row.Text)
	}
	if lines == nil {
		return []string{" (nothing)"}
	}
	return lines
}
