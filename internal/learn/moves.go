package learn

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"backport/internal/text"
	"backport/rules"
)

// The holes of a learned move.
const (
	restHole    = ":[rest]"
	dirHole     = ":[[dir]]"
	dirHoleUsed = ":[dir]"
)

// A route is a move's pattern and its destinations, one on each line.
type route struct{ from, to string }

// proposeMoves generalises each change that the maintainers made at another
// path than upstream's, or at several.
func proposeMoves(samples []*sample) []*candidate {
	var routes tally[route]
	examples := map[route]rules.Example{}
	fillings := map[route][]string{} // what a route's dirHole stood for
	for _, s := range samples {
		for _, f := range s.files {
			if len(f.targets) == 0 || slices.Equal(f.targets, []string{f.source}) {
				continue
			}
			for r, dir := range routesOf(f.source, f.targets) {
				if routes.add(r, s); examples[r].Before == "" {
					examples[r] = rules.Example{Before: f.source, After: f.targets[len(f.targets)-1]}
				}
				if choice := regexp.QuoteMeta(dir); dir != "" && !slices.Contains(fillings[r], choice) {
					fillings[r] = append(fillings[r], choice)
				}
			}
		}
	}
	var candidates []*candidate
	for _, r := range routes.ranked(func(r route) int { return len(literalPart(r.from)) }, nil) {
		if len(fillings[r]) == 1 {
			continue
		}
		move := &rules.Move{From: r.from, To: strings.Split(r.to, "\n"), Examples: []rules.Example{examples[r]}}
		move.Name = move.From + " -> " + strings.Join(move.To, ", ")
		if n := len(fillings[r]); 0 < n && n < wellSeen && !strings.Contains(r.to, dirHoleUsed) {
			// Two platforms that share a directory say nothing of a third.
			move.Where = map[string]string{"dir": strings.Join(slices.Sorted(slices.Values(fillings[r])), "|")}
		}
		if alone, err := setOf(move); err == nil {
			candidates = append(candidates, moveCandidate(move, alone, routes.seen[r]))
		}
	}
	return candidates
}

// setOf returns a set in which a move is the only one.
func setOf(move *rules.Move) (*rules.Set, error) {
	data, err := rules.Format("", move)
	if err != nil {
		return nil, err
	}
	return rules.Load("", rules.Source{Data: data})
}

// routesOf yields the routes that take source to the targets: for the file
// alone, for each directory above it that moved whole, and for those with any
// one element as a hole. With each comes the element that the hole stands for.
func routesOf(source string, targets []string) iter.Seq2[route, string] {
	shared := strings.Count(source, "/")
	for _, target := range targets {
		shared = min(shared, text.SharedSuffix(source, target))
	}
	// prefix cuts n elements off a path, and makes a hole of the element dir.
	prefix := func(name string, n int, dir, hole string) string {
		elements := strings.Split(name, "/")
		elements = elements[:len(elements)-n]
		if i := slices.Index(elements, dir); i >= 0 {
			elements[i] = hole
		}
		return path.Join(append(elements, restHole)...)
	}
	return func(yield func(route, string) bool) {
		if shared == 0 {
			yield(route{source, strings.Join(targets, "\n")}, "")
		}
		for n := 1; n <= shared; n++ {
			dirs := strings.Split(source, "/")
			dirs[0] = "" // the first element is never a hole, so it stands for none
			for _, dir := range dirs[:len(dirs)-n] {
				to := make([]string, len(targets))
				for i, target := range targets {
					to[i] = prefix(target, n, dir, dirHoleUsed)
				}
				from := prefix(source, n, dir, dirHole)
				isIdle := strings.HasSuffix(from, dirHole+"/"+restHole) && strings.HasSuffix(to[0], dirHoleUsed+"/"+restHole)
				if !isIdle && !yield(route{from, strings.Join(to, "\n")}, dir) {
					return
				}
			}
		}
	}
}

func literalPart(pattern string) string {
	return strings.NewReplacer(restHole, "", dirHole+"/", "").Replace(pattern)
}

// narrowness grows as a move fits fewer paths.
func narrowness(move *rules.Move) int { return len(literalPart(move.From)) }

// moveCandidate tries a move, which alone holds, where it would send a file
// somewhere new or settle a doubt.
func moveCandidate(move *rules.Move, alone *rules.Set, seen []*sample) *candidate {
	news := func(s *sample, p place) (paths []string) {
		for _, destination := range alone.Destinations(s.files[p.file].source) {
			for _, to := range destination.Paths {
				isThere := slices.ContainsFunc(s.state.places, func(q place) bool { return q.file == p.file && q.path == to && !q.doubtful })
				if !isThere && (s.files[p.file].isNew || s.has(to)) {
					paths = append(paths, to)
				}
			}
		}
		return paths
	}
	return &candidate{
		rule: move, seen: seen,
		affects: func(s *sample, p place) bool { return len(news(s, p)) > 0 },
		helps: func(s *sample, p place) bool {
			return slices.ContainsFunc(news(s, p), func(to string) bool { return slices.Contains(s.files[p.file].targets, to) })
		},
	}
}
