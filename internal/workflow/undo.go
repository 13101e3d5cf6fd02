package workflow

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"backport/internal/record"
	"backport/internal/stages"
	"backport/internal/text"
	"backport/internal/tree"
)

// An Undone is a port that was taken back.
type Undone struct {
	Port
	Rescued string // the directory that holds the later edits, if there were any
	Waiting int    // the fixes that were still to come in the series that this ends
}

// Undo takes back the last port of the tree that dir is in. With force, it saves
// the files that were edited since, and restores them too.
func Undo(ctx context.Context, dir string, force bool) (*Undone, error) {
	t, err := openFiles(dir)
	if err != nil {
		return nil, err
	}
	defer t.close()
	series, at, noSeries := record.Peek(t.workspace).Series()
	undone, err := t.undo(ctx, force)
	if err == nil && undone.Record.Refresh != nil {
		err = undoAt(t.workspace, undone.Record.Time, force) // the patches before the one that it stopped at
	}
	if err == nil && noSeries == nil && (at.Port.IsZero() || !undone.Record.Time.After(at.Port)) {
		undone.Waiting = max(len(series.Series.Rest)-at.Fix-1, 0)
		err = t.withStore((*record.Store).EndSeries)
	}
	return undone, err
}

func (t *target) undo(ctx context.Context, force bool) (*Undone, error) {
	how := record.Undoing{Force: force}
	if view := record.Peek(t.workspace); !view.IsHalfPorted() {
		recovered, err := recoverTree(t.workspace, true)
		if err != nil {
			return nil, err
		}
		rec, err := view.Last()
		if err != nil {
			return &Undone{Port: Port{Recovered: recovered}}, err // before Open creates any state
		}
		last, err := t.portOf(rec)
		if err == nil && t.head() != "" {
			if err = last.refuseCommitted(ctx); err == nil {
				how.Index, how.Staged, err = last.stagedSince(ctx)
			}
		}
		if err == nil {
			err = undoElsewhere(rec, force)
		}
		if err != nil {
			return nil, err
		} else if force {
			last.rememberHandWork()
		}
	}
	undone := &Undone{}
	return undone, t.withStore(func(store *record.Store) (err error) {
		undone.Recovered = store.Recovered
		if undone.Record, err = store.Undo(how); err == nil {
			undone.Plan, undone.Patches, undone.Rescued = &undone.Record.Plan, undone.Record.Patches, store.Rescued
		}
		return err
	})
}

// refuseCommitted stops an undo that would revert what HEAD has and the port did
// not start from: its own commit, or another branch's work.
func (l *lastPort) refuseCommitted(ctx context.Context) error {
	if l.isCommitted(ctx) {
		return fmt.Errorf("the last port is committed as %.12s, and undo does not change history; nothing was changed\n"+
			"Take the commit back first, with git reset %.12[1]s^ or, if it is published, git revert %.12[1]s", l.Commit)
	} else if l.head() == l.Base {
		return nil
	}
	changes := l.changes()
	if moved, err := l.gitPaths(ctx, "diff-tree", "-r", "-z", "--name-only", l.Base, "HEAD"); err == nil { // Base may be none, or pruned
		isMoved := among(moved)
		changes = slices.DeleteFunc(changes, func(c tree.Change) bool { return !isMoved(c.Path) })
	}
	isAsCommitted, err := l.compareWithHead(ctx, changes)
	if err != nil {
		return err
	}
	var reverted []string
	for _, change := range changes {
		if !isAsCommitted(change.Path, change.Before) {
			reverted = append(reverted, change.Path)
		}
	}
	if reverted == nil {
		return nil
	}
	return fmt.Errorf("undo would revert committed work in %s, as HEAD has moved since the port; nothing was changed\n"+
		"Go back to the branch or commit that it was made on, %.12s, or use git revert", text.FirstFew(reverted, namedFiles), l.Base)
}

// namedFiles is how many files a message lists.
const namedFiles = 10

// stagedSince returns how git's index has changed for the port: by its conflicts,
// or as the user has added its files. It also returns the versions that only the
// index has, and that an undo would drop.
func (l *lastPort) stagedSince(ctx context.Context) (changes []stages.Change, onlyStaged map[string]string, err error) {
	now, err := stages.Read(l.repo, slices.Concat(l.paths(), slices.Collect(maps.Keys(l.Staged))))
	if err != nil {
		return nil, nil, err
	}
	head, err := stages.InCommit(l.repo, "HEAD", l.paths())
	if err != nil {
		return nil, nil, err
	}
	onlyStaged = map[string]string{}
	for _, file := range l.files {
		entries := now[file.path]
		before, wasStaged := l.Staged[file.path]
		if !wasStaged {
			before = head[file.path]
		}
		if slices.Equal(entries, before) || !wasStaged && entries.InConflict() {
			continue
		}
		staged, err := l.checkedOut(ctx, file.path, entries.At(stages.Merged))
		if err != nil {
			return nil, nil, err
		}
		isOwn := entries.InConflict() || sameData(staged, file.now) || sameData(staged, file.after)
		if !wasStaged { // the index may have had work of the user's all along
			committed, err := l.checkedOut(ctx, file.path, before.At(stages.Merged))
			if err != nil {
				return nil, nil, err
			} else if !isOwn || !sameData(committed, file.before) {
				continue
			}
		} else if !isOwn && staged != nil && !sameData(staged, file.before) {
			onlyStaged[file.path] = staged.Data
		}
		changes = append(changes, stages.Change{Path: file.path, Before: before, After: entries})
	}
	return changes, onlyStaged, nil
}
