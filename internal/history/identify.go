package history

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backport/internal/git"
	"backport/internal/text"
	"backport/patch"
)

// pickaxe returns the newest commits up to rev that add or remove a string in
// the files, which are pathspecs.
func pickaxe(ctx context.Context, repo *git.Repo, rev, sought string, limit int, files []string) ([]string, error) {
	sought, _, _ = strings.Cut(sought[:min(len(sought), 500)], "\x00")
	out, err := repo.Run(ctx, slices.Concat([]string{
		"-c", "log.follow=false", "log", "--no-show-signature", "--no-textconv", "--no-merges", "--find-renames",
		"--encoding=UTF-8", "--format=%H", fmt.Sprint("--max-count=", limit), "-S" + sought, rev, "--",
	}, files)...)
	return strings.Fields(out), err
}

// Identify returns upstream's commit for a patch: the one that the patch names,
// or the fix for its bug, or else the one up to HEAD with the same changed lines
// in the same files. changesOf reads a commit. The error wraps ErrNotFound if
// there is none.
func Identify(ctx context.Context, upstream *git.Repo, fix *patch.Patch, changesOf func(hash string) (*patch.Patch, error)) (Commit, error) {
	if fix.Commit != "" && !fix.Mercurial {
		if c, err := Read(upstream, fix.Commit); !errors.Is(err, git.ErrUnknown) {
			return c, err
		}
	}
	if fix.Subject != "" {
		c, evidence, err := Original(ctx, upstream, "HEAD", CommitOf(fix))
		if _, ambiguous := errors.AsType[*AmbiguousError](err); evidence != BugIDAlone && !ambiguous && !errors.Is(err, ErrNotFound) {
			return c, err
		}
	}
	var path, longest string
	for _, file := range fix.Files {
		for _, line := range changedLines(file) {
			if line = text.Trim(line[1:]); len(line) > len(longest) && worth(line) > 0 {
				path, longest = file.Path(), line
			}
		}
	}
	if longest == "" {
		return Commit{}, ErrNotFound
	}
	hashes, err := pickaxe(ctx, upstream, "HEAD", longest, 20, []string{literal(path)})
	for _, hash := range hashes {
		if other, err := changesOf(hash); err == nil && slices.Equal(allChanges(fix), allChanges(other)) {
			return Read(upstream, hash)
		}
	}
	return Commit{}, errors.Join(err, ErrNotFound)
}

func changedLines(file *patch.File) (lines []string) {
	for _, hunk := range file.Hunks {
		for _, line := range hunk.Lines {
			if line.Kind != patch.Context {
				lines = append(lines, string(line.Kind)+text.Chomp(line.Text))
			}
		}
	}
	return lines
}

// Fingerprint returns a value that two patches share if they add and remove the
// same lines in the same files, or "" for one that changes no line.
func Fingerprint(p *patch.Patch) string {
	changes := allChanges(p)
	if changes == nil {
		return ""
	}
	for _, file := range p.Files {
		if file.Binary != nil {
			changes = append(changes, file.Path(), file.NewID)
		}
	}
	sum := sha256.Sum256([]byte(strings.Join(changes, "\x00")))
	return string(sum[:])
}

// allChanges returns the net number of each line that a patch adds to each
// file, which is the same however a diff program has cut the hunks.
func allChanges(p *patch.Patch) (changes []string) {
	net := map[string]int{}
	for _, file := range p.Files {
		for _, line := range changedLines(file) {
			net[file.Path()+"\x00"+line[1:]] += map[patch.Kind]int{patch.Added: 1, patch.Removed: -1}[patch.Kind(line[0])]
		}
	}
	for line, n := range net {
		if n != 0 {
			changes = append(changes, fmt.Sprint(line, "\x00", n))
		}
	}
	slices.Sort(changes)
	return changes
}
