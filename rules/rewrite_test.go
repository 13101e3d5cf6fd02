package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"backport/internal/lang"
	"backport/internal/text"
)

// marked makes an input from text in which "+" opens each added line. Without
// any mark, every line is added.
func marked(path, source string) Input {
	in := Input{Path: path}
	for i, line := range text.Lines(source) {
		line, added := strings.CutPrefix(line, "+")
		if in.Text += line; added {
			in.Added = append(in.Added, Span{Start: i, End: i + 1})
		}
	}
	if in.Added == nil {
		in.Added = []Span{{End: len(source)}}
	}
	return in
}

func rewriteRule(match, replace string, more ...string) string {
	return fmt.Sprintf("[[rewrite]]\nname = 'r'\nmatch = %s\nreplace = %s\n%s", quote(match), quote(replace), strings.Join(more, "\n"))
}

// mapTree is a tree of files, by path.
type mapTree map[string]string

func (t mapTree) Content(path string) string { return t[path] }

func (t mapTree) Exists(path string) bool {
	for file := range t {
		if strings.HasPrefix(file+"/", path+"/") {
			return true
		}
	}
	return false
}

func TestMatching(t *testing.T) {
	const same = "unchanged"
	comment := `in = "comment"`
	for _, test := range []struct{ name, path, rule, before, want string }{
		{"spacing", "a.c", rewriteRule("f(:[x]);", "g(:[x]);"), "f /* c */ ( a + b )\t;", "g(a + b);"},
		{"balanced", "a.c", rewriteRule("f(:[x])", "<:[x]>"), `f(g(1), ")", a[2])`, `<g(1), ")", a[2]>`},
		{"unbalanced", "a.c", rewriteRule("f(:[x])", "g"), "f(a[)]", same},
		{"empty hole", "a.c", rewriteRule("f(:[x])", "g(:[x])"), "f()", "g()"},
		{"nested", "a.c", rewriteRule("f(:[x])", "g(:[x])"), "f(f(1), f(f()))", "g(g(1), g(g()))"},
		{"comments and strings", "a.c", rewriteRule("f()", "g()"), "// f()\n\"f()\" /* f() */", same},
		{"inner comment kept", "a.c", rewriteRule("f(:[x])", "g(:[x])"), "f(a, /* b */ c)", "g(a, /* b */ c)"},
		{"stops at a semicolon", "a.c", rewriteRule("begin :[x] end", "x"), "begin a; b end", same},
		{"stops at a block", "a.c", rewriteRule("begin :[x] end", "x"), "begin {a} end", same},
		{"enclosed takes statements", "a.c", rewriteRule("do { :[x] }", "{:[x]}"), "do { a; { b; } }", "{a; { b; }}"},
		{"stops at a Python line", "a.py", rewriteRule("begin :[x] end", "x"), "begin a\nb end", same},
		{"Python division", "a.py", rewriteRule("a // b", "c", `files = "*.py"`), "a // b # a // b", "c # a // b"},
		{"word", "a.c", rewriteRule("f(:[[x]])", "g(:[x])"), `f(a) f(a.b) f("a")`, `g(a) f(a.b) f("a")`},
		{"part of a word", "a.c", rewriteRule("get_:[[x]]_now()", ":[x]()"), "get_a_now() get__now() xget_a_now()", "a() get__now() xget_a_now()"},
		{"repeated", "a.c", rewriteRule("max(:[x], :[x])", ":[x]"), "max(a+b, a + b) max(a, b)", "a+b max(a, b)"},
		{"repeated after a false start", "a.c", rewriteRule("k :[x] = :[x];", "ok"), "k k a = a;", "k ok"},
		{"anonymous", "a.c", rewriteRule("f(:[_], :[_])", "g"), "f(a, b)", "g"},
		{"arguments", "a.c", rewriteRule("f(:[a:arg], :[b:arg])", "f(:[b], :[a])"), "f(g(1, 2), m<K, V>()) f(1, 2, 3) f(a < b, c > d)", "f(m<K, V>(), g(1, 2)) f(1, 2, 3) f(c > d, a < b)"},
		{"where", "a.c", rewriteRule("f(:[x])", "g", `where.x = '\d+'`, `where_not.x = "0|1"`), "f(12) f(1a) f(1)", "g f(1a) f(1)"},
		{"whole operators", "a.c", rewriteRule("x = 1", "y"), "x == 1", same},
		{"qualified", "A.java", rewriteRule("Path.of(", "Paths.get("), "a.Path.of(b) MyPath.of(b) x -> Path.of(b)", "a.Path.of(b) MyPath.of(b) x -> Paths.get(b)"},
		{"member", "A.java", rewriteRule("size()", "length()"), "a.size()", "a.length()"},
		{"leading operand", "A.java", rewriteRule(":[s].trim()", "trim(:[s])"), "return (a + b).trim() + new B<C>(1).d[0].trim().trim();", "return trim((a + b)) + trim(trim(new B<C>(1).d[0]));"},
		{"operand after a condition", "A.java", rewriteRule(":[s].trim()", "trim(:[s])"), "if (a) (b).trim(); (T) (c).trim();", "if (a) trim((b)); (T) (c).trim();"},
		{"trailing operand", "a.c", rewriteRule("await :[x]", "wait(:[x])"), "await a->b(1) + 2;", "wait(a->b(1)) + 2;"},
		{"else", "a.c", rewriteRule("log(:[x]);", "if (on) put(:[x]);"), "if (a) log(1); /* c */ else log(2);", "if (a) { if (on) put(1); } /* c */ else if (on) put(2);"},
		{"two statements as a body", "a.c", rewriteRule("f();", "a(); b();"), "while (x) f(); f();", "while (x) { a(); b(); } a(); b();"},
		{"removed body", "a.c", rewriteRule("f();", ""), "if (x)\n  f();\ng();\n", "if (x)\n  {}\ng();\n"},
		{"removed line", "a.c", rewriteRule("f();", ""), "a();\n  f();\nb(); f();\nf(); c();\n", "a();\nb();\nc();\n"},
		{"two removals on a line", "a.c", rewriteRule("f();", ""), "a();\n  f(); f();\nb();\n", "a();\nb();\n"},
		{"CRLF", "a.c", rewriteRule("f();", "a();\nb();"), "x;\r\n\tf();\r\n", "x;\r\n\ta();\r\n\tb();\r\n"},
		{"macro", "a.c", rewriteRule("f(:[x]);", "a(:[x]);\nb();"), "#define M \\\n  f( \\\n  1); \\\n  c\n", "#define M \\\n  a(1); \\\n  b(); \\\n  c\n"},
		{"directive", "a.c", rewriteRule("f(:[x])", "g(:[x])"), "f(\n#if A\n1\n#endif\n)", same},
		{"line breaks", "a.c", rewriteRule("f(:[a], :[b])", "f(:[a], g(:[b]))"), "f(1,\n  2)", "f(1,\n  g(2))"},
		{"tag", "A.java", rewriteRule("@modules :[m]", "", comment), "/**\n * @modules a\n *   b\n *\n * Text\n */", "/**\n *\n * Text\n */"},
		{"tag before the end", "A.java", rewriteRule("@modules :[m]", "", comment), "/* @test\n * @modules a */ class A {}", "/* @test\n */ class A {}"},
		{"tags on one line", "A.java", rewriteRule("@modules :[m]", "", comment), "/* @test @modules a @run b */", "/* @test @run b */"},
		{"tag in line comments", "a.sh", rewriteRule("@modules :[m]", "", comment), "# @modules a\n#   b\nls\n# c\n", "ls\n# c\n"},
		{"tag with CRLF", "A.java", rewriteRule("@modules :[m]", "", comment), "/*\r\n * @modules\r\n *   b\r\n */\r\n", "/*\r\n */\r\n"},
		{"new tag", "A.java", rewriteRule("@key a", "@key a\n@key b", comment), "/*\n * @key a\n */", "/*\n * @key a\n * @key b\n */"},
		{"prose by line", "A.java", rewriteRule("TODO :[x]", "Later: :[x]", comment), "/* TODO a\n * b */ TODO c", "/* Later: a\n * b */ TODO c"},
		{"string", "A.java", rewriteRule("old.api", "new.api", `in = "string"`), `old.api("\told.api", "x.old.api", "old. api")`, `old.api("\tnew.api", "x.old.api", "old. api")`},
		{"prose", "A.java", rewriteRule("a", "b", `in = "prose"`), `a("a" /* a */, "a")`, `a("b" /* b */, "b")`},
		{"other bytes", "a.c", rewriteRule("f(:[x])", "g(:[x])"), "f(\"\xe9\") // \xff", "g(\"\xe9\") // \xff"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.want == same {
				test.want = test.before
			}
			if got := load(t, "", test.rule).Rewrite(marked(test.path, test.before)).Text; got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestOnlyAddedLinesChange(t *testing.T) {
	set := load(t, "", rewriteRule("f(:[x])", "g(:[x])"))
	for _, test := range []struct {
		before, want string
		look         []bool
	}{
		{"f(1)\n+f(2)\nf(3)\n", "f(1)\ng(2)\nf(3)\n", []bool{false}},
		{"+f(1,\n  2)\n", "g(1,\n  2)\n", []bool{false}},
		{"f(1,\n+  2)\n", "f(1,\n  2)\n", []bool{true}},
		{"f(1)\n+h(2)\n", "f(1)\nh(2)\n", nil},
		{"/*\n+f(1)\n*/\n", "/*\nf(1)\n*/\n", nil},
	} {
		out := set.Rewrite(marked("a.c", test.before))
		var look []bool
		for _, hit := range out.Hits {
			look = append(look, hit.Look)
		}
		if out.Text != test.want || !slices.Equal(look, test.look) {
			t.Errorf("%q gives %q with looks %v, want %q with %v", test.before, out.Text, look, test.want, test.look)
		}
	}
}

func TestHitsAndOrigins(t *testing.T) {
	in := marked("hotspot/src/share/vm/jfr/pool.cpp", "{\n+  log_info(jfr) ( // for users\n+    \"Pool is empty\");\n+  p = nullptr;\n}\n")
	want := Output{
		Text:   "{\n  if (LogJFR) tty->print_cr(\"Pool is empty\");\n  p = NULL;\n}\n",
		Origin: []int{0, 1, 3, 4},
		Hits: []Hit{
			{
				Rule: "jfr-log-info", Why: "8u has no unified logging", Line: 1, Required: true, DroppedComment: "// for users",
				Before: "log_info(jfr) ( // for users\n    \"Pool is empty\");", After: `if (LogJFR) tty->print_cr("Pool is empty");`,
			},
			{Rule: "nullptr", Why: "HotSpot is C++98 here", Line: 3, Before: "nullptr", After: "NULL", Required: true},
		},
	}
	set := load(t, "8u")
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if got := set.Rewrite(in); !reflect.DeepEqual(got, want) {
				t.Errorf("got  %+v\nwant %+v", got, want)
			}
		})
	}
	group.Wait()
}

