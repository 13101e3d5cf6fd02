// Package change shows a patch's hunk as its two sides and the runs of changed
// lines between them, which is how merging and the audit both see it.
package change

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/patch"
)

// A Hunk is a patch's hunk as two files and the changes between them.
type Hunk struct {
	patch.Hunk
	Before, After *lang.File
	Changes       []text.Edit // each run of removed and added lines

	function *string
}

// New cuts up a hunk of a file in a language.
func New(language *lang.Profile, source patch.Hunk) *Hunk {
	h := &Hunk{Hunk: source, Before: language.Fragment(source.Old()), After: language.Fragment(source.New())}
	before, after := 0, 0
	for i, line := range source.Lines {
		if line.Kind != patch.Context && (i == 0 || source.Lines[i-1].Kind == patch.Context) {
			h.Changes = append(h.Changes, text.Edit{Old: text.Span{Start: before}, New: text.Span{Start: after}})
		}
		if line.Kind != patch.Added {
			before++
		}
		if line.Kind != patch.Removed {
			after++
		}
		if line.Kind != patch.Context {
			last := &h.Changes[len(h.Changes)-1]
			last.Old.End, last.New.End = before, after
		}
	}
	h.slide()
	return h
}

// Core returns the stretch from the first change to the last.
func (h *Hunk) Core() text.Edit {
	if len(h.Changes) == 0 {
		return text.Edit{}
	}
	return Join(h.Changes[0], h.Changes[len(h.Changes)-1])
}

// Join returns the stretch from one change to a later one.
func Join(first, last text.Edit) text.Edit {
	return text.Edit{
		Old: text.Span{Start: first.Old.Start, End: last.Old.End},
		New: text.Span{Start: first.New.Start, End: last.New.End},
	}
}

// OpensFile reports whether the hunk's first change is at the top of its file.
func (h *Hunk) OpensFile() bool { return h.OldIndex() == 0 && h.Core().Old.Start == 0 }

// ClosesFile reports whether the last change is at the end of its file: the
// hunk has context, but none after it.
func (h *Hunk) ClosesFile() bool {
	return h.Core().Old.End == h.Before.Len() && h.Core().Old.Start > 0
}

// DiffLines returns the hunk's lines for a run of its changes.
func (h *Hunk) DiffLines(changes []text.Edit) []patch.Line {
	var lines []patch.Line
	add := func(kind patch.Kind, texts []string) {
		for _, line := range texts {
			lines = append(lines, patch.Line{Kind: kind, Text: line})
		}
	}
	for i, change := range changes {
		if i > 0 {
			add(patch.Context, h.Before.Lines[changes[i-1].Old.End:change.Old.Start])
		}
		add(patch.Removed, h.Before.Slice(change.Old))
		add(patch.Added, h.After.Slice(change.New))
	}
	return lines
}

// Removes reports whether the hunk removes line i of its old side.
func (h *Hunk) Removes(i int) bool {
	at, _ := slices.BinarySearchFunc(h.Changes, i, func(change text.Edit, i int) int { return change.Old.End - 1 - i })
	return at < len(h.Changes) && h.Changes[at].Old.Start <= i
}

// slide slides each pure insertion or removal to where it is a whole block. A
// diff may as well cut "}, blank, void f() {, body" out of two functions, but
// then its neighbours say little about where it belongs.
func (h *Hunk) slide() {
	for i, change := range h.Changes {
		side, block := h.After, change.New
		if change.New.Len() == 0 {
			side, block = h.Before, change.Old
		} else if change.Old.Len() > 0 {
			continue
		}
		floor, ceiling := 0, h.Before.Len() // a line of context stays on each side
		if i > 0 {
			floor = h.Changes[i-1].Old.End
		}
		if i+1 < len(h.Changes) {
			ceiling = h.Changes[i+1].Old.Start
		}
		best := 0
		try := func(by int) {
			if raggedness(side, shifted(block, by)) < raggedness(side, shifted(block, best)) {
				best = by
			}
		}
		for by := -1; change.Old.Start+by > floor && side.Lines[block.Start+by] == side.Lines[block.End+by]; by-- {
			try(by)
		}
		for by := 1; change.Old.End+by < ceiling && side.Lines[block.Start+by-1] == side.Lines[block.End+by-1]; by++ {
			try(by)
		}
		h.Changes[i] = text.Edit{Old: shifted(change.Old, best), New: shifted(change.New, best)}
	}
}

