// Package ship writes a port as patches that its user can pass on.
package ship

import (
	"bytes"
	"cmp"
	"slices"

	"backport/internal/port"
	"backport/internal/tree"
	"backport/patch"
)

// Patches returns the port of a series as one text that git apply accepts: each
// patch that changes something, under its own header. It is empty if nothing changes.
func Patches(series []*patch.Patch, plan *port.Plan) ([]byte, error) {
	var out bytes.Buffer
	groups := groupsOf(series, plan)
	switch {
	case len(plan.Changes) == 0:
		return nil, nil
	case len(groups) == 1:
		groups[0].changes = plan.Changes
	case !appliesInTurn(groups, plan.Changes):
		groups = []group{{&patch.Patch{}, plan.Changes, nil}}
	}
	for _, g := range groups {
		files := Files(g.changes)
		if plan.SHA256 { // git checks the ids of a binary file
			patch.UseSHA256(files)
		}
		for _, file := range files {
			if file.Binary != nil && slices.ContainsFunc(plan.Results, func(r port.Result) bool { return r.Path == file.Path() && r.HunksIn(series) != nil }) {
				file.AsText() // as the patch had it
			}
		}
		if len(files) > 0 && out.Len() > 0 && !bytes.HasSuffix(out.Bytes(), []byte("\n\n")) {
			out.WriteByte('\n')
		}
		if g.head.Frame != nil && g.head.Frame.Header != "" {
			sortAs(files, g.results)
		}
		if err := g.head.WriteAs(&out, files); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

// A group is the patches under one header, and what they change.
type group struct {
	head    *patch.Patch
	changes []tree.Change
	results []port.Result
}

func groupsOf(series []*patch.Patch, plan *port.Plan) (groups []group) {
	groupOf := make([]int, len(series))
	for i, p := range series {
		if i == 0 || p.Frame == nil || p.Frame != series[i-1].Frame {
			groups = append(groups, group{head: p})
		}
		if groupOf[i] = len(groups) - 1; i < len(plan.Steps) {
			g := &groups[groupOf[i]]
			g.changes = Then(g.changes, plan.Steps[i])
		}
	}
	for _, r := range plan.Results {
		groups[groupOf[r.Fix]].results = append(groups[groupOf[r.Fix]].results, r)
	}
	return groups
}

// appliesInTurn reports whether git apply makes all the changes of the groups'
// patches. It deletes files before it writes any, so one that a patch writes and
// a later one deletes would stay.
func appliesInTurn(groups []group, all []tree.Change) bool {
	written := map[string]bool{}
	for _, g := range groups {
		for _, c := range g.changes {
			if written[c.Path] && (c.After == nil || c.Before == nil || c.Before.Mode != c.After.Mode) {
				return false
			}
			written[c.Path] = true
		}
	}
	return !slices.ContainsFunc(all, func(c tree.Change) bool { return !written[c.Path] }) // as a ".rej" file is not
}

// sortAs puts files in the order of the results that made them, so that the port
// of a patch differs from it no more than it must. Others come last.
func sortAs(files []*patch.File, results []port.Result) {
	rank := map[string]int{}
	for i, r := range slices.Backward(results) {
		rank[r.Path] = i - len(results)
	}
	slices.SortStableFunc(files, func(a, b *patch.File) int { return cmp.Compare(rank[a.Path()], rank[b.Path()]) })
}

// Then returns what two sets of changes do, one after the other, sorted by path.
func Then(first, second []tree.Change) []tree.Change {
	all := slices.Concat(first, second)
	slices.SortStableFunc(all, func(a, b tree.Change) int { return cmp.Compare(a.Path, b.Path) })
	var joined []tree.Change
	for _, c := range all {
		if n := len(joined); n > 0 && joined[n-1].Path == c.Path {
			joined[n-1].After = c.After
		} else {
			joined = append(joined, c)
		}
	}
	return slices.DeleteFunc(joined, func(c tree.Change) bool { return tree.Same(c.Before, c.After) })
}

// Files returns changes as the files of a patch.
func Files(changes []tree.Change) (files []*patch.File) {
	for _, change := range changes {
		version := func(file *tree.File) *patch.Version {
			if file == nil {
				return nil
			}
			return &patch.Version{Path: change.Path, Data: file.Data, Mode: file.Mode}
		}
		if file := patch.Diff(version(change.Before), version(change.After)); file != nil {
			files = append(files, file)
		}
	}
	return files
}
