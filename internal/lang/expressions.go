package lang

import "strings"

// expression notes the names that the tokens from i to end use or declare. It
// returns the reference that gives the value, if one plainly does.
func (p *parser) expression(i, end int, f frame) (value *Ref) {
	if p.depth++; p.depth > maxDepth {
		p.depth--
		return nil
	}
	defer func() { p.depth-- }()
	var last *Ref // the name that the operand so far ends with
	operands := 0
	for first := i; i < min(end, len(p.tokens)); {
		token := p.tokens[i]
		switch word := token.Text; {
		case token.Kind == Word:
			if !p.selects(i - 1) {
				last = nil
				operands++
			}
			last, i = p.word(i, end, last, f)
		case p.selects(i):
			if i++; !p.isC() {
				if after, ok := p.angles(i); ok {
					last, i = nil, after+1 // explicit type arguments, and the name after them
				}
			}
		case word == "->": // a lambda's
			last, i = nil, p.lambda(first, i, end, f)
		case word == "{" && p.find(i+1, p.skip(i)-1, ";") < p.skip(i)-1 && p.isC():
			last, i = nil, p.block(i, i, f)
		case p.opens(i):
			after := p.skip(i)
			if p.isC() || p.text(after) != "->" {
				p.expression(i+1, after-1, f)
			}
			if word != "[" || !p.isC() {
				last = nil
			}
			i = after
		default:
			last, i = nil, i+1
		}
	}
	if operands > 1 {
		return nil
	}
	return last
}

// selects reports whether token i joins a name to its receiver.
func (p *parser) selects(i int) bool {
	switch p.text(i) {
	case ".":
		return p.text(i-1) != "."
	case "::":
		return true
	case "->":
		return p.isC()
	}
	return false
}

// word reads the word at i, which follows receiver if it is selected, and the
// arguments after it.
func (p *parser) word(i, end int, receiver *Ref, f frame) (r *Ref, next int) {
	word, selected := p.text(i), p.selects(i-1)
	ref := Ref{Name: word, At: p.offset(i), Line: p.line(i), In: f.in, Selected: selected, Of: receiver, Args: NoCall}
	switch {
	case word == "new":
		first := len(p.Refs)
		if r, next = p.creation(i, end, f); selected && len(p.Refs) > first {
			p.Refs[first].Kind = Loose // a member of the receiver's class
		}
		return r, next
	case word == "switch" && p.text(i+1) == "(":
		return nil, p.clause(i, end, f)
	case word == "this" && !selected:
		ref.Kind = Self
	case word == "super" && !p.isC() && !selected && p.text(i-1) != "?":
		ref.Kind = Super
	case !p.isName(i), p.types[word] && !selected && p.isName(i+1), selected && i > 1 && p.tokens[i-2].Kind == Word && p.text(i - 2)[0] <= '9':
		return nil, i + 1
	case !selected && p.declaresInline(i):
		d := p.variable(i, p.inner(f, i, len(p.tokens)))
		d.reach.End, d.Unique = f.reach.End, ""
		return nil, i + 1
	case !p.isC() && p.text(i+1) == "->" && !selected:
		return nil, i + 1 // a lambda's parameter
	case p.text(i+1) == "=" && !p.isC() && p.isAnnotationKey(i):
		return nil, i + 1
	case p.text(i-1) == "::" && (!p.isC() || receiver == nil && p.text(i-2) != ">"):
		ref.Selected, ref.Args = !p.isC(), AnyArgs // a method reference, or a name in C++'s global scope
		if p.isC() {
			ref.Kind = Loose
		}
	case !selected && !p.isC():
		if class := p.qualifiedClass(i); class > i {
			ref.Name, ref.Kind, i = strings.Join(Texts(p.tokens[i:class+1]), ""), ImportPath, class
		}
	}
	r = p.refer(p.keep(ref))
	if after, ok := p.angles(i + 1); ok && after <= end && p.isC() && p.isTypeArguments(i+1, after) {
		p.expression(i+2, after-1, f)
		i = after - 1
	}
	if i+1 >= end || p.text(i+1) != "(" || !p.opens(i+1) {
		return r, i + 1
	}
	if p.text(i-1) == "@" || selected && p.text(i-3) == "@" {
		r.Kind = TypeUse
		p.expression(i+2, p.skip(i+1)-1, f)
	} else {
		r.Args = p.arguments(i+1, p.isC() && !selected && looksLikeMacro(word), f)
	}
	return r, p.skip(i + 1)
}

// keep allocates references many at a time, as a file has thousands.
func (p *parser) keep(r Ref) *Ref {
	if len(p.refs) == cap(p.refs) {
		p.refs = make([]Ref, 0, min(8+len(p.Refs), 256))
	}
	p.refs = append(p.refs, r)
	return &p.refs[len(p.refs)-1]
}

