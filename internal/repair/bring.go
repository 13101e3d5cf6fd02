package repair

import (
	"fmt"
	"path"
	"slices"

	"backport/internal/audit"
	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// maxBrought is the most lines of a declaration that is brought along. A longer
// one is a change of its own, to be backported first.
const maxBrought = 12

// bring copies from upstream each small declaration that the fix uses and the
// target lacks, if it needs nothing that is missing too.
func bring(j Job) (fixes []Fix) {
	seen := map[*lang.Decl]bool{}
	for _, u := range j.Unresolved(j.File) {
		if u.Upstream.State != lang.Found || len(u.Upstream.Decls) != 1 || u.Binding.Misfit != nil || seen[u.Upstream.Decls[0]] {
			continue
		}
		d := u.Upstream.Decls[0]
		if seen[d] = true; !d.StandsAlone() || d.Lines.Len() > maxBrought || j.isFromFix(d) {
			continue
		}
		home := j.counterpartOf(d.File)
		if home == nil || slices.ContainsFunc(home.Outline().Named(d.Name), func(other *lang.Decl) bool { return !other.IsLocal() }) {
			continue
		}
		fix := Fix{Path: home.Path, Lines: d.File.Slice(d.WithComment())}
		if at, ok := placeFor(d, home); ok {
			if fix.At = text.Point(at); d.WithComment().Start > 0 && text.IsBlank(d.File.Lines[d.WithComment().Start-1]) {
				fix.Lines = slices.Insert(slices.Clone(fix.Lines), 0, text.Ending(fix.Lines[0]))
			}
			fix.Notes = []note.Note{{
				Kind: note.Brought, Line: u.Line, Name: u.Name, Look: true, Has: text.Brief(d.File.Lines[d.Line]),
				Text: fmt.Sprintf("the target lacks %s, so upstream's declaration is brought to %s:%d", d.Name, path.Base(home.Path), at+1),
			}}
			if j.needsNothing(home, d.File, fix) {
				fixes = append(fixes, fix)
			}
		}
	}
	return fixes
}

// isFromFix reports whether the fix itself declares d, in a hunk that was left out.
func (j Job) isFromFix(d *lang.Decl) bool {
	return slices.ContainsFunc(j.Files, func(f *audit.File) bool {
		return f.New != nil && f.New.Path == d.Path() && len(f.Old.Outline().Named(d.Name)) == 0
	})
}

// counterpartOf returns the target's version of one of upstream's files, or nil.
func (j Job) counterpartOf(theirs *lang.File) *lang.File {
	for _, f := range j.Files {
		if f.New != nil && f.New.Path == theirs.Path {
			return f.After
		}
	}
	if own := j.placeOf(theirs.Path); own != "" {
		return j.After.File(own)
	}
	return nil
}

// placeFor returns the line of home after the nearest declaration before d that
// both files have in the same type.
func placeFor(d *lang.Decl, home *lang.File) (int, bool) {
	theirs := d.File.Outline()
	for _, sibling := range slices.Backward(theirs.Decls[:max(slices.IndexFunc(theirs.Decls, d.Is), 0)]) {
		if !sibling.Parent.Is(d.Parent) || !sibling.OwnsItsLines() || theirs.ArmAt(sibling.Line) != theirs.ArmAt(d.Line) {
			continue
		}
		namesakes := slices.DeleteFunc(slices.Clone(home.Outline().Named(sibling.Name)), func(other *lang.Decl) bool {
			return other.IsLocal() || other.Kind != sibling.Kind || other.OwnerName() != sibling.OwnerName() || other.Arity != sibling.Arity
		})
		if len(namesakes) == 1 && namesakes[0].OwnsItsLines() {
			return namesakes[0].Lines.End, true
		}
	}
	return 0, false
}

// needsNothing reports whether all is well with the lines that a fix brings to home.
func (j Job) needsNothing(home, theirs *lang.File, fix Fix) bool {
	j.File = &audit.File{Before: home, After: home, Old: theirs, New: theirs}
	trial := j.trial(text.Join(slices.Concat(home.Lines[:fix.At.Start], fix.Lines, home.Lines[fix.At.Start:])))
	return len(trial.Unresolved(trial.File)) == 0 && len(trial.File.After.Outline().Flaws) <= len(home.Outline().Flaws)
}
