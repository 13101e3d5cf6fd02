package lang

import (
	"strings"

	"backport/internal/text"
)

// A lead is the start of a declaration in C or Java, up to its first name.
type lead struct {
	start   int
	next    int    // the token after it
	name    dotted // the last of the names that it has
	typ     dotted // the one before
	names   int
	derived bool // the type is an array, a function pointer or otherwise not plain
	said    wordsSaid
	generic int // the "<" of a Java method's type parameters, or 0
}

// wordsSaid holds the modifiers and annotations of a lead, each with a space after it.
type wordsSaid string

func (w wordsSaid) has(word string) bool { return text.HasWord(string(w), word) }

// A dotted is a qualified name, as tokens.
type dotted struct {
	first, last int // of the words
	name        string
}

// qualified reads a name such as a.b.C or A<T>::b, and returns the index after it.
func (p *parser) qualified(i int) (name dotted, next int) {
	name = dotted{first: i}
	for {
		word := p.text(i)
		if name.last, i = i, i+1; word == "~" {
			word, name.last, i = word+p.text(i), i, i+1
		} else if word == "operator" && p.isC() {
			for word, i = word+" "+p.text(i), i+1; i < len(p.tokens) && p.text(i) != "(" && p.text(i) != ";"; i++ {
				word += p.text(i)
			}
		}
		name.name += word
		if after, ok := p.angles(i); ok {
			i = after
		}
		separator := "."
		if p.isC() {
			separator = "::"
		}
		if p.text(i) != separator || !p.isName(i+1) && p.text(i+1) != "~" && p.text(i+1) != "operator" {
			return name, i
		}
		name.name, i = name.name+".", i+1
	}
}

// angles returns the index after the type arguments that open at i, if they do.
func (p *parser) angles(i int) (after int, ok bool) {
	for depth, first := 0, i; p.text(first) == "<" && i < min(first+maxDepth, len(p.tokens)); i++ {
		switch token := p.tokens[i]; token.Text {
		case "<":
			if depth++; p.text(i+1) == "<" {
				return 0, false
			}
		case ">":
			if depth--; depth == 0 {
				return i + 1, true
			}
		case ",", ".", "::", "*", "&", "?", "[", "]", "@", "=":
		default:
			if token.Kind != Word {
				return 0, false
			}
		}
	}
	return 0, false
}

// lead reads modifiers and names for as long as they could open a declaration.
func (p *parser) lead(i, end int) lead {
	l := lead{start: i}
	for i < end {
		switch word := p.text(i); {
		case word == "@" && p.isName(i+1):
			var name dotted
			if name, i = p.qualified(i + 1); p.text(i) == "(" {
				i = p.skip(i)
			}
			l.said += wordsSaid(name.name + " ")
		case p.modifiers[word], word == "@":
			if l.said, i = l.said+wordsSaid(word+" "), i+1; strings.HasPrefix(word, "__") && p.text(i) == "(" {
				i = p.skip(i)
			}
			if word == "extern" && i < end && p.tokens[i].Kind == String {
				i++
			}
		case p.opensType(i, end):
			l.next = i
			return l
		case p.isC() && among(word, "struct class union enum"):
			i++
		case p.isName(i) && word != "__", p.types[word], p.isC() && (word == "operator" || word == "~" && p.text(i+2) == "("):
			l.typ, l.names = l.name, l.names+1
			l.name, i = p.qualified(i)
		case l.names > 0 && p.isC() && (word == "*" || word == "&" || word == "&&"):
			i++
		case l.names == 1 && !p.isC() && (word == "[" && p.text(i+1) == "]" || word == "." && p.text(i+1) == "."):
			l.derived = true
			for i++; p.text(i) == "." || p.text(i) == "]"; {
				i++
			}
		case l.names == 0 && word == "<" && !p.isC():
			after, ok := p.angles(i)
			if !ok {
				end = i
				break
			}
			l.generic, i = i, after
		default:
			end = i
		}
	}
	l.next = i
	return l
}

// endsWithName reports whether the lead's last token belongs to a name that it
// could declare.
func (p *parser) endsWithName(l lead) bool {
	return l.names > 0 && (l.name.last == l.next-1 && p.isName(l.name.last) || strings.Contains(l.name.name, "operator") && p.isC())
}

// declaration reads one if it is at i. In a condition it may end without a semicolon.
func (p *parser) declaration(i, end int, f frame, inCondition bool) (next int, ok bool) {
	l := p.lead(i, end)
	follows := p.text(l.next)
	switch {
	case p.opensType(l.next, end):
		p.expression(i, l.next, f)
		return p.typeDeclaration(l, end, f), true
	case l.names == 0 && follows == "{" && l.next > i:
		return p.block(i, l.next, f), true
	case follows == "(" && p.isC() && l.names > 0 && p.pointerName(l.next) > 0:
		l.typ, l.derived = l.name, true
		return p.declarators(l, l.next, end, f), true
	case !p.endsWithName(l):
	case follows == "(" && !f.local && (l.names > 1 || p.isConstructor(l, f)):
		return p.function(l, end, f), true
	case l.names == 1 && p.isC() && follows == ";" && l.name.first > i && among(p.text(l.name.first-1), "struct class union"):
		p.declare(&Decl{Name: l.name.name, Kind: Type, At: p.offset(l.name.last), Line: p.line(l.name.last), reach: f.reach})
		return l.next + 1, true
	case l.names == 1:
	case l.next == end && inCondition, text.IsOneOf(follows, "=;,[:"), p.isC() && (follows == "(" || follows == "{"):
		return p.declarators(l, l.name.last, end, f), true
	}
	return 0, false
}

