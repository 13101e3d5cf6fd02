package resolve

import (
	"slices"

	"backport/internal/marker"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// contextLines is how many lines are shown on each side of a change.
const contextLines = 2

// Sides returns upstream's hunk for a reject, each line led by "-", "+" or " ",
// and the target's lines in its place as the port found them. It returns none
// if the place is not known.
func (it *Item) Sides() (wants, has []string) {
	if !it.HasPlace() || it.State != Open {
		return nil, nil
	} else if it.Marking == nil {
		return it.Conflict.Wants, it.Conflict.Has
	}
	lines := it.Hunks()[0].Lines
	first, last := len(lines), 0
	for i, line := range lines {
		if line.Kind != patch.Context {
			first, last = min(first, i), i
		}
	}
	for _, line := range lines[max(first-contextLines, 0):min(last+1+contextLines, len(lines))] {
		wants = append(wants, string(line.Kind)+line.Text)
	}
	place := it.Marking.FirstConflict().Plain
	near := text.Span{Start: place.Start - len(lines), End: place.End + len(lines)} // an import may be merged far away
	for _, piece := range it.Marking.Pieces {
		if piece.InConflict || !piece.IsSideEffect && near.Contains(piece.Plain.Start) {
			place = text.Span{Start: min(place.Start, piece.Plain.Start), End: max(place.End, piece.Plain.End)}
		}
	}
	plain := it.Marking.Plain
	return wants, plain[max(place.Start-contextLines, 0):min(place.End+contextLines, len(plain))]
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

// Written returns what has changed in the target around a look since before the
// port, each line led by "-", "+" or " ".
func (it *Item) Written() (lines []string) {
	const reach = 7 // lines on each side of the look
	at := it.LineIn(it.File.Now)
	for _, hunk := range hunksBetween(ended(it.File.Before), ended(it.File.Now)) {
		number := hunk.NewStart
		for _, line := range hunk.Lines {
			if max(number-at, at-number) <= reach {
				lines = append(lines, string(line.Kind)+text.Chomp(line.Text))
			}
			if line.Kind != patch.Removed {
				number++
			}
		}
	}
	return lines
}

// IsVerbatim reports whether a hunk that went in has upstream's own lines.
func (it *Item) IsVerbatim() bool {
	return !slices.ContainsFunc(slices.Concat(it.Notes, it.Warnings), func(n port.Note) bool { return n.Kind.ChangesCode() })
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
