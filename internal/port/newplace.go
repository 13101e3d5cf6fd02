package port

import (
	"path"
	"slices"
	"strings"

	"backport/internal/text"
	"backport/internal/tree"
)

// newPlace returns the likeliest place for a file that the target lacks.
func (p *porter) newPlace(name string) place { return p.newPlaces(name)[0] }

// newPlaces returns where a new file goes, by rules, its siblings or its own path.
func (p *porter) newPlaces(name string) []place {
	options := p.options(name)
	if sibling, ok := p.besideSibling(name); ok {
		if sibling.path == p.commonRoot()+name && p.missingDirs(sibling.path) == 0 {
			return []place{sibling}
		}
		last := len(options) - 1
		options = append(options[:last:last], []place{sibling}, options[last])
	}
	return p.likeliest(options)
}

// likeliest returns the first option that needs the fewest new directories.
func (p *porter) likeliest(options [][]place) []place {
	if len(options) == 1 {
		return options[0]
	}
	var best []place
	fewest := 0
	for _, option := range options {
		missing := p.missingDirs(option[0].path)
		if p.files.isFile(option[0].path) {
			missing = -1
		} else if option[0].via == "" && missing > 0 {
			continue // the layout differs, so upstream's own path is no guide
		}
		if best == nil || missing < fewest {
			best, fewest = option, missing
		}
	}
	return best
}

// keepingPackage prefers a rule's place that leaves a new Java class in its
// package. Classes move between packages one by one, so only a moved neighbour
// in the patch shows that this one belongs elsewhere.
func (p *porter) keepingPackage(e *entry, chosen []place) []place {
	if p.Rules.IsTest(e.NewPath) || p.files.isFile(chosen[0].path) {
		return chosen
	}
	tail, dictated := p.library.Parse(e.NewPath, e.Content()).PathTail()
	isNeighbour := func(other *entry) bool { return path.Dir(other.OldPath) == path.Dir(e.NewPath) }
	if !dictated || strings.HasSuffix(chosen[0].path, tail) || slices.ContainsFunc(p.moved(), isNeighbour) {
		return chosen
	}
	for _, option := range p.options(e.NewPath) {
		if option[0].via != "" && strings.HasSuffix(option[0].path, tail) {
			return option
		}
	}
	return chosen
}

// missingDirs counts the directories that a file at name would need.
func (p *porter) missingDirs(name string) (n int) {
	for dir := path.Dir(name); !p.files.Exists(dir); dir = path.Dir(dir) {
		n++
	}
	return n
}

// besideSibling moves name as the nearest located file of the patch moved.
func (p *porter) besideSibling(name string) (place, bool) {
	best, depth := place{via: viaSibling}, -1
	for _, e := range p.moved() {
		found := e.places[0].path
		theirs, ours := strings.Split(e.OldPath, "/"), strings.Split(found, "/")
		shared := max(text.SharedSuffix(e.OldPath, found), 1)
		from, to := path.Join(theirs[:len(theirs)-shared]...), path.Join(ours[:len(ours)-shared]...)
		rest, inside := strings.CutPrefix(name, from+"/")
		if from == "" {
			rest, inside = name, strings.HasPrefix(name, theirs[0]+"/") || to+"/" == p.commonRoot()
		}
		if common := sharedPrefix(e.OldPath, name); inside && common > depth {
			best.path, depth = path.Join(to, rest), common
		}
		// A directory that has another name may have it elsewhere too, as a package does.
		renamed := strings.Replace(name, "/"+path.Base(from)+"/", "/"+path.Base(to)+"/", 1)
		if depth < 0 && path.Dir(from) == path.Dir(to) && renamed != name && p.missingDirs(renamed) < p.missingDirs(name) {
			best.path, depth = renamed, 0
		}
	}
	return best, depth >= 0
}

// commonRoot returns the directory, with its slash, from which the paths of all
// located entries start, as in a patch from one repository of a forest; or "".
func (p *porter) commonRoot() string {
	root := ""
	for _, e := range p.entries {
		if len(e.places) == 0 {
			continue
		}
		own, nested := strings.CutSuffix(e.places[0].path, "/"+e.OldPath)
		if !nested || root != "" && root != own+"/" {
			return ""
		}
		root = own + "/"
	}
	return root
}

// moved returns the entries that were found, beyond doubt, in another
// directory than upstream's.
func (p *porter) moved() (moved []*entry) {
	for _, e := range p.entries {
		if len(e.places) > 0 && e.places[0].via != "" && e.places[0].doubt == "" && path.Dir(e.places[0].path) != path.Dir(e.OldPath) {
			moved = append(moved, e)
		}
	}
	return moved
}

// sharedPrefix counts the elements that start both paths.
func sharedPrefix(a, b string) (n int) {
	x, y := strings.Split(a, "/"), strings.Split(b, "/")
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return n
}

// strayDepth is how many new directories make a path foreign to the tree, even
// under a top-level directory that it has.
const strayDepth = 3

// strayDoubt returns why a new file's place needs a look: it opens a top-level
// directory in a tree that is laid out otherwise than upstream.
func (p *porter) strayDoubt(at place) string {
	top, _, nested := strings.Cut(at.path, "/")
	if at.via != "" || !nested || len(p.moved()) == 0 && len(p.Rules.Moves) == 0 {
		return ""
	}
	if kind, err := p.Tree.Stat(top); keep(p.files, kind, err) != tree.Absent && p.missingDirs(at.path) < strayDepth {
		return ""
	}
	return "no rule or sibling says where this new file goes, so it keeps upstream's path"
}
