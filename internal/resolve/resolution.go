package resolve

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"backport/internal/lang"
	"backport/internal/marker"
	"backport/internal/merge"
	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// A Resolution is a way to settle an item, in a form that also serves the same
// conflict in another file or on another branch.
type Resolution struct {
	Choice record.Choice `json:"choice"`
	Reason string        `json:"reason,omitempty"`
	// Edits are those of Accept and Edit. They start from the target's side of
	// each conflict, of which Sides is a digest.
	Edits []Edit `json:"edits,omitempty"`
	Sides string `json:"sides,omitempty"`

	Time time.Time `json:"time,omitzero"` // set once it is remembered
	Path string    `json:"path,omitempty"`
	How  string    `json:"-"` // a proposal's words for itself
}

// An Edit replaces lines at or near a conflict.
type Edit struct {
	Conflict int    `json:"conflict"` // which of the hunk's, from 0
	Offset   int    `json:"offset"`   // in lines from that one's start
	Old      []byte `json:"old"`
	New      []byte `json:"new"`
}

// Key is the same for the same conflict, in whichever file and on whichever branch.
func (it *Item) Key() string {
	removed, added := changedLines(it.Hunks())
	var has []string
	if it.Conflict != nil {
		has = trimmed(it.Conflict.Has)
	}
	if it.Conflict == nil || it.Conflict.Placeless { // too little else tells it from another
		has = []string{it.Source, it.Upstream.NewID}
	}
	return digest(removed, added, has)
}

func digest(texts ...[]string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", texts)))
}

func sidesOf(lines []string, places []text.Span) string {
	var sides [][]string
	for _, place := range places {
		sides = append(sides, trimmed(lines[place.Start:place.End]))
	}
	return digest(sides...)
}

// HasPlace reports whether it is known where upstream's side of a reject would go.
func (it *Item) HasPlace() bool {
	return it.Conflict != nil && !it.Conflict.Placeless && it.File.Now != nil
}

// MayTakeTheirs reports whether the item has an upstream side that could stand in
// place of the target's.
func (it *Item) MayTakeTheirs() bool {
	if it.Hunk == 0 {
		_, err := it.wholeOfUpstream(it.File.Now)
		return err == nil
	}
	return it.HasPlace() && it.IsReject() || it.Outcome == port.Applied || it.Outcome == port.Adapted
}

// Marked returns a file with the item's conflicts between markers, for a person
// to edit. If they cannot be put there, it returns the file as it is.
func (it *Item) Marked(file *tree.File) *tree.File {
	if file == nil || !it.IsReject() {
		return file
	}
	if lines, err := it.withMarkers(ended(file), it.Marking); err == nil {
		return it.holding(file, lines)
	}
	return file
}

// Propose returns the engine's best guess for a reject, if it has one.
func (it *Item) Propose() (Resolution, bool) {
	lines := ended(it.Marked(it.File.Now))
	blocks := it.blocksIn(lines)
	if !it.HasPlace() || len(blocks) == 0 {
		return Resolution{}, false
	}
	proposal := Resolution{Choice: record.Accept, Sides: sidesOf(it.taking(lines, marker.Ours))}
	for i, block := range blocks {
		ours := block.Sides[marker.Ours]
		proposed, how := merge.Propose(lang.Of(it.Path), block.Sides[marker.Base], ours, block.Sides[marker.Theirs])
		proposal.Edits = append(proposal.Edits, Edit{Conflict: i, Old: []byte(text.Join(ours)), New: []byte(text.Join(proposed))})
		if len(how) > len(proposal.How) { // the longer words say more
			proposal.How = how
		}
	}
	if !slices.ContainsFunc(proposal.Edits, func(e Edit) bool { return !bytes.Equal(e.Old, e.New) }) {
		return Resolution{Choice: record.Ours, How: proposal.How}, true
	}
	return proposal, true
}

// nearLines is how far from a hunk's conflicts an edit may be, and still count as
// part of their resolution.
const nearLines = 3

// learn returns what a person made of the item's conflicts in marked. The other
// conflicts there may have been resolved as well, or not.
func (it *Item) learn(marked, edited *tree.File) Resolution {
	learned := Resolution{Choice: record.Edit}
	lines, places := it.taking(ended(marked), marker.Ours)
	if len(places) == 0 || !it.HasPlace() {
		return learned
	}
	now, others := ended(edited), marker.Find(lines)
	for _, edit := range text.Diff(lines, now) {
		if edit.Old.End < places[0].Start-nearLines || edit.Old.Start > places[len(places)-1].End+nearLines ||
			slices.ContainsFunc(others, func(b marker.Block) bool { return b.Overlaps(edit.Old) }) {
			continue
		}
		n := max(slices.IndexFunc(places, func(place text.Span) bool { return edit.Old.Start <= place.End }), 0)
		old, added := text.Join(lines[edit.Old.Start:edit.Old.End]), text.Join(now[edit.New.Start:edit.New.End])
		learned.Edits = append(learned.Edits, Edit{n, edit.Old.Start - places[n].Start, []byte(old), []byte(added)})
	}
	learned.Sides = sidesOf(lines, places)
	return learned
}

