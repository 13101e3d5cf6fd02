package lang

import (
	"path"
	"strings"
)

const pythonBuiltins = `abs aiter all anext any ascii bin breakpoint bytearray callable chr classmethod compile complex copyright
	delattr dir divmod enumerate eval exec exit filter format frozenset getattr globals hasattr hash help hex id input isinstance
	issubclass iter len locals map max memoryview min next oct open ord pow print property quit range repr reversed round setattr
	slice sorted staticmethod sum super type vars zip Ellipsis NotImplemented GeneratorExit KeyboardInterrupt StopIteration
	StopAsyncIteration SystemExit Exception BaseException ExceptionGroup BaseExceptionGroup Warning
	ArithmeticError AssertionError AttributeError BlockingIOError BrokenPipeError BufferError ChildProcessError
	ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError EOFError EnvironmentError FileExistsError
	FileNotFoundError FloatingPointError IOError ImportError IndentationError IndexError InterruptedError IsADirectoryError
	KeyError LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError NotImplementedError OSError OverflowError
	PermissionError ProcessLookupError RecursionError ReferenceError RuntimeError SyntaxError SystemError TabError TimeoutError
	TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError ValueError WindowsError
	ZeroDivisionError BytesWarning DeprecationWarning EncodingWarning FutureWarning ImportWarning PendingDeprecationWarning
	ResourceWarning RuntimeWarning SyntaxWarning UnicodeWarning UserWarning
	reveal_type basestring long unichr unicode xrange`

func pythonGlobal(p *Program, f *File, q query) (b Binding) {
	if among(q.name, pythonBuiltins) || strings.HasPrefix(q.name, "__") {
		return found()
	}
	return pythonStars(p, f, q)
}

// pythonStars looks in what a file imports with a star.
func pythonStars(p *Program, f *File, q query) (b Binding) {
	for _, d := range f.Outline().Named("*") {
		if p.depth++; p.depth < maxAncestors {
			b = b.or(p.membersOf(pythonImported(p, f, strings.TrimSuffix(d.Type, ":*")), q))
		}
		p.depth--
		if b.State != Found {
			b.State = Unseen
		}
	}
	return b
}

// pythonImported finds "a.b", or the name c in it for "a.b:c".
func pythonImported(p *Program, f *File, imported string) Binding {
	module, name, _ := strings.Cut(imported, ":")
	base, own := pythonPath(p, f.Path, module)
	if !own {
		return outside
	}
	b := pythonModule(p, base)
	if b.State != Found || name == "" || name == "*" {
		return b
	}
	if b = p.membersOf(b, query{f.names, name, Use, NoCall}); b.isKnown() && b.Decls[0].File == f && b.Decls[0].Type == imported {
		return pythonModule(p, path.Join(base, name)) // a package imports its own module
	}
	return b
}

func pythonModule(p *Program, base string) Binding {
	switch {
	case p.Exists(base + ".py"), p.Exists(base):
		return found(&Decl{Name: path.Base(base), Kind: Package, Type: base})
	case p.Exists(base + ".pyx"), p.Exists(base + ".pyi"), p.Exists(base + ".c"), p.Exists(base + ".py.in"):
		return outside
	}
	return Binding{What: "module"}
}

// pythonMember finds what a module declares, or a package's module.
func pythonMember(p *Program, of *Decl, q query) Binding {
	if of.Kind != Package {
		return Binding{}
	}
	f := p.File(of.Type + ".py")
	if f.Text == "" {
		f = p.File(path.Join(of.Type, "__init__.py"))
	}
	b := q.among(f.visible(0, nil, q.name))
	if b.State == Found {
		return b
	}
	if b = pythonModule(p, path.Join(of.Type, q.name)).or(pythonStars(p, f, q)); len(f.Outline().Named("__getattr__")) > 0 || strings.Contains(f.Text, "globals()") {
		b.State = max(b.State, Unseen)
	}
	b.Where = of.Name
	return b
}

// pythonPath returns a module's path without its extension, if it is in a
// package of the tree.
func pythonPath(p *Program, file, module string) (base string, own bool) {
	absolute := strings.TrimLeft(module, ".")
	relative := strings.ReplaceAll(absolute, ".", "/")
	if dots := len(module) - len(absolute); dots > 0 {
		return path.Join(path.Dir(file), strings.Repeat("../", dots-1), relative), true
	}
	top, _, _ := strings.Cut(absolute, ".")
	for dir := range Ancestors(path.Dir(file)) {
		for _, root := range []string{dir, path.Join(dir, "src"), path.Join(dir, "lib")} {
			if !p.Exists(path.Join(root, "__init__.py")) && p.Exists(path.Join(root, top, "__init__.py")) {
				return path.Join(root, relative), true
			}
		}
	}
	return "", false
}

func pythonStatement(d *Decl) string {
	module, name, isFrom := strings.Cut(d.Type, ":")
	statement := "from " + module + " import " + name
	if !isFrom {
		statement, name = "import "+module, module
	}
	if name != d.Name {
		statement += " as " + d.Name
	}
	return statement
}
