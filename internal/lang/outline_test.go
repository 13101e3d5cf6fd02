package lang_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"backport/internal/lang"
)

// samples has a sound source for each profile.
var samples = map[string]string{
	"shop/Cart.java": `package shop;

import java.util.List;

/** Not a { block. */
class Cart extends Basket {
    static final int MAX = 3;
    Cart(int size) { super(size); }
    @Override
    int add(List<String> items, int... counts) {
        String note = """
            } void fake() {
            """;
        if (items.isEmpty()) {
            till.ring(MAX, weigh(1, 2));
        }
        return 0;
    }
    enum Size { SMALL, LARGE }
}
`,
	"pool.cpp": `#include "pool.h"
#define SUM(a, b) \
    ((a) + (b))
struct Pool {
    int taken;
    int take(int want, int spare = 0);
};
int Pool::take(int want, int spare) {
    const char *note = R"(} {)";
#ifdef SHARED
    lock(this);
#else
    if (!want) goto done;
#endif
done:
    return taken;
}
`,
	"cart/cart.go": `package cart

import (
	"fmt"
	str "strings"
)

type Cart struct {
	count int
}

func (c *Cart) Add(name string, sizes ...int) {
	label := str.ToUpper(name)
	for range sizes {
		fmt.Println(label, ` + "`}`" + `)
	}
}
`,
	"shop/cart.py": `import os
from shop.till import ring as bell

class Cart(Basket):
    """A cart.
def fake():
    """
    @cached
    def add(self, item, count=1):
        if count:
            bell(item,
  os.sep)
        total = count
        return total
`,
	"cart.js":         "class Cart {\n}\nfunction add(item) {\n  if (/[}]/.test(item)) {\n    ring(`}`);\n  }\n}\n",
	"cart.rs":         "impl Cart {\n    fn add<'a>(&self, item: &'a str) {\n        ring('}', r#\"}\"#);\n    }\n}\n",
	"cart.rb":         "class Cart\n  def add(item)\n    ring(<<~END)\ntext\n    END\n    item =~ /a/\n  end\nend\n",
	"cart.sh":         "#!/bin/sh\nadd() {\n  if [ -n \"$1\" ]; then\n    cat <<EOF\nfi\nEOF\n    ring\n  fi\n}\n",
	"Makefile":        "CC = cc \\\n  -O\nifdef DEBUG\nFLAGS = -g\nendif\npool: pool.c\n\t$(CC) pool.c\n",
	"ci.yml":          "jobs:\n  build:\n    run: |\n      fake: key\n    image: 'slim'\n  test:\n    - name: unit\n",
	"pom.xml":         "<?xml version=\"1.0\"?>\n<project>\n  <!-- <fake> -->\n  <build>\n    <plugin id=\"a>b\"/>\n  </build>\n  <![CDATA[ <fake> ]]>\n</project>\n",
	"shop.properties": "# Copyright (c) 2001, 2019, Nobody\nsize = 1, \\\n  fake = 2\ncolour: red\n",
	"guide.md":        "# Shop\n\n## Carts\n\n```\n# fake\n```\n\nPush it.\n\n## Tills\n\nRing it.\n",
	"build.gradle":    "plugins {\n  id 'cart' // }\n}\n",
	"shop.toml":       "[cart] # all\nsize = \"1\"\n",
	"index.html":      "<p>A cart<!-- c --><br>\n",
	"notes.txt":       "Copyright 2019 Nobody\nA cart.\n",
	"prices.tsv":      "cart\t{ 1\n",
}

// eachEnding checks a sample with each line ending.
func eachEnding(t *testing.T, path string, check func(*testing.T, *lang.File)) {
	t.Helper()
	for name, ending := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run(path+"/"+name, func(t *testing.T) { check(t, lang.Parse(path, strings.ReplaceAll(samples[path], "\n", ending))) })
	}
}

