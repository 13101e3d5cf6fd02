package verify

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"strings"
)

// How much of a step's last output is reported. Patterns are matched across
// writes within the same number of bytes.
const (
	tailBytes = 4 << 10
	tailLines = 10
)

// A transcript logs and streams an attempt's output, and watches it for races,
// in constant memory. Its writes never fail, so the step never blocks on it.
type transcript struct {
	log      *os.File
	stream   io.Writer
	patterns []string

	race string // the first pattern seen
	tail []byte
	err  error // of the log
}

func (t *transcript) Write(data []byte) (int, error) {
	if t.err == nil {
		_, t.err = t.log.Write(data)
	}
	_, _ = t.stream.Write(data) // the log has it
	t.tail = append(t.tail, data...)
	if t.race == "" && len(t.patterns) > 0 {
		lower := bytes.ToLower(t.tail)
		for _, pattern := range t.patterns {
			if bytes.Contains(lower, bytes.ToLower([]byte(pattern))) {
				t.race = cmp.Or(t.race, pattern)
			}
		}
	}
	t.tail = append(t.tail[:0], t.tail[max(0, len(t.tail)-tailBytes):]...)
	return len(data), nil
}

// close ends the stream's last line, and returns the log's first error.
func (t *transcript) close() error {
	if len(t.tail) > 0 && !bytes.HasSuffix(t.tail, []byte("\n")) {
		_, _ = io.WriteString(t.stream, "\n")
	}
	return cmp.Or(t.err, t.log.Close())
}

func (t *transcript) lastLines() []string {
	lines := strings.FieldsFunc(string(t.tail), func(r rune) bool { return r == '\n' || r == '\r' })
	return lines[max(0, len(lines)-tailLines):]
}
