package quilt

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"backport/internal/packed"
)

// ErrNoStack means that a path is no series file, and no directory of patches.
var ErrNoStack = errors.New("not a series file, nor a directory that has one or has .patch or .diff files")

// Open reads the stack at a path, but none of its patches. A file counts as a
// series if it is named like one, or if its first entry is a file beside it.
func Open(path string) (*Stack, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return openDir(path)
	case info.Mode().IsRegular() && isSeries(path):
		return readSeries(path)
	}
	return nil, fmt.Errorf("%s: %w", path, ErrNoStack)
}

func isSeries(path string) bool {
	if name := strings.ToLower(filepath.Base(path)); !isPatchName(name) && slices.Contains(strings.Split(name, "."), "series") {
		return true
	}
	_, lines, _ := readLines(path) // what cannot be read is none
	for _, line := range lines {
		if fields := words(line); len(fields) > 0 {
			return locate(path, fields[0]) != ""
		}
	}
	return false
}

func isPatchName(name string) bool {
	return slices.Contains([]string{".patch", ".diff"}, strings.ToLower(filepath.Ext(packed.TrimSuffix(name))))
}

func openDir(dir string) (*Stack, error) {
	for _, place := range []string{"series", "patches/series", "debian/patches/series"} {
		if series := filepath.Join(dir, filepath.FromSlash(place)); isFile(series) {
			return readSeries(series)
		}
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	s := &Stack{}
	for _, file := range files {
		name := file.Name()
		if isPatchName(name) && !file.IsDir() && name[0] != '.' && !strings.HasSuffix(name, "0000-cover-letter.patch") {
			s.Entries = append(s.Entries, &Entry{Name: name, Path: filepath.Join(dir, name), strip: -1})
		}
	}
	if s.Entries == nil {
		return nil, fmt.Errorf("%s: %w", dir, ErrNoStack)
	}
	slices.SortStableFunc(s.Entries, func(a, b *Entry) int { return cmp.Compare(leadingNumber(a.Name), leadingNumber(b.Name)) })
	return s, nil
}

// leadingNumber returns the number that a name starts with, so that 9 comes before
// 10. Names with none come after those, as they do in the alphabet.
func leadingNumber(name string) uint64 {
	n, err := strconv.ParseUint(name[:len(name)-len(strings.TrimLeft(name, "0123456789"))], 10, 64)
	if err != nil {
		return ^uint64(0)
	}
	return n
}

// Applied returns the patches that quilt has applied to the tree in a directory.
func Applied(dir string) []string {
	_, lines, _ := readLines(filepath.Join(dir, ".pc", "applied-patches")) // quilt deletes it with the last pop
	return strings.Fields(strings.Join(lines, ""))
}
