package git_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"backport/internal/git"
	"backport/internal/git/gittest"
)

func TestResolve(t *testing.T) {
	r := gittest.New(t)
	first := r.Commit("first", "a", "1\n")
	r.Git("tag", "-a", "-m", "release", "v1")
	second := r.Commit("second", "a", "2\n")
	repo := r.Open()
	// These kill cat-file, which must start again for the rest.
	for _, rev := range []string{"HEAD@{upstream}", "HEAD@{99}"} {
		if hash, err := repo.Resolve(rev); err == nil || !strings.Contains(err.Error(), rev) {
			t.Errorf("Resolve(%q) = %q, %v", rev, hash, err)
		}
	}
	for rev, want := range map[string]string{"HEAD": second, "HEAD^": first, "v1": first, "HEAD@{1}": first, ":/first": first, second[:7]: second} {
		if got, err := repo.Resolve(rev); got != want {
			t.Errorf("Resolve(%q) = %q, %v; want %q", rev, got, err, want)
		}
	}
	for _, rev := range []string{"", "nowhere", "--all", "HEAD\nHEAD", "HEAD:a", "HEAD~9", "a blob 5", "HEAD^..HEAD"} {
		if hash, err := repo.Resolve(rev); !errors.Is(err, git.ErrUnknown) {
			t.Errorf("Resolve(%q) = %q, %v; want ErrUnknown", rev, hash, err)
		}
	}
}

func TestAmbiguousHash(t *testing.T) {
	r := gittest.New(t)
	empty := r.Git("write-tree")
	seen := map[string]string{}
	for i := 0; ; i++ {
		commit := fmt.Sprintf("tree %s\nauthor A <a@example.invalid> 1 +0000\ncommitter A <a@example.invalid> 1 +0000\n\n%d\n", empty, i)
		prefix := plumbing.ComputeHash(plumbing.CommitObject, []byte(commit)).String()[:4]
		if seen[prefix] == "" {
			seen[prefix] = commit
			continue
		}
		r.Write("x", commit, "y", seen[prefix])
		r.Git("hash-object", "-t", "commit", "-w", "x", "y")
		if _, err := r.Open().Resolve(prefix); !errors.Is(err, git.ErrAmbiguous) {
			t.Errorf("got %v, want ErrAmbiguous", err)
		}
		return
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	r := gittest.New(t)
	if _, err := r.Open().Run(t.Context(), "rev-parse", "--verify", "nowhere"); err == nil || !strings.Contains(err.Error(), r.Dir) {
		t.Errorf("failed command: %v", err)
	}
	t.Setenv("LC_ALL", "C")
	if _, err := r.At(t.TempDir()).Open().Resolve("HEAD"); err == nil || !strings.Contains(err.Error(), "not a git repository") {
		t.Errorf("no repository: %v", err)
	}
	if _, err := git.Open(r.Dir + "/nowhere"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("no directory: %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := r.Open().Resolve("HEAD"); !errors.Is(err, git.ErrNoGit) {
		t.Errorf("no git: %v", err)
	}
}

func TestHookEnvironmentDoesNotRedirect(t *testing.T) {
	r, other := gittest.New(t), gittest.New(t)
	want := r.Commit("here")
	other.Commit("there")
	t.Setenv("GIT_DIR", other.Dir+"/.git")
	if got, err := r.Open().Resolve("HEAD"); got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestConcurrentReads(t *testing.T) {
	r := gittest.New(t)
	var files []string
	for i := range 8 {
		files = append(files, fmt.Sprint(i), strings.Repeat(fmt.Sprint(i), 20_000*i))
	}
	r.Commit("files", files...)
	repo := r.Open()
	var group sync.WaitGroup
	for i := 0; i < len(files); i += 2 {
		group.Go(func() {
			id := plumbing.ComputeHash(plumbing.BlobObject, []byte(files[i+1])).String()
			for range 10 {
				if got, err := repo.Blob(id); err != nil || got != files[i+1] {
					t.Errorf("blob %s: %d bytes, %v", files[i], len(got), err)
				}
			}
		})
	}
	group.Wait()
}
