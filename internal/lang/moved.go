package lang

import (
	"strings"

	"backport/internal/text"
)

// A Move says where the tree has what an import looks for in vain.
type Move struct {
	From, To string // the part of the import that is replaced, and by what
	Why      string
	Sure     bool // the tree's customs bear it out
	Needless bool // the file sees the thing without this import
}

// Moved looks for the one place where the tree has what an import names.
func (p *Program) Moved(f *File, imported *Ref) (Move, bool) {
	if f.names.moved == nil {
		return Move{}, false
	}
	return f.names.moved(p, f, imported)
}

// OwnPackage returns the line that names the file's package, and how it must
// change to agree with the file's directory, if it must.
func (p *Program) OwnPackage(f *File) (line int, move Move, ok bool) {
	if f.names.ownPackage == nil {
		return 0, move, false
	}
	for _, token := range f.Code() {
		if token.Text == "package" {
			move, ok = f.names.ownPackage(p, f)
			move.Why = "the file is in another package here"
			return token.Line, move, ok
		}
	}
	return 0, move, false
}

// CanImport reports whether another file's import would lead somewhere from f.
func (p *Program) CanImport(f *File, d *Decl) bool {
	b := f.names.imported(p, f, d.Type)
	isOwn := b.isKnown() && b.Decls[0].Kind == Package && f.UnusedFails && b.Decls[0].Type == dirOf(f.Path) && !strings.HasSuffix(f.Outline().Package, "_test")
	if b.State == Unseen {
		_, moved := p.Moved(f, &Ref{Name: d.Type, Kind: ImportPath})
		return !moved
	}
	return b.State > Unseen && !isOwn && (!f.UnusedFails || !strings.Contains(f.Text, `"`+d.Type+`"`))
}

// Statement returns a line that makes an import alone, without its ending.
func (d *Decl) Statement() string { return d.File.names.statement(d) }

// IsGuessed reports whether the name of an import is only a guess from its path.
func (d *Decl) IsGuessed() bool { return d.Kind == Import && d.open }

// OnlyImports returns a file like f that has only the imports among some lines.
func (f *File) OnlyImports(lines []string) *File {
	source := ""
	for _, line := range lines {
		if f.ImportOf(line) != "" && f.UnusedFails {
			source += "import " + strings.TrimPrefix(line, "import ")
		} else if f.ImportOf(line) != "" {
			source += line
		}
	}
	if f.UnusedFails {
		source = "package p\n" + source
	}
	return Parse(f.Path, source)
}

// OwnsItsLines reports whether no other declaration of its kind shares d's lines,
// and it is no local, import or constant of a list.
func (d *Decl) OwnsItsLines() bool {
	if d.local || d.Kind == Import || d.Kind == Entry || d.File == nil {
		return false
	}
	code := d.File.CodeIn(d.Lines)
	if len(code) == 0 || d.File.Depth(d.File.Slice(d.Lines)) != 0 {
		return false
	}
	last := code[len(code)-1].Text
	return d.Kind == Macro || last == ";" || last == "}" || d.File.LinesMatter && (d.Parent != nil || text.Indent(d.File.Lines[d.Lines.Start]) == "")
}

// StandsAlone reports whether d is a constant, a macro, a field, a plain typedef
// or a function with a body, which could be copied by itself.
func (d *Decl) StandsAlone() bool {
	if !d.OwnsItsLines() || d.Kind == Constructor || d.abstract {
		return false
	}
	source := text.Join(d.File.Slice(d.Lines))
	if d.Kind == Type {
		return strings.HasPrefix(source, "typedef ") && !strings.Contains(source, "{")
	}
	if d.Kind == Func {
		return !d.File.Braces || strings.Contains(source, "{")
	}
	return !text.HasWord(source, "extern")
}

// WithComment returns d's lines and the comment right above them.
func (d *Decl) WithComment() text.Span {
	lines := d.Lines
	for lines.Start > 0 && !d.File.HasCode(lines.Start-1) && d.File.Key(lines.Start-1) != "" {
		lines.Start--
	}
	return lines
}

// With returns the program as it would be if a file had other text.
func (p *Program) With(path, source string) *Program {
	return &Program{Tree: edited{p.Tree, path, source}, Classpath: p.Classpath, Library: p.Library, Changed: p.Changed}
}

type edited struct {
	Tree
	path, source string
}

func (e edited) Content(path string) string {
	if path == e.path {
		return e.source
	}
	return e.Tree.Content(path)
}

// IsOwn reports whether an import would lead from f to a file of the tree.
func (p *Program) IsOwn(f *File, d *Decl) bool { return f.names.imported(p, f, d.Type).State == Found }
