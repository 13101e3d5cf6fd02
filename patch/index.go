package patch

import (
	"cmp"
	"slices"
	"strings"
)

// startsIndex reports whether line i is the "Index:" line that CVS, Subversion
// and quilt put above a file's diff.
func (in input) startsIndex(i int) bool {
	return in.has(i, "Index: ") && (in.has(i+1, "====") || in.startsDiff(i+1))
}

// readIndex reads an "Index:" line and the notes below it, and reports whether
// a diff follows.
func (p *parser) readIndex(e *entry) bool {
	start := p.at
	e.index = strings.TrimPrefix(p.line(start), "Index: ")
	for p.at++; p.has(p.at, "====", "RCS file: ", "retrieving revision "); p.at++ {
		e.inCVS = e.inCVS || p.has(p.at, "RCS file: ")
	}
	if p.startsDiff(p.at) || p.isBinaryNote(p.at) {
		return true
	}
	if !p.propertiesFollow() {
		p.doubts = append(p.doubts, p.doubtf(start, "%s is named but has no diff: it is an empty file or a copy, or the patch is cut short", e.index))
	}
	return false
}

// takeIndexName names the file by its "Index:" line where the diff was made in
// the file's own directory. Quilt's line has a prefix, and so is no better.
func (e *entry) takeIndexName() {
	name := cmp.Or(e.new, e.old)
	isBare := !strings.Contains(name, "/") && strings.HasSuffix(e.index, "/"+name)
	if !isBare && !e.inCVS || e.Op == Rename || e.Op == Copy {
		return
	}
	e.old, e.new = e.index, e.index
}

// startsProperties reports whether line i opens Subversion's list of the changes
// to a file's properties.
func (in input) startsProperties(i int) bool {
	return in.has(i, "Property changes on: ") && in.has(i+1, "____")
}

func (p *parser) propertiesFollow() bool { return p.startsProperties(p.find(p.at, input.isFilled)) }

// readProperties reads such a list. Only two properties show in a tree: one
// makes a file executable, and the other a symbolic link.
func (p *parser) readProperties() error {
	start := p.at
	name := strings.TrimPrefix(p.line(start), "Property changes on: ")
	p.at = p.find(start+1, input.startsFile)
	for i := start; i < p.at; i++ {
		switch p.line(i) {
		case "Added: svn:special", "Deleted: svn:special":
			return p.errorf(i, "Subversion shows a symbolic link as text; make the diff with git diff, or delete this file's part")
		case "Added: svn:executable":
			p.setModes(name, start, Regular, Executable)
		case "Deleted: svn:executable":
			p.setModes(name, start, Executable, Regular)
		}
	}
	return nil
}

// setModes changes the mode of a file, which may be that of the last entry.
func (p *parser) setModes(name string, line int, before, after Mode) {
	if n := len(p.entries); n == 0 || !slices.Contains([]string{p.entries[n-1].index, p.entries[n-1].new}, name) {
		p.entries = append(p.entries, &entry{File: File{Op: Modify, Line: p.offset + line + 1}, old: name, new: name})
	}
	e := p.entries[len(p.entries)-1]
	if e.Op != Add {
		e.OldMode = before
	}
	if e.Op != Delete {
		e.NewMode = after
	}
}
