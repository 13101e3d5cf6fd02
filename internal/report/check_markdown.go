package report

import (
	"fmt"
	"strings"

	"backport/internal/conform"
	"backport/internal/text"
)

// maxComment keeps a report within the 65,536 characters of a comment on GitHub.
const maxComment = 60_000

// CheckMarkdown prints a check as a comment for a pull request. All text from
// the patches is in code spans and blocks, where it cannot link or mention.
func (t *Terminal) CheckMarkdown(c Check) {
	answer, detail := c.verdict()
	lines := []string{fmt.Sprintf("**%s**: %s", answer, strings.Replace(detail, " for "+c.Target, " for "+codeSpan(c.Target), 1))}
	for _, name := range c.names() {
		lines = append(lines, "", name.role+": "+codeSpan(name.title))
	}
	if !c.PlacementChecked {
		lines = append(lines, "", unplaced)
	}
	size := len(strings.Join(lines, "\n"))
	list := func(items []conform.Item, render func(conform.Item) []string) {
		for i, item := range items {
			more := render(item)
			if size += len(strings.Join(more, "\n")) + 1; size > maxComment {
				lines = append(lines, "", fmt.Sprintf("%d more do not fit in a comment; `--html` shows them.", len(items)-i))
				return
			}
			lines = append(lines, more...)
		}
	}
	bullet := func(item conform.Item) []string { return []string{"- " + markdownHeading(item)} }
	list(bySeverity(c.Findings), markdownFinding)
	caveats, rest := c.caveats()
	if len(caveats) > 0 {
		lines = append(lines, "", "Explained, and worth knowing:", "")
		list(caveats, bullet)
	}
	if len(rest) > 0 {
		lines = append(lines, "", "<details><summary>Explained: "+tally(rest)+"</summary>", "")
		list(rest, bullet)
		lines = append(lines, "", "</details>")
	}
	for _, line := range lines {
		t.Line("%s", line)
	}
}

func markdownHeading(item conform.Item) string {
	return fmt.Sprintf("**%s** %s: %s", item.Kind, codeSpan(location(item.Path, item.Line)), codeSpan(sentence(item)))
}

func markdownFinding(item conform.Item) []string {
	var code []string
	for _, s := range sides(item) {
		if isBulky(item) {
			break
		}
		code, s.rows = append(code, "@@ "+s.title+" @@"), cutAround(s.rows.Shown(), maxRows)
		for _, line := range new(Terminal).column(s, 0)[1:] {
			var row strings.Builder
			for _, piece := range line {
				row.WriteString(piece.text)
			}
			code = append(code, row.String())
		}
	}
	lines := []string{"", markdownHeading(item)}
	for _, effect := range item.Effects {
		lines = append(lines, "", "As a result, "+codeSpan(effect))
	}
	if len(item.Also) > 0 {
		lines = append(lines, "", "Likewise at "+codeSpan(text.FirstFew(locationsOf(item.Also), fewPlaces)))
	}
	if len(code) > 0 {
		fence := backticks(strings.Join(code, "\n"), 3)
		lines = append(append(append(lines, "", fence+"diff"), code...), fence)
	}
	return lines
}

func codeSpan(words string) string {
	fence := backticks(words, 1)
	if len(fence) > 1 {
		words = " " + words + " "
	}
	return fence + Escape(words) + fence
}

// backticks returns a run of at least n backticks that words does not hold.
func backticks(words string, n int) string {
	run := 0
	for _, c := range words {
		if run++; c != '`' {
			run = 0
		}
		n = max(n, run+1)
	}
	return strings.Repeat("`", n)
}
