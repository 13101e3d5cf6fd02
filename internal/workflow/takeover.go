package workflow

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/marker"
	"backport/internal/record"
	"backport/internal/stages"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// stoppedCommand returns the git command that has stopped at a commit, or "".
func (t *target) stoppedCommand() (command string, picked history.Commit) {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(t.workspace.StateDir, "..", name))
		return err == nil
	}
	if t.repo == nil {
		return "", picked
	}
	ref := "CHERRY_PICK_HEAD"
	if command = "cherry-pick"; exists("rebase-merge") || exists("rebase-apply") {
		command, ref = "rebase", "REBASE_HEAD"
	}
	picked, err := history.Read(t.repo, ref)
	if err != nil {
		return "", picked
	}
	return command, picked
}

// takeOver ports the files at which git cherry-pick or git rebase has stopped,
// unless that is done. It starts from their stages, and leaves alone a file that
// somebody has edited since.
func (r *Resolver) takeOver(ctx context.Context, options Options) error {
	t, err := openRepos(options)
	if err != nil {
		return err
	}
	defer t.close()
	recovered, err := recoverTree(t.workspace, true)
	command, picked := t.stoppedCommand()
	if r.Notes = append(r.Notes, recovered); err != nil || command == "" {
		return err
	}
	unmerged, err := stages.Unmerged(t.repo)
	if err == nil {
		err = t.loadTree()
	}
	if err != nil {
		return err
	}
	rec := &record.Record{Fix: fmt.Sprintf("%.12s", picked.Hash), Git: command}
	fix := &patch.Patch{Commit: picked.Hash, Author: picked.Author, Date: picked.Authored, Subject: picked.Subject, Body: picked.Body}
	last, _ := record.Peek(t.workspace).Last() // there may be none
	isTaken := last != nil && last.Git == command && last.Base == t.head() && last.Patches[0].Commit == picked.Hash
	isApplied := last != nil && last.Git == "" && last.Base == t.head() // as at a rebase's "edit"
	var back []tree.Change                                              // from git's files to the target's
	var notes []string
	for _, path := range slices.Sorted(maps.Keys(unmerged)) {
		entries := unmerged[path]
		if original, isOwn := last.StagedAtFirst(path); (isTaken || isApplied) && isOwn && !slices.Equal(original, entries) {
			return nil
		}
		now, err := readFile(t.tree, path)
		if err != nil {
			return err
		}
		change, err := t.stagedChange(path, entries)
		if err != nil {
			return err
		} else if change == nil || !t.isAsGitLeftIt(ctx, path, now, entries) {
			notes = append(notes, fmt.Sprintf("%s is left to you and git add: it has been edited, or its conflict is about its name or kind", path))
			continue
		}
		ours, err := t.checkedOut(ctx, path, entries.At(stages.Ours))
		if err != nil {
			return err
		}
		fix.Files, back = append(fix.Files, change), append(back, tree.Change{Path: path, Before: now, After: ours})
		rec.Ours = append(rec.Ours, record.SnapshotOf(path, ours))
	}
	if isTaken && t.isUntouchedBy(last, back) || isApplied && len(unmerged) == 0 {
		return nil
	} else if r.Notes = append(r.Notes, notes...); len(back) == 0 {
		return fmt.Errorf("git %s has no conflict for resolve to take over; finish it with git %[1]s --continue", command)
	}
	rec.Patches = []*patch.Patch{fix}
	r.TakenOver, err = t.portInPlaceOfGit(rec, back, unmerged)
	return err
}

// isUntouchedBy reports whether the files that are as git left them are also as a
// port left them. If not, git has stopped at the same commit anew.
func (t *target) isUntouchedBy(rec *record.Record, back []tree.Change) bool {
	last, err := t.portOf(rec)
	return err == nil && !slices.ContainsFunc(back, func(c tree.Change) bool {
		i := slices.Index(last.paths(), c.Path)
		return i < 0 || !tree.Same(last.files[i].after, c.Before)
	})
}

// stagedChange returns upstream's change to a file in conflict, or nil if its
// stages do not show one.
func (t *target) stagedChange(path string, entries stages.Entries) (*patch.File, error) {
	var versions [2]*patch.Version
	for i, stage := range []stages.Stage{stages.Base, stages.Theirs} {
		if entry := entries.At(stage); entry != nil && entry.Mode == patch.Submodule {
			return nil, nil
		} else if entry != nil {
			data, err := t.repo.Blob(entry.ID)
			if err != nil {
				return nil, err
			}
			versions[i] = &patch.Version{Path: path, Data: data, Mode: entry.Mode}
		}
	}
	change := patch.Diff(versions[0], versions[1])
	if change == nil || len(entries) == 1 && entries[0].Stage != stages.Theirs {
		return nil, nil
	}
	if git.IsSHA256(entries[0].ID) {
		patch.UseSHA256([]*patch.File{change})
	}
	return change, nil
}

// isAsGitLeftIt reports whether nobody has edited a file in conflict. Git keeps
// its result as AUTO_MERGE; without that, its markers or one of the stages must do.
func (t *target) isAsGitLeftIt(ctx context.Context, path string, file *tree.File, entries stages.Entries) bool {
	if written, err := stages.InCommit(t.repo, "AUTO_MERGE", []string{path}); err == nil {
		return t.isStaged(path, written[path], file)
	}
	return file != nil && len(marker.Find(text.Lines(file.Data))) > 0 || slices.ContainsFunc(entries, func(entry stages.Entry) bool {
		staged, err := t.checkedOut(ctx, path, &entry)
		return err == nil && sameData(staged, file)
	})
}

// portInPlaceOfGit ports a record's patch to the tree as some changes take it
// back, and writes the result over git's.
func (t *target) portInPlaceOfGit(rec *record.Record, back []tree.Change, unmerged map[string]stages.Entries) (*Port, error) {
	t.workspace.Prefix = "" // git's paths start at the root
	request, err := t.request(rec.Patches)
	if err != nil {
		return nil, err
	}
	request.Tree, request.Markers = tree.Overlay(t.tree, back), true
	made, recoded, err := t.planRecoded(request, rec.Fix)
	if err == nil {
		err = recoded.encode(made.Changes)
	}
	if err != nil {
		return nil, err
	}
	written := *made
	written.Changes = slices.Clone(made.Changes)
	for _, change := range back {
		if i := slices.Index(pathsOf(written.Changes), change.Path); i >= 0 {
			written.Changes[i].Before = change.Before
		} else {
			written.Changes = append(written.Changes, change)
		}
		rec.Stage(change.Path, unmerged[change.Path], nil)
	}
	written.Changes = slices.DeleteFunc(written.Changes, func(c tree.Change) bool { return tree.Same(c.Before, c.After) })
	rec.From = request.From
	return &Port{Root: t.workspace.Root, Plan: made, Patches: rec.Patches, Detected: t.detected, Written: true, Record: rec}, t.write(&written, rec)
}
