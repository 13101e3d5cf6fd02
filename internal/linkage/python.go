package linkage

import (
	"fmt"
	"path"
	"strings"

	"backport/internal/text"
)

// modules checks each added import from one of the tree's own packages.
func (l Linker) modules(f File) (problems []Problem) {
	for line, imported := range f.addedImports {
		module, names, _ := strings.Cut(imported, " import ")
		module, _, _ = strings.Cut(strings.ReplaceAll(module, ",", " "), " ")
		base, own := l.modulePath(f.Path, module)
		if !own {
			continue
		}
		source := l.Tree.Content(base+".py") + l.Tree.Content(base+"/__init__.py")
		if source == "" {
			if !l.isModule(base) && l.poll(f.Path, [][]string{{module + " ", module + "\n"}}) < 0 {
				problems = append(problems, Problem{line, "the target has no module " + module})
			}
			continue
		}
		for name := range strings.SplitSeq(names, ",") {
			name, _, _ = strings.Cut(strings.TrimSpace(name), " ")
			dynamic := strings.Contains(source, "import *") || strings.Contains(source, "\ndef __getattr__")
			if name != "" && name != "*" && !dynamic && !text.HasWord(source, name) && !l.isModule(path.Join(base, name)) {
				problems = append(problems, Problem{line, fmt.Sprintf("the target's %s has no %s", module, name)})
			}
		}
	}
	return problems
}

func (l Linker) isModule(base string) bool {
	return l.Tree.Exists(base) || l.Tree.Exists(base+".py") || l.Tree.Exists(base+".pyx") || l.Tree.Exists(base+".pyi")
}

// modulePath returns a module's path without its extension, if it is in a
// package of the tree.
func (l Linker) modulePath(file, module string) (base string, own bool) {
	absolute := strings.TrimLeft(module, ".")
	relative := strings.ReplaceAll(absolute, ".", "/")
	if dots := len(module) - len(absolute); dots > 0 {
		return path.Join(path.Dir(file), strings.Repeat("../", dots-1), relative), true
	}
	top, _, _ := strings.Cut(absolute, ".")
	for dir := range ancestors(path.Dir(file)) {
		for _, root := range []string{dir, path.Join(dir, "src")} {
			if !l.Tree.Exists(path.Join(root, "__init__.py")) && l.Tree.Exists(path.Join(root, top, "__init__.py")) {
				return path.Join(root, relative), true
			}
		}
	}
	return "", false
}