func TestLaterRewritesSeeNewLines(t *testing.T) {
	set := load(t, "", rewriteRule("a;", "b;\nc;"), "[[rewrite]]\nname = 's'\nmatch = 'c'\nreplace = 'd'")
	out := set.Rewrite(marked("a.c", "c;\n+a;\nc;\n"))
	if out.Text != "c;\nb;\nd;\nc;\n" || !slices.Equal(out.Origin, []int{0, 1, 1, 2}) || out.Hits[1].Line != 1 {
		t.Errorf("got %+v", out)
	}
}

func TestSince(t *testing.T) {
	const old, swapped = "Atomic::add(p, 1);", "Atomic::add(1, p);"
	set := load(t, "11u")
	for from, want := range map[int]struct {
		text string
		hits int
	}{0: {old, 1}, 13: {old, 0}, 14: {swapped, 1}, 15: {swapped, 1}} {
		in := marked("src/hotspot/share/a.cpp", old)
		in.From = from
		out := set.Rewrite(in)
		if out.Text != want.text || len(out.Hits) != want.hits || want.hits > 0 && out.Hits[0].Look != (from != 15) {
			t.Errorf("from %d: got %+v", from, out)
		}
	}
}

func TestConditionsOnTheTree(t *testing.T) {
	set := load(t, "", rewriteRule("import :[c];", "import old.:[c];",
		`if_exists = "old/:[c:path].java"`, `unless_exists = "new/:[c:path].java"`, `imports = "// :[c]"`))
	in := marked("A.java", "import a.B; import a.C; import a.D;")
	if out := set.Rewrite(in); out.Text != in.Text {
		t.Errorf("without a tree: %q", out.Text)
	}
	in.Tree = mapTree{"old/a/B.java": "", "old/a/C.java": "", "new/a/C.java": ""}
	out := set.Rewrite(in)
	if out.Text != "import old.a.B; import a.C; import a.D;" || !slices.Equal(out.Hits[0].Imports, []string{"// a.B"}) {
		t.Errorf("got %+v", out)
	}
}

