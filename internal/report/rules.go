package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"backport/rules"
)

// A RuleEntry is one rule as rules list shows it.
type RuleEntry struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Does   string `json:"does"`
	Why    string `json:"why,omitempty"`
	Source string `json:"source"`
}

// RuleEntries describes each rule of a set.
func RuleEntries(set *rules.Set) []RuleEntry {
	entries := []RuleEntry{}
	for _, rule := range set.All() {
		info := rule.Info()
		does := strings.Join(info.Files, ", ")
		switch rule := rule.(type) {
		case *rules.Move:
			does = rule.From + " -> " + strings.Join(rule.To, ", ")
		case *rules.Rewrite:
			does = rule.Match + " -> " + cmp.Or(rule.Replace, "(nothing)")
		case *rules.Warn:
			does = rule.Match
		case *rules.Drop:
			does = strings.TrimSuffix(fmt.Sprintf("%s: %s", rule.When, does), ": ")
		case *rules.Classpath:
			does = strings.Join(slices.Concat(rule.Roots, rule.Packages), ", ")
		case *rules.Standard:
			does += ": " + rule.Language
		case *rules.Exports:
			does = rule.Prefix + "* in " + strings.Join(rule.Lists, ", ")
		case *rules.Section:
			does += " -> " + rule.In
		case *rules.Generated:
			does = rule.File + ", by " + rule.Command
		}
		entries = append(entries, RuleEntry{rule.Kind(), info.Name, strings.Join(strings.Fields(does), " "), info.Why, location(info.File, info.Line)})
	}
	return entries
}

// Rules lists a set's rules.
func (t *Terminal) Rules(set *rules.Set) {
	entries := RuleEntries(set)
	for _, entry := range entries {
		t.Line("%s %s  %s", styled{cyan, fmt.Sprintf("%-9s", entry.Kind)}, styled{bold, entry.Name}, styled{faint, entry.Source})
		for _, line := range []string{entry.Does, entry.Why} {
			if line != "" {
				t.Line("          %s", line)
			}
		}
	}
	t.Line("%s for target %s. Built-in targets: %s.", count(len(entries), "rule"), cmp.Or(set.Target, "none"), strings.Join(rules.Targets(), ", "))
}

// RuleTests prints the examples that failed, and a summary.
func (t *Terminal) RuleTests(set *rules.Set, failures []rules.Failure) {
	for _, failure := range failures {
		t.Line("%s  %s  %s", styled{red, "failed"}, styled{bold, location(failure.File, failure.Line)}, failure.Rule)
		for _, part := range [][2]string{{"given", failure.Input}, {"want ", failure.Want}, {"got  ", failure.Got}} {
			for line := range strings.SplitSeq(part[1], "\n") {
				t.Line("  %s  %s", styled{faint, part[0]}, line)
			}
		}
	}
	t.Line("%s for target %s, %d failed.", count(set.Examples(), "example"), cmp.Or(set.Target, "none"), len(failures))
}
