package port

import (
	"fmt"

	"backport/internal/tree"
	"backport/patch"
)

// bump moves a submodule to upstream's new commit, as git does: only from the
// commit that upstream had.
func (p *porter) bump(e *entry, at place) {
	var from, to string
	if e.Op == patch.Modify && e.OldMode == e.NewMode && len(e.Hunks) == 1 {
		from, to = tree.CommitIn(e.Hunks[0].Old()), tree.CommitIn(e.Hunks[0].New())
	}
	own := p.files.read(at.path)
	switch {
	case from == "" || to == "":
		p.record(e, at, 0, Rejected, "it adds, moves or removes a submodule, which has to be done with git submodule")
	case own == nil || own.Mode != patch.Submodule:
		p.record(e, at, 0, Rejected, p.targetName()+" has no such submodule")
	case own.Commit() == to:
		p.alreadyApplied(p.record(e, at, 0, AlreadyApplied, "the submodule is at the new commit already"))
	case own.Commit() != from:
		p.record(e, at, 0, Rejected, fmt.Sprintf("both sides moved the submodule: upstream from %.12s to %.12s, and the target to %.12s", from, to, own.Commit()))
	default:
		p.record(e, at, 0, Applied, fmt.Sprintf("the submodule moves to %.12s", to))
		p.files.write(at.path, tree.SubmoduleAt(to))
	}
}
