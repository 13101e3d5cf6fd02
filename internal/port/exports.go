package port

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/repair"
	"backport/internal/text"
	"backport/rules"
)

// followExports keeps the target's lists of exported functions in step with
// those that the port adds and removes.
func (p *porter) followExports() {
	for _, d := range p.edited() {
		for _, rule := range p.Rules.Exports {
			if rule.Covers(d.path) && strings.Contains(d.original+d.text(), rule.Prefix) {
				p.mend(d, p.exportFixes(d, rule))
			}
		}
	}
}

// exportFixes unlists what is gone from the whole tree. It lists a new function
// wherever its nearest elder in the source file is listed.
func (p *porter) exportFixes(d *draft, rule *rules.Exports) (fixes []repair.Fix) {
	functions := func(f *lang.File) []*lang.Decl {
		return slices.DeleteFunc(slices.Clone(f.Outline().Decls), func(d *lang.Decl) bool {
			return d.Kind != lang.Func || !strings.HasPrefix(d.Name, rule.Prefix)
		})
	}
	before, after := p.library.Parse(d.path, d.original), p.fileOf(d)
	isIn := func(f *lang.File) func(*lang.Decl) bool {
		return func(d *lang.Decl) bool { return len(f.Outline().Named(d.Name)) > 0 }
	}
	added := slices.DeleteFunc(functions(after), isIn(before))
	gone := slices.DeleteFunc(functions(before), func(old *lang.Decl) bool {
		return isIn(after)(old) || slices.ContainsFunc(p.program().Mentioning(d.language, old.Name), rule.Covers)
	})
	if len(added)+len(gone) == 0 {
		return nil
	}
	for _, pattern := range rule.Lists {
		for _, name := range p.expand(pattern, false) {
			list := p.program().File(name)
			listed := listedWords(list, rule.Prefix)
			fix := func(line int, what string, at text.Span, lines ...string) {
				n := Note{Kind: note.Link, Rule: rule.Name, Line: line, Text: fmt.Sprintf("%s %s/%s", what, path.Base(path.Dir(name)), path.Base(name))}
				fixes = append(fixes, repair.Fix{Path: name, At: at, Lines: lines, Notes: []Note{n}})
			}
			for _, old := range gone {
				if line, ok := listed[old.Name]; ok {
					fix(min(old.Line, max(after.Len()-1, 0)), old.Name+" is taken out of", text.One(line))
				}
			}
			for _, function := range added {
				elder := nearestDecl(slices.DeleteFunc(functions(after), func(d *lang.Decl) bool { return !isIn(before)(d) }), function)
				if _, isListed := listed[function.Name]; isListed || elder == nil {
					continue
				}
				if line, ok := listed[elder.Name]; ok {
					fix(function.Line, function.Name+" is added to", text.Point(line+1), strings.Replace(list.Lines[line], elder.Name, function.Name, 1))
				}
			}
		}
	}
	return fixes
}

// listedWords returns the line of each word with a prefix that starts a line of its own.
func listedWords(list *lang.File, prefix string) map[string]int {
	listed := map[string]int{}
	for i, line := range list.Lines {
		if words := text.Words(line); len(words) == 1 && strings.HasPrefix(text.Trim(line), prefix) {
			listed[words[0]] = i
		}
	}
	return listed
}

// nearestDecl returns the last of decls before d, or else the first; or nil.
func nearestDecl(decls []*lang.Decl, d *lang.Decl) *lang.Decl {
	if len(decls) == 0 {
		return nil
	}
	next, _ := slices.BinarySearchFunc(decls, d.At, func(other *lang.Decl, at int) int { return other.At - at })
	return decls[max(next-1, 0)]
}
