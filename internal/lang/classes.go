package lang

import "backport/internal/text"

// opensType reports whether a class, struct or enum with a body starts at token i.
func (p *parser) opensType(i, end int) bool {
	switch p.text(i) {
	case "class", "enum":
	case "struct", "union":
		if !p.isC() {
			return false
		}
	case "interface", "record":
		if p.isC() || !p.isName(i+1) || p.text(i) == "record" && p.text(i+2) != "(" && p.text(i+2) != "<" {
			return false
		}
	default:
		return false
	}
	for k := i + 1; k < min(end, i+maxDepth); k = p.skip(k) {
		switch word := p.text(k); {
		case word == "{", word == ":" && p.isC():
			return true
		case word == ";", word == "=", p.isC() && (word == "*" || word == "," || word == "(" && p.text(k-1) != "__attribute__"):
			return false
		}
	}
	return false
}

// typeDeclaration reads the type that follows a lead, and any declarators after it.
func (p *parser) typeDeclaration(l lead, end int, f frame) (next int) {
	keyword := l.next
	opener := p.find(keyword, end, "{", ";")
	bases := p.find(keyword, opener, ":", "extends", "implements", "permits", "<", "(")
	name := keyword // which stays for a type with no name
	for i := keyword + 1; i < bases; i++ {
		if p.isName(i) && p.text(i) != "final" && (name == keyword || !isShouted(p.text(i))) {
			name = i
		}
	}
	d := p.variable(name, f)
	d.Kind, d.members, d.Lines = Type, map[string][]*Decl{}, p.lines(l.start, p.skip(opener)-1)
	d.abstract, d.private = l.said.has("abstract") || p.text(keyword) == "interface", l.said.has("private") || f.in == nil && !p.headers
	if d.Unique = uniqueIn(f.reach.End, "type "+d.Name); name == keyword || p.isC() && p.text(bases) == "<" {
		d.Unique = "" // it has no name, or specialises a template
	}
	body := frame{in: d, reach: text.Span{Start: p.offset(keyword), End: p.offset(p.skip(opener)-1) + 1}}
	if after, ok := p.angles(bases); ok {
		p.typeParameters(bases, after, body.reach, body)
		bases = after
	}
	if p.text(keyword) == "record" {
		d.open, d.supers = true, []string{"Record"}
		p.parameters(bases, body)
		bases = p.skip(bases)
	}
	p.supertypes(d, bases, p.find(bases, opener, "permits"), f)
	if p.text(opener) != "{" {
		return opener + 1
	}
	first, next := opener+1, p.skip(opener)
	if p.text(keyword) == "enum" {
		first = p.constants(d, opener, body, f)
	}
	scopeName := d.Name
	if name == keyword {
		scopeName = ""
	}
	p.scope(Class, scopeName, l.start, opener, next-1)
	p.statements(first, next-1, body)
	if !p.isC() {
		return next
	}
	return p.trailingDeclarators(d, l, next, end, f)
}

// trailingDeclarators reads what follows a C type's body, as in "} a, *b;".
func (p *parser) trailingDeclarators(d *Decl, l lead, i, end int, f frame) (next int) {
	if p.text(i) == ";" && d.Unique == "" && f.isTypeBody() {
		for name, members := range d.members { // those of a union with no name are its owner's
			f.in.members[name] = append(f.in.members[name], members...)
		}
	}
	for p.text(i) == "__attribute__" {
		i = p.skip(i + 1)
	}
	first := len(p.Decls)
	l.start, l.name, l.typ, l.derived = i, dotted{first: i}, dotted{name: d.Name}, d.Unique == ""
	next = p.declarators(l, i, end, f)
	for _, declared := range p.Decls[first:] {
		if declared.Kind == Type {
			declared.members, declared.supers, declared.open = d.members, d.supers, d.open
		}
	}
	return next
}

func (p *parser) supertypes(d *Decl, i, end int, f frame) {
	for first := i; i < end; i++ {
		if p.isName(i) {
			name, next := p.qualified(i)
			d.supers, i = append(d.supers, name.name), next-1
			if p.text(next) == "(" {
				i = p.skip(next) - 1
			}
		}
		if i+1 >= end {
			p.typeUses(first, end, f)
		}
	}
}

// constants reads those of the enum d, and returns the index after them. In C
// they belong to the scope around the enum too.
func (p *parser) constants(d *Decl, opener int, body, outer frame) int {
	end := p.find(opener+1, p.skip(opener)-1, ";")
	if !p.isC() {
		d.supers = append(d.supers, "Enum")
		for _, name := range []string{"values", "valueOf"} {
			d.members[name] = []*Decl{{File: p.file, Name: name, Kind: Func, Parent: d}}
		}
	}
	for i := opener + 1; i < end; {
		stop := p.find(i, end, ",")
		if l := p.lead(i, stop); l.names > 0 {
			i = l.name.last
		}
		switch {
		case !p.isName(i):
		case p.isC() && p.text(i+1) == "(": // a macro makes some
			if d.open = true; outer.isTypeBody() {
				outer.in.open = true
			}
		case p.isC():
			constant := p.variable(i, outer)
			constant.Unique, constant.private = uniqueIn(d.At, constant.Name), d.private
			d.members[constant.Name] = []*Decl{constant}
			p.expression(i+1, stop, outer)
		default:
			p.variable(i, body).Type = d.Name
			if own := p.find(i, stop, "{"); own < stop {
				p.anonymous(d.Name, i, own, body)
			}
			p.expression(i+1, p.find(i, stop, "{"), body)
		}
		i = stop + 1
	}
	return end
}

// anonymous reads the body at opener of a Java class with no name.
func (p *parser) anonymous(super string, head, opener int, f frame) {
	after := p.skip(opener)
	d := p.declareLocal(&Decl{Kind: Type, At: p.offset(opener), Line: p.line(opener), Parent: f.in, local: true, supers: []string{super}, members: map[string][]*Decl{}})
	p.scope(Block, "", head, opener, after-1)
	p.statements(opener+1, after-1, frame{in: d, reach: text.Span{Start: d.At, End: p.offset(after-1) + 1}})
}
