package history

import (
	"context"
	"slices"
	"strings"

	"backport/internal/git"
	"backport/internal/text"
)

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
	Ported   bool // the target has it
}

// Sequels returns the later commits that name one of the fixes.
func (t *Tracer) Sequels(ctx context.Context) (all []Sequel, err error) {
	for _, fix := range t.Fixes {
		if fix.Hash == "" {
			continue
		}
		later, err := sequels(ctx, t.Upstream, fix)
		if err != nil {
			return nil, err
		}
		for _, sequel := range later {
			if sequel.Ported, err = t.Target.Has(ctx, sequel.Commit); err != nil {
				return nil, err
			}
			all = append(all, sequel)
		}
	}
	return all, nil
}

// sequels returns, oldest first, the commits on any branch that descend from a
// fix and name it by its hash, its bug or its title.
func sequels(ctx context.Context, repo *git.Repo, fix Commit) ([]Sequel, error) {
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
				if text.IndexWord(line, name, i < hashes) >= 0 {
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
