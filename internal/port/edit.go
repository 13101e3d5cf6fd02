package port

import (
	"slices"
	"strings"

	"backport/internal/merge"
	"backport/patch"
	"backport/rules"
)

// modify edits each file that stands for the entry.
func (p *porter) modify(e *entry) {
	for _, at := range e.places {
		p.edit(e, at)
	}
}

// edit applies an entry's mode and content to one existing file.
func (p *porter) edit(e *entry, at place) {
	file := p.files.read(at.path)
	generated := p.Rules.GeneratedFile(at.path)
	switch {
	case file == nil:
		p.recordAll(e, at, Rejected, "another part of the patch removes this file")
		return
	case generated != nil:
		result := p.record(e, at, 0, Dropped, "the file is generated, and is not merged")
		result.Rule, result.Warnings = generated.Name, []Note{staleNote(generated)}
		return
	case (file.Mode == symlink) != (e.OldMode == symlink) && (e.OldMode != 0 || file.Mode == symlink):
		p.recordAll(e, at, Rejected, "it is a symbolic link on one side and a file on the other")
		return
	}
	before := len(p.results)
	p.setMode(e, at, file)
	switch {
	case e.Binary != nil:
		p.editBinary(e, at)
	case len(e.Hunks) > 0:
		p.editText(e, at)
	case len(p.results) == before && e.Op == patch.Modify:
		p.alreadyApplied(p.record(e, at, 0, AlreadyApplied, "the patch changes nothing in this file"))
	}
}

func (p *porter) editText(e *entry, at place) {
	d := p.draftOf(at.path)
	if !e.IsOld(d.text()) {
		d.upstream += shownOf(e.File)
	}
	restoreMark := d.hideMark(e.File)
	merged := p.merge(e.File, d)
	var edits []edit
	var added []*Result
	for i, hunk := range merged {
		earlier := e.earlierAt(at, i+1)
		if earlier != nil {
			hunk = merge.Result{State: merge.Present, Line: earlier.Line - 1}
		}
		if hunk.State == merge.Absent && len(e.places) == 1 && p.elsewhere(e, at.path, i) {
			continue
		}
		result := p.settle(e, at, i+1, hunk)
		if earlier != nil {
			result.Warnings = slices.Clone(earlier.Warnings) // nobody has looked yet, as the file is unchanged
		}
		at.doubt = "" // one look serves the file
		added, edits = append(added, result), append(edits, p.editsFor(d, hunk, result)...)
	}
	d.results = append(d.results, added...)
	d.apply(edits)
	restoreMark()
	p.stageDraft(d, nil)
}

// shownOf returns as much of upstream's old file as the patch shows.
func shownOf(file *patch.File) string {
	if file.Whole != nil {
		return file.Whole.Old
	}
	var shown strings.Builder
	for _, hunk := range file.Hunks {
		shown.WriteString(hunk.Section + "\n" + strings.Join(hunk.Old(), "") + "*/\n") // a hunk may end inside a comment
	}
	return shown.String()
}

func (p *porter) merge(file *patch.File, d *draft) []merge.Result {
	request := merge.Request{Target: d.text(), File: file, Language: d.language, List: p.Rules.IsList(d.path)}
	request.Respell = p.respeller(d)
	return d.refuseInsideMarkers(merge.Hunks(request), file)
}

// editsFor returns the edits to a draft that a merged hunk calls for.
func (p *porter) editsFor(d *draft, hunk merge.Result, result *Result) []edit {
	if hunk.FinalNewline != nil {
		d.unended = !*hunk.FinalNewline
	}
	if result.Outcome == Rejected && p.Markers && hunk.Failure != nil && hunk.Failure.New != nil {
		return d.markers(hunk.Failure, p.targetName())
	}
	edits := make([]edit, len(hunk.Splices))
	for i, splice := range hunk.Splices {
		edits[i] = edit{splice, result}
	}
	return edits
}

// settle turns a hunk's merge into its result.
func (p *porter) settle(e *entry, at place, number int, hunk merge.Result) *Result {
	outcome, reason := Rejected, ""
	switch hunk.State {
	case merge.Merged:
		outcome, reason = Applied, "fits as it is"
	case merge.Present:
		outcome, reason = AlreadyApplied, p.targetName()+" already has this change"
	case merge.Unlisted:
		reason = p.targetName() + " does not list these entries"
	default:
		reason = hunk.Failure.Reason
	}
	result := p.record(e, at, number, outcome, reason)
	result.Line = hunk.Line + 1
	for _, note := range hunk.Notes {
		result.note(Note{Kind: note.Kind, Line: note.Line + 1, Text: note.Text, Wants: note.Wants, Has: note.Has}, note.Look)
	}
	if hunk.Failure != nil {
		result.Conflict = conflictOf(hunk.Failure)
	}
	if hunk.State == merge.Present {
		p.alreadyApplied(result)
	}
	if hunk.State == merge.Absent || hunk.State == merge.Unlisted {
		if drop := p.Rules.DropFor(at.path, rules.ContextAbsent); drop != nil {
			p.drop(result, drop)
		}
	}
	return result
}

// note adds a note or a warning. Either makes an applied hunk an adapted one.
func (r *Result) note(note Note, look bool) {
	list := &r.Notes
	if look {
		list = &r.Warnings
	}
	if !slices.ContainsFunc(*list, func(n Note) bool {
		if note.Kind != KindRewrite {
			n.Line = note.Line // saying it once is enough
		}
		return n == note
	}) {
		*list = append(*list, note)
	}
	isAdaptation := !look || note.Kind != KindRule && note.Kind != KindBuild && note.Kind != KindGenerated
	if r.Outcome == Applied && isAdaptation {
		r.Outcome, r.Reason = Adapted, note.Text
		if note.Rule != "" {
			r.Reason = "rule " + note.Rule
		}
	}
}
