package port

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"backport/internal/merge"
	"backport/internal/text"
	"backport/rules"
)

// finish adapts the added text of every file, and warns of what is left.
func (p *porter) finish() {
	var changed []*draft
	for _, name := range slices.Sorted(maps.Keys(p.drafts)) {
		if d := p.drafts[name]; p.files.read(name) != nil && (len(d.removed) > 0 || len(d.added()) > 0) {
			if !p.Verbatim {
				p.adapt(d)
			}
			p.stageDraft(d, nil)
			changed = append(changed, d)
		}
	}
	for _, d := range changed {
		p.warn(d)
	}
	p.doubtDrops()
	warned := map[*rules.Generated]bool{}
	for _, result := range p.results {
		for _, generated := range p.Rules.GeneratedFrom(result.Path) {
			if result.changes() && !warned[generated] && p.files.Exists(generated.File) {
				warned[generated] = true
				result.note(staleNote(generated), true)
			}
		}
	}
}

func staleNote(generated *rules.Generated) Note {
	return Note{Kind: KindGenerated, Rule: generated.Name, Text: fmt.Sprintf("regenerate %s with: %s", generated.File, generated.Command)}
}

func (p *porter) input(d *draft) rules.Input {
	return rules.Input{Path: d.path, Text: d.text(), Added: d.added(), Tree: p.files, From: p.From}
}

// adapt turns a draft's added text into the target's idiom.
func (p *porter) adapt(d *draft) {
	p.rewrite(d)
	p.link(d)
}

// rewrite runs the rewrite rules, and adds the imports that they need.
func (p *porter) rewrite(d *draft) {
	output := p.Rules.Rewrite(p.input(d))
	if len(output.Hits) == 0 {
		return
	}
	var imports []edit
	for _, hit := range output.Hits {
		owner := d.ownerNear(hit.Line)
		note := Note{Kind: KindRewrite, Rule: hit.Rule, Line: hit.Line + 1, Text: hit.Why, Wants: text.Brief(hit.Before), Has: text.Brief(hit.After), Required: hit.Required}
		if hit.DroppedComment != "" {
			note.Text += "; dropped the comment " + text.Brief(hit.DroppedComment)
		}
		if hit.Before == hit.After {
			note.Kind, note.Has = KindRule, ""
		}
		owner.note(note, hit.Look)
		for _, line := range hit.Imports {
			imports = append(imports, edit{merge.Splice{Lines: []string{line + d.ending()}}, owner})
		}
	}
	d.rewritten(output.Text, output.Origin)
	d.addImports(imports)
}

// addImports inserts each edit's one line among the imports.
func (d *draft) addImports(imports []edit) {
	for _, needed := range imports {
		d.addImport(needed.Lines[0], needed.owner)
	}
}

// addImport inserts an import or include line, unless the file has it.
func (d *draft) addImport(line string, owner *Result) {
	name := text.ImportOf(d.language, line)
	wildcard := text.Wildcard(name)
	for _, existing := range d.lines {
		if has := text.ImportOf(d.language, existing); name != "" && (has == name || has == wildcard) || existing == line {
			return
		}
	}
	lines := []string{line}
	at := text.ImportPlace(d.language, d.lines, name)
	if at < 0 {
		at, lines = firstImportPlace(d), []string{line, d.ending()}
	}
	d.apply([]edit{{merge.Splice{At: text.Span{Start: at, End: at}, Lines: lines}, owner}})
}

// firstImportPlace returns where a file with no imports gets one: after its
// package clause, or else after the comment that opens it.
func firstImportPlace(d *draft) int {
	at := slices.IndexFunc(d.lines, func(line string) bool { return strings.HasPrefix(line, "package ") }) + 1
	if at == 0 {
		if tokens := text.Lex(d.language, d.text()); len(tokens) > 0 && tokens[0].Kind == text.Comment {
			at = strings.Count(d.text()[:tokens[0].End()], "\n") + 1
		}
	}
	for at < len(d.lines) && text.IsBlank(d.lines[at]) {
		at++
	}
	return at
}

// warn runs the warn rules and the build checks.
func (p *porter) warn(d *draft) {
	for _, hit := range p.Rules.Warnings(p.input(d)) {
		d.ownerNear(hit.Line).note(Note{Kind: KindRule, Rule: hit.Rule, Line: hit.Line + 1, Text: hit.Why, Wants: text.Brief(hit.Before)}, true)
	}
	p.checkLinks(d)
}

// respeller returns how upstream's lines would read at a place in d, once adapted.
func (p *porter) respeller(d *draft) func(text.Span, []string) []string {
	return func(at text.Span, lines []string) []string {
		if slices.ContainsFunc(p.Rules.Rewrites, func(rule *rules.Rewrite) bool { return rule.Covers(d.path) }) {
			lines = p.rewriteExcerpt(d, at, lines)
		}
		return p.relink(d, at, lines)
	}
}

// rewriteExcerpt rewrites lines with just enough of d around them: the start of
// a comment that they are in, and an "else" that may follow.
func (p *porter) rewriteExcerpt(d *draft, at text.Span, lines []string) []string {
	const lookBack, lookAhead = 100, 3
	start := at.Start
	for i := at.Start - 1; i >= max(at.Start-lookBack, 0) && !strings.Contains(d.lines[i], "*/"); i-- {
		if strings.HasPrefix(text.Trim(d.lines[i]), "/*") {
			start = i
			break
		}
	}
	before, after := d.lines[start:at.Start], d.lines[at.End:min(at.End+lookAhead, len(d.lines))]
	input := rules.Input{Path: d.path, Text: strings.Join(slices.Concat(before, lines, after), ""), Tree: p.files, From: p.From}
	input.Added = []text.Span{{Start: len(before), End: len(before) + len(lines)}}
	rewritten := text.Lines(p.Rules.Rewrite(input).Text)
	return rewritten[len(before) : len(rewritten)-len(after)]
}
