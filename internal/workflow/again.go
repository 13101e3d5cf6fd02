package workflow

import (
	"reflect"
	"slices"

	"backport/internal/port"
	"backport/internal/record"
	"backport/patch"
)

// earlierResults returns what the last port did, if it was of the same series,
// in the files that are still as it left them.
func (t *target) earlierResults(series []*patch.Patch) []port.Result {
	view := record.Peek(t.workspace)
	last, err := view.Last()
	if err != nil || !slices.EqualFunc(last.Patches, series, sameChanges) {
		return nil // a record that cannot be read only costs this shortcut
	}
	changes, _ := view.Changes(last)
	intact := map[string]bool{}
	for _, change := range changes {
		file, err := t.tree.Read(change.Path)
		intact[change.Path] = err == nil && reflect.DeepEqual(file, change.After)
	}
	return slices.DeleteFunc(last.Plan.Results, func(r port.Result) bool { return !intact[r.Path] })
}

func sameChanges(a, b *patch.Patch) bool {
	return slices.EqualFunc(a.Files, b.Files, func(x, y *patch.File) bool {
		return x.OldPath == y.OldPath && x.NewPath == y.NewPath && reflect.DeepEqual(x.Hunks, y.Hunks)
	})
}
