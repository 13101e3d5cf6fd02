package port

import (
	"fmt"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// A Request is everything that a plan depends on.
type Request struct {
	Patches []*patch.Patch // a series, applied in order
	Rules   *rules.Set
	Tree    tree.Tree
	// Prefix is the directory that the user is in. The patch's paths start
	// there if more of its files are found from there than from the root.
	Prefix string
	From   int // the release that the fix comes from; 0 if unknown
	// Earlier holds the results of a port of these same patches, for the files
	// that are still as it left them. What it merged is not merged again, even
	// if it could no longer be recognised.
	Earlier []Result
	// Upstream, if set, returns upstream's tree just after a patch, or nil if that
	// is not known. It lets the audit tell what a name meant there.
	Upstream func(*patch.Patch) tree.Tree
	// Library, if set, keeps the files that are lexed, for the caller to use again.
	Library *lang.Library

	Withhold []Result // hunks to reject, whatever would become of them

	Verbatim    bool // only merge: leave the added text as upstream wrote it, and audit nothing
	Brief       bool // stop at merging a patch that has a reject, as only the status is wanted
	Thorough    bool // suspect any patch that needs a look of being there already
	Markers     bool // write conflict markers for rejected hunks
	RejectFiles bool // write rejected hunks to ".rej" files
}

// An UnsafePathError reports a patch that names a path outside the tree.
type UnsafePathError struct {
	Line int // in the patch; 0 if unknown
	Err  error
}

func (e *UnsafePathError) Error() string {
	if e.Line == 0 {
		return e.Err.Error()
	}
	return fmt.Sprintf("line %d: %v", e.Line, e.Err)
}

// Port makes the plan. It fails only if a path is unsafe or the tree cannot be
// read; a change that does not fit is a rejected result.
func Port(request Request) (*Plan, error) {
	if err := checkPaths(request.Patches); err != nil {
		return nil, err
	}
	if startsAtPrefix(request) {
		return portAtPrefix(request)
	}
	if plan := presentSeries(request); plan != nil {
		return plan, nil
	}
	plan := &Plan{Target: request.Rules.Target, Results: []Result{}}
	files := newStage(request.Tree)
	base := request.Tree
	for i := range request.Patches {
		if i > 0 {
			base = tree.Overlay(base, plan.Steps[i-1])
		}
		p := portFix(request, i, base)
		p.recognise()
		p.askAboutLeftOut()
		for _, result := range p.results {
			result.Fix, result.said = i, nil
			plan.Results = append(plan.Results, *result)
		}
		files.adopt(p.files)
		plan.Steps = append(plan.Steps, p.files.changes())
	}
	if request.RejectFiles {
		stageRejectFiles(files, request.Patches, plan.Results)
	}
	plan.Changes = files.changes()
	if files.err != nil {
		return nil, files.err
	}
	return plan, nil
}

// askAboutLeftOut asks, at the patch's first result, for a look at what its source
// left out.
func (p *porter) askAboutLeftOut() {
	for i := 0; i < len(p.patch.LeftOut) && len(p.results) > 0; i++ {
		p.results[0].Warnings = append(p.results[0].Warnings, Note{Kind: note.Incomplete, Text: p.patch.LeftOut[i]})
	}
}

func checkPaths(series []*patch.Patch) error {
	for _, fix := range series {
		for _, file := range fix.Files {
			for _, name := range []string{file.OldPath, file.NewPath} {
				if err := tree.CheckPath(name); name != "" && err != nil {
					return &UnsafePathError{file.Line, err}
				}
			}
		}
	}
	return nil
}

// record adds the result for a hunk, counted from 1, or for the whole file.
func (p *porter) record(e *entry, at place, hunk int, outcome Outcome, reason string) *Result {
	result := &Result{File: e.index, Source: e.Path(), Path: at.path, Via: at.via, Op: e.Op, Hunk: hunk, Outcome: outcome, Reason: reason}
	if hunk > 0 {
		result.Hunks = len(e.Hunks)
	}
	if at.doubt != "" && (outcome == Applied || outcome == AlreadyApplied) {
		result.Warnings = []Note{{Kind: note.Location, Text: at.doubt}}
	}
	p.results = append(p.results, result)
	return result
}

// recordAll gives every hunk of an edit the same outcome, or the whole file if
// it is added, deleted or has no hunks.
func (p *porter) recordAll(e *entry, at place, outcome Outcome, reason string) []*Result {
	if len(e.Hunks) == 0 || e.Op == patch.Add || e.Op == patch.Delete {
		return []*Result{p.record(e, at, 0, outcome, reason)}
	}
	results := make([]*Result, len(e.Hunks))
	for i := range e.Hunks {
		results[i] = p.record(e, at, i+1, outcome, reason)
	}
	return results
}

// targetName is what messages call the target.
func (p *porter) targetName() string {
	if p.Rules.Target == "" {
		return "the target"
	}
	return p.Rules.Target
}
