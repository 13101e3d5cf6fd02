package port

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// add creates a file, unless the target has one there.
func (p *porter) add(e *entry) {
	content := e.Content()
	places := p.keepingPackage(e, p.newPlaces(e.NewPath, true))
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
			p.draftOf(at.path).own(result)
		}
	case existing.Data == file.Data || isText && p.isPorted(at.path, file.Data, existing.Data):
		if e.NewMode != patch.Executable || existing.Mode != patch.Regular {
			p.alreadyApplied(p.record(e, at, 0, AlreadyApplied, "the file is already there"))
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
func (p *porter) isPorted(name, upstream, existing string) bool {
	if sameText(name, upstream, existing) {
		return true
	}
	trial := newDraft(name, upstream)
	trial.own(&Result{})
	p.adapt(trial)
	return sameText(name, trial.text(), existing)
}

// sameText reports whether two versions of a file differ in nothing but blank
// lines, copyright years and spacing that does not matter.
func sameText(name, a, b string) bool {
	language := text.LanguageOf(name)
	essence := func(content string) (keys []string) {
		for line := range strings.Lines(content) {
			if notice, ok := text.ParseCopyright(line); ok {
				line = notice.Before + notice.After
			}
			if key := text.Squeeze(language, line); key != "" && language.IndentMatters() {
				keys = append(keys, text.Indent(line)+key)
			} else if key != "" {
				keys = append(keys, key)
			}
		}
		return keys
	}
	return a == b || slices.Equal(essence(a), essence(b))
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

// delete removes a file. One that has drifted goes too, and asks for a look.
func (p *porter) delete(e *entry) {
	if len(e.places) == 0 && e.doubt != "" {
		p.absent(e)
	} else if len(e.places) == 0 {
		at := p.newPlace(e.OldPath, true)
		p.alreadyApplied(p.record(e, at, 0, AlreadyApplied, "the file is not there"))
	}
	for _, at := range e.places {
		existing := p.files.Content(at.path)
		same := patch.BlobMatches(e.OldID, existing) || e.Binary == nil && p.isPorted(at.path, e.Content(), existing)
		replaces := func(other *entry) bool { return other.Op == patch.Add && other.NewPath == e.OldPath }
		if !same && slices.ContainsFunc(p.entries, replaces) { // a change of type, which the addition will judge
			p.alreadyApplied(p.record(e, at, 0, AlreadyApplied, "the old file is not there"))
			continue
		}
		evidence := newEvidence(e.File)
		if !same && at.via == viaSuffix && !evidence.isThin() && evidence.in(existing) < 50 {
			p.record(e, at, 0, Rejected, "upstream deletes this file, but its content here is mostly different")
			continue
		}
		result := p.record(e, at, 0, Applied, "file deleted")
		if !same {
			result.Warnings = append(result.Warnings, Note{Kind: KindDelete, Text: "deleted, although it differs from the file that upstream deleted"})
		}
		p.files.write(at.path, nil)
	}
}

// lift takes the content that a rename or copy starts from, before anything
// else changes it.
func (p *porter) lift(e *entry) {
	if len(e.places) > 0 {
		e.origin = p.files.read(e.places[0].path)
	}
}

// vacate deletes a renamed file, if its new name is going to be free.
func (p *porter) vacate(e *entry) {
	if e.origin == nil {
		return
	}
	to := p.destination(e).path
	renamedToo := func(other *entry) bool {
		return other.Op == patch.Rename && len(other.places) > 0 && other.places[0].path == to &&
			!patch.BlobMatches(e.NewID, other.origin.Data)
	}
	if p.barred(to) == "" && (!p.files.isFile(to) || slices.ContainsFunc(p.entries, renamedToo)) {
		p.files.write(e.places[0].path, nil)
	}
}

// destination returns the target's path for the new name of a rename or copy.
func (p *porter) destination(e *entry) place {
	if len(e.places) > 0 && path.Dir(e.OldPath) == path.Dir(e.NewPath) {
		at := e.places[0]
		at.path = path.Join(path.Dir(at.path), path.Base(e.NewPath))
		return at
	}
	return p.newPlace(e.NewPath, true)
}

// move finishes a rename or copy, and edits the file under its new name.
func (p *porter) move(e *entry) {
	to := p.destination(e)
	existing := p.files.read(to.path)
	verb := map[patch.Op]string{patch.Rename: "renamed", patch.Copy: "copied"}[e.Op]
	switch {
	case existing != nil && (e.origin == nil || e.Op == patch.Copy && p.isCopy(e, existing)):
		evidence := newEvidence(e.File)
		if !patch.BlobMatches(e.NewID, existing.Data) && e.earlier == nil && (evidence.isThin() || evidence.in(existing.Data) < 70) &&
			(e.origin == nil || existing.Data != e.origin.Data) {
			to.doubt = "a file has the new name already, and the patch does not show that it is the same one"
		}
		p.alreadyApplied(p.record(e, to, 0, AlreadyApplied, "the file is already "+verb))
	case e.origin == nil && e.Whole != nil && e.Op == patch.Copy:
		p.create(e, to, &tree.File{Data: e.Whole.New, Mode: cmp.Or(e.NewMode, patch.Regular)})
		return
	case e.origin == nil:
		p.absent(e)
		return
	default:
		reason := p.obstacle(to.path)
		if existing != nil {
			reason = fmt.Sprintf("%s is to be %s to this path, which is taken", e.places[0].path, verb)
		}
		if reason != "" {
			if e.Op == patch.Rename && !p.files.Exists(e.places[0].path) {
				p.files.write(e.places[0].path, e.origin)
			}
			p.recordAll(e, to, Rejected, reason)
			return
		}
		if to.doubt = e.places[0].doubt; e.MayBeCopy {
			to.doubt = "the patch does not say whether this is a rename or a copy; " + e.places[0].path + " is deleted"
		}
		p.record(e, to, 0, Applied, verb+" from "+e.places[0].path)
		p.files.write(to.path, e.origin)
	}
	to.doubt = ""
	p.edit(e, to)
}

// isCopy reports whether existing looks like the result of the copy.
func (p *porter) isCopy(e *entry, existing *tree.File) bool {
	whole := &patch.File{OldPath: e.OldPath, Whole: &patch.Whole{Old: e.origin.Data}}
	return existing.Data == e.origin.Data || patch.BlobMatches(e.NewID, existing.Data) || newEvidence(whole).in(existing.Data) >= 40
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
