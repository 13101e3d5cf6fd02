package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"backport/internal/git"
	"backport/internal/tree"
	"backport/patch"
)

// Changes returns a git work tree's changes against HEAD, staged or not, with
// the new files that git does not ignore. Line endings are those that git would
// commit. It leaves out submodules and writes nothing. A clean tree has no Files.
func Changes(ctx context.Context, ws tree.Workspace, repo *git.Repo) (*patch.Patch, error) {
	if ws.VCS != tree.Git || ws.Bare {
		return nil, fmt.Errorf("%s is not a git work tree, so its changes are unknown: give them as a diff", ws.Root)
	}
	head, err := tree.Revision(repo, "HEAD")
	if err != nil {
		return nil, err
	}
	modes, err := status(ctx, ws, repo)
	if err != nil {
		return nil, err
	}
	disk, budget := tree.Dir(ws.Root), reader{}
	version := func(t tree.Tree, path string) (*patch.Version, error) {
		file, err := t.Read(path)
		if file == nil || err != nil {
			return nil, err
		}
		return &patch.Version{Path: path, Data: file.Data, Mode: file.Mode}, budget.count(file.Data)
	}
	var changes []change
	var crlf []*patch.Version
	for _, path := range slices.Sorted(maps.Keys(modes)) {
		before, beforeErr := version(head, path)
		after, afterErr := version(disk, path)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, err
		}
		if after != nil && modes[path] != 0 {
			after.Mode = modes[path]
		}
		// git goes on storing CRLF in a file that it has stored so before.
		if hasCRLF(after) && !hasCRLF(before) {
			crlf = append(crlf, after)
		}
		changes = append(changes, change{before, after})
	}
	if err := normalize(ctx, ws, repo, crlf); err != nil {
		return nil, err
	}
	return &patch.Patch{Files: diff(changes)}, nil
}

// status returns the paths that may differ from HEAD, each with its mode as git
// sees it under core.fileMode, or zero.
func status(ctx context.Context, ws tree.Workspace, repo *git.Repo) (map[string]patch.Mode, error) {
	out, err := repo.Run(ctx, "-C", ws.Root, "--no-optional-locks", "status", "--porcelain=v2", "-z",
		"--untracked-files=all", "--no-renames", "--ignore-submodules=all")
	modes := map[string]patch.Mode{}
	for entry := range strings.SplitSeq(out, "\x00") {
		var modeField, pathField int
		switch kind, path, _ := strings.Cut(entry, " "); kind {
		case "?":
			modes[path] = 0
			continue
		case "1":
			modeField, pathField = 5, 8
		case "u":
			modeField, pathField = 6, 10
		default:
			continue
		}
		fields := strings.SplitN(entry, " ", pathField+1)
		mode, _ := strconv.ParseUint(fields[modeField], 8, 32) // git printed it
		modes[fields[pathField]] = patch.Mode(mode)
	}
	return modes, err
}

func hasCRLF(v *patch.Version) bool {
	return v != nil && v.Mode != patch.Symlink && strings.Contains(v.Data, "\r\n")
}

// normalize turns CRLF into LF in the files where git would. That depends on
// configuration and attributes, so it asks git what hash each would get.
func normalize(ctx context.Context, ws tree.Workspace, repo *git.Repo, files []*patch.Version) error {
	const perCall = 100 // paths; well within any limit on a command line
	for batch := range slices.Chunk(files, perCall) {
		args := []string{"-C", ws.Root, "hash-object", "--"}
		for _, file := range batch {
			args = append(args, file.Path)
		}
		out, err := repo.Run(ctx, args...)
		if err != nil {
			return err
		}
		for i, id := range strings.Fields(out) {
			if lf := strings.ReplaceAll(batch[i].Data, "\r\n", "\n"); patch.BlobMatches(id, lf) {
				batch[i].Data = lf
			}
		}
	}
	return nil
}