// pointerName returns the name in "(*name)(...)" at opener, or 0.
func (p *parser) pointerName(opener int) int {
	after := p.skip(opener)
	if p.text(after-3) == "*" && p.isName(after-2) && after-opener <= 6 && (p.text(after) == "(" || p.text(after) == "[") {
		return after - 2
	}
	return 0
}

func (p *parser) isConstructor(l lead, f frame) bool {
	name := strings.TrimPrefix(lastName(l.name.name), "~")
	return f.isTypeBody() && name == f.in.Name || strings.HasSuffix("."+strings.ReplaceAll(l.name.name, "~", ""), "."+name+"."+name) ||
		strings.HasPrefix(name, "operator")
}

// typeUses notes the names from i to end as uses of types.
func (p *parser) typeUses(i, end int, f frame) {
	first := len(p.Refs)
	p.expression(i, end, f)
	for _, r := range p.Refs[first:] {
		if r.Kind == Use && r.Args == NoCall && p.find(i, end, "@") == end {
			r.Kind = TypeUse
		}
	}
}

func (l lead) typeName() string {
	if l.derived {
		return ""
	}
	return l.typ.name
}

// variable declares the name at token i in a frame.
func (p *parser) variable(i int, f frame) *Decl {
	d := &Decl{Name: p.text(i), At: p.offset(i), Line: p.line(i), Parent: f.in, local: f.local, reach: f.reach}
	switch {
	case f.local:
		d.reach.Start, d.Unique = d.At, uniqueIn(f.reach.End, d.Name)
		return p.declareLocal(d)
	case f.isTypeBody():
		d.reach, d.Unique = text.Span{}, uniqueIn(f.in.At, d.Name)
	}
	return p.declare(d)
}

// declareLocal adds a declaration that is no member, even if it stands in a
// field's initialiser.
func (p *parser) declareLocal(d *Decl) *Decl {
	d.Lines, p.Decls = text.Span{Start: d.Line, End: d.Line + 1}, append(p.Decls, d)
	return d
}

// declarators reads the variables that a lead declares, from token i on.
func (p *parser) declarators(l lead, i, end int, f frame) (next int) {
	p.typeUses(l.start, min(l.name.first, i), f)
	last := p.find(i, end, ";")
	for i < last {
		for p.text(i) == "*" || p.text(i) == "&" {
			i++
		}
		name, rest, stop := i, i+1, p.nextArgument(i, last)
		if p.text(i) == "(" {
			name, rest = p.pointerName(i), stop
		}
		if name > 0 && p.isName(name) {
			d := p.variable(name, f)
			p.describe(d, l, f)
			if d.Lines = p.lines(l.start, last); p.text(rest) == "[" && !p.isC() {
				d.Type = ""
			}
			if p.find(rest, stop, "=") < stop && !f.local && f.in == nil {
				d.Unique = d.Owner + "." + d.Name
			}
			if value := p.expression(rest, stop, f); d.Type == "var" || d.Type == "auto" {
				d.Type, d.value = "", value
			}
		}
		i = stop + 1
	}
	return last + 1
}

// describe gives a declaration what its lead says of it.
func (p *parser) describe(d *Decl, l lead, f frame) {
	d.Type, d.abstract = l.typeName(), l.said.has("abstract")
	d.private = l.said.has("private") || f.in == nil && !p.headers
	if owner, qualified := strings.CutSuffix(l.name.name, "."+d.Name); qualified {
		d.Owner, d.reach = lastName(owner), text.Span{}
	}
	if l.said.has("typedef") {
		d.Kind, d.supers, d.Type, d.members, d.open = Type, []string{d.Type}, "", map[string][]*Decl{}, d.Type == ""
	}
}

// nextArgument returns the comma that ends the argument or declarator at i, or end.
func (p *parser) nextArgument(i, end int) int {
	for i < end && p.text(i) != "," {
		if after, ok := p.angles(i); ok && p.isTypeArguments(i, after) {
			i = after
		} else {
			i = p.skip(i)
		}
	}
	return min(i, end)
}

// isTypeArguments tells "Map<K, V>" from "a < b, c > d".
func (p *parser) isTypeArguments(opener, after int) bool {
	return opener > 0 && p.tokens[opener-1].End() == p.tokens[opener].Start && p.tokens[after-2].End() == p.tokens[after-1].Start ||
		isCapitalised(p.text(opener+1)) && isCapitalised(p.text(opener-1)) && !isShouted(p.text(opener-1))
}

