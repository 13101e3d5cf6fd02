package conform

import (
	"cmp"
	"slices"
	"strings"

	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/rules"
)

// A choice is a place where the candidate may have either of two texts.
type choice struct {
	rewritten text.Span // in the plan's lines
	upstream  []line
	notes     []port.Note // of the rewrites that make the difference
	kept      bool        // the candidate has upstream's
}

// keepUpstreamText returns the plan's lines, but with upstream's text wherever
// the candidate has kept it. Each rewrite is taken or left as a whole.
func (c *checker) keepUpstreamText(f *file, wants []line) []line {
	notes := f.rewrites()
	if len(notes) == 0 {
		return wants
	}
	upstream := linesOf(f.path, c.verbatimText(f))
	hasUpstream, hasRewritten := f.shared(upstream), f.shared(wants)
	choices := choicesBetween(wants, upstream, notes)
	made := map[port.Note]bool{}
	for i, ch := range choices {
		choices[i].kept = hasUpstream(ch.upstream) && (ch.rewritten.Len() == 0 || !hasRewritten(part(wants, ch.rewritten)))
		for _, note := range ch.notes {
			made[note] = made[note] || !choices[i].kept
		}
	}
	f.kept = map[port.Note]bool{}
	for i, ch := range choices {
		choices[i].kept = ch.kept && !slices.ContainsFunc(ch.notes, func(n port.Note) bool { return made[n] })
		for _, note := range ch.notes {
			if choices[i].kept {
				f.kept[note] = true
			}
		}
	}
	var lines []line
	done := 0
	for _, ch := range choices {
		isImport := ch.rewritten.Len() == 1 && len(ch.upstream) == 0 && wants[ch.rewritten.Start].imported() != ""
		if ch.kept && (!isImport || len(f.kept) > 0 && !f.needsImport(wants[ch.rewritten.Start].imported())) {
			lines, done = append(append(lines, wants[done:ch.rewritten.Start]...), ch.upstream...), ch.rewritten.End
		}
	}
	return append(lines, wants[done:]...)
}

// isRewrite reports whether a note tells of a change to upstream's added text.
func isRewrite(note port.Note) bool {
	return note.Kind == port.KindRewrite || note.Kind == port.KindBuild && note.Wants != "" && note.Has != ""
}

// rewrites returns the notes of the file's rewrites, by line.
func (f *file) rewrites() (notes []port.Note) {
	for _, result := range f.results {
		notes = append(notes, slices.DeleteFunc(slices.Concat(result.Notes, result.Warnings), func(n port.Note) bool { return !isRewrite(n) })...)
	}
	slices.SortStableFunc(notes, func(a, b port.Note) int { return cmp.Or(a.Line-b.Line, len(a.Has)-len(b.Has)) })
	return notes
}

// verbatimText returns the file as it would be with no rewrites.
func (c *checker) verbatimText(f *file) string {
	if c.verbatim == nil {
		request := c.Port
		request.Verbatim, c.verbatim = true, map[string]*tree.File{}
		plan, err := port.Port(request)
		if c.err = cmp.Or(c.err, err); err != nil {
			return ""
		}
		for _, change := range plan.Changes {
			c.verbatim[change.Path] = change.After
		}
	}
	return content(cmp.Or(c.verbatim[f.results[0].Path], f.base))
}

// shared returns a test of whether the candidate has some of a version's lines.
func (f *file) shared(version []line) func([]line) bool {
	version, lacks := sortImports(version), map[int]bool{}
	for _, edit := range text.Diff(keysOf(version), keysOf(f.haves)) {
		for _, l := range part(version, edit.Old) {
			lacks[l.index] = true
		}
	}
	return func(lines []line) bool {
		return !slices.ContainsFunc(lines, func(l line) bool { return lacks[l.index] })
	}
}

