package port

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"backport/internal/tree"
	"backport/patch"
)

// lift takes the content that a rename or copy starts from, before anything
// else changes it.
func (p *porter) lift(e *entry) {
	if len(e.places) > 0 && e.earlierAt(p.destination(e), 0) == nil {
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
	return p.newPlace(e.NewPath)
}

// What makes a file under the new name the result of the move, in percent of the
// old file's lines.
const (
	arrivedFit = 70 // a lesser fit needs a look
	copyFit    = 40 // with less, a copy's path is taken by another file
)

// move finishes a rename or copy, and edits the file under its new name.
func (p *porter) move(e *entry) {
	to := p.destination(e)
	existing := p.files.read(to.path)
	verb := map[patch.Op]string{patch.Rename: "renamed", patch.Copy: "copied"}[e.Op]
	switch {
	case existing != nil && (e.origin == nil || e.Op == patch.Copy && p.isCopy(e, existing)):
		evidence := newEvidence(e.File)
		if !patch.BlobMatches(e.NewID, existing.Data) && e.earlier == nil && (evidence.isThin() || evidence.in(existing.Data) < arrivedFit) &&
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
		if e.Op == patch.Copy && !e.IsOld(e.origin.Data) {
			to.doubt = "the copy starts from the target's " + e.places[0].path + ", which is not known to equal upstream's"
		}
		if result := p.record(e, to, 0, Applied, verb+" from "+e.places[0].path); e.Op == patch.Rename {
			p.removed[e.places[0].path] = result
		}
		p.files.write(to.path, e.origin)
	}
	to.doubt = ""
	p.edit(e, to)
}

// isCopy reports whether existing looks like the result of the copy.
func (p *porter) isCopy(e *entry, existing *tree.File) bool {
	whole := &patch.File{OldPath: e.OldPath, Whole: &patch.Whole{Old: e.origin.Data}}
	return existing.Data == e.origin.Data || patch.BlobMatches(e.NewID, existing.Data) || newEvidence(whole).in(existing.Data) >= copyFit
}
