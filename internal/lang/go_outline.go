package lang

import (
	"go/ast"
	"go/token"
	"sort"
	"strconv"
	"strings"

	"backport/internal/text"
)

// A goWalker notes what a syntax tree declares and uses. Positions count from
// 1, as the tree is the only one in its file set.
type goWalker struct {
	*Outline
	file   *File
	starts []int // the offset of each line
}

type goFrame struct {
	in    *Decl
	reach text.Span
	local bool
	has   map[string]bool // the names that the block has declared so far
}

func (w *goWalker) line(pos token.Pos) int { return max(sort.SearchInts(w.starts, int(pos))-1, 0) }

func (w *goWalker) lines(n ast.Node) text.Span {
	return text.Span{Start: w.line(n.Pos()), End: w.line(n.End()-1) + 1}
}

func (f goFrame) within(n ast.Node) goFrame {
	return goFrame{f.in, text.Span{Start: int(n.Pos()) - 1, End: int(n.End())}, true, map[string]bool{}}
}

// name declares an identifier. A local one reaches from the offset from.
func (w *goWalker) name(id *ast.Ident, kind DeclKind, from token.Pos, f goFrame) *Decl {
	d := &Decl{Name: id.Name, Kind: kind, At: int(id.Pos()) - 1, Line: w.line(id.Pos()), Parent: f.in, local: f.local, reach: f.reach}
	if f.local {
		d.reach.Start, f.has[id.Name] = int(from)-1, true
	}
	if id.Name == "_" {
		return d
	}
	if id.Name != "init" {
		d.Unique = uniqueIn(f.reach.Start, id.Name)
	}
	return w.declare(d)
}

func (w *goWalker) declaration(decl ast.Decl, f goFrame) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		w.function(decl, f)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			w.spec(spec, decl.Tok, f)
		}
	}
}

func (w *goWalker) spec(spec ast.Spec, keyword token.Token, f goFrame) {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		path, _ := strconv.Unquote(spec.Path.Value)
		id := &ast.Ident{NamePos: spec.Path.Pos(), Name: goImportName(path)}
		if spec.Name != nil {
			id = spec.Name
		}
		d := w.name(id, Import, 0, f)
		if d.Type, d.private, d.open = path, true, spec.Name == nil && strings.Contains(path, "."); d.open || d.Name == "." {
			d.Unique, d.reach = path, text.Span{} // the name is only a guess, which goGlobal checks
		}
		w.refer(&Ref{Name: path, Kind: ImportPath, At: int(spec.Path.Pos()) - 1, Line: w.line(spec.Pos()), Args: NoCall})
	case *ast.ValueSpec:
		w.node(spec.Type, f)
		values := w.values(spec.Values, len(spec.Names), f)
		for i, id := range spec.Names {
			d := w.name(id, Variable, spec.End(), f)
			if d.Lines, d.Type, d.MustUse = w.lines(spec), goTypeName(spec.Type), f.local && keyword == token.VAR; spec.Type == nil {
				d.value = values[i]
			}
		}
	case *ast.TypeSpec:
		d := w.name(spec.Name, Type, spec.Pos(), f)
		d.Lines, d.members = w.lines(spec), map[string][]*Decl{}
		inner := f.within(spec)
		w.fields(spec.TypeParams, Type, inner)
		w.typeBody(d, spec.Type, inner)
	}
}

// typeBody gives a type its fields and its interface's methods.
func (w *goWalker) typeBody(d *Decl, body ast.Expr, f goFrame) {
	var list *ast.FieldList
	switch body := body.(type) {
	case *ast.StructType:
		list = body.Fields
	case *ast.InterfaceType:
		list = body.Methods
	default:
		if w.node(body, f); goTypeName(body) != "" {
			d.supers = []string{goTypeName(body)}
		}
		return
	}
	_, isInterface := body.(*ast.InterfaceType)
	for _, field := range list.List {
		names, typeName := field.Names, goTypeName(field.Type)
		if w.node(field.Type, f); names == nil && typeName != "" {
			d.supers, names = append(d.supers, typeName), []*ast.Ident{{NamePos: field.Pos(), Name: lastName(typeName)}}
		}
		for _, id := range names {
			member := w.name(id, Variable, 0, goFrame{in: d})
			member.Type, member.Unique = typeName, uniqueIn(d.At, id.Name)
			if signature, ok := field.Type.(*ast.FuncType); ok && isInterface {
				member.Kind = Func
				describeFunction(member, signature)
			}
		}
	}
}

