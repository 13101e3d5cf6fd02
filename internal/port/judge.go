package port

import (
	"cmp"

	"backport/internal/audit"
	"backport/internal/change"
	"backport/internal/jtreg"
	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/tree"
	"backport/patch"
)

// A Work is what somebody made of one file of the target.
type Work struct {
	tree.Change
	Origin  *tree.File    // what a new file was renamed or copied from, if anything
	Entries []*patch.File // upstream's changes that it stands for, in order
}

// Judge audits files that the engine did not make, as a port of the request's
// patches to its tree. It returns the findings for each, with lines from 1.
// Those that are not Required may as well come from what the audit cannot see.
// Whether the change is upstream's, and in its place, it does not judge.
func Judge(request Request, works []Work) [][]Note {
	f := &fix{base: newReader(request.Tree), library: cmp.Or(request.Library, &lang.Library{})}
	if n := len(request.Patches); n > 0 {
		f.patch = request.Patches[n-1]
	} else {
		request.Upstream = nil
	}
	p := &porter{Request: request, fix: f, files: newStage(f.base)}
	p.openPrograms()
	job := audit.Request{Before: p.before, Upstream: p.upstream}
	for _, work := range works {
		p.files.write(work.Path, work.After)
		job.Files = append(job.Files, work.audited(f.library))
	}
	job.After = p.program()
	notes := make([][]Note, len(works))
	for i, findings := range audit.Run(job) {
		file := job.Files[i]
		for _, n := range jtreg.Check(job.After, file) {
			if !p.Rules.Disables(n.Rule) {
				findings = append(findings, audit.Finding{Note: n})
			}
		}
		for _, finding := range findings {
			finding.Required = !job.IsDoubtful(file, finding) && (finding.Kind != note.Build || !jtreg.Assembles(file.After))
			finding.Line++
			notes[i] = append(notes[i], finding.Note)
		}
	}
	return notes
}

func (w Work) audited(library *lang.Library) *audit.File {
	parse := func(file *tree.File) *lang.File {
		if file == nil || file.Mode == symlink {
			return library.Parse(w.Path, "")
		}
		return library.Parse(w.Path, file.Data)
	}
	f := &audit.File{Before: parse(cmp.Or(w.Before, w.Origin)), After: parse(w.After)}
	if len(w.Entries) == 0 {
		return f
	}
	first, last := w.Entries[0], w.Entries[len(w.Entries)-1]
	switch {
	case lang.Of(last.Path()) != f.After.Profile:
		return f
	case first.Whole != nil && last.Whole != nil:
		f.Old, f.New = library.Parse(first.OldPath, first.Whole.Old), library.Parse(last.Path(), last.Whole.New)
	case last.Op == patch.Add:
		f.Old, f.New = library.Parse(last.Path(), ""), library.Parse(last.Path(), last.Content())
	}
	for _, entry := range w.Entries {
		for _, hunk := range entry.Hunks {
			if entry.Op != patch.Add && entry.Op != patch.Delete {
				f.Hunks = append(f.Hunks, audit.Hunk{Hunk: change.New(f.After.Profile, hunk), Adapted: true})
			}
		}
	}
	return f
}
