package tree_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"backport/internal/git"
	"backport/internal/git/gittest"
	"backport/internal/tree"
	"backport/patch"
)

var sample = tree.Map{
	"a.txt":         {Data: "top\n", Mode: patch.Regular},
	"a/a.txt":       {Data: "caf\xe9\r\n", Mode: patch.Regular},
	"a/b/a.txt":     {Data: "", Mode: patch.Regular},
	"a/run":         {Data: "#!/bin/sh\n", Mode: patch.Executable},
	"a-b/odd\tname": {Data: "x", Mode: patch.Regular},
	"link":          {Data: "a", Mode: patch.Symlink},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeSample(t *testing.T, dir string) {
	for name, file := range sample {
		if file.Mode == patch.Symlink {
			must(t, os.Symlink(file.Data, filepath.Join(dir, name)))
			continue
		}
		gittest.Write(t, dir, name, file.Data)
		must(t, os.Chmod(filepath.Join(dir, name), os.FileMode(file.Mode&0o777)))
	}
}

// sampleRepo has the sample at HEAD, after a commit with other files.
func sampleRepo(t *testing.T, options ...string) *gittest.Repo {
	r := gittest.New(t, options...)
	r.Commit("earlier", "gone/a.txt", "1\n", "a/run", "2\n")
	r.Git("rm", "-r", "gone")
	writeSample(t, r.Dir)
	r.Commit("sample")
	return r
}

func revision(t *testing.T, repo *git.Repo, rev string) tree.Tree {
	t.Helper()
	tr, err := tree.Revision(repo, rev)
	must(t, err)
	return tr
}

func expectSample(t *testing.T, got tree.Tree) {
	t.Helper()
	kinds := map[string]tree.Kind{
		".": tree.Directory, "a": tree.Directory, "a/b": tree.Directory, "link": tree.Link,
		"a.txt": tree.Regular, "a/a.txt": tree.Regular, "a/b/a.txt": tree.Regular, "a/run": tree.Regular, "a-b/odd\tname": tree.Regular,
		"link/a.txt": tree.Absent, "a.txt/x": tree.Absent, "gone/a.txt": tree.Absent, ".git/HEAD": tree.Absent, "a/../a.txt": tree.Absent, "": tree.Absent,
	}
	for name, want := range kinds {
		if kind, err := got.Stat(name); kind != want || err != nil {
			t.Errorf("Stat(%q) = %v, %v; want %v", name, kind, err, want)
		}
		wantFile, exists := sample[name]
		if file, err := got.Read(name); err != nil || (file != nil) != exists || exists && *file != wantFile {
			t.Errorf("Read(%q) = %v, %v", name, file, err)
		}
	}
	for dir, want := range map[string][]string{".": {"a.txt", "link"}, "a": {"a/a.txt", "a/run"}, "link": nil, "a.txt": nil, "none": nil} {
		if paths, err := got.List(dir); !slices.Equal(paths, want) || err != nil {
			t.Errorf("List(%q) = %q, %v; want %q", dir, paths, err, want)
		}
	}
	for base, want := range map[string][]string{"a.txt": {"a.txt", "a/a.txt", "a/b/a.txt"}, "link": {"link"}, "b": nil, "HEAD": nil} {
		if paths, err := got.Named(base); !slices.Equal(paths, want) || err != nil {
			t.Errorf("Named(%q) = %q, %v; want %q", base, paths, err, want)
		}
	}
}

func TestMap(t *testing.T) { expectSample(t, sample) }

func TestOverlay(t *testing.T) {
	old := tree.File{Data: "old", Mode: patch.Regular}
	changes := []tree.Change{{Path: "gone/a.txt", After: &old}, {Path: "gone/a.txt"}, {Path: "a"}, {Path: "link/a.txt"}}
	for name, file := range sample {
		changes = append(changes, tree.Change{Path: name, After: &file})
	}
	expectSample(t, tree.Overlay(tree.Map{"a.txt": old, "a": old, "link/a.txt": old, "gone/a.txt": old}, changes))
	expectSample(t, tree.Overlay(sample, nil))
}

func TestPlainDirectoryNeedsNoGit(t *testing.T) {
	dir := t.TempDir()
	writeSample(t, dir)
	gittest.Write(t, dir, ".hg/a.txt", "", "a/.hg/HEAD", "")
	t.Setenv("PATH", t.TempDir())
	expectSample(t, tree.Dir(dir))
}

func TestWorkTreeWithoutGitOnPath(t *testing.T) {
	r := sampleRepo(t)
	t.Setenv("PATH", t.TempDir())
	expectSample(t, tree.Dir(r.Dir))
}

func TestKindsOfRepository(t *testing.T) {
	sparse := func(option string) func(*testing.T) *gittest.Repo {
		return func(t *testing.T) *gittest.Repo {
			r := sampleRepo(t)
			r.Git("sparse-checkout", "set", "--cone", option, "a-b")
			if err := tree.Dir(r.Dir).CheckPresent("a/run"); err == nil || !strings.Contains(err.Error(), "sparse-checkout add a") {
				t.Errorf("CheckPresent = %v", err)
			}
			return r
		}
	}
	for name, build := range map[string]func(*testing.T) *gittest.Repo{
		"ordinary":     func(t *testing.T) *gittest.Repo { return sampleRepo(t) },
		"reftable":     func(t *testing.T) *gittest.Repo { return sampleRepo(t, "--ref-format=reftable") },
		"shallow":      func(t *testing.T) *gittest.Repo { return sampleRepo(t).Clone("--depth=1") },
		"partial":      func(t *testing.T) *gittest.Repo { return sampleRepo(t).Clone("--filter=blob:none") },
		"sparse":       sparse("--no-sparse-index"),
		"sparse index": sparse("--sparse-index"),
		"alternates": func(t *testing.T) *gittest.Repo {
			r := sampleRepo(t)
			return r.Clone("--reference", r.Dir)
		},
		"linked": func(t *testing.T) *gittest.Repo {
			r, dir := sampleRepo(t), gittest.TempDir(t)
			r.Git("worktree", "add", "--detach", dir)
			return r.At(dir)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := build(t)
			expectSample(t, tree.Dir(r.Dir))
			expectSample(t, revision(t, r.Open(), "HEAD"))
			ws, err := tree.Discover(filepath.Join(r.Dir, "a-b"))
			want := tree.Workspace{Root: r.Dir, Prefix: "a-b", VCS: tree.Git, StateDir: filepath.Join(r.Git("rev-parse", "--absolute-git-dir"), "backport")}
			if ws != want {
				t.Errorf("Discover = %+v, %v; want %+v", ws, err, want)
			}
		})
	}
}

