package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"backport/internal/git"
)

// A Tracer finds the upstream commits that a fix builds on and a target lacks.
// It is safe for concurrent use.
type Tracer struct {
	Upstream *git.Repo
	Target   *Branch
	Fixes    []Commit // those that are being ported, and so are no answer

	blames sync.Map // a *blamed for each version
	line   struct {
		sync.Once
		index *Index
		err   error
	}
}

// A Role is what a commit did that a fix relies on.
type Role string

// The roles.
const (
	Created     Role = "created"     // the file
	Wrote       Role = "wrote"       // lines that a hunk expects
	Removed     Role = "removed"     // lines that the target has in a hunk's way
	Changed     Role = "changed"     // a binary file
	Introduced  Role = "introduced"  // a name
	Reformatted Role = "reformatted" // only the spacing of lines that a hunk expects
)

// A Cause is a commit that may have to be backported first.
type Cause struct {
	Commit Commit
	Role   Role
	Lines  int     // how many of the lines in question are its work
	Weight float64 // greater for more lines, nearer to the change
	// Sweeping marks reformatting, and edits to very many files at once. It is
	// usually easier to adapt a fix to those than to backport them.
	Sweeping bool
	Never    string // the team's reason for not taking it
}

// isAwkward reports whether it is worth looking through a cause for another.
func (c Cause) isAwkward() bool { return c.Sweeping || c.Never != "" }

// sweepingFiles is the number of files past which an edit is a mass change.
const sweepingFiles = 100

// cause describes a commit's part. It returns nil if the commit is nothing to
// backport: the target has it, or history starts with it.
func (t *Tracer) cause(ctx context.Context, hash string, role Role) (*Cause, error) {
	c, err := Read(t.Upstream, hash)
	if err != nil || len(c.Parents) != 1 || t.isFix(hash) {
		return nil, err
	}
	if has, err := t.Target.Has(ctx, c); has || err != nil {
		return nil, err
	}
	cause := &Cause{Commit: c, Role: role, Sweeping: role == Reformatted, Never: t.Target.Decisions.Of(c).Never()}
	if role == Wrote || role == Removed {
		edited, err := t.Upstream.Run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--diff-filter=M", hash)
		if err != nil {
			return nil, err
		}
		cause.Sweeping = strings.Count(edited, "\x00") > sweepingFiles
	}
	return cause, nil
}

func (t *Tracer) isFix(hash string) bool {
	return slices.ContainsFunc(t.Fixes, func(fix Commit) bool { return fix.Hash == hash })
}

// Rank adds up the causes of each commit, and returns them best first: by
// weight, but awkward ones last, and of equals the older first.
func Rank(causes []Cause) []Cause {
	var ranked []Cause
	for _, cause := range causes {
		i := slices.IndexFunc(ranked, func(c Cause) bool { return c.Commit.Hash == cause.Commit.Hash })
		if i < 0 {
			ranked = append(ranked, cause)
			continue
		}
		sum := &ranked[i]
		if sum.Sweeping && !cause.Sweeping || cause.Role == Created {
			sum.Role, sum.Sweeping = cause.Role, false
		}
		sum.Lines, sum.Weight = sum.Lines+cause.Lines, sum.Weight+cause.Weight
	}
	slices.SortFunc(ranked, func(a, b Cause) int {
		if a.isAwkward() && !b.isAwkward() {
			return 1
		} else if b.isAwkward() && !a.isAwkward() {
			return -1
		}
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), a.Commit.Time.Compare(b.Commit.Time), cmp.Compare(a.Commit.Hash, b.Commit.Hash))
	})
	return ranked
}

// Binary returns the latest changes to a file up to base that the target lacks.
func (t *Tracer) Binary(ctx context.Context, base, path string) ([]Cause, error) {
	out, err := t.Upstream.Run(ctx, "rev-list", "--no-merges", "--max-count=5", base, "--", literal(path))
	if err != nil {
		return nil, err
	}
	var causes []Cause
	for hash := range strings.FieldsSeq(out) {
		cause, err := t.cause(ctx, hash, Changed)
		if err != nil {
			return nil, err
		} else if cause != nil {
			cause.Weight = 1 / float64(len(causes)+1)
			causes = append(causes, *cause)
		}
	}
	return causes, nil
}
