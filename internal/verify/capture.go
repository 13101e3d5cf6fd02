package verify

import (
	"bytes"
	"context"
	"time"
)

// maxCapture bounds the output that Capture keeps. A large workspace makes cargo print megabytes.
const maxCapture = 64 << 20

// Capture runs a command as a step is run, with its messages in English, and returns
// its output, how it ended and why. If isEnough is set and true of a line, the
// output ends there, and so does the command, as Passed.
func Capture(ctx context.Context, args []string, dir string, limit time.Duration, isEnough func(line string) bool) (output string, outcome Outcome, cause string) {
	inner, stop := context.WithCancel(ctx)
	defer stop()
	kept := &capture{isEnough: isEnough, stop: stop}
	outcome, cause = execute(inner, args, dir, limit, kept, "LANGUAGE=en", "LC_MESSAGES=C")
	if kept.isDone && ctx.Err() == nil {
		outcome, cause = Passed, ""
	}
	return string(kept.data), outcome, cause
}

type capture struct {
	isEnough func(line string) bool
	stop     func()
	data     []byte
	lineAt   int // where the last line starts
	isDone   bool
}

func (c *capture) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		if c.isDone || len(c.data) > maxCapture {
			break
		}
		if c.data = append(c.data, line...); bytes.HasSuffix(line, []byte("\n")) {
			if c.isDone = c.isEnough != nil && c.isEnough(string(c.data[c.lineAt:])); c.isDone {
				c.stop()
			}
			c.lineAt = len(c.data)
		}
	}
	return len(data), nil
}
