package merge

import (
	"slices"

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
			reach.End = min(reach.End+len(c.added()), c.target.len())
		}
		ours = c.target.slice(reach)
	}
	for _, spell := range c.spellings() {
		if !open && c.sameLines(ours, spell(c.theirs())) {
			return &resolution{}
		}
		added, removed, has := filled(c.keys(spell(c.added()))), c.keys(spell(c.removed())), filled(c.keys(ours))
		left := func(key string) bool {
			return text.IsTelling(key) && slices.Contains(has, key) && !slices.Contains(added, key)
		}
		if slices.ContainsFunc(added, text.IsTelling) && containsRun(has, added) && !slices.ContainsFunc(removed, left) &&
			!containsRun(filled(removed), added) {
			above := ours[:max(slices.Index(c.keys(ours), added[0]), 0)]
			if c.openStart || c.span.Start < c.coreSpan().Start {
				above = nil // those lines may stand for context
			}
			return &resolution{notes: c.doubtAmid(above, c.added(), c.at.Start)}
		}
	}
	return nil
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
	renamed := func(lines []string) []string {
		lines, _ = c.rename(lines)
		return lines
	}
	all := []func([]string) []string{func(lines []string) []string { return lines }, renamed}
	if c.Respell != nil {
		all = append(all, func(lines []string) []string { return c.Respell(c.at, renamed(lines)) })
	}
	return all
}

// takeRespelled takes upstream's lines where the target has the old ones in
// another spelling: wrapped otherwise, with its own names, or as rules rewrite
// them.
func takeRespelled(c *clash) *resolution {
	if c.at.Len() == 0 || c.Language.IndentMatters() && !c.indentsAgree() {
		return nil
	}
	for i, spell := range c.spellings() {
		if base := spell(c.base()); c.sameLines(base, c.ours()) || c.sameCode(base, c.ours()) {
			note := Note{Kind: KindRespelled, Text: "the target spells the old lines its own way", Wants: text.Brief(c.base()...), Has: text.Brief(c.ours()...)}
			if i == 0 {
				note = Note{Kind: KindWhitespace, Text: "the target wraps or spaces the old lines otherwise"}
			}
			_, renamed := c.rename(c.base())
			return c.replace(c.at, c.theirs(), append([]Note{note}, renamed...)...)
		}
	}
	return nil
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
	if core := c.coreSpan(); slices.Contains(c.site.pairs[core.Start:core.End], unpaired) {
		if r := mergeLineByLine(c.narrowed()); r != nil {
			return r
		}
	}
	note := Note{Kind: KindPartial, Text: "the target had part of this change"}
	switch {
	case len(filled(added)) == 0:
		note.Text = "some of the removed lines were not there"
		if len(ours) == 0 {
			return c.alreadyRemoved(removed)
		}
	case !c.repeats(c.at):
		note.Text, note.Look = "the target lacked some of the lines that the new ones replace", true
	}
	if kept := c.withoutLacked(); len(kept) < len(added) {
		note.Text, note.Look = "upstream also edits a comment that the target lacks, which is left out", true
		return c.replace(c.at, kept, note)
	}
	return c.replace(c.at, c.added(), note)
}

// alreadyRemoved resolves a removal of lines that are not at their place,
// unless they may just stand elsewhere.
func (c *clash) alreadyRemoved(removed []string) *resolution {
	moved := 0
	for _, key := range removed {
		if places := c.target.find(key); len(places) == 1 && text.IsTelling(key) && (c.whole == nil || c.origins()[places[0]] == unpaired) {
			moved++
		}
	}
	if 2*moved > len(filled(removed)) {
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
	return slices.ContainsFunc(c.target.keysOf(span), func(key string) bool { return fresh[key] })
}
