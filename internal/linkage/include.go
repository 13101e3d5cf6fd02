package linkage

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/text"
)

// includes checks each added #include "name". Those in angle brackets may be
// the system's.
func (l Linker) includes(f File) (fixes []Fix, problems []Problem) {
	for line, quoted := range f.addedImports {
		name, isOwn := strings.CutPrefix(strings.TrimSuffix(quoted, `"`), `"`)
		if !isOwn || l.resolves(f, name) {
			continue
		}
		problems = append(problems, Problem{line, fmt.Sprintf("the target has no header %s", name)})
		if moved := l.movedHeader(f, name); moved != "" {
			fix := Fix{Line: line, Text: strings.Replace(f.Lines[line], name, moved, 1), Why: "the target has a header of this name elsewhere", Look: true}
			if slices.ContainsFunc(f.Lines, func(other string) bool { return text.ImportOf(text.C, other) == `"`+moved+`"` }) {
				fix.Text = ""
			}
			fixes = append(fixes, fix)
		}
	}
	return fixes, problems
}

// resolves reports whether the tree has a header, or is used to including it,
// as with one that the build generates.
func (l Linker) resolves(f File, name string) bool {
	for dir := range ancestors(path.Dir(f.Path)) {
		if l.Tree.Exists(path.Join(dir, name)) || l.Tree.Exists(path.Join(dir, "include", name)) {
			return true
		}
	}
	if l.poll(f.Path, [][]string{{`"` + name + `"`}}) == 0 || isJNIHeader(name) {
		return true
	}
	for _, ending := range []string{"", ".in"} {
		if slices.ContainsFunc(l.Tree.Named(path.Base(name)+ending), func(other string) bool {
			return strings.HasSuffix("/"+other, "/"+strings.TrimLeft(name, "./")+ending)
		}) {
			return true
		}
	}
	return false
}

// isJNIHeader reports whether name is one that javac makes from a class, as
// "java_io_File.h".
func isJNIHeader(name string) bool {
	parts := strings.Split(name, "_")
	return len(parts) > 2 && isCapitalised(parts[len(parts)-1]) && !isCapitalised(parts[0]) && path.Ext(name) == ".h"
}

// movedHeader returns how to include the one header of that name, from the
// directory where the file's other includes start.
func (l Linker) movedHeader(f File, name string) string {
	candidates := l.Tree.Named(path.Base(name))
	if len(candidates) != 1 || !strings.Contains(name, "/") {
		return ""
	}
	for dir := range ancestors(path.Dir(candidates[0])) {
		if slices.ContainsFunc(f.Lines, func(line string) bool {
			other := strings.Trim(text.ImportOf(text.C, line), `"`)
			return strings.Contains(other, "/") && l.Tree.Exists(path.Join(dir, other))
		}) {
			return strings.TrimPrefix(candidates[0], dir+"/")
		}
	}
	return ""
}
