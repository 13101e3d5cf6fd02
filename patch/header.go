package patch

import (
	"cmp"
	"path"
	"strconv"
	"strings"
)

// readGitEntry reads an entry that opens with "diff --git".
func (p *parser) readGitEntry(e *entry) error {
	start := p.at
	e.old, e.new = splitNames(strings.TrimPrefix(p.line(start), "diff --git "), " ")
	needsContent, err := p.readGitFields(e)
	if err != nil {
		return err
	}
	if p.has(p.at, "====") && p.startsNames(p.at+1) { // left by quilt
		p.at++
	}
	switch {
	case p.startsNames(p.at):
		return p.readUnified(e, false)
	case p.line(p.at) == "GIT binary patch":
		return p.readBinary(e)
	case p.isBinaryNote(p.at):
		e.Binary = &Binary{}
		p.at++
	case needsContent || e.Op == Modify && e.OldMode == e.NewMode:
		return p.errorf(start, "this header has no diff below it: the patch is cut short, wrapped, or made with an option such as -D or -w")
	}
	return nil
}

// readGitFields reads the lines between "diff --git" and the content, and
// reports whether they say that the content changes.
func (p *parser) readGitFields(e *entry) (changes bool, err error) {
	start := p.at
	var from, to string
	for p.at++; ; p.at++ {
		var value string
		is := func(key string) (ok bool) {
			value, ok = strings.CutPrefix(p.line(p.at), key+" ")
			return ok
		}
		valid := true
		switch {
		case is("old mode"):
			e.OldMode, valid = parseMode(value)
		case is("new mode"):
			e.NewMode, valid = parseMode(value)
		case is("new file mode"):
			e.Op = Add
			e.NewMode, valid = parseMode(value)
		case is("deleted file mode"):
			e.Op = Delete
			e.OldMode, valid = parseMode(value)
		case is("rename from"):
			e.Op, from = Rename, unquote(value)
		case is("copy from"):
			e.Op, from = Copy, unquote(value)
		case is("rename to"), is("copy to"):
			to = unquote(value)
		case is("similarity index"), is("dissimilarity index"):
			changes = changes || value != "100%"
		case is("index"):
			valid = e.takeIndex(value)
			changes = e.OldID != e.NewID && (!isEmptyBlob(e.OldID) || !isEmptyBlob(e.NewID))
		default:
			moves := e.Op == Rename || e.Op == Copy
			if moves != (from != "") || moves != (to != "") ||
				e.Op != Add && e.Op != Delete && (e.OldMode == 0) != (e.NewMode == 0) {
				return false, p.errorf(start, "this header is incomplete: the patch is cut short or damaged")
			}
			if moves {
				e.old, e.new, e.exact = from, to, true
			}
			return changes, nil
		}
		if !valid {
			return false, p.errorf(p.at, "damaged header line %.80q", p.line(p.at))
		}
	}
}

// takeIndex reads "old..new", and the mode that follows if it does not change.
func (e *entry) takeIndex(value string) bool {
	ids, mode, hasMode := strings.Cut(strings.TrimSpace(value), " ")
	e.OldID, e.NewID, _ = strings.Cut(ids, "..")
	valid := isHex(e.OldID) && isHex(e.NewID)
	if hasMode && valid && e.Op != Add && e.Op != Delete && e.OldMode == 0 {
		e.OldMode, valid = parseMode(mode)
		e.NewMode = e.OldMode
	}
	return valid
}

// subversionFile is the type in the modes of svn diff --git, which lack a digit.
const subversionFile Mode = 0o10000

// parseMode reads a mode, of whose permissions git keeps the owner's x alone.
func parseMode(value string) (Mode, bool) {
	number, err := strconv.ParseUint(strings.TrimSpace(value), 8, 32)
	mode := Mode(number)
	if mode&^0o777 == subversionFile {
		mode = mode&0o777 | Regular&^0o777
	}
	switch {
	case err != nil:
		return 0, false
	case mode&^0o777 != Regular&^0o777:
		return mode, mode == Symlink || mode == Submodule
	case mode&0o100 != 0:
		return Executable, true
	}
	return Regular, true
}

// readPlainEntry reads an entry of diff -u, of Mercurial or of a webrev.
func (p *parser) readPlainEntry(e *entry) error {
	start := p.at
	if p.has(start, "diff ") {
		p.at++
	}
	isWebrev := p.has(start, "diff a/") // diff -u would show its options
	if p.startsContextNames(p.at) {
		return p.readContext(e)
	}
	if !p.startsNames(p.at) {
		e.takeBinaryNote(p.line(p.at))
		p.at++
	} else if err := p.readUnified(e, isWebrev); err != nil {
		return err
	}
	if !isWebrev {
		return nil
	}
	if e.Binary == nil { // a binary file's names have no prefixes
		e.old, e.new = strings.TrimPrefix(e.old, "a/"), strings.TrimPrefix(e.new, "b/")
	}
	e.exact = true
	switch {
	case e.Op != Modify:
	case e.old != e.new:
		e.Op, e.MayBeCopy = Rename, true
	case e.Hunks == nil && e.Binary == nil:
		return p.errorf(start, "this header has no diff below it: the patch is cut short, or only the file's mode changed, which it cannot show")
	}
	return nil
}

