package webrev

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"backport/patch"
)

// A site is the files of one webrev, wherever they are kept. It is safe for
// concurrent use.
type site struct {
	name string // the location of its top, for messages
	// open returns fs.ErrNotExist for a file that the site lacks.
	open   func(ctx context.Context, file string) (io.ReadCloser, error)
	budget *budget
}

// read returns a file's content. The name comes from the webrev itself, so one
// that leads elsewhere counts as missing.
func (s *site) read(ctx context.Context, file string) ([]byte, error) {
	if !fs.ValidPath(file) {
		return nil, fmt.Errorf("%s: %q: %w", s.name, file, fs.ErrNotExist)
	}
	r, err := s.open(ctx, file)
	var data []byte
	if err == nil {
		data, err = s.budget.readAll(r)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.locate(file), err)
	}
	return data, nil
}

func (s *site) locate(file string) string { return s.name + "/" + file }

// A budget counts the bytes that may still be read.
type budget struct{ left atomic.Int64 }

var errTooLarge = fmt.Errorf("the webrev is larger than the limit of %d MiB", MaxSize>>20)

func newBudget() *budget {
	b := new(budget)
	b.left.Store(MaxSize)
	return b
}

// Write charges p to the budget.
func (b *budget) Write(p []byte) (int, error) {
	if b.left.Add(-int64(len(p))) < 0 {
		return 0, errTooLarge
	}
	return len(p), nil
}

// readAll reads and closes r. A file that knows its size is refused unread.
func (b *budget) readAll(r io.ReadCloser) ([]byte, error) {
	defer func() { _ = r.Close() }()
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > b.left.Load() {
			return nil, errTooLarge
		}
	}
	return io.ReadAll(io.TeeReader(r, b))
}

func loadZip(ctx context.Context, name string, r io.ReaderAt, size int64, budget *budget) ([]*patch.Patch, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("%s: the zip is cut short or damaged: %w", name, err)
	}
	return loadFS(ctx, name, archive, budget)
}

// maxWrapping is how many directories may stand around a webrev.
const maxWrapping = 8

// loadFS reads the webrev at the top of files, or in the directory that wraps
// it. With no index, it takes the only patch there.
func loadFS(ctx context.Context, name string, files fs.FS, budget *budget) ([]*patch.Patch, error) {
	for range maxWrapping {
		if err := checkFull(name); err != nil {
			return nil, err
		}
		s := &site{name, func(_ context.Context, file string) (io.ReadCloser, error) { return openRegular(files, file) }, budget}
		if patches, err := s.load(ctx); !errors.Is(err, errNoWebrev) {
			return patches, err
		}
		dirs, patches, err := listTop(files)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", name, err)
		case slices.Contains(dirs, "webrev"):
			dirs = []string{"webrev"}
		case len(patches) == 1:
			return s.loadIndexed(ctx, index{patch: patches[0]})
		case len(dirs) != 1 || len(patches) > 1:
			return nil, fmt.Errorf("%s: %w", name, errNoWebrev)
		}
		if files, err = fs.Sub(files, dirs[0]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		name += "/" + dirs[0]
	}
	return nil, fmt.Errorf("%s: %w", name, errNoWebrev)
}

// listTop returns the directories and the patches at the top of files, without
// what archivers and version control add.
func listTop(files fs.FS) (dirs, patches []string, err error) {
	entries, err := fs.ReadDir(files, ".")
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, ".") || name == "__MACOSX":
		case entry.IsDir():
			dirs = append(dirs, name)
		case IsPatchName(name):
			patches = append(patches, name)
		}
	}
	return dirs, patches, err
}

// IsPatchName reports whether a file is named as a webrev's patch is.
func IsPatchName(name string) bool {
	return path.Ext(name) == ".patch" || path.Ext(name) == ".changeset"
}

// openRegular opens a file unless it is a directory, or a pipe that would block.
func openRegular(files fs.FS, name string) (io.ReadCloser, error) {
	info, err := fs.Stat(files, name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return files.Open(name)
}