func lineWith(f *lang.File, part string) int {
	before, _, found := strings.Cut(f.Text, part)
	if !found {
		panic("no line has " + part)
	}
	return strings.Count(before, "\n")
}

func TestScopesAroundALine(t *testing.T) {
	for _, c := range []struct{ path, line, want string }{
		{"shop/Cart.java", "import", ""},
		{"shop/Cart.java", "int add", "Cart"},
		{"shop/Cart.java", "till.ring", "Cart add"},
		{"shop/Cart.java", "return 0", "Cart add"},
		{"pool.cpp", "int taken", "Pool"},
		{"pool.cpp", "return taken", "take"},
		{"cart/cart.go", "count int", "Cart"},
		{"cart/cart.go", "fmt.Println", "Add"},
		{"shop/cart.py", "os.sep", "Cart add"},
		{"shop/cart.py", "return total", "Cart add"},
		{"cart.js", "ring", "add"},
		{"cart.rs", "ring", "Cart add"},
		{"cart.rb", "item =~", "Cart add"},
		{"cart.sh", "ring", "add"},
		{"Makefile", "$(CC)", "pool"},
		{"ci.yml", "image", "jobs build"},
		{"pom.xml", "<plugin", "project build"},
		{"guide.md", "Push it", "Shop Carts"},
		{"guide.md", "Ring it", "Shop Tills"},
		{"prices.tsv", "cart", ""},
	} {
		eachEnding(t, c.path, func(t *testing.T, f *lang.File) {
			var names []string
			for s := f.Outline().ScopeAt(lineWith(f, c.line)); s != nil; s = s.Parent {
				if s.Kind != lang.Block {
					names = slices.Insert(names, 0, s.Name)
				}
			}
			if got := strings.Join(names, " "); got != c.want {
				t.Errorf("%q is in %q, want %q", c.line, got, c.want)
			}
		})
	}
}

func TestConditionsAroundALine(t *testing.T) {
	for _, c := range []struct{ path, inside, outside, word string }{
		{"shop/Cart.java", "till.ring", "return 0", "isEmpty"},
		{"shop/cart.py", "bell(item", "return total", "count"},
		{"pool.cpp", "lock(this)", "return taken", "SHARED"},
		{"pool.cpp", "goto done", "const char", "SHARED"},
		{"Makefile", "FLAGS", "pool:", "DEBUG"},
	} {
		eachEnding(t, c.path, func(t *testing.T, f *lang.File) {
			condition := func(part string) string {
				if arm := f.Outline().ArmAt(lineWith(f, part)); arm != nil {
					return arm.Head
				}
				if block := f.Outline().ScopeAt(lineWith(f, part)).Conditional(); block != nil {
					return block.Condition()
				}
				return ""
			}
			if in, out := condition(c.inside), condition(c.outside); !strings.Contains(in, c.word) || out != "" {
				t.Errorf("%q is under %q, and %q under %q", c.inside, in, c.outside, out)
			}
		})
	}
}

