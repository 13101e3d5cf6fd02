package rules

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"backport/internal/text"
)

// FuzzRules loads a rule file and runs it on a source, of which the bits of
// added choose the added lines.
func FuzzRules(f *testing.F) {
	const code = "if (a) f(1, // one\n  f(x.y, \"s\\n\"));\nelse f(2, 2);\r\n/* @tag a\n * b */\n// @tag c\nf(3, 4);"
	for i, rule := range []string{
		rewriteRule("f(:[a:arg], :[b]);", "if (:[b]) {\n  g(:[a]);\n}"),
		rewriteRule("f(:[a], :[b])", "g(:[b], :[a], :[a])", "where_not.a = '1+'", "imports = ':[a:path]'"),
		rewriteRule("f(:[a], :[a]);", ""),
		rewriteRule(":[a].:[[b]]", ":[b]", "examples = [['a.b', 'b']]"),
		rewriteRule("@tag :[a]", "", "in = 'comment'"),
		rewriteRule(":[a:arg] :[[b]]", ":[b]\n:[a]", "in = 'prose'", "where.b = 'a|n|c'"),
		"[[warn]]\nname = 'w'\nmatch = 'el:[[x]] :[y]'\nsince = 9\n[[move]]\nfrom = '{a,b}:[x].:[[y]]'\nto = [':[y]/*']",
		"include = 'before-17'\n[[drop]]\nname = 'absent-test'\ndisabled = true",
	} {
		f.Add(rule, code, uint16(0xffff), uint8(i))
		f.Add(rule, code, uint16(0x2d), uint8(0))
	}
	// Two edits share a line, next to an empty line that was not added.
	f.Add(rewriteRule("f(:[x])", "g(:[x])"), "f(\n\n\r\n\r\nf(\r\n\n*/);)f()a", uint16(0b1011111), uint8(0))
	f.Fuzz(func(t *testing.T, rules, source string, added uint16, language uint8) {
		set, err := Load("", sources(rules)...)
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Line < 1 {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		if _, err := Format("", set.All()...); err != nil {
			t.Fatalf("loaded rules cannot be written: %v", err)
		}
		set.Test()
		set.Destinations(source)
		paths := []string{"a.c", "A.java", "a.py", "a.sh", "a.xml", "a.go", "a.txt"}
		in := Input{Path: paths[int(language)%len(paths)], Text: source}
		isAdded := func(line int) bool { return added>>(line%16)&1 == 1 }
		in.Added = addedLines(source, isAdded)
		out := set.Rewrite(in)
		for _, hit := range append(set.Warnings(in), out.Hits...) {
			if !isAdded(hit.Line) {
				t.Fatalf("a hit on a line that was not added: %+v", hit)
			}
		}
		checkOtherLines(t, text.Lines(source), out, isAdded)
	})
}

func TestOtherLinesSurviveRandomCode(t *testing.T) {
	pieces := []string{"f(", "f(", ")", ");", ");", "a", "a", ",", "\n", "\n", "\n", "\r\n", " ", "else ", "/*", "*/", "//", "@t "}
	random := rand.New(rand.NewPCG(1, 2))
	for _, rule := range []string{
		rewriteRule("f(:[x]);", ""),
		rewriteRule("f(:[x])", "g(:[x])"),
		rewriteRule("f(:[x])", ":[x]"),
		rewriteRule("f(:[x]);", "if (a)\nf(:[x]);\n"),
		rewriteRule("f(:[x:arg], :[y])", "f(:[y], :[x])"),
		rewriteRule("@t :[x]", "", "in = 'comment'"),
	} {
		set := load(t, "", rule)
		for range 2000 {
			in, added := Input{Path: "a.c"}, random.Uint64()|random.Uint64()
			for range random.IntN(25) {
				in.Text += pieces[random.IntN(len(pieces))]
			}
			isAdded := func(line int) bool { return added>>line&1 == 1 }
			in.Added = addedLines(in.Text, isAdded)
			checkOtherLines(t, text.Lines(in.Text), set.Rewrite(in), isAdded)
		}
	}
}

func addedLines(source string, isAdded func(int) bool) []Span {
	var added []Span
	for i := range text.Lines(source) {
		if isAdded(i) {
			added = append(added, Span{Start: i, End: i + 1})
		}
	}
	return added
}

// checkOtherLines checks that the lines which were not added are all still
// there, unchanged and in order, and that Origin tells them from the rest.
func checkOtherLines(t *testing.T, before []string, out Output, isAdded func(int) bool) {
	after := text.Lines(out.Text)
	if len(after) != len(out.Origin) {
		t.Fatalf("%d origins for %q", len(out.Origin), out.Text)
	}
	var want, got []string
	for i, line := range before {
		if !isAdded(i) {
			want = append(want, line)
		}
	}
	for i, line := range after {
		if !isAdded(out.Origin[i]) {
			got = append(got, line)
		}
	}
	if !slices.Equal(got, want) || len(out.Hits) == 0 && !slices.Equal(before, after) {
		t.Fatalf("%q became %q, with origins %v", before, after, out.Origin)
	}
}
