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
}

type entry struct {
	name string
	node *node // nil for a file of which only the name is kept
}

// terms are sorted, and take four bytes each.
type terms []byte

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
			file = binary.LittleEndian.AppendUint32(nil, lang.Hash(e.name))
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

// A listing is a directory in the store: the length of its summary, the summary,
// and its entries, directories first. An entry is twice its offset, plus one for a directory; the
// length of its name; and the name.
type listing []byte

type storedEntry struct {
	name  []byte
	at    offset
	isDir bool
}

func (l listing) field() (field []byte, rest listing) {
	size, n := binary.Uvarint(l)
	return l[n : n+int(size)], l[n+int(size):]
}

func (l listing) split() (summary, listing) { return l.field() }

func (l listing) next() (storedEntry, listing) {
	mark, n := binary.Uvarint(l)
	name, rest := l[n:].field()
	return storedEntry{name, offset(mark / 2), mark%2 == 1}, rest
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
	s, whole := summarise(n.entries), true
	payload := append(binary.AppendUvarint(nil, uint64(len(s))), s...)
	isFile := func(e entry) bool { return e.node == nil || !e.node.isDir }
	dirs := slices.DeleteFunc(slices.Clone(n.entries), isFile)
	for _, e := range append(dirs, slices.DeleteFunc(slices.Clone(n.entries), func(e entry) bool { return !isFile(e) })...) {
		mark := uint64(0)
		if e.node != nil {
			whole = e.node.saveDirs(b) && whole
			if mark = 2 * uint64(e.node.at); e.node.isDir {
				mark++
			}
		}
		payload = append(binary.AppendUvarint(binary.AppendUvarint(payload, mark), uint64(len(e.name))), e.name...)
	}
	if whole {
		n.at = b.add(n.key, payload)
	}
	return whole
}
