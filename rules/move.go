package rules

import (
	"io/fs"
	"slices"
	"strings"
)

// A Move says where the target keeps upstream's files. In From, :[x] takes any
// part of a path, :[[x]] a part with no slash, and {a,b} either a or b.
type Move struct {
	Common
	From string
	To   []string // several paths or a glob send one file to many
	Constraints
	Examples []Example // a path, and one of the paths that the move gives

	holes []hole
	steps []pathStep
}

// A pathStep is a hole, or else a choice of texts.
type pathStep struct {
	hole    *hole
	choices []string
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
	m.steps = make([]pathStep, 0, 2*len(m.holes)+3)
	for i, part := range literals(m.From, m.holes) {
		for part != "" {
			plain, rest, opened := strings.Cut(part, "{")
			choices, rest, closed := strings.Cut(rest, "}")
			if opened != closed || strings.Contains(plain, "}") || strings.Contains(choices, "{") {
				return badKey("from", "from has unbalanced braces; a choice such as {a,b} holds no hole and no other choice")
			}
			if plain != "" {
				m.steps = append(m.steps, pathStep{choices: []string{plain}})
			}
			if opened {
				m.steps = append(m.steps, pathStep{choices: strings.Split(choices, ",")})
			}
			part = rest
		}
		if i < len(m.holes) {
			m.steps = append(m.steps, pathStep{hole: &m.holes[i]})
		}
	}
	m.bind()
	return nil
}

func (m *Move) check() *keyError {
	if slices.ContainsFunc(m.holes, func(h hole) bool { return h.form != anyForm && h.form != wordForm }) {
		return badKey("from", "from takes only the holes :[x] and :[[x]]")
	}
	if strings.Contains(m.From, "*") {
		return badKey("from", "from takes holes, not globs: write :[rest] for ** and :[[name]] for *")
	}
	if err := firstError(checkPaths("from", m.From), checkTemplates("to", m.holes, m.To...)); err != nil {
		return err
	}
	return firstError(checkGlobs("to", m.To...), m.Constraints.check(m.holes))
}

// split returns what each step takes of path, or nil. Holes take as little as
// they can, and each place is tried once.
func (m *Move) split(path string) []string {
	var taken []string
	tried := map[[2]int]bool{}
	var from func(i, at int) bool
	take := func(i, at, end int) bool {
		if tried[[2]int{i, end}] || !from(i+1, end) {
			tried[[2]int{i, end}] = true
			return false
		}
		taken = append(taken, path[at:end])
		return true
	}
	from = func(i, at int) bool {
		if i == len(m.steps) {
			return at == len(path)
		}
		h := m.steps[i].hole
		if h == nil {
			return slices.ContainsFunc(m.steps[i].choices, func(choice string) bool {
				return strings.HasPrefix(path[at:], choice) && take(i, at, at+len(choice))
			})
		}
		if i == len(m.steps)-1 && h.form == anyForm {
			return at < len(path) && take(i, at, len(path))
		}
		for end := at + 1; end <= len(path) && !tried[[2]int{i, end}] && (h.form == anyForm || path[end-1] != '/'); end++ {
			if take(i, at, end) {
				return true
			}
		}
		return false
	}
	from(0, 0)
	slices.Reverse(taken)
	return taken
}

// apply returns the paths that the move gives, or nil. None leaves the tree.
func (m *Move) apply(path string) []string {
	taken := m.split(path)
	if taken == nil || !m.Covers(path) {
		return nil
	}
	values := map[string]string{}
	for i, step := range m.steps {
		if step.hole == nil || step.hole.name == anonymous {
			continue
		}
		if earlier, seen := values[step.hole.name]; seen && earlier != taken[i] || !m.allow(step.hole.name, taken[i]) {
			return nil
		}
		values[step.hole.name] = taken[i]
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