// choicesBetween splits the difference between the two versions by rewrite.
// Each import is a choice of its own.
func choicesBetween(wants, upstream []line, notes []port.Note) (choices []choice) {
	for _, edit := range text.Diff(keysOf(wants), keysOf(upstream)) {
		at, theirs := edit.Old, part(upstream, edit.New)
		if !slices.ContainsFunc(slices.Concat(part(wants, at), theirs), func(l line) bool { return l.imported() == "" }) {
			for i, l := range theirs {
				own := slices.DeleteFunc(slices.Clone(notes), func(n port.Note) bool { return !strings.Contains(tight(l.text()), tight(n.Wants)) })
				choices = append(choices, choice{rewritten: point(at.Start), upstream: theirs[i : i+1], notes: own})
			}
			for i := at.Start; i < at.End; i++ {
				choices = append(choices, choice{rewritten: text.Span{Start: i, End: i + 1}})
			}
			continue
		}
		var own []port.Note
		for _, note := range notesAt(notes, wants, at) {
			ours := at.Start
			for ours < at.End && wants[ours].index+1 < note.Line {
				ours++
			}
			if start := startOf(theirs, note.Wants); len(own) > 0 && start > 0 {
				choices = append(choices, choice{rewritten: text.Span{Start: at.Start, End: ours}, upstream: theirs[:start], notes: own})
				at.Start, theirs, own = ours, theirs[start:], nil
			}
			own = append(own, note)
		}
		choices = append(choices, choice{rewritten: at, upstream: theirs, notes: own})
	}
	return choices
}

// notesAt returns the notes of the rewrites that made some lines: those on the
// lines or, if they removed text, just after them. Failing that it is the last
// note before, whose match reaches this far.
func notesAt(notes []port.Note, wants []line, at text.Span) []port.Note {
	after := 0
	if at.Start > 0 {
		after = wants[at.Start-1].index + 1
	}
	first, _ := slices.BinarySearchFunc(notes, after+1, func(n port.Note, line int) int { return n.Line - line })
	last := first
	for last < len(notes) && (at.End == len(wants) || notes[last].Line <= wants[at.End].index ||
		notes[last].Line == wants[at.End].index+1 && (notes[last].Has == "" || at.Len() == 0)) {
		last++
	}
	if first == last {
		first = max(first-1, 0)
	}
	return notes[first:max(last, first+1)]
}

// startOf returns the first line after lines[0] on which code starts, or 0.
func startOf(lines []line, code string) int {
	var rest strings.Builder
	var ends []int
	for _, l := range lines[min(1, len(lines)):] {
		rest.WriteString(tight(l.text()))
		ends = append(ends, rest.Len())
	}
	at := strings.Index(rest.String(), tight(code))
	return 1 + slices.IndexFunc(ends, func(end int) bool { return at >= 0 && at < end })
}

func tight(code string) string { return strings.Join(strings.Fields(code), "") }

// needsImport reports whether the candidate uses a class that only this import
// would give it.
func (f *file) needsImport(imported string) bool {
	name, used := imported[strings.LastIndexByte(imported, '.')+1:], false
	for _, l := range f.haves {
		other := l.imported()
		if strings.HasSuffix(other, "."+name) || other == strings.TrimSuffix(imported, name)+"*" {
			return false
		}
		used = used || other == "" && name != "*" && slices.Contains(l.doc.wordsAt(l.index), name)
	}
	return used
}

// findUnadapted reports what required rules would rewrite in lines of the
// candidate that the engine never saw merged.
func (c *checker) findUnadapted(f *file, lines []line) {
	input := rules.Input{Path: f.path, Text: f.have.Data, Tree: baseTree{c}, From: c.Port.From}
	for _, l := range lines {
		input.Added = append(input.Added, text.Span{Start: l.index, End: l.index + 1})
	}
	slices.SortFunc(input.Added, func(a, b text.Span) int { return a.Start - b.Start })
	for _, hit := range c.Port.Rules.Rewrite(input).Hits {
		if hit.Required && hit.Before != hit.After {
			c.find(f, unadapted(port.Note{Rule: hit.Rule, Text: hit.Why, Wants: hit.Before, Has: hit.After}, hit.Line+1))
		}
	}
}

func unadapted(note port.Note, line int) Item {
	item := Item{Kind: Unadapted, Line: line, Rule: note.Rule, Text: "upstream's text is kept, but cannot build: " + note.Text}
	item.Original, item.Backport = spellings(note.Has, note.Wants)
	return item
}

// baseTree answers the rules' questions about the base.
type baseTree struct{ *checker }

func (b baseTree) Exists(name string) bool {
	kind, _ := b.Port.Tree.Stat(name)
	return kind != tree.Absent
}

func (b baseTree) Content(name string) string {
	f, _ := b.Port.Tree.Read(name)
	return content(f)
}
