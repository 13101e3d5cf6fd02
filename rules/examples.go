package rules

import (
	"fmt"
	"slices"
	"strings"
)

// A Failure is an example that its rule does not bear out.
type Failure struct {
	Rule             string
	File             string // where the rule was read
	Line             int
	Input, Want, Got string
}

func (f Failure) String() string {
	return fmt.Sprintf("%s:%d: rule %q: %q gives %q, want %q", f.File, f.Line, f.Rule, f.Input, f.Got, f.Want)
}

// Test runs every rule's examples, each through its own rule alone. An example
// counts as added text in the language of the rule's files, from a release and
// in a tree for which the rule holds.
func (s *Set) Test() []Failure {
	var failures []Failure
	check := func(rule *Common, input, want, got string) {
		if got != want {
			failures = append(failures, Failure{rule.Name, rule.File, rule.Line, input, want, got})
		}
	}
	for _, move := range s.Moves {
		for _, example := range move.Examples {
			if paths := move.apply(example.Before); !slices.Contains(paths, example.After) {
				check(&move.Common, example.Before, example.After, strings.Join(paths, ", "))
			}
		}
	}
	for _, rewrite := range s.Rewrites {
		for _, example := range rewrite.Examples {
			d := exampleDocument(&rewrite.Common, example.Before)
			d.rewrite(rewrite)
			check(&rewrite.Common, example.Before, example.After, d.Text)
		}
	}
	for _, drop := range s.Drops {
		for _, example := range drop.Examples {
			if !drop.Covers(example) {
				check(&drop.Common, example, "covered", "not covered")
			}
		}
	}
	verdict := map[bool]string{true: "a warning", false: "no warning"}
	for _, warn := range s.Warns {
		for i, example := range slices.Concat(warn.Examples, warn.Counterexamples) {
			hits := exampleDocument(&warn.Common, example).warn(warn)
			check(&warn.Common, example, verdict[i < len(warn.Examples)], verdict[len(hits) > 0])
		}
	}
	return failures
}

// Examples returns the number of examples that [Set.Test] runs.
func (s *Set) Examples() int {
	count := 0
	for _, move := range s.Moves {
		count += len(move.Examples)
	}
	for _, rewrite := range s.Rewrites {
		count += len(rewrite.Examples)
	}
	for _, drop := range s.Drops {
		count += len(drop.Examples)
	}
	for _, warn := range s.Warns {
		count += len(warn.Examples) + len(warn.Counterexamples)
	}
	return count
}

func exampleDocument(rule *Common, source string) *document {
	d := newDocument(Input{Text: source, Added: []Span{{End: len(source)}}, From: maxRelease}, rule.language())
	d.assumeTree = true
	return d
}
