package resolve

import (
	"slices"

	"backport/internal/marker"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// A Conflict is one place of an item as it is shown, with some lines around it.
type Conflict struct {
	Wants []string // upstream's change, each line led by "-", "+" or " "
	Has   []string
}

// contextLines is how many lines are shown on each side of a change.
const contextLines = 2

// Conflicts returns a reject's conflicts, and how many other lines its hunk
// changes. It returns none if they cannot be found in the file.
func (it *Item) Conflicts() (conflicts []Conflict, merges int) {
	if !it.HasPlace() || it.State != Open {
		return nil, 0
	}
	marked := ended(it.Marked(it.File.Now))
	lines, places := it.taking(marked, marker.Ours)
	for i, block := range it.blocksIn(marked) {
		above := lines[max(places[i].Start-contextLines, 0):places[i].Start]
		below := lines[places[i].End:min(places[i].End+contextLines, len(lines))]
		around := func(side marker.Side) []string { return slices.Concat(above, block.Sides[side], below) }
		conflicts = append(conflicts, Conflict{signed(around(marker.Base), around(marker.Theirs)), around(marker.Ours)})
	}
	if it.Marking != nil {
		for _, piece := range it.Marking.Pieces {
			if !piece.InConflict {
				merges += max(piece.Plain.Len(), piece.Marked.Len())
			}
		}
	}
	return conflicts, merges
}

// signed returns all the lines of two versions as a diff shows them.
func signed(old, now []string) (lines []string) {
	add := func(kind patch.Kind, some []string) {
		for _, line := range some {
			lines = append(lines, string(kind)+line)
		}
	}
	done := 0
	for _, edit := range text.Diff(old, now) {
		add(patch.Context, old[done:edit.Old.Start])
		add(patch.Removed, old[edit.Old.Start:edit.Old.End])
		add(patch.Added, now[edit.New.Start:edit.New.End])
		done = edit.Old.End
	}
	add(patch.Context, old[done:])
	return lines
}

// Effect returns what a resolution changes in the target's side of the item's
// conflicts.
func (it *Item) Effect(r Resolution) []patch.Hunk {
	resolved, _, err := it.Resolve(it.File.Now, r)
	if err != nil || resolved == nil || it.File.Now == nil {
		return nil
	}
	ours, _ := it.taking(ended(it.Marked(it.File.Now)), marker.Ours)
	return hunksBetween(ours, ended(resolved))
}

// Ported returns what has changed in the target at a look, since before the port.
func (it *Item) Ported() []patch.Hunk {
	hunks := hunksBetween(ended(it.File.Before), ended(it.File.Now))
	isAt := func(h patch.Hunk) bool { return h.NewStart <= it.Line && it.Line <= h.NewStart+len(h.New()) }
	return slices.DeleteFunc(hunks, func(h patch.Hunk) bool { return it.Hunk == 0 || !isAt(h) })
}

func hunksBetween(old, now []string) []patch.Hunk {
	if diff := patch.Diff(&patch.Version{Data: text.Join(old)}, &patch.Version{Data: text.Join(now)}); diff != nil {
		return diff.Hunks
	}
	return nil
}

// LineIn returns the line, from 1, at which a person should start on the item in
// a version of its file.
func (it *Item) LineIn(file *tree.File) int {
	if blocks := it.blocksIn(linesOf(file)); len(blocks) > 0 {
		return blocks[0].Start + 1
	} else if len(it.Looks) > 0 && it.Looks[0].Line > 0 {
		return it.Looks[0].Line
	}
	return max(it.Line, 1)
}