func TestRevisionsShareNamesButNotFiles(t *testing.T) {
	repo := sampleRepo(t).Open()
	for range 2 {
		if paths, err := revision(t, repo, "HEAD^").Named("a.txt"); !slices.Equal(paths, []string{"gone/a.txt"}) {
			t.Errorf("Named = %q, %v", paths, err)
		}
		expectSample(t, revision(t, repo, "HEAD"))
	}
}

func TestSHA256(t *testing.T) {
	r := sampleRepo(t, "--object-format=sha256")
	expectSample(t, tree.Dir(r.Dir))
	if hash, err := r.Open().Resolve("HEAD"); len(hash) != 64 {
		t.Errorf("Resolve = %q, %v", hash, err)
	}
	expectSample(t, revision(t, r.Open(), "HEAD"))
}

func TestMissingBlobMattersOnlyWhenRead(t *testing.T) {
	origin := sampleRepo(t)
	partial := origin.Clone("--filter=blob:none", "--bare")
	id := origin.Git("rev-parse", "HEAD:a/run")
	must(t, os.Remove(filepath.Join(origin.Dir, ".git", "objects", id[:2], id[2:])))
	partial.Git("remote", "set-url", "origin", t.TempDir())
	for _, r := range []*gittest.Repo{origin, partial} {
		head := revision(t, r.Open(), "HEAD")
		if _, err := head.Read("a/run"); !errors.Is(err, git.ErrMissing) || !strings.Contains(err.Error(), "a/run") {
			t.Errorf("Read: %v", err)
		}
		if paths, err := head.Named("run"); len(paths) != 1 {
			t.Errorf("Named = %q, %v", paths, err)
		}
	}
}