func describeFunction(d *Decl, signature *ast.FuncType) {
	n := signature.Params.NumFields()
	if d.Arity = (Arity{true, n, n}); n > 0 {
		if _, ok := signature.Params.List[len(signature.Params.List)-1].Type.(*ast.Ellipsis); ok {
			d.Arity = Arity{true, n - 1, variadic}
		}
	}
	if signature.Results.NumFields() > 0 {
		d.Type = goTypeName(signature.Results.List[0].Type)
	}
}

func (w *goWalker) function(decl *ast.FuncDecl, f goFrame) {
	d := w.name(decl.Name, Func, 0, f)
	d.Lines = w.lines(decl)
	describeFunction(d, decl.Type)
	f.in = d
	f = f.within(decl)
	if decl.Recv.NumFields() > 0 {
		d.Owner, d.reach = goTypeName(decl.Recv.List[0].Type), text.Span{}
		d.Unique = d.Owner + "." + d.Name
		ast.Inspect(decl.Recv.List[0].Type, func(n ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && id.Name != d.Owner {
				w.name(id, Type, decl.Pos(), f)
			}
			return true
		})
		w.fields(decl.Recv, Variable, f)
	}
	w.signature(decl.Type, decl.Body, f)
}

func (w *goWalker) signature(signature *ast.FuncType, body *ast.BlockStmt, f goFrame) {
	w.fields(signature.TypeParams, Type, f)
	w.fields(signature.Params, Variable, f)
	if w.fields(signature.Results, Variable, f); body != nil {
		w.statements(body.List, f)
	}
}

func (w *goWalker) fields(list *ast.FieldList, kind DeclKind, f goFrame) {
	if list == nil {
		return
	}
	for _, field := range list.List {
		w.node(field.Type, f)
		for _, id := range field.Names {
			if kind == Type {
				w.name(id, kind, token.Pos(f.reach.Start+1), f)
			} else {
				w.name(id, kind, list.End(), f).Type = goTypeName(field.Type)
			}
		}
	}
}

func (w *goWalker) statements(list []ast.Stmt, f goFrame) {
	for _, statement := range list {
		w.node(statement, f)
	}
}

// define reads ":=", which may assign to some names that its block has already.
func (w *goWalker) define(assign *ast.AssignStmt, f goFrame) {
	values, fresh := w.values(assign.Rhs, len(assign.Lhs), f), false
	for _, target := range assign.Lhs {
		if id, ok := target.(*ast.Ident); ok && id.Name != "_" && !f.has[id.Name] {
			fresh = true
		}
	}
	for i, target := range assign.Lhs {
		if id, ok := target.(*ast.Ident); ok && (!f.has[id.Name] || !fresh) {
			d := w.name(id, Variable, assign.End(), f)
			d.value, d.MustUse = values[i], true
		}
	}
}

// values reads the right side of a declaration, and returns what gives each of
// its names a value.
func (w *goWalker) values(list []ast.Expr, names int, f goFrame) []*Ref {
	refs := make([]*Ref, max(names, len(list)))
	for i, value := range list {
		refs[i] = w.expression(value, f)
	}
	return refs
}

