package workflow

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/lang"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// missingNames returns the names that the port's added lines use, that the
// target has nowhere, and that upstream had before the fix.
func (t *target) missingNames(ctx context.Context, done *Port, before tree.Tree, tracer *history.Tracer, base string) ([]history.Need, error) {
	uses := usedNames(done, before)
	var near, sources []string
	for _, result := range done.Plan.Results {
		near = append(near, result.Path)
		if lang.Of(result.Source).IsCode() {
			sources = append(sources, result.Source)
		}
	}
	near = slices.Compact(near)
	missing, err := absentFrom(ctx, before, near, slices.Sorted(maps.Keys(uses)))
	if err == nil && len(missing) > 0 {
		var all []string
		if all, err = t.listFiles(ctx); err == nil {
			missing, err = absentFrom(ctx, before, nearFirst(all, near), missing)
		}
	}
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	causes, err := tracer.Introducers(ctx, base, missing, sources)
	var needs []history.Need
	for _, name := range missing {
		if cause, upstreamHas := causes[name]; cause != nil {
			needs = append(needs, history.Need{Name: name, Path: uses[name], Causes: []history.Cause{*cause}})
		} else if upstreamHas {
			needs = append(needs, history.Need{Name: name, Path: uses[name]})
		}
	}
	return needs, err
}

// usedNames returns the names in a port's added code that the fix does not
// declare and no rule rewrote, each with the first file that uses it. A file
// that the target lacks has no say: all its own names would be missing too.
func usedNames(done *Port, before tree.Tree) map[string]string {
	written := map[string]string{}
	for _, change := range done.Plan.Changes {
		if change.After != nil {
			written[change.Path] = change.After.Data
		}
	}
	uses, declared := map[string]string{}, map[string]bool{}
	for _, result := range done.Plan.Results {
		file, language := done.Patches[result.Fix].Files[result.File], lang.Of(result.Source)
		isAbsent := result.Outcome == port.Rejected && file.Op == patch.Modify && !(tree.Lenient{Tree: before}).Exists(result.Path)
		if result.Outcome == port.Dropped || result.Outcome == port.AlreadyApplied || isAbsent || !language.IsCode() {
			continue
		}
		for k, hunk := range file.Hunks {
			if result.Hunk != 0 && result.Hunk != k+1 {
				continue
			}
			lines := slices.DeleteFunc(slices.Clone(hunk.Lines), func(line patch.Line) bool { return line.Kind == patch.Removed })
			history.Names(language, fromOutsideComments(hunk.New()), func(name string, line int, isDeclared bool) {
				if lines[line].Kind != patch.Added {
					return
				}
				if isDeclared {
					declared[name] = true
				} else if uses[name] == "" && (result.Outcome == port.Rejected || text.HasWord(written[result.Path], name)) {
					uses[name] = result.Path
				}
			})
		}
	}
	maps.DeleteFunc(uses, func(name, _ string) bool { return declared[name] })
	return uses
}

// fromOutsideComments joins a hunk's lines, opening the comment that they look
// to start in.
func fromOutsideComments(lines []string) string {
	code := strings.Join(lines, "")
	opens, closes := strings.Index(code, "/*"), strings.Index(code, "*/")
	if closes >= 0 && (opens < 0 || closes < opens) || strings.HasPrefix(text.Trim(code), "* ") {
		return "/* " + code
	}
	return code
}

// nearFirst orders files so that a search for names that the near ones use is
// likely to end early: by language, then by the directories that they share.
func nearFirst(files, near []string) []string {
	dirs, languages := dirsAbove(near), map[*lang.Profile]bool{}
	for _, name := range near {
		languages[lang.Of(name)] = true
	}
	ranks := make(map[string]int, len(files))
	for _, name := range files {
		for end := 0; end < len(name) && languages[lang.Of(name)]; end++ {
			next := strings.IndexByte(name[end:], '/')
			if ranks[name]++; next < 0 || !dirs[name[:end+next]] {
				break
			}
			end += next
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(ranks[b], ranks[a]) })
	return files
}

// absentFrom returns the names that none of the text files has as a word. It
// stops when there are none left, which git grep cannot.
func absentFrom(ctx context.Context, files tree.Tree, paths, names []string) ([]string, error) {
	var lock sync.Mutex
	var next atomic.Int64
	strike := func(found []string) []string {
		lock.Lock()
		defer lock.Unlock()
		if len(found) > 0 {
			names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(found, name) })
		}
		return names
	}
	var group errgroup.Group
	for range runtime.NumCPU() {
		group.Go(func() error {
			for left := strike(nil); len(left) > 0 && ctx.Err() == nil; {
				i := int(next.Add(1)) - 1
				if i >= len(paths) {
					break
				}
				file, err := readFile(files, paths[i])
				if err != nil && !errors.Is(err, git.ErrMissing) { // a partial clone lacks large files
					return err
				}
				if file != nil && !text.IsBinary(file.Data) {
					left = strike(slices.DeleteFunc(slices.Clone(left), func(name string) bool { return !text.HasWord(file.Data, name) }))
				}
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return names, err
}
