package patch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	gitrepo "backport/internal/git"
)

func written(t testing.TB, files ...*File) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, files); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomChange returns two versions of file n, made of lines that look like
// parts of a patch. One of them may be nil.
func randomChange(r *rand.Rand, n int) (before, after *Version) {
	version := func(dir string) *Version {
		name := pick(r, "x.c", "to do", "caf\u00e9", `a"b\c`, "tab\there", "a b/x", " x ")
		return &Version{Path: fmt.Sprint(dir, n, "/", name), Mode: pick(r, Regular, Regular, Executable)}
	}
	line := func() string {
		return pick(r, "a", "b", "int f()", "", " ", "- ", "-- a/x", "++ b/x", "@@ -1 +1 @@", "--", "\\ No", "c\r", "\xe9", "diff --git a/x b/x") + "\n"
	}
	before, after = version("d"), version("e")
	for range pick(r, 0, 1, 5, 60) {
		same := line()
		before.Data += pick(r, same, same, same, same, same, same, same, same, same, same, same, same, "", line())
		after.Data += same
	}
	for _, v := range []*Version{before, after} {
		v.Data += pick(r, "", "", "", "", "", "", "end", "end", "end\r", "\x00")
	}
	after.Path = pick(r, before.Path, before.Path, after.Path)
	switch r.IntN(8) {
	case 0:
		return nil, after
	case 1:
		return before, nil
	}
	return before, after
}

func TestDiffAppliesAndReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := range 3000 {
		before, after := randomChange(r, n)
		f := Diff(before, after)
		if (f == nil) != reflect.DeepEqual(before, after) {
			t.Fatalf("%+v to %+v gives %+v", before, after, f)
		} else if f == nil {
			continue
		}
		read := mustRead(t, written(t, f))[0].Files[0]
		for _, file := range []*File{f, read} {
			if got, err := file.Apply(cmp.Or(before, &Version{}).Data); err != nil || got != cmp.Or(after, &Version{}).Data {
				t.Fatalf("%s gives %q, %v", written(t, f), got, err)
			}
		}
		read.Whole, read.Line = f.Whole, 0
		if f.OldID == "" && !f.changesMode() { // only an index line carries an unchanged mode
			read.OldMode, read.NewMode = f.OldMode, f.NewMode
		}
		if !reflect.DeepEqual(read, f) {
			t.Fatalf("wrote %+v\nread  %+v", f, read)
		}
	}
}

func git(t *testing.T, dir, stdin string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
	cmd.Env = append(gitrepo.Environ(cmd), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %s: %v: %s", args[0], err, &stderr)
	}
	return string(out)
}

func checkFiles(t *testing.T, dir string, want map[string]Version) {
	t.Helper()
	got := map[string]Version{}
	for path := range strings.SplitSeq(strings.TrimSuffix(git(t, dir, "", "ls-files", "-z"), "\x00"), "\x00") {
		full := filepath.Join(dir, path)
		data, _ := os.ReadFile(full)
		v := Version{path, string(data), Regular}
		if info, err := os.Lstat(full); err != nil {
			t.Fatal(err)
		} else if info.Mode()&fs.ModeSymlink != 0 {
			v.Mode = Symlink
			v.Data, _ = os.Readlink(full)
		} else if info.Mode()&0o100 != 0 {
			v.Mode = Executable
		}
		if got[path] = v; v != want[path] {
			t.Errorf("got %+v, want %+v", v, want[path])
		}
	}
	if len(got) != len(want) {
		t.Errorf("got %d files, want %d", len(got), len(want))
	}
}

func TestGitAgrees(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the files' names and modes need Unix")
	}
	var setup, change []*File
	old, want := map[string]Version{}, map[string]Version{}
	add := func(before, after *Version) {
		setup, change = append(setup, Diff(nil, before)), append(change, Diff(before, after))
		if before != nil {
			old[before.Path] = *before
		}
		if after != nil {
			want[after.Path] = *after
		}
	}
	r := rand.New(rand.NewPCG(2, 2))
	for n := range 200 {
		add(randomChange(r, n))
	}
	add(&Version{"link", "here", Symlink}, &Version{"link", "there", Symlink})
	add(&Version{"type", "text\n", Regular}, &Version{"type", "there", Symlink})
	large := "\x00" + fmt.Sprint(r.Perm(3000)) // git gives its change as a delta
	add(&Version{"large", large, Regular}, &Version{"large", large + "more", Regular})

	dir := t.TempDir()
	git(t, dir, "", "init")
	git(t, dir, written(t, setup...), "apply", "--index")
	base := strings.TrimSpace(git(t, dir, "", "write-tree"))
	git(t, dir, written(t, change...), "apply", "--index")
	checkFiles(t, dir, want)

	for _, option := range []string{"-M", "-C", "-U0", "--no-prefix"} {
		patches := mustRead(t, git(t, dir, "", "diff", "--cached", "--binary", option, base))
		if len(patches) != 1 {
			t.Fatalf("git diff %s gives %d patches", option, len(patches))
		}
		for _, f := range patches[0].Files {
			if got, err := f.Apply(old[f.OldPath].Data); err != nil || got != want[f.NewPath].Data {
				t.Errorf("git diff %s: %s gives %q, %v", option, f.Path(), got, err)
			}
		}
	}
}

