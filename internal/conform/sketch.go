package conform

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"backport/internal/tree"
	"backport/patch"
)

// unknown stands in a sketch for each line that the candidate does not show.
const unknown = "...\n"

// Sketch returns as much of a candidate's base as the candidate itself shows,
// to port the original to when the real tree is not at hand.
func Sketch(candidate []*patch.Patch) (tree.Tree, error) {
	files, seen, room := tree.Map{}, map[string]bool{}, patch.MaxLines
	for _, fix := range candidate {
		for _, entry := range fix.Files {
			if entry.Op == patch.Add || seen[entry.OldPath] {
				continue
			}
			var lines []string
			for _, hunk := range entry.Hunks {
				hidden := max(hunk.OldIndex()-len(lines), 0)
				if room -= hidden; room < 0 {
					return nil, fmt.Errorf("%s: the hunks' line numbers add up to more than the limit of %d", entry.OldPath, patch.MaxLines)
				}
				lines = append(append(lines, slices.Repeat([]string{unknown}, hidden)...), hunk.Old()...)
			}
			if entry.Whole != nil {
				lines = []string{entry.Whole.Old}
			}
			files[entry.OldPath] = tree.File{Data: strings.Join(lines, ""), Mode: cmp.Or(entry.OldMode, patch.Regular)}
		}
		for _, entry := range fix.Files {
			seen[entry.Path()] = true
		}
	}
	return files, nil
}
