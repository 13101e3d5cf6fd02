package lang

import (
	"strings"

	"backport/internal/text"
)

// A parser outlines C, C++ and Java, whose statements, declarations and
// expressions are alike enough for that. It skips what it does not understand.
type parser struct {
	cursor
	modifiers wordSet // words that may lead a declaration and are not its type
	types     wordSet // the built-in types
	depth     int
	refs      []Ref // see keep
	// headers says that declarations in the file serve others, as a C header's do.
	headers bool
}

// A frame is where a statement stands.
type frame struct {
	in     *Decl     // the innermost type or function
	reach  text.Span // the bytes of the block
	local  bool      // statements run here, and declarations end with the block
	choice int       // the offset of the enclosing switch
}

func (p *parser) isC() bool { return p.file.Preprocessed }

func (f frame) isTypeBody() bool { return f.in != nil && f.in.Kind == Type && !f.local }

// inner returns the frame of the tokens from first to last, as a block.
func (p *parser) inner(f frame, first, last int) frame {
	f.reach, f.local = text.Span{Start: p.offset(first), End: p.offset(last) + 1}, true
	return f
}

// statements reads the tokens from i to end.
func (p *parser) statements(i, end int, f frame) {
	for end = min(end, len(p.tokens)); i < end; {
		i = max(p.statement(i, end, f), i+1)
	}
}

// block reads the braces at opener, whose header starts at head, and returns
// the index after them.
func (p *parser) block(head, opener int, f frame) int {
	after := p.skip(opener)
	p.scope(Block, "", head, opener, after-1)
	p.statements(opener+1, after-1, p.inner(f, opener, after-1))
	return after
}

// statement reads one statement or declaration, and returns the index after it.
func (p *parser) statement(i, end int, f frame) int {
	if p.depth++; p.depth > maxDepth {
		p.depth--
		return p.skip(i)
	}
	defer func() { p.depth-- }()
	switch word := p.text(i); word {
	case ";", "}", ")":
		return i + 1
	case "{":
		return p.block(i, i, f)
	case "if", "for", "while", "switch", "do", "try", "__try":
		return p.control(i, end, f)
	case "else", "catch", "finally":
		p.flaw(p.line(i), p.line(i), "this "+word+" has nothing to belong to")
		return p.clause(i, end, f)
	case "synchronized":
		if p.text(i+1) == "(" {
			return p.clause(i, end, f)
		}
	case "case", "default":
		if f.local {
			return p.caseLabel(i, end, f)
		}
	case "goto":
		p.refer(&Ref{Name: p.text(i + 1), Kind: Jump, At: p.offset(i + 1), Line: p.line(i + 1), In: f.in, Args: NoCall})
		return i + 2
	case "break", "continue", "friend":
		return p.find(i, end, ";", "{") + 1
	}
	if p.text(i+1) == ":" && p.tokens[i].Kind == Word {
		if f.local && f.in != nil && p.isC() {
			p.declare(&Decl{Name: p.text(i), Kind: Label, At: p.offset(i), Line: p.line(i), Parent: f.in, local: true, Unique: uniqueIn(f.in.At, p.text(i)+":")})
		}
		return i + 2
	}
	if p.isC() && f.isTypeBody() && p.isName(i) && among(p.text(i+1), "public protected private") {
		return i + 1 // a macro that stands for members
	}
	if next, ok := p.heading(i, end, f); ok {
		return next
	}
	if next, ok := p.declaration(i, end, f, false); ok {
		return next
	}
	if p.isC() && p.isName(i) && p.text(i+1) == "(" {
		if next, ok := p.macroStatement(i, end, f); ok {
			return next
		}
	}
	last := p.find(i, end, ";")
	p.expression(i, last, f)
	return last + 1
}

// control reads a statement that a keyword opens, with all its clauses.
func (p *parser) control(first, end int, f frame) int {
	keyword, i := p.text(first), p.clause(first, end, f)
	switch keyword {
	case "if":
		for i < end && p.text(i) == "else" {
			isLast := p.text(i+1) != "if"
			if i = p.clause(i, end, f); isLast {
				break
			}
		}
	case "do":
		if p.text(i) == "while" {
			return p.clause(i, end, f)
		}
		p.flaw(p.line(first), p.line(i-1), "this do has no while")
	case "try", "__try":
		handled := p.text(first+1) == "("
		for i < end && among(p.text(i), "catch finally __except __finally") {
			i, handled = p.clause(i, end, f), true
		}
		if !handled {
			p.flaw(p.line(first), p.line(i-1), "this try has no catch or finally")
		}
	}
	return i
}

// clause reads a keyword, its condition if it has one, and its body.
func (p *parser) clause(head, end int, f frame) int {
	i := head + 1
	if p.text(head) == "else" && p.text(i) == "if" {
		i++
	}
	keyword, first := p.text(i-1), len(p.Decls)
	var own []*Decl
	if p.text(i) == "(" && p.opens(i) && keyword != "else" && keyword != "do" {
		after := p.skip(i)
		p.condition(keyword, i+1, after-1, p.inner(f, i, after-1))
		own, i = p.Decls[first:], after
		if keyword == "switch" {
			f.choice = p.offset(head)
		}
	}
	if p.text(i) == "{" {
		i = p.block(head, i, f)
	} else if i < end {
		f.local = true
		i = p.statement(i, end, f)
	}
	for _, d := range own { // what the condition declares reaches through the body
		if d.local && d.Parent == f.in && d.reach.End <= p.offset(i) {
			d.reach.End = p.offset(i-1) + 1
		}
	}
	return i
}

