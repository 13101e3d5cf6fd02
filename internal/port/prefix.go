package port

import (
	"path"
	"slices"
	"strings"

	"backport/internal/tree"
)

// startsAtPrefix reports whether more of the patches' files are under the
// user's directory than at the root. If as many are, the paths start at the
// root, as git's do.
func startsAtPrefix(request Request) bool {
	found := func(files tree.Tree) (n int) {
		p := &porter{Request: request, files: newStage(files)}
		for _, fix := range request.Patches {
			for _, file := range fix.Files {
				if file.OldPath != "" && p.exists(file.OldPath) || file.NewPath != "" && p.exists(file.NewPath) {
					n++
				}
			}
		}
		return n
	}
	return request.Prefix != "" && !isRulesPath(request.Prefix) && found(tree.Sub(request.Tree, request.Prefix)) > found(request.Tree)
}

// portAtPrefix ports to the user's directory as if it were the whole tree, so
// that rules see the paths that they were written for.
func portAtPrefix(request Request) (*Plan, error) {
	prefix := request.Prefix
	request.Tree, request.Prefix = tree.Sub(request.Tree, prefix), ""
	request.Earlier, request.Withhold = slices.Clone(request.Earlier), slices.Clone(request.Withhold)
	for _, results := range [][]Result{request.Earlier, request.Withhold} {
		for i, result := range results {
			results[i].Path = strings.TrimPrefix(result.Path, prefix+"/")
		}
	}
	plan, err := Port(request)
	if err != nil {
		return nil, err
	}
	return plan.Under(prefix), nil
}

// Under returns a plan for a directory as one for the whole tree.
func (p *Plan) Under(dir string) *Plan {
	moved := func(changes []tree.Change) []tree.Change {
		changes = slices.Clone(changes)
		for i, change := range changes {
			changes[i].Path = path.Join(dir, change.Path)
		}
		return changes
	}
	whole := *p
	whole.Results, whole.Changes, whole.Steps = slices.Clone(p.Results), moved(p.Changes), nil
	for i, result := range p.Results {
		whole.Results[i].Path = path.Join(dir, result.Path)
	}
	for _, step := range p.Steps {
		whole.Steps = append(whole.Steps, moved(step))
	}
	return &whole
}
