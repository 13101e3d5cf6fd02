package workflow

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/resolve"
	"backport/internal/tree"
)

// An UnfinishedError means that a port still needs a person.
type UnfinishedError struct {
	Markers []string // as "path:line"
	Rejects []string // as "path#hunk"
}

func (e *UnfinishedError) Error() string {
	var message strings.Builder
	message.WriteString("the port is not finished, so nothing is committed")
	for _, place := range e.Markers {
		fmt.Fprintf(&message, "\n%s: a conflict marker remains", place)
	}
	for _, name := range e.Rejects {
		fmt.Fprintf(&message, "\n%s is rejected, and its place is untouched", name)
	}
	if message.WriteString("\nRun backport resolve"); len(e.Rejects) > 0 {
		fmt.Fprintf(&message, ", or say why not: --leave-out %s if it is left out\n"+
			"on purpose, or --resolved if it went elsewhere. Both also take a file, or all", e.Rejects[0])
	}
	return message.String() + "."
}

// unfinished returns an *UnfinishedError if markers remain, or a reject is open
// and the user has not said why. Otherwise it returns what the user has said, and
// names what is left out: such rejects, and the ported files that are put back.
func (l *lastPort) unfinished(how CommitOptions) (said map[int]record.Decision, leftOut []string, err error) {
	items := l.items()
	rejects := slices.DeleteFunc(slices.Clone(items), func(it *resolve.Item) bool { return !it.IsReject() })
	unwanted, err := resolve.Named(rejects, "rejected", how.LeaveOut)
	if err != nil {
		return nil, nil, fmt.Errorf("--leave-out %w", err)
	}
	elsewhere, err := resolve.Named(rejects, "rejected", how.Resolved)
	if err != nil {
		return nil, nil, fmt.Errorf("--resolved %w", err)
	}
	open, said, leftOut := &UnfinishedError{}, map[int]record.Decision{}, []string{}
	marked, putBack := map[string]bool{}, map[string]bool{}
	for _, file := range l.files {
		if line := l.firstMarker(file); line >= 0 {
			open.Markers, marked[file.path] = append(open.Markers, fmt.Sprintf("%s:%d", file.path, line+1)), true
		}
		putBack[file.path] = tree.Same(file.before, file.now)
	}
	for _, it := range items {
		switch {
		case it.State == resolve.LeftOut:
			leftOut, putBack[it.Path] = append(leftOut, it.Name()), false
		case it.State != resolve.Open || marked[it.Path]:
		case slices.Contains(elsewhere, it):
			said[it.Index] = record.Decision{Choice: record.Elsewhere}
		case slices.Contains(unwanted, it):
			said[it.Index], leftOut = record.Decision{Choice: record.LeaveOut, Nothing: true}, append(leftOut, it.Name())
		default:
			open.Rejects = append(open.Rejects, it.Name())
		}
	}
	for _, r := range l.Plan.Results {
		if (r.Outcome == port.Applied || r.Outcome == port.Adapted) && putBack[r.Path] {
			leftOut, putBack[r.Path] = append(leftOut, r.Path), false
		}
	}
	if len(open.Markers)+len(open.Rejects) > 0 {
		return nil, nil, open
	}
	return said, leftOut, nil
}
