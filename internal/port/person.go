package port

import (
	"slices"
	"strings"

	"backport/internal/note"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/rules"
)

// IsAbout reports whether another plan's result is about the same hunk in the
// same file.
func (r *Result) IsAbout(other Result) bool { return r.Fix == other.Fix && keyOf(r) == keyOf(&other) }

// RuleLooks returns the rules' warnings about the lines that a person's change
// adds, with lines from 1.
func RuleLooks(request Request, change tree.Change) (looks []Note) {
	if change.After == nil {
		return nil
	}
	var old []string
	if change.Before != nil {
		old = text.Lines(change.Before.Data)
	}
	input := rules.Input{Path: change.Path, Text: change.After.Data, Tree: tree.Lenient{Tree: request.Tree}, From: request.From}
	for _, edit := range text.Diff(old, text.Lines(change.After.Data)) {
		if edit.New.Len() > 0 {
			input.Added = append(input.Added, edit.New)
		}
	}
	for _, hit := range request.Rules.Warnings(input) {
		looks = append(looks, Note{Kind: note.Rule, Rule: hit.Rule, Line: hit.Line + 1, Text: hit.Why, Wants: text.BriefLines(text.Lines(hit.Before))})
	}
	return looks
}

// KeepOnly narrows the plan of one patch to one of its files, for a caller that
// can write only that path. What the file needs elsewhere asks for a look.
func (p *Plan) KeepOnly(file int, path string) {
	isOthers := func(name string) bool {
		return slices.ContainsFunc(p.Results, func(r Result) bool { return r.File != file && r.Path == name })
	}
	var elsewhere []string
	for _, change := range p.Changes {
		if change.Path != path && change.After != nil && !isOthers(change.Path) {
			elsewhere = append(elsewhere, change.Path)
		}
	}
	p.Changes = slices.DeleteFunc(p.Changes, func(c tree.Change) bool { return c.Path != path })
	p.Results = slices.DeleteFunc(p.Results, func(r Result) bool { return r.File != file })
	for _, r := range p.Results {
		if r.Path != path && r.changes() && !slices.Contains(elsewhere, r.Path) {
			elsewhere = append(elsewhere, r.Path)
		}
	}
	if len(elsewhere) > 0 && len(p.Results) > 0 {
		said := "the port also changes " + strings.Join(elsewhere, ", ") + ", which is not written"
		p.Results[0].Warnings = append(p.Results[0].Warnings, Note{Kind: note.Incomplete, Text: said})
	}
}
