package refresh

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"backport/internal/lang"
	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/ship"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
)

// A Resolution is a person's work on the patch at which a refresh stopped.
type Resolution struct {
	Index  int
	Digest string    // of the files up to and including that patch, at the stop
	Tree   tree.Tree // as the person left it
	Paths  []string  // the files that may differ from the tree with no patch applied
}

// ErrStackChanged means that a Resolution is of another stack.
var ErrStackChanged = errors.New("the series or its patches have changed since the refresh stopped, up to the patch that it stopped at")

// settle makes the person's work the new text of a patch, given the tree before it.
func (r Request) settle(p *Patch, before tree.Tree) error {
	var changes []tree.Change
	for _, path := range r.Resolution.Paths {
		old, oldErr := before.Read(path)
		now, err := r.Resolution.Tree.Read(path)
		if err = errors.Join(oldErr, err); err != nil {
			return err
		}
		changes = append(changes, tree.Change{Path: path, Before: old, After: now})
	}
	data, err := ship.Patches(p.Patches[:1], &port.Plan{Changes: ship.Then(changes, nil)})
	r.Settled[Digest(p.File)] = data
	return err
}

// Unlaid returns the changes that take a stopped refresh's patches out of a tree,
// and the files among them that were edited since it stopped.
func Unlaid(stop *record.Stop, files tree.Tree) (changes []tree.Change, edited []string, err error) {
	for _, base := range stop.Base {
		now, err := files.Read(base.Path)
		if err != nil {
			return nil, nil, err
		}
		if !tree.Same(now, base.File()) && record.Digest(now) != stop.Left[base.Path] {
			edited = append(edited, base.Path)
		}
		changes = append(changes, tree.Change{Path: base.Path, Before: now, After: base.File()})
	}
	return changes, edited, nil
}

// Stopped returns a stop with the state of a tree in which some changes are made.
// It also keeps the files that a plan leaves to a person without changing them.
func Stopped(stop record.Stop, base tree.Tree, laid []tree.Change, plan *port.Plan) *record.Stop {
	changes := map[string]tree.Change{}
	for _, r := range plan.Results {
		if file, err := base.Read(r.Path); err == nil && tree.CheckPath(r.Path) == nil {
			changes[r.Path] = tree.Change{Path: r.Path, Before: file, After: file}
		}
	}
	for _, c := range laid {
		changes[c.Path] = c
	}
	stop.Base, stop.Left = nil, map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		stop.Base, stop.Left[path] = append(stop.Base, record.SnapshotOf(path, changes[path].Before)), record.Digest(changes[path].After)
	}
	return &stop
}

// namedFiles is how many files a message lists.
const namedFiles = 5

// Strays words a look at the source files below a directory that were written
// since a time and are not known, or returns "". Their old content is gone, so no
// patch can be made of them.
func Strays(dir string, since time.Time, isKnown func(path string) bool) string {
	var strays []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir // what cannot be read was not edited
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && lang.Of(path) != lang.Unknown && !patch.IsBackup(path) && !isKnown(path):
			if info, _ := entry.Info(); info != nil && info.ModTime().After(since) {
				strays = append(strays, path)
			}
		}
		return nil
	})
	if strays == nil {
		return ""
	}
	return fmt.Sprintf("the new patch lacks what was written to %s since the stop; if that belongs to it, add it to the patch file", text.FirstFew(strays, namedFiles))
}
