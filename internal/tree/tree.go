// Package tree reads the files of a directory or a git revision.
package tree

import (
	"backport/internal/lang"
	"backport/patch"
)

// A Tree is a read-only set of files. Paths use slashes and start at the root.
// Every implementation is safe for concurrent use, and returns paths sorted.
type Tree interface {
	// Read returns the file at path, or nil if there is none. A directory is
	// not a file. A symbolic link is never followed: its Data is its target. A
	// submodule reads as [SubmoduleAt] its recorded commit.
	Read(path string) (*File, error)
	// Stat says what is at path without reading it.
	Stat(path string) (Kind, error)
	// List returns the paths of the files directly in dir, if it exists. The
	// root is ".".
	List(dir string) ([]string, error)
	// Named returns the paths of the files whose last element is base. The
	// first call lists the whole tree, so ask only when nothing cheaper will do.
	Named(base string) ([]string, error)
	// Having returns the paths of a language's files that have a term. It may
	// stop once it has enough of them. The first call may index the whole tree.
	Having(language *lang.Profile, term lang.Term, enough int) ([]string, error)
}

// A Kind is what a path holds.
type Kind int

// The kinds of entry. A path below a link or a file is Absent.
const (
	Absent Kind = iota
	Regular
	Directory
	Link
	Submodule
)

// A File is a file's bytes and mode.
type File struct {
	Data string
	Mode patch.Mode
}

// Same reports whether two files, each nil if absent, have the same bytes and mode.
func Same(a, b *File) bool { return a == b || a != nil && b != nil && *a == *b }

// A Change replaces one file. Before is nil for a new file, After for a
// deleted one.
type Change struct {
	Path          string
	Before, After *File
}
