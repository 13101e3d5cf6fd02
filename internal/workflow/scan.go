package workflow

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"backport/internal/history"
	"backport/internal/parallel"
	"backport/internal/port"
	"backport/internal/scan"
	"backport/internal/source"
)

// ScanOptions are the options of the scan command.
type ScanOptions struct {
	HistoryOptions
	Range string   // of upstream's commits; "" for all up to UpstreamRev
	Paths []string // upstream's files, directories or globs, of which a fix must touch one
	Grep  string   // a regular expression that its message must match, in any letter case

	Kinds     []scan.Kind   // nil takes all
	Statuses  []scan.Status // likewise
	Decisions []string      // files besides the tree's own
}

// Scan ports each upstream fix that the target's history lacks, without
// writing. If ctx ends, it returns the fixes so far along with the error.
func Scan(ctx context.Context, options ScanOptions) (*scan.Result, error) {
	grep, err := regexp.Compile("(?im)" + options.Grep)
	if err != nil {
		return nil, fmt.Errorf("--grep: %w", err)
	}
	globs, err := pathGlobs(options.Paths)
	if err != nil {
		return nil, err
	}
	t, err := openBranches(options.Options)
	if err != nil {
		return nil, err
	}
	defer t.close()
	missing, err := t.missingFixes(ctx, options, func(c history.Commit) bool {
		return options.admits(c.Time) && (options.Grep == "" || grep.MatchString(c.Message()))
	})
	if err == nil && (globs != nil || options.Kinds != nil) {
		missing, err = t.touching(ctx, options, missing, globs)
	}
	if err != nil {
		return nil, err
	}
	t.tree = scan.Remembering(t.tree)
	result := &scan.Result{Target: t.rules.Target}
	result.Fixes, err = parallel.Map(ctx, options.Progress, "Porting", newest(missing, options.Limit), func(fix scan.Fix) (scan.Fix, error) {
		if err := t.try(ctx, &fix); err != nil && fix.Status == "" {
			fix.Status, fix.Reason = scan.NotTried, err.Error()
		}
		return fix, nil
	})
	scan.MarkCopies(result.Fixes)
	if options.Statuses != nil {
		result.Fixes = slices.DeleteFunc(result.Fixes, func(fix scan.Fix) bool { return !slices.Contains(options.Statuses, fix.Status) })
	}
	result.Complete = err == nil
	return result, err
}

// missingFixes returns the wanted commits of the range that the target's history lacks.
func (t *target) missingFixes(ctx context.Context, options ScanOptions, wanted func(history.Commit) bool) (missing []scan.Fix, err error) {
	decisions, err := t.decisions(options.Decisions)
	if err != nil {
		return nil, err
	}
	// What a commit repairs, and what backs it out, may lie outside the range.
	whole, selected := options.UpstreamRev, []history.Commit(nil)
	if options.Range != "" {
		if selected, err = history.Log(ctx, t.upstream, options.Range); err != nil || len(selected) == 0 {
			return nil, err
		}
		if !history.IsAncestor(ctx, t.upstream, selected[0].Hash, whole) {
			whole = selected[0].Hash
		}
	}
	upstream, own, err := t.logs(ctx, options.Progress, whole)
	if err != nil {
		return nil, err
	} else if selected == nil {
		selected = upstream
	}
	branches := scan.Branches{Upstream: history.NewIndex(upstream), Target: history.NewIndex(own), Decisions: decisions}
	isCut := options.Limit > 0 && options.Paths == nil && options.Kinds == nil
	for _, c := range selected {
		if isCut && uint(len(missing)) == options.Limit {
			break
		} else if !wanted(c) {
			continue
		}
		if fix, isMissing := branches.Missing(c); isMissing {
			missing = append(missing, fix)
		}
	}
	return missing, nil
}

// pathGlobs returns globs for the paths and for all that is below them.
func pathGlobs(paths []string) (globs []string, err error) {
	for _, name := range paths {
		glob := path.Clean(filepath.ToSlash(name))
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("--path: %q is not a valid glob", name)
		}
		if strings.Contains(glob, "*") && !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		globs = append(globs, glob, path.Join(glob, "**"))
	}
	return globs, nil
}

// touching returns the fixes that are of a wanted kind, and change a path which a glob matches.
func (t *target) touching(ctx context.Context, options ScanOptions, fixes []scan.Fix, globs []string) ([]scan.Fix, error) {
	matches := func(name string) bool {
		return globs == nil || slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
	}
	var kept []scan.Fix
	for batch := range slices.Chunk(fixes, max(int(options.Limit), filterBatch)) {
		if options.Limit > 0 && uint(len(kept)) >= options.Limit {
			break
		}
		batch, err := parallel.Map(ctx, options.Progress, "Filtering by files", batch, func(fix scan.Fix) (scan.Fix, error) {
			paths, err := source.Touched(t.upstream, fix.Commit)
			isWanted := slices.ContainsFunc(paths, matches) && (options.Kinds == nil || slices.Contains(options.Kinds, scan.KindOf(paths, t.rules.IsTest)))
			if err == nil && !isWanted { // one that cannot be read stays, to be reported
				fix = scan.Fix{}
			}
			return fix, nil
		})
		if err != nil {
			return nil, err
		}
		kept = append(kept, slices.DeleteFunc(batch, func(fix scan.Fix) bool { return fix.Commit == "" })...)
	}
	return kept, nil
}

// filterBatch is how many fixes are filtered before looking whether there are enough.
const filterBatch = 2000

// The size past which a commit is not tried. It bounds a scan's memory.
const (
	maxScanFiles = 500
	maxScanBytes = 32 << 20
)

// try ports one fix and notes how that went.
func (t *target) try(ctx context.Context, fix *scan.Fix) error {
	paths, err := source.Touched(t.upstream, fix.Commit)
	if err != nil {
		return err
	}
	if fix.Files, fix.Kind = len(paths), scan.KindOf(paths, t.rules.IsTest); fix.Status != "" {
		return nil
	} else if fix.Files > maxScanFiles {
		return fmt.Errorf("it changes %d files, and a scan tries up to %d", fix.Files, maxScanFiles)
	}
	change, err := source.CommitWithin(t.upstream, fix.Commit, maxScanBytes)
	if err != nil {
		return err
	}
	if content := history.Fingerprint(change); content != "" {
		fix.Change = content + history.CommitOf(change).Title()
		if fix.SameAs = t.takenTwin(ctx, fix, content); fix.SameAs != "" {
			fix.Status = scan.AlreadyThere
			return nil
		}
	}
	request, err := t.commitRequest(change)
	if err != nil {
		return err
	}
	request.Brief = true
	made, err := port.Port(request)
	if err != nil {
		return err
	}
	return fix.Judge(made, t.tree)
}

// takenTwin returns the twin that has a fix's content, or "". One that the fix
// descends from does not count: its change must have been undone in between.
func (t *target) takenTwin(ctx context.Context, fix *scan.Fix, content string) string {
	for _, twin := range fix.Twins {
		change, err := source.CommitWithin(t.upstream, twin, maxScanBytes)
		if err == nil && history.Fingerprint(change) == content && !history.IsAncestor(ctx, t.upstream, twin, fix.Commit) {
			return twin
		}
	}
	return ""
}
