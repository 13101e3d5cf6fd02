package compile

import (
	"slices"
	"strings"

	"backport/internal/text"
	"backport/patch"
)

// A Hunk is one of the port's.
type Hunk struct {
	Path   string `json:"path"`
	Number int    `json:"number,omitempty"` // from 1; 0 for a whole file
	Of     int    `json:"of,omitempty"`
	Line   int    `json:"line,omitempty"` // in the file, as the port left it

	Text []patch.Hunk `json:"-"` // upstream's
}

// lines returns those of one kind, without their indentation.
func (h *Hunk) lines(kind patch.Kind) (lines []string) {
	for _, hunk := range h.Text {
		for _, line := range hunk.Lines {
			if line.Kind == kind {
				lines = append(lines, text.Trim(line.Text))
			}
		}
	}
	return lines
}

// blame returns the hunk that most likely causes an error: the one that adds its
// line; or else one that changes a name in its message, the longest name first; or
// else the nearest in its file. It returns nil if there is none.
func (s *session) blame(e Error) *Hunk {
	names := slices.DeleteFunc(text.Words(e.Message), func(word string) bool { return !text.HasWord(e.Source, word) && len(word) < telltale })
	isAdded := s.isAdded(e)
	var best *Hunk
	var most []int
	for i := range s.Hunks {
		h := &s.Hunks[i]
		var adds, removes, changes, isHere, nearness int
		if h.Path == e.Path {
			isHere, nearness = 1, -max(e.Line-h.Line, h.Line-e.Line)
			if isAdded {
				adds = 1 + min(slices.Index(h.lines(patch.Added), e.Source)+1, 1)
			}
		}
		removed, added := strings.Join(h.lines(patch.Removed), "\n"), strings.Join(h.lines(patch.Added), "\n")
		for _, name := range names {
			if text.HasWord(removed, name) && text.HasWord(e.Source, name) {
				removes = max(removes, len(name))
			}
			if text.HasWord(removed, name) || text.HasWord(added, name) {
				changes = max(changes, len(name))
			}
		}
		score := []int{adds, removes, changes, isHere, nearness}
		if adds > 0 {
			score = []int{adds, nearness}
		}
		if (isHere > 0 || changes > 0) && (best == nil || slices.Compare(score, most) > 0) {
			best, most = h, score
		}
	}
	return best
}

// telltale is the length from which a word of a message that is not on the error's
// line is likelier to be a name than the compiler's English.
const telltale = 9

// isAdded reports whether the port wrote the line of an error.
func (s *session) isAdded(e Error) bool {
	return slices.ContainsFunc(text.Diff(s.before.File(e.Path).Lines, s.after.File(e.Path).Lines), func(edit text.Edit) bool { return edit.New.Contains(e.Line - 1) })
}
