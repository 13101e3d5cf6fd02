package merge

import (
	"slices"
	"sort"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/text"
)

// Bounds that keep the search linear in a file of repeated lines.
const (
	maxPlaces  = 16   // places kept for one side of a hunk
	maxProbes  = 2000 // occurrences of a line that are tried, nearest first
	maxAnchor  = 40   // a line that occurs more often than this anchors nothing
	maxWindows = 64   // stretches that are aligned with one side of a hunk

	maxCellsUnanchored = 62_500 // the table for aligning a hunk with the whole file
)

// slack is how many lines the target may have gained around a hunk's anchor.
const slack = 40

// Least percentages of a hunk's weight.
const (
	minFit   = 28 // makes a place
	splitFit = 14 // makes it worth searching on both sides of a place
	faintFit = 9  // makes a place, if a unique line pins it
)

// contextVotes is how many times the context counts beside the whole hunk, in the
// fit of a place where the hunk seems applied.
const contextVotes = 2

// A site is a place in the target for a hunk.
type site struct {
	alignment           // of the hunk's old side, which may have more context than the hunk
	lead      int       // how many of those lines come before the hunk's own
	extent    text.Span // the target's lines that it covers
	fit       int       // the percentage of the hunk's weight found there
	score     int       // fit, and what else speaks for or against the place
	present   bool      // it is the new side that is aligned: the change is there
	doubt     string    // why the place needs a look
	twins     []*site   // other places that fit fairly well
	rival     int       // an equally good place, or unpaired
}

// search returns the places that fit either side of the hunk. Those that only
// roughly fit its old side are left out unless rough is set, and so are copies
// in comments, if live code fits.
func (m *merger) search(h *change.Hunk, rough bool) []*site {
	sites := m.exactly(h.Before, h.OldIndex())
	// One exact place, about where the hunk before it points, leaves no room for a rough one.
	if len(sites) == 1 {
		shift := sites[0].start() - h.OldIndex()
		rough, m.shift = rough && (clearlyNearer(0, abs(shift-m.shift)) || m.inFunction(h, sites[0].start()) < 0), shift
	}
	if rough {
		for _, s := range m.roughly(h.Before, h.After.Len()) {
			if !slices.ContainsFunc(sites, s.overlaps) {
				sites = append(sites, s)
			}
		}
	}
	done := m.searchDone(h)
	isLive := func(s *site) bool { return !m.target.IsCode() || len(m.target.CodeIn(s.extent)) > 0 }
	if len(done) > 0 && slices.ContainsFunc(sites, func(s *site) bool { return s.fit == 100 && isLive(s) }) {
		sites, done = slices.DeleteFunc(sites, func(s *site) bool { return !isLive(s) }), slices.DeleteFunc(done, func(s *site) bool { return !isLive(s) })
	}
	return append(sites, done...)
}

// searchDone returns the places at which the hunk may already be applied.
func (m *merger) searchDone(h *change.Hunk) []*site {
	if m.sameLines(h.Before.Lines, h.After.Lines) && h.Before.Len() == h.After.Len() {
		return nil
	}
	done := slices.DeleteFunc(m.exactly(h.After, h.OldIndex()), func(s *site) bool { return !m.isDone(h, s) })
	var rough []*site
	if !m.stillHas(h) {
		if m.hasAdded(h) { // or no place would be done
			rough = m.roughly(h.After, 0)
		}
	} else if !slices.ContainsFunc(h.After.Keys(h.After.All()), func(key string) bool { return m.weight(key) == rareWeight }) {
		done = slices.DeleteFunc(done, func(s *site) bool { return !isStated(h, s) && s.extent.Start != h.OldIndex() })
	}
	for _, s := range rough {
		if s.fit < 100 && !slices.ContainsFunc(done, s.overlaps) && m.isDone(h, s) {
			if own, all := m.context(h, s, true); all > 0 {
				s.fit = min(s.fit, (s.fit+contextVotes*100*own/all)/(1+contextVotes)) // the added lines alone may be a copy from elsewhere
			}
			done = append(done, s)
		}
	}
	for _, s := range done {
		s.present = true
	}
	return done
}

// hasAdded reports whether each line that the hunk adds is somewhere in the target.
func (m *merger) hasAdded(h *change.Hunk) bool {
	return !slices.ContainsFunc(h.Changes, func(edit text.Edit) bool {
		return slices.ContainsFunc(h.After.Keys(edit.New), func(key string) bool { return key != "" && len(m.target.Find(key)) == 0 })
	})
}