func (p *parser) condition(keyword string, i, end int, f frame) {
	if keyword == "catch" {
		if last := end - 1; last > i && p.isName(last) {
			p.expression(i, last, f)
			d := p.variable(last, f)
			if last == i+1 {
				d.Type = p.text(i)
			}
		}
		return
	}
	for first := true; i < end; first = false {
		last := p.find(i, end, ";")
		mayDeclare := keyword == "try" || keyword == "for" && first || p.isC() && p.find(i, last, "=") < last
		if !mayDeclare {
			p.expression(i, last, f)
		} else if _, ok := p.declaration(i, last, f, true); !ok {
			p.expression(i, last, f)
		}
		i = last + 1
	}
}

func (p *parser) caseLabel(i, end int, f frame) int {
	last := p.find(i, end, ":", ";")
	if !p.isC() {
		last = p.find(i, last, "->")
	}
	first, label := len(p.Refs), p.source(i, last)
	p.expression(i+1, last, f)
	for _, r := range p.Refs[first:] {
		if !p.isC() && !r.Selected && p.text(i+2) != "." {
			r.Kind = Loose // a constant of the enum that the switch is on
		}
	}
	p.declare(&Decl{Name: label, Kind: Entry, At: p.offset(i), Line: p.line(i), local: true, Unique: uniqueIn(f.choice, label)})
	return last + 1
}

// heading reads what is neither a statement nor a plain declaration.
func (p *parser) heading(i, end int, f frame) (next int, ok bool) {
	switch word := p.text(i); {
	case word == "package" && !p.isC():
		last := p.find(i, end, ";")
		p.Package = strings.Join(Texts(p.tokens[i+1:last]), "")
		return last + 1, true
	case word == "import" && !p.isC():
		return p.javaImport(i, p.find(i, end, ";")), true
	case !p.isC():
	case word == "template" && p.text(i+1) == "<":
		return p.template(i+1, end, f), true
	case word == "namespace", word == "extern" && p.text(i+2) == "{":
		opener := p.find(i, end, "{", ";")
		if word == "namespace" && p.isName(i+1) {
			p.declare(&Decl{Name: p.text(i + 1), Kind: Package, At: p.offset(i + 1), Line: p.line(i + 1), reach: f.reach})
		}
		p.statements(opener+1, p.skip(opener)-1, f)
		return p.skip(opener), true
	case word == "using":
		last := p.find(i, end, ";")
		if name := p.find(i, last, "=") - 1; p.isName(name) {
			p.variable(name, f).Unique = ""
		}
		return last + 1, true
	}
	return 0, false
}

// template reads the parameters at i and the declaration that they are for.
func (p *parser) template(i, end int, f frame) int {
	after, ok := p.angles(i)
	if !ok {
		return i + 1
	}
	next := p.statement(after, end, f)
	p.typeParameters(i, after, text.Span{Start: p.offset(i), End: p.offset(next)}, f)
	return next
}

// macroStatement reads a use of a macro that is not ended by a semicolon.
func (p *parser) macroStatement(i, end int, f frame) (next int, ok bool) {
	after := p.skip(i + 1)
	follows := p.text(after)
	startsLine := after >= end || p.line(after) > p.line(after-1) && (p.tokens[after].Kind == Word || follows == "}" || follows == "~")
	if follows != "{" && !startsLine && (f.local || follows != ";") {
		return 0, false
	}
	p.refer(&Ref{Name: p.text(i), At: p.offset(i), Line: p.line(i), In: f.in, Args: AnyArgs})
	if f.isTypeBody() {
		f.in.open = true
	}
	isIndented := func(k int) bool { return k < end && p.offset(k) > 0 && p.file.Text[p.offset(k)-1] != '\n' }
	if f.in == nil && !isIndented(i) && follows != ";" && (follows == "{" || isIndented(after)) {
		last := after
		for isIndented(last) || last < end && (p.text(last) == "{" || p.text(last+1) == ":") {
			last = p.skip(last)
			if follows == "{" {
				break
			}
		}
		p.macroFunction(i, after, last, f)
		if isShouted(p.text(last)) && p.text(last+1) != "(" {
			last++ // the macro that ends it
		}
		return last, true
	}
	p.macroArguments(i+2, after-1, f)
	if follows == "{" {
		return p.block(i, after, f), true
	}
	return after, true
}

// macroFunction reads a function whose header is a macro's use, as in
// "ENTRY(int, name(int a)) ... END".
func (p *parser) macroFunction(head, body, end int, f frame) {
	d := &Decl{Name: p.source(head, body), Kind: Func, At: p.offset(head), Line: p.line(head), Lines: p.lines(head, end), reach: f.reach, private: true, open: true}
	f.in = p.declare(d)
	f = p.inner(f, head, end)
	if !isShouted(p.text(head)) { // its type is on a line of its own, or left out
		d.Name = p.text(head)
		p.parameters(head+1, f)
	} else if opener := p.find(head+2, body-1, "("); opener < body-1 && p.isName(opener-1) {
		d.Name = p.text(opener - 1)
		if p.text(opener-2) == "::" {
			d.Owner = p.text(opener - 3)
		}
		p.parameters(opener, f)
	}
	p.scope(Function, d.Name, head, body-1, end)
	p.functionBody(body, end, f)
}

func (p *parser) functionBody(i, end int, f frame) {
	if !p.file.skipsBodies {
		p.statements(i, end, f)
	}
}

// macroArguments reads arguments that may be statements or declarations.
func (p *parser) macroArguments(i, end int, f frame) {
	if p.find(i, end, ";") < end {
		p.statements(i, end, f)
		return
	}
	first := len(p.Refs)
	p.expression(i, end, f)
	for _, r := range p.Refs[first:] {
		if !f.local {
			r.Kind = Loose
		}
	}
}
