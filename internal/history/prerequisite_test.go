package history

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"backport/internal/git/gittest"
	"backport/patch"
)

func TestMassChangesRankLast(t *testing.T) {
	repo := gittest.New(t)
	file := func(a, b, c string) string { return "open the pool\n" + a + "\n" + b + "\n" + c + "\nclose the pool\n" }
	all := func(content string) (files []string) {
		for i := range sweepingFiles {
			files = append(files, fmt.Sprintf("many/%d", i), content)
		}
		return files
	}
	target := file("first = NULL;", "second = NULL;", "limit = small;")
	repo.Commit("Start", append(all("old"), "pool é.c", target)...)
	repo.Commit("Raise the limit", "pool é.c", file("first = NULL;", "second = NULL;", "limit = large;"))
	old := file("first = nullptr;", "second = nullptr;", "limit = large;")
	base := repo.Commit("Use nullptr", append(all("new"), "pool é.c", old)...)
	fix := patch.Diff(&patch.Version{Path: "p", Data: old}, &patch.Version{Path: "p", Data: file("both = 0;", "", "limit = large;")})

	causes, err := (&Tracer{Upstream: repo.Open(), Target: &Branch{}}).Hunks(t.Context(), base, "pool é.c", fix.Hunks, &target)
	if err != nil {
		t.Fatal(err)
	}
	if got := causes[0]; len(got) != 2 || got[0].Commit.Subject != "Raise the limit" || !got[1].Sweeping || got[1].Weight <= got[0].Weight {
		t.Errorf("got %+v", got)
	}
}

func TestIntroducers(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", "pool.h", "int size(void);\n", "pool.js", "function size() {}\n")
	repo.Commit("Add slack", "pool.h", "int size(void);\nint slack(void);\n", "pool.js", "function size() {}\nfunction slack() {}\n")
	repo.Commit("Widen", "pool.h", "long size(void);\nlong slack(void);\n")
	repo.Commit("Split", "pool.h", "long size(void);\n", "spare.h", "long slack(void);\n")
	repo.Commit("Give size a unit", "pool.h", "long size(int unit);\n")
	fix := repo.Commit("Fix", "user.js", "slack();\n", "user.c", "#include \"spare.h\"\nint own(void) {\n\treturn slack() + size(1) + unheard() + own();\n}\n")
	tracer := &Tracer{Upstream: repo.Open(), Target: &Branch{}, Fixes: []Commit{{Hash: fix}}}
	for use, want := range map[string]string{
		"user.c slack":     "Add slack, Split",
		"user.c size":      "Give size a unit",
		`user.c "spare.h"`: "Split",
		"user.c unheard":   "",
		"user.c own":       "",
		"user.js slack":    "Add slack",
	} {
		path, name, _ := strings.Cut(use, " ")
		found, err := tracer.Introducers(t.Context(), Use{Commit: fix, Path: path, Name: name})
		var subjects []string
		for _, cause := range found.Causes {
			subjects = append(subjects, cause.Commit.Subject)
		}
		if got := strings.Join(subjects, ", "); err != nil || got != want || found.Old != (want != "") {
			t.Errorf("%s: got %q, old %v, %v; want %q", use, got, found.Old, err, want)
		}
	}
}

func TestSequelsByHash(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", "a", "0")
	hash := repo.Commit("Grow the pool", "a", "1")
	repo.Commit("Shrink it again\n\nFixes: "+hash[:12]+` ("Grow the pool")`, "a", "2")
	repo.Commit("Grow the pool faster", "a", "3")
	repo.Commit("Undo that\n\nThis reverts commit "+hash+".", "a", "4")
	upstream := repo.Open()
	fix, _ := Read(upstream, hash)
	got, err := (&Tracer{Upstream: upstream, Target: &Branch{}, Fixes: []Commit{fix}}).Sequels(t.Context(), fix)
	if err != nil || len(got) != 2 || got[0].Relation != Repairs || got[1].Relation != BacksOut {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBranchLooksPastItsRecentCommits(t *testing.T) {
	repo := gittest.New(t)
	const origin = "abcdef0123456789abcdef0123456789abcdef01"
	messages := []string{"8000001: Adapted", "Reworded\n\nBackport-of: " + origin, "Let the pool grow past its limit"}
	var stream strings.Builder
	for _, message := range append(messages, slices.Repeat([]string{"Filler"}, recentCommits)...) {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Dev <dev@example.invalid> 1600000000 +0000\ndata %d\n%s\n", len(message), message)
	}
	importer := repo.Open().Command(t.Context(), "fast-import", "--quiet")
	if importer.Stdin = strings.NewReader(stream.String()); importer.Run() != nil {
		t.Fatal("git fast-import failed")
	}
	asked := []Commit{{Hash: "1", Subject: "8000001: Original"}, {Hash: origin, Subject: "Any"}, {Hash: "3", Subject: messages[2]}, {Hash: "4", Subject: "8000002: Other"}}
	cache := t.TempDir()
	for _, state := range []string{"cold", "warm", "damaged"} {
		branch := &Branch{Repo: repo.Open(), Head: "main", CacheDir: cache}
		for i, c := range asked {
			if has, err := branch.Has(t.Context(), c); err != nil || has != (i < len(messages)) {
				t.Errorf("%s cache, %s: got %v, %v", state, c, has, err)
			}
		}
		stored, _ := os.ReadDir(cache)
		if len(stored) != 1 {
			t.Fatalf("the %s cache holds %v", state, stored)
		} else if state == "warm" {
			gittest.Write(t, cache, stored[0].Name(), "damage")
		}
	}
}
