package workflow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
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
		for i, r := range l.Plan.Results {
			switch {
			case r.Path != file.path:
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

func linesOf(file *tree.File) []string {
	if file == nil {
		return nil
	}
	return text.Lines(file.Data)
}

// firstMarker returns the index of the first new line that is a conflict marker,
// or -1. One that the fix itself adds is text like any other.
func (l *lastPort) firstMarker(file portFile) int {
	var added []string
	for _, r := range l.Plan.Results {
		if r.Path == file.path {
			_, lines := changedLines(l.hunksOf(r))
			added = append(added, lines...)
		}
	}
	before, now := linesOf(file.before), linesOf(file.now)
	wasMarked := len(port.MarkerBlocks(linesOf(file.after))) > 0
	for _, edit := range text.Diff(before, now) {
		for i := edit.New.Start; i < edit.New.End; i++ {
			line := text.Chomp(now[i])
			opening, _, _ := strings.Cut(line, " ")
			if (opening == "<<<<<<<" || opening == "|||||||" || opening == ">>>>>>>" || line == "=======" && wasMarked) && !slices.Contains(added, text.Trim(line)) {
				return i
			}
		}
	}
	return -1
}

// hunksOf returns the hunks that a result is about.
func (l *lastPort) hunksOf(r port.Result) []patch.Hunk {
	hunks := l.Patches[r.Fix].Files[r.File].Hunks
	if r.Hunk > 0 {
		return hunks[r.Hunk-1 : r.Hunk]
	}
	return hunks
}

// changedLines returns what hunks remove and add, without indentation.
func changedLines(hunks []patch.Hunk) (removed, added []string) {
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			switch line.Kind {
			case patch.Removed:
				removed = append(removed, text.Trim(line.Text))
			case patch.Added:
				added = append(added, text.Trim(line.Text))
			}
		}
	}
	return removed, added
}

// isTouched reports whether a person has changed more than white space where a
// rejected hunk belongs or, if it has no place, made a change like the hunk's.
func (l *lastPort) isTouched(r port.Result, file portFile) bool {
	const slack = 2 // lines around the place
	if r.Hunk == 0 {
		return !tree.Same(file.after, file.now)
	}
	ported, line := withoutMarkers(linesOf(file.after), r.Line-1)
	before, now := trimmed(ported), trimmed(linesOf(file.now))
	removed, added := changedLines(l.hunksOf(r))
	for _, edit := range text.Diff(before, now) {
		out, in := before[edit.Old.Start:edit.Old.End], now[edit.New.Start:edit.New.End]
		if text.SameButSpacing(out, in) {
			continue
		}
		if r.Conflict == nil || r.Conflict.Placeless {
			if resembles(out, removed) || resembles(in, added) {
				return true
			}
		} else if edit.Old.Start <= line+len(r.Conflict.Has)+slack && edit.Old.End >= line-slack {
			return true
		}
	}
	return false
}

func trimmed(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = text.Trim(line)
	}
	return bare
}

// withoutMarkers returns lines with only the target's side of each conflict,
// and where the line at an index then is.
func withoutMarkers(lines []string, index int) ([]string, int) {
	for _, block := range slices.Backward(port.MarkerBlocks(lines)) {
		own := slices.IndexFunc(lines[block.Start:block.End], func(line string) bool { return strings.HasPrefix(line, "||||||| ") })
		if own < 0 {
			continue
		}
		if index >= block.End {
			index -= block.Len() - (own - 1)
		} else if index > block.Start {
			index = min(index, block.Start+own) - 1
		}
		lines = slices.Concat(lines[:block.Start], lines[block.Start+1:block.Start+own], lines[block.End:])
	}
	return lines, index
}

// resembles reports whether some line has most of the words of a wanted one.
func resembles(lines, wanted []string) bool {
	for _, want := range wanted {
		if _, isNotice := text.ParseCopyright(want); !text.IsTelling(want) || isNotice && len(wanted) > 1 {
			continue
		}
		sought := text.Words(want)
		for _, line := range lines {
			has := text.Words(line)
			if 2*len(slices.DeleteFunc(slices.Clone(sought), func(word string) bool { return slices.Contains(has, word) })) < len(sought) {
				return true
			}
		}
	}
	return false
}
