// Package resolve is about what a port leaves to a person: which rejects and
// looks are still open in the tree, and what each way to settle one makes of its
// file. It reads and writes no tree.
package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"backport/internal/marker"
	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// A File is one that a port changed or left to a person. Each version is nil if
// the file was absent.
type File struct {
	Path               string
	Before, After, Now *tree.File
}

// A State is how far a reject or a look has got.
type State string

// The states.
const (
	Open     State = "open" // a reject that nobody has seen to
	Look     State = "look" // its lines are in, and ask for a look
	Resolved State = "resolved"
	LeftOut  State = "left-out"
)

// An Item is a result that needs a person, or did.
type Item struct {
	*port.Result
	Index    int // among the plan's results
	File     *File
	Upstream *patch.File
	State    State
	Decision record.Decision // with no Choice if it was settled by hand, or not at all
	Line     int             // in the file as it is now; 0 if it has no place
	Looks    []port.Note     // that are still to be taken, with their lines as they are now

	// Withhold, which the caller sets, makes the port again. It returns the file
	// with a hunk that went in, and that hunk as if it had been rejected.
	Withhold func() (with *tree.File, without *port.Marking, err error)
}

// IsReject reports whether the port rejected it, whatever happened since.
func (it *Item) IsReject() bool { return it.Outcome == port.Rejected }

// IsSettled reports whether it needs nobody any more.
func (it *Item) IsSettled() bool { return it.State == Resolved || it.State == LeftOut }

// Name returns "FILE#HUNK", or "FILE" for an operation on the whole file.
func (it *Item) Name() string {
	if it.Hunk == 0 {
		return it.Path
	}
	return it.Path + "#" + strconv.Itoa(it.Hunk)
}

// Hunks returns upstream's change.
func (it *Item) Hunks() []patch.Hunk {
	if it.Hunk > 0 {
		return it.Upstream.Hunks[it.Hunk-1 : it.Hunk]
	}
	return it.Upstream.Hunks
}

// Items returns a port's rejects and then its looks, as the files are now.
func Items(rec *record.Record, files []File) []*Item {
	byPath, diffs := map[string]*File{}, map[*File]*fileDiff{}
	for i := range files {
		byPath[files[i].Path] = &files[i]
	}
	var rejects, looks []*Item
	for i := range rec.Plan.Results {
		r := &rec.Plan.Results[i]
		if r.Outcome != port.Rejected && len(r.Warnings) == 0 {
			continue
		}
		it := &Item{Result: r, Index: i, File: cmp.Or(byPath[r.Path], &File{Path: r.Path}), Upstream: rec.Patches[r.Fix].Files[r.File], Decision: rec.Decisions[i]}
		if diffs[it.File] == nil {
			diffs[it.File] = newFileDiff(it.File)
		}
		if it.assess(diffs[it.File]); it.IsReject() {
			rejects = append(rejects, it)
		} else {
			looks = append(looks, it)
		}
	}
	return append(rejects, looks...)
}

func (it *Item) assess(diff *fileDiff) {
	if it.Conflict == nil || !it.Conflict.Placeless {
		it.Line = diff.lineNow(it.Result.Line)
	}
	blocks := it.own(diff.blocksNow)
	if it.Decision.InPlace && !it.isTouched(diff) { // the resolution has been taken back
		it.Decision = record.Decision{}
	}
	isDecided := it.Decision.Choice != ""
	switch {
	case it.IsReject() && len(blocks) > 0:
		it.State, it.Line = Open, blocks[0].Start+1
	case isDecided && it.Decision.Nothing:
		it.State = LeftOut
	case len(it.Decision.Looks) > 0 && !it.isPutBack():
		it.State, it.Looks = Look, it.Decision.Looks
	case isDecided && (!it.IsReject() || it.Decision.Choice == record.Elsewhere || !it.isPutBack()):
		it.State = Resolved
	case !it.IsReject():
		it.State, it.Looks = Look, slices.Clone(it.Warnings)
		for i := range it.Looks {
			it.Looks[i].Line = diff.lineNow(it.Looks[i].Line)
		}
	case !it.isPutBack() && it.isTouched(diff):
		it.State = Resolved
	default:
		it.State = Open
	}
	if it.State == Open {
		it.Decision = record.Decision{}
	}
}

