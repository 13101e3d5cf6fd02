package refresh

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/ship"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// A Fate is what becomes of a patch file.
type Fate string

// The fates.
const (
	Unchanged   Fate = "unchanged"      // it fits exactly, at the lines that it names
	Refreshed   Fate = "refreshed"      // it makes the same change, at other lines or in other context
	Adapted     Fate = "adapted"        // its change had to be altered
	Merged      Fate = "merged"         // the tree has all of it
	NeedsPerson Fate = "needs-a-person" // some of it could not be ported
)

// judge sets the fate that the plan calls for.
func (p *Patch) judge(before tree.Tree) {
	plan := p.Plan
	there, rejected := plan.Count(port.AlreadyApplied), plan.Count(port.Rejected)
	partly := fmt.Sprintf("partly there: the tree has %d of its %s", there, text.Count(len(plan.Results), "change"))
	switch {
	case rejected > 0:
		p.Fate, p.Reason = NeedsPerson, fmt.Sprintf("%d of %s rejected", rejected, text.Count(len(plan.Results), "change"))
		if there > 0 {
			p.Reason += fmt.Sprintf(", and %d already there", there)
		}
	case len(plan.Changes) == 0 && there == 0:
		p.Fate, p.Reason = NeedsPerson, "rules leave out all of it"
	case len(plan.Changes) == 0 && slices.ContainsFunc(plan.Results, port.Result.IsMissing):
		p.Fate, p.Reason = NeedsPerson, partly+", and no place for the rest"
	case len(plan.Changes) == 0 && slices.ContainsFunc(plan.Results, isDoubted):
		p.Fate, p.Reason = NeedsPerson, "the tree seems to have it, but that is in doubt"
	case len(plan.Changes) == 0 && slices.ContainsFunc(plan.Results, hasEvolved):
		p.Fate, p.Reason = Merged, "the tree has it, changed since"
	case len(plan.Changes) == 0:
		p.Fate, p.Reason = Merged, "the tree has it"
	case fitsExactly(p.Patches, before, plan.Changes):
		p.Fate = Unchanged
	case there > 0:
		p.Fate, p.Reason = Adapted, partly
		p.Look(note.Partial, partly+", which the new patch leaves out")
	case maps.Equal(effectOf(filesOf(p.Patches)), effectOf(ship.Files(plan.Changes))):
		p.Fate = Refreshed
	default:
		p.Fate, p.Reason = Adapted, adaptation(plan)
	}
}

func hasEvolved(r port.Result) bool {
	return slices.ContainsFunc(r.Warnings, func(n port.Note) bool { return n.Kind == note.Evolved })
}

func isDoubted(r port.Result) bool { return len(r.Warnings) > 0 && !hasEvolved(r) }

// Look asks for one at the whole patch.
func (p *Patch) Look(kind note.Kind, why string) {
	first := &p.Plan.Results[0]
	first.Warnings = append(first.Warnings, port.Note{Kind: kind, Text: why})
}

func filesOf(patches []*patch.Patch) (files []*patch.File) {
	for _, p := range patches {
		files = append(files, p.Files...)
	}
	return files
}

// fitsExactly reports whether patches, applied with no offset and no fuzz, make
// just these changes.
func fitsExactly(patches []*patch.Patch, base tree.Tree, changes []tree.Change) bool {
	var made []tree.Change
	for _, p := range patches {
		before := tree.Overlay(base, made)
		for _, f := range p.Files {
			old, err := before.Read(cmp.Or(f.OldPath, f.NewPath))
			if err != nil || (old == nil) != (f.Op == patch.Add) {
				return false
			}
			from := cmp.Or(old, &tree.File{Mode: patch.Regular})
			after := &tree.File{Mode: from.Mode}
			if after.Data, err = f.Apply(from.Data); err != nil || needsFuzz(f, from.Data) {
				return false
			}
			if f.NewMode != f.OldMode {
				after.Mode = f.NewMode
			}
			if f.Op == patch.Delete || f.Op == patch.Rename {
				made = append(made, tree.Change{Path: f.OldPath, Before: old})
			}
			if f.Op == patch.Modify {
				made = append(made, tree.Change{Path: f.NewPath, Before: old, After: after})
			} else if f.Op != patch.Delete {
				made = append(made, tree.Change{Path: f.NewPath, After: after})
			}
		}
	}
	return slices.EqualFunc(ship.Then(made, nil), changes, func(a, b tree.Change) bool { return a.Path == b.Path && tree.Same(a.After, b.After) })
}

// needsFuzz reports whether a hunk has less context below than above, and is not at
// the end of its file. GNU patch looks for it only there.
func needsFuzz(f *patch.File, old string) bool {
	isChange := func(line patch.Line) bool { return line.Kind != patch.Context }
	return slices.ContainsFunc(f.Hunks, func(h patch.Hunk) bool {
		backward := slices.Clone(h.Lines)
		slices.Reverse(backward)
		above, below := slices.IndexFunc(h.Lines, isChange), slices.IndexFunc(backward, isChange)
		return above > below && h.OldIndex()+len(h.Old()) < len(text.Lines(old))
	})
}

// effectOf counts how often each file gains each line, less how often it loses it.
// That is the same however a diff chooses to show a change.
func effectOf(files []*patch.File) map[[2]string]int {
	effect := map[[2]string]int{}
	for _, f := range files {
		for _, hunk := range f.Hunks {
			for _, line := range hunk.Lines {
				switch key := [2]string{f.Path(), line.Text}; line.Kind {
				case patch.Added:
					effect[key]++
				case patch.Removed:
					effect[key]--
				}
			}
		}
	}
	maps.DeleteFunc(effect, func(_ [2]string, n int) bool { return n == 0 })
	return effect
}

// adaptation names the first way in which a plan departs from its patch.
func adaptation(plan *port.Plan) string {
	for _, r := range plan.Results {
		if r.Outcome == port.Dropped {
			return r.Path + " is left out: " + r.Reason
		}
		for _, n := range slices.Concat(r.Warnings, r.Notes) {
			if n.Kind.ChangesCode() || n.Kind == note.Whitespace || n.Kind == note.Imports {
				return r.Path + ": " + n.Text
			}
		}
		if r.Path != r.Source {
			return r.Source + " is now " + r.Path
		}
	}
	return "its spacing or line endings are the tree's"
}
