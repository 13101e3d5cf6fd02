package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backport/internal/git"
	"backport/internal/history"
	"backport/patch"
)

// fromHistory loads an argument that is no file.
func fromHistory(ctx context.Context, repo *git.Repo, arg string) ([]*patch.Patch, error) {
	hashes, merges, err := commitsNamed(ctx, repo, arg)
	if errors.Is(err, git.ErrUnknown) {
		return nil, fmt.Errorf("%s: no such file, and %w", arg, err)
	} else if err != nil {
		return nil, err
	}
	edits, err := ownEdits(ctx, repo, merges)
	if err != nil {
		return nil, err
	}
	var patches []*patch.Patch
	var leftOut []string // since the last patch
	blobs := reader{repo: repo}
	for _, hash := range hashes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if edit, isMerge := edits[hash]; isMerge {
			leftOut = append(leftOut, edit...)
			continue
		}
		p, err := blobs.commit(hash)
		if err != nil {
			return nil, err
		}
		if len(p.Files) > 0 {
			p.LeftOut, patches, leftOut = leftOut, append(patches, p), nil
		}
	}
	if len(patches) == 0 {
		return nil, fmt.Errorf("%s: %w: no commit there, merges aside, changes a file", arg, patch.ErrNoDiff)
	}
	last := patches[len(patches)-1]
	last.LeftOut = append(last.LeftOut, leftOut...)
	return patches, nil
}

// commitsNamed returns hashes, oldest first, and the merges among those of a range.
func commitsNamed(ctx context.Context, repo *git.Repo, arg string) (hashes []string, merges []history.Commit, err error) {
	from, to, isRange := strings.Cut(arg, "..")
	if !isRange {
		hash, err := commitOrBug(ctx, repo, arg)
		return []string{hash}, nil, err
	}
	ends := []string{from, to}
	for i, end := range ends {
		if end == "" {
			end = "HEAD"
		}
		if ends[i], err = repo.Resolve(end); err != nil {
			if strings.HasPrefix(to, ".") {
				err = fmt.Errorf("%w; a range has two dots", err)
			}
			return nil, nil, err
		}
	}
	commits, err := history.Log(ctx, repo, "^"+ends[0], ends[1])
	for _, c := range slices.Backward(commits) {
		if hashes = append(hashes, c.Hash); c.IsMerge() {
			merges = append(merges, c)
		}
	}
	return hashes, merges, err
}

// commitOrBug refuses a name that could be either, and gives different commits.
func commitOrBug(ctx context.Context, repo *git.Repo, name string) (string, error) {
	hash, err := repo.Resolve(name)
	id, isBug := history.ParseBugID(name)
	if !isBug || err != nil && !errors.Is(err, git.ErrUnknown) && !errors.Is(err, git.ErrAmbiguous) {
		return hash, err
	}
	if strings.HasPrefix(hash, name) {
		return "", fmt.Errorf("%s could be a bug id or a commit: write JDK-%s or %s", name, id, hash)
	}
	fix, err := history.FindBug(ctx, repo, "HEAD", name)
	switch {
	case hash != "" && errors.Is(err, history.ErrNotFound):
		return hash, nil
	case hash != "" && err == nil && hash != fix.Hash:
		return "", fmt.Errorf("%s is both a bug, fixed by %s, and a branch or tag, at %s: give one of the hashes", name, fix.Hash, hash)
	}
	return fix.Hash, err
}