func (it *Item) isPutBack() bool { return tree.Same(it.File.Before, it.File.Now) }

// blocksIn returns the item's own conflicts among a file's lines.
func (it *Item) blocksIn(lines []string) []marker.Block {
	return it.own(marker.Find(lines))
}

func (it *Item) own(blocks []marker.Block) []marker.Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(b marker.Block) bool { return b.Hunk != it.Hunk || b.Hunk == 0 })
}

// Named returns the items that a user names as "all", "FILE" or "FILE#HUNK". The
// end of a path will do for FILE. The kind words the items in an error.
func Named(items []*Item, kind string, names []string) (named []*Item, err error) {
	for _, name := range names {
		tail, paths := "/"+strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./"), map[string]bool{}
		exact := slices.ContainsFunc(items, func(it *Item) bool { return "/"+it.Path == tail || "/"+it.Name() == tail })
		fits := func(full string) bool { return "/"+full == tail || !exact && strings.HasSuffix("/"+full, tail) }
		for _, it := range items {
			if name == "all" || fits(it.Path) || fits(it.Name()) {
				if paths[it.Path] = true; !slices.Contains(named, it) {
					named = append(named, it)
				}
			}
		}
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s: no such hunk or file is %s; write FILE or FILE#HUNK, as backport status shows them", name, kind)
		} else if len(paths) > 1 && name != "all" {
			return nil, fmt.Errorf("%s: %d %s files have that name; give more of the path", name, len(paths), kind)
		}
	}
	return named, nil
}

// A fileDiff compares a file as the port left it with how it is now.
type fileDiff struct {
	edits                  []text.Edit
	blocksAfter, blocksNow []marker.Block
	// The same with only the target's side of each conflict, and no indentation.
	bareAfter, bareNow []string
	bareEdits          []text.Edit
}

func newFileDiff(file *File) *fileDiff {
	after, now := linesOf(file.After), linesOf(file.Now)
	d := &fileDiff{edits: text.Diff(after, now), blocksAfter: marker.Find(after), blocksNow: marker.Find(now)}
	if len(d.edits) > 0 {
		d.bareAfter, d.bareNow = trimmed(marker.Take(after, marker.Ours)), trimmed(marker.Take(now, marker.Ours))
		d.bareEdits = text.Diff(d.bareAfter, d.bareNow)
	}
	return d
}

// bareLine returns where a line of the ported file, outside any conflict, is in bareAfter.
func (d *fileDiff) bareLine(line int) int {
	bare := line
	for _, block := range d.blocksAfter {
		if block.End <= line && block.Hunk > 0 {
			bare -= block.Len() - len(block.Sides[marker.Ours])
		}
	}
	return bare
}

// lineNow follows a line, counted from 1, through the edits. 0 stays.
func (d *fileDiff) lineNow(line int) int {
	if line == 0 {
		return 0
	}
	return follow(d.edits, line-1) + 1
}

// follow returns where a line is after some edits: for one that they replace,
// where its replacement starts.
func follow(edits []text.Edit, line int) int {
	shift := 0
	for _, edit := range edits {
		if edit.Old.Contains(line) {
			return edit.New.Start
		} else if edit.Old.Start > line {
			break
		}
		shift = edit.New.End - edit.Old.End
	}
	return line + shift
}

// Status sums up items as a plan's status does its results.
func Status(items []*Item) port.Status {
	status := port.Clean
	for _, it := range items {
		switch it.State {
		case Open:
			return port.HasReject
		case Look:
			status = port.NeedsLook
		}
	}
	return status
}
