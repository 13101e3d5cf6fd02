package conform

import (
	"slices"
	"strings"

	"backport/internal/port"
	"backport/internal/text"
)

// A choice is a place where the plan has rewritten upstream's text.
type choice struct {
	rewritten, upstream text.Span   // in the lines of each version
	notes               []port.Note // of the rewrites that match here
	imported            string      // set if it is an import that only the plan has
}

// A match is a place in upstream's lines where a rewrite's text stands. Notes
// alone do not tell, since one serves for all its repetitions in a hunk.
type match struct {
	at   text.Span
	note port.Note
}

// choicesBetween returns the differences between the plan's lines and
// upstream's, as finely as they can be chosen without cutting a rewrite in two.
func choicesBetween(wants, upstream []line, notes []port.Note) (choices []choice) {
	matches := matchesIn(upstream, notes)
	reach := 0 // in upstream, of the last choice's matches
	for _, edit := range text.Diff(keysOf(wants), keysOf(upstream)) {
		for edit.Old.Len()+edit.New.Len() > 0 {
			ch := firstChoice(wants, upstream, edit, notes)
			edit.Old.Start, edit.New.Start = ch.rewritten.End, ch.upstream.End
			continues := ch.upstream.Start < reach
			for _, m := range matches {
				if ch.imported == "" && m.at.Start < ch.upstream.End && ch.upstream.Start < m.at.End+1-min(ch.upstream.Len(), 1) {
					continues = continues || ch.upstream.Len() == 0 && reach == m.at.End
					ch.notes, reach = append(ch.notes, m.note), max(reach, m.at.End)
				}
			}
			if !continues {
				choices = append(choices, ch)
				continue
			}
			last := &choices[len(choices)-1]
			last.rewritten.End, last.upstream.End, last.notes = ch.rewritten.End, ch.upstream.End, append(last.notes, ch.notes...)
		}
	}
	return choices
}

// maxMatchLines bounds the search for the end of one rewrite.
const maxMatchLines = 20

// firstChoice returns the start of an edit: one import, or the fewest lines that
// the rewrites account for, or else all of it.
func firstChoice(wants, upstream []line, edit text.Edit, notes []port.Note) choice {
	ours, theirs := part(wants, edit.Old), part(upstream, edit.New)
	first := func(a, b int) choice {
		return choice{rewritten: text.Span{Start: edit.Old.Start, End: edit.Old.Start + a}, upstream: text.Span{Start: edit.New.Start, End: edit.New.Start + b}}
	}
	switch {
	case len(theirs) > 0 && theirs[0].imported() != "":
		return first(0, 1)
	case len(ours) > 0 && ours[0].imported() != "":
		ch := first(1, 0)
		ch.imported = ours[0].imported()
		ch.notes = slices.DeleteFunc(slices.Clone(notes), func(n port.Note) bool { return n.Wants != "" || text.Unspaced(n.Has) != text.Unspaced(ours[0].text()) })
		return ch
	}
	flat, ends := flatten(ours[:min(len(ours), maxMatchLines)])
	for n := 1; n <= min(len(theirs), maxMatchLines); n++ {
		before, _ := flatten(theirs[:n])
		code := before
		for _, n := range notes {
			if n.Wants != "" && len(code) <= len(before)+len(flat) { // or it can no longer be the plan's text
				code = strings.ReplaceAll(code, text.Unspaced(n.Wants), text.Unspaced(n.Has))
			}
		}
		if code != before && strings.Trim(code, "*/#") == "" {
			return first(0, n) // the line went with the text that it held
		}
		if at := slices.Index(ends, len(code)); at >= 0 && strings.HasPrefix(flat, code) {
			return first(at+1, n)
		}
	}
	return first(len(ours), len(theirs))
}

func matchesIn(lines []line, notes []port.Note) (matches []match) {
	flat, ends := flatten(lines)
	for _, n := range notes {
		code := text.Unspaced(n.Wants)
		for from := 0; code != ""; {
			at := strings.Index(flat[from:], code)
			if at < 0 {
				break
			}
			start := from + at
			from = start + len(code)
			matches = append(matches, match{spanning(ends, start, from), n})
		}
	}
	return matches
}

// flatten joins lines without white space, and tells where each ends.
func flatten(lines []line) (flat string, ends []int) {
	var all strings.Builder
	for _, l := range lines {
		all.WriteString(text.Unspaced(l.text()))
		ends = append(ends, all.Len())
	}
	return all.String(), ends
}
