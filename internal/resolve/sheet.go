package resolve

import (
	"errors"
	"slices"
	"strings"

	"backport/internal/marker"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
)

// The reasons why a choice cannot be made for an item.
var (
	ErrEdited  = errors.New("its lines have been edited since the port, so it can only be finished by hand")
	ErrNoPlace = errors.New("it has no place in the target, so it can only be ported by hand or left out")
)

// ended returns a file's lines, each with an ending.
func ended(file *tree.File) []string {
	lines := linesOf(file)
	if n := len(lines); n > 0 && !strings.HasSuffix(lines[n-1], "\n") {
		lines[n-1] += text.MissingEnding(lines[:n-1])
	}
	return lines
}

// holding returns a file with other lines. It ends without a line ending if it
// did, or if it did before a marker became its last line.
func (it *Item) holding(file *tree.File, lines []string) *tree.File {
	endsInMarker := func(lines []string) bool {
		blocks := marker.Find(lines)
		return len(blocks) > 0 && blocks[len(blocks)-1].End == len(lines)
	}
	model, data := file, text.Join(lines)
	if endsInMarker(linesOf(file)) && it.File.Before != nil {
		model = it.File.Before
	}
	if model.Data != "" && !strings.HasSuffix(model.Data, "\n") && !endsInMarker(lines) {
		data = text.Chomp(data)
	}
	return &tree.File{Data: data, Mode: file.Mode}
}

// A splice replaces some lines.
type splice struct {
	at    text.Span
	lines []string
}

// spliced returns lines with splices made, which are in order and apart.
func spliced(lines []string, splices []splice) (result []string) {
	done := 0
	for _, s := range splices {
		result, done = append(append(result, lines[done:s.at.Start]...), s.lines...), s.at.End
	}
	return append(result, lines[done:]...)
}

// transfer makes in now some splices that were worked out for an earlier version.
// It fails if the lines of one, or its place between two, have changed since.
func transfer(earlier, now []string, splices []splice) ([]string, bool) {
	edits, moved := text.Diff(earlier, now), slices.Clone(splices)
	for i, s := range splices {
		meets := func(e text.Edit) bool {
			return e.Old.Start < s.at.End && s.at.Start < e.Old.End || s.at.Len() == 0 && e.Old == s.at
		}
		if slices.ContainsFunc(edits, meets) {
			return nil, false
		}
		start := follow(edits, s.at.Start)
		moved[i].at = text.Span{Start: start, End: start + s.at.Len()}
	}
	return spliced(now, moved), true
}

// versionOf returns a hunk's plain file with the lines that form gives for each
// of its pieces, and the splices that would put others there.
func versionOf(m *port.Marking, form, other func(port.Piece) []string) (lines []string, splices []splice) {
	done := 0
	for _, piece := range m.Pieces {
		lines = append(lines, m.Plain[done:piece.Plain.Start]...)
		start := len(lines)
		if lines, done = append(lines, form(piece)...), piece.Plain.End; !slices.Equal(form(piece), other(piece)) {
			splices = append(splices, splice{text.Span{Start: start, End: len(lines)}, other(piece)})
		}
	}
	return append(lines, m.Plain[done:]...), splices
}

// The forms of a piece: left out; and in as far as it merges.
func leftOut(piece port.Piece) []string { return piece.Sides[marker.Ours] }

func merged(piece port.Piece) []string {
	if piece.InConflict {
		return piece.Sides[marker.Ours]
	}
	return piece.Sides[marker.Theirs]
}

// withMarkers returns lines with a rejected hunk in them as --markers writes it.
func (it *Item) withMarkers(lines []string, m *port.Marking) ([]string, error) {
	if len(it.blocksIn(lines)) > 0 {
		return lines, nil
	} else if m == nil {
		return nil, ErrNoPlace
	}
	marked := func(piece port.Piece) []string { return m.Marked[piece.Marked.Start:piece.Marked.End] }
	return reform(m, lines, marked)
}

// reform gives the pieces of a hunk another form, in lines that have it left out
// or merged. Of the two it takes the form that the lines are nearer to.
func reform(m *port.Marking, lines []string, to func(port.Piece) []string) ([]string, error) {
	distance := func(form func(port.Piece) []string) (n int) {
		version, _ := versionOf(m, form, to)
		for _, edit := range text.Diff(version, lines) {
			n += edit.Old.Len() + edit.New.Len()
		}
		return n
	}
	from := leftOut
	if _, differ := versionOf(m, merged, leftOut); len(differ) > 0 && distance(merged) < distance(leftOut) {
		from = merged
	}
	earlier, splices := versionOf(m, from, to)
	if result, ok := transfer(earlier, lines, splices); ok {
		return result, nil
	}
	return nil, ErrEdited
}

// taking returns lines with one side in place of each of the item's conflicts, and
// where those sides then are.
func (it *Item) taking(lines []string, side marker.Side) (taken []string, places []text.Span) {
	done := 0
	for _, block := range it.blocksIn(lines) {
		taken = append(taken, lines[done:block.Start]...)
		places = append(places, text.Span{Start: len(taken), End: len(taken) + len(block.Sides[side])})
		taken, done = append(taken, block.Sides[side]...), block.End
	}
	return append(taken, lines[done:]...), places
}

// without returns lines with nothing of a rejected hunk in them.
func (it *Item) without(lines []string) ([]string, error) {
	lines, _ = it.taking(lines, marker.Ours)
	if it.Marking == nil || !slices.ContainsFunc(it.Marking.Pieces, func(p port.Piece) bool { return !p.InConflict }) {
		return lines, nil
	}
	return reform(it.Marking, lines, leftOut)
}
