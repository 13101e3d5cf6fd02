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
	numbers := make(map[string]int, len(a))
	number := func(elements []string) []int {
		ids := make([]int, len(elements))
		for i, element := range elements {
			id, seen := numbers[element]
			if !seen {
				id = len(numbers)
				numbers[element] = id
			}
			ids[i] = id
		}
		return ids
	}
	d := differ{a: number(a), b: number(b)}
	d.compare(Span{0, len(a)}, Span{0, len(b)}, 0)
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
	a, b  []int
	edits []Edit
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
	inA, shared := make(map[int]bool, a.Len()), map[int]rune{}
	for _, id := range d.a[a.Start:a.End] {
		inA[id] = true
	}
	for _, id := range d.b[b.Start:b.End] {
		if _, seen := shared[id]; inA[id] && !seen {
			shared[id] = rune(len(shared)) // below the surrogates, as exactLimit is
		}
	}
	encode := func(ids []int, span Span) (runes []rune, indexes []int) {
		for i := span.Start; i < span.End; i++ {
			if r, ok := shared[ids[i]]; ok {
				runes, indexes = append(runes, r), append(indexes, i)
			}
		}
		return runes, indexes
	}
	runesA, indexA := encode(d.a, a)
	runesB, indexB := encode(d.b, b)
	var matches []pair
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
	type seen struct{ inA, inB, atB int }
	counts := make(map[int]seen, a.Len())
	for _, id := range d.a[a.Start:a.End] {
		counts[id] = seen{inA: counts[id].inA + 1}
	}
	for j := b.Start; j < b.End; j++ {
		if count, ok := counts[d.b[j]]; ok {
			counts[d.b[j]] = seen{count.inA, count.inB + 1, j}
		}
	}
	var candidates []pair
	var previous, tails []int
	for i := a.Start; i < a.End; i++ {
		count := counts[d.a[i]]
		if count.inA != 1 || count.inB != 1 {
			continue
		}
		length := sort.Search(len(tails), func(k int) bool { return candidates[tails[k]].b > count.atB })
		if length == len(tails) {
			tails = append(tails, 0)
		}
		tails[length] = len(candidates)
		candidates = append(candidates, pair{i, count.atB})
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
			(last.New.Len() == 0 && d.a[last.Old.Start] == d.a[last.Old.End] ||
				last.Old.Len() == 0 && d.b[last.New.Start] == d.b[last.New.End]) {
			*last = Edit{Span{last.Old.Start + 1, last.Old.End + 1}, Span{last.New.Start + 1, last.New.End + 1}}
		}
	}
	return d.edits
}
