package evolved

import (
	"slices"

	"backport/internal/text"
)

// The costs in an alignment, in the units of an atom's weight.
const (
	breakCost = 8 // for each break in a run of equal atoms; one common atom alone is chance
	skipShare = 4 // so many of the target's atoms between two runs cost one more
	// maxCells bounds the table of one alignment. A change that needs more is not judged.
	maxCells = 1 << 26
)

const unpaired = -1

// An alignment pairs some atoms, in order, with the target's.
type alignment struct {
	pairs []int // for each atom, its index in the target
	score int
}

// extent returns the stretch of the target from the first pair to the last.
func (a alignment) extent() (span text.Span) {
	for _, j := range a.pairs {
		if j != unpaired {
			if span.End == 0 {
				span.Start = j
			}
			span.End = j + 1
		}
	}
	return span
}

// How a cell of the table got its scores.
const (
	runGoesOn  = 1 << iota // its pair follows the pair before it
	runResumes             // its pair follows an earlier one, after a break
	bestIsUp               // the best score so far skips the atom
	bestIsLeft             // or skips the target's
)

// align returns the best local alignment of atoms within a window of the target,
// by Smith and Waterman's method.
func (t *target) align(atoms []atom, window text.Span) alignment {
	found := alignment{pairs: slices.Repeat([]int{unpaired}, len(atoms))}
	own := t.atoms[window.Start:window.End]
	if len(atoms)*len(own) > maxCells {
		return found
	}
	steps := make([]uint8, len(atoms)*len(own))
	// For the last row and this one: the score of ending in a pair there, and the
	// best of ending there or before. All are multiplied by skipShare.
	lastPaired, lastBest := make([]int, len(own)+1), make([]int, len(own)+1)
	paired, best := make([]int, len(own)+1), make([]int, len(own)+1)
	top, i, j := 0, -1, -1
	for row, a := range atoms {
		weight := skipShare * t.weight(a)
		for column, b := range own {
			score, step := 0, uint8(0)
			if a.matches(b) {
				if resumed := lastBest[column] - skipShare*breakCost; resumed > lastPaired[column] {
					score, step = resumed, runResumes
				} else if lastPaired[column] > 0 {
					score, step = lastPaired[column], runGoesOn
				}
				if score += weight; score > top {
					top, i, j = score, row, column
				}
			}
			paired[column+1] = score
			if up, left := lastBest[column+1], best[column]-1; up > score && up >= left {
				score, step = up, step|bestIsUp
			} else if left > score {
				score, step = left, step|bestIsLeft
			}
			best[column+1], steps[row*len(own)+column] = score, step
		}
		lastPaired, paired, lastBest, best = paired, lastPaired, best, lastBest
	}
	for isPair := true; i >= 0 && j >= 0; {
		switch step := steps[i*len(own)+j]; {
		case !isPair && step&bestIsUp != 0:
			i--
		case !isPair && step&bestIsLeft != 0:
			j--
		default:
			found.pairs[i] = window.Start + j
			if i, j, isPair = i-1, j-1, step&runGoesOn != 0; step&(runGoesOn|runResumes) == 0 {
				i = -1
			}
		}
	}
	found.score = top / skipShare
	t.fill(atoms, found.pairs)
	return found
}

// fill pairs the equal atoms in each gap of an alignment that is about as long on
// both sides. They did not pay for a break, but between two runs they are no chance.
func (t *target) fill(atoms []atom, pairs []int) {
	last := unpaired
	for i, j := range pairs {
		if j == unpaired {
			continue
		}
		if last != unpaired && i > last+1 && j-pairs[last] <= 2*(i-last)+breakCost {
			gap, own := atoms[last+1:i], t.atoms[pairs[last]+1:j]
			for k, at := range text.Pairs(text.Diff(keysOf(gap), keysOf(own)), len(gap)) {
				if at >= 0 && gap[k].matches(own[at]) {
					pairs[last+1+k] = pairs[last] + 1 + at
				}
			}
		}
		last = i
	}
}

const (
	seedLength = 3   // equal atoms in a row that point to a place
	maxRepeats = 200 // places of an atom that are still worth trying
	slack      = 150 // atoms by which a window is longer than twice what is sought in it
)

// window returns the stretch within some bounds that has most of the atoms, or an
// empty one. It spares aligning them with a whole file.
func (t *target) window(atoms []atom, within text.Span) text.Span {
	type hit struct{ at, atom int }
	var hits []hit
	for i, a := range atoms[:max(len(atoms)-seedLength+1, 0)] {
		places := t.places[a.text]
		first, _ := slices.BinarySearch(places, within.Start)
		end, _ := slices.BinarySearch(places, within.End-seedLength+1)
		for k := first; k < end && end-first <= maxRepeats; k++ {
			if at := places[k]; slices.EqualFunc(atoms[i:i+seedLength], t.atoms[at:at+seedLength], atom.matches) {
				hits = append(hits, hit{at, i})
			}
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return a.at - b.at })
	var found text.Span
	seen, score, top, first := make([]int, len(atoms)), 0, 0, 0
	for _, h := range hits {
		if seen[h.atom]++; seen[h.atom] == 1 {
			score += t.weight(atoms[h.atom])
		}
		for ; h.at-hits[first].at > 2*len(atoms); first++ {
			if seen[hits[first].atom]--; seen[hits[first].atom] == 0 {
				score -= t.weight(atoms[hits[first].atom])
			}
		}
		if score > top {
			reach := len(atoms) + slack
			top, found = score, text.Span{Start: max(hits[first].at-reach, within.Start), End: min(h.at+reach, within.End)}
		}
	}
	return found
}
