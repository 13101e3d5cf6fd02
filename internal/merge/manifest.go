package merge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// mergeDependencies merges a change of nothing but the versions in a manifest,
// name by name. It never lowers a version, and adds no dependency.
func mergeDependencies(c *clash) *resolution {
	if c.untouched() || !lang.IsManifest(c.target.Path) {
		return nil
	}
	r := &resolution{}
	for _, edit := range c.changes {
		if edit.Old.Len() != edit.New.Len() {
			return nil
		}
		for k := range edit.Old.Len() {
			old, wasOne := lang.DependencyAt(c.target.Path, c.hunk.Before.Lines, edit.Old.Start+k)
			wanted, isOne := lang.DependencyAt(c.target.Path, c.hunk.After.Lines, edit.New.Start+k)
			rest := withVersion(c.hunk.Before.Lines[edit.Old.Start+k], old, wanted.Version)
			lines := c.dependencies()[old.Name]
			if !wasOne || !isOne || !sameTrimmed(rest, c.hunk.After.Lines[edit.New.Start+k]) || len(lines) > 1 || compareVersions(wanted.Version, old.Version) <= 0 {
				return nil
			}
			if len(lines) == 1 && c.wouldLeaveSeries(lines[0], old.Version, wanted.Version) {
				return nil
			}
			r.add(c.raise(lines, old, wanted.Version))
		}
	}
	return r
}

// wouldLeaveSeries reports whether upstream takes only a later patch release, and
// the target's line has an older series. Such a fix is no reason to change series.
func (c *clash) wouldLeaveSeries(line int, old, wanted string) bool {
	series := func(version string) []string {
		parts := strings.SplitN(version, ".", 3)
		return parts[:min(len(parts), 2)]
	}
	own, _ := lang.DependencyAt(c.target.Path, c.target.Lines, line)
	return slices.Equal(series(old), series(wanted)) && !slices.Equal(series(own.Version), series(old)) && compareVersions(own.Version, old) < 0
}

// raise gives a dependency a version, at the one line that has it if any does.
func (c *clash) raise(lines []int, old lang.Dependency, version string) *resolution {
	if len(lines) == 0 {
		n := note.Note{Kind: note.List, Look: true, Line: max(c.at.Start, 0), Text: "the target does not list " + old.Name + ", whose version upstream raises"}
		return &resolution{notes: []note.Note{n}}
	}
	own, _ := lang.DependencyAt(c.target.Path, c.target.Lines, lines[0])
	n := note.Note{Kind: note.List, Text: "versions merged by name"}
	if own.Version != old.Version && own.Version != version {
		n.Look, n.Text = true, fmt.Sprintf("upstream raises %s from %s to %s, and the target had %s", old.Name, old.Version, version, own.Version)
	}
	if compareVersions(own.Version, version) > 0 {
		version = own.Version
	}
	return c.write(text.One(lines[0]), []string{withVersion(c.target.Lines[lines[0]], own, version)}, n)
}

func withVersion(line string, d lang.Dependency, version string) string {
	return line[:d.At.Start] + version + line[d.At.End:]
}

// dependencies returns the target's lines for each, by its name.
func (m *merger) dependencies() map[string][]int {
	if m.required == nil {
		m.required = map[string][]int{}
		for i := range m.target.Lines {
			if d, ok := lang.DependencyAt(m.target.Path, m.target.Lines, i); ok {
				m.required[d.Name] = append(m.required[d.Name], i)
			}
		}
	}
	return m.required
}

// compareVersions goes by the numbers. What follows a hyphen marks a version
// that comes before the one without.
func compareVersions(a, b string) int {
	numbers := func(s string) (all []int) {
		for field := range strings.FieldsFuncSeq(s, func(r rune) bool { return r < '0' || r > '9' }) {
			n, _ := strconv.Atoi(field) // too many digits give the largest int
			all = append(all, n)
		}
		return all
	}
	x, xEarly, _ := strings.Cut(a, "-")
	y, yEarly, _ := strings.Cut(b, "-")
	if order := slices.Compare(numbers(x), numbers(y)); order != 0 {
		return order
	}
	if xEarly == "" || yEarly == "" {
		return len(yEarly) - len(xEarly)
	}
	return slices.Compare(numbers(xEarly), numbers(yEarly))
}
