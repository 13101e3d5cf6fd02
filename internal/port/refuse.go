package port

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/merge"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// RulesDir is where a project keeps its own rule files.
const RulesDir = ".backport"

const symlink = patch.Symlink

// refuse settles an entry that is not to be ported at all, and reports whether
// it did.
func (p *porter) refuse(e *entry) bool {
	at := p.newPlace(e.Path(), false)
	if e.OldMode == patch.Submodule || e.NewMode == patch.Submodule {
		p.record(e, at, 0, Rejected, "it changes a submodule's commit, which has to be chosen by hand")
		return true
	}
	for _, name := range []string{e.OldPath, e.NewPath} {
		if reason := p.barred(path.Join(p.Prefix, name)); name != "" && reason != "" {
			p.recordAll(e, place{path: path.Join(p.Prefix, e.Path())}, Rejected, reason)
			return true
		}
	}
	if drop := p.Rules.DropFor(at.path, rules.Always); drop != nil {
		p.dropAll(e, at, drop, "never ported")
		return true
	}
	return false
}

// barred returns why no patch may touch name, or "".
func (p *porter) barred(name string) string {
	if err := tree.CheckPath(name); err != nil {
		return err.Error()
	}
	if first, _, _ := strings.Cut(name, "/"); strings.EqualFold(first, RulesDir) {
		return "a patch may not change the rules in " + RulesDir
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		switch p.files.stat(dir) {
		case tree.Directory:
			return ""
		case tree.Link:
			if !p.deletes(dir) {
				return fmt.Sprintf("%s is a symbolic link, and nothing is written through one", dir)
			}
		case tree.Submodule:
			return fmt.Sprintf("%s is a submodule; run the command inside it", dir)
		}
	}
	return ""
}

// deletes reports whether the patch deletes name, or renames it away.
func (p *porter) deletes(name string) bool {
	return slices.ContainsFunc(p.entries, func(e *entry) bool {
		return (e.Op == patch.Delete || e.Op == patch.Rename) && path.Join(p.Prefix, e.OldPath) == name
	})
}

// obstacle returns why a file cannot be created at name, or "".
func (p *porter) obstacle(name string) string {
	if reason := p.barred(name); reason != "" {
		return reason
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if kind := p.files.stat(dir); kind == tree.Directory {
			break
		} else if kind != tree.Absent {
			return dir + " is not a directory"
		}
	}
	emptied := func(e *entry) bool {
		return e.Op != patch.Modify && strings.HasPrefix(path.Join(p.Prefix, e.OldPath), name+"/")
	}
	if kind := p.files.stat(name); kind == tree.Submodule ||
		kind == tree.Directory && (len(p.files.List(name)) > 0 || !slices.ContainsFunc(p.entries, emptied)) {
		return name + " is a directory"
	}
	return ""
}

// dropAll drops a whole entry by a rule.
func (p *porter) dropAll(e *entry, at place, drop *rules.Drop, cause string) {
	for i, result := range p.recordAll(e, at, Dropped, "") {
		p.drop(result, drop, cause)
		if i > 0 {
			result.Warnings = nil // one look serves the file
		}
	}
}

// drop turns a result into a dropped one. Leaving out source code, or a part
// of a test that the target has, always asks for a look.
func (p *porter) drop(result *Result, drop *rules.Drop, cause string) {
	result.Outcome, result.Rule, result.Reason = Dropped, drop.Name, cause
	if drop.Why != "" {
		result.Reason += ": " + drop.Why
	}
	if result.Conflict != nil && !p.Rules.IsList(result.Path) || !p.isTestOrList(result) {
		result.Warnings = append(result.Warnings, Note{
			Kind: KindDrop, Rule: drop.Name, Line: result.Line, Text: "this code is left out; check that the fix is whole without it",
		})
	}
}

// doubtDrops takes back the drops of source code that leave nothing of the fix
// but its trimmings. The target may well have that code in another form.
func (p *porter) doubtDrops() {
	carries := func(r *Result, tests bool) bool {
		onlyYears := len(r.Notes) > 0 && !slices.ContainsFunc(r.Notes, func(n Note) bool { return n.Kind != merge.KindCopyright })
		return r.Outcome != Dropped && r.Outcome != Rejected && !onlyYears && (tests || !p.isTestOrList(r))
	}
	for _, r := range p.results {
		isAbsent := func(drop *rules.Drop) bool { return drop.Name == r.Rule && drop.When != rules.Always }
		if r.Outcome == Dropped && slices.ContainsFunc(p.Rules.Drops, isAbsent) && !p.Rules.IsList(r.Path) &&
			!slices.ContainsFunc(p.results, func(other *Result) bool { return carries(other, p.isTestOrList(r)) }) {
			r.Outcome, r.Rule, r.Warnings = Rejected, "", nil
		}
	}
}

func (p *porter) isTestOrList(r *Result) bool {
	return p.Rules.IsList(r.Path) || p.Rules.IsTest(r.Path) || p.Rules.IsTest(r.Source)
}

// absent settles an entry whose file the target lacks.
func (p *porter) absent(e *entry) {
	at := p.newPlace(e.Path(), true)
	at.doubt = ""
	cause := p.targetName() + " has no such file"
	if drop := p.Rules.DropFor(at.path, rules.FileAbsent); drop != nil && e.doubt == "" {
		p.dropAll(e, at, drop, cause)
		return
	}
	if e.doubt != "" {
		cause = e.doubt
	}
	p.recordAll(e, at, Rejected, cause)
}

// alreadyApplied settles a result that changes nothing, unless the user has
// disabled the rule that allows it.
func (p *porter) alreadyApplied(result *Result) {
	if p.Rules.DropFor(result.Path, rules.AlreadyApplied) == nil {
		result.Outcome, result.Reason = Rejected, result.Reason+", and no rule allows skipping it"
	}
}
