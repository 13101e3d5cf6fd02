package audit

import (
	"path"
	"regexp"
	"strings"

	"backport/internal/note"
	"backport/internal/text"
)

var pathLike = regexp.MustCompile(`[\w.-]+(/[\w.-]+)+`)

// paths claims that a script's added lines name no file that only upstream has.
func (r Request) paths(f *File, seen map[string]bool) (findings []Finding) {
	if !f.After.NamesFiles || f.New == nil || r.Upstream == nil {
		return nil
	}
	for _, edit := range f.Edits() {
		for line := edit.New.Start; line < edit.New.End; line++ {
			for _, name := range pathLike.FindAllString(f.After.Lines[line], -1) {
				if name = path.Clean(name); !seen[name] && f.After.HasCode(line) && !strings.Contains(f.Before.Text, name) && r.isOnlyUpstreams(f, name) {
					n := note.Note{Kind: note.Build, Line: line, Name: name, Text: "the target has no file " + name, Wants: lineOf(f.After, line)}
					seen[name], findings = true, append(findings, Finding{Note: n, Hunks: f.hunksIn(text.One(line))})
				}
			}
		}
	}
	return findings
}

// isOnlyUpstreams tries a path from the root, and from the file's own directory.
func (r Request) isOnlyUpstreams(f *File, name string) bool {
	if !strings.Contains(name, "/") || r.After.Exists(name) || r.After.Exists(path.Join(path.Dir(f.After.Path), name)) {
		return false
	}
	upstream := r.Upstream()
	return upstream != nil && (upstream.Exists(name) || upstream.Exists(path.Join(path.Dir(f.New.Path), name)))
}
