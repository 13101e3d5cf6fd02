package port

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/patch"
)

// A place is a path in the target that stands for one of upstream's.
type place struct {
	path  string
	via   string // the rule or search that gave it
	doubt string // why it needs a look
}

// How a place was found, other than by a rule.
const (
	viaSuffix  = "path suffix"
	viaContent = "content"
	viaSibling = "siblings"
)

// locate finds the existing files. The cheap and certain ways go first for
// every entry, so that no search takes a file that another entry stands for.
func (p *porter) locate(entries []*entry) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Op == patch.Add })
	for _, find := range []func(*entry) []place{p.byRule, p.bySuffix, p.byContent} {
		for _, e := range entries {
			if len(e.places) > 0 || e.doubt != "" {
				continue
			}
			e.places = slices.DeleteFunc(find(e), func(at place) bool { return p.barred(at.path) != "" })
			for _, at := range e.places {
				p.claimed[at.path] = true
			}
		}
	}
}

// byRule tries the move rules, then the same path.
func (p *porter) byRule(e *entry) []place {
	for _, option := range p.options(e.OldPath) {
		if found := slices.DeleteFunc(option, func(at place) bool { return !p.files.isFile(at.path) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// options returns the places that each move rule gives for name, and last the
// same path.
func (p *porter) options(name string) [][]place {
	var options [][]place
	for _, destination := range p.Rules.Destinations(name) {
		var places []place
		for _, pattern := range destination.Paths {
			for _, found := range p.expand(pattern, strings.ContainsAny(name, "*?[{")) {
				places = append(places, place{path: found, via: destination.Rule})
			}
		}
		if len(places) > 0 {
			options = append(options, places)
		}
	}
	return append(options, []place{{path: name}})
}

// expand returns the files that a glob matches, or a plain path as it is.
func (p *porter) expand(pattern string, literal bool) []string {
	if literal || !strings.ContainsAny(pattern, "*?[{") {
		return []string{pattern}
	}
	dir, base := path.Split(pattern)
	var candidates []string
	if strings.ContainsAny(dir, "*?[{") {
		candidates = p.files.Named(base)
	} else {
		candidates = p.files.List(path.Clean(dir))
	}
	return slices.DeleteFunc(candidates, func(name string) bool {
		return patch.IsBackup(name) || !doublestar.MatchUnvalidated(pattern, name)
	})
}

// What makes a namesake the same file. A fit is a percentage of the file's lines.
const (
	sureFit    = 50 // enough in any directory
	likelyFit  = 25 // enough in a directory of the same name
	sureSuffix = 3  // paths that end in this many equal elements need no fit
	fitStep    = 10 // fits are ranked in steps of this size, so that a stray line decides nothing
)

// bySuffix looks at the files of the same name, and takes the one whose path
// ends most alike among those with enough of the content.
func (p *porter) bySuffix(e *entry) []place {
	if e.Op == patch.Rename && p.exists(e.NewPath) || e.Op == patch.Delete && e.earlier != nil {
		return nil
	}
	type candidate struct {
		path string
		rank []int
	}
	var found []candidate
	evidence := newEvidence(e.File)
	for _, name := range p.files.Named(path.Base(e.OldPath)) {
		if p.claimed[name] || p.Rules.IsTest(name) != p.Rules.IsTest(e.OldPath) {
			continue
		}
		shared, fit := text.SharedSuffix(e.OldPath, name), evidence.in(p.files.Content(name))
		if fit >= sureFit || shared > 1 && (fit >= likelyFit || evidence.isThin()) || shared >= sureSuffix {
			found = append(found, candidate{name, []int{shared, fit / fitStep, sharedWords(e.OldPath, name)}})
		}
	}
	if len(found) == 0 {
		return nil
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return slices.Compare(b.rank, a.rank) })
	best := found[0]
	if len(found) > 1 && slices.Equal(best.rank, found[1].rank) {
		e.doubt = fmt.Sprintf("%s and %s fit equally well; a move rule can say which", best.path, found[1].path)
		return nil
	}
	at := place{path: best.path, via: viaSuffix}
	if e.Op == patch.Delete && evidence.isThin() && best.rank[0] < sureSuffix {
		return nil
	}
	if best.rank[0] == 1 || p.isParallel(e.OldPath, best.path) {
		if e.Op == patch.Delete && !p.sameText(best.path, e.Content(), p.files.Content(best.path)) {
			e.doubt = "the file is not here, but " + best.path + " is much like it"
			return nil
		}
		hasRival := slices.ContainsFunc(found[1:], func(other candidate) bool { return other.rank[1] >= likelyFit/fitStep })
		if hasRival || best.rank[1] < sureFit/fitStep || !p.isSameFile(e, evidence, best.path) {
			at.doubt = fmt.Sprintf("upstream changes %s; this file has the same name in another directory", e.OldPath)
		}
	}
	return []place{at}
}

func (p *porter) exists(upstreamPath string) bool {
	return len(p.byRule(&entry{File: &patch.File{OldPath: upstreamPath}})) > 0
}

// isParallel reports whether the target also has the directory in which
// upstream's path parts from the candidate's, as "windows" beside "linux".
// Then the candidate may be another file's twin.
func (p *porter) isParallel(upstream, candidate string) bool {
	theirs, ours := strings.Split(upstream, "/"), strings.Split(candidate, "/")
	shared := text.SharedSuffix(upstream, candidate)
	if shared == len(theirs) {
		return false
	}
	// Modules side by side often have the same files; Java's have their own packages.
	if len(theirs) == len(ours) && theirs[0] == ours[0] && !lang.Of(upstream).PackagesArePaths {
		return true
	}
	if shared == len(ours) {
		return p.files.Exists(path.Dir(upstream))
	}
	return p.files.Exists(path.Join(path.Join(ours[:len(ours)-shared-1]...), theirs[len(theirs)-shared-1])) ||
		p.files.Exists(path.Dir(upstream)) && path.Dir(upstream) != "."
}

// sharedWords counts the elements of a that b has anywhere.
func sharedWords(a, b string) (n int) {
	others := strings.Split(b, "/")
	for element := range strings.SplitSeq(a, "/") {
		if slices.Contains(others, element) {
			n++
		}
	}
	return n
}
