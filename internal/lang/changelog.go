package lang

import (
	"path"
	"regexp"
)

var (
	changelogName = regexp.MustCompile(`(?i)^(change|news|history|release[-_]?notes)`)
	releaseName   = regexp.MustCompile(`(?i)\d\.\d|unreleased|upcoming|\bnext\b`)
	unreleased    = regexp.MustCompile(`(?i)unreleased|upcoming|\bnext\b|\btb[ad]\b|in development|xx|\?\?`)
)

// NewestRelease returns the first section of a changelog that is about a
// release, or nil. Changelogs have the newest first.
func (f *File) NewestRelease() *Scope {
	if !changelogName.MatchString(path.Base(f.Path)) || f.IsCode() {
		return nil
	}
	var newest *Scope
	for _, s := range f.Outline().Scopes {
		if newest != nil && !s.IsIn(newest) {
			break
		}
		// A title may name a version too, with the releases under it.
		isTitle := newest != nil && newest.Lines.End >= f.Len() && s.Parent == newest
		if (newest == nil || isTitle) && s.Kind == Section && releaseName.MatchString(s.Head) {
			newest = s
		}
	}
	return newest
}

// IsUnreleased reports whether a section's heading says that its release is still to come.
func (s *Scope) IsUnreleased() bool { return unreleased.MatchString(s.Head) }
