package patch

import (
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"backport/internal/text"
)

const noNewline = "\\ No newline at end of file\n"

// readHunk reads the hunk whose "@@" line is the current one.
func (p *parser) readHunk() (Hunk, error) {
	start := p.at
	header, err := diff.ParseHunks([]byte(p.line(start)))
	if err != nil || min(header[0].OrigStartLine, header[0].OrigLines, header[0].NewStartLine, header[0].NewLines) < 0 ||
		header[0].OrigLines == 0 && header[0].NewLines == 0 {
		return Hunk{}, p.errorf(start, "damaged hunk header %.80q", p.line(start))
	}
	framed, err := p.frameHunk(int(header[0].OrigLines), int(header[0].NewLines))
	if err != nil {
		return Hunk{}, err
	}
	parsed, err := diff.ParseHunksOptions(framed, diff.ParseOptions{KeepCR: true})
	if err != nil {
		return Hunk{}, p.errorf(start, "damaged hunk: %w", err)
	}
	hunk := fromLibrary(parsed[0])
	return hunk, p.checkHunkEnd(start, hunk)
}

// frameHunk returns the text of one hunk, as its counts delimit it. go-diff
// checks no counts, and must be given neither more nor less.
func (p *parser) frameHunk(oldLeft, newLeft int) ([]byte, error) {
	start := p.at
	framed := []byte(p.line(start) + "\n")
	for p.at++; oldLeft > 0 || newLeft > 0; p.at++ {
		if p.at == len(p.lines) {
			return nil, p.errorf(start, "the patch is cut short: this hunk lacks %d old and %d new lines", oldLeft, newLeft)
		}
		line := strings.TrimSuffix(p.lines[p.at], "\n")
		if p.crlf {
			line = strings.TrimSuffix(line, "\r")
		}
		if line == "" || line == "\r" { // an empty line of context that lost its space
			line = " " + line
		}
		kind := Kind(line[0])
		if kind != Added {
			oldLeft--
		}
		if kind != Removed {
			newLeft--
		}
		if kind != Context && kind != Removed && kind != Added || oldLeft < 0 || newLeft < 0 {
			return nil, p.errorf(p.at, "this line does not fit the hunk at line %d: a line was wrapped or lost, or the hunk's counts are wrong",
				p.offset+start+1)
		}
		framed = append(append(framed, line...), '\n')
		if p.has(p.at+1, `\ `) { // in any language
			if p.at++; len(line) == 1 || kind != Added && oldLeft > 0 || kind != Removed && oldLeft+newLeft > 0 {
				return nil, p.errorf(p.at, "only a file's last line can lack a newline")
			}
			framed = append(framed, noNewline...)
		}
	}
	return framed, nil
}

// checkHunkEnd catches damage that leaves the counts right.
func (p *parser) checkHunkEnd(start int, hunk Hunk) error {
	hasContext := slices.ContainsFunc(hunk.Lines, func(line Line) bool { return line.Kind == Context })
	if !slices.ContainsFunc(hunk.Lines, func(line Line) bool { return line.Kind != Context }) {
		return p.errorf(start, "this hunk changes no line: it is damaged, or was made with --word-diff")
	}
	// With context, a hunk that ends in a change is its file's last.
	if hasContext && p.startsNames(p.at-2) && p.startsHunk(p.at) {
		return p.errorf(start, "this hunk's counts are too large: it runs into the next file's header")
	}
	if hunk.Lines[len(hunk.Lines)-1].Kind == Added && p.isFilled(p.at) && !p.has(p.at-1, `\`) && !p.isHunkLike(p.at) &&
		!p.has(p.at, "@@", "diff ", "Index: ", "Binary file", "```", "____") && p.unusable(p.at) == "" {
		return p.errorf(p.at, "this may be the wrapped end of the added line above; join them, or put an empty line between them")
	}
	return nil
}

func fromLibrary(parsed *diff.Hunk) Hunk {
	lines := text.Lines(string(parsed.Body))
	hunk := Hunk{int(parsed.OrigStartLine), int(parsed.NewStartLine), parsed.Section, make([]Line, len(lines))}
	end := 0
	for i, line := range lines {
		if end += len(line); end == int(parsed.OrigNoNewlineAt) {
			line = strings.TrimSuffix(line, "\n")
		}
		hunk.Lines[i] = Line{Kind(line[0]), line[1:]}
	}
	return hunk
}

// String returns the hunk as it stands in a diff, from its "@@" line on.
func (h Hunk) String() string {
	printed := diff.Hunk{OrigStartLine: int32(h.OldStart), NewStartLine: int32(h.NewStart), Section: h.Section}
	for _, line := range h.Lines {
		if line.Kind != Added {
			printed.OrigLines++
		}
		if line.Kind != Removed {
			printed.NewLines++
		}
		printed.Body = append(append(printed.Body, byte(line.Kind)), line.Text...)
		if !strings.HasSuffix(line.Text, "\n") {
			printed.Body = append(printed.Body, "\n"+noNewline...)
		}
	}
	out, _ := diff.PrintHunks([]*diff.Hunk{&printed}) // it writes to memory, which cannot fail
	return string(out)
}
