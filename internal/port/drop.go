package port

import (
	"cmp"
	"slices"

	"backport/internal/change"
	"backport/internal/jtreg"
	"backport/internal/lang"
	"backport/internal/merge"
	"backport/internal/note"
	"backport/internal/text"
	"backport/patch"
	"backport/rules"
)

const leftOut = "this code is left out; check that the fix is whole without it"

// dropAll drops one file's results by a rule.
func (p *porter) dropAll(results []*Result, drop *rules.Drop) {
	for i, result := range results {
		p.drop(result, drop)
		if i > 0 {
			result.Warnings = nil // one look serves the file
		}
	}
}

// drop turns a result into a dropped one. Leaving out source code, or a part
// of a test that the target has, always asks for a look.
func (p *porter) drop(result *Result, drop *rules.Drop) {
	result.Outcome, result.Rule = Dropped, drop.Name
	if drop.Why != "" {
		result.Reason += ": " + drop.Why
	}
	if result.Conflict != nil && !p.Rules.IsList(result.Path) || !p.isTestOrList(result) {
		result.Warnings = append(result.Warnings, Note{
			Kind: note.Drop, Rule: drop.Name, Line: result.Line, Text: leftOut,
		})
	}
}

// onlyRewords reports whether a hunk that failed changes nothing but comments that
// the target lacks. Some comments are instructions, as a test's description is.
func onlyRewords(d *draft, h *change.Hunk, failed merge.Result) bool {
	if !d.language.IsCode() || failed.Failure == nil || failed.State == merge.Ambiguous || jtreg.MayBeTest(d.text()) {
		return false
	}
	target := d.file
	isProse := func(f *lang.File, lines text.Span) bool {
		return len(f.CodeIn(lines)) == 0 && !slices.ContainsFunc(f.Slice(lines), lang.IsDirective)
	}
	for _, edit := range h.Changes {
		isHere := func(key string) bool { return text.IsTelling(key) && len(target.Find(key)) > 0 }
		if !isProse(h.Before, edit.Old) || !isProse(h.After, edit.New) || edit.Old.Len() == 0 || slices.ContainsFunc(h.Before.Keys(edit.Old), isHere) {
			return false
		}
	}
	return true
}

// leaveOutIdle drops a rejected hunk that is not worth a person's merging.
func leaveOutIdle(d *draft, h *change.Hunk, failed merge.Result, result *Result) {
	switch command := lang.LockCommand(d.path); {
	case command != "":
		result.Outcome, result.Reason, result.Conflict = Dropped, "the lock file differs, and is not merged by hand", nil
		if !slices.ContainsFunc(d.results, func(r *Result) bool { return r.Outcome == Dropped }) {
			result.note(staleNote(&rules.Generated{File: d.path, Command: command}))
		}
	case onlyRewords(d, h, failed):
		result.Outcome, result.Reason = Dropped, "it only changes a comment that the target does not have"
		result.Warnings = append(result.Warnings, Note{Kind: note.Drop, Line: result.Line, Text: "this comment is left out; check that the target's own are still true"})
	case failed.State == merge.Absent && !failed.Failure.Placeless && h.OnlyEdits(h.Changes):
		result.Outcome = Dropped
		result.Warnings = append(result.Warnings, Note{Kind: note.Drop, Line: result.Line, Text: leftOut})
	}
}

// doubtDrops takes back the drops of source code that leave nothing of the fix
// but its trimmings. The target may well have that code in another form.
func (p *porter) doubtDrops() {
	carries := func(r *Result) bool {
		return r.Outcome != Dropped && r.Outcome != Rejected && (len(r.Notes) == 0 || !r.OnlyYears())
	}
	anything := slices.ContainsFunc(p.results, carries)
	source := slices.ContainsFunc(p.results, func(r *Result) bool { return carries(r) && !p.isTestOrList(r) })
	for _, r := range p.results {
		isAbsent := func(drop *rules.Drop) bool { return drop.Name == r.Rule && drop.When != rules.Always }
		isCode := slices.ContainsFunc(r.Warnings, func(n Note) bool { return n.Text == leftOut && n.Rule == "" })
		if r.Outcome != Dropped || !isCode && !slices.ContainsFunc(p.Rules.Drops, isAbsent) || p.Rules.IsList(r.Path) {
			continue
		}
		if !anything || !source && !p.isTestOrList(r) {
			r.Outcome, r.Rule, r.Warnings = Rejected, "", nil
		}
	}
	if len(p.results) > 0 && !slices.ContainsFunc(p.results, func(r *Result) bool { return r.Outcome != Dropped || len(r.Warnings) > 0 }) && !p.Rules.IsList(p.results[0].Path) {
		p.results[0].note(Note{Kind: note.Drop, Rule: p.results[0].Rule, Text: "rules drop all of this fix", Look: true})
	}
}

func (p *porter) isTestOrList(r *Result) bool {
	return p.Rules.IsList(r.Path) || p.Rules.IsTest(r.Path) || p.Rules.IsTest(r.Source)
}

// absent settles an entry whose file the target lacks.
func (p *porter) absent(e *entry) {
	at := p.newPlace(e.Path())
	cause := p.targetName() + " has no such file"
	if e.doubt != "" {
		p.recordAll(e, at, Rejected, e.doubt)
		return
	}
	var results []*Result
	if e.Op != patch.Modify || len(e.Hunks) == 0 {
		results = p.recordAll(e, at, Rejected, cause)
	}
	for i := 0; e.Op == patch.Modify && i < len(e.Hunks); i++ {
		if !p.elsewhere(e, at.path, i) {
			results = append(results, p.record(e, at, i+1, Rejected, cause))
		}
	}
	if drop := p.dropIfAbsent(e, at.path); drop != nil {
		p.dropAll(results, drop)
	}
}

// dropIfAbsent returns the rule for an absent file. Its path in the target is
// only a guess, so upstream's counts too.
func (p *porter) dropIfAbsent(e *entry, likely string) *rules.Drop {
	return cmp.Or(p.Rules.DropFor(likely, rules.FileAbsent), p.Rules.DropFor(e.Path(), rules.FileAbsent))
}

// alreadyApplied settles a result that changes nothing, unless the user has
// disabled the rule that allows it.
func (p *porter) alreadyApplied(result *Result) {
	if p.Rules.DropFor(result.Path, rules.AlreadyApplied) == nil {
		result.Outcome, result.Reason = Rejected, result.Reason+", and no rule allows skipping it"
	}
}
