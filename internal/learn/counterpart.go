package learn

import (
	"slices"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/patch"
)

// counterparts returns, for each file of a fix, the files of the backport that
// carry its change. Such a file has the same name or mostly the same changed
// lines, and stands for the one file of the fix that it is most like.
func counterparts(fix, backport []*patch.File) [][]*patch.File {
	changed := make([]map[string]bool, len(fix))
	for i, file := range fix {
		changed[i] = changedLines(file)
	}
	copies := make([][]*patch.File, len(fix))
	for _, theirs := range backport {
		lines := changedLines(theirs)
		best, bestRank := -1, []int(nil)
		for i, ours := range fix {
			alike, suffix := overlap(changed[i], lines), text.SharedSuffix(ours.Path(), theirs.Path())
			rank := []int{min(suffix, 1), alike, suffix}
			if (suffix > 0 || alike >= 50) && slices.Compare(rank, bestRank) > 0 {
				best, bestRank = i, rank
			}
		}
		if best >= 0 {
			copies[best] = append(copies[best], theirs)
		}
	}
	return copies
}

// changedLines returns the added and removed lines that could tell changes apart.
func changedLines(file *patch.File) map[string]bool {
	lines := map[string]bool{}
	for _, hunk := range file.Hunks {
		for _, line := range hunk.Lines {
			if line.Kind != patch.Context && text.IsTelling(line.Text) && !lang.IsCopyright(line.Text) {
				lines[string(line.Kind)+text.Trim(line.Text)] = true
			}
		}
	}
	return lines
}

// overlap returns the percentage of the larger set that both have.
func overlap(a, b map[string]bool) int {
	shared := 0
	for key := range a {
		if b[key] {
			shared++
		}
	}
	return 100 * shared / max(len(a), len(b), 1)
}