func TestSubmodules(t *testing.T) {
	r := gittest.New(t)
	r.Git("submodule", "add", sampleRepo(t).Dir, "lib")
	r.Commit("add a submodule")
	disk := tree.Dir(r.Dir)
	if file, err := disk.Read("lib/a.txt"); file == nil || *file != sample["a.txt"] {
		t.Errorf("Read = %v, %v", file, err)
	}
	if paths, err := disk.Named("run"); !slices.Equal(paths, []string{"lib/a/run"}) {
		t.Errorf("Named = %q, %v", paths, err)
	}
	if ws, err := tree.Discover(filepath.Join(r.Dir, "lib")); ws.StateDir != filepath.Join(r.Dir, ".git", "modules", "lib", "backport") {
		t.Errorf("Discover = %+v, %v", ws, err)
	}
	for _, lacking := range []tree.Tree{revision(t, r.Open(), "HEAD"), tree.Dir(r.Clone().Dir), tree.Dir(r.Clone("-c", "submodule.active=.").Dir)} {
		if _, err := lacking.Read("lib/a.txt"); !errors.Is(err, tree.ErrSubmodule) {
			t.Errorf("Read in %T: %v", lacking, err)
		}
	}
}

func TestDiscover(t *testing.T) {
	top, state := gittest.TempDir(t), gittest.TempDir(t)
	t.Setenv("XDG_STATE_HOME", state)
	gittest.Write(t, top, "home/.hg/x", "", "home/src/8u/.hg/x", "", "home/src/8u/jdk/.hg/x", "", "home/src/8u/jdk/src/x", "",
		"one/x", "", "one/.git/stray", "", "two/x", "", "moved/.git", "gitdir: ../nowhere\n")
	discover := func(dir string) tree.Workspace {
		ws, err := tree.Discover(dir)
		must(t, err)
		return ws
	}
	forest := filepath.Join(top, "home", "src", "8u")
	if ws := discover(forest + "/jdk/src"); ws != (tree.Workspace{Root: forest, Prefix: "jdk/src", VCS: tree.Mercurial, StateDir: filepath.Join(forest, ".hg", "backport")}) {
		t.Errorf("forest: %+v", ws)
	}
	must(t, os.Symlink("one", top+"/alias"))
	one := discover(top + "/one")
	if one.VCS != tree.Plain || !strings.HasPrefix(one.StateDir, state) || one.StateDir == discover(top+"/two").StateDir || one != discover(top+"/alias") {
		t.Errorf("plain: %+v", one)
	}
	if ws := discover(gittest.New(t, "--bare").Dir); !ws.Bare || ws.VCS != tree.Git {
		t.Errorf("bare: %+v", ws)
	}
	for _, dir := range []string{"moved", "nowhere", "one/x"} {
		if ws, err := tree.Discover(filepath.Join(top, dir)); err == nil {
			t.Errorf("%s: %+v", dir, ws)
		}
	}
}

func TestCheckPath(t *testing.T) {
	for _, path := range []string{"a", "a/b.c", ".gitignore", ".hgtags", "a..b", "x.git/y", ".github/ci", "caf\xe9"} {
		if err := tree.CheckPath(path); err != nil {
			t.Error(err)
		}
	}
	for _, path := range []string{
		"", ".", "/a", "../a", "a/../b", "a//b", "a/", "a\x00", `a\..\..\b`, ".git", "a/.GIT/b", ".Hg/hgrc",
		".git./x", ".git /x", "GIT~1/x", "hg~1/x", ".git::$INDEX_ALLOCATION/x", ".g\u200cit/x", `a\.git\b`,
	} {
		if tree.CheckPath(path) == nil {
			t.Errorf("%q passes", path)
		}
	}
}
