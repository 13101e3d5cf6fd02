package lang

import (
	"path"
	"strings"

	"backport/internal/text"
)

const (
	cTypes     = "void char short int long float double signed unsigned bool auto wchar_t"
	cModifiers = `static extern inline const volatile register virtual explicit mutable typedef typename constexpr
		__inline __inline__ __restrict __attribute__ __declspec __thread thread_local`
)

// C is C, C++ and Objective-C.
var C = register(&Profile{
	Name: "C", files: ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .ad .inl .hin",
	lineComment: "//", blockComment: cComment, quotes: `"'`, literalStarts: "R", literal: cRawString,
	Spacing: Free, Braces: true, Preprocessed: true,
	keywords: words(cTypes + " " + cModifiers + ` if else for while do switch case default break continue return goto sizeof
		struct class union enum namespace template using operator new delete this true false nullptr NULL public private
		protected friend try catch throw static_cast const_cast dynamic_cast reinterpret_cast typeid decltype noexcept
		asm __asm __asm__ __volatile__ defined and or not`),
	importOf: cInclude,
	outline:  outlineC,
	names:    &resolver{global: cGlobal, imported: cHeader, moved: cMoved, implicitReceiver: true, exports: cExports},
})

var cTypeWords, cModifierWords = words(cTypes), words(cModifiers)

// cRawString finds R"fence(...)fence".
func cRawString(l *lexer) int {
	const longestFence = 16
	rest, ok := strings.CutPrefix(l.rest(), `R"`)
	fence, _, opened := strings.Cut(rest[:min(len(rest), longestFence+1)], "(")
	if !ok || !opened {
		return 0
	}
	return through(l.rest(), len(fence)+3, ")"+fence+`"`)
}

func cInclude(line string) string {
	rest, ok := strings.CutPrefix(text.Trim(line), "#")
	if !ok {
		return ""
	}
	if words := strings.Fields(rest); len(words) > 1 && (words[0] == "include" || words[0] == "import") {
		return words[1]
	}
	return ""
}

func isHeader(file string) bool {
	extension := path.Ext(strings.TrimSuffix(file, ".in"))
	return strings.HasPrefix(extension, ".h") || extension == ".inl"
}

// IsHeader reports whether a file is one for other files to include.
func (p *Profile) IsHeader(file string) bool { return p.Preprocessed && isHeader(file) }

func outlineC(f *File) *Outline {
	o := &Outline{}
	code, includes := preprocess(f, o)
	defer releaseTokens(code)
	if among(strings.TrimPrefix(path.Ext(f.Path), "."), "m mm ad") { // more than C
		c := newCursor(f, o, code)
		for i := range code {
			if c.text(i) == "{" && c.opens(i) {
				c.scope(Block, "", i, i, c.skip(i)-1)
			}
		}
		return o
	}
	p := parser{cursor: newCursor(f, o, code), modifiers: cModifierWords, types: cTypeWords, headers: isHeader(f.Path)}
	p.statements(0, len(code), frame{reach: text.Span{End: len(f.Text)}})
	for _, d := range o.Decls {
		for _, line := range includes {
			d.open = d.open || d.Kind == Type && d.Lines.Start < line && line < d.Lines.End
		}
	}
	return o
}

