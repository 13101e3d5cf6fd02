package patch

import (
	"cmp"
	"crypto/sha1"
	"strings"

	"backport/internal/text"
)

// A Version is a file on one side of a change.
type Version struct {
	Path, Data string
	Mode       Mode
}

const (
	contextLines  = 3
	sectionLength = 80 // bytes of a function's line that git shows
)

// Diff returns the change from before to after, or nil if there is none. A nil
// before gives an Add, a nil after a Delete, and different paths a Rename. A
// zero Mode is taken from the other side, or else is Regular. The result has
// Whole, and full SHA-1 ids if the content changes.
func Diff(before, after *Version) *File {
	f := &File{Op: Modify}
	switch {
	case before == nil && after == nil:
		return nil
	case before == nil:
		f.Op, f.NewMode, before = Add, cmp.Or(after.Mode, Regular), &Version{}
	case after == nil:
		f.Op, f.OldMode, after = Delete, cmp.Or(before.Mode, Regular), &Version{}
	default:
		f.OldMode = cmp.Or(before.Mode, after.Mode, Regular)
		f.NewMode = cmp.Or(after.Mode, f.OldMode)
		if before.Path != after.Path {
			f.Op = Rename
		}
	}
	f.OldPath, f.NewPath, f.Whole = before.Path, after.Path, &Whole{before.Data, after.Data}
	if before.Data == after.Data && f.Op != Add && f.Op != Delete {
		if f.Op == Modify && f.OldMode == f.NewMode {
			return nil
		}
		return f
	}
	id := func(data string, absent bool) string {
		if absent {
			return strings.Repeat("0", 2*sha1.Size)
		}
		return blobID(sha1.New(), data)
	}
	f.OldID, f.NewID = id(before.Data, f.Op == Add), id(after.Data, f.Op == Delete)
	if text.IsBinary(before.Data) || text.IsBinary(after.Data) {
		f.Binary = literal(after.Data)
	} else {
		f.Hunks = hunksBetween(text.Lines(before.Data), text.Lines(after.Data))
	}
	return f
}

// AsText shows a change that Diff made as hunks, even if the file is binary, as
// diff -a does. GNU patch applies only those.
func (f *File) AsText() {
	if f.Binary != nil && f.Whole != nil {
		f.Binary, f.Hunks = nil, hunksBetween(text.Lines(f.Whole.Old), text.Lines(f.Whole.New))
	}
}

// hunksBetween groups the edits whose context would touch into hunks.
func hunksBetween(before, after []string) []Hunk {
	var hunks []Hunk
	section, searched := "", 0
	for edits := text.Diff(before, after); len(edits) > 0; {
		n := 1
		for n < len(edits) && edits[n].Old.Start-edits[n-1].Old.End <= 2*contextLines {
			n++
		}
		at := max(edits[0].Old.Start-contextLines, 0)
		for ; searched < at; searched++ {
			section = cmp.Or(sectionOf(before[searched]), section)
		}
		hunk := Hunk{
			OldStart: min(at+1, len(before)), // 0 for an empty file
			NewStart: min(at+1+edits[0].New.Start-edits[0].Old.Start, len(after)),
			Section:  section,
		}
		for _, edit := range edits[:n] {
			hunk.add(Context, before[at:edit.Old.Start])
			hunk.add(Removed, before[edit.Old.Start:edit.Old.End])
			hunk.add(Added, after[edit.New.Start:edit.New.End])
			at = edit.Old.End
		}
		hunk.add(Context, before[at:min(at+contextLines, len(before))])
		hunks, edits = append(hunks, hunk), edits[n:]
	}
	return hunks
}

func (h *Hunk) add(kind Kind, lines []string) {
	for _, line := range lines {
		h.Lines = append(h.Lines, Line{kind, line})
	}
}

// sectionOf returns the line as a hunk's Section if git would take it for the
// start of a function.
func sectionOf(line string) string {
	if c := line[0]; c == '_' || c == '$' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' {
		return text.Trim(line[:min(len(line), sectionLength)])
	}
	return ""
}
