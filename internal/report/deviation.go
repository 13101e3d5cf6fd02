package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/conform"
	"backport/internal/port"
)

// A Deviation is one lettered item of a review request.
type Deviation struct {
	Letter    string       `json:"letter"`
	Kind      conform.Kind `json:"kind"`
	Path      string       `json:"path"`
	Line      int          `json:"line,omitempty"`
	Text      string       `json:"text"`
	Inherited bool         `json:"inherited,omitempty"` // the ported fix departs from the mainline's
}

// A clause is some words, and the code that they lead to.
type clause struct {
	words string
	code  []string
}

func (r RFR) deviations() []Deviation {
	list := []Deviation{}
	add := func(item conform.Item, inherited bool, clauses []clause) {
		letter := letterOf(len(list))
		list = append(list, Deviation{letter, item.Kind, item.Path, item.Line, r.layOut(letter, item, clauses), inherited})
	}
	items := slices.DeleteFunc(slices.Concat(r.Check.Explained, r.Check.Findings), func(item conform.Item) bool {
		return item.Kind == conform.Moved || item.Kind == conform.Copyright || item.Kind == conform.Warning && !r.isDoubtfulFit(item)
	})
	slices.SortStableFunc(items, func(a, b conform.Item) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	for len(items) > 0 {
		item, before := items[0], len(items)
		items = slices.DeleteFunc(items[1:], func(other conform.Item) bool {
			return other.Kind == item.Kind && other.Path == item.Path && (item.Kind == conform.Whitespace || item.Kind == conform.Rewritten && other.Rule == item.Rule)
		})
		clauses := r.clauses(item)
		for len(items) > 0 && item.Kind == conform.Warning && items[0].Kind == item.Kind && items[0].Path == item.Path && items[0].Line == item.Line {
			clauses, items, before = append(clauses, r.clauses(items[0])...), items[1:], before-1
		}
		if alike := before - 1 - len(items); alike > 0 {
			clauses = append(clauses, clause{words: "(likewise in " + count(alike, "more place") + " of this file)"})
		}
		add(item, false, clauses)
	}
	if r.Mainline == nil {
		return list
	}
	fix := "the fix that is ported here"
	if r.From > 0 && r.IsOpenJDK {
		fix = fmt.Sprintf("the %du fix", r.From)
	}
	for _, item := range r.Mainline.Findings {
		clauses := []clause{{"the mainline has", changed(item.Original)}, {"but " + fix + " has", changed(item.Backport)}}
		if item.Kind == conform.Missing {
			clauses[1] = clause{words: "but " + fix + " leaves that out"}
			// Only a hand edit could have brought it in, and that is a finding.
			if !slices.ContainsFunc(r.Check.Findings, func(own conform.Item) bool { return path.Base(own.Path) == path.Base(item.Path) }) {
				clauses[1].words += ", and this backport does not add it"
			}
		}
		item.Line = 0 // it is upstream's
		add(item, true, clauses)
	}
	return list
}

// isDoubtfulFit reports whether a warning is about how a change fits the target,
// and not about whether its text will build there.
func (r RFR) isDoubtfulFit(item conform.Item) bool {
	return !slices.ContainsFunc(r.Plan.Results, func(result port.Result) bool {
		return slices.ContainsFunc(result.Warnings, func(note port.Note) bool {
			return note.Text == item.Text && (note.Kind == port.KindRule || note.Kind == port.KindBuild || note.Kind == port.KindGenerated)
		})
	})
}

// letterOf counts a, b, ..., z, aa, ab.
func letterOf(i int) string {
	if i >= 26 {
		return letterOf(i/26-1) + letterOf(i%26)
	}
	return string(rune('a' + i))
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
		if strings.HasPrefix(item.Text, "context differs") {
			outcome = "so that line of context stays as " + target + " has it"
		}
		return []clause{{"patch wants", spelled(item.Original)}, {"but " + target + " has", spelled(item.Backport)}, {words: outcome}}
	case conform.Rewritten:
		cause, _, _ := strings.Cut(item.Text, "; dropped")
		return []clause{{wants.words, spelled(item.Original)}, {"but " + r.quote(cause) + ", so it is written as", spelled(item.Backport)}}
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
			cause := strings.TrimSpace(item.Text[strings.IndexByte(item.Text, ':')+1:])
			return []clause{{wants.words, spelled(item.Original)}, {"but " + r.quote(cause) + ", so it is written as", spelled(item.Backport)}}
		}
		return []clause{wants, {"but " + target + " differs there, so it is adapted as", has}}
	}
	return []clause{wants, {"but " + says, has}}
}

// conflictAt returns the target's lines for which an item's hunk was rejected.
func (r RFR) conflictAt(item conform.Item) (lines []string) {
	for _, result := range r.Plan.Results {
		if result.Outcome == port.Rejected && result.Conflict != nil && result.Path == item.Path &&
			strings.HasPrefix(item.Text, fmt.Sprintf("hunk %d of %d ", result.Hunk, result.Hunks)) {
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

// layOut sets an item's code apart. Each line of it starts with a sign, so
// that none can be read as a bot's command.
func (r RFR) layOut(letter string, item conform.Item, clauses []clause) string {
	const shown = 8
	lines := []string{letter + ") " + r.quote(location(item.Path, item.Line))}
	for _, c := range clauses {
		if r.isMarkdown() {
			lines = append(lines, c.words)
		} else {
			lines = append(lines, "   "+c.words)
		}
		if len(c.code) == 0 {
			continue
		}
		var code []string
		for _, cell := range (column{lines: c.code[:min(len(c.code), shown)], diff: true}).cells()[1:] {
			if rest, isContext := strings.CutPrefix(cell.text, "  "); isContext {
				cell.text = "| " + rest
			}
			code = append(code, cell.text)
		}
		if more := len(c.code) - shown; more > 0 {
			code = append(code, "("+count(more, "more line")+")")
		}
		if fence := backticks(strings.Join(code, "\n"), 3); r.isMarkdown() {
			lines = append(append(append(lines, fence+"diff"), code...), fence)
		} else {
			lines = append(lines, "     "+strings.Join(code, "\n     "))
		}
	}
	return strings.Join(lines, "\n")
}
