// Package text splits bytes into lines and tokens, and compares them. It never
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
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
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

// Squeeze returns line without its indentation, its ending and the spacing
// that its language ignores. Spacing between quotes stays.
func Squeeze(language Language, line string) string {
	line = Trim(line)
	if strings.IndexByte(line, ' ') < 0 && strings.IndexByte(line, '\t') < 0 {
		return line
	}
	tight := language.HasBraces() || language == Python
	squeezed := make([]byte, 0, 128) // on the stack
	var quote byte                   // the one that is open
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case quote != 0 && c == '\\' && i+1 < len(line):
			squeezed, c, i = append(squeezed, c), line[i+1], i+1
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || (c == '\'' || c == '`') && language != Plain && language != Markup:
			quote = c
		case isSpace(c):
			if isSpace(line[i+1]) || tight && (!IsWordByte(squeezed[len(squeezed)-1]) || !IsWordByte(line[i+1])) {
				continue
			}
			c = ' '
		}
		squeezed = append(squeezed, c)
	}
	return string(squeezed)
}

// IsComment reports whether line, seen alone, looks like part of a comment.
func IsComment(language Language, line string) bool {
	line = Trim(line)
	if language.HasBraces() {
		return line == "*" || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "*/") || commentSize(language, line+" ", true) > 0
	}
	return commentSize(language, line+" ", true) > 0
}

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
