package patch

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/text"
)

// Apply returns the file's new content, given the old. Every hunk must match
// exactly at the line that it names, and a deletion must leave nothing. A
// binary file goes to ApplyBinary.
func (f *File) Apply(old string) (string, error) {
	if f.Binary != nil {
		return f.ApplyBinary(old)
	}
	if f.Op == Add && old != "" {
		return "", fmt.Errorf("%s: the file to add has content already", f.Path())
	}
	lines := text.Lines(old)
	result := make([]string, 0, len(lines))
	done := 0
	for i, hunk := range f.Hunks {
		start, want := hunk.OldIndex(), hunk.Old()
		if start < done || start+len(want) > len(lines) || !slices.Equal(lines[start:start+len(want)], want) {
			return "", fmt.Errorf("%s: hunk %d does not match at line %d", f.Path(), i+1, hunk.OldStart)
		}
		result = append(append(result, lines[done:start]...), hunk.New()...)
		done = start + len(want)
	}
	result = append(result, lines[done:]...)
	if f.Op == Delete && len(result) > 0 {
		return "", fmt.Errorf("%s: the file to delete has lines that the patch lacks", f.Path())
	}
	for i, line := range result {
		if i+1 < len(result) && !strings.HasSuffix(line, "\n") {
			return "", fmt.Errorf("%s: line %d would lack a newline without being the last", f.Path(), i+1)
		}
	}
	return strings.Join(result, ""), nil
}