// isBinaryNote reports whether line i says that a binary file changed.
func (in input) isBinaryNote(i int) bool {
	return in.has(i, "Binary files ") && strings.HasSuffix(in.line(i), " differ") ||
		in.has(i, "Binary file ") && strings.HasSuffix(in.line(i), " has changed")
}

func (e *entry) takeBinaryNote(line string) {
	e.Binary = &Binary{}
	if name, ok := strings.CutPrefix(line, "Binary file "); ok {
		e.old = strings.TrimSuffix(name, " has changed")
		e.new, e.exact = e.old, true
		return
	}
	e.old, e.new = splitNames(strings.TrimSuffix(strings.TrimPrefix(line, "Binary files "), " differ"), " and ")
	if e.old == devNull {
		e.Op, e.old = Add, ""
	} else if e.new == devNull {
		e.Op, e.new = Delete, ""
	}
}

// readUnified reads the "---" and "+++" lines and the hunks below them. A
// webrev has none for an empty or merely renamed file, nor has Subversion for
// one whose properties change.
func (p *parser) readUnified(e *entry, mayBeBare bool) error {
	start := p.at
	p.at += 2
	mayBeBare = mayBeBare || p.propertiesFollow()
	isDiff := func(in input, i int) bool { return in.startsHunk(i) || in.isHunkLike(i) || in.startsFile(i) }
	if first := p.find(p.at, isDiff); !mayBeBare && p.startsHunk(first) { // past a note that was typed in
		p.at = first
	}
	if err := p.readHunks(e, input.startsHunk, p.readHunk); err != nil {
		return err
	}
	if e.Hunks == nil && !mayBeBare {
		return p.errorf(start+1, "no hunk follows this line: the patch is cut short or damaged")
	}
	return p.takeNames(e, start)
}

// readHunks reads a file's hunks, between which there may be empty lines.
func (p *parser) readHunks(e *entry, starts func(input, int) bool, read func() (Hunk, error)) error {
	for starts(p.input, p.at) {
		hunk, err := read()
		if err != nil {
			return err
		}
		e.Hunks = append(e.Hunks, hunk)
		if next := p.find(p.at, input.isFilled); starts(p.input, next) {
			p.at = next
		}
	}
	return nil
}

// takeNames reads the two lines that name the old and the new file. Where they
// differ from a "diff --git" line they hold, as they do for patch: someone has
// pointed them at the place that the file has in another release.
func (p *parser) takeNames(e *entry, start int) error {
	oldName, oldStamp := cutStamp(p.line(start)[len("--- "):])
	newName, newStamp := cutStamp(p.line(start + 1)[len("+++ "):])
	op := e.Op
	switch single := len(e.Hunks) == 1; {
	case oldName == devNull || single && e.Hunks[0].OldStart == 0 && isAbsentStamp(oldStamp):
		op = Add
	case newName == devNull || single && e.Hunks[0].NewStart == 0 && isAbsentStamp(newStamp):
		op = Delete
	}
	agree := func(header, name string) bool {
		return name == devNull || header == "" || header == name || e.exact && strings.HasSuffix(name, header)
	}
	isMoved := !agree(e.old, oldName) || !agree(e.new, newName)
	// A header that is a change by itself may be another file's, whose entry ends there.
	isChange := e.exact || e.changesMode() || e.Op != Modify && isEmptyBlob(e.OldID) && isEmptyBlob(e.NewID)
	if e.Op != Modify && e.Op != op || oldName == devNull && newName == devNull || isMoved && isChange {
		return p.errorf(start, `these "---" and "+++" lines disagree with the header above them`)
	}
	if isMoved {
		stem := func(name string) string { return strings.Split(path.Base(name), ".")[0] }
		if stem(e.old) != stem(oldName) && stem(e.new) != stem(newName) {
			p.doubts = append(p.doubts, p.doubtf(start, `the "diff --git" line above names another file, %s, whose change may be lost`, path.Base(e.new)))
		}
		e.old, e.new = "", ""
	}
	e.Op = op
	if oldName != devNull {
		e.old = cmp.Or(e.old, oldName)
	}
	if newName != devNull {
		e.new = cmp.Or(e.new, newName)
	}
	return nil
}
