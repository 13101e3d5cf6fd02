package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"backport/internal/git/gittest"
	"backport/internal/tree"
	"backport/patch"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func numbered(word string) string {
	var lines strings.Builder
	lines.WriteString("void " + word + "() {\n")
	for i := range 20 {
		fmt.Fprintf(&lines, "  %s(%d);\n", word, i)
	}
	return lines.String()
}

// everyKind returns a repository whose work tree has changes of every kind.
func everyKind(t *testing.T) *gittest.Repo {
	r := gittest.New(t)
	r.Commit("Start", "edit.c", numbered("edit"), "old/moved.c", numbered("moved"), "same.c", numbered("same"), "gone.c", numbered("gone"),
		"image", "\x00old", "run", "sh\n", "to-dir", "file\n", ".gitignore", "*.o\n")
	r.Git("rm", "old/moved.c", "same.c", "gone.c", "to-dir")
	r.Write("edit.c", strings.Replace(numbered("edit"), "(12)", "(\xe9)", 1), "new/renamed.c", numbered("moved")+"}", "twin.c", numbered("same"),
		"fresh file.c", numbered("fresh"), "image", "\x00new", "empty", "", "to-dir/in", "other\n", "ignored.o", "x")
	must(t, os.Chmod(filepath.Join(r.Dir, "run"), 0o755))
	must(t, os.Symlink("run", filepath.Join(r.Dir, "link")))
	return r
}

func describe(files []*patch.File) string {
	var out strings.Builder
	for _, f := range files {
		fmt.Fprintf(&out, "%s %q %q %o %v %v\n", f.Op, f.OldPath, f.NewPath, f.NewMode, f.Hunks, f.Binary != nil)
	}
	return out.String()
}

func TestCommitAndWorkTreeAgreeWithGit(t *testing.T) {
	r := everyKind(t)
	repo := r.Open()
	ws, err := tree.Discover(r.Dir)
	must(t, err)
	changes, err := Changes(t.Context(), ws, repo)
	must(t, err)
	hash := r.Commit("8000001: Fix\n\nWhy.")
	commit, err := Commit(repo, hash)
	must(t, err)
	if !reflect.DeepEqual(changes.Files, commit.Files) {
		t.Errorf("the work tree gave\n%sand its commit\n%s", describe(changes.Files), describe(commit.Files))
	}
	if commit.Commit != hash || commit.Subject != "8000001: Fix" || commit.Body != "Why." || commit.Author != "Upstream Dev <dev@example.invalid>" || commit.Date.Year() != 2020 {
		t.Errorf("header: %+v", commit)
	}

	// The binary file's content and all whole files must come from the repository.
	mailed, err := Load(t.Context(), "-", Options{Stdin: strings.NewReader(r.Git("diff-tree", "-p", "-M", hash) + "\n"), Repo: repo})
	must(t, err)
	if len(mailed[0].Files) != len(commit.Files) {
		t.Fatalf("git gives\n%sand Commit\n%s", describe(mailed[0].Files), describe(commit.Files))
	}
	for i, want := range mailed[0].Files {
		got := commit.Files[i]
		if want.Op == patch.Rename && want.Hunks == nil || want.Path() == "run" { // no index line
			want.NewMode, want.Whole = got.NewMode, got.Whole
		}
		if describe([]*patch.File{got}) != describe([]*patch.File{want}) || !reflect.DeepEqual(got.Whole, want.Whole) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
	if paths, err := Touched(repo, hash); len(paths) != len(commit.Files)+2 {
		t.Errorf("Touched = %q, %v", paths, err)
	}
}

func TestADiffNeedsNoBlobs(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", "a", "1\n")
	id := r.Git("rev-parse", "HEAD:a")
	for _, index := range []string{"index 1234567..89abcde\n", "index " + id + "..89abcde\n", ""} {
		r.Write("fix.diff", "diff --git a/a b/a\n"+index+"--- a/a\n+++ b/a\n@@ -1 +1 @@\n-other\n+2\n")
		if patches, err := Load(t.Context(), filepath.Join(r.Dir, "fix.diff"), Options{Repo: r.Open()}); err != nil || patches[0].Files[0].Whole != nil {
			t.Errorf("%q: %v, %v", index, patches, err)
		}
	}
}

func TestArguments(t *testing.T) {
	r := gittest.New(t)
	root := r.Commit("Root", "a", "0\n")
	r.Git("checkout", "-b", "side")
	r.Commit("8000001: Side", "b", "1\n")
	r.Git("checkout", "main")
	r.Commit("8000002: Part", "a", "1\n")
	r.Commit("Empty")
	r.Git("tag", "empty")
	r.Git("merge", "side")
	r.Git("tag", "merge")
	r.Commit("8000002: Rest", "a", "2\n")
	r.Git("tag", "release-2020", "side")
	r.Git("branch", "JDK-8000001", root)
	// Commit until a hash starts like a bug id.
	r.Git("checkout", "-b", "digits")
	digits := ""
	for digits == "" || strings.Trim(digits, "0123456789") != "" {
		digits = r.Commit("Digits")[:5]
	}
	r.Git("checkout", "main")
	repo := r.Open()
	for arg, want := range map[string]string{
		root:           "[Root]",
		"8000001":      "[8000001: Side]",
		"jdk-8000001":  "[8000001: Side]",
		"release-2020": "[8000001: Side]",
		root + "..":    "[8000001: Side][8000002: Part][8000002: Rest]",
		"JDK-8000001":  "both a bug",
		"8000002":      "2 commits could be",
		"8000003":      "no commit up to HEAD",
		digits:         "could be a bug id or a commit",
		"merge":        "is a merge",
		"empty":        "changes a file",
		"main..side":   "changes a file",
		"side...main":  "two dots",
		"../fix.diff":  "no such file, and unknown revision",
		"--all":        "unknown revision",
	} {
		patches, err := Load(t.Context(), arg, Options{Repo: repo})
		got := ""
		for _, p := range patches {
			got += "[" + p.Subject + "]"
		}
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("Load(%q) = %s, %v; want %s", arg, got, err, want)
		}
	}
	if _, err := Load(t.Context(), "8000001", Options{}); err == nil || !strings.Contains(err.Error(), "--upstream") {
		t.Errorf("with no repository: %v", err)
	}
	if _, err := Commit(r.Clone("--depth=1").Open(), "HEAD"); err == nil || !strings.Contains(err.Error(), "shallow") {
		t.Errorf("at a shallow boundary: %v", err)
	}
	if _, err := Commit(repo, "merge"); !errors.Is(err, ErrMerge) {
		t.Errorf("a merge: %v", err)
	}
}

