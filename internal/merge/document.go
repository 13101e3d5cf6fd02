package merge

import (
	"hash/fnv"
	"math/bits"
	"slices"

	"backport/internal/text"
)

// A document is a run of lines, with what comparing them needs worked out on
// first use.
type document struct {
	language text.Language
	lines    []string // each has an ending, even a last one that had none
	unended  bool     // the last line had none
	keys     []string
	bags     [][]uint32
	sketches []sketch // of the bags
	places   map[string][]int
}

func newDocument(language text.Language, lines []string) *document {
	d := &document{language: language, lines: lines}
	if n := len(lines); n > 0 && text.Ending(lines[n-1]) == "" {
		d.lines, d.unended = append(slices.Clip(lines[:n-1]), lines[n-1]+text.MissingEnding(lines[:n-1])), true
	}
	return d
}

func (d *document) len() int { return len(d.lines) }

func (d *document) slice(span text.Span) []string { return d.lines[span.Start:span.End] }

// key returns line i without the spacing that does not matter.
func (d *document) key(i int) string {
	if d.keys == nil {
		d.keys = make([]string, len(d.lines))
	}
	if d.keys[i] == "" {
		d.keys[i] = text.Squeeze(d.language, d.lines[i])
	}
	return d.keys[i]
}

func (d *document) keysOf(span text.Span) []string {
	keys := make([]string, span.Len())
	for i := range keys {
		keys[i] = d.key(span.Start + i)
	}
	return keys
}

func (d *document) all() text.Span { return text.Span{End: len(d.lines)} }

// find returns the lines that have this key, in order.
func (d *document) find(key string) []int {
	if d.places == nil {
		d.places = make(map[string][]int, len(d.lines))
		for i := range d.lines {
			d.places[d.key(i)] = append(d.places[d.key(i)], i)
		}
	}
	return d.places[key]
}

// What a line is worth as evidence of a place.
const (
	blankWeight  = 10
	symbolWeight = 20
	commonWeight = 50
	rareWeight   = 100
)

// weight returns how much it says about a place to find this key in d.
func (d *document) weight(key string) int {
	switch {
	case key == "":
		return blankWeight
	case !text.IsTelling(key):
		return symbolWeight
	case len(d.find(key)) > 2:
		return commonWeight
	}
	return rareWeight
}

// bag returns line i's tokens as sorted hashes. A word stands twice, to
// outweigh punctuation.
func (d *document) bag(i int) []uint32 {
	if d.bags == nil {
		d.bags, d.sketches = make([][]uint32, len(d.lines)), make([]sketch, len(d.lines))
	}
	if d.bags[i] == nil {
		line, bag := text.Trim(d.lines[i]), make([]uint32, 0, 128) // on the stack
		for at := 0; at < len(line); {
			start, isWord := at, text.IsWordByte(line[at])
			for at++; isWord && at < len(line) && text.IsWordByte(line[at]); {
				at++
			}
			hash := fnv.New32a()
			_, _ = hash.Write([]byte(line[start:at]))
			if isWord {
				bag = append(bag, hash.Sum32(), hash.Sum32(), hash.Sum32())
			} else if !text.IsBlank(line[start:at]) {
				bag = append(bag, hash.Sum32())
			}
		}
		slices.Sort(bag)
		d.bags[i], d.sketches[i] = append([]uint32{}, bag...), sketchOf(bag)
	}
	return d.bags[i]
}

// alike is the likeness from which two lines count as versions of one line.
const alike = 55

// A sketch has one bit for each element of a bag. Elements may share a bit.
type sketch [2]uint64

func sketchOf(bag []uint32) (s sketch) {
	repeat := uint32(0)
	for i, hash := range bag {
		if repeat++; i == 0 || hash != bag[i-1] {
			repeat = 0
		}
		bit := (hash + repeat) * 0x9e3779b1 >> 25
		s[bit/64] |= 1 << (bit % 64)
	}
	return s
}

// beyond returns how many elements of s, at least, the other bag lacks.
func (s sketch) beyond(other sketch) int {
	return bits.OnesCount64(s[0]&^other[0]) + bits.OnesCount64(s[1]&^other[1])
}

// mayBeAlike is a quick test that is false for most lines that are not alike.
func (d *document) mayBeAlike(i int, other *document, j int) bool {
	a, b := len(d.bag(i)), len(other.bag(j))
	x, y := d.sketches[i], other.sketches[j]
	return 200*min(a-x.beyond(y), b-y.beyond(x)) >= alike*(a+b)
}

// likeness returns the percentage of their tokens that two lines share.
func likeness(a, b []uint32) int {
	shared := 0
	for range text.Common(a, b) {
		shared++
	}
	return 200 * shared / max(len(a)+len(b), 1)
}

func (m *merger) keys(lines []string) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = text.Squeeze(m.Language, line)
	}
	return keys
}

// sameLines reports whether a and b differ in spacing and blank lines alone.
func (m *merger) sameLines(a, b []string) bool {
	return slices.Equal(filled(m.keys(a)), filled(m.keys(b)))
}

// filled returns the lines that are not blank.
func filled(lines []string) []string { return slices.DeleteFunc(slices.Clone(lines), text.IsBlank) }

// telling returns the keys of the lines that say enough to be recognised by.
func (m *merger) telling(lines []string) []string {
	return slices.DeleteFunc(m.keys(lines), func(key string) bool { return !text.IsTelling(key) })
}

// unpadded returns lines without the blank ones at either end.
func unpadded(lines []string) []string {
	for len(lines) > 0 && text.IsBlank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && text.IsBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// identical reports whether a and b differ in line endings alone.
func identical(a, b []string) bool {
	return slices.EqualFunc(a, b, func(x, y string) bool { return text.Chomp(x) == text.Chomp(y) })
}

func sameTrimmed(a, b string) bool { return text.Trim(a) == text.Trim(b) }
