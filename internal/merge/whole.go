package merge

import (
	"slices"

	"backport/internal/change"
	"backport/internal/text"
)

// choicesInWhole takes the place from the alignment of the whole files. If
// that pairs little of the hunk, the code may have moved within the file.
func (m *merger) choicesInWhole(h *change.Hunk) []*site {
	own := text.Span{Start: h.OldIndex(), End: h.OldIndex() + h.Before.Len()}
	aligned := m.siteInWhole(own)
	taken := func(s *site) bool { // by other lines of upstream's file
		mine, others := 0, 0
		for _, j := range s.pairs {
			if j == unpaired || m.weight(m.target.Key(j)) < commonWeight {
				continue
			}
			if m.isOthers(h, j) {
				others++
			} else {
				mine++
			}
		}
		return others > mine
	}
	// The alignment knows nothing of functions, and may pair one with its twin.
	strays := aligned != nil && m.inFunction(h, aligned.start()) < 0
	if strays {
		if own := slices.DeleteFunc(m.search(h, true), func(s *site) bool { return s.fit < sureFit || m.inFunction(h, s.start()) <= 0 }); len(own) > 0 {
			for _, s := range own {
				s.score = s.fit
			}
			return m.shortlist(h, own)
		}
	}
	var sites []*site
	if aligned != nil && aligned.fit > 100-outOfReach && !m.mayBeDone(h) {
		aligned.score = aligned.fit
		return []*site{aligned} // no other place could win
	}
	for _, s := range m.search(h, aligned == nil || aligned.fit <= 100-outOfReach) {
		near := aligned != nil && s.overlaps(aligned)
		if near && (s.present || s.fit == 100 && aligned.fit < 100) || !near && s.fit >= sureFit && (aligned == nil || s.fit >= aligned.fit+outOfReach) {
			if !taken(s) || near && s.present && m.gained(h.After.Keys(h.Core().New)) {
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

// mayBeDone reports whether a hunk could be applied already. It is not if a
// line that it removes is still paired as upstream had it.
func (m *merger) mayBeDone(h *change.Hunk) bool {
	for i := range h.Before.Len() {
		if h.Retires(i) && m.equal(*m.whole, h.OldIndex()+i) {
			return false
		}
	}
	return true
}

// isOthers reports whether the target's line is known to stand for a line of
// upstream's file outside the hunk.
func (m *merger) isOthers(h *change.Hunk, line int) bool {
	if m.whole == nil {
		return false
	}
	i := m.origins()[line]
	return i != unpaired && (i < h.OldIndex() || i >= h.OldIndex()+h.Before.Len()) && m.equal(*m.whole, i)
}

// origins returns, for each line of the target, its line in upstream's file.
func (m *merger) origins() []int {
	if m.inverse == nil {
		m.inverse = slices.Repeat([]int{unpaired}, m.target.Len())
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
	if own.End > whole.base.Len() {
		return nil
	}
	for span.Start > 0 && own.Start-span.Start < slack && (span.Start == own.Start || whole.pairs[span.Start] == unpaired) {
		span.Start--
	}
	for span.End < whole.base.Len() && span.End-own.End < slack && (span.End == own.End || whole.pairs[span.End-1] == unpaired) {
		span.End++
	}
	extent, found := whole.extent(span)
	if !found {
		return nil
	}
	score, total := 0, 0
	for i := own.Start; i < own.End; i++ {
		weight := m.weight(whole.base.Key(i))
		if total += weight; whole.pairs[i] != unpaired {
			score += m.gain(whole.base, i, whole.pairs[i], weight)
		}
	}
	s := &site{lead: own.Start - span.Start, extent: extent, fit: 100, rival: unpaired}
	s.alignment = alignment{m.Language.Fragment(whole.base.Slice(span)), whole.pairs[span.Start:span.End]}
	if total > 0 {
		s.fit = 100 * score / total
	}
	if mine, ok := whole.extent(own); ok && s.fit == 100 && !whole.covers(own, mine) {
		s.fit-- // the target has more lines in between
	}
	return s
}
