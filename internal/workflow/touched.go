package workflow

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/marker"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// firstMarker returns the index of the first new line that is a conflict marker,
// or -1. One that the fix itself adds is text like any other.
func (l *lastPort) firstMarker(file portFile) int {
	var added []string
	for _, i := range file.results {
		_, lines := changedLines(l.Plan.Results[i].HunksIn(l.Patches))
		added = append(added, lines...)
	}
	before, now := linesOf(file.before), linesOf(file.now)
	wasMarked := len(marker.Find(linesOf(file.after))) > 0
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
func (l *lastPort) isTouched(r port.Result, file portFile) bool {
	const slack = 2 // lines around the place
	if r.Hunk == 0 {
		return !tree.Same(file.after, file.now)
	}
	ported, line := withoutMarkers(linesOf(file.after), r.Line-1)
	before, now := trimmed(ported), trimmed(linesOf(file.now))
	removed, added := changedLines(r.HunksIn(l.Patches))
	for _, edit := range text.Diff(before, now) {
		out, in := before[edit.Old.Start:edit.Old.End], now[edit.New.Start:edit.New.End]
		if text.SameButSpacing(out, in) {
			continue
		}
		if r.Conflict == nil || r.Conflict.Placeless {
			if resembles(out, removed) || resembles(in, added) {
				return true
			}
		} else if edit.Old.Start <= line+len(r.Conflict.Has)+slack && edit.Old.End >= line-slack {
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

// withoutMarkers returns lines with only the target's side of each conflict,
// and where the line at an index then is.
func withoutMarkers(lines []string, index int) ([]string, int) {
	for _, block := range slices.Backward(marker.Find(lines)) {
		own := slices.IndexFunc(lines[block.Start:block.End], func(line string) bool { return strings.HasPrefix(line, "||||||| ") })
		if own < 0 {
			continue
		}
		if index >= block.End {
			index -= block.Len() - (own - 1)
		} else if index > block.Start {
			index = min(index, block.Start+own) - 1
		}
		lines = slices.Concat(lines[:block.Start], lines[block.Start+1:block.Start+own], lines[block.End:])
	}
	return lines, index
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
