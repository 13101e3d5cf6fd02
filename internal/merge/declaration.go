package merge

import (
	"slices"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// insertDeclarations places whole new functions, types or cases whose neighbouring
// lines differ, by the declarations around them. Where their order has no
// meaning, any place among those is right and needs no look.
func insertDeclarations(c *clash) *resolution {
	if c.Upstream == nil || !c.Language.ResolvesNames() || len(c.changes) > 1 || c.changes[0].Old.Len() > 0 || c.untouched() && c.site.doubt == "" {
		return nil
	}
	a := c.addition()
	if len(a.declared) == 0 || slices.ContainsFunc(a.declared, func(d *lang.Decl) bool { return len(c.counterparts(a.file, d)) > 0 }) {
		return nil
	}
	n := note.Note{Kind: note.Element, Text: "the context differs, so it is placed among the declarations"}
	n.Look = !c.Language.FreeOrder || a.declared[0].Kind == lang.Entry
	line, ok, sure := c.lineByContext()
	if sure {
		return nil
	}
	added := c.added()
	if !ok || !c.admits(a, line) {
		if line, ok = c.lineByNeighbours(a); !ok {
			return nil
		}
		added = c.spacedAt(line)
	} else if n.Look {
		return nil // the lines say more of the place
	}
	r := c.replace(text.Point(line), added, n)
	r.placed = true
	return r
}

// An addition is upstream's file with one insertion made.
type addition struct {
	file     *lang.File
	lines    text.Span
	declared []*lang.Decl // none unless the lines hold nothing else
}

// maxInsertions bounds the insertions of one file that are placed by declaration,
// as each needs an outline of its own.
const maxInsertions = 20

func (c *clash) addition() addition {
	at, added := c.hunk.OldIndex()+c.changes[0].Old.Start, c.added()
	code := c.hunk.After.CodeIn(c.changes[0].New)
	mayBeWhole := len(code) > 0 && (code[0].Text == "case" || at <= c.Upstream.Len() && c.Upstream.Outline().ScopeAt(at).Enclosing(lang.Function) == nil)
	if !mayBeWhole || at > c.Upstream.Len() || c.Language.Depth(added) != 0 || c.outlined == maxInsertions {
		return addition{}
	}
	c.outlined++
	a := addition{lines: text.Span{Start: at, End: at + len(added)}}
	a.file = lang.Parse(c.target.Path, text.Join(slices.Concat(c.Upstream.Lines[:at], added, c.Upstream.Lines[at:])))
	next := at
	for _, d := range a.file.Outline().Decls {
		switch {
		case !a.lines.Contains(d.Line) || d.Line < next:
		case d.Kind == lang.Entry && code[0].Text == "case" && a.file.EndsCase(a.lines.End):
			a.declared, next = append(a.declared, d), a.lines.End
		case isBlock(d) && d.Lines.End <= a.lines.End && len(a.file.CodeIn(text.Span{Start: next, End: d.Lines.Start})) == 0:
			a.declared, next = append(a.declared, d), d.Lines.End
		}
	}
	if len(a.file.CodeIn(text.Span{Start: next, End: a.lines.End})) > 0 {
		return addition{}
	}
	return a
}

// isBlock reports whether a declaration has a body, which runs only when it is used.
func isBlock(d *lang.Decl) bool {
	return !d.IsLocal() && (d.Kind == lang.Func || d.Kind == lang.Constructor || d.Kind == lang.Type)
}

// counterparts returns the target's declarations that stand for one in f.
func (c *clash) counterparts(f *lang.File, d *lang.Decl) []*lang.Decl {
	return slices.DeleteFunc(slices.Clone(c.target.Outline().Named(d.Name)), func(other *lang.Decl) bool {
		return other.Kind != d.Kind || other.Arity != d.Arity || other.Owner != d.Owner || !sameScopes(f, d.Line, c.target, other.Line)
	})
}

// sameScopes reports whether two lines are in blocks of the same names, under the
// same conditions of compilation.
func sameScopes(a *lang.File, i int, b *lang.File, j int) bool {
	same := func(x, y *lang.Scope) bool {
		for ; x != nil && y != nil && x.Kind == y.Kind && x.Name == y.Name && (x.Name != "" || x.Head == y.Head); x = x.Parent {
			y = y.Parent
		}
		return x == nil && y == nil
	}
	return same(a.Outline().ScopeAt(i), b.Outline().ScopeAt(j)) && same(a.Outline().ArmAt(i), b.Outline().ArmAt(j))
}

// lineByContext returns where the lines around the insertion would put it, and
// whether they leave no doubt.
func (c *clash) lineByContext() (line int, ok, sure bool) {
	switch {
	case c.site == nil:
	case c.untouched():
		return c.at.Start, true, false
	default:
		if r := insertInDrift(c); r != nil && len(r.splices) == 1 {
			return r.splices[0].At.Start, true, c.site.doubt == "" && !slices.ContainsFunc(r.notes, func(n note.Note) bool { return n.Look })
		}
	}
	return 0, false, false
}

// admits reports whether a line of the target is in the addition's scope, and
// parts no declaration from its comment or its start.
func (c *clash) admits(a addition, line int) bool {
	if !sameScopes(a.file, a.lines.Start, c.target, line) || c.target.InComment(line) || c.target.LinkInto(line) != lang.NoLink {
		return false
	}
	if a.declared[0].Kind == lang.Entry {
		return c.target.EndsCase(line)
	}
	return !slices.ContainsFunc(c.target.Outline().Decls, func(d *lang.Decl) bool {
		isSibling := d.Parent == nil && a.declared[0].Parent == nil || d.Parent != nil && a.declared[0].Parent != nil && d.Parent.Name == a.declared[0].Parent.Name
		return isSibling && !d.IsLocal() && (d.Kind == lang.Import && d.Line >= line || d.Line-line < maxHeader && d.WithComment().Start < line && line < d.Lines.End)
	})
}

// maxHeader is the most lines that a declaration's comment and annotations are taken to have.
const maxHeader = 200

// lineByNeighbours returns the place after the nearest declaration above the
// addition that the target has once, or else before the nearest below it. A case
// goes only before another, where it is plain that one ends.
func (c *clash) lineByNeighbours(a addition) (int, bool) {
	first := a.declared[0]
	var above, below []*lang.Decl
	for _, d := range a.file.Outline().Decls {
		switch {
		case a.file.Outline().ScopeAt(d.Line) != a.file.Outline().ScopeAt(first.Line) || a.lines.Contains(d.Line):
		case d.Line > first.Line && (isBlock(d) || d.Kind == lang.Entry):
			below = append(below, d)
		case isBlock(d):
			above = append(above, d)
		}
	}
	slices.Reverse(above)
	for i, d := range append(above, below...) {
		ours := c.counterparts(a.file, d)
		if len(ours) != 1 {
			continue
		}
		line := ours[0].WithComment().Start
		if i < len(above) {
			line = ours[0].Lines.End
		}
		if c.admits(a, line) {
			return line, true
		}
	}
	return 0, false
}

// spacedAt returns the added lines with their blank lines on the side where a
// line of the target needs them.
func (c *clash) spacedAt(line int) []string {
	added := c.added()
	start := slices.IndexFunc(added, func(line string) bool { return !text.IsBlank(line) })
	end := len(added)
	for text.IsBlank(added[end-1]) {
		end--
	}
	blanks := slices.Concat(added[:start], added[end:])
	if line > 0 && !text.IsBlank(c.target.Lines[line-1]) {
		return slices.Concat(blanks, added[start:end])
	}
	return slices.Concat(added[start:end], blanks)
}
