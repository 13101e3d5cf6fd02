package repair

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/note"
	"backport/internal/text"
)

// A Standard is an old version of its language that a file must keep to.
type Standard struct {
	Java      int  // the release; 0 if no rule says
	C89       bool // declarations come first in their block
	Rule, Why string
}

// spellOutVar gives each added "var" its type, where Java is too old for that. A file
// that has one already is built apart from the rest.
func spellOutVar(j Job) []Fix {
	f := j.File.After
	if !text.HasWord(f.Text, "var") || !j.After.LacksVar(f, j.Standard.Java) || slices.ContainsFunc(j.File.Before.Outline().Decls, isVar) {
		return nil
	}
	var changes []change
	for _, d := range f.Outline().Decls {
		if !isVar(d) || !j.File.IsAdded(d.Line) {
			continue
		}
		if typ := j.After.InferredType(d); typ != "" {
			n := note.Note{Kind: note.Name, Text: "var came in Java 10, so the declared type of its value is written out", Wants: "var " + d.Name, Has: typ + " " + d.Name}
			changes = append(changes, change{text.Span{Start: d.At - len("var "), End: d.At - 1}, d.Line, typ, n})
		}
	}
	return fixesFor(f, j.passing(changes))
}

func isVar(d *lang.Decl) bool { return d.IsLocal() && strings.HasSuffix(d.File.Text[:d.At], "var ") }

// declareFirst moves each added declaration that follows a statement to the top of
// its block, and leaves its value where it was. What cannot be split asks for a look.
func declareFirst(j Job) (fixes []Fix) {
	f := j.File.After
	if !j.Standard.C89 || !f.IsPlainC() {
		return nil
	}
	done := -1
	for _, d := range f.Outline().Decls {
		if d.Line == done || !d.IsLocal() || !j.File.IsAdded(d.Line) && !j.followsAddedLine(d) {
			continue
		}
		top, late := d.AfterStatement()
		if !late || !j.File.IsAdded(d.Line) && wasLate(j.File.Before, d) {
			continue
		}
		done = d.Line
		n := note.Note{Kind: note.Rewrite, Rule: j.Standard.Rule, Line: d.Line, Text: j.Standard.Why, Wants: text.Brief(f.Lines[d.Line]), Required: true}
		declaration, rest, ok := split(d, top)
		if !ok {
			n.Kind, n.Look, n.Text = note.Rule, true, fmt.Sprintf("%s, so %s must be declared at the start of its block", n.Text, d.Name)
			fixes = append(fixes, Fix{At: text.Point(d.Line), Notes: []note.Note{n}})
			continue
		}
		n.Has = text.Brief(declaration) + " … " + text.Brief(rest)
		fixes = append(fixes, Fix{At: text.Point(top), Lines: []string{declaration}, Notes: []note.Note{n}}, Fix{At: text.One(d.Line), Lines: text.Lines(rest), Notes: []note.Note{n}})
	}
	slices.SortStableFunc(fixes, func(a, b Fix) int { return a.At.Start - b.At.Start })
	return fixes
}

// followsAddedLine reports whether the port wrote a line above d in its block.
func (j Job) followsAddedLine(d *lang.Decl) bool {
	block := d.File.Outline().ScopeAt(d.Line)
	return block != nil && slices.ContainsFunc(j.File.Edits(), func(e text.Edit) bool { return e.New.Len() > 0 && block.Body <= e.New.Start && e.New.Start < d.Line })
}

// wasLate reports whether a file had a variable like d after a statement already.
func wasLate(before *lang.File, d *lang.Decl) bool {
	return slices.ContainsFunc(before.Outline().Named(d.Name), func(old *lang.Decl) bool {
		_, late := old.AfterStatement()
		return late
	})
}

// split parts "T name = value;" into the line "T name;" and the start of an
// assignment. It fails unless the move to line top keeps the meaning.
func split(d *lang.Decl, top int) (declaration, rest string, ok bool) {
	f := d.File
	code := f.CodeIn(d.Lines)
	at := slices.IndexFunc(code, func(t lang.Token) bool { return t.Start == d.At })
	if at < 1 || at+1 >= len(code) || d.Line != d.Lines.Start || f.Outline().ArmAt(top) != f.Outline().ArmAt(d.Line) {
		return "", "", false
	}
	isOdd := func(t lang.Token) bool {
		return t.Kind != lang.Word && t.Text != "*" || t.Text == "const" || t.Text == "static" || t.Text == "for"
	}
	isShared := func(other *lang.Decl) bool { return other != d && other.Lines == d.Lines }
	isHidden := func(r *lang.Ref) bool { return r.Name == d.Name && !r.Selected }
	if slices.ContainsFunc(code[:at], isOdd) || slices.ContainsFunc(f.Outline().Decls, isShared) || slices.ContainsFunc(f.Outline().RefsIn(text.Span{Start: top, End: d.Line}), isHidden) {
		return "", "", false
	}
	line := f.Lines[d.Line]
	indent, name := text.Indent(line), len(text.Indent(line))+d.At-code[0].Start
	switch {
	case code[at+1].Text == "=" && at+2 < len(code) && code[at+2].Text != "{":
		return line[:name] + d.Name + ";" + text.Ending(line), indent + line[name:], strings.HasPrefix(line[name:], d.Name)
	case d.Lines.Len() == 1 && !slices.ContainsFunc(code, func(t lang.Token) bool { return t.Text == "=" || t.Text == "(" }):
		isSized := func(t lang.Token) bool { return f.IsName(t) && t.Text != strings.ToUpper(t.Text) }
		return line, "", !slices.ContainsFunc(code[at+1:], isSized)
	}
	return "", "", false
}
