package text

import (
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// An Edit replaces the elements Old of one sequence by the elements New of
// another. Either span may be empty.
type Edit struct {
	Old, New Span
}

// exactLimit bounds the elements given to the minimal diff, whose time is
// quadratic at worst. Longer stretches are first cut at unique elements.
const exactLimit = 2000

// Diff returns the edits that turn a into b, in order and never touching. They
// are minimal for short inputs and close to it for long ones. An insertion or
// deletion that could stand in several places stands in the last. The result
// depends on the input alone, never on time.
func Diff(a, b []string) []Edit {
	d := differ{oldTexts: a, newTexts: b, a: make([]int32, len(a)), b: make([]int32, len(b))}
	x, y := Span{0, len(a)}, Span{0, len(b)}
	for ; x.Len() > 0 && y.Len() > 0 && a[x.Start] == b[y.Start]; y.Start++ {
		x.Start++
	}
	for ; x.Len() > 0 && y.Len() > 0 && a[x.End-1] == b[y.End-1]; y.End-- {
		x.End--
	}
	numbers := make(map[string]int32, x.Len())
	number := func(ids []int32, elements []string, span Span) {
		for i := span.Start; i < span.End; i++ {
			id, seen := numbers[elements[i]]
			if !seen {
				id = int32(len(numbers))
				numbers[elements[i]] = id
			}
			ids[i] = id
		}
	}
	number(d.a, a, x)
	number(d.b, b, y)
	d.marks = make([]mark, len(numbers))
	d.compare(x, y, 0)
	return d.slide()
}

// Pairs returns, for each of the n elements of the old sequence, its index in
// the new one, or -1 if an edit replaces it.
func Pairs(edits []Edit, n int) []int {
	pairs := make([]int, n)
	at, shift := 0, 0
	for _, edit := range append(slices.Clip(edits), Edit{Old: Span{n, n}}) {
		for ; at < edit.Old.Start; at++ {
			pairs[at] = at + shift
		}
		for ; at < edit.Old.End; at++ {
			pairs[at] = -1
		}
		shift = edit.New.End - edit.Old.End
	}
	return pairs
}

type differ struct {
	oldTexts, newTexts []string
	a, b               []int32 // a number for each distinct text, but for the ends that are equal
	marks              []mark  // by number; all zero between uses
	edits              []Edit
}

// A mark is what one comparison knows of a text.
type mark struct{ inA, inB, atB int32 }

func (d *differ) unmark(a Span) {
	for _, id := range d.a[a.Start:a.End] {
		d.marks[id] = mark{}
	}
}

func (d *differ) add(a, b Span) {
	if a.Len() == 0 && b.Len() == 0 {
		return
	}
	if n := len(d.edits); n > 0 && d.edits[n-1].Old.End == a.Start {
		d.edits[n-1].Old.End, d.edits[n-1].New.End = a.End, b.End
		return
	}
	d.edits = append(d.edits, Edit{a, b})
}

// maxDepth bounds the rounds of anchoring, each of which takes linear time.
const maxDepth = 8

func (d *differ) compare(a, b Span, depth int) {
	for a.Len() > 0 && b.Len() > 0 && d.a[a.Start] == d.b[b.Start] {
		a.Start++
		b.Start++
	}
	for a.Len() > 0 && b.Len() > 0 && d.a[a.End-1] == d.b[b.End-1] {
		a.End--
		b.End--
	}
	if a.Len() == 0 || b.Len() == 0 {
		d.add(a, b)
		return
	}
	var anchors []pair
	if a.Len()+b.Len() <= exactLimit {
		anchors = d.minimal(a, b)
	} else if depth < maxDepth {
		anchors = d.unique(a, b)
	}
	if len(anchors) == 0 && a.Len()+b.Len() > exactLimit {
		d.windows(a, b)
		return
	}
	gap := d.add
	if a.Len()+b.Len() > exactLimit {
		gap = func(a, b Span) { d.compare(a, b, depth+1) }
	}
	for _, anchor := range append(anchors, pair{a.End, b.End}) {
		gap(Span{a.Start, anchor.a}, Span{b.Start, anchor.b})
		a.Start, b.Start = anchor.a+1, anchor.b+1
	}
}

// windows compares a long stretch that has no unique element piece by piece.
// Only the first half of each piece's matches is kept, as the cut distorts the
// rest.
func (d *differ) windows(a, b Span) {
	const size = exactLimit / 2
	for a.Len() > 0 && b.Len() > 0 && a.Len()+b.Len() > exactLimit {
		headA, headB := Span{a.Start, min(a.End, a.Start+size)}, Span{b.Start, min(b.End, b.Start+size)}
		matches := d.minimal(headA, headB)
		if len(matches) == 0 {
			d.add(headA, headB)
			a.Start, b.Start = headA.End, headB.End
		}
		for _, match := range matches[:(len(matches)+1)/2] {
			d.add(Span{a.Start, match.a}, Span{b.Start, match.b})
			a.Start, b.Start = match.a+1, match.b+1
		}
		if len(matches) > 0 && a.Start-headA.Start+b.Start-headB.Start < size/4 {
			d.add(Span{a.Start, headA.End}, Span{b.Start, headB.End}) // too little progress to stay linear
			a.Start, b.Start = headA.End, headB.End
		}
	}
	d.compare(a, b, maxDepth)
}

// A pair is the indexes of two equal elements.
type pair struct{ a, b int }

// minimal returns a longest common subsequence. Elements that only one side
// has are left out first, which is most of the work in unlike texts.
func (d *differ) minimal(a, b Span) []pair {
	defer d.unmark(a)
	for _, id := range d.a[a.Start:a.End] {
		d.marks[id].inA = 1
	}
	var shared rune // they stay below the surrogates, as exactLimit is
	for _, id := range d.b[b.Start:b.End] {
		if m := &d.marks[id]; m.inA > 0 && m.inB == 0 {
			m.inB, shared = shared+1, shared+1
		}
	}
	encode := func(ids []int32, span Span) (runes []rune, indexes []int) {
		runes, indexes = make([]rune, 0, span.Len()), make([]int, 0, span.Len())
		for i := span.Start; i < span.End; i++ {
			if r := d.marks[ids[i]].inB; r > 0 {
				runes, indexes = append(runes, r), append(indexes, i)
			}
		}
		return runes, indexes
	}
	runesA, indexA := encode(d.a, a)
	runesB, indexB := encode(d.b, b)
	matches := make([]pair, 0, min(len(runesA), len(runesB))+1)
	untimed := diffmatchpatch.DiffMatchPatch{}
	for _, part := range untimed.DiffMainRunes(runesA, runesB, false) {
		n := utf8.RuneCountInString(part.Text)
		if part.Type == diffmatchpatch.DiffEqual {
			for i := range n {
				matches = append(matches, pair{indexA[i], indexB[i]})
			}
		}
		if part.Type != diffmatchpatch.DiffInsert {
			indexA = indexA[n:]
		}
		if part.Type != diffmatchpatch.DiffDelete {
			indexB = indexB[n:]
		}
	}
	return matches
}

// unique returns the longest ordered run of elements that each side has once.
func (d *differ) unique(a, b Span) []pair {
	defer d.unmark(a)
	for _, id := range d.a[a.Start:a.End] {
		d.marks[id].inA++
	}
	for j := b.Start; j < b.End; j++ {
		if m := &d.marks[d.b[j]]; m.inA > 0 {
			m.inB, m.atB = m.inB+1, int32(j)
		}
	}
	candidates, previous, tails := make([]pair, 0, a.Len()), make([]int, 0, a.Len()), make([]int, 0, a.Len())
	for i := a.Start; i < a.End; i++ {
		count := d.marks[d.a[i]]
		if count.inA != 1 || count.inB != 1 {
			continue
		}
		length := sort.Search(len(tails), func(k int) bool { return candidates[tails[k]].b > int(count.atB) })
		if length == len(tails) {
			tails = append(tails, 0)
		}
		tails[length] = len(candidates)
		candidates = append(candidates, pair{i, int(count.atB)})
		previous = append(previous, tails[max(length-1, 0)])
	}
	run := make([]pair, len(tails))
	for k := len(tails) - 1; k >= 0; k-- {
		run[k] = candidates[tails[k]]
		if k > 0 {
			tails[k-1] = previous[tails[k]]
		}
	}
	return run
}

// slide moves each insertion and deletion as far down as it can go, joining
// the edits that then touch.
func (d *differ) slide() []Edit {
	edits := d.edits
	d.edits = nil
	for i, edit := range edits {
		limit := len(d.a)
		if i+1 < len(edits) {
			limit = edits[i+1].Old.Start
		}
		d.add(edit.Old, edit.New)
		last := &d.edits[len(d.edits)-1]
		for last.Old.End < limit &&
			(last.New.Len() == 0 && d.oldTexts[last.Old.Start] == d.oldTexts[last.Old.End] ||
				last.Old.Len() == 0 && d.newTexts[last.New.Start] == d.newTexts[last.New.End]) {
			*last = Edit{Span{last.Old.Start + 1, last.Old.End + 1}, Span{last.New.Start + 1, last.New.End + 1}}
		}
	}
	return d.edits
}
