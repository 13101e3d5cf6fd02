package webrev

import (
	"cmp"
	"context"
	"slices"

	"backport/patch"
)

// completeKsh adds what the patch of webrev.ksh leaves out: whole files, renames,
// binary content, and jars and empty files.
func (s *site) completeKsh(ctx context.Context, x index, patches []*patch.Patch) ([]*patch.Patch, error) {
	if patches == nil {
		patches = []*patch.Patch{{}}
	}
	// A copy reads as a second patch if its source was changed too.
	hasMoves := patches[0].Commit == "" && slices.ContainsFunc(x.files, func(file listed) bool { return file.from != "" })
	if hasMoves {
		patches[0].Files, patches = x.joinMoves(filesOf(patches)), patches[:1]
	}
	missing := x.unmentioned(patches)
	raw, err := s.readRaw(ctx, filesOf(patches), missing)
	if err != nil {
		return nil, err
	}
	raw.fill(patches)
	last := patches[len(patches)-1]
	for _, file := range missing {
		before, after := raw.version(oldDir, cmp.Or(file.from, file.path)), raw.version(newDir, file.path)
		if before == nil && after == nil {
			return nil, s.errUnmentioned(file)
		}
		if change := between(before, after); change != nil {
			last.Files = append(last.Files, change)
		}
	}
	if hasMoves {
		x.markCopies(last.Files)
	}
	return patches, nil
}

// joinMoves turns a deletion and the addition after it into a rename where the
// index says so. The target's own changes to the file can then be kept.
func (x index) joinMoves(files []*patch.File) []*patch.File {
	entries := x.byPath()
	var joined []*patch.File
	for i, added := range files {
		if added.Op != patch.Add || i == 0 || files[i-1].Op != patch.Delete || files[i-1].OldPath != entries[added.NewPath].from {
			joined = append(joined, added)
			continue
		}
		deleted := files[i-1]
		move := &patch.File{Op: patch.Rename, OldPath: deleted.OldPath, NewPath: added.NewPath, Binary: &patch.Binary{}}
		if deleted.Binary == nil && added.Binary == nil {
			move = between(&patch.Version{Path: move.OldPath, Data: deleted.Content()}, &patch.Version{Path: move.NewPath, Data: added.Content()})
		}
		joined[len(joined)-1] = move
	}
	return joined
}

// markCopies corrects webrev.ksh, which shows a copy as a rename. A source that
// is listed itself, or used again, was copied. Of any other it cannot be told.
func (x index) markCopies(files []*patch.File) {
	entries, moved := x.byPath(), map[string]bool{}
	for _, file := range slices.Backward(files) {
		if file.Op != patch.Rename || entries[file.NewPath].from != file.OldPath {
			continue
		}
		_, isListed := entries[file.OldPath]
		if isListed || moved[file.OldPath] || entries[file.NewPath].copied {
			file.Op = patch.Copy
		} else {
			file.MayBeCopy, moved[file.OldPath] = true, true
		}
	}
}

// between is patch.Diff for files whose modes are unknown.
func between(before, after *patch.Version) *patch.File {
	file := patch.Diff(before, after)
	if file != nil {
		file.OldMode, file.NewMode = 0, 0
	}
	return file
}
