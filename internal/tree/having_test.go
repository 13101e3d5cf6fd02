package tree_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"backport/internal/git/gittest"
	"backport/internal/index"
	"backport/internal/lang"
	"backport/internal/tree"
	"backport/patch"
)

const priced = "int price;\n"

// shop has "price" in the code of two C files, and elsewhere in ways that do not count.
var shop = tree.Map{
	"src/cart.c":     {Data: priced, Mode: patch.Regular},
	"src-old/till.h": {Data: "int total(int price);\n", Mode: patch.Regular},
	"src/quoted.c":   {Data: "char *s = \"price\"; /* price */ int prices;\n", Mode: patch.Regular},
	"src/Cart.java":  {Data: priced, Mode: patch.Regular},
	"src/link.c":     {Data: "price", Mode: patch.Symlink},
	"notes.txt":      {Data: priced, Mode: patch.Regular},
}

func writeShop(t *testing.T, dir string) {
	for name, file := range shop {
		if file.Mode != patch.Symlink {
			gittest.Write(t, dir, name, file.Data)
		}
	}
	must(t, os.Symlink(shop["src/link.c"].Data, filepath.Join(dir, "src", "link.c")))
}

// useIndex stands in for a new process whose cache is in dir.
func useIndex(t *testing.T, dir string) {
	shared, fresh := index.Shared, index.New(dir)
	index.Shared = func() *index.Index { return fresh }
	t.Cleanup(func() { index.Shared = shared })
}

func workTree(r *gittest.Repo) *tree.Disk {
	disk := tree.Dir(r.Dir)
	disk.Repo = r.Open()
	return disk
}

func expectPriceIn(t *testing.T, files tree.Tree, want ...string) {
	t.Helper()
	if got, err := files.Having(lang.C, lang.Terms("word.c", "price")[0], lang.All); err != nil || !slices.Equal(got, want) {
		t.Errorf("Having = %q, %v; want %q", got, err, want)
	}
}

func TestEveryTreeAgreesOnHaving(t *testing.T) {
	useIndex(t, "")
	plain, committed, unborn := t.TempDir(), gittest.New(t), gittest.New(t)
	for _, dir := range []string{plain, committed.Dir, unborn.Dir} {
		writeShop(t, dir)
	}
	committed.Commit("shop")
	var changes []tree.Change
	for name, file := range shop {
		changes = append(changes, tree.Change{Path: name, After: &file})
	}
	for name, files := range map[string]tree.Tree{
		"map":       shop,
		"overlay":   tree.Overlay(tree.Map{}, changes),
		"directory": tree.Dir(plain),
		"no commit": workTree(unborn),
		"work tree": workTree(committed),
		"revision":  revision(t, committed.Open(), "HEAD"),
	} {
		t.Run(name, func(t *testing.T) {
			expectPriceIn(t, files, "src-old/till.h", "src/cart.c")
			expectPriceIn(t, tree.Sub(files, "src"), "cart.c")
			expectPriceIn(t, tree.Overlay(files, []tree.Change{
				{Path: "src/cart.c"},
				{Path: "src-old/till.h", After: &tree.File{Data: "int cost;\n"}},
				{Path: "src/quoted.c", After: &tree.File{Data: priced}},
				{Path: "new.c", After: &tree.File{Data: priced}},
			}), "new.c", "src/quoted.c")
		})
	}
}

func TestHavingGoesByTheDiskNotTheCommit(t *testing.T) {
	useIndex(t, "")
	r := gittest.New(t)
	r.Commit("first", ".gitignore", "build/\n", "kept.c", priced, "deleted.c", priced, "moved.c", priced, "loses.c", priced, "gains.c", "int n;\n")
	r.Git("mv", "moved.c", "renamed.c")
	must(t, os.Remove(filepath.Join(r.Dir, "deleted.c")))
	r.Write("loses.c", "int n;\n", "gains.c", priced, "new dir/untracked.c", priced, "build/ignored.c", priced)
	expectPriceIn(t, workTree(r), "gains.c", "kept.c", "new dir/untracked.c", "renamed.c")
	expectPriceIn(t, revision(t, r.Open(), "HEAD"), "deleted.c", "kept.c", "loses.c", "moved.c")
}

func TestHavingIsTheSameWithAnyCache(t *testing.T) {
	const fillers = 60 // enough to be worth caching
	r, cache := gittest.New(t), filepath.Join(t.TempDir(), "index")
	writeShop(t, r.Dir)
	for i := range fillers {
		r.Write(fmt.Sprintf("fill/%d.c", i), fmt.Sprintf("int n%d;\n", i))
	}
	r.Commit("shop")
	const all = fillers + 3
	for _, step := range []struct {
		name    string
		prepare func()
		reads   int
	}{
		{"cold", func() {}, all},
		{"warm", func() {}, 0},
		{"next commit", func() { r.Commit("edit", "fill/0.c", "int m;\n") }, 1},
		{"garbage", func() { gittest.Write(t, cache, "log", "not a record") }, all},
		{"deleted", func() { must(t, os.RemoveAll(cache)) }, all},
		{"unwritable", func() { must(t, os.RemoveAll(cache)); must(t, os.WriteFile(cache, nil, 0o600)) }, all},
	} {
		step.prepare()
		t.Run(step.name, func(t *testing.T) {
			useIndex(t, cache)
			disk, reads := workTree(r), 0
			disk.Repo.Progress = func(string, int, int) { reads++ }
			expectPriceIn(t, disk, "src-old/till.h", "src/cart.c")
			if reads != step.reads {
				t.Errorf("read %d blobs, want %d", reads, step.reads)
			}
		})
	}
}
