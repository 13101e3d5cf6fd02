package merge

import (
	"slices"

	"backport/internal/change"
)

// How scores are compared, in percent of a hunk's weight.
const (
	sectionBonus = 30 // for lying in the function that the hunk's header names
	clearLead    = 12 // a place that scores this much more than another beats it
	outOfReach   = 30 // hunk order cannot make up for this much
	sureFit      = 55 // a lesser fit needs other evidence, or a look
	twinFit      = 45 // another place that fits this well casts doubt, if it is nearer
)

// farAway is the distance in lines from which a line number speaks against a place.
const farAway = 500

// place returns each hunk's site, or nil for a hunk that fits nowhere.
func (m *merger) place() []*site {
	if sites := m.placeAsStated(); sites != nil {
		return sites
	}
	if m.Upstream != nil {
		m.whole = m.alignWhole()
	}
	choices := make([][]*site, len(m.Hunks))
	for i, h := range m.Hunks {
		choices[i] = m.choices(h)
	}
	return m.choose(choices)
}

// placeAsStated trusts the hunks' line numbers, if every hunk fits at its own
// and nothing says that it could belong elsewhere or be there already.
func (m *merger) placeAsStated() []*site {
	sites := make([]*site, len(m.Hunks))
	for i, h := range m.Hunks {
		start, end := h.OldIndex(), h.OldIndex()+h.Before.Len()
		if end > m.target.Len() || !slices.Equal(h.Before.Lines, m.target.Lines[start:end]) {
			return nil
		}
		sites[i] = siteAt(h.Before, start)
	}
	doubtful := func(h *change.Hunk) bool {
		start := h.OldIndex()
		return h.Before.Len() == 0 && m.target.Len() > 0 || h.ClosesFile() && start+h.Before.Len() < m.target.Len() ||
			h.After.Len() > h.Before.Len() && m.holds(h.After, start) || m.inFunction(h, start) < 0
	}
	if !m.IsOld && (m.Upstream != nil || slices.ContainsFunc(m.Hunks, doubtful)) {
		return nil
	}
	return sites
}

// choices returns the places that could be the hunk's, scored.
func (m *merger) choices(h *change.Hunk) []*site {
	if m.whole != nil {
		return m.choicesInWhole(h)
	}
	if h.Before.Len() == 0 {
		return m.byLineNumber(h)
	}
	sites := slices.DeleteFunc(m.search(h, true), func(s *site) bool { return !m.credible(h, s) })
	for _, s := range sites {
		section := m.inFunction(h, s.extent.Start)
		if s.score = s.fit + sectionBonus*section; !s.present && m.pinned(h, s) {
			s.score = max(s.score, sureFit+sectionBonus*section)
		}
		switch {
		case s.present:
		case s.fit < sureFit && !m.pinned(h, s):
			s.doubt = "little of the hunk's context is here"
		case section == 0 && len(m.Hunks) == 1 && abs(s.start()-h.OldIndex()) > farAway && !m.hasRareLine(s):
			s.doubt = "the hunk's lines are common in this file, and this place is far from its line number"
		}
	}
	kept := m.shortlist(h, sites)
	for _, s := range kept {
		for _, twin := range sites {
			if !twin.present && twin.fit >= twinFit && !twin.overlaps(s) && twin.score-twin.fit >= s.score-s.fit {
				s.twins = append(s.twins, twin)
			}
		}
	}
	return kept
}

// byLineNumber places an insertion that has no context at all.
func (m *merger) byLineNumber(h *change.Hunk) []*site {
	undone := func(other *change.Hunk) bool {
		return other.After.Len() > 0 && !m.holds(other.After, other.NewStart-1) || len(m.exactly(other.Before, 0)) > 0 && m.sameLines(other.Before.Lines, h.After.Lines)
	}
	if m.holds(h.After, h.NewStart-1) && !slices.ContainsFunc(m.Hunks, undone) {
		s := siteAt(h.After, h.NewStart-1)
		s.present = true
		return []*site{s}
	}
	if h.OldIndex() > m.target.Len() {
		return nil
	}
	s := siteAt(h.Before, h.OldIndex())
	s.doubt = "the hunk has no context, so only its line number places it"
	return []*site{s}
}

// credible reports whether enough of the hunk is at s to call it a place.
func (m *merger) credible(h *change.Hunk, s *site) bool {
	return s.fit >= minFit || !s.present && m.pinned(h, s)
}

// pinLength is how long a line must be for its being unique to be no accident.
const pinLength = 16

// pinned reports whether the hunk removes a line that is at s and nowhere
// else, which settles the place whatever the context is.
func (m *merger) pinned(h *change.Hunk, s *site) bool {
	for i := range h.Before.Len() {
		if key := h.Before.Key(i); h.Removes(i) && m.equal(s.alignment, s.lead+i) && len(key) >= pinLength && len(m.target.Find(key)) == 1 {
			return true
		}
	}
	return false
}

func (m *merger) hasRareLine(s *site) bool {
	return slices.ContainsFunc(s.pairs, func(j int) bool { return j != unpaired && m.weight(m.target.Key(j)) == rareWeight })
}

// shortlist keeps the places within reach of the best. Where the old and the
// new side both fit one place, it keeps the side that explains it better.
func (m *merger) shortlist(h *change.Hunk, sites []*site) []*site {
	beats := func(a, b *site) bool {
		if a.present {
			return m.explains(h, a, b)
		}
		return !m.explains(h, b, a)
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
