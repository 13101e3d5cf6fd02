package lang

import (
	"strings"

	"backport/internal/text"
)

const (
	javaTypes     = "void boolean byte char short int long float double var"
	javaModifiers = "public protected private static final abstract native synchronized transient volatile strictfp default sealed"
)

// Java is Java.
var Java = register(&Profile{
	Name: "Java", dollarInNames: true, files: ".java",
	lineComment: "//", blockComment: cComment, quotes: `"'`,
	literalStarts: `"`, literal: func(l *lexer) int { return l.long(`"""`) },
	Spacing: Free, Braces: true, FreeImports: true, FreeOrder: true, PackagesArePaths: true,
	keywords: words(strings.TrimSuffix(javaTypes, " var") + " " + strings.TrimSuffix(javaModifiers, " sealed") + ` if else for
		while do switch case break continue return throw throws try catch finally new this super class interface enum extends
		implements instanceof import package assert true false null`),
	importOf: javaImportOf,
	outline:  outlineJava,
	names: &resolver{
		global: javaGlobal, imported: javaImported, member: javaLibraryMember,
		exports: javaExports, moved: javaMoved, ownPackage: javaOwnPackage, statement: javaStatement,
		implicitReceiver: true, separateMethods: true,
	},
})

var javaTypeWords, javaModifierWords = words(javaTypes), words(strings.TrimSuffix(javaModifiers, " sealed"))

func javaImportOf(line string) string {
	rest, ok := strings.CutPrefix(text.Trim(line), "import ")
	if name, _, ended := strings.Cut(rest, ";"); ok && ended {
		return text.Brief(name)
	}
	return ""
}

func outlineJava(f *File) *Outline {
	p := parser{cursor: newCursor(f, &Outline{}, f.Code()), modifiers: javaModifierWords, types: javaTypeWords, headers: true}
	p.statements(0, len(p.tokens), frame{reach: text.Span{End: len(f.Text)}})
	// A local may not hide another of its method, so it takes that one's identity.
	latest := map[string]*Decl{}
	for _, d := range p.Decls {
		if d.Kind == Import && latest[d.Type] != nil {
			d.Unique = "" // to import one class twice is lawful
		} else if d.Kind == Import {
			latest[d.Type] = d
		}
		if !d.local || d.Kind != Variable || d.Unique == "" {
			continue
		}
		if outer := latest[d.Name]; outer != nil && outer.Parent == d.Parent && outer.At < d.At && d.At < outer.reach.End {
			d.Unique = outer.Unique
		} else {
			latest[d.Name] = d
		}
	}
	return p.Outline
}

// javaImport reads the import whose semicolon is at end.
func (p *parser) javaImport(keyword, end int) (next int) {
	first := keyword + 1
	if p.text(first) == "static" {
		first++
	}
	if first >= end {
		return end + 1
	}
	imported := strings.Join(Texts(p.tokens[first:end]), "")
	d := &Decl{Name: lastName(imported), Kind: Import, At: p.offset(first), Line: p.line(first), Type: imported, private: true}
	if d.reach.End = len(p.file.Text); first == keyword+1 && d.Name != "*" {
		d.Unique = "import " + d.Name
	}
	p.declare(d)
	p.refer(&Ref{Name: imported, Kind: ImportPath, At: d.At, Line: d.Line, Args: NoCall})
	return end + 1
}
