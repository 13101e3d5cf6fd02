package source

import (
	"cmp"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"backport/internal/text"
	"backport/patch"
)

// A change is one file before and after; nil where it does not exist.
type change struct {
	before, after *patch.Version
}

// diff returns the files of a patch, sorted by path. As in git, a deleted file
// and an added one that are at least half alike are a rename.
func diff(changes []change) []*patch.File {
	// Each pass compares the files that share a key: the same content, the same
	// name, and then all that are left. Only the last is likely to be too large.
	for _, pass := range []struct {
		key      func(*patch.Version) string
		leastPct int
	}{
		{func(v *patch.Version) string { return path.Base(v.Path) + "/" + v.Data }, 100},
		{func(v *patch.Version) string { return v.Data }, 100},
		{func(v *patch.Version) string { return path.Base(v.Path) }, 75},
		{func(*patch.Version) string { return "" }, 50},
	} {
		deleted, added := map[string][]*change{}, map[string][]*change{}
		for i := range changes {
			switch c := &changes[i]; {
			case c.before != nil && c.after == nil:
				deleted[pass.key(c.before)] = append(deleted[pass.key(c.before)], c)
			case c.before == nil && c.after != nil:
				added[pass.key(c.after)] = append(added[pass.key(c.after)], c)
			}
		}
		for key := range deleted {
			joinRenames(deleted[key], added[key], pass.leastPct)
		}
	}
	var files []*patch.File
	for _, c := range changes {
		if file := patch.Diff(c.before, c.after); file != nil {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b *patch.File) int { return strings.Compare(a.Path(), b.Path()) })
	return files
}

// maxComparisons is git's default limit on rename detection. Past it, files
// stay deleted and added.
const maxComparisons = 1000 * 1000

// joinRenames moves each deleted file's old version to the added file that is
// most like it, best pairs first.
func joinRenames(deleted, added []*change, leastPct int) {
	if len(added) == 0 || len(deleted)*len(added) > maxComparisons {
		return
	}
	type candidate struct {
		from, to *change
		pct      int
	}
	var candidates []candidate
	sketches := make([]sketch, len(added))
	for i, to := range added {
		sketches[i] = newSketch(to.after)
	}
	for _, from := range deleted {
		old := newSketch(from.before)
		for i, to := range added {
			if pct := old.likeness(sketches[i]); pct >= leastPct {
				candidates = append(candidates, candidate{from, to, pct})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.pct, a.pct) })
	for _, c := range candidates {
		if c.from.before != nil && c.to.before == nil {
			c.to.before, c.from.before = c.from.before, nil
		}
	}
}

// A sketch is a file as a bag of pieces: lines, cut at 64 bytes as git cuts them.
type sketch struct {
	*patch.Version
	pieces []uint64 // sorted; a checksum, then the length in the lowest byte
}

func newSketch(v *patch.Version) sketch {
	s := sketch{Version: v}
	for line := range strings.Lines(v.Data) {
		for piece := range slices.Chunk([]byte(text.Chomp(line)+"\n"), 64) {
			s.pieces = append(s.pieces, uint64(crc32.ChecksumIEEE(piece))<<8|uint64(len(piece)))
		}
	}
	slices.Sort(s.pieces)
	return s
}

// likeness returns the percentage of the larger file's bytes that both have.
func (s sketch) likeness(other sketch) int {
	isFile := func(mode patch.Mode) bool { return mode == patch.Regular || mode == patch.Executable }
	bothFiles := isFile(s.Mode) && isFile(other.Mode)
	if s.Data == other.Data && (bothFiles || s.Mode == other.Mode) {
		return 100
	}
	size := max(len(s.Data), len(other.Data))
	if !bothFiles || 2*min(len(s.Data), len(other.Data)) < size {
		return 0
	}
	shared := 0
	for piece := range text.Common(s.pieces, other.pieces) {
		shared += int(piece & 0xff)
	}
	return int(100 * int64(shared) / int64(size))
}
