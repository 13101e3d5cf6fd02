package lang

import (
	"strings"

	"backport/internal/text"
)

// A pythonParser outlines a file one logical line at a time.
type pythonParser struct {
	cursor
	suites []suite
}

// A suite is the indented body of a compound statement.
type suite struct {
	indent  int    // of its header
	keyword string // that opens it
	scope   *Scope
	in      *Decl   // the innermost def or class
	decls   []*Decl // whose reach ends with it
}

func outlinePython(f *File) *Outline {
	p := &pythonParser{cursor: newCursor(f, &Outline{}, f.Code())}
	p.suites = []suite{{indent: -1}}
	wantsBody, previous, decorated := false, 0, -1
	for i := 0; i < len(p.tokens); {
		end := p.skip(i)
		for end < len(p.tokens) && (p.line(end) == p.line(end-1)+strings.Count(p.text(end-1), "\n") || f.LinkInto(p.line(end)) == Continues) {
			end = p.skip(end)
		}
		end = min(end, len(p.tokens))
		indent := len(text.Indent(f.Lines[p.line(i)]))
		if wantsBody != (indent > previous) && f.Path != "" {
			p.flaw(p.line(max(i-1, 0)), p.line(i), "the indentation does not fit the line before")
		}
		closed := p.closeTo(indent, i)
		if keyword := p.text(i); among(keyword, "else elif except finally") && !among(closed, "if elif for while try except else async") {
			p.flaw(p.line(i), p.line(i), "this "+keyword+" has nothing to belong to")
		} else if closed == "try" && !among(keyword, "except finally") {
			p.flaw(p.line(max(i-1, 0)), p.line(i), "a try has no except or finally")
		}
		if decorated < 0 {
			decorated = i
		}
		if p.statement(decorated, i, end, indent); p.text(i) != "@" {
			decorated = -1
		}
		wantsBody, previous, i = p.text(end-1) == ":", indent, end
	}
	if p.closeTo(0, len(p.tokens)) == "try" || wantsBody {
		p.flaw(p.line(len(p.tokens)-1), f.Len()-1, "the last block is not complete")
	}
	for _, d := range p.suites[0].decls {
		d.reach.End = len(f.Text)
	}
	return p.Outline
}

// closeTo ends the suites that token i is not in. It returns the keyword of the
// one whose header is as deep as the token, if any.
func (p *pythonParser) closeTo(indent, i int) (keyword string) {
	for n := len(p.suites); p.suites[n-1].indent >= indent; n-- {
		s, last := p.suites[n-1], p.line(i-1)+strings.Count(p.text(i-1), "\n")
		for _, d := range s.decls {
			d.reach.End = p.offset(i)
		}
		if s.scope.Lines.End, p.suites = last+1, p.suites[:n-1]; s.scope.Kind != Block {
			s.in.Lines.End = last + 1
		}
		if s.indent == indent {
			keyword = s.keyword
		}
	}
	return keyword
}

func (p *pythonParser) in() *Decl { return p.suites[len(p.suites)-1].in }

// bind declares the name at token i in the innermost def, class or module.
func (p *pythonParser) bind(i int, kind DeclKind) *Decl {
	n := len(p.suites) - 1
	for n > 0 && p.suites[n].scope.Kind == Block {
		n--
	}
	in := p.in()
	d := p.declare(&Decl{Name: p.text(i), Kind: kind, At: p.offset(i), Line: p.line(i), Parent: in, local: in != nil && in.Kind == Func})
	if p.suites[n].decls = append(p.suites[n].decls, d); in != nil {
		d.reach.Start = in.At + 1
	}
	return d
}

// statement reads the tokens from i to end. Its decorators start at first.
func (p *pythonParser) statement(first, i, end, indent int) {
	s := suite{indent: indent, keyword: p.text(i), in: p.in()}
	s.scope = &Scope{Head: p.source(i, end-1), Lines: p.lines(i, i), Body: p.line(end-1) + 1}
	if s.keyword == "async" {
		i++
	}
	keyword := p.text(i)
	if among(keyword, "def class") && i+1 < end {
		p.definition(&s, first, i, end)
		return
	}
	switch keyword {
	case "import", "from":
		p.imports(i, end)
	case "global", "nonlocal":
		for k := i + 1; k < end; k += 2 {
			d := p.declare(&Decl{Name: p.text(k), At: p.offset(k), Line: p.line(k)})
			p.suites[0].decls = append(p.suites[0].decls, d)
		}
	default:
		p.simple(i, end)
	}
	if p.text(end-1) == ":" || among(keyword, "if elif else for while try except finally with") {
		p.Scopes, p.suites = append(p.Scopes, s.scope), append(p.suites, s)
	}
}

// definition reads a def or a class, and opens its suite.
func (p *pythonParser) definition(s *suite, first, keyword, end int) {
	kind, opener := Func, p.find(keyword, end, "(", ":")
	if s.scope.Kind = Function; p.text(keyword) == "class" {
		kind, s.scope.Kind = Type, Class
	}
	outer, d := p.suites[len(p.suites)-1], p.bind(keyword+1, kind)
	if d.Lines = p.lines(first, end-1); first == keyword && !d.local { // a decorator may make a second one lawful
		d.Unique = uniqueIn(outer.start(), d.Name)
	}
	colon := p.find(opener, end, ":")
	var parameters []int
	if kind == Type {
		p.expression(opener, colon)
		d.members, d.open = map[string][]*Decl{}, true
		for i := opener + 1; i < colon-1; i = p.find(i, colon-1, ",") + 1 {
			d.supers = append(d.supers, strings.ReplaceAll(p.source(i, p.find(i, colon-1, ",", "[", "(", "=")), " ", ""))
		}
	} else {
		parameters = p.parameters(opener+1, p.skip(opener)-1)
		p.expression(p.skip(opener), colon)
	}
	s.in, s.scope.Name = d, d.Name
	p.Scopes, p.suites = append(p.Scopes, s.scope), append(p.suites, *s)
	for k, i := range parameters {
		if parameter := p.bind(i, Variable); k == 0 && d.Parent != nil && d.Parent.Kind == Type && among(parameter.Name, "self cls") {
			parameter.value = &Ref{Kind: Self, In: d}
		}
	}
	for i := keyword + 3; i < opener; i++ { // type parameters
		if p.isName(i) {
			p.bind(i, Variable)
		}
	}
	p.simple(colon+1, end)
}

