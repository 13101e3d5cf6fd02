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
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// keepUpstreamText returns the plan's lines, but with upstream's text wherever
// the candidate has kept it. Each rewrite is taken or left as a whole.
func (c *checker) keepUpstreamText(f *file, wants []line) []line {
	notes := f.rewrites()
	if len(notes) == 0 || slices.Equal(keysOf(wants), keysOf(f.haves)) {
		return wants
	}
	upstream := linesOf(f.library.Parse(f.path, c.verbatimText(f)))
	hasUpstream, hasRewritten := f.shared(upstream), f.shared(wants)
	choices := slices.DeleteFunc(choicesBetween(wants, upstream, notes), func(ch choice) bool {
		return !hasUpstream(part(upstream, ch.upstream)) || ch.rewritten.Len() > 0 && hasRewritten(part(wants, ch.rewritten)) ||
			ch.imported != "" && !c.Sketched && f.needsImport(ch.imported)
	})
	f.kept = map[port.Note]int{}
	for _, ch := range slices.Backward(choices) {
		for _, n := range ch.notes {
			f.kept[n] = number(wants, ch.rewritten.Start)
		}
	}
	var lines []line
	done := 0
	for _, ch := range choices {
		if len(ch.notes) > 0 || ch.imported != "" && len(f.kept) > 0 {
			lines, done = append(lines, wants[done:ch.rewritten.Start]...), ch.rewritten.End
			for _, l := range part(upstream, ch.upstream) {
				l.place = max(number(wants, ch.rewritten.Start)-1, 0)
				lines = append(lines, l)
			}
		}
	}
	return append(lines, wants[done:]...)
}

// isRewrite reports whether a note tells of a change to upstream's added text.
func isRewrite(n port.Note) bool {
	return n.Kind == note.Rewrite || n.Kind == note.Link
}

// causeOf returns the reason for a rewrite, without what its note adds about
// the one place.
func (c *checker) causeOf(n port.Note) string {
	for _, rule := range c.Port.Rules.Rewrites {
		if n.Kind == note.Rewrite && rule.Name == n.Rule {
			return rule.Why
		}
	}
	return n.Text
}

// rewrites returns the notes of the file's rewrites.
func (f *file) rewrites() (notes []port.Note) {
	for _, result := range f.results {
		notes = append(notes, slices.DeleteFunc(slices.Concat(result.Notes, result.Warnings), func(n port.Note) bool { return !isRewrite(n) })...)
	}
	return notes
}

// verbatimText returns the file as it would be with no rewrites. It ports only
// the entries that lead to this file.
func (c *checker) verbatimText(f *file) string {
	first := f.results[0]
	if len(f.results) == 1 && first.Op == patch.Add {
		return c.entryOf(first).Content()
	}
	request := c.Port
	request.Verbatim, request.Patches = true, nil
	for _, entry := range c.entriesOf(f) {
		request.Patches = append(request.Patches, &patch.Patch{Files: []*patch.File{entry}})
	}
	plan, err := port.Port(request)
	if c.err = cmp.Or(c.err, err); err == nil {
		if at := slices.IndexFunc(plan.Changes, func(change tree.Change) bool { return change.Path == first.Path }); at >= 0 {
			return content(plan.Changes[at].After)
		}
	}
	return f.want.Data
}

// shared returns a test of whether the candidate has some of a version's lines.
func (f *file) shared(version []line) func([]line) bool {
	version, lacks := sortImports(slices.Clone(version)), map[int]bool{}
	for _, edit := range text.Diff(keysOf(version), keysOf(f.haves)) {
		for _, l := range part(version, edit.Old) {
			lacks[l.index] = true
		}
	}
	return func(lines []line) bool {
		return !slices.ContainsFunc(lines, func(l line) bool { return lacks[l.index] })
	}
}

// needsImport reports whether the candidate uses a class that only this import
// would give it.
func (f *file) needsImport(imported string) bool {
	name, used := imported[strings.LastIndexByte(imported, '.')+1:], false
	for _, l := range f.haves {
		other := l.imported()
		if strings.HasSuffix(other, "."+name) || other == strings.TrimSuffix(imported, name)+"*" {
			return false
		}
		used = used || other == "" && name != "*" && slices.Contains(lang.Texts(l.file.CodeIn(text.One(l.index))), name)
	}
	return used
}

// findUnadapted reports what required rules would rewrite in lines of the
// candidate that the engine never saw merged.
func (c *checker) findUnadapted(f *file, lines []line) {
	var added []text.Span
	for _, l := range lines {
		added = append(added, text.One(l.index))
	}
	slices.SortFunc(added, func(a, b text.Span) int { return a.Start - b.Start })
	input := rules.Input{Path: f.path, Text: f.have.Data, Added: added, Tree: tree.Lenient{Tree: c.Port.Tree}, From: c.Port.From}
	for _, hit := range c.Port.Rules.Rewrite(input).Hits {
		if hit.Required && hit.Before != hit.After {
			item := Item{Line: hit.Line + 1, Rule: hit.Rule, Text: hit.Why}
			c.find(f, unadapted(c.atLine(f, item, hit.Before)))
		}
	}
}

// unadapted turns an item that gives a required rule's reason into a finding.
func unadapted(item Item) Item {
	why := item.Text
	item.Kind, item.Text = Unadapted, "upstream's text is kept, but must be rewritten: "+why
	item.signature = signature{"unadapted " + item.Rule, func(n int) string {
		return fmt.Sprintf("upstream's text is kept in %d places, but must be rewritten: %s", n, why)
	}}
	return item
}
