// Package text splits bytes into lines and words, and compares them. It never
// decodes: a string here is bytes in any ASCII-compatible encoding.
package text

import (
	"slices"
	"strings"
)

// Lines splits s after each line feed. Joining the lines gives s again.
func Lines(s string) []string {
	lines := strings.SplitAfter(s, "\n")
	if lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// Chomp returns line without its LF or CRLF.
func Chomp(line string) string {
	if body, ok := strings.CutSuffix(line, "\n"); ok {
		return strings.TrimSuffix(body, "\r")
	}
	return line
}

// ChompAll returns lines without their endings. The result is never nil.
func ChompAll(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = Chomp(line)
	}
	return bare
}

// Ending returns the LF or CRLF that ends line, if any.
func Ending(line string) string { return line[len(Chomp(line)):] }

// MissingEnding returns the ending to assume for a last line that has none,
// given the lines before it.
func MissingEnding(before []string) string {
	if len(before) == 0 {
		return "\n"
	}
	return Ending(before[len(before)-1])
}

// Indent returns the spaces and tabs that open line.
func Indent(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// IsBlank reports whether line holds nothing but white space.
func IsBlank(line string) bool { return Trim(line) == "" }

// Trim removes ASCII white space from both ends of s. Unlike
// strings.TrimSpace it does not take other bytes for UTF-8.
func Trim(s string) string {
	for s != "" && IsSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && IsSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// IsBinary reports whether data has a NUL byte near its start, as git decides.
func IsBinary(data string) bool {
	return strings.IndexByte(data[:min(len(data), 8000)], 0) >= 0
}

// A Span is the half-open range [Start, End) of bytes, lines or tokens.
type Span struct {
	Start, End int
}

// Point returns the empty span at a position.
func Point(at int) Span { return Span{at, at} }

// Len returns the number of elements in the span.
func (s Span) Len() int { return s.End - s.Start }

// IsTelling reports whether line says enough to be recognised by: more than
// brackets and a short keyword such as "else".
func IsTelling(line string) bool {
	letters := 0
	for i := 0; i < len(line) && letters <= 5; i++ {
		if IsWordByte(line[i]) {
			letters++
		}
	}
	return letters > 5 || letters > 0 && !slices.Contains(stockWords, strings.Trim(line, " \t\r\n{}();:#"))
}

var stockWords = []string{"else", "try", "break", "endif", "fi", "do", "done", "end", "pass", "esac"}

// Brief returns lines as one, with single spaces, for a message.
func Brief(lines ...string) string {
	return strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}

// BriefLines is Brief for each line that is not blank. They stay apart, as
// joined they could read as code that nobody wrote.
func BriefLines(lines []string) string {
	var brief []string
	for _, line := range lines {
		if !IsBlank(line) {
			brief = append(brief, Brief(line))
		}
	}
	return strings.Join(brief, "\n")
}

// IsWordByte reports whether c can be part of a name or a number.
func IsWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// IsSpace reports whether c is ASCII white space.
func IsSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// Contains reports whether the span has element i.
func (s Span) Contains(i int) bool { return s.Start <= i && i < s.End }

// Overlaps reports whether two spans share an element.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// One returns the span of the one element i.
func One(i int) Span { return Span{i, i + 1} }

// Join is the reverse of Lines.
func Join(lines []string) string { return strings.Join(lines, "") }

// ByteOrderMark is what some editors put at the start of a UTF-8 file.
const ByteOrderMark = "\ufeff"
