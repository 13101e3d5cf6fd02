package merge

import (
	"fmt"
	"slices"
)

// choose picks one of each hunk's choices. Places that keep the hunks in order
// win; among equals the line number decides, if it clearly can.
func (m *merger) choose(choices [][]*site) []*site {
	totals := m.totalsInOrder(choices)
	sites := make([]*site, len(choices))
	var undecided []int
	for i, options := range choices {
		best := 0
		for _, s := range options {
			best = max(best, totals[s])
		}
		choices[i] = slices.DeleteFunc(options, func(s *site) bool { return totals[s] <= best-clearLead })
		if len(choices[i]) == 1 {
			sites[i] = choices[i][0]
		} else if len(choices[i]) > 1 {
			undecided = append(undecided, i)
		}
	}
	for _, i := range undecided {
		sites[i] = m.nearest(i, choices[i], sites)
	}
	for i, s := range sites {
		if s == nil || s.doubt != "" || len(s.twins) == 0 {
			continue
		}
		distance := m.distanceFor(i, sites)
		for _, twin := range s.twins {
			taken := slices.ContainsFunc(sites[max(i-maxPlaces, 0):min(i+maxPlaces, len(sites))], func(other *site) bool { return other != nil && other.overlaps(twin) })
			if !taken && clearlyNearer(distance(twin), distance(s)) {
				s.doubt = fmt.Sprintf("similar code at the target's line %d is nearer to the hunk's line number", twin.extent.Start+1)
			}
		}
	}
	return sites
}

// nearest picks the place that lies where the neighbouring hunks predict. If
// another is about as near, the site that it returns has a rival.
func (m *merger) nearest(i int, options, sites []*site) *site {
	distance := m.distanceFor(i, sites)
	slices.SortStableFunc(options, func(a, b *site) int { return distance(a) - distance(b) })
	first, second := options[0], options[1]
	near, far := distance(first), distance(second)
	switch {
	case !slices.ContainsFunc(options, func(s *site) bool { return !s.present }):
	case near == 0 && far > 0 && first.fit >= second.fit:
	case clearlyNearer(near, far):
		first.doubt = fmt.Sprintf("the hunk also fits at line %d; this place is nearer to its line number", second.extent.Start+1)
	default:
		first.rival = second.extent.Start
	}
	return first
}

// distanceFor returns how far a place is from where the neighbouring hunks, or
// else its own line number, predict hunk i.
func (m *merger) distanceFor(i int, sites []*site) func(*site) int {
	var expected []int
	for _, step := range []int{-1, 1} {
		for n := i + step; n >= 0 && n < len(sites) && abs(n-i) <= maxPlaces; n += step {
			if s := sites[n]; s != nil && s.rival == unpaired {
				expected = append(expected, m.Hunks[i].OldIndex()+m.shiftAt(n, s, step < 0))
				break
			}
		}
	}
	if len(expected) == 0 || i == 0 {
		expected = append(expected, m.Hunks[i].OldIndex())
	}
	return func(s *site) int {
		least := m.target.Len()
		for _, line := range expected {
			least = min(least, abs(s.start()-line))
		}
		return least
	}
}

// A distance tells against another if it is so many times as long, and some more.
const (
	fartherTimes = 4
	fartherLines = 8 // any file drifts by a few lines
)

// clearlyNearer reports whether one distance tells against another.
func clearlyNearer(near, far int) bool { return far > fartherTimes*near+fartherLines }

// shiftAt returns how far the target's lines lie from upstream's old ones just
// after hunk n, or just before it.
func (m *merger) shiftAt(n int, s *site, after bool) int {
	h := m.Hunks[n]
	shift := s.start() - h.OldIndex()
	if after && s.present {
		shift += h.After.Len() - h.Before.Len()
	}
	return shift
}

// start returns the target's line for the first line of the hunk.
func (s *site) start() int {
	for i, j := range s.pairs {
		if j != unpaired && i >= s.lead {
			return j - (i - s.lead)
		}
	}
	return s.extent.Start
}

// totalsInOrder returns, for each place, the best total score of any way to
// place hunks in their order that includes it.
func (m *merger) totalsInOrder(choices [][]*site) map[*site]int {
	totals := map[*site]int{}
	lines := m.target.Len() + 1
	sweep := func(hunks func(yield func(int, []*site) bool), position func(*site) int) {
		best := make(prefixMax, lines+1)
		for _, options := range hunks {
			sums := make([]int, len(options))
			for k, s := range options {
				sums[k] = best.before(position(s))
				totals[s] += sums[k]
			}
			for k, s := range options {
				best.raise(position(s), sums[k]+max(s.score, 1))
			}
		}
	}
	middle := func(s *site) int { return (s.extent.Start + s.extent.End) / 2 }
	sweep(slices.All(choices), middle)
	sweep(slices.Backward(choices), func(s *site) int { return lines - 1 - middle(s) })
	for s := range totals {
		totals[s] += max(s.score, 1)
	}
	return totals
}

// A prefixMax is a Fenwick tree of the greatest value before each position.
type prefixMax []int

func (p prefixMax) raise(position, value int) {
	for i := position + 1; i < len(p); i += i & -i {
		p[i] = max(p[i], value)
	}
}

func (p prefixMax) before(position int) (value int) {
	for i := position; i > 0; i -= i & -i {
		value = max(value, p[i])
	}
	return value
}

func abs(n int) int { return max(n, -n) }
