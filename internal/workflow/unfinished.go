package workflow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"backport/internal/port"
	"backport/internal/tree"
)

// An UnfinishedError means that a port still needs a person.
type UnfinishedError struct {
	Markers []string // as "path:line"
	Rejects []port.Result
}

func (e *UnfinishedError) Error() string {
	var message strings.Builder
	message.WriteString("the port is not finished, so nothing is committed")
	for _, place := range e.Markers {
		fmt.Fprintf(&message, "\n  %s  a conflict marker remains", place)
	}
	for _, r := range e.Rejects {
		fmt.Fprintf(&message, "\n  %s  is rejected, and its place is untouched", hunkName(r))
	}
	if len(e.Rejects) > 0 {
		fmt.Fprintf(&message, "\nPort it by hand (backport status shows it), or say why not: --leave-out %s\n"+
			"if it is left out on purpose, or --resolved if it went elsewhere. Both also take a file, or all.", hunkName(e.Rejects[0]))
	}
	return message.String()
}

func hunkName(r port.Result) string {
	if r.Hunk == 0 {
		return r.Path
	}
	return r.Path + "#" + strconv.Itoa(r.Hunk)
}

// rejectsNamed returns the rejects, as indexes of the results, that the user
// names as "all", "FILE" or "FILE#HUNK". The end of a path will do for FILE.
func rejectsNamed(plan *port.Plan, flag string, names []string) ([]int, error) {
	var named []int
	for _, name := range names {
		tail, paths := "/"+strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./"), map[string]bool{}
		exact := slices.ContainsFunc(plan.Results, func(r port.Result) bool { return "/"+r.Path == tail || "/"+hunkName(r) == tail })
		fits := func(full string) bool { return "/"+full == tail || !exact && strings.HasSuffix("/"+full, tail) }
		for i, r := range plan.Results {
			if r.Outcome == port.Rejected && (name == "all" || fits(r.Path) || fits(hunkName(r))) {
				named, paths[r.Path] = append(named, i), true
			}
		}
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s %s: no such hunk or file is rejected; write FILE or FILE#HUNK, as backport status shows them", flag, name)
		} else if len(paths) > 1 && name != "all" {
			return nil, fmt.Errorf("%s %s: %d rejected files have that name; give more of the path", flag, name, len(paths))
		}
	}
	return named, nil
}

// unfinished returns an *UnfinishedError if markers remain, or a reject's place
// is untouched and the user has not said why. Otherwise it names what is left
// out: those rejects, and the ported files that the user has put back.
func (l *lastPort) unfinished(how CommitOptions) ([]string, error) {
	unwanted, err := rejectsNamed(&l.Plan, "--leave-out", how.LeaveOut)
	if err != nil {
		return nil, err
	}
	resolved, err := rejectsNamed(&l.Plan, "--resolved", how.Resolved)
	if err != nil {
		return nil, err
	}
	open, leftOut := &UnfinishedError{}, []string{}
	for _, file := range l.files {
		if line := l.firstMarker(file); line >= 0 {
			open.Markers = append(open.Markers, fmt.Sprintf("%s:%d", file.path, line+1))
		}
		for _, i := range file.results {
			switch r := l.Plan.Results[i]; {
			case (r.Outcome == port.Applied || r.Outcome == port.Adapted) && tree.Same(file.before, file.now) && !slices.Contains(leftOut, r.Path):
				leftOut = append(leftOut, r.Path)
			case r.Outcome != port.Rejected || slices.Contains(resolved, i) || l.isTouched(r, file):
			case slices.Contains(unwanted, i):
				leftOut = append(leftOut, hunkName(r))
			default:
				open.Rejects = append(open.Rejects, r)
			}
		}
	}
	if len(open.Markers)+len(open.Rejects) > 0 {
		return nil, open
	}
	return leftOut, nil
}
