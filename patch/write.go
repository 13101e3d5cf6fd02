package patch

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
)

// Write writes the files as one diff in git's format. Nil entries, which Diff
// returns for unchanged files, are left out. A file that becomes a symbolic
// link, or stops being one, needs Whole: git wants it deleted and added.
func Write(w io.Writer, files []*File) error {
	out := bufio.NewWriter(w)
	for _, f := range files {
		switch {
		case f.isIdle():
		case f.changesMode() && (f.OldMode == Symlink || f.NewMode == Symlink):
			if f.Whole == nil {
				return fmt.Errorf("%s: a change of file type needs the whole file", f.Path())
			}
			writeFile(out, Diff(&Version{f.OldPath, f.Whole.Old, f.OldMode}, nil))
			writeFile(out, Diff(nil, &Version{f.NewPath, f.Whole.New, f.NewMode}))
		default:
			writeFile(out, f)
		}
	}
	return out.Flush()
}

func (f *File) isIdle() bool {
	return f == nil || f.Op == Modify && !f.changesMode() && len(f.Hunks) == 0 && f.Binary == nil
}

func (f *File) changesMode() bool {
	return f.Op != Add && f.Op != Delete && f.OldMode != 0 && f.NewMode != 0 && f.OldMode != f.NewMode
}

func writeFile(out io.Writer, f *File) {
	oldName, newName := quote("a/"+cmp.Or(f.OldPath, f.NewPath)), quote("b/"+f.Path())
	fmt.Fprintf(out, "diff --git %s %s\n", oldName, newName)
	if f.changesMode() {
		fmt.Fprintf(out, "old mode %o\nnew mode %o\n", f.OldMode, f.NewMode)
	}
	switch f.Op {
	case Add:
		fmt.Fprintf(out, "new file mode %o\n", cmp.Or(f.NewMode, Regular))
		oldName = devNull
	case Delete:
		fmt.Fprintf(out, "deleted file mode %o\n", cmp.Or(f.OldMode, Regular))
		newName = devNull
	case Rename, Copy:
		fmt.Fprintf(out, "%s from %s\n%[1]s to %[3]s\n", f.Op, quote(f.OldPath), quote(f.NewPath))
	}
	if f.OldID != "" && f.NewID != "" {
		fmt.Fprintf(out, "index %s..%s", f.OldID, f.NewID)
		if f.OldMode != 0 && f.OldMode == f.NewMode {
			fmt.Fprintf(out, " %o", f.OldMode)
		}
		fmt.Fprintln(out)
	}
	switch {
	case f.Binary != nil && f.Binary.Data == nil:
		fmt.Fprintf(out, "Binary files %s and %s differ\n", oldName, newName)
	case f.Binary != nil:
		fmt.Fprintf(out, "GIT binary patch\n%s", f.Binary.fragment())
		if f.Whole != nil { // for git apply -R
			fmt.Fprint(out, literal(f.Whole.Old).fragment())
		}
	case len(f.Hunks) > 0:
		fmt.Fprintf(out, "--- %s\n+++ %s\n", endName(oldName), endName(newName))
		for _, hunk := range f.Hunks {
			fmt.Fprint(out, hunk)
		}
	}
}

// endName marks the end of a name that holds a space with a tab, as git does.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}
