// Package report words results for people and for scripts.
package report

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// A Terminal prints lines of text. Whatever it is given as an argument stays
// text: control characters are shown, never sent.
type Terminal struct {
	out    *bufio.Writer
	colour bool
	width  int
}

// defaultWidth is the width of output that does not go to a terminal.
const defaultWidth = 120

// NewTerminal returns a Terminal on w. It uses colour if w is a terminal,
// unless NO_COLOR is set or the terminal is dumb. The caller must Flush it.
func NewTerminal(w io.Writer) *Terminal {
	t := &Terminal{out: bufio.NewWriter(w), width: defaultWidth}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		t.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			t.width = width
		}
	}
	return t
}

// Flush writes what is buffered, and returns the first error of any write.
func (t *Terminal) Flush() error { return t.out.Flush() }

// A style is the parameter of an ANSI colour sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// A styled is text with a style, as an argument of Line.
type styled struct {
	style style
	text  string
}

// Line prints one line. It escapes the arguments that are strings or errors.
func (t *Terminal) Line(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case styled:
			if args[i] = Escape(arg.text); t.colour && arg.style != plain {
				args[i] = "\x1b[" + string(arg.style) + "m" + Escape(arg.text) + "\x1b[0m"
			}
		case string:
			args[i] = Escape(arg)
		case error:
			args[i] = Escape(arg.Error())
		}
	}
	fmt.Fprintln(t.out, strings.TrimRight(fmt.Sprintf(format, args...), " "))
}

// count words a number of things, as "1 file" or "2 files".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
