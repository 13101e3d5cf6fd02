package patch

import (
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"backport/internal/text"
)

// NoBreakSpace is what mailers and web pages put for a space that must not fold.
const NoBreakSpace = "\u00a0"

const noNewline = "\\ No newline at end of file\n"

// readHunk reads the hunk whose "@@" line is the current one.
func (p *parser) readHunk() (Hunk, error) {
	start := p.at
	ranges, section, closed := strings.Cut(p.line(start), " @@")
	top := ranges + " @@ " + strings.TrimPrefix(section, " ")
	header, err := diff.ParseHunks([]byte(top))
	if !closed || err != nil || min(header[0].OrigStartLine, header[0].OrigLines, header[0].NewStartLine, header[0].NewLines) < 0 ||
		header[0].OrigLines == 0 && header[0].NewLines == 0 {
		return Hunk{}, p.errorf(start, "damaged hunk header %.80q", p.line(start))
	}
	framed, err := p.frameHunk(top, int(header[0].OrigLines), int(header[0].NewLines))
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
func (p *parser) frameHunk(top string, oldLeft, newLeft int) ([]byte, error) {
	start := p.at
	framed := []byte(top + "\n")
	for p.at++; oldLeft > 0 || newLeft > 0; p.at++ {
		if p.at == len(p.lines) || oldLeft == newLeft && p.isSignature(p.at) {
			if oldLeft != newLeft || !p.mayLackContext(start, oldLeft) {
				return nil, p.errorf(start, "the patch is cut short: this hunk lacks %d old and %d new lines", oldLeft, newLeft)
			}
			if p.at == len(p.lines) {
				p.short = []string{p.doubtf(start, "the last hunk lacks %s of context, so the patch may be cut short", text.Count(oldLeft, "line"))}
			}
			// Most often they were empty, and an editor trimmed them.
			return append(framed, strings.Repeat(" "+text.Ending(string(framed)), oldLeft)...), nil
		}
		line := p.hunkLine()
		if line == "" || line == "\r" || line[0] == '\t' { // context that lost its space
			line = " " + line
		}
		kind := Kind(line[0])
		if kind != Added {
			oldLeft--
		}
		if kind != Removed {
			newLeft--
		}
		if strings.HasPrefix(line, NoBreakSpace) {
			return nil, p.errorf(p.at, "this line starts with a no-break space, as a mailer or a web page leaves it; get the patch as a file")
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

// hunkLine returns the current line without the ending that is the patch's own.
func (p *parser) hunkLine() string {
	line := strings.TrimSuffix(p.lines[p.at], "\n")
	if p.crlf {
		return strings.TrimSuffix(line, "\r")
	}
	return line
}

// mayLackContext reports whether the lines that a hunk lacks from the current
// one on could all be the context below its last change.
func (p *parser) mayLackContext(start, lacking int) bool {
	changes := func(in input, i int) bool { return in.has(i, "+", "-") }
	first, last := p.find(start+1, changes), p.at-1
	for last > first && !changes(p.input, last) {
		last--
	}
	above, below := first-start-1, p.at-last-1
	return first < p.at && text.Ending(p.lines[last]) != "" && below+lacking <= max(above, contextLines)
}

// checkHunkEnd catches damage that leaves the counts right.
func (p *parser) checkHunkEnd(start int, hunk Hunk) error {
	hasContext := slices.ContainsFunc(hunk.Lines, func(line Line) bool { return line.Kind == Context })
	if !slices.ContainsFunc(hunk.Lines, isChange) {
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
