package refresh

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// A lineage tells from upstream's repository whether a tree has some commits. The
// tree need have no history of its own: its files are looked up by their content.
type lineage struct {
	tree     tree.Lenient
	position map[string]int   // of each commit, on any branch; a child's is less than its parents'
	parents  [][]string       // by position
	births   map[string][]int // the commits that gave each path the content which the tree has
	undoers  *history.Index   // the commits asked about, and those that may take one back
}

// trace reads upstream's history from the oldest of some commits on.
func trace(ctx context.Context, repo *git.Repo, files tree.Tree, commits []*patch.Patch) (*lineage, error) {
	oldest := slices.MinFunc(commits, func(a, b *patch.Patch) int { return a.Date.Compare(b.Date) })
	since := []string{"--branches", "--remotes", "--tags", fmt.Sprint("--max-age=", oldest.Date.Unix()-1)}
	l := &lineage{tree: tree.Lenient{Tree: files}, position: map[string]int{}, births: map[string][]int{}}
	isOwn, dirs := map[string]func(id string) bool{}, map[string]bool{} // git is slow with many paths
	for _, f := range filesOf(commits) {
		if name := f.Path(); l.tree.Exists(name) && !strings.Contains(name, "\n") {
			isOwn[name], dirs[":(top,literal)"+cmp.Or(strings.TrimSuffix(name, path.Base(name)), name)+"\n"] = patch.IsBlobOf(l.tree.Content(name)), true
		}
	}
	var graph, undoers, changes string
	group, ctx := errgroup.WithContext(ctx)
	run := func(out *string, input string, args ...string) {
		group.Go(func() error {
			command := repo.Command(ctx, slices.Concat(args, since)...)
			command.Stdin = strings.NewReader(input)
			data, err := command.Output()
			if *out = string(data); err != nil {
				return fmt.Errorf("git %s in %s: %w", args[0], repo.Dir(), err)
			}
			return nil
		})
	}
	run(&graph, "", "rev-list", "--topo-order", "--parents")
	run(&undoers, "", "rev-list", "-i", "-E", "--grep=revert|undo|back(s|ed)?[ -]?out")
	run(&changes, "--\n"+text.Join(slices.Sorted(maps.Keys(dirs))), "log", "--stdin", "--format=%H", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-follow", "--no-show-signature", "--root")
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for line := range strings.Lines(graph) {
		hashes := strings.Fields(line)
		l.position[hashes[0]], l.parents = len(l.parents), append(l.parents, hashes[1:])
	}
	l.findBirths(changes, isOwn)
	hashes := strings.Fields(undoers)
	for _, c := range commits {
		hashes = append(hashes, c.Commit)
	}
	return l, l.indexUndoers(repo, hashes)
}

// findBirths reads the output of git log -z --raw.
func (l *lineage) findBirths(log string, isOwn map[string]func(id string) bool) {
	var commit, id string
	for item := range strings.SplitSeq(log, "\x00") {
		switch fields := strings.Fields(item); {
		case id != "":
			if at, known := l.position[commit]; known && isOwn[item] != nil && isOwn[item](id) {
				l.births[item] = append(l.births[item], at)
			}
			id = ""
		case len(fields) == 1:
			commit = fields[0]
		case len(fields) > 3:
			id = fields[3]
		}
	}
}

func (l *lineage) indexUndoers(repo *git.Repo, hashes []string) error {
	slices.SortFunc(hashes, func(a, b string) int { return l.position[a] - l.position[b] })
	var commits []history.Commit
	for _, hash := range slices.Compact(hashes) {
		c, err := history.Read(repo, hash)
		if err != nil {
			return err
		}
		commits = append(commits, c)
	}
	l.undoers = history.NewIndex(commits)
	return nil
}

// descendants returns, by position, whether each commit is or follows one.
func (l *lineage) descendants(hash string) []bool {
	follows := make([]bool, len(l.parents))
	start, known := l.position[hash]
	for i := start; known && i >= 0; i-- {
		follows[i] = i == start || slices.ContainsFunc(l.parents[i], func(parent string) bool {
			at, known := l.position[parent]
			return known && follows[at]
		})
	}
	return follows
}

// A state is what a tree's files say of a commit. A later one outweighs an earlier.
type state int

const (
	untold state = iota // upstream never had them as they are
	had
	lacked
)

// state reports whether the tree has a commit, and no revert of it. It has if one of
// the commit's files is as upstream had it only afterwards, and none as only without it.
func (l *lineage) state(c *patch.Patch) (all state) {
	if _, known := l.position[c.Commit]; !known {
		return untold // it is on no branch, as a pull request's may be
	}
	revert, _ := l.undoers.Undoing(history.CommitOf(c))
	follows, isUndone := l.descendants(c.Commit), l.descendants(revert.Hash)
	for _, f := range c.Files {
		births := l.births[f.Path()]
		after := len(slices.DeleteFunc(slices.Clone(births), func(at int) bool { return !follows[at] || isUndone[at] }))
		switch {
		case f.Op == patch.Modify && f.Hunks != nil && f.IsOld(l.tree.Content(f.Path())):
			if after == 0 {
				return lacked
			}
		case len(births) > 0 && after == 0:
			return lacked
		case len(births) > 0 && after == len(births):
			all = had
		}
	}
	return all
}
