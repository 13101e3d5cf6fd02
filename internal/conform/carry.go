package conform

import (
	"slices"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/patch"
)

// A run is the keys of neighbouring lines that a hunk removes and adds.
type run struct {
	removed, added []string
	isImport       bool // and so may stand anywhere among the imports
}

// runsOf returns what hunks change, beyond white space and copyright years.
func runsOf(language *lang.Profile, hunks []patch.Hunk) (runs []run) {
	for _, hunk := range hunks {
		var code, imports run
		for _, l := range append(slices.Clip(hunk.Lines), patch.Line{Kind: patch.Context}) {
			side := &code
			if language.ImportOf(l.Text) != "" {
				side = &imports
			}
			switch key := keyOf(language, l.Text); {
			case l.Kind == patch.Context:
				for _, edit := range text.Diff(code.removed, code.added) {
					runs = append(runs, run{removed: part(code.removed, edit.Old), added: part(code.added, edit.New)})
				}
				code = run{}
			case key == "":
			case l.Kind == patch.Removed:
				side.removed = append(side.removed, key)
			default:
				side.added = append(side.added, key)
			}
		}
		for _, key := range imports.removed {
			if !slices.Contains(imports.added, key) {
				runs = append(runs, run{removed: []string{key}, isImport: true})
			}
		}
		for _, key := range imports.added {
			if !slices.Contains(imports.removed, key) {
				runs = append(runs, run{added: []string{key}, isImport: true})
			}
		}
	}
	return runs
}

func (r run) isTelling() bool {
	return slices.ContainsFunc(r.removed, text.IsTelling) || slices.ContainsFunc(r.added, text.IsTelling)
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

// bestFit returns where lines has keys with most of them inside a gap, and how
// many those are; -1 if it has them nowhere near.
func bestFit(lines []line, keys []string, in text.Span) (at, fit int) {
	if len(keys) == 0 {
		return in.Start, 0
	}
	fit = -1
	for start := max(in.Start-len(keys), 0); start <= min(in.End, len(lines)-len(keys)); start++ {
		inside := min(start+len(keys), in.End) - max(start, in.Start)
		if inside > fit && slices.EqualFunc(lines[start:start+len(keys)], keys, func(l line, key string) bool { return l.key == key && !l.taken }) {
			at, fit = start, inside
		}
	}
	return at, fit
}
