// Package refresh moves a stack of patch files onto a tree. Each patch goes through
// the engine in turn, on the tree as those before it leave it, and its plan says
// what becomes of its file. Nothing is written here.
package refresh

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"backport/internal/git"
	"backport/internal/lang"
	"backport/internal/packed"
	"backport/internal/port"
	"backport/internal/quilt"
	"backport/internal/ship"
	"backport/internal/tree"
	"backport/patch"
)

// A Request is a stack, and all that its refresh depends on.
type Request struct {
	Files []quilt.File
	// Engine has the rules and the tree, with no patch applied. The patches' paths
	// start at its root.
	Engine   port.Request
	Upstream *git.Repo // in which the commits that headers name are looked up; may be nil
	// Settled holds the patches that a person has ported, by the Digest of their files.
	Settled    map[string][]byte
	Resolution *Resolution // may be nil; it is added to Settled
	// Progress, if set, is told how many patches are done.
	Progress func(stage string, done, total int)
}

// A Patch is one file of the stack, and what becomes of it.
type Patch struct {
	quilt.File
	Fate   Fate
	Reason string
	Plan   *port.Plan // its Changes are none if it is Merged
	New    []byte     // the file's new content, or nil if it stays
}

// Digest identifies some patch files by their names and content.
func Digest(files ...quilt.File) string {
	sum := sha256.New()
	for _, file := range files {
		fmt.Fprintf(sum, "%q %d\n%s", file.Name, len(file.Data), file.Data)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// sharingPatches is how many patches in a row share their lexed files. Neighbours
// often need the same ones, but each version of a file would stay in memory.
const sharingPatches = 16

// Run ports each patch. Those after one that needs a person are ported on top of
// as much of it as went in, so their fates are a forecast.
func Run(ctx context.Context, request Request) ([]Patch, error) {
	if r := request.Resolution; r != nil && (r.Index >= len(request.Files) || r.Digest != Digest(request.Files[:r.Index+1]...)) {
		return nil, ErrStackChanged
	}
	named, err := request.readUpstream(ctx)
	if err != nil {
		return nil, err
	}
	patches := make([]Patch, len(request.Files))
	request.Engine.Thorough = true
	if request.Progress != nil {
		defer request.Progress("patches", len(patches), len(patches))
	}
	for i, file := range request.Files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if request.Progress != nil {
			request.Progress("patches", i, len(patches))
		}
		if i%sharingPatches == 0 {
			request.Engine.Library = &lang.Library{}
		}
		p := &patches[i]
		p.File, p.Plan = file, &port.Plan{Results: []port.Result{}}
		if request.Resolution != nil && request.Resolution.Index == i {
			err = request.settle(p, request.Engine.Tree)
		}
		if err == nil {
			err = request.port(p, named)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		request.Engine.Tree = tree.Overlay(request.Engine.Tree, p.Plan.Changes)
	}
	return patches, nil
}

func (r Request) port(p *Patch, named *upstream) (err error) {
	settled, isSettled := r.Settled[Digest(p.File)]
	switch {
	case isSettled && len(settled) == 0:
		p.Fate, p.Reason = Merged, "nothing is left of it, as you resolved it"
		p.Plan.Results = append(p.Plan.Results, port.Result{Path: p.Patches[0].Files[0].Path(), Outcome: port.Dropped, Reason: p.Reason})
		return nil
	case isSettled:
		if p.Patches, err = patch.ReadStripped(p.Name, settled, 1); err != nil {
			return err
		}
		r.Engine.Verbatim = true
	case len(p.Patches) == 0:
		p.Fate, p.Reason = Unchanged, "it is empty"
		return nil
	}
	r.Engine.Patches = p.Patches
	if p.Plan, err = port.Port(r.Engine); err != nil {
		return err
	}
	p.judge(r.Engine.Tree)
	if isSettled && p.Fate != NeedsPerson && p.Fate != Merged {
		p.Fate, p.Reason = Adapted, "as you resolved it"
	} else if named != nil && p.Fate != Unchanged {
		named.consult(p)
	}
	if p.Fate == Refreshed || p.Fate == Adapted {
		if p.New, err = ship.Patches(p.Patches, p.Plan); err == nil {
			p.New, err = packed.Of(p.Data).Pack(p.New)
		}
	}
	return err
}

// FirstStop returns the index of the first patch that needs a person, or -1.
func FirstStop(patches []Patch) int {
	return slices.IndexFunc(patches, func(p Patch) bool { return p.Fate == NeedsPerson })
}

// Laid returns what some patches do to the tree, one after the other.
func Laid(patches []Patch) (changes []tree.Change) {
	for _, p := range patches {
		changes = append(changes, p.Plan.Changes...)
	}
	return ship.Then(changes, nil)
}

// StartsAt reports whether a stack's paths start at a directory of the tree, as
// they do for quilt when it runs there. They do unless more of them are found
// from the root.
func StartsAt(dir string, files []quilt.File, whole tree.Tree) bool {
	lead, fromRoot, fromDir := 0, tree.Lenient{Tree: whole}, tree.Lenient{Tree: tree.Sub(whole, dir)}
	for _, file := range files {
		for _, p := range file.Patches {
			for _, f := range p.Files {
				if f.OldPath == "" || tree.CheckPath(f.OldPath) != nil {
					continue
				}
				if fromDir.Exists(f.OldPath) {
					lead++
				}
				if fromRoot.Exists(f.OldPath) {
					lead--
				}
			}
		}
	}
	return lead >= 0
}
