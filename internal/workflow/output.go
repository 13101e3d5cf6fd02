package workflow

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"backport/internal/git"
	"backport/internal/quilt"
	"backport/internal/tree"
)

// WriteFile replaces a file that the user named, whole or not at all. A device,
// a pipe or a link is written to directly.
func WriteFile(name string, data []byte) error {
	mode := os.FileMode(0o666)
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(name, data, mode)
	} else if err == nil {
		mode = info.Mode()
	}
	temporary := filepath.Join(filepath.Dir(name), fmt.Sprintf(".backport-%d.tmp", os.Getpid()))
	err := os.WriteFile(temporary, data, mode)
	if err == nil {
		err = os.Rename(temporary, name)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
		return fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	return nil
}

// CheckOutput returns an error if to write a file that the user named would
// replace one of the command's inputs, or edits that are not committed.
func CheckOutput(name string, inputs []string, stdin *os.File) error {
	file, err := os.Stat(name)
	if err != nil || !file.Mode().IsRegular() || file.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to lose, and a bad name fails when it is written
	}
	for _, input := range inputs {
		if stack, err := quilt.Open(input); err == nil {
			inputs = append(slices.Clip(inputs), stack.Paths()...)
		}
	}
	isIt := func(info os.FileInfo, err error) bool { return err == nil && os.SameFile(file, info) }
	if isIt(stdin.Stat()) || slices.ContainsFunc(inputs, func(input string) bool { return isIt(os.Stat(input)) }) {
		return fmt.Errorf("%s is an input of this command; write the output to another file", name)
	}
	if gitStateOf(name) == modified {
		return fmt.Errorf("%s has edits that are not committed; commit them, or write the output to another file", name)
	}
	return nil
}

// A gitState is what git knows of a file's content.
type gitState int

const (
	untracked gitState = iota
	modified
	committed
)

func gitStateOf(name string) gitState {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return untracked
	}
	repo, err := git.Open(filepath.Dir(name))
	if err != nil {
		return untracked
	}
	run := func(args ...string) (string, error) {
		return repo.Run(context.Background(), slices.Concat([]string{"--literal-pathspecs", "--no-optional-locks"}, args, []string{"--", filepath.Base(name)})...)
	}
	// The tag is H unless git has been told not to look at the file.
	if listed, err := run("ls-files", "-v"); err != nil || !strings.HasPrefix(listed, "H ") && !strings.HasPrefix(listed, "M ") {
		return untracked
	}
	if changes, err := run("status", "--porcelain"); err != nil || changes != "" {
		return modified
	}
	return committed
}

// replacedFor is how long a file that an output replaced is kept.
const replacedFor = 30 * 24 * time.Hour

// WriteOutput is WriteFile, but first saves the file's old content if git does
// not have it. It returns where, or "".
func WriteOutput(name string, data []byte) (saved string, err error) {
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() > 0 && gitStateOf(name) != committed {
		old, err := os.ReadFile(name)
		if err == nil && !bytes.Equal(old, data) {
			saved, err = saveReplaced(filepath.Base(name), old)
		}
		if err != nil {
			return "", fmt.Errorf("cannot save the old content of %s, so delete it first: %w", name, err)
		}
	}
	return saved, WriteFile(name, data)
}

func saveReplaced(base string, data []byte) (string, error) {
	dir := filepath.Join(tree.UserStateDir(), "replaced")
	if !filepath.IsAbs(dir) {
		return "", errors.New("neither HOME nor XDG_STATE_HOME is set")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(dir) // they only take up room
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > replacedFor {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	file, err := os.CreateTemp(dir, "*-"+base)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), errors.Join(err, file.Sync(), file.Close())
}
