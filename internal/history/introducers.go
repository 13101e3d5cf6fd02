package history

import (
	"context"
	"errors"
	"maps"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"backport/internal/lang"
	"backport/internal/text"
)

// Introducers returns the commit up to base that brought in each name, in the
// file that looks to declare it. A name that upstream lacks too has no entry,
// and one that came with a commit that is nothing to backport has nil.
// The search starts around the files that use the names.
func (t *Tracer) Introducers(ctx context.Context, base string, names, users []string) (map[string]*Cause, error) {
	homes, err := t.homes(ctx, base, names, users)
	if err != nil {
		return nil, err
	}
	var lock sync.Mutex
	causes := map[string]*Cause{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for home, names := range homes {
		group.Go(func() error {
			return t.introduce(ctx, version{base, home}, names, func(name, hash string) error {
				cause, err := t.cause(ctx, hash, Introduced)
				lock.Lock()
				defer lock.Unlock()
				if causes[name] = cause; cause != nil {
					cause.Weight = 4 // as a line that a hunk removes
				}
				return err
			})
		})
	}
	return causes, group.Wait()
}

// A sighting is a file that has a name, and how surely it declares it.
type sighting struct {
	file      string
	certainty int
}

// The certainties.
const (
	uses = iota + 1
	declares
	isNamedAfter
)

// homes groups names by the file that is likeliest to declare them. To search
// the whole tree takes long, so that is only for those not declared near by.
func (t *Tracer) homes(ctx context.Context, base string, names, users []string) (map[string][]string, error) {
	var near []string
	for _, user := range users {
		if dir := path.Dir(path.Dir(user)); dir != "." {
			near = append(near, literal(dir))
		}
	}
	best := map[string]sighting{}
	for _, scope := range [][]string{slices.Compact(slices.Sorted(slices.Values(near))), {":/"}} {
		sought := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return scope == nil || best[name].certainty >= declares })
		for batch := range slices.Chunk(sought, 200) { // a command line has its limit
			if err := t.sight(ctx, base, batch, scope, best); err != nil {
				return nil, err
			}
		}
	}
	homes := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(best)) {
		homes[best[name].file] = append(homes[best[name].file], name)
	}
	return homes, nil
}

// sight searches some pathspecs, and keeps the best sighting of each name.
func (t *Tracer) sight(ctx context.Context, base string, names, scope []string, best map[string]sighting) error {
	args := []string{"grep", "--no-color", "--no-line-number", "--no-column", "--full-name", "-I", "-z", "-w", "-F"}
	for _, name := range names {
		args = append(args, "-e", name)
	}
	out, err := t.Upstream.Run(ctx, slices.Concat(args, []string{base, "--"}, scope)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return err
	}
	for match := range strings.Lines(out) {
		file, line, _ := strings.Cut(strings.TrimPrefix(match, base+":"), "\x00")
		if language := lang.Of(file); language.IsCode() && !strings.HasPrefix(text.Trim(line), "* ") {
			Names(language, line, func(name string, _ int, declared bool) {
				certainty := uses
				if stem, _, _ := strings.Cut(path.Base(file), "."); strings.EqualFold(stem, name) {
					certainty = isNamedAfter
				} else if declared {
					certainty = declares
				}
				if certainty > best[name].certainty && slices.Contains(names, name) {
					best[name] = sighting{file, certainty}
				}
			})
		}
	}
	return nil
}

// introduce follows the lines that hold each name back to a commit before which
// the file did not have it.
func (t *Tracer) introduce(ctx context.Context, file version, names []string, found func(name, hash string) error) error {
	lines, err := file.lines(t.Upstream)
	if err != nil {
		return err
	}
	firsts := map[string]int{}
	for _, name := range names {
		firsts[name] = slices.IndexFunc(lines, func(line string) bool { return text.HasWord(line, name) })
	}
	authors, err := t.blame(ctx, file, slices.Collect(maps.Values(firsts)))
	for _, author := range authors {
		var before, older []string
		if author.previous != (version{}) {
			if before, err = author.previous.lines(t.Upstream); err != nil {
				return err
			}
		}
		for _, name := range names {
			if _, wrote := author.written[firsts[name]]; wrote && text.HasWord(strings.Join(before, ""), name) {
				older = append(older, name)
			} else if wrote {
				err = errors.Join(err, found(name, author.commit))
			}
		}
		if err == nil && older != nil {
			err = t.introduce(ctx, author.previous, older, found)
		}
		if err != nil {
			return err
		}
	}
	return err
}
