// Package rules describes how an older branch differs from upstream: where
// files moved, how added code must be rewritten, what may be dropped and what
// deserves a warning.
//
// Rules are written in TOML; docs/rules.md is the reference. [Load] joins the
// built-in files for a target with the user's into a [Set], which answers
// questions about paths and text. Rules never run commands or write files.
//
// Paths are relative to the tree's root and use slashes. Moves see upstream's
// path; every other rule sees the path in the target.
package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"backport/internal/text"
)

// A Span is a half-open range of lines, counted from 0.
type Span = text.Span

// A Source is a user's rule file. Name appears in messages.
type Source struct {
	Name string
	Data []byte
}

// A Tree is the source tree that rules may ask about.
type Tree interface {
	// Exists reports whether path is a file or a directory.
	Exists(path string) bool
	// Content returns the bytes of a file, or "" if it is absent.
	Content(path string) string
}

// A Set holds the rules for one target, each kind in the order in which it is
// tried. A set from [Load] is safe for concurrent use and must not be changed.
type Set struct {
	Target     string // "" for the general rules alone
	Moves      []*Move
	Rewrites   []*Rewrite
	Drops      []*Drop
	Warns      []*Warn
	Generated  []*Generated
	Lists      []*List
	Tests      []*Tests
	Classpaths []*Classpath
	Standards  []*Standard
	Exports    []*Exports
	Sections   []*Section

	disabled []string
}

// A Rule is a *Move, *Rewrite, *Drop, *Warn, *Generated, *List, *Tests,
// *Classpath, *Exports, *Section or *Standard.
type Rule interface {
	// Kind returns the name of the rule's TOML table, such as "move".
	Kind() string
	// Info returns what all kinds of rule have.
	Info() *Common
	// fields appends the rule's keys to list.
	fields(list []field) []field
}

// A checker is a rule with faults of its own kind to look for. Tests make these
// checks for built-in rules, so that they do not slow every start.
type checker interface{ check() *keyError }

// A preparer is a rule that must be readied for checking and for use.
type preparer interface{ prepare() *keyError }

// Common is the part that all kinds of rule have.
type Common struct {
	Name     string
	Why      string
	Files    []string // globs; none means every file
	Except   []string // globs
	Disabled bool     // only removes the earlier rule of this name

	File    string // where the rule was read
	Line    int
	Comment string // written above the rule by Format; not read back
}

// Info returns c.
func (c *Common) Info() *Common { return c }

// Covers reports whether the rule's files and except globs admit path.
func (c *Common) Covers(path string) bool {
	return (len(c.Files) == 0 || matchesAny(c.Files, path)) && !matchesAny(c.Except, path)
}

// matchesAny reports whether a glob matches file. A glob with a star and no
// slash matches the file's name in any directory.
func matchesAny(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		if !strings.Contains(glob, "/") && strings.Contains(glob, "*") {
			return doublestar.MatchUnvalidated(glob, path.Base(file))
		}
		return doublestar.MatchUnvalidated(glob, file)
	})
}

// An Example is an input and what a rule must make of it.
type Example struct {
	Before, After string
}

// When is the condition under which a [Drop] holds.
type When string

// The conditions.
const (
	AlreadyApplied When = "already-applied" // the target has the change
	FileAbsent     When = "file-absent"     // the target lacks the file
	ContextAbsent  When = "context-absent"  // the target lacks the code that a hunk changes
	Always         When = "always"
)

// A Drop allows a change to be left out.
type Drop struct {
	Common
	When     When
	Examples []string // paths that it must cover
}

// Generated describes a checked-in file that a tool makes from others.
type Generated struct {
	Common
	From    []string // globs of the inputs
	File    string   // the generated file; Common.File is the rule file
	Command string   // only ever printed
}

// A List names files that hold one entry per line and merge as a set.
type List struct{ Common }

// Tests names the files that are tests rather than source.
type Tests struct{ Common }

// A Classpath says where a tree keeps its Java classes, so that imports can be
// checked without a compiler.
type Classpath struct {
	Common
	Roots    []string // directories in which packages start; others are found by a search
	Packages []string // globs of the class names that must have a source file in the tree
	Built    []string // globs of those among them that the build generates
}

// Provides reports whether the tree must have a source file for a class.
func (c *Classpath) Provides(class string) bool {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, class) }
	return slices.ContainsFunc(c.Packages, matches) && !slices.ContainsFunc(c.Built, matches)
}

// Kind returns "classpath".
func (*Classpath) Kind() string { return "classpath" }

// Kind returns "drop".
func (*Drop) Kind() string { return "drop" }

// Kind returns "generated".
func (*Generated) Kind() string { return "generated" }

// Kind returns "list".
func (*List) Kind() string { return "list" }

// Kind returns "tests".
func (*Tests) Kind() string { return "tests" }

// All returns every rule of the set, kind by kind.
func (s *Set) All() []Rule {
	return slices.Concat(asRules(s.Moves), asRules(s.Rewrites), asRules(s.Drops), asRules(s.Warns),
		asRules(s.Generated), asRules(s.Lists), asRules(s.Tests), asRules(s.Classpaths), asRules(s.Exports), asRules(s.Sections), asRules(s.Standards))
}

func asRules[R Rule](list []R) []Rule {
	all := make([]Rule, len(list))
	for i, rule := range list {
		all[i] = rule
	}
	return all
}

// DropFor returns the first rule that drops a change to path under exactly
// this condition, or nil.
func (s *Set) DropFor(path string, when When) *Drop {
	for _, drop := range s.Drops {
		if drop.When == when && drop.Covers(path) {
			return drop
		}
	}
	return nil
}

// GeneratedFrom returns the rules for the files that are generated from path.
func (s *Set) GeneratedFrom(path string) []*Generated {
	var found []*Generated
	for _, generated := range s.Generated {
		if path != generated.File && matchesAny(generated.From, path) && generated.Covers(path) {
			found = append(found, generated)
		}
	}
	return found
}

// GeneratedFile returns the rule by which path is itself generated, or nil.
func (s *Set) GeneratedFile(path string) *Generated {
	for _, generated := range s.Generated {
		if generated.File == path {
			return generated
		}
	}
	return nil
}

// IsList reports whether path holds one entry per line, to be merged as a set.
func (s *Set) IsList(path string) bool {
	return slices.ContainsFunc(s.Lists, func(list *List) bool { return list.Covers(path) })
}

// IsTest reports whether path is a test rather than source.
func (s *Set) IsTest(path string) bool {
	return slices.ContainsFunc(s.Tests, func(tests *Tests) bool { return tests.Covers(path) })
}
