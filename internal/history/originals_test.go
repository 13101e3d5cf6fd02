package history_test

import (
	"testing"

	"backport/internal/git/gittest"
	"backport/internal/history"
)

func TestOriginalsFollowTrailers(t *testing.T) {
	upstream, own := gittest.New(t), gittest.New(t)
	first, second := upstream.Commit("Lock the pool", "a", "1"), upstream.Commit("Unlock the pool", "a", "2")
	between := own.Commit("Guard the pool on 11\n\nBackport-of: "+first, "a", "1")
	squashed := history.Commit{Subject: "Guard the pool on 8", Body: "Backport-of: " + between + "\n(cherry picked from commit " + second + ")"}
	found, _, err := history.Originals(t.Context(), upstream.Open(), own.Open(), squashed)
	if err != nil || len(found) != 2 || found[0].Hash != first || found[1].Hash != second {
		t.Errorf("got %v, %v", found, err)
	}
}
