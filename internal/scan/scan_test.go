package scan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"backport/internal/history"
)

// log makes commits of "DIGIT message" entries, oldest first. "<d>" in a message
// stands for the hash of commit d. A day passes between two.
func log(entries ...string) (commits []history.Commit) {
	for day, entry := range entries {
		message := entry[2:]
		for _, digit := range "0123456789abcdef" {
			message = strings.ReplaceAll(message, "<"+string(digit)+">", strings.Repeat(string(digit), 40))
		}
		subject, body, _ := strings.Cut(message, "\n")
		made := time.Unix(int64(day)*24*3600, 0)
		commits = slices.Insert(commits, 0, history.Commit{Hash: strings.Repeat(entry[:1], 40), Subject: subject, Body: body, Author: "Dev", Authored: made, Time: made})
	}
	return commits
}

func TestMissing(t *testing.T) {
	for name, c := range map[string]struct {
		upstream, target []string
		decisions, want  string
	}{
		"a weak match hides no fix": {
			upstream: []string{"1 1000001: Seal the oven", "2 1000001: Seal the oven door too", "3 Fix typo", "4 Fix typo"},
			target:   []string{"a 1000001: Seal the oven", "c Other", "b Fix typo"},
			want:     "2 related:a repairs:1, 4 twin:3",
		},
		"backed out by bug id, and redone": {
			upstream: []string{"1 1000001: Seal it", "2 1000002: [BACKOUT] 1000001: Seal it", "3 1000003: [REDO] Seal it"},
			want:     "1 backed-out by:2, 2, 3",
		},
		"a revert that was reverted": {
			upstream: []string{"1 Seal it", "2 Revert \"Seal it\"\nThis reverts commit <1>.", "3 Reapply \"Seal it\"\nThis reverts commit <2>."},
			want:     "1, 2 backed-out by:3, 3",
		},
		"a part taken back is a repair": {
			upstream: []string{"1 1000001: Seal it", "2 1000002: Back out the door's change from JDK-1000001", "3 Partially revert \"Seal it\"\nThis reverts commit <1>."},
			target:   []string{"a 1000001: Seal it"},
			want:     "2 repairs:1, 3 repairs:1",
		},
		"the backport was reverted": {
			upstream: []string{"1 Seal it"},
			target:   []string{"a Seal it\n(cherry picked from commit <1>)", "b Revert \"Seal it\"\nThis reverts commit <a>."},
			want:     "1 reverted:b",
		},
		"reverted and taken again": {
			upstream: []string{"1 1000001: Seal it"},
			target:   []string{"a 1000001: Seal it\nBackport-of: <1>", "b 1000002: Backout JDK-1000001 from the release", "c 1000001: Seal it"},
		},
		"both took it back": {
			upstream: []string{"1 1000001: Seal it", "2 1000002: Backout JDK-1000001"},
			target:   []string{"a 1000001: Seal it", "b 1000002: Backout JDK-1000001"},
		},
		"only upstream took it back": {
			upstream: []string{"1 1000001: Seal it", "2 1000002: Backout JDK-1000001"},
			target:   []string{"a 1000001: Seal it"},
			want:     "2 repairs:1",
		},
		"one backport of several bugs, of which one was reverted": {
			upstream: []string{"1 1000001: Flour 1", "2 1000002: Flour 2", "3 1000003: Flour 3", "4 1000004: Flour 4"},
			target:   []string{"a 1000004: Flour 4\n1000001: Flour 1\n1000002: Reworded\n1000003: Flour 3\n\nBackport-of: <4>", "b 1000005: Revert 1000003"},
			want:     "3 reverted:b",
		},
		"pull requests": {
			upstream: []string{"1 Seal it (#98)", "2 Fix typo (#100)", "3 Mend the seal (#101)\nThe leak was introduced in\n#98.", "4 Oil it\nSimilar to the fix in #98."},
			target:   []string{"a [5.x] Seal it (#98) (#99)", "b Fix typo (#102)"},
			want:     "2, 3 repairs:1, 4",
		},
		"only what the target has is repaired": {
			upstream: []string{"1 Seal it", "2 Oil it", "3 Mend\nFixes: <1> (\"Seal it\")", "4 Mend more\nFixes: <2> (\"Oil it\")"},
			target:   []string{"1 Seal it"},
			want:     "2, 3 repairs:1, 4",
		},
		"decisions": {
			upstream:  []string{"1 1000001: Seal it", "2 Oil it", "3 1000003: Leak after JDK-1000001"},
			decisions: "have JDK-1000001 as 1000009 our own seal\nnever 2222222 too slippery",
			want:      "2 never, 3 repairs:1",
		},
	} {
		decisions, err := history.ParseDecisions("", c.decisions)
		if err != nil {
			t.Fatal(err)
		}
		upstream := log(c.upstream...)
		branches := Branches{history.NewIndex(upstream), history.NewIndex(log(c.target...)), decisions}
		var got []string
		for _, commit := range slices.Backward(upstream) {
			if fix, isMissing := branches.Missing(commit); isMissing {
				got = append(got, brief(fix))
			}
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func brief(fix Fix) string {
	words := strings.TrimSpace(fmt.Sprint(fix.Commit[:1], " ", string(fix.Status)))
	add := func(what, hash string) {
		if hash != "" {
			words += " " + what + ":" + hash[:1]
		}
	}
	add("related", fix.Related)
	add("by", fix.BackedOutBy.Commit)
	add("reverted", fix.RevertedBy.Commit)
	for _, link := range fix.Repairs {
		add("repairs", link.Commit)
	}
	for _, twin := range fix.Twins {
		add("twin", twin)
	}
	return words
}

func TestKindOf(t *testing.T) {
	for paths, want := range map[string]Kind{
		"src/oven.c test/oven.c Makefile":         Product,
		"test/oven.c Makefile docs/changelog.xml": Test,
		"make/Oven.gmk README.md":                 Build,
		".github/workflows/ci.yml go.mod":         Build,
		"CHANGELOG.md webapps/docs/changelog.xml": Docs,
		"src/words.txt":                           Product,
	} {
		if got := KindOf(strings.Fields(paths), func(name string) bool { return strings.HasPrefix(name, "test/") }); got != want {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
}
