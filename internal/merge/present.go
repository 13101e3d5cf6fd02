package merge

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// keepPresent recognises a change that the target has already, as upstream
// wrote it or as an earlier port would have.
func keepPresent(c *clash) *resolution {
	if c.sameLines(c.base(), c.theirs()) {
		return nil // only spacing changes, which the comparisons below ignore
	}
	open := c.openStart || c.openEnd
	ours := c.ours()
	if open { // the lines may stand just beyond the last pair
		reach := c.at
		if c.openStart {
			reach.Start = max(reach.Start-len(c.added()), 0)
		}
		if c.openEnd {
			reach.End = min(reach.End+len(c.added()), c.target.Len())
		}
		ours = c.target.Slice(reach)
	}
	for _, spell := range c.spellings() {
		if !open && c.sameLines(ours, spell(c.theirs())) {
			return &resolution{}
		}
		added, removed, has := filled(c.keys(spell(c.added()))), c.keys(spell(c.removed())), filled(c.keys(ours))
		if slices.ContainsFunc(added, text.IsTelling) && containsRun(has, added) && !c.lingers(has, removed, added) && !containsRun(filled(removed), added) {
			return &resolution{}
		}
	}
	return nil
}

// lingers reports whether the target has a version of a removed line, other than
// an added one. All are keys.
func (m *merger) lingers(has, removed, added []string) bool {
	for _, key := range has {
		if !text.IsTelling(key) || slices.Contains(added, key) {
			continue
		}
		if slices.ContainsFunc(removed, func(old string) bool { return m.Language.IsVersion(old, key) }) {
			return true
		}
	}
	return false
}

// containsRun reports whether run stands in lines, unbroken.
func containsRun(lines, run []string) bool {
	for i := 0; i+len(run) <= len(lines); i++ {
		if slices.Equal(lines[i:i+len(run)], run) {
			return true
		}
	}
	return false
}

// spellings returns the ways in which the target may write upstream's lines.
func (c *clash) spellings() []func([]string) []string {
	all := []func([]string) []string{func(lines []string) []string { return lines }}
	if len(c.Adapted) > 0 {
		all = append(all, c.adapted)
	}
	if !c.precedents.IsEmpty() {
		all = append(all, c.renamed)
	}
	return all
}

// adapted returns lines as rules rewrite them.
func (m *merger) adapted(lines []string) (spelled []string) {
	for _, line := range lines {
		if adapted, ok := m.Adapted[line]; ok {
			spelled = append(spelled, adapted...)
		} else {
			spelled = append(spelled, line)
		}
	}
	return spelled
}

// renamed returns lines adapted, and with the target's names.
func (m *merger) renamed(lines []string) []string {
	return m.precedents.Respell(m.Language, m.adapted(lines))
}

// hasAs reports whether the target's version of the clash is these lines, but for
// spacing and wrapping.
func (c *clash) hasAs(lines []string) bool {
	if c.at.Len() == 0 || c.Language.IndentMatters && !c.indentsAgree() {
		return false
	}
	return c.sameLines(lines, c.ours()) || c.Language.SameCode(strings.Join(lines, ""), strings.Join(c.ours(), ""))
}

func (c *clash) respelled() note.Note {
	return note.Note{Kind: note.Respelled, Text: "the target spells the old lines its own way", Wants: text.BriefLines(c.base()), Has: text.BriefLines(c.ours())}
}

// takeRespelled takes upstream's lines where the target has the old ones wrapped
// otherwise, or as rules rewrite them.
func takeRespelled(c *clash) *resolution {
	switch {
	case c.hasAs(c.base()):
		return c.replace(c.at, c.theirs(), note.Note{Kind: note.Whitespace, Text: "the target wraps or spaces the old lines otherwise"})
	case len(c.Adapted) > 0 && c.hasAs(c.adapted(c.base())):
		return c.replace(c.at, c.theirs(), c.respelled())
	}
	return nil
}

