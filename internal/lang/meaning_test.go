package lang_test

import (
	"testing"

	"backport/internal/lang"
)

func TestWhatCarriesMeaning(t *testing.T) {
	for _, c := range []struct {
		path, a, b string
		same       bool
	}{
		{"a.c", "int a = f(b, c);\n", "\tint a=f( b,\n\n  c ) ; \n", true},
		{"a.c", "// Copyright (c) 2001, Maker\n", "// Copyright (c) 2001, 2020, Maker\n", true},
		{"a.c", "//why  not\n/*so*/\n", "  // why not\n/* so */\n", true},
		{"a.c", "#define A f(1, \\\n   2)\n", "#define A f(1, 2)\n", true},
		{"a.c", "b = c -\n -a;\n", "b = c --a;\n", false},
		{"a.c", "#define F(x) 1\n", "#define F (x) 1\n", false},
		{"a.c", "#define A 1 \\\n\nb();\n", "#define A 1 \\\nb();\n", false},
		{"a.c", "#define A 1 \\ \nb();\n", "#define A 1 \\\nb();\n", false},
		{"a.c", "a();\n#endif\n", "a(); #endif\n", false},
		{"a.c", "// why\nlock();\n", "// why lock();\n", false},
		{"a.c", "s = L\"a\";\n", "s = L \"a\";\n", false},
		{"a.c", "x = 1.5;\n", "x = 1 .5;\n", false},
		{"a.cpp", "A<B<int> > x;\n", "A<B<int>> x;\n", false},
		{"a.cpp", "s = R\"(\n  y\n)\";\n", "s = R\"(\ny\n)\";\n", false},
		{"A.java", "/* @run main -ea -esa */\n", "/* @run main -ea-esa */\n", false},
		{"A.java", "s = \"\"\"\na\n\nb\"\"\";\n", "s = \"\"\"\na\nb\"\"\";\n", false},
		{"A.java", "ok = copyright() < 2048;\n", "ok = copyright() < 1900;\n", false},
		{"A.java", "class A {}\n", "\ufeffclass A {}\n", false},
		{"a.go", "f(a,\n\tb)\n", "f(a, b)\n", true},
		{"a.go", "return\nx\n", "return x\n", false},
		{"a.go", "//go:build linux\n", "// go:build linux\n", false},
		{"a.go", "// #include <a.h>\nimport \"C\"\n", "// #include <a.h>\n\nimport \"C\"\n", false},
		{"a.js", "q = /[ ,]/;\n", "q = /[,]/;\n", false},
		{"a.py", "f(a,\n  b)\n  # why\n", "f(a, b)\n# why\n", true},
		{"a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n", false},
		{"a.py", "a = 1,\nb\n", "a = 1, b\n", false},
		{"a.sh", "#!/bin/sh\n\n  rm  -r \\\n   a\n", "#!/bin/sh\nrm -r a\n", true},
		{"a.sh", "#!/bin/sh\n", "\n#!/bin/sh\n", false},
		{"a.sh", "rm a \\\nb\n", "rm a \\ \nb\n", false},
		{"a.sh", "rm a\\\n b\n", "rm a\\\nb\n", false},
		{"a.sh", "a=1\n", "a =1\n", false},
		{"a.sh", "cat <<EOF\nx\nEOF\n", "cat <<EOF\nx\n  EOF\n", false},
		{"Makefile", "A = b \\\n    c\n", "A  =  b c\n", true},
		{"Makefile", "a:\n\tb\n", "a:\n    b\n", false},
		{"Makefile", "A = b\n", "A = b \n", false},
		{"Makefile", "a:\n\techo 'b  c'\n", "a:\n\techo 'b c'\n", false},
		{"a.yml", "a:   b # why\n", "a: b  # why\n", true},
		{"a.yml", "a: b  c\n", "a: b c\n", false},
		{"a.yml", "a:\n  b: 1\n", "a:\nb: 1\n", false},
		{"a.xml", "<a b=\"c\"\n   d=\"e\"/>\n", "<a b=\"c\" d=\"e\"/>\n", true},
		{"a.properties", "  a=1\n\n#  why \n", "a=1\n# why\n", true},
		{"a.properties", "a=1\n", "a=1 \n", false},
		{"a.md", "a\n\n\nb\n", "a\n\nb\n", true},
		{"a.md", "a\n\nb\n", "a\nb\n", false},
		{"README", "Copyright 2001 Maker\n", "Copyright 2002 Maker\n", true},
		{"data", "# Copyright 2001 Maker\n", "# Copyright 2002 Maker\n", false},
		{"data", "a\n\nb\n", "a\nb\n", false},
		{"data", " a\n", "a\n", false},
	} {
		if got := lang.SameText(lang.Parse(c.path, c.a), lang.Parse(c.path, c.b)); got != c.same {
			t.Errorf("%s: %q and %q: same is %v", c.path, c.a, c.b, got)
		}
	}
}