// function reads a function or constructor, with its body if it has one.
func (p *parser) function(l lead, end int, f frame) (next int) {
	opener := l.next
	d := &Decl{Name: lastName(l.name.name), Kind: Func, At: p.offset(l.name.last), Line: p.line(l.name.last), Parent: f.in}
	if f.in == nil {
		d.reach = text.Span{Start: d.At, End: f.reach.End}
	}
	if p.describe(d, l, f); p.isConstructor(l, f) && d.Name == d.OwnerName() {
		d.Kind = Constructor
	}
	body := p.afterHeader(p.skip(opener), end)
	next = p.skip(body)
	if p.text(body) != "{" && p.text(body) != ";" {
		next = body
	}
	d.Lines = p.lines(l.start, next-1)
	d.abstract = p.text(body) == ";" && (d.abstract || f.isTypeBody() && f.in.abstract && !l.said.has("native"))
	outer := f
	f.in = p.declare(d)
	f = p.inner(f, l.start, next-1)
	if l.generic > 0 {
		after, _ := p.angles(l.generic)
		p.typeParameters(l.generic, after, f.reach, f)
		p.typeUses(after, l.name.first, f)
	} else {
		p.typeUses(l.start, l.name.first, f)
	}
	var signature string
	if d.Arity, signature = p.parameters(opener, f); p.text(body) == "{" || outer.isTypeBody() {
		d.Unique = uniqueIn(outer.reach.End, l.name.name+"("+signature+")"+p.constness(p.skip(opener)))
	}
	if l.said.has("Override") || d.Owner != "" && d.Name[0] != '~' && !strings.HasPrefix(d.Name, "operator") && d.Kind == Func {
		p.refer(&Ref{Name: d.Name, Kind: Override, At: d.At, Line: d.Line, In: d, Args: d.Arity.count()})
	}
	p.expression(p.find(p.skip(opener), body, "throws", ":")+1, body, f)
	if p.text(body) == "{" {
		p.scope(Function, d.Name, l.start, body, next-1)
		p.functionBody(body+1, next-1, f)
	}
	return next
}

func (p *parser) constness(i int) string {
	if p.text(i) == "const" {
		return " const"
	}
	return ""
}

// count returns how many parameters there are.
func (a Arity) count() int {
	if a.Max == variadic || !a.Known {
		return AnyArgs
	}
	return a.Max
}

// afterHeader returns the "{" or ";" that ends a function's header, or the next
// declaration if a macro stands for those.
func (p *parser) afterHeader(i, end int) int {
	for listed := false; i < end && p.text(i) != "{" && p.text(i) != ";"; i = p.skip(i) {
		listed = listed || among(p.text(i), "throws default") || p.text(i) == ":"
		if !listed && p.line(i) > p.line(i-1) && p.tokens[i].Kind == Word && !isShouted(p.text(i)) && !among(p.text(i), "const throw __attribute__") {
			break
		}
	}
	return min(i, end)
}

// parameters declares those in the brackets at opener, and returns their
// number and their types.
func (p *parser) parameters(opener int, f frame) (arity Arity, signature string) {
	arity.Known = true
	for i, end := opener+1, p.skip(opener)-1; i < end; {
		stop := p.nextArgument(i, end)
		l, value := p.lead(i, stop), p.find(i, stop, "=")
		name := p.pointerName(l.next)
		if l.names > 1 && p.endsWithName(l) {
			name = l.name.last
		}
		if name > 0 {
			if d := p.variable(name, f); p.isC() || p.text(name+1) != "[" {
				d.Type = l.typeName()
			}
			signature += p.source(i, name) + p.source(name+1, value) + ","
			p.typeUses(i, min(name, l.next), f)
		} else {
			signature += p.source(i, value) + ","
			p.typeUses(i, value, f)
			arity.Known = arity.Known && (!isShouted(p.text(l.next-1)) || p.text(l.next) != "(")
		}
		p.expression(value, stop, f)
		switch dots := p.find(i, stop, "."); {
		case dots < stop && strings.Contains(p.source(dots, stop), ". . ."):
			arity.Max = variadic
		case p.text(i) == "void" && i+1 == end:
		case value < stop:
			arity.Max++
		default:
			arity.Min, arity.Max = arity.Min+1, arity.Max+1
		}
		i = stop + 1
	}
	return arity, signature
}

// typeParameters declares the names in "<T, U extends V>" or "<class T, int n>".
func (p *parser) typeParameters(opener, after int, reach text.Span, f frame) {
	for i := opener + 1; i < after-1; {
		stop := p.nextArgument(i, after-1)
		name := p.find(i, stop, "=", "extends") - 1
		if p.isName(name) {
			p.declareLocal(&Decl{Name: p.text(name), Kind: Type, At: p.offset(name), Line: p.line(name), Parent: f.in, local: true, reach: reach})
		}
		i = stop + 1
	}
}