func TestADirectoryIsAWebrev(t *testing.T) {
	dir := t.TempDir()
	gittest.Write(t, dir, "index.html", `<a href="ws.patch">ws.patch</a>`, "ws.patch", "--- old/a\n+++ new/a\n@@ -1 +1 @@\n-1\n+2\n")
	if patches, err := Load(t.Context(), dir, Options{}); err != nil || patches[0].Files[0].Path() != "a" {
		t.Errorf("got %v, %v", patches, err)
	}
}

func TestAHugeFileIsNotRead(t *testing.T) {
	name := filepath.Join(t.TempDir(), "huge")
	must(t, os.WriteFile(name, nil, 0o600))
	must(t, os.Truncate(name, patch.MaxSize+1))
	if _, err := Load(t.Context(), name, Options{}); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestChangesHaveTheLineEndingsThatGitWouldCommit(t *testing.T) {
	origin := gittest.New(t)
	origin.Commit("Start", "unix", "1\n2\n", "dos", "1\r\n2\r\n", ".gitattributes", "raw -text\n")
	for _, autocrlf := range []string{"true", "false"} {
		r := origin.Clone("-c", "core.autocrlf="+autocrlf, "-c", "core.fileMode=false")
		r.Write("unix", "1\r\n3\r\n", "dos", "1\r\n3\r\n", "sub/new", "1\r\n", "raw", "1\r\n")
		must(t, os.Chmod(filepath.Join(r.Dir, "unix"), 0o755))
		ws, err := tree.Discover(filepath.Join(r.Dir, "sub"))
		must(t, err)
		changes, err := Changes(t.Context(), ws, r.At(filepath.Join(r.Dir, "sub")).Open())
		must(t, err)
		commit, err := Commit(r.Open(), r.Commit("Edit"))
		must(t, err)
		if !reflect.DeepEqual(changes.Files, commit.Files) {
			t.Errorf("autocrlf=%s: got\n%q\nwant\n%q", autocrlf, describe(changes.Files), describe(commit.Files))
		}
	}
}