func shifted(span text.Span, by int) text.Span {
	return text.Span{Start: span.Start + by, End: span.End + by}
}

// closesBlock outweighs any indentation: a whole block never starts with a closer.
const closesBlock = 1000

// raggedness is lower the more a run of lines looks like a whole block.
func raggedness(d *lang.File, block text.Span) int {
	first := block.Start
	for first < block.End-1 && text.IsBlank(d.Lines[first]) {
		first++
	}
	score := 2 * len(text.Indent(d.Lines[first])) // so that a blank line only breaks ties
	if line := text.Trim(d.Lines[first]); strings.HasPrefix(line, "</") || strings.IndexAny(line, "})]") == 0 {
		score += closesBlock
	}
	if first > block.Start || text.IsBlank(d.Lines[block.End-1]) {
		score--
	}
	return score
}

// Retires reports whether line i of the old side is a telling one that the
// hunk removes and does not add again.
func (h *Hunk) Retires(i int) bool {
	return h.Removes(i) && text.IsTelling(h.Before.Key(i)) && len(h.After.Find(h.Before.Key(i))) == 0
}

// Function returns the name of the function that the hunk starts to change, or
// "" if it is in none or that is not known. Upstream is the whole old file, or nil.
func (h *Hunk) Function(upstream *lang.File) string {
	if h.function == nil {
		name := h.FunctionAt(upstream, h.Core().Old.Start)
		h.function = &name
	}
	return *h.function
}

// FunctionAt is Function for a line of the hunk's old side.
func (h *Hunk) FunctionAt(upstream *lang.File, line int) string {
	if !h.Before.IsCode() {
		return ""
	}
	file, offset := h.Before, 0
	if upstream != nil {
		file, offset = upstream, h.OldIndex()
	}
	if s := file.Outline().ScopeAt(offset + line).Enclosing(lang.Function); s != nil {
		return s.Name
	}
	if upstream != nil || !h.IsUnderHeader(line) {
		return ""
	}
	return h.Before.FunctionIn(h.Section)
}

// IsUnderHeader reports whether the header of the hunk holds at a line of its old
// side. It names the last unindented line, and so holds until the next.
func (h *Hunk) IsUnderHeader(line int) bool {
	isUnindented := func(l string) bool { return text.Indent(l) == "" && !text.IsBlank(l) && l[0] != '#' && l[0] != '{' }
	changed := h.After.Lines[h.Core().New.Start:]
	next := slices.IndexFunc(changed, text.IsTelling)
	return h.Section != "" && !slices.ContainsFunc(h.Before.Lines[:line], isUnindented) && (next < 0 || !isUnindented(changed[next]))
}

// A Place says what became of one of a hunk's changes.
type Place struct {
	// At is the lines of the target that it replaced, or that show it if it was
	// there already.
	At     text.Span
	Made   bool // the file was edited for it
	Shared bool // it was merged in one piece with the change before it, whose place this is
	Loose  bool // it was merged as a set or by structure, so At says little
}

// Depth returns how many more blocks the hunk leaves open than it found. Unless
// that is 0, the blocks' other ends are in other hunks.
func (h *Hunk) Depth() int { return h.After.Depth(h.After.Lines) - h.Before.Depth(h.Before.Lines) }

// Touches reports whether a line that the hunk adds or removes has a word.
func (h *Hunk) Touches(word string) bool {
	return word != "" && slices.ContainsFunc(h.Lines, func(line patch.Line) bool { return line.Kind != patch.Context && text.HasWord(line.Text, word) })
}

// maxEdited is the most lines of a change that are compared with each other.
const maxEdited = 40

// OnlyEdits reports whether some changes bring no new line: each that they add is
// a version of one that they remove.
func (h *Hunk) OnlyEdits(changes []text.Edit) bool {
	return !slices.ContainsFunc(changes, func(edit text.Edit) bool {
		removed, added := h.Before.Slice(edit.Old), h.After.Slice(edit.New)
		isNew := func(line string) bool {
			bag := lang.BagOf(line)
			return !text.IsBlank(line) && !slices.ContainsFunc(removed, func(old string) bool { return new(lang.BagOf(old)).Likeness(&bag) >= lang.Alike })
		}
		return len(added) == 0 || len(added) > len(removed) || len(removed) > maxEdited || slices.ContainsFunc(added, isNew)
	})
}
