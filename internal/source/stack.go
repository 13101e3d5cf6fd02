package source

import (
	"errors"
	"fmt"
	"os"

	"backport/internal/quilt"
	"backport/internal/webrev"
	"backport/patch"
)

// isStack reports whether a directory is better read as a stack of patches than
// as a webrev, which may hold patches too.
func isStack(dir string) bool {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || webrev.Marks(dir) {
		return false
	}
	stack, err := quilt.Open(dir)
	if err != nil {
		return !errors.Is(err, quilt.ErrNoStack)
	}
	return stack.Series != "" || len(stack.Entries) > 1 || !webrev.IsPatchName(stack.Entries[0].Name)
}

// readStack returns the patches of a series file or a directory.
func readStack(path string) ([]*patch.Patch, error) {
	stack, err := quilt.Open(path)
	if err != nil {
		return nil, err
	}
	files, err := stack.Read()
	if err != nil {
		return nil, err
	}
	var patches []*patch.Patch
	for _, file := range files {
		for _, p := range file.Patches {
			for i, doubt := range p.LeftOut {
				p.LeftOut[i] = file.Name + ": " + doubt
			}
		}
		patches = append(patches, file.Patches...)
	}
	if patches == nil {
		return nil, fmt.Errorf("%s: %w: all its patches are empty", path, patch.ErrNoDiff)
	}
	return patches, nil
}
