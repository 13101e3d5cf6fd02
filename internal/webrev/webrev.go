// Package webrev reads the change that an OpenJDK webrev shows. It knows the
// output of webrev.ksh and Skara's HTML and JSON forms, as a directory, a zip or
// a URL. Paths stay relative to the workspace in which the webrev was made.
package webrev

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"backport/internal/text"
	"backport/patch"
)

// The limits on reading one webrev.
const (
	MaxSize = 512 << 20       // bytes in all the files read, once unpacked
	Timeout = 2 * time.Minute // for all downloads together
)

const (
	indexFile      = "index.html"
	comparisonFile = "comparison.json"
	commitsFile    = "commits.json"
	zipMagic       = "PK\x03\x04"
)

// Is reports whether location is for Load: a URL, a directory, a zip, or the
// index or a JSON file of a webrev. It reads nothing from a pipe.
func Is(location string) bool {
	if isURL(location) {
		return true
	}
	info, err := os.Stat(location)
	if err != nil {
		return false
	}
	return info.IsDir() || info.Mode().IsRegular() &&
		(isEntry(filepath.Base(location)) || strings.EqualFold(filepath.Ext(location), ".zip") || startsAsZip(location))
}

// Marks reports whether a directory has something that only a webrev has.
func Marks(dir string) bool {
	return slices.ContainsFunc([]string{indexFile, comparisonFile, "webrev"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// isEntry reports whether a file of this name stands for the webrev around it.
func isEntry(name string) bool {
	return slices.Contains([]string{indexFile, comparisonFile, commitsFile, "metadata.json"}, strings.ToLower(name))
}

func startsAsZip(location string) bool {
	file, err := os.Open(location)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	magic := make([]byte, len(zipMagic))
	_, err = io.ReadFull(file, magic)
	return err == nil && string(magic) == zipMagic
}

// Load returns the webrev's patches in the order in which they apply. A URL may
// also name a plain patch. Files have Whole where the webrev holds both versions
// and they agree with the hunks.
func Load(ctx context.Context, location string) ([]*patch.Patch, error) {
	if isURL(location) {
		ctx, cancel := context.WithTimeoutCause(ctx, Timeout, fmt.Errorf("no complete answer within the limit of %v", Timeout))
		defer cancel()
		return loadURL(ctx, location, newBudget())
	}
	info, err := os.Stat(location)
	switch {
	case err != nil:
		return nil, err
	case !info.IsDir() && !isEntry(filepath.Base(location)):
		file, err := os.Open(location)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		return loadZip(ctx, location, file, info.Size(), newBudget())
	case !info.IsDir():
		location = filepath.Dir(location)
	}
	dir, err := filepath.Abs(location) // to know its name
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir) // no name or link in the webrev leads outside it
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return loadFS(ctx, filepath.ToSlash(dir), root.FS(), newBudget())
}

// load reads a webrev from the index or the JSON file at the site's top.
func (s *site) load(ctx context.Context) ([]*patch.Patch, error) {
	if err := checkFull(s.name); err != nil {
		return nil, err
	}
	page, err := s.read(ctx, indexFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if index := parseIndex(string(page)); index.patch != "" || index.files != nil {
		return s.loadIndexed(ctx, index)
	}
	patches, err := s.loadJSON(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", s.name, errNoWebrev)
	}
	return patches, err
}

var errNoWebrev = errors.New("not a webrev: it has no comparison.json, and no index.html that links a patch")

var incrementName = text.Pattern(`(?i)^(webrev\.)?\d\d-(\d\d)(\.zip)?$`)

// checkFull refuses a webrev that is named as the step between two versions.
func checkFull(location string) error {
	if name := incrementName().FindStringSubmatch(path.Base(location)); name != nil {
		return fmt.Errorf("%s: an incremental webrev holds only what changed during review; use the full one, %s",
			location, strings.Join(name[1:], ""))
	}
	return nil
}
