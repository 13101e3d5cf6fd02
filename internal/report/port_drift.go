package report

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/text"
)

// maxRespellings is how many respelled lines of context a report shows. More
// are the target's style rather than news, and are only counted.
const maxRespellings = 3

// isDrift reports whether a note only says that the target's own text stays.
func isDrift(n port.Note) bool { return n.Kind == note.Context || n.Kind == note.Whitespace }

// isRespelling reports whether drift is one line of code that the target has in
// other words. Such a line next to a fix may need an edit too, unlike a comment,
// an import, or lines that only one side has.
func isRespelling(path string, n port.Note) bool {
	language := lang.Of(path)
	if n.Kind != note.Context || strings.Contains(n.Wants+n.Has, "\n") || language.IsComment(n.Has) || language.ImportOf(n.Has) != "" {
		return false
	}
	wants, has := text.Words(n.Wants), text.Words(n.Has)
	shared := slices.DeleteFunc(slices.Clone(wants), func(word string) bool { return !slices.Contains(has, word) })
	return 2*len(shared) > max(len(wants), len(has))
}

// worthShowing returns the test of whether a result's note is printed.
func (p Port) worthShowing() func(port.Result, port.Note) bool {
	respellings := 0
	for _, r := range p.Plan.Results {
		for _, n := range r.Notes {
			if isRespelling(r.Path, n) {
				respellings++
			}
		}
	}
	return func(r port.Result, n port.Note) bool {
		switch {
		case p.Verbose:
			return true
		case !isDrift(n):
			return n.Kind != note.Copyright
		}
		explainsLook := slices.ContainsFunc(r.Warnings, func(w port.Note) bool { return w.Kind == note.Placement || w.Kind == note.Touching })
		return explainsLook || respellings <= maxRespellings && isRespelling(r.Path, n)
	}
}

// driftCount prints how much drift was not worth showing.
func (t *Terminal) driftCount(p Port, isShown func(port.Result, port.Note) bool) {
	hunks := 0
	for _, r := range p.Plan.Results {
		if slices.ContainsFunc(r.Notes, func(n port.Note) bool { return isDrift(n) && !isShown(r, n) }) {
			hunks++
		}
	}
	if hunks > 0 {
		t.Line("%s", styled{faint, "context or spacing differs at " + count(hunks, "hunk") + "; the target's stays (-v shows how)"})
	}
}
