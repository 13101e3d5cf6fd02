package history

import (
	"context"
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
		"--format=%H", fmt.Sprint("--max-count=", limit), "-S" + sought, rev, "--",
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
		c, evidence, err := Original(ctx, upstream, "HEAD", Commit{Hash: fix.Commit, Author: fix.Author, Authored: fix.Date, Subject: fix.Subject, Body: fix.Body})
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

// A Relation is what a later commit says of a fix.
type Relation string

// The relations, gravest first.
const (
	BacksOut Relation = "backs-out"
	Repairs  Relation = "repairs"
	Mentions Relation = "mentions"
)

// A Sequel is a later commit that names a fix.
type Sequel struct {
	Commit   Commit
	Relation Relation
	Ported   bool // the target has it; for the caller to set
}

// Sequels returns, oldest first, the commits on any branch that descend from a
// fix and name it by its hash, its bug or its title.
func Sequels(ctx context.Context, repo *git.Repo, fix Commit) ([]Sequel, error) {
	const fewestDigits = 7
	var names []string
	for _, hash := range append(origins(fix.Body), fix.Hash) {
		names = append(names, hash[:fewestDigits])
	}
	hashes, title := len(names), fix.Subject
	for _, id := range BugIDs(fix.Message()) {
		names, title = append(names, id), strings.TrimSpace(strings.TrimPrefix(title, id+":"))
	}
	options := []string{"--no-merges", "--ancestry-path", "--reverse", "--fixed-strings", "--grep=" + title, "--branches", "--remotes"}
	for _, name := range names {
		options = append(options, "--grep="+name)
	}
	commits, err := list(ctx, repo, options, "HEAD", "^"+fix.Hash)
	var sequels []Sequel
	for _, c := range commits {
		subject := strings.ToLower(strings.Replace(c.Subject, title, "", 1))
		undoes := hasAny(subject, "backout", "back out", "backed out", "revert") && !hasAny(subject, "redo", "reapply")
		named := title != "" && undoes && strings.Contains(c.Subject, title)
		relation := Mentions
		for line := range strings.Lines(c.Message()) {
			for i, name := range names {
				if mentions(line, name, i < hashes) {
					named, line = true, strings.ToLower(strings.Replace(line, title, "", 1))
					undoes = undoes || hasAny(line, "this reverts commit", "backed out changeset")
					if hasAny(line, "fix", "after", "since", "broke", "break", "regress", "caused", "incomplete", "follow", "fail", "redo") {
						relation = Repairs
					}
				}
			}
		}
		if undoes {
			relation = BacksOut
		}
		if named && c.Subject != fix.Subject {
			sequels = append(sequels, Sequel{Commit: c, Relation: relation})
		}
	}
	return sequels, err
}

func hasAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// mentions reports whether name is in s as a whole word, or opens a word.
func mentions(s, name string, opening bool) bool {
	for from := 0; ; from++ {
		i := strings.Index(s[from:], name)
		if i < 0 {
			return false
		}
		from += i
		if end := from + len(name); (from == 0 || !text.IsWordByte(s[from-1])) && (opening || end == len(s) || !text.IsWordByte(s[end])) {
			return true
		}
	}
}

// HasWord reports whether name is in s as a whole word.
func HasWord(s, name string) bool { return mentions(s, name, false) }
