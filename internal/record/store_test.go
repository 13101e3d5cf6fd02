package record

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"backport/internal/git/gittest"
	"backport/internal/tree"
	"backport/patch"
)

func TestApplyEveryKindOfChange(t *testing.T) {
	ws, changes := everyKind(t)
	s, rec := open(t, ws), &Record{}
	must(t, s.Apply(rec, changes))
	got := snapshot(t, ws.Root)
	for name, want := range map[string]string{"edit": "-rw------- new\xff\n", "run": "-rwxr-x--- sh\n", "old": "", "keep/a": ""} {
		if got[name] != want {
			t.Errorf("%s is %q, want %q", name, got[name], want)
		}
	}
	for _, change := range changes {
		if file, err := tree.Dir(ws.Root).Read(change.Path); !same(file, change.After) {
			t.Errorf("%s is %v, %v", change.Path, file, err)
		}
	}
	if !strings.HasSuffix(got["keep/b"], " b") {
		t.Errorf("wrote through a link: %q", got["keep/b"])
	}
	if stored, err := Peek(ws).Changes(rec); !reflect.DeepEqual(stored, changes) {
		t.Errorf("Changes = %v, %v", stored, err)
	}
}

// randomFiles draws on few names, so that files and directories trade places.
func randomFiles(random *rand.Rand) tree.Map {
	files := tree.Map{}
	for range random.IntN(8) {
		name := []string{"a", "b", "c"}[random.IntN(3)]
		for range random.IntN(3) {
			name += []string{"/a", "/b\xe9"}[random.IntN(2)]
		}
		if kind, _ := files.Stat(name); kind != tree.Absent || slices.ContainsFunc(ancestors(name), func(dir string) bool { return files[dir].Mode != 0 }) {
			continue
		}
		data := strings.Repeat("line\r\n", random.IntN(3)*50) + "\xff\x00"[random.IntN(3):] + strings.Repeat("line\r\n", random.IntN(3)*50)
		files[name] = []tree.File{{Data: data, Mode: patch.Regular}, {Data: data, Mode: patch.Executable}, {Data: "a", Mode: patch.Symlink}}[random.IntN(3)]
	}
	return files
}

func TestUndoRestoresEveryByteAndMode(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		ws := workspace(t)
		s := open(t, ws)
		var earlier []map[string]string
		var files tree.Map
		for range 5 {
			wanted := map[string]*tree.File{"round": regular(fmt.Sprint(len(earlier)))}
			for name, file := range files {
				if wanted[name] = nil; file.Mode != patch.Symlink {
					must(t, os.Chmod(filepath.Join(ws.Root, name), fs.FileMode(file.Mode&0o700)|fs.FileMode(random.IntN(0o100))))
				}
			}
			files = randomFiles(random)
			for name, file := range files {
				wanted[name] = &file
			}
			// Undoing at once and porting again leaves the stack as one port would.
			changes, start := changesTo(t, ws, wanted), snapshot(t, ws.Root)
			must(t, s.Apply(&Record{}, changes))
			_, err := s.Undo(Undoing{})
			must(t, err)
			expect(t, ws, start, fmt.Sprint("with seed ", seed))
			must(t, s.Apply(&Record{}, changes))
			for _, change := range changesTo(t, ws, wanted) {
				if !same(change.Before, change.After) {
					t.Fatalf("seed %d: %s is %v, want %v", seed, change.Path, change.Before, change.After)
				}
			}
			earlier = append(earlier, start)
		}
		for range earlier {
			_, err := s.Undo(Undoing{})
			must(t, err)
		}
		expect(t, ws, earlier[0], fmt.Sprint("after all undos with seed ", seed))
		if _, err := s.Undo(Undoing{}); !errors.Is(err, ErrNone) {
			t.Fatalf("got %v, want ErrNone", err)
		}
	}
}

func TestApplyRefuses(t *testing.T) {
	ws, outside := workspace(t, "file", "now", "dir/file", ""), t.TempDir()
	must(t, os.Symlink(outside, ws.Root+"/out"))
	must(t, os.Symlink("dir", ws.Root+"/in"))
	original, s, x := snapshot(t, ws.Root), open(t, ws), regular("x")
	for cause, changes := range map[string][]tree.Change{
		"file changed while":  {{Path: "file", Before: regular("then"), After: x}},
		"dir/file changed":    {{Path: "dir/file", After: regular("")}},
		"in the way: out":     {{Path: "out/x", After: x}},
		"in the way: in":      {{Path: "in/x", After: x}},
		"in the way: file":    {{Path: "file/x", After: x}},
		"in the way: dir/fil": {{Path: "dir", After: x}},
		"both a file and a":   {{Path: "l", After: &tree.File{Data: outside, Mode: patch.Symlink}}, {Path: "l/x", After: x}},
		"changed twice":       {{Path: "x", After: x}, {Path: "x", After: x}},
		`".." element`:        {{Path: "../x", After: x}},
		"inside .git":         {{Path: ".git/config", After: x}},
		"mode 160000":         {{Path: "x", After: &tree.File{Mode: patch.Submodule}}},
	} {
		err := s.Apply(&Record{}, append(changes, tree.Change{Path: "fine", After: x}))
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		expect(t, ws, original, cause)
	}
	if _, err := s.Last(); !errors.Is(err, ErrNone) || len(snapshot(t, outside)) > 0 {
		t.Errorf("Last: %v; outside: %v", err, snapshot(t, outside))
	}
}

