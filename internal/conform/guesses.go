package conform

import (
	"cmp"
	"fmt"
	"slices"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/text"
	"backport/patch"
	"backport/rules"
)

// hasVerbatim reports whether the base has what the hunks remove, and the
// candidate what they add.
func (f *file) hasVerbatim(hunks []patch.Hunk) bool {
	if f.haveKeys == nil {
		f.baseKeys, f.haveKeys = keysOf(linesOf(f.parse(f.start()))), keysOf(linesOf(f.parse(f.have)))
	}
	has := func(keys []string, lines []line) bool {
		return len(lines) == 0 || len(occurrences(keys, keysOf(lines), text.Span{End: len(keys)})) > 0
	}
	return !slices.ContainsFunc(runsOf(lang.Of(f.path), hunks), func(r run) bool {
		return f.start() != nil && !has(f.baseKeys, r.removed) || !has(f.haveKeys, r.added)
	})
}

// explainWarnings handles what the engine is unsure of. A doubtful merge that
// the candidate agrees with is a finding, unless it is upstream's change verbatim.
func (c *checker) explainWarnings(f *file, result port.Result) {
	hunks := c.hunksOf(result)
	first, last := reach(result, hunks)
	shown := false
	for _, n := range result.Warnings {
		isPlace := n.Kind == note.Location || n.Kind == note.Placement
		switch {
		case f.isJudgedAfresh(n):
		case n.Kind == note.Location && c.Sketched:
			// The sketch has only the candidate's own files to choose from.
		case n.Kind == note.Generated && slices.ContainsFunc(c.Port.Rules.GeneratedFrom(f.path), c.isRegenerated):
		case slices.Contains([]note.Kind{note.Generated, note.Rewrite, note.Link, note.Delete}, n.Kind):
			c.explainNote(f, result, n, true)
		case isPlace && f.disputes(first, last) || f.disputes(n.Line, n.Line) || shown:
			// A finding shows it already.
		case f.have == nil || result.Hunk == 0 || f.hasVerbatim(hunks):
			c.explainNote(f, result, n, true)
		default:
			shown = true
			item := Item{Kind: Guessed, Line: f.inCandidate(cmp.Or(n.Line, result.Line)), Text: hunkName(result) + " agrees with a merge that needs a look: " + n.Text}
			words := item.Text // in a series, each patch may need the same look at one line
			item.signature = signature{fmt.Sprint(f.path, item.Line, n.Text), func(int) string { return words }}
			start := min(f.inCandidate(result.Line), item.Line) - 1
			c.besideHunk(&item, f, result, text.Span{Start: start, End: max(start+len(hunks[0].New())-2*contextRows, item.Line)})
			c.find(f, item)
		}
	}
}

func (c *checker) isRegenerated(rule *rules.Generated) bool {
	f := c.files[rule.File]
	return f != nil && f.changed()
}
