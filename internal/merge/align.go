package merge

import (
	"backport/internal/lang"
	"backport/internal/text"
)

// An alignment pairs upstream's lines with the target's, in order. Paired
// lines are equal but for spacing, or alike.
type alignment struct {
	base  *lang.File
	pairs []int // for each line of base, the target's line or unpaired
}

const unpaired = -1

// What a gap costs an alignment, in the units of a line's weight.
const (
	gapCost     = 15
	gapLineCost = 3
)

// alikeDivisor scales the square of a likeness so that a line which is only
// alike is worth at most three quarters of an equal one.
const alikeDivisor = 13000

// maxCells bounds the table of one weighted alignment. Larger stretches are
// aligned on equal lines alone.
const maxCells = 250_000

// maxCellsBetween bounds the table between two anchors, of which a file has many.
const maxCellsBetween = 25_000

// align pairs base's lines in span with the target's in window so that the
// most telling lines agree, writes the pairs and returns their score. Lines
// before the first pair and after the last cost nothing.
func (m *merger) align(a alignment, span, window text.Span) int {
	rows, columns := span.Len(), window.Len()
	for i := span.Start; i < span.End; i++ {
		a.pairs[i] = unpaired
	}
	if rows*columns > maxCells {
		return m.alignEqual(a, span, window)
	}
	// ends holds the best score of the alignments whose last pair is a cell,
	// and open the best of those that end before it, less the gap so far.
	type link struct{ score, cell int32 }
	ends, open := make([]link, rows*columns), make([]link, rows*columns)
	best := link{0, -1}
	for i := range rows {
		weight := m.weight(a.base.Key(span.Start + i))
		for j := range columns {
			cell, gap := i*columns+j, link{0, -1}
			if gain := m.gain(a.base, span.Start+i, window.Start+j, weight); gain > 0 {
				from := link{0, -1}
				if diagonal := cell - columns - 1; i > 0 && j > 0 {
					if from = open[diagonal]; ends[diagonal].score > 0 && ends[diagonal].score >= from.score {
						from = link{ends[diagonal].score, int32(diagonal)}
					}
				}
				ends[cell] = link{from.score + int32(gain), from.cell}
				if ends[cell].score > best.score {
					best = link{ends[cell].score, int32(cell)}
				}
				if ends[cell].score > gapCost {
					gap = link{ends[cell].score - gapCost, int32(cell)}
				}
			}
			if i > 0 && open[cell-columns].score > gap.score {
				gap = open[cell-columns]
			}
			if j > 0 && open[cell-1].score-gapLineCost > gap.score {
				gap = link{open[cell-1].score - gapLineCost, open[cell-1].cell}
			}
			open[cell] = gap
		}
	}
	for cell := int(best.cell); cell >= 0; cell = int(ends[cell].cell) {
		a.pairs[span.Start+cell/columns] = window.Start + cell%columns
	}
	return int(best.score)
}

// gain returns what it is worth to pair base's line i with the target's line j.
func (m *merger) gain(base *lang.File, i, j, weight int) int {
	if base.Key(i) == m.target.Key(j) {
		return weight
	}
	if weight >= commonWeight && base.Bag(i).MayBeAlike(m.target.Bag(j)) {
		if percent := base.Bag(i).Likeness(m.target.Bag(j)); percent >= lang.Alike {
			return weight * percent * percent / alikeDivisor
		}
	}
	return 0
}

// alignEqual is align for long stretches: a plain diff.
func (m *merger) alignEqual(a alignment, span, window text.Span) (score int) {
	keys := a.base.Keys(span)
	for i, j := range text.Pairs(text.Diff(keys, m.target.Keys(window)), len(keys)) {
		if a.pairs[span.Start+i] = unpaired; j >= 0 {
			a.pairs[span.Start+i] = window.Start + j
			score += m.weight(keys[i])
		}
	}
	return score
}

// alignWhole aligns upstream's whole old file with the target. Rare equal
// lines anchor it, and the stretches between them are aligned by weight.
func (m *merger) alignWhole() *alignment {
	base := m.Upstream
	a := alignment{base, make([]int, base.Len())}
	m.alignEqual(a, base.All(), m.target.All())
	from, to := 0, 0
	for i := 0; i <= base.Len(); i++ {
		j := m.target.Len()
		if i < base.Len() {
			if j = a.pairs[i]; j == unpaired || m.weight(base.Key(i)) < rareWeight {
				continue
			}
		}
		span, window := text.Span{Start: from, End: i}, text.Span{Start: to, End: j}
		if cells := span.Len() * window.Len(); cells > 0 && cells <= maxCellsBetween && !a.covers(span, window) {
			m.alignBetween(a, span, window)
		}
		from, to = i+1, j+1
	}
	return &a
}

// alignBetween aligns a stretch whose ends are known. Lines that continue the
// run of equal lines at either end are paired first, however little they say.
func (m *merger) alignBetween(a alignment, span, window text.Span) {
	for ; span.Len() > 0 && window.Len() > 0 && a.base.Key(span.Start) == m.target.Key(window.Start); span.Start++ {
		a.pairs[span.Start] = window.Start
		window.Start++
	}
	for ; span.Len() > 0 && window.Len() > 0 && a.base.Key(span.End-1) == m.target.Key(window.End-1); span.End-- {
		window.End--
		a.pairs[span.End-1] = window.End
	}
	if m.align(a, span, window) == 0 {
		return
	}
	// The best run may leave out lesser ones on either side of it.
	first, last := a.paired(span)
	m.alignBetween(a, text.Span{Start: span.Start, End: first}, text.Span{Start: window.Start, End: a.pairs[first]})
	m.alignBetween(a, text.Span{Start: last + 1, End: span.End}, text.Span{Start: a.pairs[last] + 1, End: window.End})
}

// covers reports whether span and window are paired line by line.
func (a alignment) covers(span, window text.Span) bool {
	if span.Len() != window.Len() {
		return false
	}
	for i := range span.Len() {
		if a.pairs[span.Start+i] != window.Start+i {
			return false
		}
	}
	return true
}

// paired returns the first and last paired lines of span, or first > last.
func (a alignment) paired(span text.Span) (first, last int) {
	first, last = span.Start, span.End-1
	for first <= last && a.pairs[first] == unpaired {
		first++
	}
	for last > first && a.pairs[last] == unpaired {
		last--
	}
	return first, last
}

// extent returns the target's lines from the first pair in span to the last.
func (a alignment) extent(span text.Span) (extent text.Span, ok bool) {
	first, last := a.paired(span)
	if first > last {
		return text.Span{}, false
	}
	return text.Span{Start: a.pairs[first], End: a.pairs[last] + 1}, true
}

// equal reports whether base's line i is paired with a line that differs in
// spacing at most.
func (m *merger) equal(a alignment, i int) bool {
	j := a.pairs[i]
	return j != unpaired && (a.base.Lines[i] == m.target.Lines[j] || a.base.Key(i) == m.target.Key(j))
}
