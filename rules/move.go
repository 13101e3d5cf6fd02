package rules

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Move says where the target keeps upstream's files. In From, :[x] takes any
// part of a path and :[[x]] a part with no slash.
type Move struct {
	Common
	From string
	To   []string // several paths or a glob send one file to many
	Constraints
	Examples []Example // a path, and one of the paths that the move gives

	holes    []hole
	literals []string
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
	if len(m.holes) > maxElements {
		return badKey("from", "from has more than %d holes", maxElements)
	}
	if slices.ContainsFunc(m.holes, func(h hole) bool { return h.form != anyForm && h.form != wordForm }) {
		return badKey("from", "from takes only the holes :[x] and :[[x]]")
	}
	if strings.Contains(m.From, "*") {
		return badKey("from", "from takes holes, not globs: write :[rest] for ** and :[[name]] for *")
	}
	m.literals = literals(m.From, m.holes)
	m.regexp = sync.OnceValue(func() *regexp.Regexp {
		expression := "(?s)^" + regexp.QuoteMeta(m.literals[0])
		for i, h := range m.holes {
			if h.form == wordForm {
				expression += "([^/]+?)"
			} else {
				expression += "(.+?)"
			}
			expression += regexp.QuoteMeta(m.literals[i+1])
		}
		return regexp.MustCompile(expression + "$")
	})
	if err := checkTemplates("to", m.holes, m.To...); err != nil {
		return err
	}
	return firstError(checkPaths("from", m.From), checkGlobs("to", m.To...), m.bind(m.holes))
}

// apply returns the paths that the move gives, or nil. None leaves the tree.
func (m *Move) apply(path string) []string {
	if !strings.HasPrefix(path, m.literals[0]) ||
		slices.ContainsFunc(m.literals, func(literal string) bool { return !strings.Contains(path, literal) }) {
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
