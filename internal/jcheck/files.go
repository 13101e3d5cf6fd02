package jcheck

import (
	"path"
	"strings"

	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

func executable(c *candidate) ([]Failure, error) {
	return c.withMode(patch.Executable, "the file is executable"), nil
}

func symlink(c *candidate) ([]Failure, error) {
	return c.withMode(patch.Symlink, "the file is a symbolic link"), nil
}

func (c *candidate) withMode(mode patch.Mode, complaint string) []Failure {
	var failures []Failure
	for _, change := range c.changes {
		if change.After != nil && change.After.Mode == mode {
			failures = append(failures, Failure{Path: change.Path, Text: complaint})
		}
	}
	return failures
}

func binary(c *candidate) ([]Failure, error) {
	var failures []Failure
	for _, change := range followRenames(c.changes) {
		if change.Before == nil && text.IsBinary(change.After.Data) {
			failures = append(failures, Failure{Path: change.Path, Text: "the new file is binary"})
		}
	}
	return failures, nil
}

func whitespace(c *candidate) ([]Failure, error) {
	checked, err := c.conf.pattern(whitespaceFiles)
	if err != nil {
		return nil, err
	}
	mayHaveTabs, err := c.conf.pattern(ignoreTabs)
	if err != nil {
		return nil, err
	}
	var failures []Failure
	for _, change := range followRenames(c.changes) {
		if !checked.MatchString(change.Path) || text.IsBinary(change.After.Data) {
			continue
		}
		var before []string
		if change.Before != nil {
			before = text.Lines(change.Before.Data)
		}
		after, allowTabs := text.Lines(change.After.Data), mayHaveTabs.MatchString(change.Path)
		for _, edit := range text.Diff(before, after) {
			for i := edit.New.Start; i < edit.New.End; i++ {
				if faults := badSpace(strings.TrimSuffix(after[i], "\n"), allowTabs); faults != "" {
					failures = append(failures, Failure{Path: change.Path, Line: i + 1, Text: "the added line has " + faults})
				}
			}
		}
	}
	return failures, nil
}

// badSpace names the white space that a line may not have, if it has any.
func badSpace(line string, allowTabs bool) string {
	var faults []string
	if !allowTabs && strings.Contains(line, "\t") {
		faults = append(faults, "a tab")
	}
	if strings.Contains(line, "\r") {
		faults = append(faults, "a carriage return")
	}
	if strings.HasSuffix(line, " ") || strings.HasSuffix(line, "\t") {
		faults = append(faults, "trailing white space")
	}
	return strings.Join(faults, " and ")
}

// followRenames returns the changes that leave a file. A new file takes as Before
// a deleted one with the same content, or with the same name and nine tenths of
// its lines, since jcheck does not blame a rename for what a file already had.
func followRenames(changes []tree.Change) []tree.Change {
	byContent, byName := map[string]*tree.File{}, map[string]*tree.File{}
	for _, change := range changes {
		if change.After == nil && change.Before != nil {
			byContent[change.Before.Data], byName[path.Base(change.Path)] = change.Before, change.Before
		}
	}
	var written []tree.Change
	for _, change := range changes {
		if change.After == nil {
			continue
		}
		if change.Before == nil {
			change.Before = byContent[change.After.Data]
		}
		if namesake := byName[path.Base(change.Path)]; change.Before == nil && namesake != nil && isAlike(namesake.Data, change.After.Data) {
			change.Before = namesake
		}
		written = append(written, change)
	}
	return written
}

func isAlike(a, b string) bool {
	before, after := text.Lines(a), text.Lines(b)
	kept := len(before)
	for _, edit := range text.Diff(before, after) {
		kept -= edit.Old.Len()
	}
	return 10*kept >= 9*max(len(before), len(after))
}