// takeRenamed takes upstream's lines where the target has the old ones with its
// own names. The new ones keep upstream's, until those prove not to resolve.
func takeRenamed(c *clash) *resolution {
	if c.precedents.IsEmpty() || !c.hasAs(c.renamed(c.base())) {
		return nil
	}
	return c.replace(c.at, c.theirs(), c.respelled())
}

// takeRecommented takes upstream's lines where the target has the same code with
// other comments.
func takeRecommented(c *clash) *resolution {
	code := func(lines []string) []string { return lang.Texts(c.Language.Fragment(lines).Code()) }
	if !c.Language.IsCode() || c.span != c.coreSpan() || len(code(c.base())) == 0 || !slices.Equal(code(c.base()), code(c.ours())) ||
		slices.Equal(code(c.base()), code(c.theirs())) || c.Language.IndentMatters && !c.indentsAgree() {
		return nil
	}
	n := c.respelled()
	n.Text, n.Look = "the target has other comments on the old lines, which give way to upstream's", true
	return c.replace(c.at, c.theirs(), n)
}

// completePartial finishes a change of which the target has a part: all its
// lines there are lines that upstream removes or adds.
func completePartial(c *clash) *resolution {
	if c.openStart || c.openEnd || len(c.changes) > 1 || c.narrowed().untouched() && !c.repeats(c.at) {
		return nil
	}
	removed, added, ours := c.keys(c.removed()), c.keys(c.added()), filled(c.keys(c.ours()))
	if len(ours) == 0 && len(filled(added)) > 0 || len(removed) == 0 && !c.repeats(c.at) {
		return nil
	}
	known := map[string]int{}
	for _, key := range slices.Concat(removed, added) {
		known[key]++
	}
	for _, key := range ours {
		if known[key]--; known[key] < 0 {
			return nil
		}
	}
	if core := c.coreSpan(); slices.Contains(c.site.pairs[core.Start:core.End], unpaired) && len(added) <= len(removed) {
		if r := mergeLineByLine(c.narrowed()); r != nil {
			return r
		}
	}
	n := note.Note{Kind: note.Partial, Text: "the target had part of this change"}
	switch {
	case len(filled(added)) == 0:
		n.Text = "some of the removed lines were not there"
		if len(ours) == 0 {
			return c.alreadyRemoved(removed)
		}
	case !c.repeats(c.at):
		n.Text, n.Look = "the target lacked some of the lines that the new ones replace", true
	}
	if kept := c.withoutLacked(); len(kept) < len(added) {
		n.Text, n.Look = "upstream also edits a comment that the target lacks, which is left out", true
		return c.replace(c.at, kept, n)
	}
	return c.replace(c.at, c.added(), n)
}

// maxMovedShare is the percentage of removed lines that may stand elsewhere in the
// file, before the code counts as moved and not as gone.
const maxMovedShare = 50

// alreadyRemoved resolves a removal of lines that are not at their place,
// unless they may just stand elsewhere.
func (c *clash) alreadyRemoved(removed []string) *resolution {
	moved := 0
	for _, key := range removed {
		if places := c.target.Find(key); len(places) == 1 && text.IsTelling(key) && (c.whole == nil || c.origins()[places[0]] == unpaired) {
			moved++
		}
	}
	if 100*moved > maxMovedShare*len(filled(removed)) {
		return nil
	}
	return &resolution{}
}

// repeats reports whether the target's lines in span include a telling one
// that the clash newly adds.
func (c *clash) repeats(span text.Span) bool {
	if span.Len() <= 0 {
		return false
	}
	fresh := map[string]bool{}
	for _, key := range c.keys(c.added()) {
		fresh[key] = text.IsTelling(key)
	}
	for _, key := range c.keys(c.removed()) {
		delete(fresh, key)
	}
	return slices.ContainsFunc(c.target.Keys(span), func(key string) bool { return fresh[key] })
}