func looksLikeMacro(name string) bool {
	return isShouted(name) || strings.HasSuffix(name, "_only") || strings.HasSuffix(name, "offsetof") || name == "offset_of"
}

// declaresInline reports whether the name at i follows a type, as in a pattern,
// a lambda's parameters or a macro's argument.
func (p *parser) declaresInline(i int) bool {
	if !p.isC() {
		return p.text(i-2) == "instanceof" && p.isName(i-1)
	}
	before := i - 1
	if p.text(before) == "*" && p.text(i+1) == "=" {
		before--
	}
	isType := p.types[p.text(before)] || p.isName(before) && !isShouted(p.text(before)) && p.text(before) != "__"
	return isType && !isShouted(p.text(i)) && p.text(i+1) != "::" && p.line(before) == p.line(i)
}

// isAnnotationKey reports whether the name at i is a key in "@A(key = value)".
func (p *parser) isAnnotationKey(i int) bool {
	for steps := 0; i > 0 && steps < maxDepth; steps++ {
		if i--; p.text(i) == "(" {
			return p.text(i-2) == "@"
		} else if p.text(i) == ";" || p.text(i) == "{" {
			break
		} else if partner := int(p.partner[i]); partner >= 0 && partner < i {
			i = partner
		}
	}
	return false
}

// qualifiedClass returns the class in a name such as java.util.List at i, or i.
func (p *parser) qualifiedClass(i int) int {
	k := i
	for p.isName(k) && !isCapitalised(p.text(k)) && p.text(k+1) == "." {
		k += 2
	}
	isTopPackage := among(p.text(i), "java javax sun com org jdk")
	if isCapitalised(p.text(k)) && (k >= i+4 && (isTopPackage || !isShouted(p.text(k))) || isTopPackage && !isShouted(p.text(k))) {
		return k
	}
	return i
}

// arguments reads those in the brackets at opener, and returns their number. A
// macro may do anything with a bare name.
func (p *parser) arguments(opener int, ofMacro bool, f frame) (count int) {
	end := p.skip(opener) - 1
	if ofMacro && p.find(opener+1, end, ";") < end {
		p.statements(opener+1, end, f)
		return AnyArgs
	}
	exact := true
	for i := opener + 1; i < end; count++ {
		stop, first := p.nextArgument(i, end), len(p.Refs)
		p.expression(i, stop, f)
		if ofMacro && stop == i+1 && len(p.Refs) > first {
			p.Refs[first].Kind = Loose
		}
		exact = exact && (!p.isC() || p.find(i, stop, "COMMA") == stop && !p.endsInMacro(i, stop))
		i = stop + 1
	}
	if !exact {
		return AnyArgs
	}
	return count
}

// endsInMacro reports whether a macro trails an argument, and so may add more.
func (p *parser) endsInMacro(i, stop int) bool {
	last := stop - 1
	if partner := int(p.partner[last]); partner >= 0 && partner < last {
		last = partner - 1
	}
	return last > i && isShouted(p.text(last)) && p.tokens[last-1].Kind == Word
}

// creation reads "new T(...)", with the body of a class that has no name.
func (p *parser) creation(keyword, end int, f frame) (r *Ref, next int) {
	i, placement := keyword+1, 0
	if p.text(i) == "(" && p.opens(i) {
		placement, i = p.arguments(i, false, f), p.skip(i)
	}
	if !p.isName(i) {
		return nil, i
	}
	name, next := p.qualified(i)
	r = p.expression(i, name.last+1, f)
	p.typeUses(name.last+1, next, f)
	if r == nil || p.text(next) != "(" || next >= end {
		return nil, next
	}
	if r.Args = p.arguments(next, false, f); r.Kind == Use {
		r.Kind = Creation
	}
	if p.isC() && placement >= 0 {
		p.refer(&Ref{Name: "operator new", Kind: Allocation, At: p.offset(keyword), Line: p.line(keyword), In: f.in, Selected: true, Of: r, Args: 1 + placement})
	}
	if next = p.skip(next); p.text(next) == "{" && !p.isC() {
		p.anonymous(name.name, keyword, next, f)
		return nil, p.skip(next)
	}
	return r, next
}

// lambda reads a Java lambda from its arrow, in an expression that starts at first.
func (p *parser) lambda(first, arrow, end int, f frame) (next int) {
	head := arrow - 1
	if head < first {
		return arrow + 1
	}
	if partner := int(p.partner[head]); partner >= first && partner < head {
		head = partner
	}
	next = p.nextArgument(arrow, end)
	f = p.inner(f, head, next)
	for i := head; i < arrow; i++ {
		if p.isName(i) && (i == arrow-1 || p.text(i+1) == "," || p.text(i+1) == ")") {
			p.variable(i, f).Unique = ""
		}
	}
	if p.text(arrow+1) == "{" {
		return p.block(head, arrow+1, f)
	}
	p.expression(arrow+1, next, f)
	return next
}
