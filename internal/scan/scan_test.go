package scan

import (
	"slices"
	"strings"
	"testing"
	"time"

	"backport/internal/history"
)

func commit(digit, subject string, hour int) history.Commit {
	return history.Commit{Hash: strings.Repeat(digit, 40), Subject: subject, Author: "Upstream Dev <dev@example.invalid>", Authored: time.Unix(int64(hour)*3600, 0)}
}

func TestAWeakMatchHidesNoFix(t *testing.T) {
	upstream := []history.Commit{
		commit("1", "1000001: Seal the oven", 0),
		commit("2", "1000001: Seal the oven door too", 1),
		commit("3", "Fix typo", 2),
		commit("4", "Fix typo", 3),
	}
	target := []history.Commit{commit("a", "1000001: Seal the oven", 0), commit("b", "Fix typo", 2)}
	var got []string
	for _, fix := range Missing(upstream, target, func(history.Commit) bool { return true }) {
		got = append(got, fix.Commit[:1]+fix.Related[:min(len(fix.Related), 1)])
	}
	if want := []string{"2a", "4"}; !slices.Equal(got, want) {
		t.Errorf("missing are %v, want %v", got, want)
	}
}
