package record

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"backport/internal/git/gittest"
	"backport/internal/tree"
	"backport/patch"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func regular(data string) *tree.File { return &tree.File{Data: data, Mode: patch.Regular} }

func workspace(t testing.TB, files ...string) tree.Workspace {
	ws := tree.Workspace{Root: t.TempDir(), VCS: tree.Plain, StateDir: filepath.Join(t.TempDir(), "state")}
	gittest.Write(t, ws.Root, files...)
	return ws
}

func open(t testing.TB, ws tree.Workspace) *Store {
	t.Helper()
	s, err := Open(ws)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// changesTo returns the changes that give these files; nil deletes one.
func changesTo(t testing.TB, ws tree.Workspace, files map[string]*tree.File) []tree.Change {
	var changes []tree.Change
	for _, name := range slices.Sorted(maps.Keys(files)) {
		current, err := tree.Dir(ws.Root).Read(name)
		must(t, err)
		changes = append(changes, tree.Change{Path: name, Before: current, After: files[name]})
	}
	return changes
}

// snapshot describes everything below root: kind, permissions and content.
func snapshot(t testing.TB, root string) map[string]string {
	found := map[string]string{}
	must(t, filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == root {
			return err
		}
		info, err := entry.Info()
		must(t, err)
		var data []byte
		if info.Mode().IsRegular() {
			data, err = os.ReadFile(name)
		} else if !info.IsDir() {
			var target string
			target, err = os.Readlink(name)
			data = []byte(target)
		}
		found[filepath.ToSlash(name[len(root)+1:])] = fmt.Sprintf("%v %s", info.Mode(), data)
		return err
	}))
	return found
}

func expect(t testing.TB, ws tree.Workspace, want map[string]string, when string) {
	t.Helper()
	if got := snapshot(t, ws.Root); !maps.Equal(got, want) {
		t.Fatalf("%s, the tree is\n%q\nwant\n%q", when, got, want)
	}
}

// everyKind returns a tree, and changes to it of every kind.
func everyKind(t testing.TB) (tree.Workspace, []tree.Change) {
	ws := workspace(t, "edit", "old\n", "run", "sh\n", "keep/a", "a", "keep/b", "b", "old/deep/only", "x", "to-dir", "f", "to-file/in", "d", "to-link", "l")
	must(t, os.Symlink("keep", ws.Root+"/link"))
	must(t, os.Mkdir(ws.Root+"/to-file/empty", 0o700))
	for name, perm := range map[string]fs.FileMode{"edit": 0o600, "run": 0o640, "old/deep": 0o750, "old/deep/only": 0o444} {
		must(t, os.Chmod(filepath.Join(ws.Root, name), perm))
	}
	return ws, changesTo(t, ws, map[string]*tree.File{
		"edit": regular("new\xff\n"), "run": {Data: "sh\n", Mode: patch.Executable}, "keep/a": nil, "old/deep/only": nil,
		"to-dir": nil, "to-dir/in": regular("f"), "to-file/in": nil, "to-file": regular(""), "new/deep/file": regular("n"),
		"to-link": {Data: "edit", Mode: patch.Symlink}, "link": nil, "link/b": regular("not keep/b"),
	})
}
