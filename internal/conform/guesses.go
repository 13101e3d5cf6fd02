package conform

import (
	"cmp"
	"slices"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/text"
	"backport/patch"
	"backport/rules"
)

// A deed is what the candidate does to a file, whatever the plan says.
type deed struct {
	base, have   []string     // keys
	hunks, parts []patch.Hunk // its diff, and the same split
}

func (f *file) deed() *deed {
	if f.done == nil {
		f.done = &deed{base: keysOf(linesOf(f.parse(f.base))), have: keysOf(linesOf(f.parse(f.have)))}
		if diff := patch.Diff(&patch.Version{Data: content(f.base)}, &patch.Version{Data: f.have.Data}); diff != nil {
			f.done.hunks, f.done.parts = diff.Hunks, split(diff.Hunks)
		}
	}
	return f.done
}

// hasVerbatim reports whether the base has what the hunks remove, and the
// candidate what they add.
func (f *file) hasVerbatim(hunks []patch.Hunk) bool {
	has := func(lines, keys []string) bool {
		return len(keys) == 0 || len(occurrences(lines, keys, text.Span{End: len(lines)})) > 0
	}
	return !slices.ContainsFunc(runsOf(lang.Of(f.path), hunks), func(r run) bool {
		return f.base != nil && !has(f.deed().base, keysOf(r.removed)) || !has(f.deed().have, keysOf(r.added))
	})
}

// explainWarnings handles what the engine is unsure of. A doubtful merge that
// the candidate agrees with is a finding, unless it is upstream's change verbatim.
func (c *checker) explainWarnings(f *file, result port.Result) {
	hunks := c.hunksOf(result)
	disputed := slices.ContainsFunc(f.disputed, func(line int) bool { return near(result, hunks, line) })
	shown := map[int]bool{}
	for _, n := range result.Warnings {
		isPlace := n.Kind == note.Location || n.Kind == note.Placement
		switch {
		case n.Kind == note.Location && c.Sketched:
			// The sketch has only the candidate's own files to choose from.
		case n.Kind == note.Generated && slices.ContainsFunc(c.Port.Rules.GeneratedFrom(f.path), c.isRegenerated):
		case slices.Contains([]note.Kind{note.Generated, note.Rewrite, note.Link, note.Rule, note.Build, note.Delete}, n.Kind):
			c.explainNote(f, n, true)
		case disputed && (isPlace || slices.Contains(f.disputed, n.Line)) || shown[n.Line]:
			// A finding shows it already.
		case f.have == nil || result.Hunk == 0 || f.hasVerbatim(hunks):
			c.explainNote(f, n, true)
		default:
			shown[n.Line] = true
			item := f.guess(hunks[0], f.inCandidate(cmp.Or(n.Line, result.Line)), isPlace)
			item.Text = hunkName(result) + " agrees with a merge that needs a look: " + n.Text
			c.find(f, item)
		}
	}
}

func (c *checker) isRegenerated(rule *rules.Generated) bool {
	f := c.files[rule.File]
	return f != nil && f.changed()
}

// guess sets upstream's hunk beside what the candidate does at a line: all of
// both, or only the run of changes there and the hunk's most similar one.
func (f *file) guess(hunk patch.Hunk, at int, whole bool) Item {
	item := Item{Kind: Guessed, Line: at, Original: hunkRows([]patch.Hunk{hunk})}
	own := f.deed().parts
	if whole {
		own = f.deed().hunks
	}
	i := slices.IndexFunc(own, func(h patch.Hunk) bool { return at < h.NewStart+len(h.New()) })
	if i < 0 || at < own[i].NewStart { // the engine found the change already there
		item.Backport = rowsOf(slices.DeleteFunc(linesOf(f.parse(f.have)), func(l line) bool {
			return l.index+1 < at || l.index+1 >= at+len(hunk.Lines)
		}), true)
		return item
	}
	item.Backport = hunkRows(own[i : i+1])
	best, words := 0, wordSet(item.Backport)
	for _, piece := range split([]patch.Hunk{hunk}) {
		rows := hunkRows([]patch.Hunk{piece})
		if score := overlap(words, wordSet(rows)); !whole && score > best {
			item.Original, best = rows, score
		}
	}
	item.markSides()
	return item
}

// split cuts hunks wherever context parts their changes. Only the pieces'
// NewStart is kept true.
func split(hunks []patch.Hunk) (pieces []patch.Hunk) {
	isChange := func(l patch.Line) bool { return l.Kind != patch.Context }
	for _, rest := range hunks {
		for i := contextRows; i < len(rest.Lines); i++ {
			if before := rest.Lines[:i]; isChange(rest.Lines[i]) && !slices.ContainsFunc(before[i-contextRows:], isChange) && slices.ContainsFunc(before, isChange) {
				piece := patch.Hunk{NewStart: rest.NewStart, Lines: before}
				pieces = append(pieces, piece)
				rest, i = patch.Hunk{NewStart: rest.NewStart + len(piece.New()) - contextRows, Lines: rest.Lines[i-contextRows:]}, contextRows
			}
		}
		pieces = append(pieces, rest)
	}
	return pieces
}
