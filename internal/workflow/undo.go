package workflow

import (
	"context"
	"fmt"

	"backport/internal/git"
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

// refuseCommitted stops an undo that would leave the tree at odds with HEAD.
func refuseCommitted(workspace tree.Workspace, rec *record.Record) error {
	if rec.Commit == "" {
		return nil
	}
	repo, err := git.Open(workspace.Root)
	if err != nil {
		return err
	}
	t := &target{workspace: workspace, repo: repo, tree: tree.Dir(workspace.Root)}
	defer t.close()
	last, err := t.portOf(rec)
	if err != nil || !last.isCommitted(context.Background()) {
		return err
	}
	return fmt.Errorf("the last port is committed as %.12s, and undo does not change history; nothing was changed\n"+
		"Take the commit back first, with git reset %.12[1]s^ or, if it is published, git revert %.12[1]s", rec.Commit)
}
