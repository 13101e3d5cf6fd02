package port

import (
	"cmp"
	"slices"

	"backport/internal/lang"
	"backport/internal/tree"
	"backport/patch"
)

// A porter makes one attempt to port one patch of a series.
type porter struct {
	Request
	*fix
	files   *stage
	entries []*entry
	drafts  map[string]*draft
	claimed map[string]bool // the target's files that some entry is known to stand for
	results []*Result
	removed map[string]*Result // by the path of each file that is deleted or renamed
	after   *lang.Program      // of files; nil once they have changed
}

// A fix is what the attempts at one patch share.
type fix struct {
	index    int
	patch    *patch.Patch
	base     *reader // the tree before it
	library  *lang.Library
	before   *lang.Program
	upstream func() *lang.Program
	// withheld gives the reason for each hunk that the audit found to be wrong.
	withheld map[hunkKey]string
}

type hunkKey struct {
	file, hunk int
	path       string
}

func keyOf(r *Result) hunkKey { return hunkKey{r.File, r.Hunk, r.Path} }

// An entry is one file of the patch, and where the target has it.
type entry struct {
	*patch.File
	index   int
	places  []place    // of the existing file; several if a rule sends it to many
	doubt   string     // why there are none, if it is not simply absent
	earlier []Result   // the changes that an earlier port made for it
	origin  *tree.File // what a rename or copy starts from
}

// earlierAt returns the change that an earlier port made for a hunk, or for 0
// the whole file, at a place.
func (e *entry) earlierAt(at place, hunk int) *Result {
	if i := slices.IndexFunc(e.earlier, func(r Result) bool { return r.Hunk == hunk && r.Path == at.path }); i >= 0 {
		return &e.earlier[i]
	}
	return nil
}

// portFix takes one patch through the pipeline. If the audit finds some hunks
// wrong, the patch is ported afresh without them; each round withholds more.
func portFix(request Request, index int, base tree.Tree) *porter {
	f := &fix{index: index, patch: request.Patches[index], base: newReader(base), library: cmp.Or(request.Library, &lang.Library{}), withheld: map[hunkKey]string{}}
	for _, result := range request.Withhold {
		if result.Fix == index {
			f.withheld[keyOf(&result)] = "it is left to a person"
		}
	}
	for {
		p := &porter{Request: request, fix: f, files: newStage(f.base), drafts: map[string]*draft{}, claimed: map[string]bool{}, removed: map[string]*Result{}}
		p.openPrograms()
		p.stageEntries()
		if p.Brief && slices.ContainsFunc(p.results, func(r *Result) bool { return r.Outcome == Rejected }) {
			return p
		}
		if !p.Verbatim {
			p.adapt()
			p.repair(p.edited(), nil)
			p.followExports()
		}
		if withheld := p.audit(); !withheld {
			p.warn()
			p.mark()
			slices.SortStableFunc(p.results, func(a, b *Result) int { return a.File - b.File })
			return p
		}
	}
}

// stageEntries locates and merges. Files go before others come, so that a patch
// may reuse a name.
func (p *porter) stageEntries() {
	for i, file := range p.patch.Files {
		p.entries = append(p.entries, &entry{File: file, index: i})
	}
	for _, result := range p.Earlier {
		if result.Fix == p.index && result.changes() && result.File < len(p.entries) {
			e := p.entries[result.File]
			e.earlier = append(e.earlier, result)
		}
	}
	pending := slices.DeleteFunc(slices.Clone(p.entries), p.refuse)
	p.locate(pending)
	pending = slices.DeleteFunc(pending, p.refuseNoBreakSpaces)
	defer p.restoreTabs(pending)()
	for _, step := range []struct {
		ops []patch.Op
		run func(*entry)
	}{
		{[]patch.Op{patch.Rename, patch.Copy}, p.lift},
		{[]patch.Op{patch.Delete}, p.delete},
		{[]patch.Op{patch.Rename}, p.vacate},
		{[]patch.Op{patch.Rename, patch.Copy}, p.move},
		{[]patch.Op{patch.Add}, p.add},
		{[]patch.Op{patch.Modify}, p.modify},
	} {
		for _, e := range pending {
			if slices.Contains(step.ops, e.Op) {
				step.run(e)
			}
		}
	}
	for _, e := range pending {
		if e.Op == patch.Modify && len(e.places) == 0 && !p.intoSection(e) {
			p.absent(e)
		}
	}
}
