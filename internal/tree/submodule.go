package tree

import (
	"strings"

	"backport/patch"
)

const submodulePrefix = "Subproject commit "

// SubmoduleAt returns the file that stands for a submodule at a commit. Its
// text is what git's diffs show.
func SubmoduleAt(commit string) *File {
	return &File{submodulePrefix + commit + "\n", patch.Submodule}
}

// Commit returns the commit of a submodule, or "" for any other file.
func (f *File) Commit() string {
	if f == nil || f.Mode != patch.Submodule {
		return ""
	}
	return CommitIn([]string{f.Data})
}

// CommitIn returns the full hash that one side of a submodule's hunk names, or "".
func CommitIn(lines []string) string {
	if len(lines) != 1 {
		return ""
	}
	id, ok := strings.CutPrefix(strings.TrimSpace(lines[0]), submodulePrefix)
	if !ok || len(id) != 40 && len(id) != 64 || strings.Trim(id, "0123456789abcdef") != "" {
		return ""
	}
	return id
}
