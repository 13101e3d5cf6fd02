package conform

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/text"
)

// explain lists why a file departs from the original where there is no
// finding, and reports the engine's guesses that the candidate shares.
func (c *checker) explain(f *file) {
	if f.settled {
		return
	}
	if len(f.results) > 0 && f.results[0].Source != f.path && f.changed() {
		c.excuse(f, Item{Kind: Moved, Rule: f.results[0].Via, Text: "upstream has it at " + f.results[0].Source})
	}
	years := c.explainLayout(f)
	for _, result := range f.results {
		if result.Outcome == port.Rejected || result.Outcome == port.Dropped {
			continue
		}
		if result.Outcome == port.AlreadyApplied {
			c.excuse(f, Item{
				Kind: AlreadyApplied, Line: f.inCandidate(result.Line), Original: hunkRows(c.hunksOf(result)),
				Text: hunkName(result) + ": " + result.Reason,
			})
		}
		for _, n := range result.Notes {
			if n.Kind != note.Copyright || !years {
				c.explainNote(f, n, false)
			}
		}
		c.explainWarnings(f, result)
	}
}

func (c *checker) explainNote(f *file, n port.Note, doubtful bool) {
	item := Item{Kind: Drift, Line: f.inCandidate(n.Line), Rule: n.Rule, Text: n.Text, OnlyContext: n.Kind == note.Context}
	item.Original, item.Backport = spellings(n.Wants, n.Has)
	line, kept := f.kept[n]
	if kept {
		item.Line = f.inCandidate(line)
	}
	switch {
	case c.Sketched && (kept && n.Kind == note.Link || !isRewrite(n)):
		return // it rests on a tree that is not there
	case kept && n.Required:
		// Rewrites of the same text share the line at which it was kept.
		if !slices.ContainsFunc(c.report.Findings, func(i Item) bool {
			return i.Kind == Unadapted && i.Path == f.path && i.Line == item.Line && i.Rule == n.Rule
		}) {
			c.find(f, unadapted(n, item.Line))
		}
		return
	case kept:
		item.Kind, item.Text = Kept, "upstream's text is kept, although "+n.Text
		item.Original, item.Backport = item.Backport, item.Original
		if n.Kind == note.Link {
			item.Kind = Warning
		}
	case slices.Contains(f.disputed, n.Line):
		return
	case isRewrite(n) && doubtful:
		item.Kind, item.Cause = Guessed, n.Text
		item.Text = "rewritten as a rule suggests, which needs a look: " + n.Text
		c.find(f, item)
		return
	case isRewrite(n):
		item.Kind, item.Cause = Rewritten, c.causeOf(n)
	case doubtful:
		item.Kind = Warning
	case n.Kind == note.Copyright:
		item.Kind = Copyright
	case n.Kind == note.Whitespace:
		item.Kind = Whitespace
	case n.Kind == note.Imports:
		item.Kind = ImportOrder
	case n.Kind == note.Partial:
		item.Kind = AlreadyApplied
	}
	c.excuse(f, item)
}

// inCandidate turns a line number of the plan's file into the candidate's.
func (f *file) inCandidate(line int) int {
	offset := 0
	for _, edit := range f.rawEdits() {
		if line <= edit.Old.Start {
			break
		} else if line <= edit.Old.End {
			return edit.New.Start + min(line-edit.Old.Start, max(edit.New.Len(), 1))
		}
		offset = edit.New.End - edit.Old.End
	}
	return line + offset
}

// rawEdits returns the differences of the two files' lines, byte for byte.
func (f *file) rawEdits() []text.Edit {
	if f.edits == nil && content(f.want) != content(f.have) {
		f.edits = text.Diff(text.Lines(content(f.want)), text.Lines(content(f.have)))
	}
	return f.edits
}

// explainLayout lists the differences that the comparison looked past, and
// reports whether copyright years are among them.
func (c *checker) explainLayout(f *file) (years bool) {
	if len(f.haves) == 0 {
		return false
	}
	language, wants, haves := lang.Of(f.path), text.Lines(f.want.Data), text.Lines(f.have.Data)
	importsOf := func(lines []string) []string {
		return slices.DeleteFunc(text.ChompAll(lines), func(l string) bool { return language.ImportOf(l) == "" })
	}
	seen := map[Kind]bool{}
	for _, edit := range f.rawEdits() {
		ours, theirs := strings.Join(part(wants, edit.Old), ""), strings.Join(part(haves, edit.New), "")
		item := Item{Line: min(edit.New.Start+1, len(haves))}
		switch {
		case slices.ContainsFunc(f.disputed, func(line int) bool { return edit.Old.Start <= line && line <= edit.Old.End+1 }):
		case text.Unspaced(ours) == text.Unspaced(theirs):
			item.Kind, item.Text = Whitespace, "only white space differs"
		case slices.Equal(keysOf(linesIn(f.parse(f.want), edit.Old)), keysOf(linesIn(f.parse(f.have), edit.New))):
			item.Kind, item.Text = Copyright, "only the copyright years differ"
		case language.FreeImports && !seen[ImportOrder] && len(importsOf(text.Lines(ours+theirs))) > 0:
			if a, b := importsOf(wants), importsOf(haves); slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))) {
				item.Kind, item.Text = ImportOrder, "the same imports are in another order"
				ours, theirs = strings.Join(a, "\n"), strings.Join(b, "\n")
			}
		}
		if item.Kind != "" {
			seen[item.Kind] = true
			item.Original, item.Backport = spellings(ours, theirs)
			c.excuse(f, item)
		}
	}
	return seen[Copyright]
}