// usable returns s if changes can be merged there, and otherwise nil.
func (s *site) usable() *site {
	if s == nil || s.present || s.rival != unpaired {
		return nil
	}
	return s
}

func (s *site) overlaps(other *site) bool { return s.extent.Overlaps(other.extent) }

// exactly returns the places nearest to line near that hold all of side.
func (m *merger) exactly(side *lang.File, near int) []*site {
	if side.Len() == 0 {
		return nil
	}
	rarest := 0
	for i := range side.Len() {
		if len(m.target.Find(side.Key(i))) < len(m.target.Find(side.Key(rarest))) {
			rarest = i
		}
	}
	var sites []*site
	places := m.target.Find(side.Key(rarest))
	above := sort.SearchInts(places, near+rarest)
	below := above - 1
	for probes := min(len(places), maxProbes); probes > 0 && len(sites) < maxPlaces; probes-- {
		var start int
		if below < 0 || above < len(places) && places[above]-near-rarest <= near+rarest-places[below] {
			start, above = places[above]-rarest, above+1
		} else {
			start, below = places[below]-rarest, below-1
		}
		if m.holds(side, start) {
			sites = append(sites, siteAt(side, start))
		}
	}
	return sites
}

// holds reports whether the target has side's lines from line start on.
func (m *merger) holds(side *lang.File, start int) bool {
	if start < 0 || start+side.Len() > m.target.Len() {
		return false
	}
	for i, line := range side.Lines {
		if line != m.target.Lines[start+i] && side.Key(i) != m.target.Key(start+i) {
			return false
		}
	}
	return true
}

func siteAt(side *lang.File, start int) *site {
	pairs := make([]int, side.Len())
	for i := range pairs {
		pairs[i] = start + i
	}
	extent := text.Span{Start: start, End: start + side.Len()}
	return &site{alignment: alignment{side, pairs}, extent: extent, fit: 100, rival: unpaired}
}

// roughly returns the places that hold much of side. The target may have up to
// room more lines there.
func (m *merger) roughly(side *lang.File, room int) []*site {
	sites := m.within(side, m.windows(side, slack+room))
	if fits := func(s *site) bool { return s.fit >= sureFit }; !slices.ContainsFunc(sites, fits) && side.Len() > 0 && side.Len()*m.target.Len() <= maxCellsUnanchored {
		return m.within(side, []text.Span{m.target.All()}) // which also finds a place where the lines are only alike
	}
	return sites
}

func (m *merger) within(side *lang.File, windows []text.Span) (sites []*site) {
	total := 0
	for i := range side.Len() {
		total += m.weight(side.Key(i))
	}
	for tries := 0; len(windows) > 0 && tries < maxWindows; tries++ {
		window := windows[0]
		windows = windows[1:]
		a := alignment{side, make([]int, side.Len())}
		fit := 100 * m.align(a, side.All(), window) / total
		extent, found := a.extent(side.All())
		if !found || fit < faintFit {
			continue
		}
		sites = append(sites, &site{alignment: a, extent: extent, fit: fit, rival: unpaired})
		if fit >= splitFit {
			windows = append(windows, text.Span{Start: window.Start, End: extent.Start}, text.Span{Start: extent.End, End: window.End})
		}
	}
	return sites
}

// windows returns the stretches of the target around side's telling lines,
// those with the rarest lines first.
func (m *merger) windows(side *lang.File, margin int) []text.Span {
	type window struct {
		text.Span
		votes int
	}
	var found, joined []window
	for i := range side.Len() {
		if places := m.target.Find(side.Key(i)); len(places) <= maxAnchor && text.IsTelling(side.Key(i)) {
			for _, j := range places {
				span := text.Span{Start: max(j-i-margin, 0), End: min(j-i+side.Len()+margin, m.target.Len())}
				found = append(found, window{span, maxAnchor / len(places)})
			}
		}
	}
	slices.SortFunc(found, func(a, b window) int { return a.Start - b.Start })
	for _, w := range found {
		if n := len(joined); n > 0 && w.Start < joined[n-1].End {
			joined[n-1].End, joined[n-1].votes = max(joined[n-1].End, w.End), joined[n-1].votes+w.votes
		} else {
			joined = append(joined, w)
		}
	}
	slices.SortStableFunc(joined, func(a, b window) int { return b.votes - a.votes })
	spans := make([]text.Span, len(joined))
	for i, w := range joined {
		spans[i] = w.Span
	}
	return spans
}
