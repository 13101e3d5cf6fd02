package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"backport/internal/git/gittest"
)

func TestBugIDs(t *testing.T) {
	for message, want := range map[string]string{
		"8000001: One\n8000002: Two\r\n\nReviewed-by: dev": "8000001 8000002",
		"JDK-8000001: One\n\n8000001: again":               "8000001",
		"8000001, 8000002: Both":                           "8000001 8000002",
		"8000003: Follow up 8000001: One":                  "8000003",
		"kafka-1234: Keyed":                                "KAFKA-1234",
		"Fix 8000001\n\n2019: a year\nSHA-256: a digest":   "",
	} {
		if got := strings.Join(BugIDs(message), " "); got != want {
			t.Errorf("BugIDs(%q) = %q, want %q", message, got, want)
		}
	}
}

func hash(digit rune) string { return strings.Repeat(string(digit), 40) }

func commit(digit rune, hour int, message string) Commit {
	c := Commit{Hash: hash(digit), Author: "Dev", Authored: time.Unix(int64(hour)*3600, 0)}
	c.setMessage(message)
	return c
}

func TestFind(t *testing.T) {
	const year = 24 * 365
	merge := commit('9', 0, "8000009: Merge")
	merge.Parents = []string{"x", "y"}
	index := NewIndex([]Commit{
		commit('1', 0, "8000001: One"), commit('2', 1, "8000001: One, part two"), commit('3', 0, "8000003: Three\n\nBackport-of: "+hash('a')),
		commit('4', 10, "Fix typo"), commit('5', 20, "Fix typo"), commit('6', 0, "Close the pool when it is idle"), commit('7', 0, "Cleanup"), merge,
	})
	for _, c := range []struct {
		sought Commit
		want   string
	}{
		{commit('1', 0, ""), "same commit 1"},
		{commit('f', 0, "8000001: One\n\nBackport-of: "+hash('2')), "trailer 2"},
		{commit('f', 0, "x\n\n(cherry picked from commit "+hash('4')+")\r\n"), "trailer 4"},
		{commit('f', 0, "x\n\n[ Upstream commit "+hash('4')+" ]"), "trailer 4"},
		{commit('a', 0, "x"), "trailer 3"},
		{commit('f', 0, "x\n\nbackport-of: "+hash('A')), "same origin 3"},
		{commit('f', year, "8000001: One\n\nBackport-of: "+hash('b')), "bug id 1"},
		{commit('f', year, "8000001: Reworded"), "bug id alone 2 1"},
		{commit('f', 10, "Fix typo"), "subject 4"},
		{commit('f', 19, "Fix typo"), "subject 5 4"},
		{commit('f', year, "Close the pool when it is idle"), "subject 6"},
		{commit('f', year, "Cleanup"), ""},
		{commit('f', 0, "Revert\n\nThis reverts commit "+hash('4')+"."), ""},
		{commit('f', 0, "8000009: Merge"), ""},
	} {
		m := index.Find(c.sought)
		got := string(m.Evidence)
		for _, found := range m.Commits {
			got += " " + found.Hash[:1]
		}
		if got != c.want {
			t.Errorf("Find(%q) = %q, want %q", c.sought.Message(), got, c.want)
		}
	}
}

func TestAWeakMatchYieldsToABetterOne(t *testing.T) {
	pairs := Pairs(
		[]Commit{commit('1', 0, "Fix typo"), commit('2', 0, "8000001: One")},
		[]Commit{commit('a', 5, "Fix typo"), commit('b', 0, "Fix typo"), commit('c', 9, "8000001: Mend the backport"), commit('d', 8, "8000001: One")})
	var got []string
	for _, pair := range pairs {
		got = append(got, pair.Fix.Hash[:1]+pair.Backport.Hash[:1])
	}
	if !slices.Equal(got, []string{"1b", "2d"}) {
		t.Errorf("got %q", got)
	}
}

func TestInARepository(t *testing.T) {
	r := gittest.New(t)
	r.Commit("8000000: Shared")
	r.Git("checkout", "-b", "stable")
	early := r.Commit("8000004: On stable first")
	r.Git("checkout", "main")
	one, two := r.Commit("8000001: One\n\nA body."), r.Commit("Two")
	r.Commit("8000003: Three, after 8000001")
	r.Commit("8000003: Three again")
	forward := r.Commit("8000004: On stable first")
	r.Git("checkout", "stable")
	oneBack, twoBack := r.Commit("8000001: One\n\nBackport-of: "+hash('a')), r.Commit("Reworded\n\n(cherry picked from commit "+two+")")
	own := r.Commit("Only here")
	repo, ctx := r.Open(), t.Context()

	fixes, fixErr := Log(ctx, repo, "main")
	backports, err := Log(ctx, repo, "stable")
	if fixErr != nil || err != nil {
		t.Fatal(fixErr, err)
	}
	pairs := Pairs(fixes, backports)
	var got []string
	for _, pair := range pairs {
		got = append(got, fmt.Sprint(pair.Fix.Hash, pair.Backport.Hash, pair.Direction()))
	}
	if want := []string{fmt.Sprint(two, twoBack, UpstreamFirst), fmt.Sprint(one, oneBack, UpstreamFirst), fmt.Sprint(forward, early, TargetFirst)}; !slices.Equal(got, want) {
		t.Errorf("Pairs = %v", pairs)
	}

	found, err := FindBug(ctx, repo, "main", "jdk-8000001")
	read, _ := Read(repo, one)
	if err != nil || found.Body != "A body." || fmt.Sprint(found.Hash, found.Parents, found.Author, found.Message(), found.Time.Unix()) != fmt.Sprint(read.Hash, read.Parents, read.Author, read.Message(), read.Time.Unix()) {
		t.Errorf("FindBug = %#v, %v; Read = %#v", found, err, read)
	}
	_, err = FindBug(ctx, repo, "main", "8000003")
	if several, ok := errors.AsType[*AmbiguousError](err); !ok || len(several.Commits) != 2 || !strings.Contains(err.Error(), "Three again") {
		t.Errorf("two commits for a bug: %v", err)
	}
	if _, err := FindBug(ctx, repo, "main", "800000"); !errors.Is(err, ErrNotFound) {
		t.Errorf("part of an id: %v", err)
	}

	for backport, want := range map[string]string{oneBack: one, twoBack: two, own: ""} {
		c, _ := Read(repo, backport)
		if original, _, err := Original(ctx, repo, "main", c); original.Hash != want || errors.Is(err, ErrNotFound) != (want == "") {
			t.Errorf("Original(%v) = %v, %v", c, original, err)
		}
	}
	if commits, err := Log(ctx, repo, "--all"); err == nil {
		t.Errorf("a revision became an option: %v", commits)
	}
}
