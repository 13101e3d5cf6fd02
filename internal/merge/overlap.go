package merge

import (
	"fmt"
	"slices"

	"backport/internal/text"
)

// rejectOverlaps fails the hunks that claim the same lines, unless one of them
// fits clearly better.
func (m *merger) rejectOverlaps(results []Result) {
	sites := m.sites
	type claim struct {
		text.Span
		hunk int
	}
	var claims []claim
	for i, result := range results {
		for _, splice := range result.Splices {
			claims = append(claims, claim{splice.At, i})
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return slices.Compare([]int{a.Start, a.End}, []int{b.Start, b.End}) })
	score := func(i int) int {
		if sites[i] == nil {
			return 0
		}
		return sites[i].score
	}
	reject := func(loser, winner claim) {
		h, lead := m.Hunks[loser.hunk], score(winner.hunk)-score(loser.hunk)
		if lead >= clearLead {
			results[loser.hunk] = m.failure(h, nil, Absent, fmt.Sprintf("the only place like it is that of hunk %d", winner.hunk+1))
		} else if lead > -clearLead {
			results[loser.hunk] = m.failure(h, sites[loser.hunk], Ambiguous, fmt.Sprintf("hunk %d fits the same lines", winner.hunk+1))
		}
	}
	for k, first := range claims {
		for _, second := range claims[k+1:] {
			sameSite := sites[first.hunk] != nil && sites[second.hunk] != nil && sites[first.hunk].extent == sites[second.hunk].extent
			if !first.Overlaps(second.Span) && (first.Span != second.Span || first.hunk == second.hunk || !sameSite) {
				break
			}
			reject(first, second)
			reject(second, first)
		}
	}
}
