package merge

import (
	"fmt"
	"slices"

	"backport/internal/text"
	"backport/patch"
)

// How scores are compared, in percent of a hunk's weight.
const (
	sectionBonus = 30 // for lying in the function that the hunk's header names
	clearLead    = 12 // a place that scores this much more than another beats it
	outOfReach   = 30 // hunk order cannot make up for this much
	sureFit      = 55 // a lesser fit needs other evidence, or a look
)

// place returns each hunk's site, or nil for a hunk that fits nowhere.
func (m *merger) place() []*site {
	if sites := m.placeAsStated(); sites != nil {
		return sites
	}
	if m.File.Whole != nil {
		m.whole = m.alignWhole()
	}
	choices := make([][]*site, len(m.hunks))
	for i, h := range m.hunks {
		choices[i] = m.choices(h)
	}
	return m.choose(choices)
}

// placeAsStated trusts the hunks' line numbers, if every hunk fits at its own
// and nothing says that it could belong elsewhere or be there already.
func (m *merger) placeAsStated() []*site {
	sites := make([]*site, len(m.hunks))
	doubtful := false
	for i, h := range m.hunks {
		start, end := h.OldIndex(), h.OldIndex()+h.old.len()
		if end > m.target.len() || !slices.Equal(h.old.lines, m.target.lines[start:end]) {
			return nil
		}
		sites[i] = siteAt(h.old, start)
		doubtful = doubtful || h.old.len() == 0 && m.target.len() > 0 || h.closesFile() && end < m.target.len() ||
			h.new.len() > h.old.len() && m.holds(h.new, start) || m.section(h, start) < 0
	}
	if m.File.Whole != nil {
		m.exact, doubtful = m.File.Whole.Old == m.Target, true
	} else {
		m.exact = patch.BlobMatches(m.File.OldID, m.Target)
	}
	if doubtful && !m.exact {
		return nil
	}
	return sites
}

// choices returns the places that could be the hunk's, scored.
func (m *merger) choices(h *hunk) []*site {
	if m.whole != nil {
		return m.choicesInWhole(h)
	}
	if h.old.len() == 0 {
		return m.byLineNumber(h)
	}
	sites := slices.DeleteFunc(m.search(h), func(s *site) bool { return !m.credible(h, s) })
	for _, s := range sites {
		section := m.section(h, s.extent.Start)
		if s.score = s.fit + sectionBonus*section; !s.present && m.pinned(h, s) {
			s.score = max(s.score, sureFit+sectionBonus*section)
		}
		switch {
		case s.present:
		case section < 0:
			s.doubt = fmt.Sprintf("upstream changes %q, but this place is outside it", text.Trim(h.Section))
		case s.fit < sureFit && !m.pinned(h, s):
			s.doubt = "little of the hunk's context is here"
		}
	}
	return m.shortlist(h, sites)
}

// byLineNumber places an insertion that has no context at all.
func (m *merger) byLineNumber(h *hunk) []*site {
	if found := m.exactly(h.new, max(h.NewStart-1, 0)); len(found) > 0 && found[0].extent.Start == h.NewStart-1 {
		found[0].present = true
		return found[:1]
	}
	if h.OldIndex() > m.target.len() {
		return nil
	}
	s := siteAt(h.old, h.OldIndex())
	s.doubt = "the hunk has no context, so only its line number places it"
	return []*site{s}
}

// credible reports whether enough of the hunk is at s to call it a place.
func (m *merger) credible(h *hunk, s *site) bool {
	return s.fit >= minFit || !s.present && m.pinned(h, s)
}

// pinned reports whether the hunk removes a line that is at s and nowhere
// else, which settles the place whatever the context is.
func (m *merger) pinned(h *hunk, s *site) bool {
	for i := range h.old.len() {
		if key := h.old.key(i); h.removes(i) && m.equal(s.alignment, s.lead+i) && len(key) > 15 && len(m.target.find(key)) == 1 {
			return true
		}
	}
	return false
}

// shortlist keeps the places within reach of the best. Where the old and the
// new side both fit one place, it keeps the side that explains it better.
func (m *merger) shortlist(h *hunk, sites []*site) []*site {
	// Of two sides that both fit whole, one at its stated line is the better.
	// Otherwise it is the one that accounts for more of the target.
	beats := func(a, b *site) bool {
		if stated := h.isStated(a); a.fit == 100 && b.fit == 100 && stated != h.isStated(b) {
			return stated
		}
		if a.fit == 100 && a.present && b.fit < 100 {
			return true
		}
		return (b.fit < 100 || !b.present || a.fit == 100) && m.found(a) > m.found(b) || m.found(a) == m.found(b) && a.present && b.fit < 100
	}
	var kept []*site
	best := 0
	for _, s := range sites {
		if !slices.ContainsFunc(sites, func(other *site) bool {
			return other.present != s.present && s.overlaps(other) && beats(other, s)
		}) {
			kept, best = append(kept, s), max(best, s.score)
		}
	}
	return slices.DeleteFunc(kept, func(s *site) bool { return s.score < best-outOfReach })
}

