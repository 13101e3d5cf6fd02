package port

import (
	"cmp"
	"slices"

	"backport/internal/audit"
	"backport/internal/jtreg"
	"backport/internal/lang"
	"backport/internal/merge"
	"backport/internal/precedent"
	"backport/internal/repair"
)

var repairs = slices.Concat([]func(repair.Job) []repair.Fix{jtreg.Correct}, repair.Steps)

// repair mends the names that do not resolve, one step at a time over all files.
// It leaves out the fixes that isUnwanted, if set, names.
func (p *porter) repair(drafts []*draft, isUnwanted func(*draft, repair.Fix) bool) {
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return !d.language.IsCode() && !jtreg.MayBeTest(d.text()) })
	fellows := &precedent.Set{}
	var files []*lang.File
	for _, d := range drafts {
		if fellows.Add(d.precedents); d.language.ResolvesNames() {
			files = append(files, p.fileOf(d), p.library.Parse(d.path, d.original))
		}
	}
	lang.OutlineAll(slices.Values(files))
	for _, step := range repairs {
		request := p.auditRequest()
		fixes := make([][]repair.Fix, len(drafts))
		for i, d := range drafts {
			fixes[i] = step(repair.Job{Request: request, File: p.audited(d), Precedents: precedent.Sets{d.precedents, fellows}, Standard: p.standardOf(d)})
		}
		for i, d := range drafts {
			p.mend(d, slices.DeleteFunc(fixes[i], func(fix repair.Fix) bool { return isUnwanted != nil && isUnwanted(d, fix) }))
		}
	}
}

// mend stages the fixes for a draft, some of which may be to other files.
func (p *porter) mend(d *draft, fixes []repair.Fix) {
	for _, changed := range p.applyFixes(d, fixes) {
		p.stageDraft(changed, nil)
	}
}

// applyFixes edits drafts, and returns those that it edited.
func (p *porter) applyFixes(d *draft, fixes []repair.Fix) (changed []*draft) {
	var imports []needed
	edits := map[*draft][]edit{}
	for _, fix := range fixes {
		if p.Rules.Disables(fix.Notes[0].Rule) {
			continue
		}
		owner, home := d.ownerNear(fix.Notes[0].Line), d
		for _, n := range fix.Notes {
			n.Line++
			owner.note(n)
		}
		if fix.Path != "" && fix.Path != d.path {
			home = p.draftOf(fix.Path)
		}
		if !slices.Contains(changed, home) {
			changed = append(changed, home)
		}
		if fix.Import != "" {
			imports = append(imports, needed{fix.Import, owner})
		} else {
			edits[home] = append(edits[home], edit{merge.Splice{At: fix.At, Lines: home.withEndings(fix.Lines)}, owner})
		}
	}
	for _, home := range changed {
		home.apply(edits[home])
		home.repaired = true
	}
	d.addImports(imports)
	return changed
}

// trialJob returns the job for a draft that is not staged.
func (p *porter) trialJob(d *draft) repair.Job {
	program := p.program().With(d.path, d.text())
	file := &audit.File{Before: p.library.Parse(d.path, d.original), After: program.File(d.path), Old: d.old, New: d.new}
	return repair.Job{Request: audit.Request{Files: []*audit.File{file}, Before: p.before, After: program, Upstream: p.upstream}, File: file, Standard: p.standardOf(d)}
}

func (p *porter) standardOf(d *draft) repair.Standard {
	for _, rule := range p.Rules.Standards {
		if rule.Covers(d.path) {
			return repair.Standard{Java: rule.Java, C89: rule.C89, Rule: rule.Name, Why: cmp.Or(rule.Why, "this file must be "+rule.Language)}
		}
	}
	return repair.Standard{}
}
