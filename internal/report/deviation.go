package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/conform"
	"backport/internal/note"
	"backport/internal/text"
)

// A Deviation is one lettered item of a review request.
type Deviation struct {
	Letter    string       `json:"letter"`
	Kind      conform.Kind `json:"kind"`
	Path      string       `json:"path"`
	Line      int          `json:"line,omitempty"`
	Text      string       `json:"text"`
	Inherited bool         `json:"inherited,omitempty"` // the ported fix departs from the mainline's

	rank int // lower if it is more serious
}

// isListed reports whether a reviewer must know of an explained difference. The
// others leave the change's code as it is upstream, and are summed up.
func isListed(item conform.Item) bool {
	switch item.Kind {
	case conform.Rewritten, conform.AlreadyApplied, conform.Dropped, conform.Unchecked:
		return true
	case conform.Drift:
		return item.About == note.Tokens || item.About == note.Respelled || item.About == note.Brought
	}
	return item.Kind == conform.Warning && !item.About.IsVerdict()
}

func (r RFR) deviations() []Deviation {
	list := []Deviation{}
	add := func(item conform.Item, inherited bool, clauses []clause) {
		letter := letterOf(len(list))
		list = append(list, Deviation{letter, item.Kind, item.Path, item.Line, r.layOut(letter, item, clauses), inherited, rank(item)})
	}
	explained := slices.DeleteFunc(slices.Clone(r.Check.Explained), func(item conform.Item) bool { return !isListed(item) })
	items := append(joinRewrites(explained), r.Check.Findings...)
	slices.SortStableFunc(items, func(a, b conform.Item) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	for len(items) > 0 {
		item, clauses := items[0], r.clauses(items[0])
		for items = items[1:]; len(items) > 0 && warnOfOneLine(item, items[0]); items = items[1:] {
			clauses = append(clauses, r.clauses(items[0])...)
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
		switch {
		case item.Kind == conform.Missing:
			clauses[1] = clause{words: "but " + fix + " leaves that out"}
			// Only a hand edit could have brought it in, and that is a finding.
			if !slices.ContainsFunc(r.Check.Findings, func(own conform.Item) bool { return path.Base(own.Path) == path.Base(item.Path) }) {
				clauses[1].words += ", and this backport does not add it"
			}
			if isBulky(item) || clauses[0].code == nil {
				clauses[0] = clause{words: "the mainline has a change to this whole file"}
			}
		case isBulky(item) || clauses[1].code == nil || item.Kind == conform.Broken:
			clauses = []clause{{words: "in " + fix + ", " + r.quote(item.Text)}}
		case clauses[0].code == nil:
			clauses = []clause{{fix + " also has this change, which the mainline does not", clauses[1].code}}
		}
		item.Line = 0 // it is upstream's
		add(item, true, clauses)
	}
	return list
}

// joinRewrites makes one item of all the rewrites for one cause.
func joinRewrites(items []conform.Item) (joined []conform.Item) {
	first := map[string]int{}
	for _, item := range items {
		if i, seen := first[item.Cause]; seen && item.Kind == conform.Rewritten {
			joined[i].Also = append(joined[i].Also, item)
		} else {
			first[item.Cause], joined = len(joined), append(joined, item)
		}
	}
	return joined
}

func warnOfOneLine(a, b conform.Item) bool {
	return a.Kind == conform.Warning && b.Kind == conform.Warning && a.Path == b.Path && a.Line == b.Line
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
		rows, margin := cutAround(c.code, requestRows), maxColumns
		for _, row := range rows {
			if !text.IsBlank(row.Text) {
				margin = min(margin, len(text.Indent(Escape(row.Text))))
			}
		}
		for _, row := range rows {
			line := Escape(row.Text)
			if line = strings.Replace(row.Sign, " ", "|", 1) + " " + clip(line[min(margin, len(line)):]); row.Skipped > 0 {
				line = skipped(row)
			}
			code = append(code, strings.TrimRight(line, " "))
		}
		if fence := backticks(strings.Join(code, "\n"), 3); r.isMarkdown() {
			lines = append(append(append(lines, fence+"diff"), code...), fence)
		} else {
			lines = append(lines, "     "+strings.Join(code, "\n     "))
		}
	}
	return strings.Join(lines, "\n")
}
