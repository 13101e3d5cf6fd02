package precedent

import (
	"slices"

	"backport/internal/lang"
	"backport/internal/text"
)

// Versions is one file as upstream has it and as the target does.
type Versions struct{ Upstream, Target *lang.File }

// maxRivals bounds the target's lines among which the version of one line is sought.
const maxRivals = 60

// OfName returns what some files show of how the target writes one name.
func OfName(name string, files []Versions) *Set {
	s := &Set{}
	for _, v := range files {
		for _, edit := range text.Diff(v.Upstream.Keys(v.Upstream.All()), v.Target.Keys(v.Target.All())) {
			for i := edit.Old.Start; i < edit.Old.End && edit.New.Len() <= maxRivals; i++ {
				if !text.HasWord(v.Upstream.Lines[i], name) {
					continue
				}
				if j := v.likest(i, edit.New); j >= 0 {
					s.Observe(v.Upstream, i, v.Target, j)
					s.observeAlone(name, v, i, j)
				}
			}
		}
	}
	for _, v := range files {
		s.Settle([]*lang.File{v.Upstream}, v.Target)
	}
	return s
}

// likest returns the target's line in a span that is a version of upstream's line i, or -1.
func (v Versions) likest(i int, span text.Span) int {
	best, most := -1, lang.Alike-1
	for j := span.Start; j < span.End; j++ {
		if likeness := v.Upstream.Bag(i).Likeness(v.Target.Bag(j)); likeness > most {
			best, most = j, likeness
		}
	}
	return best
}

// observeAlone notes what stands for a name that ends a dotted one, whatever
// qualifies either, since another file may qualify it otherwise.
func (s *Set) observeAlone(name string, v Versions, i, j int) {
	for _, pair := range Replaced(Units(v.Upstream, text.One(i)), Units(v.Target, text.One(j))) {
		from, to := pair[0].Names, pair[1].Names
		last := to[len(to)-1]
		if from[len(from)-1] != name || slices.Contains(from, last) || len(from) == 1 || slices.Equal(from[:len(from)-1], to[:len(to)-1]) {
			continue
		}
		s.note(name, last, Example{Path: v.Target.Path, Line: j})
		s.note("."+name, "."+last, Example{Path: v.Target.Path, Line: j})
	}
}
