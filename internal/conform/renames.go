package conform

import (
	"cmp"
	"slices"

	"backport/internal/text"
	"backport/internal/tree"
)

const (
	// renamedShare is how much of a file's code, in percent, another must have to be
	// that file under a new name. It is git's default.
	renamedShare = 50
	// maxRenamePairs bounds the pairs of files whose contents are compared.
	maxRenamePairs = 100_000
)

// substance returns, sorted, the lines by which a version of a file is known. A
// comment is not among them, as every file may open with the same licence.
func (f *file) substance(version *tree.File) []string {
	if !isText(version) {
		return []string{version.Data}
	}
	return slices.Sorted(slices.Values(keysOf(only(linesOf(f.parse(version)), func(l line) bool {
		return l.file.HasCode(l.index) && text.IsTelling(l.key)
	}))))
}

// pairByContent calls join for each file of one list and the most similar of
// another, if the two are mostly the same. No file is used twice.
func pairByContent(as, bs []*file, versionA, versionB func(*file) *tree.File, join func(a, b *file)) {
	if n := len(as) * len(bs); n == 0 || n > maxRenamePairs {
		return
	}
	others := make([][]string, len(bs))
	for i, b := range bs {
		others[i] = b.substance(versionB(b))
	}
	for _, a := range as {
		own, best, most := a.substance(versionA(a)), -1, renamedShare-1
		for i, other := range others {
			if share := 100 * len(slices.Collect(text.Common(own, other))) / max(len(own), len(other), 1); share > most {
				best, most = i, share
			}
		}
		if best >= 0 {
			others[best] = nil
			join(a, bs[best])
		}
	}
}

// pairRenames finds the new files that are old ones under another name. If only
// one party renames a file, that is one finding, and the text is still compared.
func (c *checker) pairRenames() {
	files := only(c.sorted(), func(f *file) bool { return f.opaque == "" })
	gone := only(files, func(f *file) bool { return f.base != nil && (f.want == nil || f.have == nil) })
	fresh := only(files, func(f *file) bool { return f.base == nil && (f.want != nil || f.have != nil) })
	pairByContent(gone, fresh, (*file).start, func(f *file) *tree.File { return cmp.Or(f.want, f.have) }, func(old, renamed *file) {
		renamed.origin = old.base
		switch {
		case old.want == nil && old.have != nil && renamed.have == nil:
			c.find(renamed, Item{Kind: Missing, Text: "the original renames " + old.path + " to this, and the backport does not"})
			c.report.Findings[len(c.report.Findings)-1].concerns = linesOf(renamed.parse(renamed.want))
			if c.hand(renamed, old); !old.changed() {
				old.want, old.settled = old.base, true
			}
		case old.want != nil && renamed.want == nil:
			c.hand(old, renamed)
			c.find(renamed, Item{Kind: Extra, Text: "the backport renames " + old.path + " to this, and the original does not"})
		}
	})
}

// hand moves what is expected of one file to another.
func (c *checker) hand(from, to *file) {
	to.want, to.results, from.want, from.results = from.want, from.results, nil, nil
	for _, p := range c.pending {
		if p.home == from {
			p.home = to
		}
	}
}