func TestWarnings(t *testing.T) {
	in := marked("hotspot/test/T.java", "var a = 1;\n+// @run main -XX:+UseG1GC -XX:-UseG1 T\n+var b = f(\"-XX:NewFlag=1\");\n")
	in.Tree = mapTree{"hotspot/src/share/vm/runtime/globals.hpp": "product(bool, UseG1GC, false)"}
	var got []string
	for _, hit := range load(t, "8u").Warnings(in) {
		got = append(got, fmt.Sprint(hit.Line, " ", hit.Rule, " ", hit.Before, " ", hit.Look))
	}
	if want := []string{"1 jvm-flag -XX:-UseG1 true", "2 local-var var b true", "2 jvm-flag -XX:NewFlag true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNothingIsLexedWithoutTheWords(t *testing.T) {
	far := "Path.of(a); var b = c;\n" + strings.Repeat("x;\n", nearLines+1)
	d := newDocument(marked("jdk/src/A.java", far+"+int variable = MyPath.offset(list.size());\n"), lang.Java)
	set := load(t, "8u")
	for _, rule := range set.All() {
		if rewrite, ok := rule.(*Rewrite); ok && rewrite.Covers(d.Path) {
			d.rewrite(rewrite)
		} else if warn, ok := rule.(*Warn); ok && warn.Covers(d.Path) {
			d.warn(warn)
		}
		if len(d.streams) > 0 {
			t.Fatalf("%s lexed the file", rule.Info().Name)
		}
	}
}

// A search that backtracks too much runs out of steps and says so, which makes
// this a test of linear time that needs no clock.
func TestSearchStaysLinear(t *testing.T) {
	const n = 20000
	for match, source := range map[string]string{
		"f(:[a], :[b], :[c], :[d], end)": "end f(" + strings.Repeat("x, ", n) + "y)",
		"a :[x] a :[y] a :[z] b":         "b\n" + strings.Repeat("a\n", n),
		":[x].end()":                     "end " + strings.Repeat("a().", n) + "b()",
		"f(:[x]) end":                    "end " + strings.Repeat("f(", n) + strings.Repeat(")", n),
	} {
		if out := load(t, "", rewriteRule(match, "z")).Rewrite(marked("a.c", source)); len(out.Hits) > 0 {
			t.Errorf("%s: %s", match, out.Hits[0].Why)
		}
	}
}

func TestLimitsAskForALook(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("f(", n) + strings.Repeat(")", n) }
	if out := load(t, "", rewriteRule("f(:[x])", "g(:[x])")).Rewrite(marked("a.c", nested(maxNesting))); strings.Contains(out.Text, "f") {
		t.Errorf("nesting at the limit gives %q", out.Text)
	}
	for _, test := range []struct{ rule, source string }{
		{rewriteRule("f(:[x])", "g(:[x])"), nested(maxNesting + 1)},
		{rewriteRule("f(:[x])", "g(:[x], :[x])"), nested(60)},
		{rewriteRule("f(:[x], :[y], :[x], :[y], end)", "g"), "end f(" + strings.Repeat("x, ", 5000) + "y)"},
	} {
		out := load(t, "", test.rule).Rewrite(marked("a.c", test.source))
		if !slices.ContainsFunc(out.Hits, func(hit Hit) bool { return hit.Look }) || len(out.Text) > 200*len(test.source) {
			t.Errorf("%s: no look, or %d bytes", test.rule, len(out.Text))
		}
	}
}

func BenchmarkRewrite(b *testing.B) {
	set := load(b, "8u")
	body := strings.Repeat("    int size = pool.size(); // used\n", 1000)
	for name, line := range map[string]string{"no match": "+size++;\n", "match": "+p = Path.of(name);\n"} {
		in := marked("jdk/src/A.java", body+line+body)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				set.Rewrite(in)
				set.Warnings(in)
			}
		})
	}
}
