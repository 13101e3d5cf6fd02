package report

import (
	"slices"
	"strings"

	"backport/internal/conform"
)

// requestRows is the most rows that a request shows of one block of code.
const requestRows = 8

// A clause is some words, and the code that they lead to.
type clause struct {
	words string
	code  []conform.Row
}

// clauses words an item as maintainers do: patch wants, but the target has, so.
func (r RFR) clauses(item conform.Item) []clause {
	target, says, why := Escape(r.target()), r.quote(item.Text), clause{words: blank("why")}
	wants, has := clause{"patch wants", changed(item.Original)}, changed(item.Backport)
	if wants.code == nil {
		wants = clause{"on " + target + ", the patch calls for", changed(item.Port)}
	}
	isAuthors := slices.Contains([]conform.Kind{conform.Missing, conform.Extra, conform.Altered, conform.Misplaced, conform.Broken, conform.Unadapted}, item.Kind)
	var all []clause
	switch {
	case isBulky(item) || wants.code == nil && has == nil, item.Kind == conform.Warning:
		all = []clause{{words: says}}
	case item.Kind == conform.Rewritten && wants.code == nil:
		all = []clause{{r.quote(item.Cause) + ", so the backport has", has}}
	case item.Cause != "":
		all = []clause{{"patch wants", differing(item.Original)}, {"but " + r.quote(item.Cause) + ", so it is written as", differing(item.Backport)}}
	case item.Kind == conform.AlreadyApplied:
		all = []clause{wants, {words: "but " + target + " has that already, so it is skipped"}}
	case item.Kind == conform.Resolved:
		all = []clause{wants, {"but " + target + " differs there, so it is ported by hand, as", has}}
	case item.Kind == conform.Guessed, item.Kind == conform.Drift:
		all = []clause{wants, {"but " + target + " differs there, so it is adapted as", has}}
	case item.Kind == conform.Missing && item.Hunk > 0 && item.Backport != nil:
		all = []clause{wants, {"but " + target + " has", differing(item.Backport)}, {words: "so it is left out"}}
	case item.Kind == conform.Missing, item.Kind == conform.Dropped, item.Kind == conform.Unchecked:
		all = []clause{wants, {words: "but " + says}}
	case item.Kind == conform.Extra:
		all = []clause{{"the backport also has this change, which the patch does not", has}}
	case item.Kind == conform.Altered:
		all = []clause{wants, {"but the backport has", has}}
	default:
		all = []clause{{"the backport has", has}, {words: says}}
	}
	all = slices.DeleteFunc(all, func(c clause) bool { return c.code == nil && c.words == wants.words })
	for _, effect := range item.Effects {
		all = append(all, clause{words: "as a result, " + r.quote(effect)})
	}
	if len(item.Also) > 0 {
		all = append(all, clause{words: "(likewise in " + r.otherPlaces(item) + ")"})
	}
	if reasons := r.reasonsFor(item); reasons != nil {
		all = append(all, clause{words: "because: " + r.quote(strings.Join(reasons, " "))})
	} else if isAuthors {
		all = append(all, why)
	}
	return all
}

// reasonsFor returns what the author said when leaving out an item's change.
func (r RFR) reasonsFor(item conform.Item) (reasons []string) {
	if item.Kind != conform.Missing && item.Kind != conform.Dropped && item.Kind != conform.Unchecked {
		return nil
	}
	for _, place := range append([]conform.Item{item}, item.Also...) {
		for _, it := range r.LeftOut {
			isAbout := it.Path == place.Path && (place.Hunk == 0 || it.Hunk == place.Hunk)
			if reason := it.Decision.Reason; isAbout && reason != "" && !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	return reasons
}

// isBulky reports whether an item is a whole file, and too long for its first rows to say anything.
func isBulky(item conform.Item) bool {
	return item.IsWholeFile && len(changed(item.Original))+len(changed(item.Port))+len(changed(item.Backport)) > requestRows
}

func (r RFR) otherPlaces(item conform.Item) string {
	places := count(len(item.Also), "more place")
	if others := slices.DeleteFunc(pathsOf(item), func(name string) bool { return name == item.Path }); len(others) > 0 {
		return places + ", also of " + r.quote(someOf(others))
	}
	return places + " of this file"
}

// changed returns the rows that are shown, and added or removed.
func changed(side conform.Side) []conform.Row {
	return nilIfEmpty(slices.DeleteFunc(side.Shown(), func(row conform.Row) bool { return !row.IsChange() }))
}

// differing returns the rows that the other side lacks, or else those that are changed.
func differing(side conform.Side) []conform.Row {
	if rows := slices.DeleteFunc(side.Shown(), func(row conform.Row) bool { return !row.Differs }); len(rows) > 0 {
		return rows
	}
	return changed(side)
}

func nilIfEmpty(rows []conform.Row) []conform.Row {
	if len(rows) == 0 {
		return nil
	}
	return rows
}
