package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Escape makes text safe for one line of a terminal. Tabs become spaces;
// control characters, direction marks and bytes that are not UTF-8 are spelled
// out.
func Escape(text string) string {
	var safe strings.Builder
	for i, r := range text {
		switch {
		case r == '\t':
			safe.WriteString("    ")
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			fmt.Fprintf(&safe, `\x%02x`, text[i])
		case r < utf8.RuneSelf && isControl(r):
			fmt.Fprintf(&safe, `\x%02x`, r)
		case isControl(r):
			fmt.Fprintf(&safe, `\u%04x`, r)
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// isControl reports whether a terminal might act on r instead of showing it.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Data returns a writer for a file's content: w itself, unless it is a
// terminal, which gets the content escaped.
func Data(w io.Writer) io.Writer {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return Stream(w)
	}
	return w
}

// Stream returns a writer that passes a program's output on to w as it comes,
// escaped. A carriage return ends a line.
func Stream(w io.Writer) io.Writer { return &stream{out: w} }

type stream struct {
	out  io.Writer
	held []byte // the start of a character, or of a CRLF
}

func (s *stream) Write(data []byte) (int, error) {
	all := slices.Concat(s.held, data)
	end := len(bytes.TrimSuffix(all, []byte("\r")))
	for i := max(0, len(all)-utf8.UTFMax+1); i < end; i++ {
		if !utf8.FullRune(all[i:]) {
			end = i
		}
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(all[:end])), "\n")
	for i, line := range lines {
		lines[i] = Escape(line)
	}
	s.held = all[end:]
	_, err := io.WriteString(s.out, strings.Join(lines, "\n"))
	return len(data), err
}

// JSON writes value, indented, with every control character escaped.
func JSON(w io.Writer, value any) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, r := range encoded.String() {
		if r > '~' && isControl(r) { // the encoder has escaped those below a space
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			_, _ = out.WriteRune(r) // Flush returns the error
		}
	}
	return out.Flush()
}
