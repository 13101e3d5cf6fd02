package report

import (
	"fmt"

	"backport/internal/text"
)

// Committed prints a port's commit, the rejects left out of it, and the other
// changed files that it does not hold.
func (t *Terminal) Committed(hash, subject string, files int, leftOut, others []string) {
	t.Line("%s %s: %s (%s)", styled{green, "Committed"}, fmt.Sprintf("%.12s", hash), subject, count(files, "file"))
	for _, hunk := range leftOut {
		t.Line("  %s %s", styled{yellow, "left out:"}, hunk)
	}
	if len(others) > 0 {
		t.Line("  %s %s", styled{yellow, "changed, but not the port's, so not committed:"}, someOf(others))
	}
}

// HowToResolve names the command for a port's rejects, of which some may have
// been resolved before.
func (t *Terminal) HowToResolve(remembered int) {
	if remembered > 0 {
		t.Line("Next: backport resolve, which remembers %s that you resolved before.", count(remembered, "conflict"))
	} else {
		t.Line("Next: backport resolve")
	}
}

// Stopped says how to go on with a series, if it has stopped.
func (t *Terminal) Stopped(stopped bool, waiting int) {
	if stopped && waiting > 0 {
		t.Line("%s, with %d more to come. Run backport resolve, then backport apply --continue (or --skip, or --abort).", styled{yellow, "Stopped"}, waiting)
	} else if stopped {
		t.Line("%s. Run backport resolve, then backport apply --continue (or --skip, or --abort).", styled{yellow, "Not committed"})
	}
}

// someOf lists the first few of some names.
func someOf(names []string) string { return text.FirstFew(names, 5) }