// preprocess outlines the directives, and returns the other tokens, borrowed, and
// the lines of the includes. Of arms that each open or close a block, it keeps the first.
func preprocess(f *File, o *Outline) (code []Token, includes []int) {
	type conditional struct {
		depth   int  // of brackets, where it starts
		skipped bool // the present arm is left out
	}
	arms, all := armStack{Outline: o}, f.Code()
	var open []conditional
	undefined := wordSet{}
	code, depth, skipping := borrowTokens(len(all)), 0, 0
	for i := 0; i < len(all); {
		if all[i].Text != "#" || i > 0 && all[i-1].Line == all[i].Line {
			if skipping == 0 {
				code, depth = append(code, all[i]), depth+nesting(all[i].Text)
			}
			i++
			continue
		}
		line, last := all[i].Line, all[i].Line
		for last+1 < f.Len() && (strings.HasSuffix(text.Chomp(f.Lines[last]), `\`) || f.InComment(last+1)) {
			last++
		}
		directive := all[i : i+len(f.CodeIn(text.Span{Start: line, End: last + 1}))]
		if i += max(len(directive), 1); len(directive) < 2 {
			continue
		}
		word, n := directive[1].Text, len(open)
		if n > 0 && (word == "endif" || strings.HasPrefix(word, "el")) && open[n-1].skipped {
			open[n-1].skipped, skipping = false, skipping-1
		}
		switch word {
		case "if", "ifdef", "ifndef":
			arms.begin(line, cCondition(directive[1:]))
			if open = append(open, conditional{depth, len(directive) == 3 && directive[2].Text == "0"}); open[n].skipped {
				skipping++
			}
		case "else", "elif":
			if arms.next(line, "#"+word, cCondition(directive[1:])); n > 0 && depth != open[n-1].depth {
				open[n-1].skipped, skipping = true, skipping+1
			}
		case "endif":
			arms.end(line, "#endif")
			open = open[:max(n-1, 0)]
		case "include":
			includes = append(includes, line)
			if len(directive) > 2 && directive[2].Kind == String {
				o.refer(&Ref{Name: directive[2].Text, Kind: ImportPath, At: directive[2].Start, Line: line, Args: NoCall})
			}
		case "define":
			cMacro(f, o, directive[2:])
		case "undef":
			undefined[directive[len(directive)-1].Text] = true
		}
	}
	for _, macro := range o.Decls {
		if undefined[macro.Name] {
			macro.Unique = ""
		}
	}
	arms.finish(f.Len())
	return code, includes
}

func nesting(token string) int {
	switch token {
	case "{", "(":
		return 1
	case "}", ")":
		return -1
	}
	return 0
}

// cCondition spells a condition the same whether it has "ifdef" or "defined".
func cCondition(directive []Token) string {
	var condition strings.Builder
	if directive[0].Text == "ifndef" {
		condition.WriteString("!")
	}
	for _, t := range directive[1:] {
		if t.Text != "defined" && t.Text != "(" && t.Text != ")" {
			condition.WriteString(t.Text)
		}
	}
	return condition.String()
}

// cMacro declares a macro, and notes the names in its body that are its own to use.
func cMacro(f *File, o *Outline, tokens []Token) {
	if len(tokens) == 0 {
		return
	}
	name, body := tokens[0], tokens[1:]
	d := &Decl{Name: name.Text, Kind: Macro, At: name.Start, Line: name.Line, reach: text.Span{End: len(f.Text)}, private: !isHeader(f.Path)}
	d.Lines = text.Span{Start: name.Line, End: tokens[len(tokens)-1].Line + 1}
	d.Unique = "#" + d.Name
	parameters := wordSet{}
	if len(body) > 0 && body[0].Text == "(" && body[0].Start == name.End() {
		for d.Arity.Known = true; len(body) > 0 && body[0].Text != ")"; body = body[1:] {
			if parameters[body[0].Text] = true; body[0].Kind == Word {
				d.Arity.Min, d.Arity.Max = d.Arity.Min+1, d.Arity.Max+1
			}
		}
		if d.Arity.Known = !parameters["."]; d.Arity.Max == 1 {
			d.Arity.Min = 0 // "f()" passes one empty argument
		}
	}
	o.declare(d)
	for i, t := range body {
		isPasted := i > 0 && body[i-1].Text == "#" || i+1 < len(body) && body[i+1].Text == "#"
		if f.IsName(t) && !parameters[t.Text] && !isPasted {
			o.refer(&Ref{Name: t.Text, Kind: Loose, At: t.Start, Line: t.Line, In: d, Args: NoCall})
		}
	}
}

// IsGuard reports whether line i is the "#define" of a header's guard.
func (f *File) IsGuard(i int) bool {
	if !f.Preprocessed || i >= f.Len() {
		return false
	}
	words := text.Words(f.Lines[i])
	return len(words) == 2 && words[0] == "define" && (i == 0 || strings.HasPrefix(f.Key(i-1), "#if") && text.HasWord(f.Lines[i-1], words[1]))
}

// IsPlainC reports whether a file is C and not C++, so that a name has no overloads.
func (f *File) IsPlainC() bool { return path.Ext(f.Path) == ".c" }