// node reads any statement or expression.
func (w *goWalker) node(root ast.Node, f goFrame) {
	if root == nil {
		return
	}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident, *ast.SelectorExpr, *ast.CallExpr, *ast.CompositeLit:
			w.expression(n.(ast.Expr), f)
		case *ast.FuncLit:
			w.signature(n.Type, n.Body, f.within(n))
		case *ast.Field:
			w.node(n.Type, f)
		case *ast.BlockStmt:
			w.statements(n.List, f.within(n))
		case *ast.DeclStmt:
			w.declaration(n.Decl, f)
		case *ast.LabeledStmt:
			w.declare(&Decl{Name: n.Label.Name, Kind: Label, At: int(n.Pos()) - 1, Line: w.line(n.Pos()), Parent: f.in, local: true})
			w.node(n.Stmt, f)
		case *ast.BranchStmt:
			if n.Label != nil {
				w.expression(n.Label, f).Kind = Jump
			}
		case *ast.AssignStmt:
			if n.Tok != token.DEFINE {
				return true
			}
			w.define(n, f)
		default:
			return n == nil || !w.clause(n, root, f)
		}
		return false
	})
}

// clause reads a statement that is a scope of its own, and reports whether n is one.
func (w *goWalker) clause(n, root ast.Node, f goFrame) bool {
	switch n := n.(type) {
	case *ast.RangeStmt:
		w.node(n.X, f)
		for _, target := range []ast.Expr{n.Key, n.Value} {
			if id, ok := target.(*ast.Ident); ok && n.Tok == token.DEFINE {
				w.name(id, Variable, n.Body.Pos(), f.within(n)).MustUse = true
			} else {
				w.node(target, f)
			}
		}
		w.node(n.Body, f)
	case *ast.CaseClause:
		for _, value := range n.List {
			w.node(value, f)
			if _, isCall := value.(*ast.CallExpr); isCall {
				continue
			}
			label := "case " + w.file.Text[value.Pos()-1:min(int(value.End())-1, len(w.file.Text))]
			w.declare(&Decl{Name: label, Kind: Entry, At: int(value.Pos()) - 1, Line: w.line(value.Pos()), local: true, Unique: uniqueIn(f.reach.Start, label)})
		}
		w.statements(n.Body, f.within(n))
	case *ast.CommClause:
		f = f.within(n)
		w.node(n.Comm, f)
		w.statements(n.Body, f)
	case *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
		if n == root && f.reach == f.within(n).reach {
			return false // its parts are being read
		}
		w.node(n, f.within(n))
	default:
		return false
	}
	return true
}

// expression reads one, and returns the reference that gives its type.
func (w *goWalker) expression(e ast.Expr, f goFrame) *Ref {
	use := func(id *ast.Ident) *Ref {
		return &Ref{Name: id.Name, At: int(id.Pos()) - 1, Line: w.line(id.Pos()), In: f.in, Args: NoCall}
	}
	switch e := e.(type) {
	case *ast.Ident:
		if w.file.keywords[e.Name] {
			return use(e)
		}
		return w.refer(use(e))
	case *ast.SelectorExpr:
		r := use(e.Sel)
		r.Selected, r.Of = true, w.expression(e.X, f)
		return w.refer(r)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return w.expression(e.X, f)
		}
	case *ast.CallExpr:
		return w.call(e, f)
	case *ast.CompositeLit:
		return w.composite(e, f)
	}
	w.node(e, f)
	return nil
}

func (w *goWalker) call(e *ast.CallExpr, f goFrame) *Ref {
	r := w.expression(e.Fun, f)
	for _, argument := range e.Args {
		w.node(argument, f)
	}
	if r == nil || r.Args != NoCall {
		return nil
	}
	if r.Args = len(e.Args); r.Args == 1 {
		if _, spreads := e.Args[0].(*ast.CallExpr); spreads {
			r.Args = AnyArgs // it may return several
		}
	}
	return r
}

// composite reads a literal. Its keys are fields if its type is named, and
// could be anything otherwise.
func (w *goWalker) composite(e *ast.CompositeLit, f goFrame) (of *Ref) {
	if e.Type != nil {
		of = w.expression(e.Type, f)
	}
	for _, element := range e.Elts {
		pair, isPair := element.(*ast.KeyValueExpr)
		if !isPair {
			w.node(element, f)
			continue
		}
		key := w.expression(pair.Key, f)
		if _, isBare := pair.Key.(*ast.Ident); isBare && of != nil {
			key.Selected, key.Of, key.Kind = true, of, Key
		} else if isBare {
			key.Kind = Loose
		}
		w.node(pair.Value, f)
	}
	return of
}
