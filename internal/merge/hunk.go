package merge

import (
	"slices"
	"strings"

	"backport/internal/text"
	"backport/patch"
)

// A hunk is a patch's hunk as two documents and the changes between them.
type hunk struct {
	patch.Hunk
	old, new *document
	changes  []text.Edit // each run of removed and added lines
}

func newHunk(language text.Language, source patch.Hunk) *hunk {
	h := &hunk{Hunk: source, old: newDocument(language, source.Old()), new: newDocument(language, source.New())}
	before, after := 0, 0
	for i, line := range source.Lines {
		if line.Kind != patch.Context && (i == 0 || source.Lines[i-1].Kind == patch.Context) {
			h.changes = append(h.changes, text.Edit{Old: text.Span{Start: before}, New: text.Span{Start: after}})
		}
		if line.Kind != patch.Added {
			before++
		}
		if line.Kind != patch.Removed {
			after++
		}
		if line.Kind != patch.Context {
			last := &h.changes[len(h.changes)-1]
			last.Old.End, last.New.End = before, after
		}
	}
	h.slide()
	return h
}

// core returns the stretch from the first change to the last.
func (h *hunk) core() text.Edit {
	if len(h.changes) == 0 {
		return text.Edit{}
	}
	return join(h.changes[0], h.changes[len(h.changes)-1])
}

func join(first, last text.Edit) text.Edit {
	return text.Edit{
		Old: text.Span{Start: first.Old.Start, End: last.Old.End},
		New: text.Span{Start: first.New.Start, End: last.New.End},
	}
}

// opensFile reports whether the hunk's first change is at the top of its file.
func (h *hunk) opensFile() bool { return h.OldIndex() == 0 && h.core().Old.Start == 0 }

// closesFile reports whether the last change is at the end of its file: the
// hunk has context, but none after it.
func (h *hunk) closesFile() bool {
	return h.core().Old.End == h.old.len() && h.core().Old.Start > 0
}

// diffLines returns the hunk's lines for a run of its changes.
func (h *hunk) diffLines(changes []text.Edit) []patch.Line {
	var lines []patch.Line
	add := func(kind patch.Kind, texts []string) {
		for _, line := range texts {
			lines = append(lines, patch.Line{Kind: kind, Text: line})
		}
	}
	for i, change := range changes {
		if i > 0 {
			add(patch.Context, h.old.lines[changes[i-1].Old.End:change.Old.Start])
		}
		add(patch.Removed, h.old.slice(change.Old))
		add(patch.Added, h.new.slice(change.New))
	}
	return lines
}

// removes reports whether the hunk removes line i of its old side.
func (h *hunk) removes(i int) bool {
	at, _ := slices.BinarySearchFunc(h.changes, i, func(change text.Edit, i int) int { return change.Old.End - 1 - i })
	return at < len(h.changes) && h.changes[at].Old.Start <= i
}

// slide slides each pure insertion or removal to where it is a whole block. A
// diff may as well cut "}, blank, void f() {, body" out of two functions, but
// then its neighbours say little about where it belongs.
func (h *hunk) slide() {
	for i, change := range h.changes {
		side, block := h.new, change.New
		if change.New.Len() == 0 {
			side, block = h.old, change.Old
		} else if change.Old.Len() > 0 {
			continue
		}
		floor, ceiling := 0, h.old.len() // a line of context stays on each side
		if i > 0 {
			floor = h.changes[i-1].Old.End
		}
		if i+1 < len(h.changes) {
			ceiling = h.changes[i+1].Old.Start
		}
		best := 0
		try := func(by int) {
			if raggedness(side, shifted(block, by)) < raggedness(side, shifted(block, best)) {
				best = by
			}
		}
		for by := -1; change.Old.Start+by > floor && side.lines[block.Start+by] == side.lines[block.End+by]; by-- {
			try(by)
		}
		for by := 1; change.Old.End+by < ceiling && side.lines[block.Start+by-1] == side.lines[block.End+by-1]; by++ {
			try(by)
		}
		h.changes[i] = text.Edit{Old: shifted(change.Old, best), New: shifted(change.New, best)}
	}
}

func shifted(span text.Span, by int) text.Span {
	return text.Span{Start: span.Start + by, End: span.End + by}
}

// raggedness is lower the more a run of lines looks like a whole block.
func raggedness(d *document, block text.Span) int {
	first := block.Start
	for first < block.End-1 && text.IsBlank(d.lines[first]) {
		first++
	}
	score := 2 * len(text.Indent(d.lines[first]))
	if line := text.Trim(d.lines[first]); strings.HasPrefix(line, "</") || strings.IndexAny(line, "})]") == 0 {
		score += 1000
	}
	if first > block.Start || text.IsBlank(d.lines[block.End-1]) {
		score--
	}
	return score
}

// retires reports whether line i of the old side is a telling one that the
// hunk removes and does not add again.
func (h *hunk) retires(i int) bool {
	return h.removes(i) && text.IsTelling(h.old.key(i)) && len(h.new.find(h.old.key(i))) == 0
}
