package port

import (
	"fmt"
	"slices"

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

	Verbatim    bool // leave the added text as upstream wrote it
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
	for i, fix := range request.Patches {
		for _, result := range portFix(request, files, i, fix) {
			result.Fix = i
			plan.Results = append(plan.Results, *result)
		}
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

// A porter ports one patch of a series.
type porter struct {
	Request
	files   *stage
	entries []*entry
	drafts  map[string]*draft
	claimed map[string]bool // the target's files that some entry is known to stand for
	results []*Result
}

// An entry is one file of the patch, and where the target has it.
type entry struct {
	*patch.File
	index   int
	places  []place    // of the existing file; several if a rule sends it to many
	doubt   string     // why there are none, if it is not simply absent
	earlier []Result   // the changes that an earlier port made for it
	origin  *tree.File // what a rename or copy starts from
}

// earlierAt returns the change that an earlier port made for a hunk, or for 0
// the whole file, at a place.
func (e *entry) earlierAt(at place, hunk int) *Result {
	if i := slices.IndexFunc(e.earlier, func(r Result) bool { return r.Hunk == hunk && r.Path == at.path }); i >= 0 {
		return &e.earlier[i]
	}
	return nil
}

// portFix stages one patch. Files go before others come, so that a patch may
// reuse a name, and added text is adapted last, when all new files are there.
func portFix(request Request, files *stage, index int, fix *patch.Patch) []*Result {
	p := &porter{Request: request, files: files, drafts: map[string]*draft{}, claimed: map[string]bool{}}
	for i, file := range fix.Files {
		p.entries = append(p.entries, &entry{File: file, index: i})
	}
	for _, result := range request.Earlier {
		if result.Fix == index && result.changes() && result.File < len(p.entries) {
			e := p.entries[result.File]
			e.earlier = append(e.earlier, result)
		}
	}
	pending := slices.DeleteFunc(slices.Clone(p.entries), p.refuse)
	p.locate(pending)
	for _, step := range []struct {
		ops []patch.Op
		run func(*entry)
	}{
		{[]patch.Op{patch.Rename, patch.Copy}, p.lift},
		{[]patch.Op{patch.Delete}, p.delete},
		{[]patch.Op{patch.Rename}, p.vacate},
		{[]patch.Op{patch.Rename, patch.Copy}, p.move},
		{[]patch.Op{patch.Add}, p.add},
		{[]patch.Op{patch.Modify}, p.modify},
	} {
		for _, e := range pending {
			if slices.Contains(step.ops, e.Op) {
				step.run(e)
			}
		}
	}
	for _, e := range pending {
		if e.Op == patch.Modify && len(e.places) == 0 {
			p.absent(e)
		}
	}
	p.finish()
	slices.SortStableFunc(p.results, func(a, b *Result) int { return a.File - b.File })
	return p.results
}

// record adds the result for a hunk, counted from 1, or for the whole file.
func (p *porter) record(e *entry, at place, hunk int, outcome Outcome, reason string) *Result {
	result := &Result{File: e.index, Source: e.Path(), Path: at.path, Via: at.via, Op: e.Op, Hunk: hunk, Outcome: outcome, Reason: reason}
	if hunk > 0 {
		result.Hunks = len(e.Hunks)
	}
	if at.doubt != "" && (outcome == Applied || outcome == AlreadyApplied) {
		result.Warnings = []Note{{Kind: KindLocation, Text: at.doubt}}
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
