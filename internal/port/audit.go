package port

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"backport/internal/audit"
	"backport/internal/jtreg"
	"backport/internal/note"
	"backport/internal/precedent"
	"backport/internal/repair"
	"backport/internal/text"
	"backport/rules"
)

// audited returns a draft as the audit sees it.
func (p *porter) audited(d *draft) *audit.File {
	if after := p.fileOf(d); d.audited == nil || d.audited.After != after {
		d.audited = &audit.File{Before: p.library.Parse(d.path, d.original), After: after, Old: d.old, New: d.new}
	}
	d.audited.Hunks = d.audited.Hunks[:0]
	for _, m := range d.merged {
		h := m.Hunk
		notes := slices.Concat(m.result.Notes, m.result.Warnings)
		h.Drifted = d.repaired || len(notes) > 0
		h.Adapted = h.Adapted || d.repaired || slices.ContainsFunc(notes, func(n Note) bool { return n.Kind.ChangesCode() })
		d.audited.Hunks = append(d.audited.Hunks, h)
	}
	return d.audited
}

// auditRequest returns the files that the patch is about: its drafts, by path,
// and then those that it removes.
func (p *porter) auditRequest() audit.Request {
	request := audit.Request{Before: p.before, After: p.program(), Upstream: p.upstream}
	for _, name := range slices.Sorted(maps.Keys(p.drafts)) {
		request.Files = append(request.Files, p.audited(p.drafts[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(p.removed)) {
		if p.files.read(name) == nil {
			request.Files = append(request.Files, &audit.File{Before: p.before.File(name), After: p.library.Parse(name, "")})
		}
	}
	return request
}

// audit turns each finding into a look or, where the result is known to be wrong,
// withholds the hunks at fault. It reports whether it withheld any.
func (p *porter) audit() (withheld bool) {
	if p.Verbatim {
		return false
	}
	request := p.auditRequest()
	for i, findings := range audit.Run(request) {
		name := request.Files[i].After.Path
		for _, finding := range findings {
			if d := p.drafts[name]; d == nil {
				finding.Line = 0
				p.removed[name].note(finding.Note)
			} else if p.withhold(d, finding) {
				withheld = true
			} else if !p.isExplained(finding) {
				d.look(finding)
			}
		}
	}
	return withheld
}

// withhold takes back the hunks that a finding blames, if it is sure, or if they
// share a variable with a hunk that did not go in.
func (p *porter) withhold(d *draft, finding audit.Finding) (withheld bool) {
	reason := finding.Text
	if !finding.Wrong {
		partner := slices.IndexFunc(d.merged, func(m merged) bool { return m.result.Outcome == Rejected && m.Touches(finding.Name) })
		if !finding.Local || partner < 0 {
			return false
		}
		reason = fmt.Sprintf("it goes in only with hunk %d, as both change the use of %s", d.merged[partner].result.Hunk, finding.Name)
	}
	for _, i := range finding.Hunks {
		if key := keyOf(d.merged[i].result); p.withheld[key] == "" && !d.merged[i].Foreign {
			p.withheld[key], withheld = reason, true
		}
	}
	return withheld
}

// isExplained reports whether a finding is about a name in the lines of a reject,
// which a person has to deal with anyway.
func (p *porter) isExplained(finding audit.Finding) bool {
	return finding.Name != "" && slices.ContainsFunc(p.results, func(r *Result) bool {
		return r.Outcome == Rejected && r.Conflict != nil && text.HasWord(strings.Join(r.Conflict.Wants, "\n"), finding.Name)
	})
}

// look puts a finding on the result that it is about.
func (d *draft) look(finding audit.Finding) {
	owner := d.ownerNear(finding.Line)
	if len(finding.Hunks) == 1 {
		owner = d.merged[finding.Hunks[0]].result
	}
	finding.Line++
	if owner != nil {
		owner.note(finding.Note)
	}
}

// warn asks for a look where a rule says so, and at what is dropped or goes stale.
func (p *porter) warn() {
	for _, d := range p.edited() {
		var looks []Note
		if !p.Verbatim {
			file := p.audited(d)
			looks = append(jtreg.Check(p.program(), file), repair.Suggestions(repair.Job{File: file, Precedents: precedent.Sets{d.precedents}})...)
		}
		for _, hit := range p.Rules.Warnings(p.input(d)) {
			looks = append(looks, Note{Kind: note.Rule, Rule: hit.Rule, Line: hit.Line, Text: hit.Why, Wants: text.BriefLines(text.Lines(hit.Before)), Look: true})
		}
		for _, n := range looks {
			if !p.Rules.Disables(n.Rule) {
				d.look(audit.Finding{Note: n})
			}
		}
	}
	p.doubtDrops()
	warned := map[*rules.Generated]bool{}
	for _, result := range p.results {
		for _, generated := range p.Rules.GeneratedFrom(result.Path) {
			if result.changes() && !warned[generated] && p.files.Exists(generated.File) {
				warned[generated] = true
				result.note(staleNote(generated))
			}
		}
	}
}

func staleNote(generated *rules.Generated) Note {
	return Note{Kind: note.Generated, Rule: generated.Name, Text: fmt.Sprintf("regenerate %s with: %s", generated.File, generated.Command), Look: true}
}
