package port

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"backport/internal/audit"
	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/merge"
	"backport/internal/text"
	"backport/patch"
)

// What it takes to try a hunk on another file.
const (
	minMovedLines = 2  // telling lines in the hunk; one could be anywhere
	relativeFit   = 30 // the percentage of them that the file has
)

// elsewhere tries a hunk whose code is not in its own file on that file's
// relatives, and reports whether exactly one of them took it.
func (p *porter) elsewhere(e *entry, own string, index int) bool {
	alone := &patch.File{OldPath: e.OldPath, Hunks: e.Hunks[index : index+1]}
	evidence := newEvidence(alone)
	if len(evidence.old) < minMovedLines || p.Rules.IsTest(own) {
		return false
	}
	var home string
	var found merge.Result
	var hunk *change.Hunk
	for _, name := range p.relatives(own, &e.Hunks[index]) {
		content := p.files.Content(name)
		if evidence.in(content) < relativeFit {
			continue
		}
		hunks, proposal := p.merge(alone, newDraft(name, content))
		trial := proposal.Results[0]
		if trial.Failure != nil || slices.ContainsFunc(trial.Notes, func(n Note) bool { return n.Look }) {
			continue
		}
		if home != "" {
			return false
		}
		home, found, hunk = name, trial, hunks[0]
	}
	if home == "" || p.claimed[home] && found.State == merge.Present {
		return false
	}
	doubt := fmt.Sprintf("upstream has this code in %s", path.Base(e.OldPath))
	result, d := p.settle(e, place{home, viaContent, doubt}, index+1, found), p.draftOf(home)
	p.stageDraft(d, p.enter(d, audit.Hunk{Hunk: hunk, Foreign: true}, found, result))
	return true
}

// maxFellows bounds the patch's other files that are searched for a hunk's code.
const maxFellows = 30

// How file names, less their extensions, show kinship. Both count bytes.
const (
	minStem    = 2  // a shorter name is part of too many others
	stemEnding = 10 // names that end alike for this long are related
)

// relatives returns the files that code tends to move between: those beside
// name with much of its name, such as a header and its source, those that the
// patch also changes, and those that have the hunk's rarest names.
func (p *porter) relatives(name string, h *patch.Hunk) []string {
	stem := func(name string) string {
		stem, _, _ := strings.Cut(strings.ToLower(path.Base(name)), ".")
		return stem
	}
	found := slices.DeleteFunc(p.files.List(path.Dir(name)), func(other string) bool {
		a, b := stem(name), stem(other)
		return min(len(a), len(b)) < minStem || !strings.Contains(a, b) && !strings.Contains(b, a) && !strings.HasSuffix(a, b[max(len(b)-stemEnding, 0):])
	})
	if len(p.claimed) <= maxFellows {
		found = slices.AppendSeq(found, maps.Keys(p.claimed))
	}
	found = append(found, p.mentioning(lang.Of(name), h)...)
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(other string) bool {
		// A file of the same name is this one's twin for another platform.
		return path.Base(other) == path.Base(name) || lang.Of(other) != lang.Of(name) || p.Rules.IsTest(other) || !p.files.isFile(other)
	})
}

// How moved code is looked up in the index: by some of its longest names, and
// only if few files have them all.
const (
	clueCount     = 4
	maxMentioning = 5
)

// mentioning returns the files that have the longest names of a hunk's old code.
func (p *porter) mentioning(language *lang.Profile, h *patch.Hunk) (files []string) {
	if !language.ResolvesNames() {
		return nil
	}
	var names []string
	for _, token := range language.Fragment(h.Old()).Code() {
		if token.Kind == lang.Word {
			names = append(names, token.Text)
		}
	}
	for _, name := range longest(names, clueCount) {
		having, isRare := p.before.MentioningRare(language, name)
		if !isRare {
			continue
		} else if files == nil {
			files = having
		} else if both := slices.Collect(text.Common(files, having)); both != nil {
			files = both
		}
	}
	if len(files) > maxMentioning {
		return nil
	}
	return files
}
