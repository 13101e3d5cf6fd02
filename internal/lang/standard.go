package lang

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// firstWithVar is the Java release that brought "var".
const firstWithVar = 10

// LacksVar reports whether a file is Java for a release without "var". The
// release is 0 if only the tree's build files can tell.
func (p *Program) LacksVar(f *File, release int) bool {
	if f.Profile != Java {
		return false
	}
	if release == 0 {
		release = JavaRelease(p, f)
	}
	return 0 < release && release < firstWithVar
}

// InferredType returns the type of a Java "var", if it is the plain declared type
// of the method or variable that gives its value; or "".
func (p *Program) InferredType(d *Decl) string {
	if d.value == nil {
		return ""
	}
	code := d.File.CodeIn(d.Lines)
	at := slices.IndexFunc(code, func(t Token) bool { return t.Start == d.At })
	end := slices.IndexFunc(code, func(t Token) bool { return t.Start > d.At && t.Text == ";" })
	if at < 0 || end < at+3 || code[at+1].Text != "=" || !isChain(code[at+2:end]) {
		return ""
	}
	b := p.Resolve(d.File, d.value)
	if !b.isKnown() || slices.ContainsFunc(b.Decls, func(other *Decl) bool { return other.Type != b.Decls[0].Type }) {
		return ""
	}
	source := b.Decls[0]
	if source.File == nil || source.Type == "" || !strings.Contains(text.Brief(source.File.Lines[source.Line]), source.Type+" "+source.Name) {
		return "" // it has type arguments, or is an array
	}
	if typ := p.typeNamed(source.File, source.At, source, source.Type); !javaTypeWords[source.Type] && (typ.State < Outside || typ.IsLocal()) {
		return "" // it is a type parameter
	}
	return source.Type
}

// isChain reports whether an expression is only names and calls, joined by dots.
func isChain(code []Token) bool {
	depth := 0
	for _, token := range code {
		if depth == 0 && token.Kind != Word && token.Text != "." && token.Text != "(" || depth < 0 {
			return false
		}
		depth += nesting(token.Text)
	}
	return code[0].Text != "(" && code[0].Text != "new"
}

// AfterStatement reports whether a local variable of C is declared in a loop's
// header or after a statement of its block, which C89 forbids. If so it returns
// the line after the block's leading declarations.
func (d *Decl) AfterStatement() (top int, late bool) {
	f, o := d.File, d.File.Outline()
	block := o.ScopeAt(d.Lines.Start)
	if !d.local || d.Kind != Variable || block == nil || block.Kind == Class || d.Unique == "" {
		return 0, false
	}
	top = block.Body
	for _, other := range o.Decls {
		if other.Line < top || !other.local || other.Kind == Entry || other.Kind == Label || o.ScopeAt(other.Lines.Start) != block {
			continue
		}
		for line := top; line < other.Lines.Start; line++ {
			if code := f.CodeIn(text.One(line)); len(code) > 0 && code[0].Text != "#" {
				return top, true
			}
		}
		if code := f.CodeIn(text.One(other.Lines.Start)); len(code) > 0 && code[0].Text == "for" {
			return top, true
		}
		if top = other.Lines.End; d.Line < top {
			break
		}
	}
	return top, false
}
