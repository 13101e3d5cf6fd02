package planner

import (
	"cmp"
	"context"
	"errors"

	"backport/internal/history"
	"backport/internal/tree"
	"backport/patch"
)

// A Site is a fix, where upstream has it, and the tree that it is ported to.
type Site struct {
	Fix    *patch.Patch
	Commit string // upstream's for the fix; empty if it has none
	Base   string // the one that the fix was made on
	Before tree.Tree
}

// trace fills in the causes of a group of needs. It reports false for a name
// that upstream's tree did not have before the fix.
func (s Site) trace(ctx context.Context, tracer *history.Tracer, g group) (isOld bool, err error) {
	first := g[0]
	file := s.Fix.Files[first.Result.File]
	if first.Name != "" {
		defer func() {
			for _, need := range g[1:] { // other findings about the same name
				need.Causes, need.Declared = first.Causes, first.Declared
			}
		}()
	}
	switch {
	case first.IsName():
		use := history.Use{Commit: cmp.Or(s.Commit, s.Base), Path: file.Path(), Name: first.Name, Lines: addedLines(file.Hunks)}
		found, err := tracer.Introducers(ctx, use)
		first.Causes, first.Declared = found.Causes, found.Declared
		return found.Old, err
	case first.User != "":
		first.Causes, err = tracer.Remover(ctx, s.Base, first.User, first.Name)
	case first.Kind == LeftBehind && first.Name != "": // the fix takes away upstream's last use
		first.Causes, err = tracer.Remover(ctx, s.Base, file.Path(), first.Name)
	case file.Op == patch.Add:
	case len(file.Hunks) == 0:
		first.Causes, err = tracer.Binary(ctx, s.Base, file.OldPath)
	default:
		err = s.traceHunks(ctx, tracer, file, g)
	}
	return true, err
}

func (s Site) traceHunks(ctx context.Context, tracer *history.Tracer, file *patch.File, g group) error {
	own, err := s.Before.Read(g[0].Result.Path)
	if err == nil && own == nil && file.OldPath != file.Path() {
		own, err = s.Before.Read(file.OldPath)
	}
	if err != nil && !errors.Is(err, tree.ErrSubmodule) {
		return err
	}
	var content *string
	if own != nil {
		content = &own.Data
	}
	var hunks []patch.Hunk
	var owners []*Need
	for _, need := range g {
		need.Causes = nil
		for k, hunk := range file.Hunks {
			if need.Result.Hunk == 0 || need.Result.Hunk == k+1 {
				hunks, owners = append(hunks, hunk), append(owners, need)
			}
		}
	}
	causes, err := tracer.Hunks(ctx, s.Base, file.OldPath, hunks, content)
	for k := range causes {
		owners[k].Causes = history.Rank(append(owners[k].Causes, causes[k]...))
	}
	return err
}

func addedLines(hunks []patch.Hunk) (lines []string) {
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			if line.Kind == patch.Added {
				lines = append(lines, line.Text)
			}
		}
	}
	return lines
}
