package source

import (
	"backport/internal/git"
	"backport/patch"
)

// AddOwnWholeFiles is [AddWholeFiles] for the target's own repository, which
// often has upstream's branch too. Nothing depends on finding a file there, and
// a partial clone is not made to fetch one.
func AddOwnWholeFiles(patches []*patch.Patch, repo *git.Repo) {
	for _, p := range patches {
		for _, file := range p.Files {
			if file.Whole != nil || file.Op == patch.Add || file.Binary != nil || file.OldID == "" {
				continue
			}
			if old, err := repo.Blob(git.Local(file.OldID)); err == nil {
				if content, misfit := file.Apply(old); misfit == nil {
					file.Whole = &patch.Whole{Old: old, New: content}
				}
			}
		}
	}
}
