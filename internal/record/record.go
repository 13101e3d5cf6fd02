// Package record writes a port to a tree all or nothing, and remembers it so
// that it can be shown and undone. docs/records.md describes the stored format.
package record

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"backport/internal/port"
	"backport/internal/stages"
	"backport/internal/tree"
	"backport/internal/verify"
	"backport/patch"
)

// Version is the stored format's version. An added optional field keeps it.
const Version = 1

// A Record is what one port did. Patches are kept byte for byte, but without
// File.Whole; in other fields, text that is not UTF-8 is not.
type Record struct {
	Version   int            `json:"version"`              // set by Apply
	Time      time.Time      `json:"time"`                 // set by Apply if it is zero
	Fix       string         `json:"fix"`                  // the argument that named the fix
	Upstream  string         `json:"upstream,omitempty"`   // the upstream clone
	Base      string         `json:"base,omitempty"`       // HEAD at the time
	RuleFiles []string       `json:"rule_files,omitempty"` // those given by --rules
	From      int            `json:"from,omitempty"`       // the fix's release
	SignOff   bool           `json:"sign_off,omitempty"`   // its commit gets Signed-off-by
	Plan      port.Plan      `json:"plan"`                 // its Changes are not loaded: see View.Changes
	Patches   []*patch.Patch `json:"patches"`
	Prefix    string         `json:"prefix,omitempty"`    // the directory that the command ran in
	Unchanged []Snapshot     `json:"unchanged,omitempty"` // the files that it left to a person
	// Staged holds what git's index had for each path that was staged for the port.
	Staged map[string]stages.Entries `json:"staged,omitempty"`
	// Submodules holds the moves of submodules, which only the index has.
	Submodules []stages.Change `json:"submodules,omitempty"`
	// Git names the command, such as "cherry-pick", whose conflicts the port took
	// over, and Ours holds those files as they were before that command.
	Git  string     `json:"git,omitempty"`
	Ours []Snapshot `json:"ours,omitempty"`

	Refresh *Refresh `json:"refresh,omitempty"`

	// InGit says that git has the old content of every file that changes, so Apply
	// need not wait for the record to reach the disk.
	InGit bool `json:"-"`

	// What later commands add.
	Runs      []verify.Run     `json:"runs,omitempty"`
	Commit    string           `json:"commit,omitempty"`    // the commit made of it
	Series    *Series          `json:"series,omitempty"`    // see View.Series
	Decisions map[int]Decision `json:"decisions,omitempty"` // by the index of a result
	// Resolved holds the Digest of each file that resolve has written, or "" if it
	// had other edits too.
	Resolved map[string]string `json:"resolved,omitempty"`

	number int // its place in the stack, from 1
}

// Stage returns a change of git's index, and notes what that had at first.
func (r *Record) Stage(path string, before, after stages.Entries) stages.Change {
	if r.Staged == nil {
		r.Staged = map[string]stages.Entries{}
	}
	if _, isKnown := r.Staged[path]; !isKnown {
		r.Staged[path] = before
	}
	return stages.Change{Path: path, Before: before, After: after}
}

// StagedAtFirst returns what Stage noted for a path. The record may be nil.
func (r *Record) StagedAtFirst(path string) (entries stages.Entries, ok bool) {
	if r != nil {
		entries, ok = r.Staged[path]
	}
	return entries, ok
}

// NoteResolved notes a change by resolve to a file that the port left as ported.
func (r *Record) NoteResolved(change tree.Change, ported *tree.File) {
	if r.Resolved == nil {
		r.Resolved = map[string]string{}
	}
	hasOtherEdits := !tree.Same(change.Before, ported) && r.Resolved[change.Path] != Digest(change.Before)
	if r.Resolved[change.Path] = Digest(change.After); hasOtherEdits {
		r.Resolved[change.Path] = ""
	}
}

// Decide notes the decision about a result.
func (r *Record) Decide(result int, decision Decision) {
	if r.Decisions == nil {
		r.Decisions = map[int]Decision{}
	}
	r.Decisions[result] = decision
}

// A Decision is what a person did about a reject or a look.
type Decision struct {
	Choice  Choice      `json:"choice"`
	Reason  string      `json:"reason,omitempty"`
	Nothing bool        `json:"nothing,omitempty"`  // none of the hunk is in the tree
	InPlace bool        `json:"in_place,omitempty"` // it changed the reject's place, and holds only while that is so
	Looks   []port.Note `json:"looks,omitempty"`    // at the resolution, that nobody has taken yet
}

// A Choice is a way to settle a reject or a look.
type Choice string

