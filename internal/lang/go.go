package lang

import (
	"go/ast"
	"go/format"
	goparser "go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"backport/internal/text"
)

const goTypes = `bool byte rune string error any int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr
	float32 float64 complex64 complex128`

// Go is Go.
var Go = register(&Profile{
	Name: "Go", files: ".go",
	lineComment: "//", blockComment: cComment, quotes: `"'`,
	literalStarts: "`", literal: func(l *lexer) int { return through(l.rest(), 1, "`") },
	Spacing: Free, LinesMatter: true, Braces: true, FreeImports: true, FreeOrder: true, UnusedFails: true,
	keywords: words(goTypes + ` break case chan const continue default defer else fallthrough for func go goto if import
		interface map package range return select struct switch type var nil true false iota _`),
	importOf: goImportOf,
	outline:  outlineGo,
	names:    &resolver{global: goGlobal, imported: goImported, member: goMember, moved: goMoved, ownPackage: goOwnPackage, statement: goStatement, memberless: words("bool string int int32 int64 uint uint32 uint64 float64")},
	Format: func(source string) (string, bool) {
		formatted, err := format.Source([]byte(source))
		return string(formatted), err == nil
	},
})

// goImportOf reads a line of an import block, or a whole import statement.
func goImportOf(line string) string {
	if !strings.Contains(line, `"`) || len(text.Indent(line)) > 1 {
		return ""
	}
	line, _, _ = strings.Cut(strings.TrimPrefix(line, "import "), " //")
	words := strings.Fields(line)
	if len(words) == 0 || len(words) > 2 {
		return ""
	}
	quoted := words[len(words)-1]
	if len(quoted) < 3 || quoted[0] != '"' || strings.IndexByte(quoted[1:], '"') != len(quoted)-2 {
		return ""
	}
	if alias := words[0]; len(words) == 2 {
		if alias == "return" || alias != "." && wordSize(alias) < len(alias) {
			return ""
		}
		return quoted + " " + alias
	}
	return quoted
}

func outlineGo(f *File) *Outline {
	o := braceScopes(f, map[string]ScopeKind{"func": Function, "type": Class}).Outline
	if f.Path == "" {
		return o // a fragment
	}
	files := token.NewFileSet()
	tree, err := goparser.ParseFile(files, "", f.Text, goparser.SkipObjectResolution)
	w := goWalker{Outline: o, file: f}
	for offset, line := 0, 0; line < f.Len(); line++ {
		w.starts, offset = append(w.starts, offset), offset+len(f.Lines[line])
	}
	if faults, ok := err.(scanner.ErrorList); ok && len(o.Flaws) == 0 { //nolint:errorlint // the parser's documented type
		line := w.line(token.Pos(faults[0].Pos.Offset + 1))
		o.flaw(line, line, faults[0].Msg)
	}
	if tree.Name != nil {
		o.Package = tree.Name.Name
	}
	for _, decl := range tree.Decls {
		w.declaration(decl, goFrame{reach: text.Span{End: len(f.Text)}})
	}
	return o
}

// goImportName guesses the name of a package from its path.
func goImportName(path string) string {
	parts := strings.Split(path, "/")
	name := parts[len(parts)-1]
	if isVersion := len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == ""; len(parts) > 1 && (isVersion || name == "go") {
		name = parts[len(parts)-2]
	}
	name = strings.TrimPrefix(name, "go-")
	return name[:wordSize(name)]
}

// goTypeName returns a plain or pointer type as a dotted name, or "".
func goTypeName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.StarExpr:
		return goTypeName(e.X)
	case *ast.IndexExpr:
		return goTypeName(e.X)
	case *ast.IndexListExpr:
		return goTypeName(e.X)
	case *ast.SelectorExpr:
		return goTypeName(e.X) + "." + e.Sel.Name
	}
	return ""
}
