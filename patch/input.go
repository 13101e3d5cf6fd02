package patch

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/text"
)

// An input is a run of lines that knows where it came from.
type input struct {
	name   string
	offset int      // how many lines come before these
	lines  []string // with their endings
	depth  int      // how many mails and parts of mails enclose it
	strip  int      // as patch's -p, or guessStrip

	all     []string // the lines that these were cut from, as they were read
	top     int      // where among them the current patch's header starts
	decoded bool     // that header is outside them, around an encoded part of a mail
}

// line returns line i without its ending, or "" if there is none.
func (in input) line(i int) string {
	if i < 0 || i >= len(in.lines) {
		return ""
	}
	return text.Chomp(in.lines[i])
}

// has reports whether line i starts with one of the prefixes.
func (in input) has(i int, prefixes ...string) bool {
	line := in.line(i)
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}

// find returns the first line from i on that passes the test, or the number of
// lines if none does.
func (in input) find(i int, test func(input, int) bool) int {
	for i < len(in.lines) && !test(in, i) {
		i++
	}
	return min(i, len(in.lines))
}

func (in input) isBlank(i int) bool { return text.IsBlank(in.line(i)) }

func (in input) isFilled(i int) bool { return !in.isBlank(i) }

func (in input) slice(start, end int) input {
	in.offset += start
	in.lines = in.lines[start:end]
	return in
}

func (in input) from(start int) input { return in.slice(start, len(in.lines)) }

// split cuts the input before each line that passes the test.
func (in input) split(test func(input, int) bool) []input {
	var pieces []input
	for start := 0; start < len(in.lines); {
		end := in.find(start+1, test)
		pieces = append(pieces, in.slice(start, end))
		start = end
	}
	return pieces
}

// prose returns the lines as text with LF endings and no empty lines around it.
func (in input) prose() string {
	prose := strings.ReplaceAll(strings.Join(in.lines, ""), "\r\n", "\n")
	return strings.TrimRight(strings.TrimLeft(prose, "\n"), " \t\r\n")
}

// doubtf words something at line i that a person should check.
func (in input) doubtf(i int, format string, args ...any) string {
	return fmt.Sprintf("line %d of the patch: ", in.offset+i+1) + fmt.Sprintf(format, args...)
}

// within returns the input that some of a mail decodes to.
func (in input) within(name string, data []byte) (input, error) {
	part, err := decode(name, data)
	part.depth, part.strip, part.decoded = in.depth, in.strip, true
	return part, err
}

// asTop returns the input as the start of a patch's header.
func (in input) asTop() input {
	in.top, in.decoded = in.offset, false
	return in
}

// errorf returns an *Error at line i.
func (in input) errorf(i int, format string, args ...any) error {
	return &Error{in.name, in.offset + min(i+1, len(in.lines)), fmt.Errorf(format, args...)}
}
