package port_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"backport/internal/port"
	"backport/internal/tree"
	"backport/patch"
)

// A tuningCase is a story that varies with a number, and what a user sees on
// each side of a threshold. It is named after the constant that it pins. Where
// the far side of a bound is a silent miss, only the near side is stated.
type tuningCase struct {
	name  string
	story func(n int) story
	whole bool                    // upstream's tree is known
	fix   func(story) *patch.File // replaces the story's own diff
	sides []tuningSide
}

// A tuningSide is the outcome for one number.
type tuningSide struct {
	n       int
	status  port.Status
	says    string // part of a reason, a note or a look
	changes bool   // the tree ends as the story says, and not as it was
}

func tuningClean(n int) tuningSide               { return tuningSide{n, port.Clean, "", true} }
func tuningLook(n int, says string) tuningSide   { return tuningSide{n, port.NeedsLook, says, true} }
func tuningReject(n int, says string) tuningSide { return tuningSide{n, port.HasReject, says, false} }

// tuningRecognised is for a hunk that is rejected, but belongs to a fix that the target has.
func tuningRecognised(n int, says string) tuningSide {
	return tuningSide{n, port.NeedsLook, says, false}
}

func runTuning(t *testing.T, cases []tuningCase) {
	t.Helper()
	for _, c := range cases {
		for _, want := range c.sides {
			t.Run(fmt.Sprint(c.name, "/", want.n), func(t *testing.T) { c.check(t, want) })
		}
	}
}

func (c tuningCase) check(t *testing.T, want tuningSide) {
	s := c.story(want.n)
	request := s.request(c.whole)
	if c.fix != nil {
		request.Patches[0].Files = []*patch.File{c.fix(s)}
	}
	plan := must(port.Port(request))
	var said []string
	for _, result := range plan.Results {
		said = append(said, result.Reason)
		for _, n := range slices.Concat(result.Notes, result.Warnings) {
			said = append(said, n.Text)
		}
	}
	if plan.Status() != want.status || !strings.Contains(strings.Join(said, "\n"), want.says) {
		t.Errorf("got %s %q, want %s %q", plan.Status(), said, want.status, want.says)
	}
	expected, got := s.version(inTarget), s.version(inTarget)
	if want.changes {
		expected = s.version(inResult)
	}
	for _, change := range plan.Changes {
		if delete(got, change.Path); change.After != nil {
			got[change.Path] = *change.After
		}
	}
	paths := tree.Map{}
	maps.Copy(paths, expected)
	maps.Copy(paths, got)
	for path := range paths {
		if got[path].Data != expected[path].Data {
			t.Errorf("%s is not as expected:\n%s", path, difference(expected[path].Data, got[path].Data))
		}
	}
}

// tuningRange repeats a text for each number in [from, to), which stands for "#".
func tuningRange(text string, from, to int) string {
	var out strings.Builder
	for i := from; i < to; i++ {
		out.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return out.String()
}

// tuningLines returns n short lines, no two alike, that start with a mark and a stem.
func tuningLines(start string, n int) string { return tuningRange(start+"#;\n", 0, n) }

// tuningHunkAt makes all of upstream's only file one bare hunk, at a line.
func tuningHunkAt(line int) func(story) *patch.File {
	return func(s story) *patch.File {
		path := slices.Collect(maps.Keys(s.version(inOld)))[0]
		var body strings.Builder
		for text := range strings.Lines(s[path]) {
			switch old, fixed := strings.Contains(inOld, text[:1]), strings.Contains(inFixed, text[:1]); {
			case old && fixed:
				body.WriteString(" " + text[1:])
			case old:
				body.WriteString("-" + text[1:])
			case fixed:
				body.WriteString("+" + text[1:])
			}
		}
		count := func(marks string) int { return strings.Count(s.version(marks)[path].Data, "\n") }
		diff := fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -%d,%d +%[2]d,%[4]d @@\n%s", path, line, count(inOld), count(inFixed), &body)
		return must(patch.Read("fix.diff", []byte(diff)))[0].Files[0]
	}
}
