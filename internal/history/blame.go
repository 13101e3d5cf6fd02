package history

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"backport/internal/git"
	"backport/internal/text"
	"backport/internal/tree"
)

// A version is a file as one commit has it.
type version struct{ commit, path string }

// lines returns nothing if the commit has no such file.
func (v version) lines(repo *git.Repo) ([]string, error) {
	files, err := tree.Revision(repo, v.commit)
	if err != nil {
		return nil, err
	}
	file, err := files.Read(v.path)
	if file == nil {
		return nil, err
	}
	return text.Lines(file.Data), nil
}

// An authorship is the lines of a file that one commit wrote.
type authorship struct {
	version
	previous version     // the file before that; zero if the commit made it
	written  map[int]int // for each of the lines, its index in this version
}

// A blamed is what is known so far of who wrote a file's lines.
type blamed struct {
	sync.Mutex
	authors []*authorship
	isWhole bool
}

// blame returns who wrote some lines of a file, given by index, or all if there
// are none. It asks git about each line once, as that walks the history.
func (t *Tracer) blame(ctx context.Context, file version, lines []int) ([]*authorship, error) {
	entry, _ := t.blames.LoadOrStore(file, &blamed{})
	known := entry.(*blamed)
	known.Lock()
	defer known.Unlock()
	unknown := slices.DeleteFunc(slices.Clone(lines), func(line int) bool {
		return slices.ContainsFunc(known.authors, func(a *authorship) bool { return a.wrote(line) })
	})
	if !known.isWhole && (len(lines) == 0 || len(unknown) > 0) {
		more, err := t.runBlame(ctx, file, unknown)
		if err != nil {
			return nil, err
		}
		if known.isWhole = len(lines) == 0; known.isWhole {
			known.authors = nil
		}
		known.authors = append(known.authors, more...)
	}
	return slices.DeleteFunc(slices.Clone(known.authors), func(a *authorship) bool { return len(lines) > 0 && !slices.ContainsFunc(lines, a.wrote) }), nil
}

func (a *authorship) wrote(line int) bool {
	_, wrote := a.written[line]
	return wrote
}

// runBlame follows renames, and heeds no setting that would hide a commit.
func (t *Tracer) runBlame(ctx context.Context, file version, lines []int) ([]*authorship, error) {
	args := []string{"blame", "--incremental", "--encoding=UTF-8", "--no-textconv", "--no-ignore-revs-file"}
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && lines[end] == lines[end-1]+1 {
			end++
		}
		args = append(args, fmt.Sprintf("-L%d,%d", lines[start]+1, lines[end-1]+1))
	}
	args = append(args, file.commit, "--", file.path)
	out, err := t.Upstream.Run(ctx, args...)
	if err != nil {
		return nil, err
	}
	var authors []*authorship
	var entry authorship
	var from, to, count int
	for line := range strings.Lines(out) { // each entry runs from its hash to its file name
		key, value, _ := strings.Cut(text.Chomp(line), " ")
		switch {
		case entry.commit == "":
			entry.commit = key
			if _, err := fmt.Sscan(value, &from, &to, &count); err != nil {
				return nil, fmt.Errorf("git blame in %s printed %q", t.Upstream.Dir(), line)
			}
		case key == "previous":
			commit, path, _ := strings.Cut(value, " ")
			entry.previous = version{commit, unquote(path)}
		case key == "filename":
			entry.path = unquote(value)
			i := slices.IndexFunc(authors, func(a *authorship) bool { return a.version == entry.version })
			if i < 0 {
				i, authors = len(authors), append(authors, &authorship{entry.version, entry.previous, map[int]int{}})
			}
			for k := range count {
				authors[i].written[to-1+k] = from - 1 + k
			}
			entry = authorship{}
		}
	}
	return authors, nil
}

func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}

// literal makes a path a pathspec that means only itself.
func literal(path string) string { return ":(top,literal)" + path }
