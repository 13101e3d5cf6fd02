package patch

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func statOf(rows, totals string) string { return mailTop + "\n---\n" + rows + " " + totals + "\n\n" }

func TestDoubts(t *testing.T) {
	const x, y, two = " src/x.c | 2 +-\n", " y | 1 +\n", "2 files changed, 2 insertions(+), 1 deletion(-)"
	short := strings.TrimSuffix(gitDiff, " salt\n")
	unsigned := mailTop + "\n" + stat + gitDiff + "\n"
	for name, c := range map[string]struct{ input, want string }{
		"last file gone":          {statOf(x+y, two) + gitDiff, "line 10 of the patch: the patch holds less"},
		"last hunk gone":          {statOf(" src/x.c | 3 ++-\n", "1 file changed, 2 insertions(+), 1 deletion(-)") + gitDiff, "in or after src/x.c"},
		"first file gone":         {statOf(y+x, two) + gitDiff, ""},
		"grown":                   {statOf(" src/x.c | 1 +\n", "1 file changed, 1 insertion(+)") + gitDiff, ""},
		"gone, but signed":        {statOf(x+y, two) + gitDiff + "-- \n2.39.5\n", ""},
		"short of context":        {short, "lacks 1 line of context"},
		"short, but all counted":  {mailTop + "\n" + stat + short, ""},
		"short, but signed":       {short + "-- \n2.39.5\n", ""},
		"named without a diff":    {gitDiff + "Index: y\n====\n", "y is named but has no diff"},
		"another file's header":   {"diff --git a/y b/y\n" + hunkOfX(ryeHunk), "names another file, y"},
		"the same file elsewhere": {"diff --git a/d/x.in b/d/x.in\n" + hunkOfX(ryeHunk), ""},
		"last mail empty":         {unsigned + mailTop + "\nRun it again\n", "the last mail has no diff"},
	} {
		if got := strings.Join(mustRead(t, c.input)[0].LeftOut, "\n"); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestReadStripped(t *testing.T) {
	for _, c := range []struct {
		input string
		strip int
		want  string
	}{
		{unified("pkg-1/src/x.c", "pkg-1/src/x.c", ryeHunk), 1, modifyX},
		{unified("pkg-1/src/x.c.orig", "pkg-2/src/x.c", ryeHunk), 1, modifyX},
		{unified("src/x.c.orig", "src/x.c", ryeHunk), 0, modifyX},
		{unified(devNull, "b/y", addHunk), 0, "add >b/y"},
		{unified("pkg/y", devNull, delHunk), 1, "delete y>"},
		{gitDiff + "diff --git a/src/p b/src/q\nrename from src/p\nrename to src/q\n", 2, "modify x.c>x.c, rename p>q"},
		{unified("x.orig", "x", ryeHunk), 1, "modify x>x"},
	} {
		if patches, err := ReadStripped("fix", []byte(c.input), c.strip); err != nil || outline(patches) != c.want {
			t.Errorf("-p%d of %q: got %s, %v", c.strip, c.input, outline(patches), err)
		}
	}
}

// What diff -c prints, with any width of context, turns the old file into the new.
func TestContextDiffsOfDiff(t *testing.T) {
	if _, err := exec.LookPath("diff"); err != nil {
		t.Skip("diff is not installed")
	}
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	words := []string{"a\n", "b\n", "\n", "! c\n", "--- 1 ----\n", "\td\n", "e\r\n"}
	for round := range 120 {
		var sides [2]string
		for range random.IntN(14) {
			word, side := words[random.IntN(len(words))], random.IntN(8)
			for i := range sides {
				if side != i {
					sides[i] += word
				}
			}
		}
		for i, name := range []string{"x.orig", "x"} {
			sides[i] += []string{"", "", "", "end"}[random.IntN(4)]
			if err := os.WriteFile(filepath.Join(dir, name), []byte(sides[i]), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if sides[0] == sides[1] {
			continue
		}
		command := exec.Command("diff", "-C", []string{"0", "1", "3"}[round%3], "x.orig", "x")
		command.Dir = dir
		out, _ := command.Output() // its status says that the files differ
		if got, err := mustRead(t, string(out))[0].Files[0].Apply(sides[0]); err != nil || got != sides[1] {
			t.Fatalf("got %q, %v; want %q from\n%s", got, err, sides[1], out)
		}
	}
}
