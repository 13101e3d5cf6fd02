package learn

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"backport/rules"
)

// An omission is a condition under which some files' changes are left out.
type omission struct {
	when rules.When
	glob string
}

var dropReasons = map[rules.When]string{
	rules.FileAbsent:    "past backports left out changes to such files where the target lacked them",
	rules.ContextAbsent: "past backports left out changes to such files where the target lacked the lines",
	rules.Always:        "past backports left out changes to such files",
}

// proposeDrops generalises each file whose change the maintainers left out.
func proposeDrops(samples []*sample) []*candidate {
	var omissions tally[omission]
	examples := map[omission]string{}
	for _, s := range samples {
		for _, p := range s.state.places {
			if len(s.files[p.file].targets) > 0 || !p.rejected && !p.wrong {
				continue
			}
			for _, o := range omissionsOf(p) {
				omissions.add(o, s)
				examples[o] = cmp.Or(examples[o], p.path)
			}
		}
	}
	var candidates []*candidate
	for _, o := range omissions.ranked(func(o omission) int { return len(strings.Trim(o.glob, "*/")) }, nil) {
		drop := &rules.Drop{
			Common: rules.Common{Name: string(o.when) + " " + o.glob, Why: dropReasons[o.when], Files: []string{o.glob}},
			When:   o.when, Examples: []string{examples[o]},
		}
		if o.when == rules.Always && !isAlwaysDropped(samples, drop) {
			continue
		}
		affects := func(_ *sample, p place) bool {
			return (o.when == rules.Always || p.rejected && p.absent == (o.when == rules.FileAbsent)) && drop.Covers(p.path)
		}
		helps := func(s *sample, p place) bool {
			return affects(s, p) && (p.wrong && o.when == rules.Always || p.rejected && s.state.distance == 0)
		}
		candidates = append(candidates, &candidate{rule: drop, seen: omissions.seen[o], affects: affects, helps: helps})
	}
	return candidates
}

// omissionsOf returns the drops that would leave a place out.
func omissionsOf(p place) (omissions []omission) {
	if strings.ContainsAny(p.path, `*?[]{}\`) {
		return nil
	}
	when, globs := rules.Always, []string{p.path, "**/" + path.Base(p.path)}
	if p.absent {
		when = rules.FileAbsent
	} else if p.rejected {
		omissions = append(omissions, omission{rules.ContextAbsent, p.path})
	}
	for dir := path.Dir(p.path); dir != "."; dir = path.Dir(dir) {
		globs = append(globs, dir+"/**")
	}
	for _, glob := range globs {
		omissions = append(omissions, omission{when, glob})
	}
	return omissions
}

// isAlwaysDropped reports whether the maintainers left out nine in ten of the
// changes that a drop covers.
func isAlwaysDropped(samples []*sample, drop *rules.Drop) bool {
	dropped, kept := 0, 0
	for _, s := range samples {
		covered := slices.DeleteFunc(slices.Clone(s.state.places), func(p place) bool { return !drop.Covers(p.path) })
		if slices.ContainsFunc(covered, func(p place) bool { return len(s.files[p.file].targets) > 0 }) {
			kept++
		} else if len(covered) > 0 {
			dropped++
		}
	}
	return dropped >= 9*kept
}
