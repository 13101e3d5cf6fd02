package audit

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// samePlace claims that the scopes around each change are upstream's.
func (f *File) samePlace() (findings []Finding) {
	if f.Old != nil && f.Old.Text == f.Before.Text {
		return nil
	}
	for i, h := range f.Hunks {
		for k, place := range h.Places {
			if place.Loose || place.Shared || text.SameButSpacing(h.Before.Slice(h.Changes[k].Old), h.After.Slice(h.Changes[k].New)) {
				continue
			}
			s := spot{File: f, hunk: h, edit: h.Changes[k], line: place.At.Start, made: place.Made, theirs: h.Before, theirLine: h.Changes[k].Old.Start}
			if s.isWhole = f.Old != nil && !h.Foreign; s.isWhole {
				s.theirs, s.theirLine = f.Old, h.OldIndex()+s.theirLine
			}
			if n, differs := s.compare(); differs {
				n.Kind, n.Line = note.Placement, f.inAfter(place.At.Start)
				if place.Made && place.At.Len() == 0 {
					n.Line = f.inAfter(place.At.Start-1) + 1
				}
				findings = append(findings, Finding{Note: n, Hunks: []int{i}})
				break
			}
		}
	}
	return findings
}

// A spot is where one change is, upstream and in the target.
type spot struct {
	*File
	hunk      Hunk
	edit      text.Edit
	line      int // in Before
	made      bool
	theirs    *lang.File // upstream's old file, or else only the hunk's old side
	theirLine int
	isWhole   bool
}

func (s spot) compare() (note.Note, bool) {
	for _, compare := range []func() (note.Note, bool){s.function, s.arm, s.release, s.section, s.block, s.link} {
		if n, differs := compare(); differs {
			return n, true
		}
	}
	return note.Note{}, false
}

func (s spot) scopes() (theirs, ours *lang.Scope) {
	return s.theirs.Outline().ScopeAt(s.theirLine), s.Before.Outline().ScopeAt(s.line)
}

// changesCode reports whether the change is to more than comments.
func (s spot) changesCode() bool {
	return len(s.hunk.Before.CodeIn(s.edit.Old))+len(s.hunk.After.CodeIn(s.edit.New)) > 0
}

func hasFunction(f *lang.File, name string) bool {
	return slices.ContainsFunc(f.Outline().Scopes, func(s *lang.Scope) bool { return s.Kind == lang.Function && s.Name == name })
}

// isPinned reports whether the change replaces a line that the target has only
// there, which settles the place whatever is around it.
func (s spot) isPinned() bool {
	return s.made && slices.ContainsFunc(s.hunk.Before.Keys(s.edit.Old), func(key string) bool {
		return isDistinctive(key) && len(s.Before.Find(key)) == 1 && (!s.isWhole || len(s.Old.Find(key)) == 1)
	})
}

// function compares the enclosing functions. Another name is only a rename if
// neither side has the other's.
func (s spot) function() (note.Note, bool) {
	var whole *lang.File
	if s.isWhole {
		whole = s.Old
	}
	_, scope := s.scopes()
	name, ours := s.hunk.FunctionAt(whole, s.edit.Old.Start), scope.Enclosing(lang.Function)
	switch {
	case !s.Before.IsCode(), !s.changesCode(), s.isPinned(), name == "" && (ours == nil || !s.isWhole):
		return note.Note{}, false
	case name == "":
		return note.Note{Text: fmt.Sprintf("upstream's change is outside any function, but this place is in %s", ours.Name)}, !s.renames(ours)
	case ours == nil:
		return note.Note{Text: fmt.Sprintf("upstream changes %s, but this place is outside it", name)}, hasFunction(s.Before, name) && !s.isInHeader(name) && !s.renames(nil)
	}
	for outer := ours; outer != nil; outer = outer.Parent.Enclosing(lang.Function) {
		if outer.Name == name || text.HasWord(outer.Head, name) {
			return note.Note{}, false
		}
	}
	isRename := s.isWhole && !hasFunction(s.Before, name) && !hasFunction(s.Old, ours.Name)
	return note.Note{Text: fmt.Sprintf("upstream changes %s, but this place is in %s", name, ours.Name)}, !isRename && !s.renames(ours)
}

// isInHeader reports whether the change is in or at the header of the target's
// function of a name, or at its end.
func (s spot) isInHeader(name string) bool {
	return slices.ContainsFunc(s.Before.Outline().Scopes, func(f *lang.Scope) bool { return f.Name == name && f.Lines.Start <= s.line && s.line <= f.Lines.End })
}

// renames reports whether the patch itself gives the function its name here, as
// when the target has the change already.
func (s spot) renames(function *lang.Scope) bool {
	return !s.made && (function == nil || slices.ContainsFunc(s.Hunks, func(h Hunk) bool {
		return len(h.After.Find(s.Before.Key(function.Lines.Start))) > 0
	}))
}

