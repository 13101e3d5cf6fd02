package lang

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// XML is XML, and the files that are written like it.
var XML = register(&Profile{
	Name: "XML", files: ".xml .xsl .xsd .jspx .tld .jfc .svg .plist .pom",
	blockComment: [2]string{"<!--", "-->"}, literalStarts: `<"`, literal: xmlLiteral,
	Spacing: Separates, Elements: true,
	outline: outlineXML,
})

// HTML is not outlined, since its tags need not be closed.
var HTML = register(&Profile{
	Name: "HTML", files: ".html .htm .jsp",
	blockComment: [2]string{"<!--", "-->"},
	Spacing:      Separates, Elements: true, Prose: true,
})

// xmlLiteral finds character data and the values of attributes.
func xmlLiteral(l *lexer) int {
	switch rest := l.rest(); {
	case strings.HasPrefix(rest, "<![CDATA["):
		return through(rest, 0, "]]>")
	case rest[0] == '"' && l.last.Text == "=":
		if end := strings.IndexAny(rest[1:], `"<`); end >= 0 && rest[1+end] == '"' {
			return end + 2
		}
	}
	return 0
}

func outlineXML(f *File) *Outline {
	o, code := &Outline{}, f.Code()
	var open []*Scope
	for i := 0; i+1 < len(code); i++ {
		if code[i].Text != "<" || code[i+1].Kind != Word && code[i+1].Text != "/" {
			continue
		}
		first := code[i]
		for i+1 < len(code) && code[i].Text != ">" && code[i+1].Text != "<" {
			i++
		}
		tag := f.Text[first.Start:code[i].End()]
		name := strings.TrimLeft(tag, "</")
		name = name[:strings.IndexAny(name+" ", " \t\r\n/>")]
		if strings.HasSuffix(tag, "/>") {
			continue
		}
		if !strings.HasPrefix(tag, "</") {
			open = append(open, &Scope{Kind: Section, Name: name, Head: text.Brief(tag), Lines: text.Span{Start: first.Line, End: f.Len() + 1}, Body: code[i].Line + 1})
			o.Scopes = append(o.Scopes, open[len(open)-1])
			continue
		}
		near := open[max(len(open)-maxDepth, 0):]
		if !slices.ContainsFunc(near, func(s *Scope) bool { return s.Name == name }) {
			o.flaw(first.Line, first.Line, "</"+name+"> closes nothing")
			continue
		}
		for closed := false; !closed; open = open[:len(open)-1] {
			s := open[len(open)-1]
			if s.Lines.End, closed = first.Line+1, s.Name == name; !closed {
				o.flaw(s.Lines.Start, first.Line, "<"+s.Name+"> is never closed")
			}
		}
	}
	for _, s := range open {
		o.flaw(s.Lines.Start, s.Lines.Start, "<"+s.Name+"> is never closed")
	}
	return o
}
