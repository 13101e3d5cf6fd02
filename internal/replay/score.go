package replay

import (
	"maps"
	"slices"
	"strings"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/text"
	"backport/rules"
)

// A Row is what a score keeps of one replay.
type Row struct {
	Case
	Outcome   Outcome  `json:"outcome"`
	Files     int      `json:"files"`               // that the maintainers changed
	SameFiles int      `json:"same_files"`          // of those, the ones reproduced
	Different []string `json:"different,omitempty"` // the files that end otherwise
	Hits      []string `json:"hits,omitempty"`      // a rule's name, once for each file
	Misses    []string `json:"misses,omitempty"`
	Error     string   `json:"error,omitempty"`
}

// Score replays a case, and judges each rule that acted, file by file. A move
// hits if the maintainers changed that file, a drop if the file ends as theirs,
// a rewrite if they wrote the same, and a warning if the file ends otherwise.
func (s *Stage) Score(c Case, set *rules.Set) (Row, error) {
	v, err := s.Replay(set)
	if err != nil {
		return Row{}, err
	}
	row := Row{Case: c, Outcome: v.Outcome, Files: len(s.Touched), Different: slices.Sorted(maps.Keys(v.Distances))}
	for _, name := range s.Touched {
		if v.Distances[name] == 0 {
			row.SameFiles++
		}
	}
	type use struct{ rule, path string }
	missed := map[use]bool{}
	for _, r := range v.Plan.Results {
		agrees := v.Distances[r.Path] == 0
		judge := func(rule string, hit bool) { missed[use{rule, r.Path}] = missed[use{rule, r.Path}] || !hit }
		if r.Rule != "" {
			judge(r.Rule, agrees)
		}
		if isMove := slices.ContainsFunc(set.Moves, func(m *rules.Move) bool { return m.Name == r.Via }); isMove && s.placed(r) {
			judge(r.Via, agrees || slices.Contains(s.Touched, r.Path))
		}
		for _, n := range slices.Concat(r.Notes, r.Warnings) {
			switch n.Kind {
			case note.Rewrite:
				judge(n.Rule, agrees || slices.Contains(s.Touched, r.Path) && !s.Contradicts(r.Path, n))
			case note.Rule, note.Generated:
				judge(n.Rule, !agrees || n.Kind == note.Generated && len(v.Distances) > 0)
			}
		}
	}
	for u, miss := range missed {
		if miss {
			row.Misses = append(row.Misses, u.rule)
		} else {
			row.Hits = append(row.Hits, u.rule)
		}
	}
	slices.Sort(row.Hits)
	slices.Sort(row.Misses)
	return row, nil
}

// placed reports whether a result's path is more than a guess at an absent file.
func (s *Stage) placed(r port.Result) bool {
	return r.Outcome == port.Applied || r.Outcome == port.Adapted || slices.Contains(s.Touched, r.Path)
}

// Contradicts reports whether the maintainers' file reads otherwise than a
// rewrite left it. An absent file says nothing.
func (s *Stage) Contradicts(name string, rewrite port.Note) bool {
	file, _ := s.After.Read(name) // Replay has read it
	if file == nil {
		return false
	}
	if rewrite.Has == "" {
		return strings.Contains(text.Unspaced(file.Data), text.Unspaced(rewrite.Wants))
	}
	return !strings.Contains(text.Unspaced(file.Data), text.Unspaced(rewrite.Has))
}
