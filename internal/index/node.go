package index

import (
	"encoding/binary"
	"slices"
	"sort"

	"backport/internal/lang"
)

// A node is a directory or a file.
type node struct {
	key     key
	at      offset  // in the store; 0 if it is not there
	entries []entry // of a directory that was read from git
	data    []byte  // a file's terms, or the listing of a directory that was found in the store
	isDir   bool
	absent  bool // the clone lacks the file
	shape        // of a directory in the store
}

func storedNode(at offset, payload []byte, isDir bool) *node {
	n := &node{at: at, data: payload, isDir: isDir}
	if isDir {
		n.shape, _, _ = listing(payload).split()
	}
	return n
}

type entry struct {
	name string
	node *node // nil for a file of which only the name is kept
}

// terms are sorted, and take four bytes each.
type terms []byte

func termsOfName(name string) terms { return binary.LittleEndian.AppendUint32(nil, lang.Hash(name)) }

func (t terms) len() int           { return len(t) / 4 }
func (t terms) at(i int) lang.Term { return lang.Term(binary.LittleEndian.Uint32(t[4*i:])) }

func (t terms) has(term lang.Term) bool {
	i := sort.Search(t.len(), func(i int) bool { return t.at(i) >= term })
	return i < t.len() && t.at(i) == term
}

// A summary is a Bloom filter of the terms, or the names, of the files directly
// in a directory. It spares a search most of them.
type summary []byte

// termsPerByte sizes a summary. Files side by side share most of their terms,
// so each distinct one gets several bits.
const termsPerByte = 2

func (s summary) bits(term lang.Term) [2]uint64 {
	const mix = 0x9E3779B1 // any large odd number
	size := uint64(8 * len(s))
	return [2]uint64{uint64(term) * size >> 32, uint64(term*mix) * size >> 32}
}

func (s summary) mayHave(term lang.Term) bool {
	b := s.bits(term)
	return len(s) > 0 && s[b[0]/8]&(1<<(b[0]%8)) != 0 && s[b[1]/8]&(1<<(b[1]%8)) != 0
}

func summarise(entries []entry) summary {
	var files []terms
	count := 0
	for _, e := range entries {
		var file terms
		if e.node == nil {
			file = termsOfName(e.name)
		} else if !e.node.isDir {
			file = e.node.data
		}
		files, count = append(files, file), count+file.len()
	}
	s := make(summary, (count+termsPerByte-1)/termsPerByte)
	for _, file := range files {
		for i := range file.len() {
			for _, bit := range s.bits(file.at(i)) {
				s[bit/8] |= 1 << (bit % 8)
			}
		}
	}
	return s
}

// A listing is a directory in the store: its [shape], the length of its summary,
// the summary, and its entries, directories first. An entry is its offset and
// kind in one number, the length of its name, and the name. Directories with no
// file of interest below them are left out.
type listing []byte

type storedEntry struct {
	name []byte
	at   offset
	kind entryKind
}

type entryKind uint8

const (
	plainFile entryKind = iota
	plainDir
	dirWithGroups // it is the top of a group, or one is below it
	entryKinds
)

func (l listing) field() (field []byte, rest listing) {
	size, n := binary.Uvarint(l)
	return l[n : n+int(size)], l[n+int(size):]
}

func (l listing) number() (uint64, listing) {
	value, n := binary.Uvarint(l)
	return value, l[n:]
}

func (l listing) split() (s shape, _ summary, entries listing) {
	var numbers [4]uint64
	for i := range numbers {
		numbers[i], l = l.number()
	}
	sum, entries := l.field()
	return shape{int(numbers[0]), entryKind(numbers[1]), group{offset(numbers[2]), numbers[3]}}, sum, entries
}

func (l listing) next() (storedEntry, listing) {
	mark, l := l.number()
	name, rest := l.field()
	return storedEntry{name, offset(mark / uint64(entryKinds)), entryKind(mark % uint64(entryKinds))}, rest
}

// saveFiles adds the files below a directory to a batch. They go first, so that
// the directories, which every search reads, lie together.
func (n *node) saveFiles(b *batch) {
	switch {
	case n.at != 0 || n.absent:
	case !n.isDir:
		n.at = b.add(n.key, n.data)
	default:
		for _, e := range n.entries {
			if e.node != nil {
				e.node.saveFiles(b)
			}
		}
	}
}

// saveDirs adds a directory and those below it. It reports false for what the
// clone lacks a part of, which must be looked for again next time.
func (n *node) saveDirs(b *batch) bool {
	if n.at != 0 || n.absent {
		return !n.absent
	}
	whole := true
	var dirs, files []byte
	n.shape = shape{kind: plainDir}
	for _, e := range n.entries {
		mark, list := uint64(0), &files
		if e.node != nil {
			whole = e.node.saveDirs(b) && whole
			mark = uint64(e.node.at)*uint64(entryKinds) + uint64(e.node.kind)
		}
		if e.node != nil && e.node.isDir {
			if list = &dirs; e.node.kind == plainDir && e.node.loose == 0 {
				continue
			}
			n.loose, n.kind = n.loose+e.node.loose, max(n.kind, e.node.kind)
		}
		n.loose++
		*list = append(binary.AppendUvarint(binary.AppendUvarint(*list, mark), uint64(len(e.name))), e.name...)
	}
	if whole && n.loose >= groupSize {
		whole = n.saveGroup(b)
	}
	if !whole {
		return false
	}
	var payload []byte
	s := summarise(n.entries)
	for _, number := range []uint64{uint64(n.loose), uint64(n.kind), uint64(n.group.at), n.group.blocks, uint64(len(s))} {
		payload = binary.AppendUvarint(payload, number)
	}
	n.at = b.add(n.key, slices.Concat(payload, s, dirs, files))
	return true
}
