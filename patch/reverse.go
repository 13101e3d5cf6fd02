package patch

import "slices"

// Reversed returns the change that takes f back, or nil for a copy or a binary
// file, which do not say enough.
func (f *File) Reversed() *File {
	if f.Binary != nil || f.Op == Copy {
		return nil
	}
	opposite := map[Kind]Kind{Added: Removed, Removed: Added, Context: Context}
	ops := map[Op]Op{Add: Delete, Delete: Add, Modify: Modify, Rename: Rename}
	back := &File{
		Op: ops[f.Op], OldPath: f.NewPath, NewPath: f.OldPath,
		OldMode: f.NewMode, NewMode: f.OldMode, OldID: f.NewID, NewID: f.OldID, Line: f.Line,
	}
	for _, h := range f.Hunks {
		hunk := Hunk{OldStart: h.NewStart, NewStart: h.OldStart, Section: h.Section, Lines: slices.Clone(h.Lines)}
		for i, line := range hunk.Lines {
			hunk.Lines[i].Kind = opposite[line.Kind]
		}
		back.Hunks = append(back.Hunks, hunk)
	}
	return back
}
