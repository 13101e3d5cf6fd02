package refresh

import (
	"slices"
	"strings"

	"backport/internal/text"
	"backport/patch"
)

var (
	// originField matches the fields of a header that say where a patch comes from,
	// with their continuation lines: those of DEP-3, of Yocto, and of git and its users.
	originField = text.Pattern(`(?im)^[ \t#]*[(\[]?[ \t]*(?:upstream-status|origin|applied-upstream|git-commit|upstream[- ]commit|backport-of|` +
		`(?:cherry[ -]picked|backported) from)\b.*(?:\n(?:[ \t]+\S|\[?https?://).*)*`)
	commitHash = text.Pattern(`(?i)\b[0-9a-f]{7,40}\b`)
)

// namedCommits returns what may be the hashes of the commits that a patch is a
// copy of. One that its message only mentions, as "Fixes:" does, is not among them.
func namedCommits(p *patch.Patch) (hashes []string) {
	header := p.Body
	if p.Frame != nil {
		header = p.Frame.Header
	}
	for _, field := range originField().FindAllString(header, -1) {
		hashes = append(hashes, commitHash().FindAllString(strings.ToLower(field), -1)...)
	}
	if p.Commit != "" && !p.Mercurial {
		hashes = append(hashes, p.Commit)
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
