package conform

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// adoptWholeFiles settles the additions, deletions and binary changes that the
// engine left out and the candidate makes: upstream's version is then the one
// to compare with.
func (c *checker) adoptWholeFiles() {
	byName := c.byName()
	for _, p := range c.pending {
		if p.Hunk > 0 {
			continue
		}
		for _, f := range slices.Concat([]*file{p.home}, byName[path.Base(p.Path)]) {
			if p.entry.Binary != nil && sameHash(p.entry.NewID, f.opaqueID) {
				f.opaque = ""
				c.carried(p, f, 0)
				break
			}
			if !f.changed() || f.opaque != "" || !tree.Same(f.want, f.base) {
				continue
			}
			switch entry := p.entry; {
			case entry.Op == patch.Delete && f.have == nil:
				f.want = nil
			case f.have == nil:
				continue
			case entry.Binary != nil && (patch.BlobMatches(entry.NewID, f.have.Data) || entry.Whole != nil && entry.Whole.New == f.have.Data):
				f.want = f.have
			case entry.Op == patch.Add && entry.Binary == nil:
				f.want = &tree.File{Data: entry.Content(), Mode: cmp.Or(entry.NewMode, f.have.Mode)}
				c.findUnadapted(f, linesOf(f.parse(f.have)))
			default:
				continue
			}
			c.carried(p, f, 0)
			break
		}
	}
}

// sameHash reports whether two abbreviated hashes name one blob.
func sameHash(a, b string) bool {
	const shortest = 7 // git's own
	n := min(len(a), len(b))
	return n >= shortest && a[:n] == b[:n]
}

// byName groups the files by their last element.
func (c *checker) byName() map[string][]*file {
	groups := map[string][]*file{}
	for _, f := range c.sorted() {
		groups[path.Base(f.path)] = append(groups[path.Base(f.path)], f)
	}
	return groups
}

// pairNewFiles finds the new files that the candidate has at another path, by
// name or else by content, so that their text is still compared.
func (c *checker) pairNewFiles() {
	var lost, strays []*file
	for _, f := range c.sorted() {
		switch {
		case f.base != nil || f.opaque != "":
		case f.want != nil && f.have == nil:
			lost = append(lost, f)
		case f.want == nil && f.have != nil:
			strays = append(strays, f)
		}
	}
	sameName := func(a, b *file) bool { return path.Base(a.path) == path.Base(b.path) }
	sameData := func(a, b *file) bool { return a.want.Data == b.have.Data && a.want.Data != "" }
	sameDir := func(a, b *file) bool { return path.Base(path.Dir(a.path)) == path.Base(path.Dir(b.path)) }
	for _, alike := range []func(a, b *file) bool{
		func(a, b *file) bool { return sameName(a, b) && sameDir(a, b) && sameData(a, b) },
		func(a, b *file) bool { return sameName(a, b) && (sameDir(a, b) || sameData(a, b)) },
		sameName, sameData,
	} {
		lost = slices.DeleteFunc(lost, func(f *file) bool {
			at := slices.IndexFunc(strays, func(stray *file) bool { return alike(f, stray) })
			if at >= 0 {
				c.relocate(f, strays[at])
				strays = slices.Delete(strays, at, at+1)
			}
			return at >= 0
		})
	}
	pairByContent(lost, strays, func(f *file) *tree.File { return f.want }, func(f *file) *tree.File { return f.have }, c.relocate)
}

// relocate moves what is expected of one new file to another.
func (c *checker) relocate(from, to *file) {
	c.hand(from, to)
	unsure := slices.ContainsFunc(to.results, func(r port.Result) bool {
		return slices.ContainsFunc(r.Warnings, func(n port.Note) bool { return n.Kind == note.Location })
	})
	switch sameName := path.Base(from.path) == path.Base(to.path); {
	case sameName && c.Sketched:
	case sameName && unsure:
		c.excuse(to, Item{Kind: Unchecked, Text: "nothing says where this new file goes; placement unchecked"})
	default:
		c.find(to, Item{Kind: Misplaced, Text: "our port puts this new file at " + from.path, signature: otherDirectory(from.path, to.path)})
	}
}

// otherDirectory is the signature of the files that have one directory in place of another.
func otherDirectory(ours, theirs string) signature {
	if path.Base(ours) != path.Base(theirs) {
		return signature{}
	}
	for range text.SharedSuffix(ours, theirs) {
		ours, theirs = path.Dir(ours), path.Dir(theirs)
	}
	return signature{ours + "\x00" + theirs, func(n int) string {
		return fmt.Sprintf("the backport puts %d new files under %s/, and our port under %s/", n, theirs, ours)
	}}
}

// excuseStaleCopies explains the tests' copies of a file that the candidate
// leaves alone, where their directory is already too far behind to take the fix.
func (c *checker) excuseStaleCopies() {
	made := map[string]bool{} // by upstream's path
	for _, result := range c.Plan.Results {
		made[result.Source] = made[result.Source] || c.files[result.Path].changed()
	}
	isCopy := func(f *file) bool {
		return f.base != nil && !f.changed() && len(f.results) > 0 && made[f.results[0].Source] &&
			c.Port.Rules.IsTest(f.path) && !c.Port.Rules.IsTest(f.results[0].Source)
	}
	behind := map[string]bool{}
	for _, p := range c.pending {
		if p.Outcome == port.Rejected && isCopy(p.home) {
			behind[path.Dir(p.Path)] = true
		}
	}
	for _, f := range c.sorted() {
		if behind[path.Dir(f.path)] && isCopy(f) {
			c.excuse(f, Item{Kind: Dropped, Text: "the tests' copy is left alone; its directory is too far behind to take the fix"})
			f.want, f.settled = f.base, true
		}
	}
	c.pending = slices.DeleteFunc(c.pending, func(p *pending) bool { return p.home.settled })
}
