package port

import (
	"path"
	"slices"
	"strings"
	"sync"

	"backport/internal/change"
	"backport/internal/evolved"
	"backport/internal/lang"
	"backport/internal/note"
	"backport/patch"
	"backport/rules"
)

// isAside reports whether a result is about a test, a list or a document, without
// which a fix still works.
func (p *porter) isAside(result *Result) bool {
	language := lang.Of(result.Path)
	isDocument := language.Prose && !language.Elements && !strings.EqualFold(path.Base(result.Path), "CMakeLists.txt") ||
		slices.ContainsFunc([]string{"doc/", "docs/", ".github/"}, func(dir string) bool { return strings.Contains("/"+result.Path, "/"+dir) })
	return isDocument || p.isTestOrList(result)
}

// recognise settles a patch that does not merge because the target took it long
// ago and has changed since. Nothing of such a patch goes in.
func (p *porter) recognise() {
	has := func(outcome Outcome) bool {
		return slices.ContainsFunc(p.results, func(r *Result) bool { return r.Outcome == outcome })
	}
	meetsCopy := func(n Note) bool { return n.Kind == note.Duplicate || n.Kind == note.Partial || n.Kind == note.Tokens }
	isInDoubt := has(Rejected) || p.files.changes() != nil && slices.ContainsFunc(p.results, func(r *Result) bool {
		return slices.ContainsFunc(r.Warnings, meetsCopy) || p.Thorough && (r.Outcome == AlreadyApplied || len(r.Warnings) > 0)
	})
	if !isInDoubt || p.Verbatim || p.Earlier != nil {
		return
	}
	results := slices.DeleteFunc(slices.Clone(p.results), func(r *Result) bool {
		return r.Outcome == Dropped || r.Outcome == AlreadyApplied && r.Op == patch.Delete
	})
	var parts []evolved.Part
	var owners []*Result
	for _, r := range results {
		part, ok := p.partOf(r)
		if ok {
			parts, owners = append(parts, part), append(owners, r)
		} else if r.Outcome != AlreadyApplied {
			return
		}
	}
	findings := evolved.Judge(parts)
	if findings == nil {
		return
	}
	for i, r := range owners {
		if r.Outcome != AlreadyApplied {
			p.settleEvolved(r, findings[i])
		} else if findings[i].Line >= 0 {
			r.Line = findings[i].Line + 1
		}
	}
	clear(p.files.after)
}

// partOf returns a result's hunk for judging, if it is an edit to text or a new
// file, and the rules allow skipping it.
func (p *porter) partOf(r *Result) (evolved.Part, bool) {
	e := p.entries[r.File]
	isNewFile := e.Op == patch.Add && len(e.Hunks) == 1 && p.before.Exists(r.Path)
	if r.Hunk == 0 && !isNewFile || p.Rules.DropFor(r.Path, rules.AlreadyApplied) == nil || p.barred(r.Path) != "" {
		return evolved.Part{}, false
	}
	hunk := e.Hunks[max(r.Hunk-1, 0)]
	part := evolved.Part{
		Hunk: change.New(lang.Of(r.Path), hunk), File: p.before.File(r.Path),
		Known: r.Outcome == AlreadyApplied, Merges: r.changes(), IsAside: p.isAside(r),
	}
	if e.Whole != nil && !isNewFile {
		part.Upstream = p.library.Parse(e.OldPath, e.Whole.Old)
	}
	part.Others = sync.OnceValue(func() (files []*lang.File) {
		back := (&patch.File{Op: patch.Modify, Hunks: []patch.Hunk{hunk}}).Reversed()
		names := slices.Concat(p.relatives(r.Path, &hunk), p.relatives(r.Path, &back.Hunks[0]))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			files = append(files, p.before.File(name))
		}
		return files
	})
	return part, true
}

func (p *porter) settleEvolved(r *Result, finding evolved.Finding) {
	look := Note{Kind: note.Drop, Line: finding.Line + 1}
	switch finding.State {
	case evolved.There:
		r.Outcome, r.Reason = AlreadyApplied, p.targetName()+" has this change, and has changed it since"
		look.Kind, look.Text = note.Evolved, "check that the later changes keep this part of the fix"
	case evolved.Unfound:
		r.Outcome, r.Reason = Dropped, p.targetName()+" has the rest of the fix, but not all of this"
		look.Text = "this change to a test, a document or a comment is left out"
	case evolved.Gone:
		r.Outcome, r.Reason = Dropped, p.targetName()+" has the rest of the fix, but not the code that this changes"
		look.Text = "this code is left out; check that the fix is whole without it"
	}
	r.Path, r.Line, r.Notes, r.Warnings = finding.File.Path, finding.Line+1, nil, []Note{look}
	r.Conflict, r.Marking = nil, nil
}
