package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"backport/internal/change"
	"backport/internal/lang"
	"backport/internal/marker"
	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/text"
	"backport/internal/tree"
)

// A Finding is a claim of the audit that fails in a file.
type Finding struct {
	Path string
	port.Note
}

// varying matches what changes in a finding's words as lines come and go.
var varying = text.Pattern(` \(\d+ uses\)|\d+`)

func (f Finding) key() string {
	return fmt.Sprint(f.Path, "\x00", f.Kind, "\x00", varying().ReplaceAllString(f.Text, ""))
}

// A Judge audits a port's files, given by their paths, against the tree before it.
type Judge func(files map[string]*tree.File) []Finding

// A version is a state of a port's files, and the rejects that are open in it.
type version struct {
	files map[string]*tree.File
	open  []*Item
}

func versionNow(files []File, items []*Item) version {
	v := version{map[string]*tree.File{}, slices.DeleteFunc(slices.Clone(items), func(it *Item) bool { return it.State != Open })}
	for _, file := range files {
		v.files[file.Path] = file.Now
	}
	for _, it := range items { // a merge tool may have written the file since
		if _, isPorts := v.files[it.Path]; isPorts {
			v.files[it.Path] = it.File.Now
		}
	}
	return v
}

func versionPorted(files []File, items []*Item) version {
	v := version{map[string]*tree.File{}, slices.DeleteFunc(slices.Clone(items), func(it *Item) bool { return !it.IsReject() })}
	for _, file := range files {
		v.files[file.Path] = file.After
	}
	return v
}

// findings audits a version without its open rejects, and leaves out what one of
// those may yet put right.
func (v version) findings(judge Judge) []Finding {
	plain := maps.Clone(v.files)
	for path, file := range v.files {
		plain[path] = withoutOpen(file, slices.DeleteFunc(slices.Clone(v.open), func(it *Item) bool { return it.Path != path }))
	}
	found := slices.DeleteFunc(judge(plain), func(f Finding) bool {
		return slices.ContainsFunc(v.open, func(it *Item) bool { return it.mayMend(f) })
	})
	// In a file that is ill formed, the other findings only follow from that.
	isBroken := map[string]bool{}
	for _, f := range found {
		isBroken[f.Path] = isBroken[f.Path] || f.Kind == note.Malformed
	}
	found = slices.DeleteFunc(found, func(f Finding) bool { return isBroken[f.Path] && f.Kind != note.Malformed })
	diffs := map[string]*fileDiff{}
	for i, f := range found {
		if diffs[f.Path] == nil {
			diffs[f.Path] = newFileDiff(&File{After: plain[f.Path], Now: v.files[f.Path]})
		}
		found[i].Line = diffs[f.Path].lineNow(f.Line)
	}
	return found
}

// withoutOpen returns a file without the open rejects that are marked in it. One
// whose merged parts were edited only loses upstream's side of its conflicts.
func withoutOpen(file *tree.File, open []*Item) *tree.File {
	lines := ended(file)
	blocks := marker.Find(lines)
	open = slices.DeleteFunc(open, func(it *Item) bool {
		return !slices.ContainsFunc(blocks, func(b marker.Block) bool { return b.Hunk == it.Hunk })
	})
	if len(open) == 0 {
		return file
	}
	lines = marker.Take(lines, marker.Ours)
	for _, it := range open {
		if without, err := it.without(lines); err == nil {
			lines = without
		}
	}
	return open[0].holding(file, lines)
}

func (it *Item) mayMend(f Finding) bool {
	if it.Hunk == 0 {
		return false
	}
	hunk := change.New(lang.Of(it.Path), it.Hunks()[0])
	if f.Kind == note.Malformed {
		return it.Path == f.Path && hunk.Depth() != 0
	}
	return hunk.Touches(f.Name)
}

// Audit asks, at the step's nearest resolution, for a look at each finding that
// the step brings. It also settles the port's looks whose cause it removes.
func (s *Step) Audit(files []File, judge Judge) {
	before := versionNow(files, s.items)
	after := version{maps.Clone(before.files), slices.DeleteFunc(slices.Clone(before.open), s.Settles)}
	maps.Copy(after.files, s.Files)
	ported := versionPorted(files, s.items)
	if slices.ContainsFunc(s.Made, func(made *Made) bool { return made.Item.State == Resolved }) {
		before = ported // nobody has audited the work by hand
	}
	isAudited := func(it *Item) bool {
		return it.State == Look && !s.Settles(it) && !slices.ContainsFunc(it.Looks, isOpinion)
	}
	hasEdits := slices.ContainsFunc(files, func(f File) bool { return !tree.Same(f.After, f.Now) })
	if len(s.Made) == 0 && (!hasEdits || !slices.ContainsFunc(s.items, isAudited)) {
		return
	}
	found := after.findings(judge)
	if len(s.Made) > 0 {
		known := keysOf(before.findings(judge))
		for _, f := range found {
			if known[f.key()]--; known[f.key()] < 0 {
				made := s.nearest(f)
				if made.Item.Path != f.Path {
					f.Text, f.Line = fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Text), 0
				}
				made.Decision.Looks = append(made.Decision.Looks, f.Note)
			}
		}
	}
	if !slices.ContainsFunc(s.items, isAudited) {
		return
	}
	// What the judge never saw, it cannot clear.
	isBroken := func(path string) bool {
		return slices.ContainsFunc(found, func(f Finding) bool { return f.Path == path && f.Kind == note.Malformed })
	}
	seen, remaining := keysOf(ported.findings(judge)), keysOf(found)
	for _, it := range s.items {
		stands := func(n port.Note) bool {
			key := Finding{it.Path, n}.key()
			return remaining[key] > 0 || seen[key] == 0 && !it.IsReject() || n.Line == 0 || isBroken(it.Path)
		}
		if isAudited(it) && !slices.ContainsFunc(it.Looks, stands) {
			decision := record.Decision{Choice: cmp.Or(it.Decision.Choice, record.Edit), Reason: it.Decision.Reason}
			s.Made = append(s.Made, &Made{Item: it, Decision: decision, IsCopy: true})
		}
	}
}

// isOpinion reports whether a look is one that only a person can take.
func isOpinion(n port.Note) bool { return !n.Kind.IsVerdict() }

func keysOf(findings []Finding) map[string]int {
	keys := map[string]int{}
	for _, f := range findings {
		keys[f.key()]++
	}
	return keys
}
