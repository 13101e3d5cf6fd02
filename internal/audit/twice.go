package audit

import (
	"fmt"
	"slices"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// twice claims that no new declaration, key, case or label has a twin, and that
// no added block is a copy of one that the target had.
func (r Request) twice(f *File) (findings []Finding) {
	if len(f.Edits()) == 0 {
		return nil
	}
	o := f.After.Outline()
	groups := byUnique(o)
	for _, d := range o.Decls {
		if d.Unique == "" || !f.IsAdded(d.Line) {
			continue
		}
		rivals := twins(o, groups, d)
		at := slices.IndexFunc(rivals, func(twin *lang.Decl) bool { return !f.IsAdded(twin.Line) })
		n := note.Note{Kind: note.Duplicate, Line: d.Line, Wants: lineOf(f.After, d.Line)}
		if at >= 0 && !hasTwins(f.Before, d.Name) && !hasTwins(f.New, d.Name) {
			n.Text = fmt.Sprintf("%s would be there twice: the target has it at its line %d", d.Name, f.inBefore(rivals[at].Line)+1)
			findings = append(findings, Finding{Note: n, Hunks: f.hunksIn(text.One(d.Line)), Wrong: true})
		} else if others := r.After.Rivals(d); len(others) > 0 && len(f.Before.Outline().Named(d.Name)) == 0 {
			n.Text = fmt.Sprintf("%s is declared in %s too", d.Name, others[0].File.Path)
			findings = append(findings, Finding{Note: n})
		}
	}
	if findings == nil && (f.Old == nil || f.Old.Text != f.Before.Text) {
		return r.copies(f)
	}
	return findings
}

func byUnique(o *lang.Outline) map[string][]*lang.Decl {
	groups := make(map[string][]*lang.Decl, len(o.Decls))
	for _, d := range o.Decls {
		groups[d.Unique] = append(groups[d.Unique], d)
	}
	return groups
}

// twins returns the declarations that cannot stand beside d.
func twins(o *lang.Outline, groups map[string][]*lang.Decl, d *lang.Decl) []*lang.Decl {
	return slices.DeleteFunc(slices.Clone(groups[d.Unique]), func(other *lang.Decl) bool {
		a, b := o.ArmAt(d.Line), o.ArmAt(other.Line)
		return other == d || !a.IsIn(b) && !b.IsIn(a)
	})
}

// hasTwins reports whether a file, nil if unknown, has a name twice.
func hasTwins(f *lang.File, name string) bool {
	if f == nil {
		return false
	}
	o := f.Outline()
	groups := byUnique(&lang.Outline{Decls: o.Named(name)})
	return slices.ContainsFunc(o.Named(name), func(d *lang.Decl) bool { return d.Unique != "" && len(twins(o, groups, d)) > 0 })
}

// copies finds the added blocks of which the target has much already, more than
// upstream had. The fix may then be there in another form.
func (r Request) copies(f *File) (findings []Finding) {
	shown := map[string]bool{}
	for _, h := range f.Hunks {
		for _, key := range h.Before.Keys(h.Before.All()) {
			shown[key] = true
		}
	}
	for i, h := range f.Hunks {
		for k, place := range h.Places {
			if !place.Made || place.Loose {
				continue
			}
			block := slices.DeleteFunc(h.After.Keys(h.Changes[k].New), func(key string) bool { return !isDistinctive(key) || shown[key] })
			if line := r.copyOf(f, block, place.At); line >= 0 {
				findings = append(findings, Finding{Hunks: []int{i}, Note: note.Note{
					Kind: note.Duplicate, Line: f.inAfter(place.At.Start),
					Text: fmt.Sprintf("the target has much the same lines at its line %d; the fix may be there already", line+1),
				}})
			}
		}
	}
	return findings
}

// isPartlyThere reports whether the target had some of the fix's code already.
func (r Request) isPartlyThere() bool {
	isThere := func(h Hunk) bool {
		return len(h.Places) > 0 && !slices.ContainsFunc(h.Places, func(p change.Place) bool { return p.Made || p.Loose })
	}
	return slices.ContainsFunc(r.Files, func(f *File) bool { return slices.ContainsFunc(f.Hunks, isThere) })
}

// distinctiveLength is how long a line must be for a second like it to be no accident.
const distinctiveLength = 12

func isDistinctive(key string) bool { return len(key) >= distinctiveLength && text.IsTelling(key) }

// How near its place a block's copy must be, by how much of it there is to go by.
const (
	beside    = 3 // lines beyond the block's own length, for a copy of any size
	manyLines = 4 // a copy of this many lines counts anywhere in the file
)

// copyOf returns a line at which the target has much of a block, or -1. Lines
// that are common in the file, or that upstream's had as often, say nothing. If
// the fix is partly there, any other does.
func (r Request) copyOf(f *File, block []string, at text.Span) int {
	reach := 2*len(block) + beside
	near := text.Span{Start: max(at.Start-reach, 0), End: at.End + reach}
	var copied, copiedNear []int
	telling := 0
	for _, key := range block {
		lines := f.Before.Find(key)
		if len(lines) == 0 || f.Before.InComment(lines[0]) && !f.Before.IsComment(key) {
			telling++
		} else if f.Old != nil && len(lines) > len(f.Old.Find(key)) || f.Old == nil && len(lines) == 1 {
			if telling, copied = telling+1, append(copied, lines[0]); f.Before.Count(key, near) > 0 {
				copiedNear = append(copiedNear, lines[slices.IndexFunc(lines, near.Contains)])
			}
		}
	}
	switch {
	case 2*len(copiedNear) > len(block) && (f.Old != nil || len(copiedNear) == len(block) && len(block) > 1):
		return copiedNear[0]
	case len(copied) >= manyLines && len(copied) == telling, len(copied) > 0 && 2*len(copied) >= telling && r.isPartlyThere():
		return copied[0]
	}
	return -1
}
