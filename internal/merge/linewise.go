package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// maxLackedShare is the percentage of a run's edits that may be left out.
const maxLackedShare = 50

// mergeLineByLine merges a change that edits each of a run of lines a little,
// as a rename does, when the target has only some of those lines, or more. Each
// edit goes to its own line, and a new line after the one that it follows. The
// edits of lines that the target lacks are left out.
func mergeLineByLine(c *clash) *resolution {
	core := c.coreSpan()
	removed, added := c.Language.Fragment(c.removed()), c.Language.Fragment(c.added())
	if len(c.changes) > 1 || removed.Len() == 0 || added.Len() == 0 || c.span != core || c.Language.IndentMatters && !c.indentsAgree() {
		return nil
	}
	edited := c.edits(removed, added)
	paired := len(slices.DeleteFunc(slices.Clone(edited.pairs), func(j int) bool { return j == unpaired }))
	if paired < added.Len() && (paired < removed.Len() || c.Language.Depth(added.Lines) != c.Language.Depth(removed.Lines)) {
		return nil // some lines are replaced, and not edited
	}
	r, missing := &resolution{}, 0
	next, after := 0, c.at.Start // the added line and the target's that are still to come
	insertUpTo := func(j int) {
		if next < j {
			r.add(c.replace(text.Point(after), added.Lines[next:j]))
		}
		next = j + 1
	}
	for i, j := range edited.pairs {
		var theirs []string
		if j != unpaired {
			insertUpTo(j)
			theirs = added.Lines[j : j+1]
		}
		line := c.site.pairs[core.Start+i]
		switch {
		case line == unpaired && !c.gapIsEmpty(core.Start+i):
			return nil
		case line == unpaired && j != unpaired && removed.Key(i) == added.Key(j): // only its spacing changes
		case line == unpaired:
			missing++
		case c.equal(c.site.alignment, core.Start+i) || theirs == nil:
			r.add(c.replace(text.One(line), theirs))
		default:
			merged, ok := weave(removed.Lines[i], c.target.Lines[line], theirs[0], c.closest())
			if !ok {
				return nil
			}
			r.add(c.write(text.One(line), []string{merged}))
		}
		after = max(after, line+1)
	}
	insertUpTo(added.Len())
	n := note.Note{Kind: note.Tokens, Line: c.at.Start, Look: true, Text: "both sides changed these lines; merged line by line"}
	if missing > 0 {
		n.Text += ", leaving out the edits of lines that the target lacks"
	}
	if r.notes = append(r.notes, n); 100*missing > maxLackedShare*removed.Len() || len(r.splices) == 0 && paired < added.Len() {
		return nil
	}
	return r
}

// edits pairs each removed line with the added one that is its new version.
func (m *merger) edits(removed, added *lang.File) alignment {
	edited := alignment{removed, slices.Repeat([]int{unpaired}, removed.Len())}
	(&merger{Language: m.Language, target: added}).alignBetween(edited, removed.All(), added.All())
	return edited
}

// gapIsEmpty reports whether the target has nothing in place of the site's
// unpaired line i.
func (c *clash) gapIsEmpty(i int) bool {
	gap := c.at
	if before, ok := c.site.alignment.extent(text.Span{Start: c.span.Start, End: i}); ok {
		gap.Start = before.End
	}
	if after, ok := c.site.alignment.extent(text.Span{Start: i, End: c.span.End}); ok {
		gap.End = after.Start
	}
	return len(filled(c.target.Slice(gap))) == 0
}

// skipLacked leaves out a change that only edits lines which the target lacks, so
// that the hunk's other changes can go in.
func skipLacked(c *clash) *resolution {
	if len(filled(c.ours())) > 0 || c.openStart || c.openEnd || !c.hunk.OnlyEdits(c.changes) {
		return nil
	}
	for _, key := range c.keys(c.removed()) {
		if text.IsTelling(key) && slices.ContainsFunc(c.target.Find(key), func(line int) bool { return !c.isOthers(c.hunk, line) }) {
			return nil // they have moved
		}
	}
	n := note.Note{Kind: note.Drop, Line: c.at.Start, Look: true, Text: "upstream also edits lines that the target lacks; that is left out", Wants: text.BriefLines(c.removed())}
	return &resolution{notes: []note.Note{n}, skipped: true}
}

// withoutLacked returns the added lines, less those that are new versions of
// one-line comments that the target lacks.
func (c *clash) withoutLacked() []string {
	has := c.keys(c.ours())
	added, core := c.Language.Fragment(c.added()), c.coreSpan()
	edited := c.edits(c.Language.Fragment(c.removed()), added)
	kept := slices.Clone(added.Lines)
	for i, j := range slices.Backward(edited.pairs) {
		if j != unpaired && c.site.pairs[core.Start+i] == unpaired && !slices.Contains(has, added.Key(j)) &&
			c.Language.IsComment(kept[j]) && !strings.ContainsAny(kept[j], "*<") {
			kept = slices.Delete(kept, j, j+1)
		}
	}
	return kept
}
