package workflow

import (
	"backport/internal/record"
	"backport/internal/tree"
)

// Undo takes back the last port of the tree that dir is in, and returns it.
func Undo(dir string) (*Port, error) {
	workspace, err := tree.Discover(dir)
	if err != nil {
		return nil, err
	}
	if view := record.Peek(workspace); !view.Interrupted() {
		rec, err := view.Last()
		if err != nil {
			return nil, err // before Open creates any state
		}
		if err := refuseCommitted(workspace, rec); err != nil {
			return nil, err
		}
	}
	store, err := record.Open(workspace)
	if err != nil {
		return nil, err
	}
	defer func() { _ = store.Close() }() // the lock also ends with the process
	rec, err := store.Undo()
	if err != nil {
		return &Port{Recovered: store.Recovered}, err
	}
	return &Port{Plan: &rec.Plan, Patches: rec.Patches, Recovered: store.Recovered, Record: rec}, nil
}
