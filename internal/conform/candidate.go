package conform

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// applyCandidate gives each file the candidate's version. It never merges, as
// that would move a misplaced hunk to where it belongs.
func (c *checker) applyCandidate() {
	prefix := c.candidatePrefix()
	for _, fix := range c.Candidate {
		// Entries read the files as they were before this patch, which may swap names.
		before := map[string]*tree.File{}
		for _, entry := range fix.Files {
			if entry.Op != patch.Add {
				from := c.file(path.Join(prefix, entry.OldPath))
				before[entry.OldPath] = from.have
			}
		}
		for _, entry := range fix.Files {
			if entry.Op == patch.Rename || entry.Op == patch.Delete {
				c.file(path.Join(prefix, entry.OldPath)).have = nil
			}
		}
		for _, entry := range fix.Files {
			c.applyEntry(entry, before[entry.OldPath], c.file(path.Join(prefix, entry.Path())))
		}
	}
}

func (c *checker) applyEntry(entry *patch.File, old *tree.File, f *file) {
	switch {
	case entry.OldMode == patch.Submodule || entry.NewMode == patch.Submodule:
		f.opaque = "the backport changes a submodule's commit"
		return
	case entry.Op != patch.Add && old == nil:
		f.opaque = fmt.Sprintf("the backport changes %s, which the base lacks; %s", entry.OldPath, otherBase)
		return
	case entry.Op == patch.Delete:
		return
	case entry.Op != patch.Modify && f.have != nil:
		f.opaque = "the backport adds this file, but the base has it; " + otherBase
		return
	}
	data, err := entry.Apply(content(old))
	switch {
	case err == nil:
	case entry.Binary != nil && entry.Whole != nil:
		data = entry.Whole.New
	case entry.Binary != nil && f.want != nil && patch.BlobMatches(entry.NewID, f.want.Data):
		data = f.want.Data
	case entry.Binary != nil:
		f.opaque, f.opaqueID = "the backport's binary content is not to be had: "+err.Error(), entry.NewID
		return
	default:
		var shifted bool
		if data, shifted, err = shift(entry, content(old)); err != nil {
			f.opaque = fmt.Sprintf("the backport's %v; %s", err, otherBase)
			return
		} else if shifted {
			c.excuse(f, Item{Kind: Drift, Text: "the backport was made against another version of this file"})
		}
	}
	// A diff that states no mode keeps the file's, or for a new file any.
	mode := entry.NewMode
	if old != nil && (mode == 0 || mode == entry.OldMode) {
		mode = old.Mode
	} else if mode == 0 && f.want != nil {
		mode = f.want.Mode
	}
	f.have = &tree.File{Data: data, Mode: cmp.Or(mode, patch.Regular)}
}

const otherBase = "name the revision that it was made against with --onto"

// shift applies hunks whose line numbers or line endings are off, and reports
// whether any had to move. Each needs its removed lines and its nearest context
// unchanged, in one place only.
func shift(entry *patch.File, old string) (data string, shifted bool, err error) {
	lines := text.Lines(old)
	bare, ending := text.ChompAll(lines), "\n"
	if len(lines) > 0 {
		ending = cmp.Or(text.Ending(lines[0]), ending)
	}
	var result []string
	done, offset := 0, 0
	for i, hunk := range entry.Hunks {
		at := hunk.OldIndex() + offset
		for wanted := text.ChompAll(hunk.Old()); at < done || !hasAt(bare, wanted, at); wanted = text.ChompAll(hunk.Old()) {
			places := occurrences(bare, wanted, text.Span{Start: done, End: len(bare)})
			if shifted = true; len(places) == 1 {
				at = places[0]
			} else if narrow := narrowed(hunk); len(places) == 0 && len(narrow.Lines) < len(hunk.Lines) {
				hunk, at = narrow, -1
			} else {
				return "", false, fmt.Errorf("hunk %d does not apply to the base", i+1)
			}
		}
		result, done, offset = append(result, lines[done:at]...), at, at-hunk.OldIndex()
		for _, l := range hunk.Lines {
			switch l.Kind {
			case patch.Context:
				result, done = append(result, lines[done]), done+1
			case patch.Removed:
				done++
			default:
				result = append(result, text.Chomp(l.Text)+ending)
			}
		}
	}
	result = append(result, lines[done:]...)
	for i, l := range result[:max(len(result)-1, 0)] {
		if text.Ending(l) == "" {
			result[i] += ending
		}
	}
	return strings.Join(result, ""), shifted, nil
}

// narrowed returns the hunk without its outermost context, short of the last
// line on each side.
func narrowed(hunk patch.Hunk) patch.Hunk {
	if l := hunk.Lines; len(l) > 2 && l[0].Kind == patch.Context && l[1].Kind == patch.Context {
		hunk.Lines, hunk.OldStart = l[1:], hunk.OldStart+1
	}
	if l, n := hunk.Lines, len(hunk.Lines); n > 2 && l[n-1].Kind == patch.Context && l[n-2].Kind == patch.Context {
		hunk.Lines = l[:n-1]
	}
	return hunk
}

func hasAt(lines, part []string, at int) bool {
	return at >= 0 && at+len(part) <= len(lines) && slices.Equal(lines[at:at+len(part)], part)
}

// occurrences returns the indexes within starts at which lines has part.
func occurrences(lines, part []string, starts text.Span) (places []int) {
	for at := max(starts.Start, 0); at < min(starts.End, len(lines)); at++ {
		if hasAt(lines, part, at) {
			places = append(places, at)
		}
	}
	return places
}

// candidatePrefix returns the directory that the candidate's paths start in. A
// webrev made inside a sub-repository lacks that directory's name.
func (c *checker) candidatePrefix() string {
	if c.Rooted || c.Sketched {
		return ""
	}
	var entries []*patch.File
	for _, fix := range c.Candidate {
		entries = append(entries, fix.Files...)
	}
	prefixes := []string{"", c.Port.Prefix}
	for _, result := range c.Plan.Results {
		if top, _, nested := strings.Cut(result.Path, "/"); nested && !slices.Contains(prefixes, top) {
			prefixes = append(prefixes, top)
		}
	}
	best, bestFit := "", 0
	for _, prefix := range prefixes {
		fit := 0
		for _, entry := range entries {
			if entry.Op != patch.Add && c.isFile(path.Join(prefix, entry.OldPath)) {
				fit += 2
			}
			// git's own diffs, known by their hashes, start at the root: there a
			// new file at another path is misplaced.
			if f := c.files[path.Join(prefix, entry.Path())]; f != nil && (entry.Op != patch.Add || entry.NewID == "" || prefix == "") {
				fit++
			}
		}
		if fit > bestFit {
			best, bestFit = prefix, fit
		}
	}
	if best != "" {
		c.report.Explained = append(c.report.Explained, Item{Kind: Moved, Path: best, Text: "the backport's paths start in this directory"})
	}
	return best
}
