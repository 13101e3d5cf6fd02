package learn

import (
	"cmp"
	"fmt"
	"path"

	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/replay"
	"backport/rules"
)

// A wording is a phrase in a part of the tree, and what replaces it.
type wording struct {
	phrase
	replace   string
	dir       string // "" for the whole tree
	extension string // "" for all in which it was seen
}

// A usage gathers where wordings were seen.
type usage struct {
	tally[wording]
	extensions map[wording][]string // as first seen
}

// note records a wording in one file: for the whole tree, for that kind of file
// and for its part of the tree, since one part's idiom may be wrong in another.
func (u *usage) note(w wording, name string, s *sample) (noted []wording) {
	extension, elements := strings.TrimPrefix(path.Ext(name), "."), strings.Split(name, "/")
	part := path.Join(elements[:min(len(elements)-1, 2)]...)
	if extension == "" || strings.ContainsAny(extension+part, `*?[]{},\`) {
		return nil
	}
	if u.extensions == nil {
		u.extensions = map[wording][]string{}
	}
	for _, narrowing := range slices.Compact([][2]string{{"", ""}, {part, ""}, {"", extension}}) {
		w.dir, w.extension = narrowing[0], narrowing[1]
		if u.add(w, s); !slices.Contains(u.extensions[w], extension) {
			u.extensions[w] = append(u.extensions[w], extension)
		}
		noted = append(noted, w)
	}
	return noted
}

// ranked puts a literal before holes that nothing varies in, and among the
// parts of the tree the whole first.
func (u *usage) ranked(excused func(wording) bool) []wording {
	ranked := u.tally.ranked(func(w wording) int {
		if holes().MatchString(w.match) {
			return -min(len(w.dir), 1)
		}
		return 2*len(w.match) - min(len(w.dir), 1)
	}, excused)
	return slices.DeleteFunc(ranked, func(w wording) bool {
		return w.extension != "" && len(u.extensions[wording{phrase: w.phrase, replace: w.replace}]) == 1 // no narrower
	})
}

// common returns the name and the files of a wording's rule.
func (u *usage) common(w wording, name, why string) rules.Common {
	glob := "*." + u.extensions[w][0]
	if len(u.extensions[w]) > 1 {
		glob = "*.{" + strings.Join(u.extensions[w], ",") + "}"
	}
	if w.in != rules.InCode {
		name += " in " + string(w.in) + "s"
	}
	if w.extension != "" {
		name += " in " + glob
	}
	if w.dir != "" {
		glob, name = w.dir+"/**/"+glob, name+" under "+w.dir
	}
	return rules.Common{Name: name, Why: why, Files: []string{glob}}
}

// example sets text in a wording's scope, in the language of its rule.
func (u *usage) example(w wording, s string) string {
	return example(s, w.in, lang.Of("example."+u.extensions[w][0]))
}

func (w wording) pattern() rules.Pattern {
	if w.in == rules.InCode {
		return rules.Pattern{Match: w.match}
	}
	return rules.Pattern{Match: w.match, In: w.in}
}

// proposeRewrites proposes the changes that the maintainers made to a good
// share of the lines that called for them.
func proposeRewrites(samples []*sample) []*candidate {
	var u usage
	first, imports := map[wording]change{}, map[wording][]string{}
	for _, s := range samples {
		for _, f := range s.files {
			for _, c := range f.changes {
				for _, w := range u.note(wording{phrase: c.phrase, replace: c.replace}, f.targets[0], s) {
					if _, seen := first[w]; !seen {
						first[w] = c
					}
					if imports[w] == nil {
						imports[w] = c.imports
					}
				}
			}
		}
	}
	index := newWordIndex(samples)
	var candidates []*candidate
	kin := func(w wording) int { w.in = rules.InCode; return len(u.seen[w]) }
	for _, w := range u.ranked(func(w wording) bool { return kin(w) >= wellSeen }) {
		name := fmt.Sprintf("%s -> %s", w.match, cmp.Or(w.replace, "nothing"))
		rewrite := &rules.Rewrite{Common: u.common(w, name, "past backports made this change"), Pattern: w.pattern(), Replace: w.replace, Imports: imports[w]}
		rewrite.Examples = []rules.Example{{Before: u.example(w, first[w].before), After: u.example(w, first[w].after)}}
		if showing, adders := index.find(w.match, &rewrite.Common); max(len(u.seen[w]), kin(w))*odds >= adders {
			affects := func(s *sample, p place) bool { return showing[&s.files[p.file]] }
			helps := func(s *sample, p place) bool {
				return affects(s, p) && (p.wrong || p.rejected || p.warned) && !p.isRewritten(first[w].before)
			}
			candidates = append(candidates, &candidate{rewrite, u.seen[w], kin(w), affects, helps})
		}
	}
	return candidates
}

// proposeWarnings proposes the names that the maintainers mostly did without.
func proposeWarnings(samples []*sample) []*candidate {
	var u usage
	for _, s := range samples {
		for _, f := range s.files {
			for _, p := range f.shunned {
				u.note(wording{phrase: p}, f.targets[0], s)
			}
		}
	}
	index := newWordIndex(samples)
	var candidates []*candidate
	for _, w := range u.ranked(nil) {
		warn := &rules.Warn{Common: u.common(w, w.match, "past backports mostly did without this"), Pattern: w.pattern(), Examples: []string{u.example(w, w.match)}}
		if showing, adders := index.find(w.match, &warn.Common); 2*len(u.seen[w]) > adders {
			affects := func(s *sample, p place) bool {
				return showing[&s.files[p.file]] && (s.state.outcome == replay.Right || s.state.outcome == replay.Differs)
			}
			helps := func(s *sample, p place) bool { return affects(s, p) && p.wrong }
			candidates = append(candidates, &candidate{rule: warn, seen: u.seen[w], affects: affects, helps: helps})
		}
	}
	return candidates
}
