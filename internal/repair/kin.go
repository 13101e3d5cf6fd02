package repair

import (
	"path"
	"slices"

	"backport/internal/audit"
	"backport/internal/lang"
	"backport/internal/precedent"
	"backport/internal/text"
)

// The files that are compared with their counterparts, to see how the target
// writes what one file's own lines do not show.
const (
	kinPerName = 3
	kinPerFile = 9
)

// respellAsKin and reshapeAsKin follow the precedent in files that the fix does
// not touch, which holds what every earlier backport made of the name.
func respellAsKin(j Job) []Fix {
	return j.withKin(respell, func(u audit.Unresolved) bool { return u.Binding.Misfit == nil })
}

func reshapeAsKin(j Job) []Fix {
	return j.withKin(reshapeCalls, func(u audit.Unresolved) bool { return u.Binding.Misfit != nil })
}

// withKin runs a step with the precedents for the unresolved names that it mends.
func (j Job) withKin(step func(Job) []Fix, mends func(audit.Unresolved) bool) []Fix {
	if j.File.New == nil || j.Upstream == nil {
		return nil
	}
	kin, seen, left := &precedent.Set{}, map[string]bool{}, kinPerFile
	for _, u := range j.Unresolved(j.File) {
		isShared := u.Upstream.State == lang.Found && !u.Upstream.IsLocal() && !slices.ContainsFunc(u.Upstream.Decls, j.isFromFix)
		if seen[u.Name] || !mends(u) || !isShared || u.Kind == lang.ImportPath || j.Upstream() == nil {
			continue
		}
		seen[u.Name] = true
		pairs := j.kinWith(u.Name, min(kinPerName, left))
		kin.Add(precedent.OfName(u.Name, pairs))
		left -= len(pairs)
	}
	if left == kinPerFile {
		return nil
	}
	j.Precedents = precedent.Sets{kin}
	fixes := step(j)
	for _, fix := range fixes {
		for i := range fix.Notes {
			fix.Notes[i].Look = true // another file may use it for another purpose
		}
	}
	return fixes
}

// kinWith returns at most so many of upstream's files that have a name, the nearest
// first, each with the target's version.
func (j Job) kinWith(name string, most int) (pairs []precedent.Versions) {
	upstream := j.Upstream()
	for _, file := range lang.Nearest(upstream.Mentioning(j.File.After.Profile, name), j.File.New.Path) {
		if len(pairs) == most {
			break
		}
		if own := j.placeOf(file); own != "" && file != j.File.New.Path {
			pairs = append(pairs, precedent.Versions{Upstream: upstream.File(file), Target: j.Before.File(own)})
		}
	}
	return pairs
}

// placeOf returns where the target has one of upstream's files: at the same path,
// or as the one namesake whose path ends most alike. It is "" if nowhere.
func (j Job) placeOf(theirs string) (best string) {
	if j.Before.Exists(theirs) {
		return theirs
	}
	most := 0
	for _, name := range j.Before.Named(path.Base(theirs)) {
		if shared := text.SharedSuffix(theirs, name); shared > most {
			best, most = name, shared
		} else if shared == most {
			best = ""
		}
	}
	return best
}
