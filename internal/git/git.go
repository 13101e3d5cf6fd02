// Package git reads a repository: go-git decodes the objects, one long-lived
// "git cat-file --batch" fetches them, and the git program does the rest.
// go-git's own storage is slow on large repositories and cannot open them all.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// ErrNoGit means that the git program is needed and cannot be found.
var ErrNoGit = errors.New("git is not on PATH; it is needed to read a repository")

// A Repo is a git repository. It is safe for concurrent use.
type Repo struct {
	dir     string
	batch   batch
	trees   treeCache
	fullIDs sync.Map // by their starts, in a SHA-256 repository
	// Progress, if set, is told how far a long read is.
	Progress func(stage string, done, total int)
}

// Open returns the repository at or above dir. It starts no process, so a
// directory that is no repository is an error only when it is first read.
func Open(dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the repository: %w", err)
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("cannot open the repository: %s is not a directory", dir)
	}
	return &Repo{dir: dir}, nil
}

// Dir returns the directory that the repository was opened at.
func (r *Repo) Dir() string { return r.dir }

// Close ends the process that reads objects, if one was started.
func (r *Repo) Close() error {
	r.batch.Lock()
	defer r.batch.Unlock()
	r.batch.stop()
	return nil
}

// Run runs git in the repository and returns its output untrimmed. If git
// fails, the error holds its message and wraps the *exec.ExitError. Pass a
// user's revision through Resolve first, and paths after "--".
func (r *Repo) Run(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, nil, args...)
}

func (r *Repo) run(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd := r.Command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		return stdout.String(), r.failure(err, stderr.String())
	}
	return stdout.String(), nil
}

// Command prepares git for a caller that needs its input or terminal.
func (r *Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.dir
	cmd.Env = Environ(cmd)
	return cmd
}

// Environ returns an environment in which cmd works on the repository of its
// own directory.
func Environ(cmd *exec.Cmd) []string { return slices.DeleteFunc(cmd.Environ(), redirectsGit) }

// redirectsGit reports whether an environment entry would send git to another
// repository than the one opened, as happens inside a hook.
func redirectsGit(entry string) bool {
	switch name, _, _ := strings.Cut(entry, "="); name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY":
		return true
	}
	return false
}

type commandError struct {
	dir, message string
	cause        error
}

func (e *commandError) Error() string { return "git in " + e.dir + ": " + e.message }
func (e *commandError) Unwrap() error { return e.cause }

func (r *Repo) failure(err error, stderr string) error {
	if errors.Is(err, exec.ErrNotFound) {
		return ErrNoGit
	}
	message := strings.TrimPrefix(strings.TrimSpace(stderr), "fatal: ")
	if message == "" {
		message = err.Error()
	}
	return &commandError{r.dir, message, err}
}
