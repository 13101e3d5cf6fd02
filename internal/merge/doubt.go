package merge

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/text"
)

// This file holds the reasons to ask for a look at a merge that went through.

func look(kind string, line int, format string, args ...any) []Note {
	return []Note{{Kind: kind, Line: line, Text: fmt.Sprintf(format, args...), Look: true}}
}

// doubtDone returns why a hunk that seems to be at s may not be applied after all.
func (m *merger) doubtDone(h *hunk, s *site, line int) []Note {
	if at := m.remains(h, s); at != unpaired {
		return look(KindPlacement, line, "the change seems to be here, but the lines that it removes are at the target's line %d", at+1)
	}
	if m.Respell != nil && !m.sameLines(h.old.lines, h.new.lines) && m.sameLines(m.Respell(s.extent, h.old.lines), h.new.lines) &&
		!m.sameLines(m.Respell(s.extent, h.new.lines), h.new.lines) {
		return look(KindPlacement, line, "the target reads like upstream's new lines, but by its rules it means the old ones")
	}
	if s.doubt != "" {
		return look(KindPlacement, line, "%s", s.doubt)
	}
	if m.Language.IndentMatters() {
		if _, consistent := (&clash{merger: m, site: s}).indents(s.base.all()); !consistent {
			return look(KindWhitespace, line, "the added lines are here, but indented otherwise")
		}
	}
	for _, change := range h.changes {
		at, _ := s.alignment.extent(change.New)
		before, ok := s.alignment.extent(text.Span{End: change.New.Start})
		if !ok || at.Len() == 0 {
			continue
		}
		above := m.target.lines[before.End:at.Start]
		if s.pairs[change.New.Start-1] == unpaired && len(above) == 1 {
			continue // that line stands for the context
		}
		if notes := m.doubtAmid(above, m.target.slice(at), line); notes != nil {
			return notes
		}
	}
	return m.lingers(h, s, line)
}

// doubtAmid doubts that added lines are the fix's when the target has lines of
// its own above them: those may put them in another branch, or switch them off.
func (m *merger) doubtAmid(above, added []string, line int) []Note {
	source := strings.Join(above, "")
	hidden := m.depth(above) != 0 || strings.Count(source, "#if") > strings.Count(source, "#endif") ||
		strings.LastIndex(source, "/*") > strings.LastIndex(source, "*/")
	isCode := func(line string) bool { return !text.IsBlank(line) && !text.IsComment(m.Language, line) }
	if hidden || len(m.telling(added)) < 3 && slices.ContainsFunc(above, isCode) && slices.ContainsFunc(added, isCode) {
		return look(KindPlacement, line, "the added lines are here, but after code of the target's own, to which they may belong")
	}
	return nil
}

// lingers doubts that a removal is done if a version of a removed line is near.
func (m *merger) lingers(h *hunk, s *site, line int) []Note {
	const versionOf = 70
	reach := 3
	if s.present && s.fit == 100 {
		reach = 0
	}
	window := text.Span{Start: max(s.extent.Start-reach, 0), End: min(s.extent.End+reach, m.target.len())}
	for _, change := range h.changes {
		replaces := slices.ContainsFunc(m.telling(h.new.slice(change.New)), func(key string) bool { return len(h.old.find(key)) == 0 })
		for i := change.Old.Start; !replaces && i < change.Old.End && change.Old.Len()*window.Len() < maxCells; i++ {
			for j := window.Start; j < window.End && text.IsTelling(h.old.key(i)); j++ {
				if len(h.new.find(h.old.key(i)))+len(h.new.find(m.target.key(j))) == 0 && !m.isOthers(h, j) && likeness(h.old.bag(i), m.target.bag(j)) >= versionOf {
					return look(KindPlacement, line, "the change seems to be here, but the target's line %d is much like one that it removes", j+1)
				}
			}
		}
	}
	return nil
}

