package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"backport/internal/marker"
	"backport/internal/record"
	"backport/internal/stages"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// checkedOut returns an entry of git's index as a checkout would write it, or
// nil for none.
func (t *target) checkedOut(ctx context.Context, path string, entry *stages.Entry) (*tree.File, error) {
	if entry == nil || entry.Mode == patch.Submodule {
		return nil, nil
	}
	args := []string{"cat-file", "--filters", "--path=" + path, entry.ID}
	if entry.Mode == patch.Symlink {
		args = []string{"cat-file", "blob", entry.ID}
	}
	data, err := t.repo.Run(ctx, args...)
	return &tree.File{Data: data, Mode: entry.Mode}, err
}

// sameData is tree.Same but for modes, which the file system may not keep.
func sameData(a, b *tree.File) bool { return a == b || a != nil && b != nil && a.Data == b.Data }

func hasConflicts(file *tree.File) bool {
	return file != nil && slices.ContainsFunc(marker.Find(text.Lines(file.Data)), func(b marker.Block) bool { return b.Hunk > 0 })
}

// conflictEntries stores the three stages of a file with markers. Each is the
// file with one side of its conflicts, so that a merge tool sees only those.
func (t *target) conflictEntries(path string, file *tree.File, mode patch.Mode) (entries stages.Entries, err error) {
	for i, side := range []marker.Side{marker.Base, marker.Ours, marker.Theirs} {
		version := patch.Version{Path: path, Data: text.Join(marker.Take(text.Lines(file.Data), side)), Mode: mode}
		entry, err := stages.Store(t.repo, stages.Base+stages.Stage(i), version)
		if err != nil {
			return nil, &record.WriteError{Err: err}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// stageConflicts returns the changes that show git the conflicts in some files,
// and notes in rec what the index had. A file is passed over if git does not
// track it, or if the index holds work that is nowhere else.
func (t *target) stageConflicts(rec *record.Record, changes []tree.Change) (index []stages.Change, err error) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c tree.Change) bool { return !hasConflicts(c.After) })
	if len(changes) == 0 || t.head() == "" {
		return nil, nil
	}
	paths := pathsOf(changes)
	now, err := stages.Read(t.repo, paths)
	if err != nil {
		return nil, err
	}
	head, err := stages.InCommit(t.repo, "HEAD", paths)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		entries := now[change.Path]
		if _, isOwn := rec.Staged[change.Path]; len(entries) == 0 || entries.InConflict() && !isOwn {
			continue
		} else if !entries.InConflict() && !slices.Equal(entries, head[change.Path]) && !t.isStaged(change.Path, entries, change.Before) {
			continue
		}
		conflict, err := t.conflictEntries(change.Path, change.After, entries[0].Mode)
		if err != nil {
			return nil, err
		}
		index = append(index, rec.Stage(change.Path, entries, conflict))
	}
	return index, nil
}

func pathsOf(changes []tree.Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// refuseToDropStaged stops a commit of paths if git's index has an edit of one
// that the commit, which takes the work tree's version, would drop.
func (l *lastPort) refuseToDropStaged(ctx context.Context, paths []string) error {
	index, err := stages.Read(l.repo, paths)
	if err != nil {
		return err
	}
	head, err := stages.InCommit(l.repo, "HEAD", paths)
	if err != nil {
		return err
	}
	var dropped []string
	for _, path := range paths {
		entry, committed := index[path].At(stages.Merged), head[path].At(stages.Merged)
		if entry == nil || slices.Equal(index[path], head[path]) {
			continue
		}
		staged, stagedErr := l.checkedOut(ctx, path, entry)
		old, oldErr := l.checkedOut(ctx, path, committed)
		now, nowErr := readFile(l.tree, path)
		if err := cmp.Or(stagedErr, oldErr, nowErr); err != nil {
			return err
		}
		isPorted := slices.ContainsFunc(l.files, func(f portFile) bool { return f.path == path && sameData(f.after, staged) })
		losesMode := committed != nil && now != nil && entry.Mode != committed.Mode && entry.Mode != now.Mode && !l.ignoresModes(ctx)
		if losesMode || !isPorted && !liesBetween(old, staged, now) {
			dropped = append(dropped, path)
		}
	}
	if dropped == nil {
		return nil
	}
	return fmt.Errorf("git's index has edits of %s that the work tree lacks, and a commit would lose them; nothing is committed\n"+
		"git diff -R shows them. Copy them to the file, or give them up with git add", text.FirstFew(dropped, namedFiles))
}

// liesBetween reports whether each line that middle adds to first, or removes
// from it, is added or removed in last too.
func liesBetween(first, middle, last *tree.File) bool {
	counts := map[string][3]int{}
	for i, file := range []*tree.File{first, middle, last} {
		if file == nil {
			continue
		}
		for _, line := range text.Lines(file.Data) {
			count := counts[line]
			count[i]++
			counts[line] = count
		}
	}
	for _, n := range counts {
		if n[1] < min(n[0], n[2]) || n[1] > max(n[0], n[2]) {
			return false
		}
	}
	return true
}

// restage returns the changes that keep git's index in step with the port's
// files, of which some are about to change. A file stays in conflict while it has
// markers. After that it gets back the entry that it had, as the port's other files
// are not staged either; but a git command that waits needs it staged, once it
// is settled.
func (l *lastPort) restage(changes []tree.Change) ([]stages.Change, error) {
	if l.head() == "" {
		return nil, nil
	}
	index, err := l.stageConflicts(l.Record, changes)
	if err != nil || len(l.Staged) == 0 && l.Git == "" {
		return index, err
	}
	entries, err := stages.Read(l.repo, l.paths())
	if err != nil {
		return nil, err
	}
	waits := map[string]bool{}
	for _, it := range l.items() {
		if !it.IsSettled() {
			waits[it.Path], waits[it.Source] = true, true
		}
	}
	for _, file := range l.files {
		now := entries[file.path]
		original, isOwn := l.Staged[file.path]
		switch {
		case l.firstMarker(file) >= 0:
		case l.Git == "" && isOwn && now.InConflict():
			index = append(index, l.Stage(file.path, now, original))
		case l.Git != "" && !waits[file.path] && (now.InConflict() || isOwn && slices.Contains(pathsOf(changes), file.path) || !isOwn && l.isStaged(file.path, now, file.before)):
			var merged stages.Entries
			if file.now != nil {
				entry, err := stages.Store(l.repo, stages.Merged, patch.Version{Path: file.path, Data: file.now.Data, Mode: file.now.Mode})
				if merged = append(merged, entry); err != nil {
					return nil, &record.WriteError{Err: err}
				}
			}
			index = append(index, l.Stage(file.path, now, merged))
		}
	}
	return index, nil
}

// isStaged reports whether some entries are a version of a file, and nothing else.
func (t *target) isStaged(path string, entries stages.Entries, file *tree.File) bool {
	staged, err := t.checkedOut(context.Background(), path, entries.At(stages.Merged))
	return err == nil && sameData(staged, file)
}
