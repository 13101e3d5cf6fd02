package workflow

import (
	"errors"
	"reflect"
	"slices"

	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/tree"
	"backport/patch"
)

// earlierResults returns what the last port did, if it was of the same series,
// in the files that are still as it left them. Other rules would not get to
// rewrite those lines, so then it is an error.
func (t *target) earlierResults(request port.Request) ([]port.Result, error) {
	view := record.Peek(t.workspace)
	last, err := view.Last()
	if err != nil || !slices.EqualFunc(last.Patches, request.Patches, sameChanges) {
		return nil, nil //nolint:nilerr // a record that cannot be read only costs this shortcut
	}
	changes, _ := view.Changes(last)
	intact := map[string]bool{}
	for _, change := range changes {
		file, err := t.tree.Read(change.Path)
		intact[change.Path] = err == nil && tree.Same(file, change.After)
	}
	results := slices.DeleteFunc(last.Plan.Results, func(r port.Result) bool { return !intact[r.Path] })
	sameRules := last.Plan.Target == t.rules.Target && (request.From == 0 || last.From == request.From) &&
		slices.EqualFunc(last.RuleFiles, t.RuleFiles, func(stored, given string) bool { return stored == absolute(given) })
	if len(results) > 0 && !sameRules && last.Commit == "" {
		return nil, errors.New("the last port was of this same fix, with other rules or another --from; run backport undo first")
	}
	return results, nil
}

func sameChanges(a, b *patch.Patch) bool {
	return slices.EqualFunc(a.Files, b.Files, func(x, y *patch.File) bool {
		return x.OldPath == y.OldPath && x.NewPath == y.NewPath && reflect.DeepEqual(x.Hunks, y.Hunks)
	})
}
