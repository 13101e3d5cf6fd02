package patch

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"backport/internal/text"
)

// The limits on an input. Read refuses one that is past any of them.
const (
	MaxSize       = 256 << 20 // bytes in the input, and in a binary file once expanded
	MaxLines      = 5_000_000 // lines in the input
	MaxLineLength = 16 << 20  // bytes in a line
	MaxPathLength = 4096      // bytes in a file's name
	MaxMailDepth  = 16        // mails and MIME parts within each other
)

// ErrNoDiff is the cause of the error for an input that changes no file.
var ErrNoDiff = errors.New("no diff found")

// Read returns the patches in data, in the order in which they apply. Each has
// at least one file. The name is used in errors, which are all of type *Error.
//
// Text around a diff is ignored, but nothing that looks like a change is: a
// damaged hunk, or a change in a form that Read cannot use, fails the whole
// input. What may or may not be damage is told in a patch's LeftOut.
func Read(name string, data []byte) ([]*Patch, error) { return ReadStripped(name, data, guessStrip) }

// guessStrip has the prefixes of names told by how a file's two names differ.
const guessStrip = -1

// ReadStripped is Read for a patch whose names are known to start with so many
// directories that are not the tree's, as patch's -p option says. A name that
// has fewer is read as Read would, and so are all if strip is negative.
func ReadStripped(name string, data []byte, strip int) ([]*Patch, error) {
	in, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	in.strip = strip
	in.unpad()
	if len(in.lines) == 1 && strings.Count(in.lines[0], "\r") > 1 {
		return nil, in.errorf(0, "the lines end in CR alone; save the patch with LF or CRLF")
	}
	patches, err := readAll(in)
	switch {
	case err != nil:
		return nil, err
	case len(patches) == 0:
		return nil, &Error{Name: name, Cause: explainNoDiff(in)}
	case backwardSteps(patches) > 0:
		return nil, &Error{Name: name, Cause: errors.New("the index lines show a patch before one that it needs; put the oldest first, as git log --reverse does")}
	}
	return patches, nil
}

// decode splits data into lines, heeding a byte order mark and the limits.
func decode(name string, data []byte) (input, error) {
	if len(data) > MaxSize {
		return input{}, &Error{Name: name, Cause: fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return input{}, &Error{Name: name, Cause: err}
	}
	content := string(data)
	if strings.Count(content, "\n") > MaxLines {
		return input{}, &Error{Name: name, Cause: fmt.Errorf("longer than the limit of %d lines", MaxLines)}
	}
	in := input{name: name, lines: text.Lines(content)}
	in.all = in.lines
	for i, line := range in.lines {
		if len(line) > MaxLineLength {
			return input{}, in.errorf(i, "the line is longer than the limit of %d MiB", MaxLineLength>>20)
		}
	}
	return in, nil
}

// unpad takes away the spaces that every line has gained at its end. It does so only
// if the diff's own lines all have the same, as only then are the others' known.
func (in input) unpad() {
	padding := ""
	for i := range in.lines {
		line := in.line(i)
		switch own := line[len(strings.TrimRight(line, " \t")):]; {
		case own == line:
		case own == "":
			return
		case !in.startsDiff(i) && !in.startsHunk(i) && !in.startsNames(i-1) && !in.startsContextHunk(i):
		case padding != "" && padding != own:
			return
		default:
			padding = own
		}
	}
	if in.find(0, func(in input, i int) bool { return in.startsHunk(i) || in.startsContextHunk(i) }) == len(in.lines) {
		return // the spaces may end names
	}
	for i, line := range in.lines {
		in.lines[i] = strings.TrimSuffix(text.Chomp(line), padding) + text.Ending(line)
	}
}

// readAll reads a mailbox, or anything that a mail may hold.
func readAll(in input) ([]*Patch, error) {
	var all []*Patch
	pieces := in.split(input.startsMail)
	for i, piece := range pieces {
		piece = piece.from(piece.find(0, input.isFilled))
		read := func(in input) ([]*Patch, error) { return readText(in, Patch{}) }
		if piece.startsMail(0) || piece.hasMailHeader() {
			read = readMail
		}
		if piece = piece.asTop(); i == 1 && len(all) == 0 && !pieces[0].startsMail(pieces[0].find(0, input.isFilled)) && in.depth == 0 {
			piece.top = pieces[0].offset + pieces[0].find(0, input.isFilled) // a packager's note above the mail
		}
		patches, err := read(piece)
		if errors.Is(err, errEmptyMail) {
			switch {
			case i+1 < len(pieces) || piece.isSigned():
				err = nil // an empty commit
			case len(all) > 0 && !pieces[i-1].isSigned():
				last := all[len(all)-1]
				last.LeftOut, err = append(last.LeftOut, piece.doubtf(0, "the last mail has no diff: it is an empty commit, or is cut short")), nil
			}
		}
		if err != nil {
			return nil, err
		}
		all = append(all, patches...)
	}
	return all, nil
}

func readEach(pieces []input, read func(input) ([]*Patch, error)) ([]*Patch, error) {
	var all []*Patch
	for _, piece := range pieces {
		patches, err := read(piece)
		if err != nil {
			return nil, err
		}
		all = append(all, patches...)
	}
	return all, nil
}

// explainNoDiff names what the input holds instead of a diff, where it can.
func explainNoDiff(in input) error {
	first := in.find(0, input.isFilled)
	var hint string
	switch content := strings.Join(in.lines, ""); {
	case first == len(in.lines):
		hint = "the input is empty"
	case text.IsBinary(content):
		hint = "this is not text; unpack it, or save it as UTF-8"
	case strings.HasPrefix(text.Trim(in.line(first)), "<"):
		hint = "this is a web page; save the raw patch instead"
	case strings.Contains(content, "@@ -"):
		hint = "its hunks are indented or quoted; each line must start in the first column"
	case in.startsCommit(first) && in.has(first+1, "Merge:"):
		hint = "this is a merge; " + mergeAdvice
	default:
		return ErrNoDiff
	}
	return fmt.Errorf("%w: %s", ErrNoDiff, hint)
}