// arm compares the innermost conditions of compilation, a header's guard aside.
func (s spot) arm() (note.Note, bool) {
	innermost := func(f *lang.File, line int) *lang.Scope {
		if arm := f.Outline().ArmAt(line); arm != nil && !f.IsGuard(arm.Body) {
			return arm
		}
		return nil
	}
	theirs, ours := innermost(s.theirs, s.theirLine), innermost(s.Before, s.line)
	if ours == nil || !s.changesCode() || s.addsLine(ours.Lines.Start) {
		return note.Note{}, false
	}
	n := note.Note{Text: "this place is under another condition of compilation than upstream's", Has: lineOf(s.Before, ours.Lines.Start)}
	if theirs == nil {
		return n, !s.isPinned() && ours.Lines.Start >= s.hunkStart() && (s.isWhole || !s.shows(ours))
	}
	n.Wants = lineOf(s.theirs, theirs.Lines.Start)
	for arm := ours; arm != nil; arm = arm.Parent {
		if relation := relate(theirs.Head, arm.Head); relation != unrelated {
			return n, relation == opposite
		}
	}
	return n, !s.isPinned()
}

// A relation is how two conditions stand to each other.
type relation int

const (
	unrelated relation = iota
	akin               // they have much in common
	opposite           // they are the same but for a negation
)

// kindred is the share of the shorter condition's words, in percent, that the
// other must have for them to be versions of one.
const kindred = 50

var negations = strings.NewReplacer("!=", "==", "!", "", "not ", "", "ifneq", "ifeq", "ifndef", "ifdef", " ", "", "(", "", ")", "")

func relate(a, b string) relation {
	count := func(s string) int { return strings.Count(s, "!") + strings.Count(s, "not ") + strings.Count(s, "ifn") }
	if negations.Replace(a) == negations.Replace(b) && count(a) != count(b) {
		return opposite
	}
	x, y := slices.Sorted(slices.Values(text.Words(a))), slices.Sorted(slices.Values(text.Words(b)))
	if shared := len(slices.Collect(text.Common(x, y))); 100*shared >= kindred*min(len(x), len(y)) {
		return akin
	}
	return unrelated
}

// addsLine reports whether a line of Before is one that the patch adds.
func (s spot) addsLine(line int) bool {
	key := s.Before.Key(line)
	return slices.ContainsFunc(s.Hunks, func(h Hunk) bool { return len(h.After.Find(key)) > len(h.Before.Find(key)) })
}

// release checks that what upstream says of its newest release is said of the target's.
func (s spot) release() (note.Note, bool) {
	if !s.isWhole || !s.made {
		return note.Note{}, false
	}
	theirs, ours := s.Old.NewestRelease(), s.Before.NewestRelease()
	if theirs == nil || ours == nil {
		return note.Note{}, false
	}
	n := note.Note{Text: "upstream changes the notes of its newest release, but this place is in those of an older one", Has: lineOf(s.Before, s.line)}
	return n, s.Old.Outline().ScopeAt(s.theirLine).IsIn(theirs) && s.line > ours.Lines.End
}

// section compares the enclosing headings, keys or elements.
func (s spot) section() (note.Note, bool) {
	theirScope, ourScope := s.scopes()
	theirs, ours := theirScope.Enclosing(lang.Section), ourScope.Enclosing(lang.Section)
	if theirs == nil || ours == nil || theirs.Name == ours.Name || s.edit.Old.Len() > 0 && s.made || s.addsLine(ours.Lines.Start) {
		return note.Note{}, false
	}
	return note.Note{Text: fmt.Sprintf("upstream's change is under %q, but this place is under %q", theirs.Name, ours.Name)}, true
}

// block compares the conditions of the innermost blocks that have one.
func (s spot) block() (note.Note, bool) {
	theirScope, ourScope := s.scopes()
	theirs, ours := theirScope.Conditional(), ourScope.Conditional()
	if !s.Before.IsCode() || !s.changesCode() || ours == nil || s.addsLine(ours.Lines.Start) {
		return note.Note{}, false
	}
	n := note.Note{Text: "this place is under another condition than upstream's", Has: lineOf(s.Before, ours.Lines.Start)}
	if theirs == nil {
		return n, !s.isPinned() && (s.isWhole || ours.Lines.Start >= s.hunkStart() && ours.Lines.Start < s.line && !s.shows(ours))
	}
	n.Wants = lineOf(s.theirs, theirs.Lines.Start)
	relation := relate(theirs.Condition(), ours.Condition())
	return n, relation == opposite || relation == unrelated && !s.isPinned()
}

// hunkStart returns the line of Before at which the hunk's context would begin.
func (s spot) hunkStart() int {
	if s.made {
		return s.line - s.edit.Old.Start
	}
	return s.line - s.edit.New.Start
}

// shows reports whether the hunk has the line on which a scope's body opens.
func (s spot) shows(scope *lang.Scope) bool {
	return len(s.hunk.Before.Find(s.Before.Key(scope.Body-1))) > 0
}

// link compares how the lines above lead into the change: an "if" without its
// brace, a comma or a backslash.
func (s spot) link() (note.Note, bool) {
	if !s.made || s.theirLine == 0 || !s.changesCode() {
		return note.Note{}, false
	}
	n := note.Note{Text: "the line above ends otherwise than upstream's, so the change may not join up with it"}
	theirs, ours := s.theirs.LinkInto(s.theirLine), s.Before.LinkInto(s.line)
	if s.edit.Old.Len() > 0 && s.edit.New.Len() > 0 && (theirs == lang.Decorates || ours == lang.Decorates) {
		return n, false // the same declaration goes on under it
	}
	return n, theirs != ours
}