// isStated reports whether s is at the line that the hunk gives for its side.
func (h *hunk) isStated(s *site) bool {
	if s.present {
		return s.extent.Start == h.NewStart-1
	}
	return s.start() == h.OldIndex()
}

// choicesInWhole takes the place from the alignment of the whole files. If
// that pairs little of the hunk, the code may have moved within the file.
func (m *merger) choicesInWhole(h *hunk) []*site {
	own := text.Span{Start: h.OldIndex(), End: h.OldIndex() + h.old.len()}
	aligned := m.siteInWhole(own)
	taken := func(s *site) bool { // by other lines of upstream's file
		mine, others := 0, 0
		for _, j := range s.pairs {
			if j == unpaired || m.target.weight(m.target.key(j)) < commonWeight {
				continue
			}
			if i := m.origins()[j]; i != unpaired && (i < own.Start || i >= own.End) && m.equal(*m.whole, i) {
				others++
			} else {
				mine++
			}
		}
		return others > mine
	}
	var sites []*site
	for _, s := range m.search(h) {
		near := aligned != nil && s.overlaps(aligned)
		if near && (s.present || s.fit == 100 && aligned.fit < 100) || !near && s.fit >= sureFit && (aligned == nil || s.fit >= aligned.fit+outOfReach) {
			if !taken(s) || near && s.present && m.gained(h) {
				s.score = s.fit
				sites = append(sites, s)
			}
		}
	}
	if aligned != nil && !slices.ContainsFunc(sites, func(s *site) bool { return !s.present }) {
		aligned.score = aligned.fit
		if aligned.fit < sureFit && !m.pinned(h, aligned) {
			aligned.doubt = "little of the hunk's context is here"
		}
		sites = append(sites, aligned)
	}
	return m.shortlist(h, sites)
}

// gained reports whether the target has some line that the hunk adds more often
// than upstream's old file does.
func (m *merger) gained(h *hunk) bool {
	return slices.ContainsFunc(h.changes, func(change text.Edit) bool {
		return slices.ContainsFunc(h.new.keysOf(change.New), func(key string) bool {
			return text.IsTelling(key) && len(m.target.find(key)) > len(m.whole.base.find(key))
		})
	})
}

// origins returns, for each line of the target, its line in upstream's file.
func (m *merger) origins() []int {
	if m.inverse == nil {
		m.inverse = slices.Repeat([]int{unpaired}, m.target.len())
		for i, j := range m.whole.pairs {
			if j != unpaired {
				m.inverse[j] = i
			}
		}
	}
	return m.inverse
}

// siteInWhole cuts a site from the whole alignment, with enough context to
// reach a pair on each side. It returns nil if there is none near.
func (m *merger) siteInWhole(own text.Span) *site {
	whole, span := m.whole, own
	if own.End > whole.base.len() {
		return nil
	}
	for span.Start > 0 && own.Start-span.Start < slack && (span.Start == own.Start || whole.pairs[span.Start] == unpaired) {
		span.Start--
	}
	for span.End < whole.base.len() && span.End-own.End < slack && (span.End == own.End || whole.pairs[span.End-1] == unpaired) {
		span.End++
	}
	extent, found := whole.extent(span)
	if !found {
		return nil
	}
	score, total := 0, 0
	for i := own.Start; i < own.End; i++ {
		weight := m.target.weight(whole.base.key(i))
		if total += weight; whole.pairs[i] != unpaired {
			score += m.gain(whole.base, i, whole.pairs[i], weight)
		}
	}
	s := &site{lead: own.Start - span.Start, size: own.Len(), extent: extent, fit: 100, rival: unpaired}
	s.alignment = alignment{newDocument(m.Language, whole.base.slice(span)), whole.pairs[span.Start:span.End]}
	if total > 0 {
		s.fit = 100 * score / total
	}
	if mine, ok := whole.extent(own); ok && s.fit == 100 && !whole.covers(own, mine) {
		s.fit-- // the target has more lines in between
	}
	return s
}
