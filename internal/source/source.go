// Package source turns the argument that names a fix into patches, with whole
// files where they are to be had.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"backport/internal/git"
	"backport/internal/packed"
	"backport/internal/quilt"
	"backport/internal/webrev"
	"backport/patch"
)

// Options says where Load looks.
type Options struct {
	Stdin io.Reader
	Repo  *git.Repo // for commits, bug ids and whole files; may be nil
	Own   *git.Repo // for a plan's commits, if Repo is nil
}

// Load returns the patches that arg names, in the order in which they apply;
// there is at least one, and each changes a file. Arg is the first of these
// that fits: "-" for standard input, a directory of patches, a webrev, a patch, a plan, a
// series file, and in the repository a range A..B, a commit, or the id of a bug
// fixed up to HEAD.
func Load(ctx context.Context, arg string, opts Options) ([]*patch.Patch, error) {
	patches, err := readNamed(ctx, arg, opts.Stdin, cmp.Or(opts.Repo, opts.Own))
	switch {
	case err == nil:
		return patches, AddWholeFiles(patches, opts.Repo)
	case !errors.Is(err, errNoFile):
		return nil, err
	case opts.Repo == nil:
		return nil, fmt.Errorf("%s: %w; a commit or a bug id needs --upstream CLONE", arg, err)
	}
	return fromHistory(ctx, opts.Repo, arg)
}

var errNoFile = errors.New("no such file")

// readNamed reads an argument that needs no repository, unless it is a plan.
func readNamed(ctx context.Context, arg string, stdin io.Reader, planned *git.Repo) ([]*patch.Patch, error) {
	switch {
	case arg == "-":
		return read("standard input", stdin, planned)
	case isStack(arg):
		return readStack(arg)
	case webrev.Is(arg):
		return webrev.Load(ctx, arg)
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
		patches, err := read(arg, file, planned)
		if errors.Is(err, patch.ErrNoDiff) {
			if stacked, stackErr := readStack(arg); !errors.Is(stackErr, quilt.ErrNoStack) {
				return stacked, stackErr
			}
		}
		return patches, err
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	}
	return nil, errNoFile
}

func read(name string, in io.Reader, planned *git.Repo) ([]*patch.Patch, error) {
	data, err := io.ReadAll(io.LimitReader(in, patch.MaxSize+1)) // Read refuses the extra byte
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if data, err = packed.Unpack(name, data); err != nil {
		return nil, err
	}
	patches, err := patch.Read(name, data)
	if errors.Is(err, patch.ErrNoDiff) {
		if lines := planLines(data); lines != nil {
			return readPlan(name, lines, planned)
		}
	}
	return patches, err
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
