package resolve

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/marker"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// FirstMarker returns the index of the first new line that is a conflict marker,
// or -1. One that the fix's own hunks add is text like any other.
func (file File) FirstMarker(hunks []patch.Hunk) int {
	_, added := changedLines(hunks)
	before, now := linesOf(file.Before), linesOf(file.Now)
	wasMarked := len(marker.Find(linesOf(file.After))) > 0
	for _, edit := range text.Diff(before, now) {
		for i := edit.New.Start; i < edit.New.End; i++ {
			line := text.Chomp(now[i])
			opening, _, _ := strings.Cut(line, " ")
			isMarker := opening == "<<<<<<<" || opening == "|||||||" || opening == ">>>>>>>" || line == "=======" && wasMarked
			if isMarker && !slices.Contains(added, text.Trim(line)) {
				return i
			}
		}
	}
	return -1
}

// isTouched reports whether a person has changed more than white space where a
// rejected hunk belongs or, if it has no place, made a change like the hunk's.
func (it *Item) isTouched(diff *fileDiff) bool {
	const slack = 2 // lines around the place
	if it.Hunk == 0 {
		return !tree.Same(it.File.After, it.File.Now)
	}
	var place text.Span // in the port's file with the target's side of each conflict
	if blocks := it.own(diff.blocksAfter); len(blocks) > 0 {
		place = text.Span{Start: diff.bareLine(blocks[0].Start), End: diff.bareLine(blocks[len(blocks)-1].End)}
	} else if it.Conflict != nil {
		place.Start = diff.bareLine(it.Result.Line - 1)
		place.End = place.Start + len(it.Conflict.Has)
	}
	removed, added := changedLines(it.Hunks())
	for _, edit := range diff.bareEdits {
		out, in := diff.bareAfter[edit.Old.Start:edit.Old.End], diff.bareNow[edit.New.Start:edit.New.End]
		if text.SameButSpacing(out, in) {
			continue
		}
		if it.Conflict == nil || it.Conflict.Placeless {
			if resembles(out, removed) || resembles(in, added) {
				return true
			}
		} else if edit.Old.Start <= place.End+slack && edit.Old.End >= place.Start-slack {
			return true
		}
	}
	return false
}

// changedLines returns what hunks remove and add, without indentation.
func changedLines(hunks []patch.Hunk) (removed, added []string) {
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			switch line.Kind {
			case patch.Removed:
				removed = append(removed, text.Trim(line.Text))
			case patch.Added:
				added = append(added, text.Trim(line.Text))
			}
		}
	}
	return removed, added
}

func linesOf(file *tree.File) []string {
	if file == nil {
		return nil
	}
	return text.Lines(file.Data)
}

func trimmed(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = text.Trim(line)
	}
	return bare
}

// resembles reports whether some line has most of the words of a wanted one.
func resembles(lines, wanted []string) bool {
	for _, want := range wanted {
		if !text.IsTelling(want) || lang.IsCopyright(want) && len(wanted) > 1 {
			continue
		}
		sought := text.Words(want)
		for _, line := range lines {
			has := text.Words(line)
			if 2*len(slices.DeleteFunc(slices.Clone(sought), func(word string) bool { return slices.Contains(has, word) })) < len(sought) {
				return true
			}
		}
	}
	return false
}
