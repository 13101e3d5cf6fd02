// Package precedent learns, from lines that upstream and the target both have,
// how the target spells upstream's names and calls. It only observes: whether a
// spelling should be followed is for its callers to judge.
package precedent

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// A Spelling is the target's way to write the start of one of upstream's
// dotted names: "log" for "logger", or nothing for a qualifier that it leaves
// out. A From that starts with a dot is a member of any receiver.
type Spelling struct {
	From, To string
	Example
	disputed bool
}

// An Example says how often the target shows a precedent, and where first.
type Example struct {
	Seen int
	Path string
	Line int
}

// A Set holds precedents. The zero value has none.
type Set struct {
	names map[string]*Spelling
	calls map[callKey]*Call
}

// Observe compares upstream's line i with the target's line j, which stand for
// each other. Words in strings and comments are not names.
func (s *Set) Observe(upstream *lang.File, i int, target *lang.File, j int) {
	if !target.IsCode() || !upstream.HasCode(i) || !target.HasCode(j) || target.ImportOf(target.Lines[j]) != "" {
		return
	}
	theirs, ours := Units(upstream, text.One(i)), Units(target, text.One(j))
	example := Example{Path: target.Path, Line: j}
	s.observeCalls(theirs, ours, target, example)
	for _, pair := range Replaced(theirs, ours) {
		from, to := pair[0].Names, pair[1].Names
		for len(from) > 1 && len(to) > 0 && from[len(from)-1] == to[len(to)-1] {
			from, to = from[:len(from)-1], to[:len(to)-1]
		}
		s.note(strings.Join(from, "."), pair[1].Prefix(len(to)), example)
		if n := len(from); n > 1 && n == len(to) && slices.Equal(from[:n-1], to[:n-1]) {
			s.note("."+from[n-1], "."+to[n-1], example)
		}
	}
}

func (s *Set) note(from, to string, example Example) {
	if s.names == nil {
		s.names = map[string]*Spelling{}
	}
	if s.names[from] == nil {
		s.names[from] = &Spelling{From: from, To: to, Example: example}
	}
	known := s.names[from]
	known.Seen, known.disputed = known.Seen+1, known.disputed || known.To != to
}

// Settle forgets what the target does not do throughout: a spelling that its
// lines disagree on, one whose upstream form it uses too, and one whose own
// form upstream uses too, for then they are two things.
func (s *Set) Settle(upstream []*lang.File, target *lang.File) {
	if len(s.names) == 0 {
		return
	}
	froms, tos := map[string]bool{}, map[string]bool{}
	last := func(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
	for from, spelling := range s.names {
		froms[last(from)], tos[last(dotted(spelling.To))] = true, true
	}
	theirs, ours := usedNames(tos, upstream...), usedNames(froms, target)
	maps.DeleteFunc(s.names, func(from string, spelling *Spelling) bool {
		return spelling.disputed || ours[from] || spelling.To != "" && theirs[dotted(spelling.To)]
	})
}

var selectors = strings.NewReplacer("->", ".", "::", ".")

func dotted(name string) string { return selectors.Replace(name) }

// usedNames returns each start of a dotted name in some files, and each member,
// on the lines that have one of some words.
func usedNames(words map[string]bool, files ...*lang.File) map[string]bool {
	used := map[string]bool{}
	for _, f := range files {
		done := -1
		for _, token := range f.Code() {
			if token.Kind != lang.Word || token.Line == done || !words[token.Text] {
				continue
			}
			done = token.Line
			for _, unit := range Units(f, text.One(done)) {
				for n, name := range unit.Names {
					if n > 0 || unit.Selected {
						used["."+name] = true
					}
					if !unit.Selected {
						used[strings.Join(unit.Names[:n+1], ".")] = true
					}
				}
			}
		}
	}
	return used
}

// Add takes over the precedents of another file that s has no view on.
func (s *Set) Add(other *Set) {
	s.names, s.calls = joined(s.names, other.names), joined(s.calls, other.calls)
}

func joined[K comparable, V *Spelling | *Call](first, second map[K]V) map[K]V {
	if first == nil {
		first = map[K]V{}
	}
	for key, value := range second {
		if first[key] == nil {
			first[key] = value
		}
	}
	return first
}

// Sets is several sets, of which the first that has a view decides.
type Sets []*Set

// For is [Set.For].
func (sets Sets) For(unit Unit, at int) (spelling *Spelling, bytes text.Span, ok bool) {
	for i := 0; i < len(sets) && !ok; i++ {
		spelling, bytes, ok = sets[i].For(unit, at)
	}
	return spelling, bytes, ok
}

// IsEmpty reports whether no name is spelled otherwise.
func (s *Set) IsEmpty() bool { return len(s.names) == 0 }

// For returns the spelling that covers most of a dotted name and includes its
// element at, with the bytes of the file that it replaces.
func (s *Set) For(unit Unit, at int) (*Spelling, text.Span, bool) {
	for n := len(unit.Names); n > at && !unit.Selected; n-- {
		if spelling := s.names[strings.Join(unit.Names[:n], ".")]; spelling != nil && (spelling.To != "" || n < len(unit.Names)) {
			bytes := text.Span{Start: unit.Tokens[0].Start, End: unit.Tokens[2*n-2].End()}
			if spelling.To == "" {
				bytes.End = unit.Tokens[2*n].Start
			}
			return spelling, bytes, true
		}
	}
	spelling, name := s.names["."+unit.Names[at]], unit.Tokens[2*at]
	return spelling, text.Span{Start: name.Start, End: name.End()}, spelling != nil && (at > 0 || unit.Selected)
}

// Text returns what stands in place of the bytes that [Set.For] gives.
func (s *Spelling) Text() string { return strings.TrimPrefix(s.To, ".") }

// Respell returns lines as the target would spell them, were every precedent followed.
func (s *Set) Respell(language *lang.Profile, lines []string) []string {
	if s.IsEmpty() {
		return lines
	}
	f, done := language.Fragment(lines), 0
	var spelled strings.Builder
	for _, unit := range Units(f, f.All()) {
		for at := range unit.Names {
			if spelling, bytes, ok := s.For(unit, at); ok && bytes.Start >= done {
				spelled.WriteString(f.Text[done:bytes.Start] + spelling.Text())
				done = bytes.End
			}
		}
	}
	return text.Lines(spelled.String() + cmp.Or(f.Text, strings.Join(lines, ""))[done:])
}
