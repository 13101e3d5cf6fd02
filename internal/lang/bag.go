package lang

import (
	"hash/fnv"
	"math/bits"
	"slices"

	"backport/internal/text"
)

// A Bag is a text's words and punctuation in no order. It is the one measure
// of how alike two pieces of code are.
type Bag struct {
	hashes []uint32  // sorted
	sketch [2]uint64 // a bit for each; they may share one
}

// wordWeight is how many marks of punctuation a word counts for.
const wordWeight = 3

// BagOf returns the bag of some text.
func BagOf(s string) Bag {
	hashes := make([]uint32, 0, 128) // on the stack
	for at := 0; at < len(s); {
		size, weight := wordSize(s[at:]), wordWeight
		if size == 0 {
			size, weight = 1, 1
		}
		if !text.IsSpace(s[at]) {
			for hash := Hash(s[at : at+size]); weight > 0; weight-- {
				hashes = append(hashes, hash)
			}
		}
		at += size
	}
	slices.Sort(hashes)
	b, repeat := Bag{hashes: append([]uint32{}, hashes...)}, uint32(0)
	for i, hash := range hashes {
		if repeat++; i == 0 || hash != hashes[i-1] {
			repeat = 0
		}
		bit := (hash + repeat) * 0x9e3779b1 >> 25
		b.sketch[bit/64] |= 1 << (bit % 64)
	}
	return b
}

// Hash returns a word's hash, which is the same on every machine.
func Hash(word string) uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(word)) // it cannot fail
	return hash.Sum32()
}

// Bag returns the bag of line i.
func (f *File) Bag(i int) *Bag {
	if f.bags == nil {
		f.bags = make([]Bag, len(f.Lines))
	}
	if f.bags[i].hashes == nil {
		f.bags[i] = BagOf(f.Lines[i])
	}
	return &f.bags[i]
}

// Likeness returns the percentage of their contents that two bags share.
func (b *Bag) Likeness(other *Bag) int {
	shared := 0
	for range text.Common(b.hashes, other.hashes) {
		shared++
	}
	return 200 * shared / max(len(b.hashes)+len(other.hashes), 1)
}

// Alike is the likeness from which two lines count as versions of one line.
const Alike = 55

// MayBeAlike is a quick test that is false for most bags that are not [Alike].
func (b *Bag) MayBeAlike(other *Bag) bool {
	beyond := func(x, y [2]uint64) int { return bits.OnesCount64(x[0]&^y[0]) + bits.OnesCount64(x[1]&^y[1]) }
	m, n := len(b.hashes), len(other.hashes)
	return 200*min(m-beyond(b.sketch, other.sketch), n-beyond(other.sketch, b.sketch)) >= Alike*(m+n)
}

// closeVersion is the likeness from which a line that is not paired with another
// by its place still counts as a version of it.
const closeVersion = 70

// IsVersion reports whether two lines are the same but for a small edit or a comment.
func (p *Profile) IsVersion(a, b string) bool {
	x, y := BagOf(a), BagOf(b)
	if x.Likeness(&y) >= closeVersion {
		return true
	}
	code := Texts(p.Code(a))
	return len(code) > 0 && slices.Equal(code, Texts(p.Code(b)))
}