func TestDeclarations(t *testing.T) {
	kinds := map[lang.DeclKind]string{
		lang.Variable: "var", lang.Func: "func", lang.Constructor: "new", lang.Type: "type",
		lang.Macro: "macro", lang.Import: "import", lang.Label: "label", lang.Entry: "entry",
	}
	// Each name has its line, kind, owner if it is a member, and least number of arguments.
	for path, names := range map[string]map[string]string{
		"shop/Cart.java": {
			"List": "3 import", "Cart": "6 type, 8 new Cart (1)", "MAX": "7 var Cart", "add": "10 func Cart (1+)",
			"items": "10 local var", "note": "11 local var", "LARGE": "19 var Size", "fake": "", "till": "",
		},
		"pool.cpp": {
			"SUM": "2 macro (2)", "Pool": "4 type", "taken": "5 var Pool", "note": "9 local var", "done": "15 local label", "lock": "",
		},
		"cart/cart.go": {
			"fmt": "4 import", "str": "5 import", "Cart": "8 type", "count": "9 var Cart", "Add": "12 func Cart (1+)", "label": "13 local var", "strings": "",
		},
		"shop/cart.py":    {"os": "1 import", "bell": "2 import", "Cart": "4 type", "total": "13 local var", "fake": "", "ring": ""},
		"shop.properties": {"size": "2 entry", "colour": "4 entry", "fake": ""},
	} {
		eachEnding(t, path, func(t *testing.T, f *lang.File) {
			for name, want := range names {
				var got []string
				for _, d := range f.Outline().Named(name) {
					s := fmt.Sprint(d.Line+1, " ", kinds[d.Kind])
					if d.IsLocal() {
						s = fmt.Sprint(d.Line+1, " local ", kinds[d.Kind])
					} else if d.OwnerName() != "" {
						s += " " + d.OwnerName()
					}
					if d.Arity.Known && d.Arity.Max == d.Arity.Min {
						s += fmt.Sprintf(" (%d)", d.Arity.Min)
					} else if d.Arity.Known {
						s += fmt.Sprintf(" (%d+)", d.Arity.Min)
					}
					got = append(got, s)
				}
				if got := strings.Join(got, ", "); got != want {
					t.Errorf("%s is %q, want %q", name, got, want)
				}
			}
		})
	}
}

func TestReferences(t *testing.T) {
	for _, c := range []struct{ path, line, want string }{
		{"shop/Cart.java", "till.ring", "till till.ring(2) MAX weigh(2)"},
		{"shop/Cart.java", "void fake", ""},
		{"pool.cpp", "goto done", "want done"},
		{"cart/cart.go", "fmt.Println", "fmt fmt.Println(2) label"},
		{"shop/cart.py", "os.sep", "os os.sep"},
	} {
		eachEnding(t, c.path, func(t *testing.T, f *lang.File) {
			var got []string
			for _, ref := range f.Outline().Refs {
				if ref.Line == lineWith(f, c.line) && ref.Args == lang.NoCall {
					got = append(got, ref.Spelling())
				} else if ref.Line == lineWith(f, c.line) {
					got = append(got, fmt.Sprintf("%s(%d)", ref.Spelling(), ref.Args))
				}
			}
			if want := strings.Fields(c.want); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Errorf("the line with %q refers to %q, want %q", c.line, got, want)
			}
		})
	}
}

func TestSoundSourcesHaveNoFlaws(t *testing.T) {
	for path := range samples {
		eachEnding(t, path, func(t *testing.T, f *lang.File) {
			if flaws := f.Outline().Flaws; len(flaws) > 0 {
				t.Errorf("flaws: %v", flaws)
			}
		})
	}
}

func TestFlaws(t *testing.T) {
	for _, c := range []struct{ path, sound, flawed string }{
		{"shop/Cart.java", "if (items.isEmpty()) {", "if (items.isEmpty())"},
		{"shop/Cart.java", "weigh(1, 2)", "weigh(1, 2"},
		{"shop/Cart.java", "if (items.isEmpty())", "try"},
		{"shop/Cart.java", "if (items.isEmpty())", "else"},
		{"shop/Cart.java", "if (items.isEmpty())", "catch (Error e)"},
		{"pool.cpp", "#endif", ""},
		{"pool.cpp", "#ifdef SHARED", ""},
		{"cart/cart.go", "for range sizes {", ""},
		{"shop/cart.py", "os.sep)", "os.sep"},
		{"shop/cart.py", "if count:", "try:"},
		{"cart.js", "(item) {", "(item)"},
		{"cart.rs", "impl Cart {", ""},
		{"cart.sh", "  fi\n", ""},
		{"Makefile", "endif", ""},
		{"pom.xml", "</build>", ""},
	} {
		if f := lang.Parse(c.path, strings.Replace(samples[c.path], c.sound, c.flawed, 1)); len(f.Outline().Flaws) == 0 {
			t.Errorf("%s has no flaw with %q for %q", c.path, c.flawed, c.sound)
		}
	}
}