func (s suite) start() int {
	if s.scope == nil {
		return -1
	}
	return s.scope.Lines.Start
}

// parameters reads the annotations and defaults from i to end, and returns the names.
func (p *pythonParser) parameters(i, end int) (names []int) {
	for i < min(end, len(p.tokens)) {
		stop := p.find(i, end, ",")
		for p.text(i) == "*" {
			i++
		}
		if i < stop && p.tokens[i].Kind == Word {
			names = append(names, i)
		}
		p.expression(i+1, stop)
		i = stop + 1
	}
	return names
}

// imports reads "import a.b as c" or "from a import b as c". An import's path
// has a colon before a name that is taken from a module.
func (p *pythonParser) imports(i, end int) {
	module := ""
	if keyword := p.find(i, end, "import"); keyword > i {
		module, i = strings.Join(Texts(p.tokens[i+1:keyword]), "")+":", keyword
	}
	if i++; p.text(i) == "(" {
		i, end = i+1, end-1
	}
	for i < end {
		stop := p.find(i, end, ",", ";")
		as, name := p.find(i, stop, "as"), i
		imported := module + strings.Join(Texts(p.tokens[i:as]), "")
		p.refer(&Ref{Name: imported, Kind: ImportPath, At: p.offset(i), Line: p.line(i), In: p.in(), Args: NoCall})
		if as+1 < stop {
			name = as + 1
		} else if module == "" {
			imported = p.text(i)
		}
		p.bind(name, Import).Type = imported
		i = stop + 1
	}
}

// simple reads an assignment, an expression or a compound statement's header.
func (p *pythonParser) simple(i, end int) {
	if p.isName(i) && p.text(i+1) == ":" && i+2 < end && p.text(i+2) != "=" {
		p.bind(i, Variable)
		i += 2
	} else if among(p.text(i), "match case type") && p.text(i+1) != "=" && p.text(i+1) != "." && (p.text(end-1) == ":" || p.isName(i+1)) {
		p.targets(i+1, p.find(i, end, "=", "if")) // what a pattern may capture
		return
	} else if colon := p.find(i, end, ":"); colon < end-1 && among(p.text(i), "if elif else for while try except finally with") {
		p.expression(i, colon)
		i = colon + 1
	}
	for equals := p.find(i, end, "=", "lambda"); equals < end && p.text(equals) == "="; equals = p.find(i, end, "=", "lambda") {
		p.targets(i, equals)
		i = equals + 1
	}
	p.expression(i, end)
}

// targets binds the bare names from i to end, and the attributes of self.
func (p *pythonParser) targets(i, end int) {
	for i < end {
		stop := i + 1
		for p.isName(i) && stop < end && text.IsOneOf(p.text(stop), ".([") {
			if stop = p.skip(stop); p.text(stop-1) == "." {
				stop++
			}
		}
		switch method := p.in(); {
		case !p.isName(i):
		case stop == i+1:
			p.bind(i, Variable)
		case stop == i+3 && p.text(i) == "self" && p.isName(i+2) && method != nil && method.Parent != nil && method.Parent.Kind == Type:
			p.declare(&Decl{Name: p.text(i + 2), At: p.offset(i + 2), Line: p.line(i + 2), Parent: method.Parent})
		default:
			p.expression(i, min(stop, end))
		}
		i = stop
	}
}

// expression notes the names from i to end. What a comprehension or a lambda
// binds is taken to reach through the function.
func (p *pythonParser) expression(i, end int) {
	var last *Ref
	for end = min(end, len(p.tokens)); i < end; i++ {
		word, receiver := p.text(i), last
		if word != "." {
			last = nil
		}
		switch {
		case word == "for":
			in := p.find(i, end, "in")
			p.targets(i+1, in)
			i = in
		case word == "lambda":
			for colon := p.find(i, end, ":"); i < colon; i++ {
				if p.isName(i) && p.text(i-1) != "=" && p.text(i-1) != "." {
					p.bind(i, Variable)
				}
			}
		case word == "as":
			p.targets(i+1, min(p.skip(i+1), end))
			i = p.skip(i+1) - 1
		case !p.isName(i), p.text(i+1) == "=" && (p.text(i-1) == "(" || p.text(i-1) == ","):
		case i+1 < len(p.tokens) && p.tokens[i+1].Kind == String && p.tokens[i].End() == p.offset(i+1): // a prefix
		case p.text(i+1) == ":" && p.text(i+2) == "=":
			p.bind(i, Variable)
		default:
			last = p.refer(&Ref{Name: word, At: p.offset(i), Line: p.line(i), In: p.in(), Selected: p.text(i-1) == ".", Args: NoCall})
			if last.Selected {
				last.Of = receiver
			}
			if p.text(i+1) == "(" {
				last.Args = AnyArgs
			}
		}
	}
}
