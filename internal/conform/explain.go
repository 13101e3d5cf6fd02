package conform

import (
	"cmp"
	"fmt"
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
				Kind: AlreadyApplied, Line: f.inCandidate(result.Line), Original: c.hunkSide(result),
				Text: hunkName(result) + ": " + result.Reason,
			})
		}
		for _, n := range result.Notes {
			if n.Kind != note.Copyright || !years {
				c.explainNote(f, result, n, false)
			}
		}
		c.explainWarnings(f, result)
	}
}

// explainNote passes on a note of the plan, as far as it is true of the candidate.
func (c *checker) explainNote(f *file, result port.Result, n port.Note, doubtful bool) {
	item := Item{Kind: Drift, Line: f.inCandidate(n.Line), Rule: n.Rule, Text: n.Text, About: n.Kind}
	line, kept := f.kept[n]
	if kept {
		item.Line = f.inCandidate(line)
	} else if f.disputes(n.Line, n.Line) {
		return
	}
	if c.Sketched && (kept && n.Kind == note.Link || !isRewrite(n)) {
		return // it rests on a tree that is not there
	}
	if !c.showNote(&item, f, result, n, cmp.Or(line, n.Line), kept) && isRewrite(n) && !kept {
		return // the candidate has written this otherwise
	}
	switch {
	case kept && n.Required:
		// Rewrites of the same text share the line at which it was kept.
		if !slices.ContainsFunc(c.report.Findings, func(i Item) bool {
			return i.Kind == Unadapted && i.Path == f.path && i.Line == item.Line && i.Rule == n.Rule
		}) {
			c.find(f, unadapted(item))
		}
		return
	case kept && n.Kind == note.Link && n.Wants != "" && n.Has != "":
		item.Kind, item.Text = Warning, "upstream's text is kept, although "+n.Text
	case kept && n.Kind == note.Link: // whether an import is needed is for the audit to say
		item.Kind, item.Text = Kept, "the backport follows upstream here, where our port has "+cmp.Or(n.Has, "no such line")
	case kept:
		item.Kind, item.Text = Kept, "upstream's text is kept, although "+n.Text
	case isRewrite(n) && doubtful:
		item.Kind, item.Cause = Guessed, n.Text
		item.Text = "rewritten as our port does, which needs a look: " + n.Text
		item.signature = signature{n.Rule + n.Text, func(places int) string { return fmt.Sprintf("in %d places, %s", places, item.Text) }}
		c.find(f, item)
		return
	case isRewrite(n) || n.Kind == note.Name && !doubtful:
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

// showNote gives an item the lines that hold a note's two spellings, near a line
// of the plan's file. It reports whether the backport has the spelling that it
// should: upstream's if that is kept, and otherwise the port's.
func (c *checker) showNote(item *Item, f *file, result port.Result, n port.Note, line int, kept bool) bool {
	if n.Wants == "" && n.Has == "" || f.have == nil {
		return true
	}
	p := c.partiesOf(f)
	near := func(l *listing, line int, code string) (excerpt, bool) {
		at := l.rowsOf(text.One(max(line-1, 0)))
		around := l.around(at, maxMatchLines+strings.Count(code, "\n"))
		places := []text.Span{{Start: at.Start, End: around.End}, around}
		if n.Kind == note.Link { // its line may be that of a use, far from the import
			places = append(places, l.all())
		}
		for _, within := range places {
			if rows, ok := l.find(code, within); ok {
				return excerpt{l.view(), rows}, true
			}
		}
		return excerpt{l.view(), at}, false
	}
	spelling := n.Has
	if kept {
		spelling = n.Wants
	}
	ours, _ := near(p.port, line, n.Has)
	made, found := near(p.backport, item.Line, spelling)
	upstream, hunk := c.listingOf(result)
	if l, rows := p.upstreamOf(ours.Span); l == upstream && n.Kind != note.Context {
		hunk = text.Span{Start: rows.Start, End: l.around(rows, maxMatchLines).End}
	}
	rows, isUpstreams := upstream.find(n.Wants, hunk)
	theirs := excerpt{upstream.view(), rows}
	switch {
	case kept:
		contrast(ours, made)
		item.Port = ours.side()
		theirs.show(rows)
	case isUpstreams:
		contrast(theirs, made)
	default:
		made.differs[made.Start] = true
		made.show(made.Span)
	}
	if item.Backport = made.side(); isUpstreams {
		item.Original = theirs.side()
	}
	return found || spelling == ""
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
	if len(f.haves) == 0 || lang.Of(f.path) == lang.Unknown {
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
		case f.disputes(edit.Old.Start, edit.Old.End+1):
		case text.Unspaced(ours) == text.Unspaced(theirs):
			item.Kind, item.Text = Whitespace, "only white space differs"
		case slices.Equal(keysOf(linesIn(f.parse(f.want), edit.Old)), keysOf(linesIn(f.parse(f.have), edit.New))):
			item.Kind, item.Text = Copyright, "only the copyright years differ"
		case language.FreeImports && !seen[ImportOrder] && len(importsOf(text.Lines(ours+theirs))) > 0:
			if a, b := importsOf(wants), importsOf(haves); slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))) {
				item.Kind, item.Text = ImportOrder, "the same imports are in another order"
			}
		}
		if item.Kind != "" {
			seen[item.Kind] = true
			c.illustrate(&item, f, edit)
			c.excuse(f, item)
		}
	}
	return seen[Copyright]
}
