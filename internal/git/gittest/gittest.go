// Package gittest makes git repositories for tests.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"backport/internal/git"
)

// A Repo is a repository in a temporary directory. Its methods end the test if
// they fail.
type Repo struct {
	Dir string
	// Now dates the next commit, and moves on a minute with each.
	Now time.Time
	t   testing.TB
}

// New makes an empty repository on branch main, and shields the rest of the
// test from the user's git configuration. The test is skipped if git does not
// know one of the options for "git init".
func New(t testing.TB, options ...string) *Repo {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		t.Setenv("GIT_"+role+"_NAME", "Upstream Dev")
		t.Setenv("GIT_"+role+"_EMAIL", "dev@example.invalid")
	}
	r := &Repo{TempDir(t), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), t}
	if out, err := r.run(append([]string{"init", "-b", "main"}, options...)); strings.Contains(out, "unknown option") {
		t.Skipf("this git lacks %v", options)
	} else if err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	return r
}

// TempDir is t.TempDir with no symbolic link in its path.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// At returns the repository or work tree in another directory.
func (r *Repo) At(dir string) *Repo { return &Repo{dir, r.Now, r.t} }

// Clone returns a clone made with these options, as if from a server.
func (r *Repo) Clone(options ...string) *Repo {
	r.t.Helper()
	dir := TempDir(r.t)
	r.Git("config", "uploadpack.allowFilter", "true")
	r.Git(append([]string{"clone", "file://" + filepath.ToSlash(r.Dir), dir}, options...)...)
	return r.At(dir)
}

// Git runs git, and returns its output without the final line feed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.run(args)
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSuffix(out, "\n")
}

func (r *Repo) run(args []string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "protocol.file.allow=always", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = r.Dir
	date := fmt.Sprintf("_DATE=%d +0000", r.Now.Unix())
	cmd.Env = append(git.Environ(cmd), "GIT_AUTHOR"+date, "GIT_COMMITTER"+date)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// Write writes files, given as path, content, path, content and so on.
func (r *Repo) Write(files ...string) {
	r.t.Helper()
	Write(r.t, r.Dir, files...)
}

// Write is Repo.Write for any directory.
func Write(t testing.TB, dir string, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// Commit writes files, commits the whole work tree and returns the hash.
func (r *Repo) Commit(message string, files ...string) string {
	r.t.Helper()
	r.Write(files...)
	r.Git("add", "-A")
	r.Git("commit", "--allow-empty", "-m", message)
	r.Now = r.Now.Add(time.Minute)
	return r.Git("rev-parse", "HEAD")
}

// Open opens the repository until the test ends.
func (r *Repo) Open() *git.Repo {
	r.t.Helper()
	repo, err := git.Open(r.Dir)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = repo.Close() })
	return repo
}
