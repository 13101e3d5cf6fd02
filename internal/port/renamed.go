package port

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/patch"
)

// maxNeighbours bounds the files that a search by content reads in a directory.
const maxNeighbours = 250

// What makes a file of another name the same file, in percent of its lines.
const (
	renamedFit  = 50 // as for git
	renamedLead = 20 // over the next best file
)

// byContent looks for the file under another name: in the directory where it
// would be or else, if upstream's whole file is known, anywhere.
func (p *porter) byContent(e *entry) []place {
	evidence, likely := newEvidence(e.File), p.newPlace(e.OldPath).path
	if e.Op != patch.Modify || evidence.isThin() {
		return nil
	}
	var best string
	var fit int
	if droppable := p.Rules.IsTest(likely) && p.dropIfAbsent(e, likely) != nil; !droppable {
		best, fit = p.fittest(evidence, p.neighbours(likely))
	}
	if best == "" && e.Whole != nil && p.upstream() != nil {
		best, fit = p.fittest(evidence, p.strangers(e, evidence))
	}
	if best == "" {
		return nil
	}
	at := place{path: best, via: viaContent}
	if !p.isSameFile(e, evidence, best) {
		at.doubt = fmt.Sprintf("upstream changes %s; this file has another name, but %d%% of its lines", path.Base(e.OldPath), fit)
	}
	return []place{at}
}

// fittest returns the one file that has clearly most of the evidence, or "".
func (p *porter) fittest(evidence evidence, files []string) (best string, first int) {
	second := 0
	for _, name := range files {
		if fit := evidence.in(p.files.Content(name)); fit > first {
			best, first, second = name, fit, first
		} else {
			second = max(second, fit)
		}
	}
	if first < renamedFit || first-second < renamedLead {
		return "", 0
	}
	return best, first
}

// neighbours returns the unclaimed files of the same kind beside name, those
// with the most similar names if there are many.
func (p *porter) neighbours(name string) []string {
	others := slices.DeleteFunc(p.files.List(path.Dir(name)), func(other string) bool {
		isTemplate := strings.HasPrefix(name, other+".") || strings.HasPrefix(other, name+".")
		return p.claimed[other] || path.Ext(other) != path.Ext(name) && !isTemplate
	})
	at, _ := slices.BinarySearch(others, name)
	start := max(min(at-maxNeighbours/2, len(others)-maxNeighbours), 0)
	return others[start:min(start+maxNeighbours, len(others))]
}

// How a file is sought across the tree: by the longest names that it declares.
const (
	fileClues    = 12
	maxStrangers = 4 // files that are read
)

// strangers returns the unclaimed files that have most of the names which
// upstream's file declares.
func (p *porter) strangers(e *entry, evidence evidence) []string {
	theirs := p.library.Parse(e.OldPath, e.Whole.Old)
	if !theirs.ResolvesNames() {
		return nil
	}
	var names []string
	for _, d := range theirs.Outline().Decls {
		if d.Kind != lang.Import && d.Kind != lang.Entry && !d.IsLocal() {
			names = append(names, d.Name)
		}
	}
	names = longest(names, fileClues)
	votes := map[string]int{}
	for _, name := range names {
		if having, isRare := p.before.MentioningRare(theirs.Profile, name); isRare {
			for _, file := range having {
				votes[file]++
			}
		}
	}
	maps.DeleteFunc(votes, func(file string, n int) bool {
		return 100*n < renamedFit/2*len(names) || p.claimed[file] || p.Rules.IsTest(file) != p.Rules.IsTest(e.OldPath) || path.Base(file) == path.Base(e.OldPath)
	})
	files := slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(votes[b]-votes[a], cmp.Compare(a, b)) })
	return slices.DeleteFunc(files[:min(len(files), maxStrangers)], func(file string) bool { return p.hasTwinUpstream(e, evidence, file) })
}

// longest returns the n longest of some names, each once.
func longest(names []string, n int) []string {
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	names = slices.Compact(names)
	return names[:min(len(names), n)]
}

// isSameFile reports whether upstream's tree shows that it renamed a file of the
// target's, or split this code off from it.
func (p *porter) isSameFile(e *entry, evidence evidence, ours string) bool {
	return e.Whole != nil && p.upstream() != nil && !p.hasTwinUpstream(e, evidence, ours)
}

// hasTwinUpstream reports whether upstream has, besides the entry's file, one with
// the name of ours and much the same lines. Then ours stands for that one, as its
// version for another platform or module does.
func (p *porter) hasTwinUpstream(e *entry, evidence evidence, ours string) bool {
	upstream := p.upstream()
	twins := []string{ours}
	if !upstream.Exists(ours) {
		twins = upstream.Named(path.Base(ours))
	}
	return slices.ContainsFunc(twins, func(twin string) bool {
		isOthers := twin != ours && p.before.Exists(twin)
		return twin != e.OldPath && twin != e.NewPath && !isOthers && evidence.in(upstream.Content(twin)) >= likelyFit
	})
}
