// Package repair mends what the audit says does not resolve, by the target's
// own precedent and with no rule. It changes nothing that resolves already.
//
// Each of [Steps] looks at one file and returns fixes. The caller applies them
// before the next step.
package repair

import (
	"slices"

	"backport/internal/audit"
	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/precedent"
	"backport/internal/text"
)

// A Job is one ported file, with all that is known around it.
type Job struct {
	audit.Request
	File *audit.File
	// Precedents has those in the file first, and then those in the fix's others.
	Precedents precedent.Sets
	Standard   Standard
}

// A Fix is one edit, and what is to be said about it.
type Fix struct {
	Path  string    // of the file to edit, if it is not the job's
	At    text.Span // the lines that are replaced
	Lines []string
	// Same is, for an import that is removed as needless, the one that it stands for.
	Same []string
	// Import, if set, is instead a line to put among the imports.
	Import string
	// Notes have lines of the job's file. The first says whose work the edit is.
	Notes []note.Note
}

// Steps are the repairs, in order. Names are respelled twice, as a member can be
// judged only once its receiver resolves.
var Steps = []func(Job) []Fix{Relocate, lead, respell, addImports, respell, respellAsKin, reshapeCalls, reshapeAsKin, bring, spellOutVar, declareFirst, pruneImports, format}

// Replace returns the fix that replaces one line, or with "" removes it.
func Replace(f *lang.File, line int, with, why string, look bool) Fix {
	n := note.Note{Kind: note.Link, Line: line, Text: why, Wants: text.Brief(f.Lines[line]), Has: text.Brief(with), Look: look}
	return Fix{At: text.One(line), Lines: text.Lines(with), Notes: []note.Note{n}}
}

// trial returns the job as it would be if its file had other text.
func (j Job) trial(source string) Job {
	file := *j.File
	j.After = j.After.With(file.After.Path, source)
	j.File = &audit.File{Before: file.Before, After: j.After.File(file.After.Path), Old: file.Old, New: file.New, Hunks: file.Hunks}
	return j
}

// A change replaces some bytes within a line of the job's file.
type change struct {
	bytes text.Span
	line  int
	with  string
	note  note.Note
}

// spliced returns the file's text after some changes. They are in order, and do not overlap.
func spliced(f *lang.File, changes []change) string {
	var out []byte
	done := 0
	for _, c := range changes {
		out, done = append(append(out, f.Text[done:c.bytes.Start]...), c.with...), c.bytes.End
	}
	return string(out) + f.Text[done:]
}

// fixesFor returns a fix for each line that has changes. Those keep the number of lines.
func fixesFor(f *lang.File, changes []change) (fixes []Fix) {
	if len(changes) == 0 {
		return nil
	}
	lines := f.Fragment(text.Lines(spliced(f, changes))).Lines
	for _, c := range changes {
		if n := len(fixes); n == 0 || fixes[n-1].At.Start != c.line {
			fixes = append(fixes, Fix{At: text.One(c.line), Lines: slices.Clone(lines[c.line : c.line+1])})
		}
		c.note.Line = c.line
		fixes[len(fixes)-1].Notes = append(fixes[len(fixes)-1].Notes, c.note)
	}
	return fixes
}

// addedRefs yields the references on the lines that the port wrote.
func (j Job) addedRefs(yield func(*lang.Ref) bool) {
	for _, edit := range j.File.Edits() {
		for _, ref := range j.File.After.Outline().RefsIn(edit.New) {
			if !yield(ref) {
				return
			}
		}
	}
}

// format keeps a file in its language's standard layout, if it was in it.
func format(j Job) (fixes []Fix) {
	f := j.File
	if f.After.Format == nil || len(f.Edits()) == 0 || f.New != nil && f.New.Text == f.After.Text || !slices.ContainsFunc(f.Hunks, func(h audit.Hunk) bool { return h.Drifted }) && f.Hunks != nil {
		return nil
	}
	formatted, ok := f.After.Format(f.After.Text)
	if !ok || formatted == f.After.Text {
		return nil
	}
	model := f.Before
	if model.Text == "" {
		model = f.New
	}
	if was, _ := f.After.Format(model.Text); was != model.Text {
		return nil
	}
	lines := text.Lines(formatted)
	for _, edit := range text.Diff(f.After.Lines, lines) {
		if edit.Old.Len() > 0 && !slices.ContainsFunc(f.After.Slice(edit.Old), func(line string) bool { return !f.After.IsComment(line) }) {
			continue // releases of the formatter disagree on comments
		}
		n := note.Note{Kind: note.Whitespace, Line: edit.Old.Start, Text: "formatted, as the file was before"}
		fixes = append(fixes, Fix{At: edit.Old, Lines: lines[edit.New.Start:edit.New.End], Notes: []note.Note{n}})
	}
	return fixes
}
