package rules

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxPathSize bounds a path pattern or a glob.
const maxPathSize = 4096

// A Move says where the target keeps upstream's files. In From, :[x] takes any
// part of a path, :[[x]] a part with no slash, and {a,b} either a or b.
type Move struct {
	Common
	From string
	To   []string // several paths or a glob send one file to many
	Constraints
	Examples []Example // a path, and one of the paths that the move gives

	holes    []hole
	literals []string // text that every matching path contains
	regexp   func() *regexp.Regexp
}

// Kind returns "move".
func (*Move) Kind() string { return "move" }

// A Destination is where one move sends a file.
type Destination struct {
	Rule  string
	Paths []string // one path, or several paths or globs for one file to many
}

// Destinations returns every move that matches upstream's path, best first:
// later-loaded files come first, and within a file the order is as written.
func (s *Set) Destinations(path string) []Destination {
	var found []Destination
	for _, move := range s.Moves {
		if paths := move.apply(path); paths != nil {
			found = append(found, Destination{move.Name, paths})
		}
	}
	return found
}

func (m *Move) prepare() *keyError {
	if m.Name == "" {
		m.Name = m.From + " -> " + strings.Join(m.To, ", ")
	}
	var err error
	if m.holes, err = findHoles(m.From); err != nil {
		return badKey("from", "from: %v", err)
	}
	if len(m.From) > maxPathSize {
		return badKey("from", "from is longer than %d bytes", maxPathSize)
	}
	if slices.ContainsFunc(m.holes, func(h hole) bool { return h.form != anyForm && h.form != wordForm }) {
		return badKey("from", "from takes only the holes :[x] and :[[x]]")
	}
	if strings.Contains(m.From, "*") {
		return badKey("from", "from takes holes, not globs: write :[rest] for ** and :[[name]] for *")
	}
	expression := "(?s)^"
	m.literals = nil
	for i, literal := range literals(m.From, m.holes) {
		for literal != "" {
			plain, rest, opened := strings.Cut(literal, "{")
			choices, rest, closed := strings.Cut(rest, "}")
			if opened != closed || strings.Contains(plain, "}") || strings.Contains(choices, "{") {
				return badKey("from", "from has unbalanced braces; a choice such as {a,b} holds no hole and no other choice")
			}
			m.literals, literal = append(m.literals, plain), rest
			expression += regexp.QuoteMeta(plain) + "(?:" + strings.ReplaceAll(regexp.QuoteMeta(choices), ",", "|") + ")"
		}
		if i < len(m.holes) {
			expression += map[form]string{anyForm: "(.+?)", wordForm: "([^/]+?)"}[m.holes[i].form]
		}
	}
	m.regexp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression + "$") })
	if err := checkTemplates("to", m.holes, m.To...); err != nil {
		return err
	}
	return firstError(checkPaths("from", m.From), checkGlobs("to", m.To...), m.bind(m.holes))
}

// apply returns the paths that the move gives, or nil. None leaves the tree.
func (m *Move) apply(path string) []string {
	if slices.ContainsFunc(m.literals, func(literal string) bool { return !strings.Contains(path, literal) }) {
		return nil
	}
	groups := m.regexp().FindStringSubmatch(path)
	if groups == nil || !m.Covers(path) {
		return nil
	}
	values := map[string]string{}
	for i, h := range m.holes {
		value := groups[i+1]
		if earlier, seen := values[h.name]; seen && earlier != value && h.name != anonymous || !m.allow(h.name, value) {
			return nil
		}
		values[h.name] = value
	}
	paths := fillAll(m.To, values)
	if slices.ContainsFunc(paths, func(path string) bool { return !isInside(path) }) {
		return nil
	}
	return paths
}

// isInside reports whether path is clean, relative and below the root. Its
// bytes may be in any encoding.
func isInside(path string) bool {
	return path != "." && fs.ValidPath(strings.ToValidUTF8(path, "?"))
}
