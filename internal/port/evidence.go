package port

import (
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/patch"
)

// evidence is what a patch shows of a file, to recognise it by.
type evidence struct {
	file     *patch.File
	old, new map[string]bool // telling lines, squeezed
}

func newEvidence(file *patch.File) evidence {
	e := evidence{file, map[string]bool{}, map[string]bool{}}
	if file.Binary != nil {
		return e
	}
	if file.Whole != nil {
		e.collect(e.old, text.Lines(file.Whole.Old))
		return e
	}
	for _, hunk := range file.Hunks {
		e.collect(e.old, hunk.Old())
		e.collect(e.new, hunk.New())
	}
	return e
}

// collect adds the lines that could tell files apart. Comments cannot: every
// file has the same licence.
func (e evidence) collect(set map[string]bool, lines []string) {
	language := lang.Of(e.file.OldPath)
	for _, line := range lines {
		key := text.Trim(language.Squeeze(line))
		isLicence := strings.HasPrefix(key, "*") || strings.HasPrefix(key, "/*") || strings.HasPrefix(key, "# ")
		if text.IsTelling(key) && !isLicence && language.ImportOf(line) == "" {
			set[key] = true
		}
	}
}

// minEvidence is how many telling lines it takes to recognise a file.
const minEvidence = 3

// isThin reports whether there is too little to recognise a file by.
func (e evidence) isThin() bool { return len(e.old) < minEvidence }

// in returns the percentage of the evidence that content has, before or after
// the change.
func (e evidence) in(content string) int {
	if patch.BlobMatches(e.file.OldID, content) || patch.BlobMatches(e.file.NewID, content) {
		return 100
	}
	has := map[string]bool{}
	e.collect(has, text.Lines(content))
	share := func(set map[string]bool) int {
		found := 0
		for key := range set {
			if has[key] {
				found++
			}
		}
		return 100 * found / max(len(set), 1)
	}
	if len(e.old) == 0 {
		return 0
	}
	return max(share(e.old), share(e.new))
}
