package patch

import (
	"strings"

	"backport/internal/text"
)

const mergeAdvice = "use the diff against one parent, as from git show -m --first-parent"

var normalCommand = text.Pattern(`^\d+(,\d+)?[acd]\d+(,\d+)?$`)

// A body is what the diff of one commit holds.
type body struct {
	files  []*File
	frame  *Frame
	doubts []string
	short  []string // the doubt of a last hunk that lacks context, which a diffstat can dispel
}

// A parser reads file entries from an input.
type parser struct {
	input
	body
	entries []*entry
	at      int  // the next line to read
	crlf    bool // the current entry gained a CR on each line when it was saved
}

// startsFile reports whether line i opens a file's entry, usable or not.
func (in input) startsFile(i int) bool {
	return in.startsDiff(i) || in.startsIndex(i) || in.startsProperties(i)
}

// startsDiff reports whether line i opens what diff or git prints for a file.
func (in input) startsDiff(i int) bool {
	return in.has(i, "diff --git ", "diff --cc ", "diff --combined ") || in.startsNames(i) || in.startsContextNames(i) ||
		in.has(i, "diff ") && (in.startsNames(i+1) || in.startsContextNames(i+1) || in.isBinaryNote(i+1))
}

// startsNames reports whether lines i and i+1 are a "---" and a "+++" line.
func (in input) startsNames(i int) bool { return in.has(i, "--- ") && in.has(i+1, "+++ ") }

func (in input) startsHunk(i int) bool { return in.has(i, "@@ -") }

