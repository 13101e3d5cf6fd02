package port_test

import (
	"fmt"
	"strings"
	"testing"

	"backport/internal/port"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// repeated returns a format n times, with a number of five digits for each "#".
func repeated(n int, format string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(strings.ReplaceAll(format, "#", fmt.Sprintf("%05d", i)))
	}
	return out.String()
}

// indexed returns a tree that lexes each file once, as those on disk do. A
// tree.Map does so for every question.
func indexed(files tree.Map) tree.Tree {
	var changes []tree.Change
	for path, file := range files {
		changes = append(changes, tree.Change{Path: path, After: &file})
	}
	return tree.Overlay(tree.Map{}, changes)
}

// benchmarkScale ports a story of one file at two sizes. The larger should take
// about ten times as long.
func benchmarkScale(b *testing.B, set *rules.Set, path string, tell func(n int) string) {
	const small = 200
	for _, n := range []int{small, 10 * small} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			files := story{path: tell(n)}
			request := files.request(true)
			request.Rules, request.Tree = set, indexed(files.version(inTarget))
			fixed := indexed(files.version(inFixed))
			request.Upstream = func(*patch.Patch) tree.Tree { return fixed }
			b.ReportAllocs()
			var plan *port.Plan
			for b.Loop() {
				plan = must(port.Port(request))
			}
			got, want := must(tree.Overlay(request.Tree, plan.Changes).Read(path)).Data, files.version(inResult)[path].Data
			if got != want || plan.Status() != port.Clean {
				b.Fatalf("the port is %s:\n%.500s", plan.Status(), difference(want, got))
			}
		})
	}
}

func BenchmarkImportHunks(b *testing.B) {
	benchmarkScale(b, general, "shop/Cart.java", func(n int) string {
		return " package shop;\n\n" + repeated(n, ` import lib.p#.A#;
 import lib.p#.B#;
 import lib.p#.C#;
Uimport lib.p#.D#;
+import lib.p#.E#;
Timport lib.p#.F#;
 import lib.p#.G#;
 import lib.p#.H#;
 import lib.p#.I#;
`) + "\n class Cart {}\n"
	})
}

func BenchmarkRenames(b *testing.B) {
	benchmarkScale(b, general, "pool.c", func(n int) string {
		return repeated(n, ` int take#(int want, int limit)
 {
U    int spare# = limit - want;
T    int room# = limit - want;
     want += #;
>    limit -= spare#;
=    limit -= room#;
     limit += #;
U    return spare# + limit;
T    return room# + limit;
 }

`)
	})
}

func BenchmarkRewrites(b *testing.B) {
	set := must(rules.Load("none", rules.Source{Name: "rules.toml", Data: []byte(`
[[rewrite]]
name = "trace"
why = "there is no trace here"
match = "trace(:[args])"
replace = "record(0, :[args])"
`)}))
	benchmarkScale(b, set, "pool.c", func(n int) string {
		return " void record(int level, int n);\n\n" + repeated(n, ` int take#(int want)
 {
     want += #;
     want *= 2;
>    trace(want + #);
=    record(0, want + #);
     want -= #;
     return want;
 }

`)
	})
}

func BenchmarkListEntries(b *testing.B) {
	benchmarkScale(b, general, "test/ProblemList.txt", func(n int) string {
		return repeated(n, ` pool/T#a.java 10# generic-all
+pool/T#b.java 11# generic-all
 pool/T#c.java 12# generic-all
Upool/T#d.java 13# generic-all
Tpool/T#e.java 14# generic-all
-pool/T#f.java 15# generic-all
`)
	})
}
