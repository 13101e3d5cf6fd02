package tree

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// CheckPath returns an error unless path is a clean relative path that stays
// inside the tree and out of git's and Mercurial's own files, on any system
// that the tree may later be checked out on.
func CheckPath(path string) error {
	if cause := pathFault(path); cause != "" {
		return fmt.Errorf("unsafe path %q: %s", path, cause)
	}
	return nil
}

func pathFault(path string) string {
	switch {
	case strings.HasPrefix(path, "/"):
		return "it is absolute"
	case strings.Contains(path, "\x00"):
		return "it has a NUL byte"
	}
	for element := range strings.SplitSeq(path, "/") {
		if element == "" || element == "." {
			return `it has an empty or "." element`
		}
		for part := range strings.SplitSeq(element, `\`) {
			if part == ".." {
				return `it has a ".." element`
			}
			if isMetadata(part) {
				return "it is inside .git or .hg"
			}
		}
	}
	if runtime.GOOS == "windows" {
		if _, err := filepath.Localize(path); err != nil {
			return "Windows takes it for a drive, a device or another path"
		}
	}
	return ""
}

// isMetadata reports whether some file system takes name for .git or .hg. NTFS
// ignores a stream suffix and final dots and spaces, and has short names; HFS+
// ignores some invisible characters.
func isMetadata(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.Map(func(r rune) rune {
		if 0x200c <= r && r <= 0x200f || 0x202a <= r && r <= 0x202e || 0x206a <= r && r <= 0x206f || r == 0xfeff {
			return -1
		}
		return r
	}, name)
	name = strings.TrimRight(name, ". ")
	for _, alias := range [...]string{".git", "git~1", ".hg", "hg~1", "hg8b6c~1"} {
		if strings.EqualFold(name, alias) {
			return true
		}
	}
	return false
}
