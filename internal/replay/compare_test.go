package replay

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"backport/internal/history"
	"backport/internal/tree"
)

func TestSame(t *testing.T) {
	for _, test := range []struct {
		why, name, a, b string
		want            bool
	}{
		{"copyright years", "a.txt", "Copyright 2001, 2019, Bakery\n", "Copyright 2001, Bakery\n", true},
		{"other years", "a.txt", "since 2001\n", "since 2019\n", false},
		{"blank lines and trailing space", "a.txt", "a \n\nb\n", "a\nb", true},
		{"indentation of plain text", "a.py", " a\n", "a\n", false},
		{"line endings", "a.c", "a;\r\n", "a;\n", false},
		{"spacing of code", "a.c", "f(a,\n  b);\n", "f( a, b );\n", true},
		{"spacing of comments", "a.c", "/* a\n   b */\n", "/* a b */\n", true},
		{"words of comments", "a.c", "// ab\n", "// ba\n", false},
		{"spacing of strings", "a.c", `s = "a b";`, `s = "a  b";`, false},
		{"split words", "a.c", "int a;", "inta;", false},
		{"order of arguments", "a.c", "f(a, b);", "f(b, a);", false},
		{"order of imports", "A.java", "import b.B;\n\nimport a.A;\nclass A {}\n", "import a.A;\nimport b.B;\nclass A {}\n", true},
		{"includes across code", "a.c", "#include <a>\nx;\n#include <b>\n", "#include <b>\nx;\n#include <a>\n", false},
		{"binary files", "a.bin", "\x00 \n", "\x00\n", false},
	} {
		if got := same(test.name, &tree.File{Data: test.a}, &tree.File{Data: test.b}); got != test.want {
			t.Errorf("%s: same is %v", test.why, got)
		}
	}
	if same("a", nil, &tree.File{}) || !same("a", nil, nil) {
		t.Error("an absent file must equal only an absent file")
	}
}

func TestDistanceFallsAsTextsConverge(t *testing.T) {
	const goal = "start;\nadd(v, p);\nold.name();\n"
	last := -1
	for _, step := range []string{goal, "start;\nadd(p, v);\nold.name();\n", "start;\nadd(p, v);\nnew.name();\n"} {
		if got := distance(step, goal); got <= last {
			t.Errorf("%q is at %d, no further than %d", step, got, last)
		} else {
			last = got
		}
	}
}

func TestParseCases(t *testing.T) {
	cases, err := ParseCases("list", "# name fix backport\r\n\r\none\ta\tb\tmore\r\n")
	if err != nil || len(cases) != 1 || cases[0] != (Case{Name: "one", Fix: "a", Backport: "b", Line: 3}) {
		t.Errorf("got %v, %v", cases, err)
	}
	for list, want := range map[string]string{
		"\none a\n": "list:2: a case needs a name, an upstream commit and a backport",
		"# none\n":  "list lists no case",
	} {
		if _, err := ParseCases("list", list); fmt.Sprint(err) != want {
			t.Errorf("%q: got %v", list, err)
		}
	}
}

func TestOnlyWholeBackportsAreCases(t *testing.T) {
	pair := func(fix, backport string, days int) history.Pair {
		return history.Pair{
			Fix:      history.Commit{Hash: fix, Time: time.Unix(0, 0)},
			Backport: history.Commit{Hash: strings.Repeat(backport, 40), Parents: []string{"p"}, Time: time.Unix(0, 0).AddDate(0, 0, days)},
		}
	}
	cases := CasesOf([]history.Pair{pair("whole", "a", 1), pair("forward", "b", -1), pair("split", "c", 1), pair("split", "d", 1)})
	if len(cases) != 1 || cases[0].Fix != "whole" {
		t.Errorf("the cases are %v", cases)
	}
}
