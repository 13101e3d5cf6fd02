package workflow

import (
	"context"
	"fmt"

	"backport/internal/history"
	"backport/internal/planner"
	"backport/internal/port"
	"backport/internal/source"
	"backport/patch"
)

// PlanOptions are the options of the plan command.
type PlanOptions struct {
	WhyOptions
	Budget planner.Budget
}

// Plan finds the series of upstream commits after which some fixes apply. It writes
// nothing. If ctx ends, it may return the best so far along with the error.
func Plan(ctx context.Context, fixes []string, options PlanOptions) (*planner.Plan, error) {
	t, err := openTarget(options.Options)
	if err != nil {
		return nil, err
	}
	defer t.close()
	request := planner.Request{Tree: t.tree, Engine: t.commitRequest, IsTest: t.rules.IsTest, Budget: options.Budget, Progress: options.Progress}
	var origins []history.Commit
	for _, fix := range fixes {
		found := &Reasons{}
		if found.Patches, err = t.loadFix(ctx, fix); err != nil {
			return nil, err
		}
		upstream, _, err := t.findOrigins(ctx, found)
		if err != nil {
			return nil, err
		}
		for i, origin := range found.Origins {
			change := found.Patches[i]
			if origin.Hash == "" {
				return nil, fmt.Errorf("%s is not in %s, and a plan is a list of upstream's commits; backport why takes any diff", fix, upstream.Dir())
			} else if origin.Hash != change.Commit {
				if change, err = source.Commit(upstream, origin.Hash); err != nil {
					return nil, err
				}
			}
			origins, request.Patches = append(origins, origin), append(request.Patches, change)
		}
		if request.Tracer, err = t.tracer(upstream, origins, options.Decisions); err != nil {
			return nil, err
		}
	}
	for _, fix := range origins {
		if reason := request.Tracer.Target.Decisions.Of(fix).Never(); reason != "" {
			return nil, fmt.Errorf("it is decided never to take %s: %s\nTo plan it all the same, remove its line from the decisions", fix, reason)
		}
	}
	return planner.Find(ctx, request)
}

// commitRequest returns the engine's request for a commit, whose paths start at the root.
func (t *target) commitRequest(change *patch.Patch) (port.Request, error) {
	request, err := t.request([]*patch.Patch{change})
	request.Prefix = ""
	return request, err
}
