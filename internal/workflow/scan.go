package workflow

import (
	"cmp"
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
	"backport/patch"
)

// ScanOptions are the options of the scan command.
type ScanOptions struct {
	HistoryOptions
	Range string   // of upstream's commits; "" for all up to UpstreamRev
	Paths []string // upstream's files, directories or globs, of which a fix must touch one
	Grep  string   // a regular expression that its message must match, in any letter case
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
	upstream, own, err := t.logs(ctx, options.Progress, cmp.Or(options.Range, options.UpstreamRev))
	if err != nil {
		return nil, err
	}
	missing := scan.Missing(upstream, own, func(c history.Commit) bool {
		return options.admits(c.Time) && (options.Grep == "" || grep.MatchString(c.Message()))
	})
	if len(globs) > 0 {
		if missing, err = t.touching(ctx, options.Progress, missing, globs); err != nil {
			return nil, err
		}
	}
	result := &scan.Result{Target: t.rules.Target}
	result.Fixes, err = parallel.Map(ctx, options.Progress, "Porting", newest(missing, options.Limit), func(fix scan.Fix) (scan.Fix, error) {
		if err := t.try(&fix); err != nil {
			fix.Status, fix.Reason = scan.NotTried, err.Error()
		}
		return fix, nil
	})
	result.Complete = err == nil
	return result, err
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

// touching returns the fixes that change a path which a glob matches.
func (t *target) touching(ctx context.Context, progress parallel.Progress, fixes []scan.Fix, globs []string) ([]scan.Fix, error) {
	fixes, err := parallel.Map(ctx, progress, "Filtering by path", fixes, func(fix scan.Fix) (scan.Fix, error) {
		paths, err := source.Touched(t.upstream, fix.Commit)
		matches := func(name string) bool {
			return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
		}
		if err == nil && !slices.ContainsFunc(paths, matches) { // one that cannot be read stays, to be reported
			fix = scan.Fix{}
		}
		return fix, nil
	})
	return slices.DeleteFunc(fixes, func(fix scan.Fix) bool { return fix.Commit == "" }), err
}

// The size past which a commit is not tried. It bounds a scan's memory.
const (
	maxScanFiles = 500
	maxScanBytes = 32 << 20
)

// try ports one fix and notes how that went.
func (t *target) try(fix *scan.Fix) error {
	paths, err := source.Touched(t.upstream, fix.Commit)
	if err != nil {
		return err
	}
	if fix.Files = len(paths); fix.Files > maxScanFiles {
		return fmt.Errorf("it changes %d files, and a scan tries up to %d", fix.Files, maxScanFiles)
	}
	change, err := source.CommitWithin(t.upstream, fix.Commit, maxScanBytes)
	if err != nil {
		return err
	}
	request, err := t.request([]*patch.Patch{change})
	if err != nil {
		return err
	}
	request.Prefix = "" // a commit's paths start at the root
	made, err := port.Port(request)
	if err != nil {
		return err
	}
	return fix.Judge(made, t.tree)
}
