// Package source turns the argument that names a fix into patches, with whole
// files where they are to be had.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"backport/internal/git"
	"backport/internal/webrev"
	"backport/patch"
)

// Options says where Load looks.
type Options struct {
	Stdin io.Reader
	Repo  *git.Repo // for commits, bug ids and whole files; may be nil
}

// Load returns the patches that arg names, in the order in which they apply;
// there is at least one, and each changes a file. Arg is the first of these
// that fits: "-" for standard input, a webrev, a file, and in the repository a
// range A..B, a commit, or the id of a bug fixed up to HEAD.
func Load(ctx context.Context, arg string, opts Options) ([]*patch.Patch, error) {
	if arg == "-" {
		return read("standard input", opts.Stdin, opts.Repo)
	}
	if webrev.Is(arg) {
		patches, err := webrev.Load(ctx, arg)
		if err != nil {
			return nil, err
		}
		return patches, AddWholeFiles(patches, opts.Repo)
	}
	switch info, err := os.Stat(arg); {
	case err == nil && info.Size() > patch.MaxSize:
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", arg, patch.MaxSize>>20)
	case err == nil:
		file, err := os.Open(arg)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		return read(arg, file, opts.Repo)
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	case opts.Repo == nil:
		return nil, fmt.Errorf("%s: no such file; a commit or a bug id needs --upstream CLONE", arg)
	}
	return fromHistory(ctx, opts.Repo, arg)
}

func read(name string, in io.Reader, repo *git.Repo) ([]*patch.Patch, error) {
	data, err := io.ReadAll(io.LimitReader(in, patch.MaxSize+1)) // Read refuses the extra byte
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	patches, err := patch.Read(name, data)
	if err != nil {
		return nil, err
	}
	return patches, AddWholeFiles(patches, repo)
}

// AddWholeFiles fills in Whole where repo has the blob that an index line names
// and the hunks fit it exactly.
func AddWholeFiles(patches []*patch.Patch, repo *git.Repo) error {
	if repo == nil {
		return nil
	}
	blobs := reader{repo: repo}
	for _, p := range patches {
		for _, file := range p.Files {
			if file.Whole == nil {
				if err := addWhole(file, &blobs); err != nil && !errors.Is(err, git.ErrMissing) {
					return err
				}
			}
		}
	}
	return nil
}

func addWhole(file *patch.File, blobs *reader) (err error) {
	var old string
	if file.Op != patch.Add {
		if old, err = blobs.blob(file.OldID); err != nil {
			return err
		}
	}
	if file.Binary != nil && file.Binary.Data == nil && file.Op != patch.Delete { // "Binary files differ"
		data, err := blobs.blob(file.NewID)
		if err != nil {
			return err
		}
		file.Whole = &patch.Whole{Old: old, New: data}
	} else if content, misfit := file.Apply(old); misfit == nil {
		file.Whole = &patch.Whole{Old: old, New: content}
	}
	return nil
}
