package port

import (
	"maps"
	"slices"
	"strings"

	"backport/internal/change"
	"backport/internal/jtreg"
	"backport/internal/lang"
	"backport/internal/merge"
	"backport/internal/note"
	"backport/internal/repair"
	"backport/internal/text"
	"backport/rules"
)

// edited returns the drafts that the patch has changed, by path.
func (p *porter) edited() (drafts []*draft) {
	for _, name := range slices.Sorted(maps.Keys(p.drafts)) {
		if d := p.drafts[name]; p.files.read(name) != nil && d.text() != d.original {
			drafts = append(drafts, d)
		}
	}
	return drafts
}

func (p *porter) input(d *draft) rules.Input {
	return rules.Input{Path: d.path, Text: d.text(), Added: d.added(), Tree: p.files, From: p.From}
}

// adapt turns the added text into the target's idiom by the rewrite rules. It
// comes when all new files are there, since rules may ask about them.
func (p *porter) adapt() {
	for _, d := range p.edited() {
		if p.rewrite(d) {
			p.stageDraft(d, nil)
		}
	}
}

// rewrite runs the rules and adds the imports that they need. It reports whether
// any matched.
func (p *porter) rewrite(d *draft) bool {
	if !p.rewrites(d.path) {
		return false
	}
	output := p.Rules.Rewrite(p.input(d))
	var imports []needed
	for _, hit := range output.Hits {
		owner := d.ownerNear(hit.Line)
		n := Note{
			Kind: note.Rewrite, Rule: hit.Rule, Line: hit.Line + 1, Text: hit.Why,
			Wants: text.BriefLines(text.Lines(hit.Before)), Has: text.BriefLines(text.Lines(hit.After)), Required: hit.Required, Look: hit.Look,
		}
		if hit.DroppedComment != "" {
			n.Text += "; dropped the comment " + text.Brief(hit.DroppedComment)
		}
		if hit.Before == hit.After {
			n.Kind, n.Has = note.Rule, ""
		}
		owner.note(n)
		for _, line := range hit.Imports {
			imports = append(imports, needed{line, owner})
		}
	}
	if len(output.Hits) > 0 {
		d.rewritten(output.Text, output.Origin)
		d.addImports(imports)
	}
	return len(output.Hits) > 0
}

func (p *porter) rewrites(path string) bool {
	return slices.ContainsFunc(p.Rules.Rewrites, func(rule *rules.Rewrite) bool { return rule.Covers(path) })
}

// adaptedLines returns the lines of some hunks that a port would write otherwise
// in d, with what it would write. Results say about where each hunk belongs.
func (p *porter) adaptedLines(d *draft, hunks []*change.Hunk, results []merge.Result) map[string][]string {
	adapted := map[string][]string{}
	var linked []edit
	seen := map[string]bool{}
	for i, h := range hunks {
		for _, side := range []*lang.File{h.Before, h.After} {
			p.rewriteExcerpt(d, side, adapted)
			for k, line := range side.Lines {
				isTag := strings.Contains(line, " @") && !side.HasCode(k)
				if !seen[line] && (side.ImportOf(line) != "" || isTag) && len(p.fileOf(d).Find(side.Key(k))) == 0 {
					at := text.Point(min(max(results[i].Line, 0), len(d.lines)))
					seen[line], linked = true, append(linked, edit{Splice: merge.Splice{At: at, Lines: []string{line}}})
				}
			}
		}
	}
	p.relinkExcerpts(d, linked, adapted)
	return adapted
}

// rewriteExcerpt notes what the rules make of each line of a hunk's side.
func (p *porter) rewriteExcerpt(d *draft, side *lang.File, adapted map[string][]string) {
	if side.Len() == 0 || !p.rewrites(d.path) {
		return
	}
	lines, lead := side.Lines, 0
	if side.StartsInComment() {
		lines, lead = slices.Concat([]string{"/*\n"}, lines), 1
	}
	output := p.Rules.Rewrite(rules.Input{Path: d.path, Text: text.Join(lines), Added: []text.Span{{Start: lead, End: len(lines)}}, Tree: p.files, From: p.From})
	if len(output.Hits) == 0 {
		return
	}
	written := make([][]string, len(lines))
	for i, line := range text.Lines(output.Text) {
		written[output.Origin[i]] = append(written[output.Origin[i]], line)
	}
	for i, line := range lines {
		if !slices.Equal(written[i], lines[i:i+1]) && text.IsTelling(line) {
			adapted[line] = written[i]
		}
	}
}

// relinkExcerpts notes how upstream's imports and tags would be corrected, by
// putting them all into a copy of d.
func (p *porter) relinkExcerpts(d *draft, inserts []edit, adapted map[string][]string) {
	if len(inserts) == 0 || !d.language.ResolvesNames() {
		return
	}
	target := p.fileOf(d)
	firstImport := slices.IndexFunc(target.Imports(), func(name string) bool { return name != "" })
	originals := map[string]string{}
	for i, insert := range inserts {
		line := insert.Lines[0]
		if rewritten, ok := adapted[line]; ok {
			inserts[i].Lines = rewritten
		}
		if originals[text.Join(inserts[i].Lines)] = line; firstImport >= 0 && target.ImportOf(line) != "" {
			inserts[i].At = text.Point(firstImport)
		}
	}
	trial := newDraft(d.path, d.text())
	trial.apply(inserts)
	job := p.trialJob(trial)
	for _, fix := range slices.Concat(repair.Relocate(job), jtreg.Correct(job)) {
		line := job.File.After.Lines[fix.At.Start]
		if fix.Same != nil {
			fix.Lines = fix.Same
		}
		adapted[originals[line]] = fix.Lines
	}
}
