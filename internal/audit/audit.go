// Package audit judges a finished port, whoever made it. A clean result claims
// six things, and each has a file here:
//
//   - it is upstream's change, whole (whole.go);
//   - it is in the same place (place.go);
//   - it is well formed (formed.go);
//   - nothing is there twice (twice.go);
//   - its names resolve (names.go);
//   - nobody still uses what it took away (behind.go).
//
// The audit judges by difference, to keep false alarms rare: what was as bad
// before the port, or is as bad upstream, is not the port's fault. It runs no
// compiler.
package audit

import (
	"slices"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// A Request is everything that findings depend on.
type Request struct {
	Files         []*File
	Before, After *lang.Program // the target
	// Upstream returns upstream's tree after the fix, or nil if it is not known.
	// It is called only if a name is in doubt.
	Upstream func() *lang.Program
}

// A File is one file of the target that the fix is about.
type File struct {
	Before, After *lang.File // empty where there is no file
	// Old and New are upstream's file before and after the fix. Each is nil if
	// the patch does not have it whole.
	Old, New *lang.File
	Hunks    []Hunk // none for a new or deleted file

	// Worked out on first use.
	edits         []text.Edit
	theirRefs     map[string][]*lang.Ref // New's, by name
	selfContained *bool
	unseen        map[string]bool // the bare names that Before uses and does not declare
	mentioned     map[string]bool // the tokens of Before
}

// A Hunk is one of upstream's, with what is reported of it.
type Hunk struct {
	*change.Hunk
	Places  []change.Place // for each change, in Before; nil if the hunk was left out
	Adapted bool           // a note says that its code departs from upstream's
	Drifted bool           // the target differs from upstream at it
	Foreign bool           // upstream has it in another file than Old
}

// A Finding is a claim that does not hold.
type Finding struct {
	note.Note // Line is in After
	// Hunks holds those at fault, as indexes into the File's, if that is known.
	Hunks []int
	// Wrong says that the result is known to be wrong, and is better not written.
	Wrong bool
	Local bool // the note's name may be a function's own variable
}

// Run returns the findings for each of the request's files.
func Run(r Request) [][]Finding {
	findings := make([][]Finding, len(r.Files))
	seen := map[string]bool{}
	for i, f := range r.Files {
		findings[i] = slices.Concat(f.formed(), r.twice(f), f.whole(), f.samePlace(), r.names(f, seen), r.paths(f, seen), r.leftBehind(f))
		for k := range findings[i] {
			findings[i][k].Look = true
		}
	}
	return findings
}

// Edits returns the changes from Before to After.
func (f *File) Edits() []text.Edit {
	if f.edits == nil && f.Before.Text != f.After.Text {
		f.edits = text.Diff(f.Before.Lines, f.After.Lines)
	}
	return f.edits
}

// editAt returns the first edit whose new lines end after a line of After.
func (f *File) editAt(line int) int {
	i, _ := slices.BinarySearchFunc(f.Edits(), line, func(e text.Edit, line int) int { return e.New.End - 1 - line })
	return i
}

// IsAdded reports whether the port wrote a line of After.
func (f *File) IsAdded(line int) bool {
	i := f.editAt(line)
	return i < len(f.edits) && f.edits[i].New.Contains(line)
}

// inBefore returns the line of Before for one of After or, for an added one,
// where it was inserted.
func (f *File) inBefore(line int) int {
	return across(f.Edits(), line, func(e text.Edit) (from, to text.Span) { return e.New, e.Old })
}

// inAfter is the reverse of inBefore.
func (f *File) inAfter(line int) int {
	return across(f.Edits(), line, func(e text.Edit) (from, to text.Span) { return e.Old, e.New })
}

func across(edits []text.Edit, line int, sides func(text.Edit) (from, to text.Span)) int {
	i, _ := slices.BinarySearchFunc(edits, line, func(e text.Edit, line int) int {
		from, _ := sides(e)
		return from.Start - line
	})
	if i < len(edits) {
		if from, to := sides(edits[i]); from.Start == line && from.Len() > 0 {
			return to.Start
		} else if from.Start == line {
			return to.End
		}
	}
	if i == 0 {
		return line
	}
	from, to := sides(edits[i-1])
	if line < from.End {
		return to.Start
	}
	return line + to.End - from.End
}

// hunksIn returns the hunks that edited a run of After's lines.
func (f *File) hunksIn(lines text.Span) (hunks []int) {
	before := text.Span{Start: f.inBefore(lines.Start), End: f.inBefore(lines.End)}
	for i, h := range f.Hunks {
		if slices.ContainsFunc(h.Places, func(p change.Place) bool { return p.Made && p.At.Start <= before.End && before.Start <= p.At.End }) {
			hunks = append(hunks, i)
		}
	}
	return hunks
}

// lineOf returns a line for a message, and "" beyond the end.
func lineOf(f *lang.File, line int) string {
	if line >= f.Len() {
		return ""
	}
	return text.Brief(f.Lines[line])
}
