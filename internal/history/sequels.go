package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A Sequel is a later commit that names a fix.
type Sequel struct {
	Reference
	Ported bool   // the target has it
	Never  string // the team's reason for not taking it
}

// Sequels returns, oldest first, the later commits on upstream's branch that name a fix.
func (t *Tracer) Sequels(ctx context.Context, fix Commit) ([]Sequel, error) {
	if fix.Hash == "" {
		return nil, nil
	}
	line, err := t.Line(ctx)
	if err != nil {
		return nil, err
	}
	var sequels []Sequel
	for _, later := range line.Sequels(fix) {
		has, err := t.Target.Has(ctx, later.Commit)
		if err != nil {
			return nil, err
		}
		sequels = append(sequels, Sequel{later, has, t.Target.Decisions.Of(later.Commit).Never()})
	}
	return sequels, nil
}

// Line returns upstream's history on the branch that has the fixes.
func (t *Tracer) Line(ctx context.Context) (*Index, error) {
	t.line.Do(func() { t.line.index, t.line.err = t.readLine(ctx) })
	return t.line.index, t.line.err
}

// mainlines are the usual names of the branch that fixes come from.
var mainlines = []string{"main", "master", "trunk", "unstable", "develop"}

// readLine tries HEAD first. In a clone that is also the target, that is the
// stable branch, so it goes on to those that have the last fix.
func (t *Tracer) readLine(ctx context.Context) (*Index, error) {
	read := func(rev string) (*Index, error) {
		head, _ := t.Upstream.Resolve(rev) // HEAD may have no commit
		return (&Branch{Repo: t.Upstream, Head: head, CacheDir: t.Target.CacheDir}).Index(ctx)
	}
	line, err := read("HEAD")
	if err != nil {
		return nil, err
	}
	for _, fix := range t.Fixes {
		if _, isThere := line.Position(fix.Hash); isThere || fix.Hash == "" {
			continue
		}
		out, err := t.Upstream.Run(ctx, "for-each-ref", "--format=%(refname)", "--sort=-committerdate", "--contains", fix.Hash, "refs/heads", "refs/remotes")
		if err != nil {
			return nil, err
		}
		branches := append(strings.Fields(out), fix.Hash)
		main := slices.IndexFunc(branches, func(name string) bool { return slices.Contains(mainlines, name[strings.LastIndexByte(name, '/')+1:]) })
		if line, err = read(branches[max(main, 0)]); err != nil {
			return nil, err
		}
	}
	return line, nil
}

// Order compares two commits by which came first on the branch or, if it lacks
// one, by when they were committed.
func (x *Index) Order(a, b Commit) int {
	i, hasA := x.Position(a.Hash)
	k, hasB := x.Position(b.Hash)
	if hasA && hasB {
		return cmp.Compare(k, i)
	}
	return a.Time.Compare(b.Time)
}
