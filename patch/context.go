package patch

import (
	"slices"
	"strconv"
	"strings"

	"backport/internal/text"
)

// A context diff, from diff -c, shows each hunk as an old and a new side. Each
// line has a mark and a space before it, and a side with no change is left out.

const (
	contextHunkLine      = "***************"
	replaced        Kind = '!' // the mark, on both sides, of lines that give way to others
)

var contextRange = text.Pattern(`^(\*\*\*|---) (\d{1,9})(?:,(\d{1,9}))? (?:\*\*\*\*|----)`)

// startsContextNames reports whether lines i and i+1 name a context diff's files.
func (in input) startsContextNames(i int) bool {
	return in.has(i, "*** ") && in.has(i+1, "--- ") && !contextRange().MatchString(in.line(i))
}

func (in input) startsContextHunk(i int) bool {
	return in.has(i, contextHunkLine) && in.has(i+1, "*** ") && contextRange().MatchString(in.line(i+1))
}

// readContext reads a file's names and hunks in a context diff.
func (p *parser) readContext(e *entry) error {
	start := p.at
	p.at += 2
	if err := p.readHunks(e, input.startsContextHunk, p.readContextHunk); err != nil {
		return err
	}
	if e.Hunks == nil || p.has(p.at, contextHunkLine, "! ") {
		return p.errorf(p.at, "this line does not fit the context diff above it: the patch is cut short or damaged")
	}
	return p.takeNames(e, start)
}

// A side is the old or the new half of a hunk.
type side struct {
	start int
	count int // 0 if one number is given, which stands for one line or for none
	lines []Line
}

func (p *parser) readContextHunk() (Hunk, error) {
	start := p.at
	p.at++
	before, err := p.readSide("***", Removed)
	if err != nil {
		return Hunk{}, err
	}
	after, err := p.readSide("---", Added)
	if err != nil {
		return Hunk{}, err
	}
	before.fillFrom(after)
	after.fillFrom(before)
	lines, ok := interleave(before.lines, after.lines)
	if !ok || !before.isWhole() || !after.isWhole() || !slices.ContainsFunc(lines, isChange) {
		return Hunk{}, p.errorf(start, "the two sides of this hunk do not agree: it is cut short, or a line was wrapped or lost")
	}
	return Hunk{before.start, after.start, strings.TrimSpace(strings.TrimLeft(p.line(start), "*")), lines}, nil
}

func isChange(line Line) bool { return line.Kind != Context }

// readSide reads a side's range and its lines, if it has any.
func (p *parser) readSide(opening string, change Kind) (side, error) {
	numbers := contextRange().FindStringSubmatch(p.line(p.at))
	if numbers == nil || numbers[1] != opening {
		return side{}, p.errorf(p.at, "this line does not fit the hunk above it: a line was wrapped or lost, or the patch is cut short")
	}
	var s side
	s.start, _ = strconv.Atoi(numbers[2])
	if end, err := strconv.Atoi(numbers[3]); err == nil {
		s.count = end - s.start + 1
	}
	p.at++
	first := p.at
	for ; p.at < len(p.lines) && len(s.lines) < max(s.count, 1); p.at++ {
		line := p.hunkLine()
		if len(line) < 2 { // an empty line that lost its spaces
			line = (line + "  ")[:2]
		}
		kind := Kind(line[0])
		if kind != Context && kind != change && kind != replaced || line[1] != ' ' && line[1] != '\t' {
			break
		}
		if kind != Context && text.Ending(p.lines[p.at]) == "" {
			return side{}, p.errorf(p.at, "the patch ends within a changed line and may be cut short; if the line is whole, end it with a line break")
		}
		if p.has(p.at+1, `\ `) {
			p.at++
		} else {
			line += "\n"
		}
		s.lines = append(s.lines, Line{kind, line[2:]})
	}
	if !slices.ContainsFunc(s.lines, func(line Line) bool { return isChange(line) || !text.IsBlank(line.Text) }) {
		s.lines, p.at = nil, first // only the empty lines after a side that is left out
	}
	return s, nil
}

// fillFrom gives a side that was left out the other's context.
func (s *side) fillFrom(other side) {
	if len(s.lines) == 0 {
		s.lines = slices.DeleteFunc(slices.Clone(other.lines), isChange)
	}
}

func (s side) isWhole() bool {
	isUnended := func(line Line) bool { return !strings.HasSuffix(line.Text, "\n") }
	at := slices.IndexFunc(s.lines, isUnended)
	return (len(s.lines) == s.count || s.count == 0 && len(s.lines) == 1) && (at < 0 || at == len(s.lines)-1 && s.lines[at].Text != "")
}

// interleave joins the sides as a unified diff does. It fails unless they have
// the same context, and replaced lines at the same places.
func interleave(before, after []Line) (lines []Line, ok bool) {
	take := func(side *[]Line, kind Kind) (replaces bool) {
		for ; len(*side) > 0 && isChange((*side)[0]); *side = (*side)[1:] {
			replaces = replaces || (*side)[0].Kind == replaced
			lines = append(lines, Line{kind, (*side)[0].Text})
		}
		return replaces
	}
	for {
		if removes, adds := take(&before, Removed), take(&after, Added); removes != adds {
			return nil, false
		}
		if len(before) == 0 || len(after) == 0 || before[0] != after[0] {
			return lines, len(before)+len(after) == 0
		}
		lines, before, after = append(lines, before[0]), before[1:], after[1:]
	}
}
