package port

import (
	"fmt"
	"path"
	"slices"

	"backport/internal/text"
	"backport/patch"
)

// maxOldNeighbours bounds the files beside a new one that are looked for in the target.
const maxOldNeighbours = 12

// withUpstreamNeighbours moves a new file that would open a directory of its own
// to where the target has the files that were beside it upstream. It takes the
// directory that has most of them, and whose name is the same.
func (p *porter) withUpstreamNeighbours(e *entry, chosen []place) []place {
	if len(chosen) > 1 || p.missingDirs(chosen[0].path) == 0 || p.upstream() == nil {
		return chosen
	}
	dir := path.Dir(e.NewPath)
	neighbours := slices.DeleteFunc(p.upstream().List(dir), func(name string) bool {
		return slices.ContainsFunc(p.entries, func(other *entry) bool { return other.Op != patch.Modify && other.NewPath == name })
	})
	votes, best := map[string]int{}, ""
	for _, neighbour := range neighbours[:min(len(neighbours), maxOldNeighbours)] {
		for _, found := range p.before.Named(path.Base(neighbour)) {
			if text.SharedSuffix(neighbour, found) > 1 && !p.upstream().Exists(found) && p.Rules.IsTest(found) == p.Rules.IsTest(neighbour) {
				if votes[path.Dir(found)]++; votes[path.Dir(found)] > votes[best] {
					best = path.Dir(found)
				}
			}
		}
	}
	at := place{path: path.Join(best, path.Base(e.NewPath)), via: viaSibling}
	if best == "" || p.barred(at.path) != "" {
		return chosen
	}
	if len(votes) > 1 {
		at.doubt = fmt.Sprintf("the files that upstream has in %s are in several directories here", dir)
	}
	return []place{at}
}
