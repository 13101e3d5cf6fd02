package port

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"backport/internal/audit"
	"backport/internal/text"
	"backport/patch"
	"backport/rules"
)

var versionNumber = regexp.MustCompile(`\d+(\.\d+)+[a-z]?`)

// intoSection ports the edit of a file that is only a section of one in the
// target, and reports whether it found that section.
func (p *porter) intoSection(e *entry) bool {
	i := slices.IndexFunc(p.Rules.Sections, func(rule *rules.Section) bool { return rule.Covers(e.OldPath) && p.files.isFile(rule.In) })
	if i < 0 || e.Op != patch.Modify || len(e.Hunks) == 0 || p.barred(p.Rules.Sections[i].In) != "" {
		return false
	}
	rule := p.Rules.Sections[i]
	d := p.draftOf(rule.In)
	section, found := sectionFor(e, d.lines, rule.Starts)
	if !found {
		return false
	}
	file := &patch.File{OldPath: e.OldPath, NewPath: e.NewPath, Hunks: retitled(e.Hunks, d.lines[section.Start])}
	hunks, proposal := p.merge(file, newDraft(d.path, text.Join(d.lines[section.Start:section.End])))
	at := place{d.path, rule.Name, fmt.Sprintf("upstream has this section in %s, which is laid out otherwise", path.Base(e.OldPath))}
	var edits []edit
	for i, hunk := range proposal.Results {
		hunk.FinalNewline = nil
		hunk = hunk.Shifted(section.Start)
		result := p.settle(e, at, i+1, hunk)
		edits = append(edits, p.enter(d, audit.Hunk{Hunk: hunks[i], Foreign: true}, hunk, result)...)
		if result.Outcome != Rejected {
			at.doubt = "" // one look serves the section
		}
	}
	p.stageDraft(d, edits)
	return true
}

// sectionFor returns the one section whose heading has the file's name or,
// failing that, the version in its title.
func sectionFor(e *entry, lines []string, starts string) (section text.Span, found bool) {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(e.OldPath)), ".")
	clues := []func(heading string) bool{func(heading string) bool { return text.HasWord(strings.ToLower(heading), stem) }}
	if first := e.Hunks[0]; first.OldIndex() == 0 && len(first.Old()) > 0 && len(first.New()) > 0 {
		versions := []string{versionNumber.FindString(first.Old()[0]), versionNumber.FindString(first.New()[0])}
		words := func(s string) []string { return text.Words(strings.ToLower(versionNumber.ReplaceAllString(s, ""))) }
		clues = append(clues, func(heading string) bool {
			isShared := func(word string) bool { return slices.Contains(words(heading[len(starts):]), word) }
			version := versionNumber.FindString(heading)
			return version != "" && slices.Contains(versions, version) && slices.ContainsFunc(words(first.Old()[0]), isShared)
		})
	}
	for _, fits := range clues {
		var sections []text.Span
		for i, end := len(lines)-1, len(lines); i >= 0; i-- {
			if strings.HasPrefix(lines[i], starts) {
				if fits(lines[i]) {
					sections = append(sections, text.Span{Start: i, End: end})
				}
				end = i
			}
		}
		if len(sections) == 1 {
			return sections[0], true
		}
	}
	return text.Span{}, false
}

// retitled returns hunks that have a section's heading for the file's title, and
// change the version in it as upstream does.
func retitled(hunks []patch.Hunk, heading string) []patch.Hunk {
	first := hunks[0]
	if first.OldIndex() > 0 || len(first.Lines) < 2 || first.Lines[0].Kind != patch.Removed || first.Lines[1].Kind != patch.Added {
		return hunks
	}
	own := versionNumber.FindString(heading)
	first.Lines = slices.Clone(first.Lines)
	for i := range 2 {
		version := versionNumber.FindString(first.Lines[i].Text)
		if own == "" || version == "" {
			return hunks
		}
		first.Lines[i].Text = strings.Replace(heading, own, version, 1)
	}
	return slices.Concat([]patch.Hunk{first}, hunks[1:])
}
