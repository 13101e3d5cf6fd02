package port

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/repair"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// add creates a file, unless the target has one there.
func (p *porter) add(e *entry) {
	content := e.Content()
	places := p.withUpstreamNeighbours(e, p.keepingPackage(e, p.newPlaces(e.NewPath)))
	if e.Binary != nil {
		var err error
		if content, err = e.ApplyBinary(""); err != nil {
			p.record(e, places[0], 0, Rejected, binaryReason(err))
			return
		}
	}
	for _, at := range places {
		p.create(e, at, &tree.File{Data: content, Mode: cmp.Or(e.NewMode, patch.Regular)})
	}
}

func (p *porter) create(e *entry, at place, file *tree.File) {
	if reason := p.obstacle(at.path); reason != "" {
		p.record(e, at, 0, Rejected, reason)
		return
	}
	isText := e.Binary == nil && file.Mode != symlink
	existing := p.files.read(at.path)
	switch {
	case existing == nil:
		at.doubt = p.strayDoubt(at)
		result := p.record(e, at, 0, Applied, "new file")
		if p.files.write(at.path, file); isText {
			p.draftOf(at.path).own(result, e.NewPath, p.library)
		}
	case existing.Data == file.Data || isText && p.isPorted(e, at.path, file.Data, existing.Data):
		if e.NewMode != patch.Executable || existing.Mode != patch.Regular {
			result := p.record(e, at, 0, AlreadyApplied, "the file is already there")
			if p.alreadyApplied(result); e.earlierAt(at, 0) != nil {
				result.Warnings = e.earlierAt(at, 0).Warnings
			}
			return
		}
		p.record(e, at, 0, Applied, "the file is already there, and becomes executable")
		p.files.write(at.path, &tree.File{Data: existing.Data, Mode: e.NewMode})
	default:
		result := p.record(e, at, 0, Rejected, p.targetName()+" already has this file, with other content")
		if isText {
			result.Line, result.Conflict = firstDifference(file.Data, existing.Data)
		}
	}
}

// isPorted reports whether existing is upstream's text as it is or as a port
// would adapt it.
func (p *porter) isPorted(e *entry, name, upstream, existing string) bool {
	if p.sameText(name, upstream, existing) {
		return true
	}
	trial := newDraft(name, upstream)
	trial.own(&Result{}, e.Path(), p.library)
	p.rewrite(trial)
	for _, step := range repairs {
		fixes := slices.DeleteFunc(step(p.trialJob(trial)), func(fix repair.Fix) bool { return fix.Path != "" })
		p.applyFixes(trial, fixes)
	}
	return p.sameText(name, trial.text(), existing)
}

func (p *porter) sameText(name, a, b string) bool {
	return a == b || lang.SameText(p.library.Parse(name, a), p.library.Parse(name, b))
}

// firstDifference shows where an existing file first departs from a new one.
func firstDifference(wanted, existing string) (line int, conflict *Conflict) {
	wants, has := text.Lines(wanted), text.Lines(existing)
	edit := text.Diff(wants, has)[0]
	conflict = &Conflict{Wants: []string{}, Has: text.ChompAll(has[edit.New.Start:edit.New.End])}
	for _, line := range wants[edit.Old.Start:edit.Old.End] {
		conflict.Wants = append(conflict.Wants, "+"+text.Chomp(line))
	}
	return edit.New.Start + 1, conflict
}

// deleteFit is the percentage of a deleted file's lines that the file at its path
// must have to go too. One that was found by a search needs sureFit.
const deleteFit = 10

// delete removes a file. One that has drifted goes too, and asks for a look.
func (p *porter) delete(e *entry) {
	if len(e.places) == 0 && e.doubt != "" {
		p.absent(e)
	} else if len(e.places) == 0 {
		at := p.newPlace(e.OldPath)
		p.alreadyApplied(p.record(e, at, 0, AlreadyApplied, "the file is not there"))
	}
	for _, at := range e.places {
		existing := p.files.Content(at.path)
		same := patch.BlobMatches(e.OldID, existing) || e.Binary == nil && p.isPorted(e, at.path, e.Content(), existing)
		replaces := func(other *entry) bool { return other.Op == patch.Add && other.NewPath == e.OldPath }
		if !same && slices.ContainsFunc(p.entries, replaces) { // a change of type, which the addition will judge
			p.alreadyApplied(p.record(e, at, 0, AlreadyApplied, "the old file is not there"))
			continue
		}
		evidence := newEvidence(e.File)
		least := deleteFit
		if at.via == viaSuffix {
			least, at.doubt = sureFit, fmt.Sprintf("upstream deletes %s; this file was found by the end of its path", e.OldPath)
		}
		if !same && !evidence.isThin() && evidence.in(existing) < least {
			p.record(e, at, 0, Rejected, "upstream deletes this file, but its content here is mostly different")
			continue
		}
		result := p.record(e, at, 0, Applied, "file deleted")
		if !same {
			result.Warnings = append(result.Warnings, Note{Kind: note.Delete, Text: "deleted, although it differs from the file that upstream deleted"})
		}
		p.files.write(at.path, nil)
		p.removed[at.path] = result
	}
}

// setMode applies a change of mode. Alone it has its own result.
func (p *porter) setMode(e *entry, at place, file *tree.File) {
	if e.OldMode == 0 || e.NewMode == 0 || e.OldMode == e.NewMode {
		return
	}
	if file.Mode == e.NewMode {
		p.alreadyApplied(p.record(e, at, 0, AlreadyApplied, "the file already has the new mode"))
		return
	}
	p.record(e, at, 0, Applied, fmt.Sprintf("mode %o", e.NewMode))
	p.files.write(at.path, &tree.File{Data: file.Data, Mode: e.NewMode})
}

// editBinary replaces a binary file, if it is the one that upstream replaced.
func (p *porter) editBinary(e *entry, at place) {
	file := p.files.read(at.path)
	content, err := e.ApplyBinary(file.Data)
	switch {
	case patch.BlobMatches(e.NewID, file.Data) || err == nil && content == file.Data:
		p.alreadyApplied(p.record(e, at, 0, AlreadyApplied, "the file already has the new content"))
	case err != nil:
		p.record(e, at, 0, Rejected, binaryReason(err))
	default:
		p.record(e, at, 0, Applied, "binary file replaced")
		p.files.write(at.path, &tree.File{Data: content, Mode: file.Mode})
	}
}

func binaryReason(err error) string {
	switch {
	case errors.Is(err, patch.ErrNoBinaryData):
		return "the patch lacks this binary file's content; make it with git diff --binary"
	case errors.Is(err, patch.ErrBinaryBase):
		return "this binary file differs from the one that upstream changed"
	}
	return err.Error()
}
