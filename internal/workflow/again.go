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

// deservesRecord reports whether a port changes the tree, or leaves work that
// is not on record yet. To repeat a port must not hide the first record, which
// holds its files.
func (t *target) deservesRecord(done *Port) bool {
	return len(done.Plan.Changes) > 0 || slices.ContainsFunc(done.Plan.Results, port.Result.IsMissing) && t.earlierPort(done.Patches) == nil
}

// earlierPort returns the last record if it is of these fixes, and nothing has
// been committed since.
func (t *target) earlierPort(fixes []*patch.Patch) *record.Record {
	last, err := record.Peek(t.workspace).Last()
	if err != nil || !slices.EqualFunc(last.Patches, fixes, sameFix) {
		return nil
	}
	if t.repo != nil {
		if head, _ := t.repo.Resolve("HEAD"); head != last.Base {
			return nil
		}
	}
	return last
}

func sameFix(a, b *patch.Patch) bool {
	return slices.EqualFunc(a.Files, b.Files, func(a, b *patch.File) bool {
		return a.Path() == b.Path() && slices.EqualFunc(a.Hunks, b.Hunks, func(a, b patch.Hunk) bool { return slices.Equal(a.Lines, b.Lines) })
	})
}