var errOtherLines = errors.New("the target's lines are not those that this resolution was made for")

// Resolve returns what a resolution makes of a version of the item's file, and
// whether that leaves nothing of the hunk in it.
func (it *Item) Resolve(file *tree.File, r Resolution) (_ *tree.File, nothing bool, err error) {
	keepsOurs := r.Choice == record.Ours || r.Choice == record.LeaveOut
	switch {
	case it.State == Look && r.Choice == record.Accept:
		return file, false, nil
	case it.State == Look && it.IsReject():
		return nil, false, errors.New("it is resolved already, so it can only be accepted or edited")
	case it.Hunk == 0 && r.Choice == record.Theirs:
		file, err = it.wholeOfUpstream(file)
		return file, false, err
	case it.Outcome == port.Dropped || it.Outcome == port.AlreadyApplied || file == nil && it.IsReject():
		if !keepsOurs && r.Choice != record.Elsewhere {
			return nil, false, ErrNoPlace
		}
		return file, keepsOurs && it.Outcome != port.AlreadyApplied, nil
	case it.Hunk == 0 && !it.IsReject():
		return it.wholeOfTarget(file)
	case file == nil:
		return nil, false, ErrEdited
	}
	lines, marking := ended(file), it.Marking
	if !it.IsReject() {
		if lines, marking, err = it.takenBack(lines); err != nil {
			return nil, false, err
		}
	}
	// The target's side of a hunk that has nothing else is none of it.
	nothing = r.Choice == record.LeaveOut || r.Choice == record.Ours && (!it.IsReject() || marking == nil || !marking.Merges())
	switch {
	case nothing && !it.IsReject():
	case nothing || r.Choice == record.Elsewhere:
		lines, err = it.without(lines)
	case it.IsReject() && !it.HasPlace():
		err = ErrNoPlace
	default:
		if lines, err = it.withMarkers(lines, marking); err == nil {
			lines, err = it.settle(lines, r)
		}
	}
	if err != nil {
		return nil, false, err
	}
	return it.holding(file, lines), nothing, nil
}

// settle resolves the item's conflicts among some lines.
func (it *Item) settle(marked []string, r Resolution) ([]string, error) {
	if r.Choice == record.Theirs {
		lines, _ := it.taking(marked, marker.Theirs)
		return lines, nil
	}
	lines, places := it.taking(marked, marker.Ours)
	if r.Choice == record.Ours {
		return lines, nil
	} else if sidesOf(lines, places) != r.Sides {
		return nil, errOtherLines
	}
	var splices []splice
	done, ending := 0, text.Ending(marked[0])
	for _, edit := range r.Edits {
		if edit.Conflict < 0 || edit.Conflict >= len(places) {
			return nil, errOtherLines
		}
		old, added := text.Lines(string(edit.Old)), text.Lines(string(edit.New))
		at := text.Point(places[edit.Conflict].Start + edit.Offset)
		if at.End += len(old); at.Start < done || at.End > len(lines) || !slices.Equal(trimmed(lines[at.Start:at.End]), trimmed(old)) {
			return nil, errOtherLines
		}
		for i, line := range added {
			added[i] = text.Chomp(line) + ending
		}
		splices, done = append(splices, splice{at, added}), at.End
	}
	return spliced(lines, splices), nil
}

// takenBack returns lines without a hunk that went in, and that hunk as it would
// be marked had it been rejected.
func (it *Item) takenBack(lines []string) ([]string, *port.Marking, error) {
	with, marking, err := it.Withhold()
	if err != nil {
		return nil, nil, err
	}
	ported := ended(with)
	var splices []splice
	for _, edit := range text.Diff(ported, marking.Plain) {
		splices = append(splices, splice{edit.Old, marking.Plain[edit.New.Start:edit.New.End]})
	}
	if lines, ok := transfer(ported, lines, splices); ok {
		return lines, marking, nil
	}
	return nil, nil, ErrEdited
}

// wholeOfUpstream returns upstream's version of a file that it adds, deletes or
// replaces as a whole.
func (it *Item) wholeOfUpstream(file *tree.File) (*tree.File, error) {
	theirs := it.Upstream
	switch {
	case !tree.Same(file, it.File.After):
		return nil, ErrEdited
	case file == nil || theirs.NewMode == patch.Submodule:
		return nil, ErrNoPlace
	case theirs.Op == patch.Delete:
		return nil, nil
	case theirs.Whole != nil && (theirs.Op == patch.Add || theirs.Binary != nil):
		return &tree.File{Data: theirs.Whole.New, Mode: file.Mode}, nil
	case theirs.Op == patch.Add && theirs.Binary == nil:
		return &tree.File{Data: theirs.Content(), Mode: file.Mode}, nil
	}
	return nil, errors.New("upstream's whole file is not known, or is not all that it changes; finish it by hand")
}

// wholeOfTarget takes back an operation on a whole file.
func (it *Item) wholeOfTarget(file *tree.File) (*tree.File, bool, error) {
	if it.Op == patch.Rename {
		return nil, false, errors.New("a rename can only be taken back by hand")
	} else if !tree.Same(file, it.File.After) {
		return nil, false, ErrEdited
	}
	return it.File.Before, true, nil
}
