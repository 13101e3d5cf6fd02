package history

import (
	"strings"
	"testing"
)

func TestDecisions(t *testing.T) {
	decisions, err := ParseDecisions("d", "# Ours\r\n\r\nNEVER jdk-8000001: too risky\r\nnever AAAAAAA no\nhave 8000002 AS 8000009 ours is older\nnever 8000003 at first\nhave 8000003 as x after all\n")
	if err != nil {
		t.Fatal(err)
	}
	for message, want := range map[string]string{
		"8000001: One":                      "|too risky",
		"8000004: Four\n8000002: Two":       "8000009|ours is older",
		"8000003: Three":                    "x|after all",
		"Five\n\nBackport-of: " + hash('a'): "|no",
		"8000006: Crash after 8000001":      "|",
	} {
		if d := decisions.Of(commit('f', 0, message)); d.As+"|"+d.Reason != want {
			t.Errorf("%q: got %+v, want %s", message, d, want)
		}
	}
	for line, want := range map[string]string{
		"skip 8000001 why":     `d:2: write "have FIX`,
		"have 8000001 because": `d:2: write "have FIX`,
		"never abc why":        `d:2: "abc" is neither`,
		"have 8000001 as x":    "d:2: give a reason",
	} {
		if _, err := ParseDecisions("d", "\n"+line); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", line, err, want)
		}
	}
}