func TestDiffGroupsAndNamesHunks(t *testing.T) {
	before := "int f() {\n 1\n 2\n 3\n 4\n 5\n 6\n 7\n 8\n 9\n 10\n 11\n 12\n 13\n"
	for second, want := range map[string][]string{" 11\n": {"@@ -2,13 +2,11 @@ int f() {"}, " 12\n": {"@@ -2,7 +2,6 @@ int f() {", "@@ -10,5 +9,4 @@ int f() {"}} {
		after := strings.NewReplacer(" 4\n", "", second, "").Replace(before)
		var got []string
		for _, hunk := range Diff(&Version{Data: before}, &Version{Data: after}).Hunks {
			header, _, _ := strings.Cut(hunk.String(), "\n")
			got = append(got, header)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestApplyIsExact(t *testing.T) {
	for _, c := range []struct{ diff, old string }{
		{gitDiff, "one more\nflour\nwheat\nsalt\n"},
		{gitDiff, "flour\nwheat\nsalt"},
		{gitDiff + ryeHunk, "flour\nwheat\nsalt\n"},
		{unified(devNull, "x", addHunk), "there\n"},
		{unified("x", devNull, delHunk), "rye\nmore\n"},
		{hunkOfX("@@ -1,0 +2 @@\n+b\n"), "a"},
	} {
		if got, err := mustRead(t, c.diff)[0].Files[0].Apply(c.old); err == nil {
			t.Errorf("%s applies to %q, giving %q", c.diff, c.old, got)
		}
	}
}

func TestApplyBinary(t *testing.T) {
	made := Diff(&Version{Path: "x", Data: "\x00a"}, &Version{Path: "x", Data: "\x00b"})
	change := func(op Op, oldID, newID string, binary *Binary) *File {
		return &File{Op: op, OldID: oldID, NewID: newID, Binary: binary}
	}
	bomb := literal("\x02\x80\x80\x80\x80\x80\x01") // a delta from two bytes to 32 GiB
	bomb.Delta = true
	for name, c := range map[string]struct {
		file      *File
		old, want string
	}{
		"other base":         {change(Modify, made.OldID, made.NewID, made.Binary), "\x00c", ErrBinaryBase.Error()},
		"other size":         {change(Modify, "", "", bomb), "\x00", ErrBinaryBase.Error()},
		"no data":            {change(Modify, made.OldID, made.NewID, &Binary{}), "\x00a", ErrNoBinaryData.Error()},
		"unconfirmed delete": {change(Delete, "", "", &Binary{}), "\x00a", ErrNoBinaryData.Error()},
		"other result":       {change(Modify, made.OldID, made.OldID, made.Binary), "\x00a", "hash"},
		"wrong size":         {change(Modify, "", "", &Binary{Data: made.Binary.Data, Size: 1}), "\x00a", "damaged"},
		"bomb":               {change(Modify, "", "", bomb), "\x00a", "limit"},
	} {
		if _, err := c.file.ApplyBinary(c.old); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	deletion := change(Delete, made.OldID[:7], "", &Binary{})
	if _, err := deletion.ApplyBinary("\x00a"); err != nil {
		t.Errorf("a deletion confirmed by its hash: %v", err)
	}
	if _, err := deletion.ApplyBinary("\x00c"); !errors.Is(err, ErrBinaryBase) {
		t.Errorf("a deletion of another file: %v", err)
	}
}

func TestBlobMatches(t *testing.T) {
	for id, want := range map[string]bool{
		"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391": true, "E69DE29": true, "473a0f4c3be8a936": true,
		"e69de28": false, "e": false, "": false, "0000000": false,
	} {
		if BlobMatches(id, "") != want {
			t.Errorf("BlobMatches(%q) is not %v", id, want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	long := &Version{Path: "x", Data: strings.Repeat("    a line of source code, of the usual length;\n", 67000)}
	var many strings.Builder
	for n := range 1000 {
		many.WriteString(strings.ReplaceAll(gitDiff, "x.c", fmt.Sprint(n)))
	}
	for name, input := range map[string]string{"67000 lines": written(b, Diff(nil, long)), "1000 files": many.String(), "one mail": gitMail} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(input)))
			for b.Loop() {
				mustRead(b, input)
			}
		})
	}
}
