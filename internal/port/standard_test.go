package port_test

import (
	"testing"

	"backport/internal/note"
	"backport/rules"
)

func TestOldStandards(t *testing.T) {
	set := must(rules.Load("", rules.Source{Name: "old.toml", Data: []byte(`
[[standard]]
name = "c89"
why = "the compiler is old"
files = ["*.c"]
language = "C89"

[[standard]]
name = "java"
why = "the compiler is old"
files = ["*.java"]
language = "java 8"
`)}))
	pool := func(top, body string) story {
		return story{"pool.c": ` int measure(int n);
 int pool_take(int want)
 {
     int taken = 0;
` + top + `     taken = measure(want);
` + body + `     return taken;
 }
`}
	}
	cart := func(body string) story {
		return story{"Cart.java": ` import java.util.List;
 class Cart<T> {
     long weight() { return 0; }
     List<String> names() { return null; }
     T first() { return null; }
     Cart<T> self;
     void ship() {
` + body + `     }
 }
`}
	}
	for _, c := range []storyCase{
		{"a late declaration is split", pool("=    int spare;\n", ">    int spare = want - taken;\n=    spare = want - taken;\n+    taken += spare;\n"), verdict{}},
		{"one with no value is moved", pool("=    char name[16];\n", ">    char name[16];\n+    name[0] = 0;\n"), verdict{}},
		{"one that is first stays", pool("+    int spare = want;\n", "+    taken += spare;\n"), verdict{}},
		{"one that opens an inner block stays", pool("", "+    if (want) {\n+        int spare = want;\n+        taken += spare;\n+    }\n"), verdict{}},
		{"a constant cannot be split", pool("", "+    const int spare = want;\n+    taken += spare;\n"), verdict{look: note.Rule, at: "const int", says: "start of its block"}},
		{"nor can a loop's variable", pool("", "+    for (int i = 0; i < want; i++) taken++;\n"), verdict{look: note.Rule, at: "for (int"}},

		{"var takes a method's type", cart(">        var grams = self.weight();\n=        long grams = self.weight();\n"), verdict{}},
		{"unless the file has var already", cart("         var was = weight();\n+        var grams = self.weight();\n"), verdict{}},
		{"but not one with arguments", cart("+        var all = names();\n"), verdict{}},
		{"nor a type parameter", cart("+        var one = self.first();\n"), verdict{}},
		{"nor an operand's", cart("+        var isLight = 5 > weight();\n"), verdict{}},
	} {
		eachWay(t, c.name, func(t *testing.T, withUpstream bool) {
			request := c.files.request(withUpstream)
			request.Rules = set
			c.files.expectOf(t, request, c.want)
		})
	}
}