// The choices.
const (
	Accept    Choice = "accept"    // the proposal, or the lines that needed a look
	Edit      Choice = "edit"      // by hand
	Theirs    Choice = "theirs"    // upstream's side
	Ours      Choice = "ours"      // the target's side of the lines in conflict
	LeaveOut  Choice = "leave-out" // none of the hunk
	Elsewhere Choice = "elsewhere" // it is ported in another place
)

// Digest identifies a version of a file, or its absence.
func Digest(file *tree.File) string {
	if file == nil {
		return "absent"
	}
	return fmt.Sprintf("%o %x", file.Mode, sha256.Sum256([]byte(file.Data)))
}

// SnapshotOf copies a file, which is nil if there is none.
func SnapshotOf(path string, file *tree.File) Snapshot {
	if file == nil {
		return Snapshot{Path: path}
	}
	return Snapshot{path, []byte(file.Data), file.Mode}
}

// File is the reverse of SnapshotOf.
func (s Snapshot) File() *tree.File {
	if s.Mode == 0 {
		return nil
	}
	return &tree.File{Data: string(s.Data), Mode: s.Mode}
}

// A Snapshot is a file as a port found it. Mode is 0 if there was none.
type Snapshot struct {
	Path string     `json:"path"`
	Data []byte     `json:"data,omitempty"`
	Mode patch.Mode `json:"mode,omitempty"`
}

// A Series is what apply --continue needs to go on.
type Series struct {
	Rest        []*patch.Patch `json:"rest"` // kept as Record.Patches are
	Markers     bool           `json:"markers,omitempty"`
	RejectFiles bool           `json:"reject_files,omitempty"`
	Style       string         `json:"style,omitempty"`
	Reviewers   []string       `json:"reviewers,omitempty"`
}

// mapText is the function mapText for all of a record's patches. It changes
// nothing that r points to.
func (r *Record) mapText(f func(string) string) {
	if r.Patches = mapText(r.Patches, f); r.Series != nil {
		series := *r.Series
		series.Rest, r.Series = mapText(series.Rest, f), &series
	}
}

func hasNull(patches []*patch.Patch) bool {
	return slices.ContainsFunc(patches, func(p *patch.Patch) bool { return p == nil || slices.Contains(p.Files, nil) })
}

func (r *Record) encode() ([]byte, error) {
	stored := *r
	stored.mapText(escape)
	return json.Marshal(stored)
}

// errNewer stands apart from damage, for which deleting the file is the remedy.
var errNewer = errors.New("was written by a newer backport; upgrade to read it")

func decode(data []byte) (*Record, error) {
	var r Record
	err := json.Unmarshal(data, &r) // goes on past a field whose type has changed
	switch {
	case r.Version > Version:
		return nil, fmt.Errorf("%w (its format is %d, and this one reads %d)", errNewer, r.Version, Version)
	case err != nil:
		return nil, err
	case r.Version < 1:
		return nil, errors.New("it has no version")
	case hasNull(r.Patches) || r.Series != nil && hasNull(r.Series.Rest):
		return nil, errors.New("a patch or a file is null")
	}
	r.mapText(func(s string) string {
		encoded, escaped := strings.CutPrefix(s, escapeMark)
		if !escaped {
			return s
		}
		raw, decodeErr := base64.StdEncoding.DecodeString(encoded)
		err = errors.Join(err, decodeErr)
		return string(raw)
	})
	return &r, err
}

// escapeMark opens a string stored in base64, as JSON can hold only UTF-8.
const escapeMark = "\x00"

func escape(s string) string {
	if utf8.ValidString(s) && !strings.HasPrefix(s, escapeMark) {
		return s
	}
	return escapeMark + base64.StdEncoding.EncodeToString([]byte(s))
}

// mapText returns a copy of patches with f applied to all free text, and
// without the whole files.
func mapText(patches []*patch.Patch, f func(string) string) []*patch.Patch {
	patches = slices.Clone(patches)
	for i, original := range patches {
		p := *original
		p.Author, p.Subject, p.Body, p.Files = f(p.Author), f(p.Subject), f(p.Body), slices.Clone(p.Files)
		for j, original := range p.Files {
			file := *original
			file.OldPath, file.NewPath, file.Hunks, file.Whole = f(file.OldPath), f(file.NewPath), slices.Clone(file.Hunks), nil
			for k := range file.Hunks {
				hunk := &file.Hunks[k]
				hunk.Section, hunk.Lines = f(hunk.Section), slices.Clone(hunk.Lines)
				for l := range hunk.Lines {
					hunk.Lines[l].Text = f(hunk.Lines[l].Text)
				}
			}
			p.Files[j] = &file
		}
		patches[i] = &p
	}
	return patches
}
