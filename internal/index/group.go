package index

import (
	"slices"

	"backport/internal/lang"
)

// groupSize is how many files and directories make a group. A search probes
// every group, and walks those that may have its term, so both should be few.
const groupSize = 384

// A shape is what a directory's parent must know of it.
type shape struct {
	loose int // the files and directories below it that are in no group yet
	kind  entryKind
	group group // if it is the top of one
}

// A group is a directory and all below it that is in no deeper group. It has one
// Bloom filter of their terms, which spares a search most of a large tree. The
// filter is stored in blocks, each a record, so that a search reads just one.
type group struct {
	at     offset // of the first block; 0 for no group
	blocks uint64
}

const blockSize = 256

// probe returns the block that a term is in, and its bits there.
func (g group) probe(term lang.Term) (block uint64, bits [3]uint64) {
	const mix, size = 0x9E3779B97F4A7C15, 8 * blockSize // any large odd number
	hash := uint64(term) * mix
	return hash >> 40 % g.blocks, [3]uint64{hash >> 7 % size, hash >> 18 % size, hash >> 29 % size}
}

func (g group) mayHave(s *store, term lang.Term) (may, sound bool) {
	block, bits := g.probe(term)
	_, filter, sound := s.read(g.at + offset(block)*offset(headerSize+blockSize))
	if !sound || len(filter) != blockSize {
		return false, false
	}
	for _, bit := range bits {
		if filter[bit/8]&(1<<(bit%8)) == 0 {
			return false, true
		}
	}
	return true, true
}

// saveGroup makes a directory the top of a group. It reports false for damage.
func (n *node) saveGroup(b *batch) bool {
	var files []terms
	if !b.store.gather(n, &files) {
		return false
	}
	size := 0
	for _, file := range files {
		size += 2 + file.len()/4 // about one term in five is the group's first of its kind
	}
	g := group{blocks: uint64(size/blockSize + 1)}
	filter := make([]byte, g.blocks*blockSize)
	for _, file := range files {
		for i := range file.len() {
			block, bits := g.probe(file.at(i))
			for _, bit := range bits {
				filter[block*blockSize+bit/8] |= 1 << (bit % 8)
			}
		}
	}
	g.at = b.end()
	for block := range slices.Chunk(filter, blockSize) {
		b.addUnlisted(key{}, block)
	}
	n.shape = shape{kind: dirWithGroups, group: g}
	return true
}

// gather collects the terms of the files below a directory that are in no group.
func (s *store) gather(dir *node, files *[]terms) (sound bool) {
	entries := dir.entries
	if dir.data != nil {
		if entries, sound = s.entries(dir); !sound {
			return false
		}
	}
	for _, e := range entries {
		switch {
		case e.node == nil:
			*files = append(*files, termsOfName(e.name))
		case !e.node.isDir:
			*files = append(*files, e.node.data)
		case e.node.group.at == 0 && !s.gather(e.node, files):
			return false
		}
	}
	return true
}

// entries reads those of a directory that was found in the store.
func (s *store) entries(dir *node) (entries []entry, sound bool) {
	for _, _, rest := listing(dir.data).split(); len(rest) > 0; {
		var e storedEntry
		e, rest = rest.next()
		var n *node
		if e.at != 0 {
			_, data, sound := s.read(e.at)
			if !sound || e.at >= dir.at {
				return nil, false
			}
			n = storedNode(e.at, slices.Clone(data), e.kind != plainFile)
		}
		entries = append(entries, entry{string(e.name), n})
	}
	return entries, true
}
