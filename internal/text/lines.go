// Package text splits bytes into lines and tokens, and compares them. It never
// decodes: a string here is bytes in any ASCII-compatible encoding.
package text

import "strings"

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

// Ending returns the LF or CRLF that ends line, if any.
func Ending(line string) string { return line[len(Chomp(line)):] }

// Indent returns the spaces and tabs that open line.
func Indent(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// IsBlank reports whether line holds nothing but white space.
func IsBlank(line string) bool { return Trim(line) == "" }

// Trim removes ASCII white space from both ends of s. Unlike
// strings.TrimSpace it does not take other bytes for UTF-8.
func Trim(s string) string { return strings.Trim(s, " \t\r\n\f\v") }

// IsBinary reports whether data has a NUL byte near its start, as git decides.
func IsBinary(data string) bool {
	return strings.IndexByte(data[:min(len(data), 8000)], 0) >= 0
}

// A Span is the half-open range [Start, End) of bytes, lines or tokens.
type Span struct {
	Start, End int
}

// Len returns the number of elements in the span.
func (s Span) Len() int { return s.End - s.Start }
