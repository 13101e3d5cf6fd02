package rules

import (
	"slices"

	"backport/internal/lang"
)

// A Warn asks for a look at added code that is unlikely to work on the target.
type Warn struct {
	Common
	Pattern
	Examples        []string // must be matched
	Counterexamples []string // must not
}

// Kind returns "warn".
func (*Warn) Kind() string { return "warn" }

func (w *Warn) check() *keyError { return w.Pattern.check(w.language()) }

// A Hit is one match of a rule.
type Hit struct {
	Rule, Why      string
	Line           int      // the first added line of the match in Input.Text, from 0
	Before, After  string   // the matched text and what stands there now; equal if nothing changed
	Look           bool     // a person should look at it
	Required       bool     // Before cannot build on the target
	Imports        []string // import or include lines that After needs, for the caller to insert
	DroppedComment string   // comments of Before that After lacks
}

// Warnings returns the matches of warn rules that touch added lines, by line.
func (s *Set) Warnings(in Input) []Hit {
	var d *document
	var hits []Hit
	for _, warn := range s.Warns {
		if !warn.Covers(in.Path) {
			continue
		}
		if d == nil {
			d = newDocument(in, lang.Of(in.Path))
		}
		hits = append(hits, d.warn(warn)...)
	}
	return byLine(hits)
}

func (d *document) warn(w *Warn) []Hit {
	s, matches, hits := d.find(&w.Common, &w.Pattern)
	var visit func([]match)
	visit = func(matches []match) {
		for _, m := range matches {
			if d.concerns(s, &w.Pattern, m) {
				hit := d.hit(&w.Common, s, m)
				hit.Look = true
				hits = append(hits, hit)
			}
			for _, hole := range m.holes {
				visit(hole.inner)
			}
		}
	}
	visit(matches)
	return hits
}

func byLine(hits []Hit) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int { return a.Line - b.Line })
	return hits
}
