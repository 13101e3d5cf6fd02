package workflow

import (
	"errors"

	"backport/internal/record"
	"backport/internal/resolve"
	"backport/internal/tree"
)

// A Standing is the last port, with what has become of it since.
type Standing struct {
	Port
	Items   []*resolve.Item
	Waiting int // the fixes of a series that come after it
}

// Status returns the last port of the tree that dir is in.
func Status(dir string) (*Standing, error) {
	t, err := openFiles(dir)
	if err != nil {
		return nil, err
	}
	defer t.close()
	now := &Standing{Port: Port{Root: t.workspace.Root}}
	if now.Recovered, err = recoverTree(t.workspace, true); err != nil {
		return nil, err
	}
	view := record.Peek(t.workspace)
	rec, err := view.Last()
	if err != nil {
		return now, err
	}
	last, err := t.portOf(rec)
	if err != nil {
		return now, err
	}
	rec.Plan.Changes, err = view.Changes(rec)
	now.Plan, now.Patches, now.Written, now.Record, now.Items = &rec.Plan, rec.Patches, len(rec.Plan.Changes) > 0, rec, last.items()
	if series, at, err := view.Series(); err == nil {
		now.Waiting = max(len(series.Series.Rest)-at.Fix-1, 0)
	}
	return now, err
}

// ErrInterrupted means that a tree is partly written, and that the command may
// not restore it.
var ErrInterrupted = errors.New("an interrupted port has left this tree partly written; run backport status to restore it")

// recoverTree restores the tree if a run was killed while writing it, and
// returns what it did.
func recoverTree(workspace tree.Workspace, mayWrite bool) (string, error) {
	if !record.Peek(workspace).Interrupted() {
		return "", nil
	}
	if !mayWrite {
		return "", ErrInterrupted
	}
	store, err := record.Open(workspace)
	if err != nil {
		return "", err
	}
	return store.Recovered, store.Close()
}
