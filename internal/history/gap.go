package history

import (
	"slices"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/patch"
)

// reach is how many lines on each side of a change it is taken to rely on.
const reach = 3

// A clue is a line by which upstream and the target differ at a hunk.
type clue struct {
	hunk   int
	weight float64
	line   int    // upstream's, which the target lacks
	extra  string // or else the target's, which upstream lacks
}

// keys returns lines without the spacing that their language ignores.
func keys(path string, lines []string) []string {
	language, squeezed := lang.Of(path), make([]string, len(lines))
	for i, line := range lines {
		squeezed[i] = language.Key(line)
	}
	return squeezed
}

// findClues compares upstream's file with the target's around each hunk.
func findClues(path string, upstream, target []string, hunks []patch.Hunk) (lacking, extra []clue) {
	old := keys(path, upstream)
	edits := text.Diff(old, keys(path, target))
	for h, hunk := range hunks {
		weights := reliance(hunk, locate(keys(path, hunk.Old()), old, hunk.OldIndex()))
		for _, edit := range edits {
			for i := edit.Old.Start; i < edit.Old.End; i++ {
				if weight := weights[i] * worth(upstream[i]); weight > 0 {
					lacking = append(lacking, clue{hunk: h, weight: weight, line: i})
				}
			}
			weight, longest := max(weights[edit.Old.Start-1], weights[edit.Old.End]), ""
			for _, line := range target[edit.New.Start:edit.New.End] {
				if weight > 0 && worth(line) == 1 && len(text.Trim(line)) > len(longest) {
					longest = text.Trim(line)
				}
			}
			if longest != "" && edit.New.Len() > edit.Old.Len() {
				extra = append(extra, clue{hunk: h, weight: weight, extra: longest})
			}
		}
	}
	return lacking, extra
}

// worth says how much a line tells. Every commit changes copyright years.
func worth(line string) float64 {
	if lang.IsCopyright(line) {
		return 0
	} else if !text.IsTelling(line) {
		return 0.1
	}
	return 1
}

// reliance says how much a hunk that starts at a line relies on each old line:
// most on those that it removes, and less with distance from its changes.
func reliance(hunk patch.Hunk, at int) map[int]float64 {
	const removed, adjacent = 4, 2
	weights := map[int]float64{}
	for _, line := range hunk.Lines {
		before := at - 1
		if line.Kind == patch.Removed {
			weights[at] = removed
		}
		if line.Kind != patch.Added {
			at++
		}
		for d := 0; d < reach && line.Kind != patch.Context; d++ {
			for _, i := range []int{before - d, at + d} {
				weights[i] = max(weights[i], adjacent/float64(d+1))
			}
		}
	}
	return weights
}

// locate returns where most of some lines stand in a file. That is where they
// are expected, unless the diff was made from another version.
func locate(lines, file []string, expected int) int {
	if end := expected + len(lines); end <= len(file) && slices.Equal(lines, file[expected:end]) {
		return expected
	}
	offsets := map[string]int{}
	for i, line := range lines {
		if text.IsTelling(line) {
			offsets[line] = i
		}
	}
	votes, best := map[int]int{}, expected
	for i, line := range file {
		if offset, ok := offsets[line]; ok {
			if votes[i-offset]++; votes[i-offset] > votes[best] {
				best = i - offset
			}
		}
	}
	return best
}
