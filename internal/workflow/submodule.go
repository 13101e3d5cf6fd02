package workflow

import (
	"fmt"
	"os"
	"path/filepath"

	"backport/internal/git"
	"backport/internal/record"
	"backport/internal/stages"
	"backport/internal/tree"
	"backport/patch"
)

// stageSubmodules parts the moves of submodules from the changes of files. As in
// git, a move changes only the index, and git submodule update checks it out.
func stageSubmodules(rec *record.Record, changes []tree.Change) (files []tree.Change, index []stages.Change) {
	entries := func(file *tree.File) stages.Entries {
		return stages.Entries{{Mode: patch.Submodule, ID: file.Commit()}}
	}
	for _, change := range changes {
		if change.After.Commit() == "" {
			files = append(files, change)
			continue
		}
		move := rec.Stage(change.Path, entries(change.Before), entries(change.After))
		index, rec.Submodules = append(index, move), append(rec.Submodules, move)
	}
	return files, index
}

// submodulesToCommit returns those that the port moved. Git commits what is checked
// out in one, so that must be the new commit.
func (l *lastPort) submodulesToCommit() (paths []string, err error) {
	for _, move := range l.Submodules {
		dir, want := filepath.Join(l.workspace.Root, filepath.FromSlash(move.Path)), move.After[0].ID
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			own, err := git.Open(dir)
			if err != nil {
				return nil, err
			}
			head, _ := own.Resolve("HEAD") // none is not the new one either
			if _ = own.Close(); head != want {
				return nil, fmt.Errorf("the port moves the submodule %s to %.12s, which is not checked out; nothing is committed\nRun: git submodule update %[1]s", move.Path, want)
			}
		}
		paths = append(paths, move.Path)
	}
	return paths, nil
}
