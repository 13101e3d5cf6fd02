package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/conform"
	"backport/internal/note"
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
		items = slices.DeleteFunc(items[1:], func(other conform.Item) bool { return repeats(item, other) })
		clauses, alike := r.clauses(item), before-1-len(items)
		for len(items) > 0 && warnOfOneLine(item, items[0]) {
			clauses, items = append(clauses, r.clauses(items[0])...), items[1:]
		}
		if alike > 0 {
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

// repeats reports whether other says what item does, of another place in its file.
func repeats(item, other conform.Item) bool {
	if other.Kind != item.Kind || other.Path != item.Path {
		return false
	}
	return item.Kind == conform.Whitespace || item.Kind == conform.Rewritten && other.Rule == item.Rule
}

func warnOfOneLine(a, b conform.Item) bool {
	return a.Kind == conform.Warning && b.Kind == conform.Warning && a.Path == b.Path && a.Line == b.Line
}

// isDoubtfulFit reports whether a warning is about how a change fits the target,
// and not about whether its text will build there.
func (r RFR) isDoubtfulFit(item conform.Item) bool {
	return !slices.ContainsFunc(r.Plan.Results, func(result port.Result) bool {
		return slices.ContainsFunc(result.Warnings, func(n port.Note) bool {
			return n.Text == item.Text && (n.Kind == note.Rule || n.Kind == note.Build || n.Kind == note.Generated)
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
			line := cell[0].text
			if rest, isContext := strings.CutPrefix(line, "  "); isContext {
				line = "| " + rest
			}
			code = append(code, line)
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
