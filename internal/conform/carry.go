package conform

import (
	"slices"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/text"
	"backport/patch"
)

// A run is neighbouring lines that a hunk removes and adds.
type run struct {
	removed, added []line
	isImport       bool // and so does not depend on the hunk's other runs for its place
}

// runsOf returns what hunks change in a file's meaning.
func runsOf(language *lang.Profile, hunks []patch.Hunk) (runs []run) {
	isImport := func(l line) bool { return l.imported() != "" }
	for _, source := range hunks {
		hunk := change.New(language, source)
		var imports run
		for _, changed := range hunk.Changes {
			removed, added := linesIn(hunk.Before, changed.Old), linesIn(hunk.After, changed.New)
			imports.removed, imports.added = append(imports.removed, only(removed, isImport)...), append(imports.added, only(added, isImport)...)
			removed, added = slices.DeleteFunc(removed, isImport), slices.DeleteFunc(added, isImport)
			for _, edit := range differences(removed, added) {
				runs = append(runs, run{removed: part(removed, edit.Old), added: part(added, edit.New)})
			}
		}
		for _, l := range imports.removed {
			if !language.FreeImports || !slices.Contains(keysOf(imports.added), l.key) {
				runs = append(runs, run{removed: []line{l}, isImport: true})
			}
		}
		for _, l := range imports.added {
			if !language.FreeImports || !slices.Contains(keysOf(imports.removed), l.key) {
				runs = append(runs, run{added: []line{l}, isImport: true})
			}
		}
	}
	return runs
}

// carry looks for the runs, in order, in the file's gaps. If all are there it
// marks their lines as taken, and returns the line number of the first.
func (f *file) carry(runs []run) (first int, ok bool) {
	var taken []*line
	from := 0
	for _, r := range runs {
		start := from
		if r.isImport {
			start = 0
		}
		best, bestAt, bestGap := 0, [2]int{}, 0
		for i := start; i < len(f.gaps) && best < len(r.removed)+len(r.added); i++ {
			out, outFit := bestFit(f.wants, r.removed, f.gaps[i].want)
			in, inFit := bestFit(f.haves, r.added, f.gaps[i].have)
			if outFit >= 0 && inFit >= 0 && outFit+inFit > best {
				best, bestAt, bestGap = outFit+inFit, [2]int{out, in}, i
			}
		}
		if best == 0 {
			for _, l := range taken {
				l.taken = false
			}
			return 0, false
		}
		for side, lines := range [][]line{f.wants[bestAt[0]:][:len(r.removed)], f.haves[bestAt[1]:][:len(r.added)]} {
			for i := range lines {
				lines[i].taken, taken = true, append(taken, &lines[i])
			}
			if side == 1 && first == 0 {
				first = number(f.haves, bestAt[1])
			}
		}
		if !r.isImport {
			from = bestGap
		}
	}
	return first, true
}

// bestFit returns where lines has some others with most of them inside a gap, and
// how many those are; -1 if it has them nowhere near.
func bestFit(lines, sought []line, in text.Span) (at, fit int) {
	if len(sought) == 0 {
		return in.Start, 0
	}
	fit = -1
	for start := max(in.Start-len(sought), 0); start <= min(in.End, len(lines)-len(sought)); start++ {
		inside := min(start+len(sought), in.End) - max(start, in.Start)
		if inside > fit && slices.EqualFunc(lines[start:start+len(sought)], sought, func(l, s line) bool { return l.key == s.key && !l.taken && samePair(l, s) }) {
			at, fit = start, inside
		}
	}
	return at, fit
}

func (r run) isTelling() bool { return anyTelling(r.removed) || anyTelling(r.added) }