func TestUndoAndLaterEdits(t *testing.T) {
	for _, c := range []struct{ write, refused string }{
		{"edit", "edit"}, {"keep/a", "keep/a"}, {"to-dir/mine", "to-dir/mine"}, {"old", "old"}, {"new/deep/mine", ""},
	} {
		ws, changes := everyKind(t)
		s := open(t, ws)
		must(t, s.Apply(&Record{}, changes))
		gittest.Write(t, ws.Root, c.write, "mine")
		edited := snapshot(t, ws.Root)
		_, err := s.Undo(Undoing{})
		if c.refused == "" {
			if got := snapshot(t, ws.Root); err != nil || got[c.write] != edited[c.write] || got["new/deep/file"] != "" {
				t.Errorf("%s: %v, leaving %q", c.write, err, got)
			}
			continue
		}
		if refusal, ok := errors.AsType[*EditedError](err); !ok || !slices.Equal(refusal.Paths, []string{c.refused}) {
			t.Errorf("%s: %v", c.write, err)
		}
		expect(t, ws, edited, "after the refusal")
	}
}

func TestUndoAcceptsAFilePutBackByHand(t *testing.T) {
	ws, changes := everyKind(t)
	original, s := snapshot(t, ws.Root), open(t, ws)
	must(t, s.Apply(&Record{}, changes))
	gittest.Write(t, ws.Root, "edit", "old\n")
	_, err := s.Undo(Undoing{})
	must(t, err)
	expect(t, ws, original, "after undo")
}

func TestTheCurrentDirectoryStays(t *testing.T) {
	ws := workspace(t, "here/only", "")
	ws.Prefix = "here"
	must(t, open(t, ws).Apply(&Record{}, changesTo(t, ws, map[string]*tree.File{"here/only": nil})))
	if got := snapshot(t, ws.Root); len(got) != 1 || got["here"] == "" {
		t.Errorf("the tree is %q", got)
	}
}

func TestGitWorkTrees(t *testing.T) {
	origin := gittest.New(t)
	origin.Commit("files", "in/a", "1\n", "out/a", "1\n")
	r := origin.Clone("-c", "core.autocrlf=true")
	r.Git("sparse-checkout", "set", "in")
	ws, err := tree.Discover(r.Dir)
	must(t, err)
	s := open(t, ws)
	if err := s.Apply(&Record{}, changesTo(t, ws, map[string]*tree.File{"out/a": regular("2\n")})); err == nil || !strings.Contains(err.Error(), "outside the sparse checkout") {
		t.Errorf("got %v", err)
	}
	must(t, s.Apply(&Record{}, []tree.Change{{Path: "in/a", Before: regular("1\r\n"), After: regular("2\r\n")}}))
	if status := r.Git("status", "--porcelain"); status != " M in/a" {
		t.Errorf("after the port: %q", status)
	}
	_, err = s.Undo(Undoing{})
	must(t, err)
	if status := r.Git("status", "--porcelain"); status != "" {
		t.Errorf("after undo: %q", status)
	}
}

func TestALateFailureAmongManyFiles(t *testing.T) {
	ws, files := workspace(t), map[string]*tree.File{}
	for i := range 100 {
		gittest.Write(t, ws.Root, fmt.Sprint(i/2, "/", i), "old")
		files[fmt.Sprint(i/2, "/", i)] = regular("new")
	}
	original, s := snapshot(t, ws.Root), open(t, ws)
	var steps atomic.Int32
	s.tree = faulty{s.tree, func() error {
		if steps.Add(1) == 270 { // among the renames
			return fs.ErrPermission
		}
		return nil
	}}
	if err := s.Apply(&Record{}, changesTo(t, ws, files)); !errors.Is(err, fs.ErrPermission) || !strings.HasSuffix(err.Error(), "the tree is unchanged") {
		t.Errorf("got %v", err)
	}
	expect(t, ws, original, "after the failure")
}

func TestOldRecordsAreDropped(t *testing.T) {
	ws := workspace(t)
	s := open(t, ws)
	for i := range kept + 2 {
		must(t, s.Apply(&Record{From: i}, []tree.Change{{Path: fmt.Sprint(i), After: regular("")}}))
	}
	if rec, err := s.Last(); err != nil || rec.From != kept+1 || len(snapshot(t, ws.StateDir)) != 2*kept+1 {
		t.Errorf("Last = %v, %v, of %d files", rec, err, len(snapshot(t, ws.StateDir)))
	}
}

func BenchmarkApplyAndUndo(b *testing.B) {
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint(count, " files"), func(b *testing.B) {
			ws, half := workspace(b), strings.Repeat("a line of ordinary length\n", 300)
			var changes []tree.Change
			for i := range count {
				name := fmt.Sprintf("jdk/src/share/classes/java/p%03d/F%d.java", i/10, i)
				gittest.Write(b, ws.Root, name, half+half)
				changes = append(changes, tree.Change{Path: name, Before: regular(half + half), After: regular(half + "new\n" + half)})
			}
			for b.Loop() {
				s := open(b, ws)
				must(b, s.Apply(&Record{}, changes))
				_, err := s.Undo(Undoing{})
				must(b, errors.Join(err, s.Close()))
			}
		})
	}
}
