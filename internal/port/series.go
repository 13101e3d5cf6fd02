package port

import (
	"slices"

	"backport/internal/tree"
	"backport/patch"
)

// presentSeries returns the plan for a series that the tree already has, or
// nil. A later patch may rewrite the lines by which an earlier one would be
// recognised, so the patches are checked last first, taking each back in turn.
func presentSeries(request Request) *Plan {
	series := request.Patches
	if len(series) < 2 {
		return nil
	}
	whole := &Plan{Target: request.Rules.Target}
	request.Markers, request.RejectFiles, request.Earlier = false, false, nil
	for i, fix := range slices.Backward(series) {
		request.Patches = []*patch.Patch{fix}
		plan, err := Port(request)
		if err != nil || len(plan.Changes) > 0 || plan.Status() == HasReject {
			return nil
		}
		for k := range plan.Results {
			plan.Results[k].Fix = i
		}
		whole.Results = append(plan.Results, whole.Results...)
		request.Patches = []*patch.Patch{reversed(fix)}
		if plan, err = Port(request); err != nil {
			return nil
		}
		request.Tree = tree.Overlay(request.Tree, plan.Changes)
	}
	return whole
}

// reversed returns the patch that takes back a fix's changes to text files.
func reversed(fix *patch.Patch) *patch.Patch {
	back := &patch.Patch{}
	for _, f := range fix.Files {
		if file := f.Reversed(); file != nil {
			back.Files = append(back.Files, file)
		}
	}
	return back
}
