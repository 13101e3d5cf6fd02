package workflow

import (
	"errors"

	"backport/internal/record"
	"backport/internal/tree"
)

// Status returns the last port of the tree that dir is in.
func Status(dir string) (*Port, error) {
	workspace, err := tree.Discover(dir)
	if err != nil {
		return nil, err
	}
	recovered, err := recoverTree(workspace, true)
	if err != nil {
		return nil, err
	}
	view := record.Peek(workspace)
	rec, err := view.Last()
	if err != nil {
		return &Port{Recovered: recovered}, err
	}
	rec.Plan.Changes, err = view.Changes(rec)
	return &Port{Root: workspace.Root, Plan: &rec.Plan, Patches: rec.Patches, Written: len(rec.Plan.Changes) > 0, Recovered: recovered}, err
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
