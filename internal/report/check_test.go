package report

import (
	"slices"
	"strings"
	"testing"

	"backport/internal/conform"
	"backport/internal/text"
	"backport/patch"
)

// hostile is text that would be markup in a page, a comment or a terminal.
const hostile = "</title></td><img src=x><script>document.title='ran'</script> ``` @team \x1b[2J"

func hostileCheck() Check {
	rows := conform.Side{{Line: 3, Sign: "+", Text: hostile, Marks: []text.Span{{Start: 13, End: 24}}}}
	item := func(kind conform.Kind) conform.Item {
		return conform.Item{Kind: kind, Path: hostile, Line: 3, Text: hostile, Rule: hostile, Source: hostile + "s", Function: hostile, Effects: []string{hostile}, Original: rows, Backport: rows}
	}
	return Check{Backport: hostile, Original: []*patch.Patch{{Subject: hostile}}, Report: &conform.Report{
		Target: hostile, PlacementChecked: true, Files: 1,
		Findings:  []conform.Item{item(conform.Altered), item(conform.Missing)},
		Explained: []conform.Item{item(conform.Dropped), item(conform.Rewritten)},
	}}
}

func printed(t *testing.T, words func(*Terminal)) string {
	t.Helper()
	var out strings.Builder
	terminal := NewTerminal(&out)
	words(terminal)
	if err := terminal.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCheckInTerminalShowsCaveatsAndFoldsTheRest(t *testing.T) {
	out := printed(t, func(terminal *Terminal) { terminal.Check(hostileCheck()) })
	if strings.Contains(out, "\x1b") || !strings.Contains(out, "\ndropped ") || strings.Contains(out, "\nrewritten ") {
		t.Error(out)
	}
}

func TestMarkdownKeepsTextInCode(t *testing.T) {
	out := printed(t, func(terminal *Terminal) { terminal.CheckMarkdown(hostileCheck()) })
	// No run of four backticks is in the text, so those alone open and close code.
	for i, piece := range strings.Split(out, "````") {
		if i%2 == 0 && strings.ContainsAny(piece, "@`\x1b") {
			t.Errorf("outside code: %q", piece)
		}
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	c := hostileCheck()
	c.Findings = slices.Repeat(c.Findings, 500)
	out := printed(t, func(terminal *Terminal) { terminal.CheckMarkdown(c) })
	if len(out) > 65536 || !strings.Contains(out, "1000 findings") || !strings.Contains(out, "more do not fit") {
		t.Errorf("%d bytes, ending in %s", len(out), out[len(out)-300:])
	}
}

func TestALongBlockIsCutAroundItsDifference(t *testing.T) {
	var rows conform.Side
	for i := range 100 {
		rows = append(rows, conform.Row{Sign: "+", Line: i + 1, Text: "same();"})
	}
	rows[60].Text, rows[60].Marks = "other(); \t", []text.Span{{Start: 8, End: 10}}
	c := Check{Report: &conform.Report{Findings: []conform.Item{{Kind: conform.Altered, Backport: rows}}}}
	out := printed(t, func(terminal *Terminal) { terminal.Check(c) })
	if !strings.Contains(out, "(58 lines not shown)") || !strings.Contains(out, "+ other();\u00b7\u2192") {
		t.Error(out)
	}
}
