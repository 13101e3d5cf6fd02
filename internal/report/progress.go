package report

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// A Progress keeps one line of a terminal up to date. Elsewhere it is silent.
type Progress struct {
	out   io.Writer
	shown time.Time
	mutex sync.Mutex
}

// NewProgress returns a Progress on file. The caller must Clear it if a stage
// may be cut short.
func NewProgress(file *os.File) *Progress {
	if !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return &Progress{out: io.Discard}
	}
	return &Progress{out: file}
}

const eraseLine = "\r\x1b[K"

// Show says how far a stage is, at most ten times a second, and nothing once it is over.
func (p *Progress) Show(stage string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if now := time.Now(); done == total {
		p.Clear()
	} else if now.Sub(p.shown) >= time.Second/10 {
		p.shown = now
		fmt.Fprintf(p.out, "%s%s: %d of %d", eraseLine, stage, done, total)
	}
}

// Clear takes the line away.
func (p *Progress) Clear() {
	if !p.shown.IsZero() {
		fmt.Fprint(p.out, eraseLine)
	}
}