// isHunkLike reports whether line i could be a line of a hunk.
func (in input) isHunkLike(i int) bool { return in.isFilled(i) && in.has(i, " ", "+", "-", `\`) }

// isSignature reports whether line i opens a mail's signature, rather than
// removing a line. The signature itself may have been deleted.
func (in input) isSignature(i int) bool {
	if line := in.line(i); line != "-- " && line != "--" {
		return false
	}
	if in.isBlank(i + 1) {
		return in.find(i+1, input.isFilled) == len(in.lines) && in.lines[i] != "--" // which may be a cut "---"
	}
	return !in.isHunkLike(i+1) && !in.has(i+1, "\t") && !in.startsFile(i+1) && !in.startsHunk(i+1)
}

func (in input) isSigned() bool { return in.find(0, input.isSignature) < len(in.lines) }

// readFiles reads every file entry of the input. A commit's diff is in one
// piece, so text within it means that the first entries may be a quotation.
func readFiles(in input, isCommit bool) (body, error) {
	p := parser{input: in}
	var frame Frame
	for {
		start := p.at
		p.at = p.find(start, func(in input, i int) bool { return in.startsFile(i) || in.isBinaryNote(i) })
		if err := p.checkGap(start, start > 0); err != nil {
			return body{}, err
		}
		prose := p.find(start, input.isFilled)
		if p.at == len(p.lines) {
			if prose < p.at {
				frame.Footer = strings.TrimRight(p.asSent(p.lines[start:]), "\n") + "\n\n"
			}
			if p.files = resolveNames(p.entries, p.strip); !p.decoded {
				p.frame = &frame
			}
			return p.body, nil
		}
		if isCommit && len(p.entries) > 0 && prose < p.at && p.find(start, input.isSignature) != prose {
			return body{}, p.errorf(prose, "text between the diffs of one commit; if the message quotes a diff, indent or delete the quotation")
		}
		if p.crlf = strings.HasSuffix(p.lines[p.at], "\r\n"); start == 0 {
			frame.Header = p.asSent(p.all[p.top:min(p.offset+p.at, len(p.all))])
		}
		if err := p.readEntry(); err != nil {
			return body{}, err
		}
	}
}

// asSent joins lines, without the CRs that the input gained when it was saved.
func (p *parser) asSent(lines []string) string {
	if p.crlf {
		return strings.ReplaceAll(text.Join(lines), "\r\n", "\n")
	}
	return text.Join(lines)
}

// checkGap makes sure that the lines from start to the next entry hold no change.
func (p *parser) checkGap(start int, afterEntry bool) error {
	nearHunk := afterEntry // until a signature or a paragraph of prose
	for i := start; i < p.at; i++ {
		if cause := p.unusable(i); cause != "" {
			return p.errorf(i, "%s", cause)
		}
		switch {
		case !nearHunk || p.isBlank(i):
		case p.isSignature(i), p.has(i, "-----"), p.isBlank(i-1) && !p.isHunkLike(i):
			nearHunk = false
		case p.has(i, "diff -") && p.unusable(i+1) == "", p.has(i, "--- ") && i+1 == len(p.lines):
			return p.errorf(i, "this header has no diff below it: the patch is cut short or damaged")
		case p.has(i, "+", "-") || i == start && p.isHunkLike(i):
			return p.errorf(i, `this line belongs to no hunk: the counts in the "@@" line above are too small, or a line was wrapped`)
		}
	}
	return nil
}

// unusable says why line i, which is outside any entry, cannot be skipped.
func (in input) unusable(i int) string {
	switch line := in.line(i); {
	case in.startsHunk(i), in.startsContextHunk(i):
		return `this hunk belongs to no file: its "---" and "+++" lines are missing, or the hunk above is damaged`
	case in.has(i, "new file mode 1", "deleted file mode 1", "old mode 1"),
		in.has(i, "rename from ", "copy from ") && in.has(i+1, "rename to ", "copy to "):
		return `this line belongs to no file: the "diff --git" line above it is missing or damaged`
	case in.has(i, "\x1b[") && (strings.Contains(line, "mdiff --git ") || strings.Contains(line, "m@@ -")):
		return "the diff has colour codes; make it with --no-color"
	case in.has(i, "@@@ -"):
		return "this is a merge's combined diff; " + mergeAdvice
	case in.has(i+1, "< ", "> ") && normalCommand().MatchString(line):
		return "this diff has no context; make it with diff -u"
	case in.has(i, "Only in ") && strings.Contains(line, ": ") && !IsBackup(strings.Replace(line, ": ", "/", 1)):
		return `"Only in" names a file but leaves out its content; make the diff with diff -ruN, or delete this line`
	case in.has(i, "Files ", "Symbolic links ") && strings.HasSuffix(line, " differ"),
		in.has(i, "File ") && strings.Contains(line, " while file "),
		in.has(i, "Submodule ") && strings.Contains(line, "..") && strings.HasSuffix(line, ":"),
		in.has(i, "Cannot display: ", "* Unmerged path "),
		line == "GIT binary patch":
		return "this line reports a change that the diff does not hold; make the diff with git diff --binary, or delete this line"
	}
	return ""
}

// readEntry reads the file entry that starts at the current line.
func (p *parser) readEntry() error {
	if p.startsProperties(p.at) {
		return p.readProperties()
	}
	e := &entry{File: File{Op: Modify, Line: p.offset + p.at + 1}}
	if p.startsIndex(p.at) && !p.readIndex(e) {
		return nil
	}
	start := p.at
	var err error
	switch {
	case p.has(start, "diff --cc ", "diff --combined "):
		return p.errorf(start, "this is a merge's combined diff; %s", mergeAdvice)
	case strings.HasSuffix(p.line(start), " ") && strings.HasSuffix(p.line(start+1), " ") && !p.has(start+1, "rename ", "copy "):
		return p.errorf(start, "the lines have gained trailing spaces, as when copied from a terminal; save the patch to a file instead")
	case p.has(start, "diff --git "):
		err = p.readGitEntry(e)
	default:
		err = p.readPlainEntry(e)
	}
	if err != nil {
		return err
	}
	e.takeIndexName()
	for _, hunk := range e.Hunks {
		for _, line := range hunk.Lines {
			if e.Op == Add && line.Kind != Added || e.Op == Delete && line.Kind != Removed {
				return p.errorf(start, "the header says to %s the file, but a hunk has %q lines", e.Op, line.Kind)
			}
		}
	}
	switch last := p.at - 1; {
	case p.has(last, "+") && text.Ending(p.lines[last]) == "" && (e.Op != Add || !BlobMatches(e.NewID, e.Content())):
		return p.errorf(last, "the patch ends within an added line and may be cut short; if the line is whole, end it with a line break")
	case e.old == "" && e.Op != Add, e.new == "" && e.Op != Delete, e.old == "" && e.new == "":
		return p.errorf(start, "cannot tell the file's name from this header")
	case max(len(e.old), len(e.new)) > MaxPathLength:
		return p.errorf(start, "the file's name is longer than the limit of %d bytes", MaxPathLength)
	}
	if e.Hunks != nil || e.Binary != nil || e.changesMode() || !p.propertiesFollow() {
		p.entries = append(p.entries, e)
	}
	return nil
}
