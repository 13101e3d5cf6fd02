package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"backport/internal/note"
	"backport/internal/port"
)

// ruleCounts prints what each rule, search and quiet merge did.
func (t *Terminal) ruleCounts(plan *port.Plan) {
	type deed struct{ by, verb, noun string }
	counts, seen := map[deed]int{}, map[string]bool{}
	for _, r := range plan.Results {
		if r.Via != "" && !seen[r.Path] && r.Outcome != port.Dropped && (r.Outcome != port.Rejected || r.Conflict != nil) {
			seen[r.Path] = true
			counts[deed{r.Via, "placed", "file"}]++
		}
		if r.Rule != "" {
			counts[deed{r.Rule, "dropped", "change"}]++
		}
		for _, n := range slices.Concat(r.Notes, r.Warnings) {
			switch {
			case n.Kind == note.Rewrite:
				counts[deed{n.Rule, "rewrote", "place"}]++
			case n.Kind == note.Rule:
				counts[deed{n.Rule, "warned of", "place"}]++
			case n.Kind == note.Copyright && r.Outcome == port.Adapted:
				counts[deed{"copyright years", "merged in", "notice"}]++
			}
		}
	}
	deeds := slices.SortedFunc(maps.Keys(counts), func(a, b deed) int { return cmp.Compare(a.by+a.verb, b.by+b.verb) })
	for _, d := range deeds {
		t.Line("%s", styled{faint, fmt.Sprintf("%s: %s %s", d.by, d.verb, count(counts[d], d.noun))})
	}
}

func (t *Terminal) summary(p Port) {
	var parts []string
	for _, outcome := range []port.Outcome{port.Applied, port.Adapted, port.AlreadyApplied, port.Dropped, port.Rejected} {
		if n := p.Plan.Count(outcome); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, strings.ReplaceAll(string(outcome), "-", " ")))
		}
	}
	files := count(len(p.Plan.Changes), "file") + " changed"
	if len(p.Plan.Changes) == 0 {
		files = "nothing to change"
	} else if !p.Written {
		files = count(len(p.Plan.Changes), "file") + " would change"
	}
	if p.Plan.Target != "" {
		files += " in " + p.Plan.Target
	}
	if p.Detected {
		files += " (detected)"
	}
	verdict := styled{green, "Ported"}
	if looks := looks(p.Plan); p.Plan.Status() == port.HasReject {
		verdict = styled{red, "Not complete"}
	} else if looks > 0 {
		verdict = styled{yellow, "Ported, with " + count(looks, "place") + " to look at"}
	}
	if p.isPresent() && p.Plan.Status() == port.Clean {
		verdict.text = "Already there"
	}
	t.Line("%s: %s; %s.", verdict, cmp.Or(strings.Join(parts, ", "), "no hunks"), files)
}

func looks(plan *port.Plan) (n int) {
	for _, r := range plan.Results {
		n += len(r.Warnings)
	}
	return n
}
