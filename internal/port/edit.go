package port

import (
	"slices"
	"strings"

	"backport/internal/audit"
	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/merge"
	"backport/internal/note"
	"backport/internal/text"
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
		result.Rule = generated.Name
		result.note(staleNote(generated))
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
	if e.Whole != nil && len(d.merged) == 0 {
		d.old, d.new = p.library.Parse(e.OldPath, e.Whole.Old), p.library.Parse(e.NewPath, e.Whole.New)
	}
	restoreMark := d.hideMark(e.File)
	hunks, proposal := p.merge(e.File, d)
	for i := range hunks {
		if reason := p.withheld[hunkKey{e.index, i + 1, at.path}]; reason != "" {
			proposal.Withdraw(i, reason)
		}
	}
	proposal.KeepBlocksWhole()
	d.precedents = proposal.Precedents
	var edits []edit
	isFirst := len(d.merged) == 0
	for i, hunk := range proposal.Results {
		earlier := e.earlierAt(at, i+1)
		if earlier != nil {
			hunk = merge.Result{State: merge.Present, Line: earlier.Line - 1}
		}
		if hunk.State == merge.Absent && len(e.places) == 1 && p.elsewhere(e, at.path, i) {
			continue
		}
		result := p.settle(e, at, i+1, hunk)
		if result.Outcome == Rejected && p.withheld[keyOf(result)] == "" {
			leaveOutIdle(d, hunks[i], hunk, result)
		}
		if earlier != nil {
			result.Warnings = slices.Clone(earlier.Warnings) // nobody has looked yet, as the file is unchanged
		}
		at.doubt = "" // one look serves the file
		edits = append(edits, p.enter(d, audit.Hunk{Hunk: hunks[i], Foreign: !isFirst}, hunk, result)...)
	}
	d.apply(edits)
	restoreMark()
	p.stageDraft(d, nil)
}

// merge proposes a place and a text for each of a file's hunks. If the target
// differs at one, it may have upstream's lines as rules would write them, so
// those are worked out and the merge is tried again.
func (p *porter) merge(file *patch.File, d *draft) ([]*change.Hunk, *merge.Merge) {
	request := merge.Request{Target: p.fileOf(d), List: p.Rules.IsList(d.path), IsOld: file.IsOld(d.text()), WantsParts: p.Markers}
	request.IsNew = !request.IsOld && file.IsNew(d.text())
	if file.Whole != nil {
		request.Upstream = p.library.Parse(file.OldPath, file.Whole.Old)
		if request.Upstream.Profile != d.language {
			request.Upstream = p.library.Parse(d.path, file.Whole.Old)
		}
	}
	if request.Upstream != nil && !request.IsOld && !request.IsNew && d.language.IsCode() {
		lang.OutlineAll(slices.Values([]*lang.File{request.Target, request.Upstream}))
	}
	for _, h := range file.Hunks {
		request.Hunks = append(request.Hunks, change.New(d.language, h))
	}
	proposal := merge.Hunks(request)
	if !request.IsOld && !request.IsNew && slices.ContainsFunc(proposal.Results, isDrifted) {
		if request.Adapted = p.adaptedLines(d, request.Hunks, proposal.Results); len(request.Adapted) > 0 {
			proposal = merge.Hunks(request)
		}
	}
	d.refuseInsideMarkers(proposal.Results, file)
	return request.Hunks, proposal
}

func isDrifted(r merge.Result) bool {
	return r.State != merge.Merged || slices.ContainsFunc(r.Notes, func(n Note) bool { return n.Kind != note.Copyright })
}

// enter adds a merged hunk to a draft, and returns the edits that it calls for.
func (p *porter) enter(d *draft, h audit.Hunk, hunk merge.Result, result *Result) []edit {
	if h.Places = slices.Clone(hunk.Places); result.Outcome == Rejected || result.Outcome == Dropped {
		h.Places = nil
	}
	if h.Adapted = d.text() != d.original && !strings.HasPrefix(d.original, text.ByteOrderMark); h.Adapted {
		for i := range h.Places {
			h.Places[i].Loose = true // the lines are no longer those of the original
		}
	}
	d.results, d.merged = append(d.results, result), append(d.merged, merged{h, result})
	if hunk.FinalNewline != nil {
		d.finalNewline = hunk.FinalNewline
	}
	if result.Outcome == Rejected && hunk.Failure != nil {
		for _, part := range hunk.Failure.Parts {
			d.parts = append(d.parts, &rejectedPart{Part: part, owner: result})
		}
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
	for _, n := range hunk.Notes {
		n.Line++
		result.note(n)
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

// note adds a note, or with Look a warning. One that is no mere verdict makes an
// applied hunk an adapted one.
func (r *Result) note(n Note) {
	list := &r.Notes
	if n.Look {
		list, n.Look = &r.Warnings, false
	}
	said := n
	if n.Kind != note.Rewrite {
		said.Line = 0 // saying it once is enough
	}
	if r.said == nil {
		r.said = map[Note]bool{}
	}
	if !r.said[said] {
		r.said[said], *list = true, append(*list, n)
	}
	if r.Outcome == Applied && (list == &r.Notes || !n.Kind.IsVerdict()) {
		r.Outcome, r.Reason = Adapted, n.Text
		if n.Rule != "" {
			r.Reason = "rule " + n.Rule
		}
	}
}
