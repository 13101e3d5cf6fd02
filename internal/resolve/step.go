package resolve

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/tree"
)

// A Step is some resolutions that are audited and written together.
type Step struct {
	Files      map[string]*tree.File // as it leaves those that it is about
	Made       []*Made
	Missed     []*Item // copies that its resolutions do not fit
	Unfinished bool    // it holds edits by hand that settle nothing yet

	items  []*Item
	copies bool
}

// A Made is the resolution of one item.
type Made struct {
	Item       *Item
	Decision   record.Decision
	Resolution Resolution
	IsCopy     bool // another item's resolution served
}

// NewStep starts a step among a port's items. With copies, a resolution also
// serves the other files that have the same conflict.
func NewStep(items []*Item, copies bool) *Step {
	return &Step{Files: map[string]*tree.File{}, items: items, copies: copies}
}

// File returns the item's file as the step has it so far.
func (s *Step) File(it *Item) *tree.File {
	if file, ok := s.Files[it.Path]; ok {
		return file
	}
	return it.File.Now
}

// Settles reports whether the step has a resolution for an item.
func (s *Step) Settles(it *Item) bool {
	return slices.ContainsFunc(s.Made, func(made *Made) bool { return made.Item == it })
}

// Choose adds a resolution. After an error the step is as it was.
func (s *Step) Choose(it *Item, r Resolution) error {
	if s.Settles(it) {
		return nil
	}
	if err := s.add(it, r, false); err != nil {
		return fmt.Errorf("%s: %w", it.Name(), err)
	}
	s.serveCopies(it, r)
	return nil
}

func (s *Step) add(it *Item, r Resolution, isCopy bool) error {
	file, nothing, err := it.Resolve(s.File(it), r)
	if err != nil {
		return err
	}
	decision := record.Decision{Choice: r.Choice, Reason: r.Reason, Nothing: nothing}
	if it.State == Look && it.IsReject() { // it is the look that is accepted
		decision, decision.Looks = it.Decision, nil
	} else if !r.Time.IsZero() && !nothing {
		said := fmt.Sprintf("resolved as on %s in %s; check that this fits here too", r.Time.Local().Format(time.DateOnly), path.Base(r.Path))
		decision.Looks = []port.Note{{Kind: note.Remembered, Line: it.Line, Text: said}}
	}
	s.Files[it.Path], s.Made = file, append(s.Made, &Made{it, decision, r, isCopy})
	return nil
}

// Copies returns the items of other files that have an item's conflict or look.
func Copies(items []*Item, it *Item) []*Item {
	key := it.Key()
	return slices.DeleteFunc(slices.Clone(items), func(other *Item) bool {
		sameLook := func(a, b port.Note) bool { return a.Text == b.Text }
		return other.Path == it.Path || other.State != it.State || other.Source != it.Source && !it.HasPlace() ||
			!slices.EqualFunc(other.Looks, it.Looks, sameLook) || other.Key() != key
	})
}

func (s *Step) serveCopies(it *Item, r Resolution) {
	if !s.copies {
		return
	}
	for _, other := range Copies(s.items, it) {
		if !s.Settles(other) && (r.Choice == record.Edit && r.Sides == "" || s.add(other, r, true) != nil) {
			s.Missed = append(s.Missed, other)
		}
	}
}

// Edited adds what a person made of marked, a version of an item's file. That
// settles the item unless its markers remain, and the file's other rejects whose
// markers are gone.
func (s *Step) Edited(it *Item, marked, edited *tree.File) {
	s.Files[it.Path], s.Unfinished = edited, len(it.blocksIn(linesOf(edited))) > 0
	for _, other := range s.items {
		wasMarked := other.State == Open && len(other.blocksIn(linesOf(marked))) > 0
		if other.Path == it.Path && (other == it || wasMarked) && !s.Settles(other) && len(other.blocksIn(linesOf(edited))) == 0 {
			r := other.learn(marked, edited)
			s.Made = append(s.Made, &Made{Item: other, Decision: record.Decision{Choice: record.Edit}, Resolution: r})
			s.serveCopies(other, r)
		}
	}
}

// AddHandWork adds the rejects that were resolved without resolve, so that they
// are audited and remembered like any other.
func (s *Step) AddHandWork() {
	for _, it := range s.items {
		if it.State == Resolved && it.Decision.Choice == "" {
			s.Made = append(s.Made, &Made{Item: it, Decision: record.Decision{Choice: record.Edit}, Resolution: it.learn(it.Marked(it.File.After), it.File.Now)})
		}
	}
}

// Decisions returns what the record should say of the step, by the index of each result.
func (s *Step) Decisions() map[int]record.Decision {
	decisions, diffs := map[int]record.Decision{}, map[string]*fileDiff{}
	for _, made := range s.Made {
		it, decision := *made.Item, made.Decision
		if it.File = (&File{it.Path, it.File.Before, it.File.After, s.File(&it)}); it.IsReject() && !decision.Nothing {
			if diffs[it.Path] == nil {
				diffs[it.Path] = newFileDiff(it.File)
			}
			decision.InPlace = it.isTouched(diffs[it.Path])
		}
		decisions[it.Index] = decision
	}
	return decisions
}

// Looks returns how many looks the step's resolutions ask for.
func (s *Step) Looks() (n int) {
	for _, made := range s.Made {
		n += len(made.Decision.Looks)
	}
	return n
}

// Confirm says that a person has taken those looks.
func (s *Step) Confirm() {
	for _, made := range s.Made {
		made.Decision.Looks = nil
	}
}

// nearest returns the resolution that a finding is likeliest to be about.
func (s *Step) nearest(f Finding) *Made {
	distance := func(made *Made) int { return max(made.Item.Line-f.Line, f.Line-made.Item.Line) }
	elsewhere := func(made *Made) int { return map[bool]int{true: 1}[made.Item.Path != f.Path] }
	return slices.MinFunc(s.Made, func(a, b *Made) int { return cmp.Or(elsewhere(a)-elsewhere(b), distance(a)-distance(b)) })
}