// remains returns a line at which the target still has all that the hunk
// removes in one change, or unpaired. One line alone could be any twin's,
// unless nothing replaces it and the place is in doubt.
func (m *merger) remains(h *hunk, s *site) int {
	for _, change := range h.changes {
		removed := newDocument(m.Language, unpadded(h.old.slice(change.Old)))
		telling := len(m.telling(removed.lines))
		if telling == 0 || telling == 1 && (change.New.Len() > 0 || s.fit == 100 && h.isStated(s)) {
			continue
		}
		if found := m.exactly(removed, h.OldIndex()); len(found) == 1 && !m.isOthers(h, found[0].extent.Start) && !m.anyHunkAdds(removed) {
			return found[0].extent.Start
		}
	}
	return unpaired
}

func (m *merger) anyHunkAdds(block *document) bool {
	return slices.ContainsFunc(m.hunks, func(h *hunk) bool { return containsRun(h.new.keysOf(h.new.all()), block.keysOf(block.all())) })
}

// duplicated asks for a look if a resolution inserts a block that the target
// has elsewhere, and upstream's old file is not known to have had.
func (c *clash) duplicated(r *resolution) []Note {
	if len(r.splices) != 1 || r.splices[0].At.Len() > 0 || c.exact {
		return nil
	}
	block, least := newDocument(c.Language, unpadded(r.splices[0].Lines)), 5
	if c.whole != nil {
		least = 3
	}
	if len(c.telling(block.lines)) < least {
		return nil
	}
	found := c.exactly(block, c.at.Start)
	moves := func(h *hunk) bool { return containsRun(h.old.keysOf(h.old.all()), block.keysOf(block.all())) }
	if len(found) == 0 || c.whole != nil && !c.gained(c.telling(block.lines)[:1]) || slices.ContainsFunc(c.hunks, moves) {
		return nil
	}
	return look(KindDuplicate, r.splices[0].At.Start, "the target has these same lines at its line %d; the fix may be there already", found[0].extent.Start+1)
}

// disjointed asks for a look if the line above a change leads into it otherwise
// than upstream's does: an "if" without its brace, a missing comma or backslash.
func (c *clash) disjointed(r *resolution) []Note {
	if len(r.splices) == 0 || c.site == nil || c.exact || slices.ContainsFunc(r.notes, isPlaceless) {
		return nil
	}
	at := r.splices[0].At.Start
	theirs, ours := c.leadIn(c.site.base.lines[:c.coreSpan().Start]), c.leadIn(c.target.lines[:at])
	if theirs == ours || c.coreSpan().Start == 0 || len(filled(slices.Concat(c.added(), c.removed()))) == 0 {
		return nil
	}
	return look(KindTouching, at, "the line above ends otherwise than upstream's, so the change may not join up with it")
}

// leadIn returns how the last of lines binds the next one to itself, or "".
func (m *merger) leadIn(lines []string) string {
	if len(lines) == 0 || text.IsComment(m.Language, lines[len(lines)-1]) {
		return ""
	}
	tokens := slices.DeleteFunc(text.Lex(m.Language, lines[len(lines)-1]), func(t text.Token) bool { return t.Kind == text.Comment })
	if len(tokens) == 0 {
		return ""
	}
	first, last := tokens[0].Text, tokens[len(tokens)-1].Text
	switch {
	case last == `\` || last == "," && m.Language != text.Plain && m.Language != text.Markup:
		return last
	case m.Language.HasBraces() && first != "#" && first != "@" && (last == ")" || last == "else"):
		return ")"
	}
	return ""
}

// skipsSpacing asks for a look if a change of nothing but spacing came to
// nothing, where spacing can matter.
func (c *clash) skipsSpacing(r *resolution) []Note {
	explains := func(n Note) bool { return !n.Look || n.Kind == KindPlacement }
	if len(r.splices) > 0 || c.site == nil || slices.ContainsFunc(r.notes, explains) {
		return nil
	}
	added := c.added()
	onlySpacing := len(filled(added)) > 0 && c.sameLines(c.removed(), added)
	if !onlySpacing || containsRun(c.ours(), added) || c.untouched() && c.isRespaced() {
		return nil
	}
	return look(KindPlacement, c.at.Start, "upstream changes only the spacing or line endings here, and the target's stay as they are")
}
