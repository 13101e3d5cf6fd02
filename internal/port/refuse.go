package port

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// RulesDir is where a project keeps its own rule files.
const RulesDir = ".backport"

const symlink = patch.Symlink

// refuse settles an entry that is no file or is not to be ported at all, and reports whether
// it did.
func (p *porter) refuse(e *entry) bool {
	at := p.likeliest(p.options(e.Path()))[0] // no sibling has been located yet
	if e.OldMode == patch.Submodule || e.NewMode == patch.Submodule {
		p.bump(e, at)
		return true
	}
	for _, name := range []string{e.OldPath, e.NewPath} {
		if reason := p.barred(name); name != "" && reason != "" {
			p.recordAll(e, place{path: e.Path()}, Rejected, reason)
			return true
		}
	}
	if drop := p.Rules.DropFor(at.path, rules.Always); drop != nil {
		p.dropAll(p.recordAll(e, at, Dropped, "never ported"), drop)
		return true
	}
	return false
}

// barred returns why no patch may touch name, or "".
func (p *porter) barred(name string) string {
	if err := tree.CheckPath(name); err != nil {
		return err.Error()
	}
	if isRulesPath(name) {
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

func isRulesPath(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return strings.EqualFold(first, RulesDir)
}

// deletes reports whether the patch deletes name, or renames it away.
func (p *porter) deletes(name string) bool {
	return slices.ContainsFunc(p.entries, func(e *entry) bool {
		return (e.Op == patch.Delete || e.Op == patch.Rename) && e.OldPath == name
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
		return e.Op != patch.Modify && strings.HasPrefix(e.OldPath, name+"/")
	}
	if kind := p.files.stat(name); kind == tree.Submodule ||
		kind == tree.Directory && (len(p.files.List(name)) > 0 || !slices.ContainsFunc(p.entries, emptied)) {
		return name + " is a directory"
	}
	return ""
}
