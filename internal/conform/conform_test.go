package conform_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"backport/internal/conform"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

const testRules = `
[[move]]
name = "layout"
from = "src/:[rest]"
to = "vm/src/:[rest]"

[[move]]
name = "copies"
from = "data/:[name]"
to = ["data/:[name]", "test/data/:[name]"]

[[rewrite]]
name = "log"
why = "there is no logging"
match = "log_info(:[args]);"
replace = "print(:[args]);"
required = true

[[rewrite]]
name = "null"
why = "the style is older"
match = "nullptr"
replace = "NULL"

[[rewrite]]
name = "list-of"
why = "there is no List.of"
match = "List.of(:[args])"
replace = "Arrays.asList(:[args])"
imports = ["import java.util.Arrays;"]

[[rewrite]]
name = "guard"
why = "tracing is by flag"
match = "trace(:[args]);"
replace = "if (Trace) {\n  print(:[args]);\n}"

[[rewrite]]
name = "swap"
why = "the arguments may be swapped"
match = "add(:[a], :[b])"
replace = "add(:[b], :[a])"
look = true

[[drop]]
name = "absent"
when = "file-absent"
files = ["**/optional/**"]
`

// files is a tree's content by path. An empty text is no file.
type files map[string]string

const gone = ""

func (f files) with(changes files) files {
	all := files{}
	maps.Copy(all, f)
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_, data string) bool { return data == gone })
	return all
}

func (f files) tree() tree.Map {
	m := tree.Map{}
	for name, data := range f {
		m[name] = tree.File{Data: data, Mode: patch.Regular}
	}
	return m
}

// diff returns a bare diff, as if it were read from a file.
func diff(before, changes files) []*patch.Patch {
	version := func(f files, name string) *patch.Version {
		if f[name] == gone {
			return nil
		}
		return &patch.Version{Path: name, Data: f[name]}
	}
	p := &patch.Patch{}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if file := patch.Diff(version(before, name), version(changes, name)); file != nil {
			file.Whole = nil
			p.Files = append(p.Files, file)
		}
	}
	return []*patch.Patch{p}
}

var loadRules = sync.OnceValues(func() (*rules.Set, error) {
	return rules.Load("none", rules.Source{Name: "test.toml", Data: []byte(testRules)})
})

func plan(t testing.TB, base tree.Tree, original []*patch.Patch) (port.Request, *port.Plan) {
	t.Helper()
	set, err := loadRules()
	if err != nil {
		t.Fatal(err)
	}
	request := port.Request{Patches: original, Rules: set, Tree: base}
	made, err := port.Port(request)
	if err != nil {
		t.Fatal(err)
	}
	return request, made
}

// check compares two patches; with no base, alone.
func check(t testing.TB, base files, original, candidate []*patch.Patch) *conform.Report {
	t.Helper()
	var onto tree.Tree = base.tree()
	var err error
	if base == nil {
		if onto, err = conform.Sketch(candidate); err != nil {
			t.Fatal(err)
		}
	}
	request, made := plan(t, onto, original)
	report, err := conform.Check(conform.Request{Port: request, Plan: made, Candidate: candidate, Sketched: base == nil})
	if err != nil {
		t.Fatal(err)
	}
	for _, item := range slices.Concat(report.Findings, report.Explained) {
		for _, row := range slices.Concat(item.Original, item.Port, item.Backport) {
			done := 0
			for _, mark := range row.Marks {
				if mark.Start < done || mark.End > len(row.Text) {
					t.Errorf("marks out of order: %+v", row)
				}
				done = mark.End
			}
		}
	}
	if base != nil {
		requireRealLines(t, base, report)
	}
	return report
}

// requireRealLines holds each row of the backport's side to the line that it claims to be.
func requireRealLines(t testing.TB, base files, report *conform.Report) {
	t.Helper()
	after := maps.Clone(base)
	for _, change := range report.Changes {
		if after[change.Path] = gone; change.After != nil {
			after[change.Path] = change.After.Data
		}
	}
	for _, item := range slices.Concat(report.Findings, report.Explained) {
		for _, place := range item.Places() {
			lines := text.ChompAll(text.Lines(after[place.Path]))
			for _, row := range place.Backport {
				if row.Line > 0 && (row.Line > len(lines) || lines[row.Line-1] != row.Text) || row.Line+row.OldLine+row.Skipped == 0 {
					t.Errorf("%s: the backport has no %+v", place.Path, row)
				}
			}
		}
	}
}

// outline lists the findings with their places, then the kinds explained.
func outline(report *conform.Report) string {
	var findings, explained []string
	for _, item := range report.Findings {
		findings = append(findings, strings.TrimSuffix(fmt.Sprintf("%s %s:%d", item.Kind, item.Path, item.Line), ":0"))
	}
	for _, item := range report.Explained {
		explained = append(explained, string(item.Kind))
	}
	slices.Sort(explained)
	return strings.TrimSpace(strings.Join(findings, ", ") + " | " + strings.Join(slices.Compact(explained), " "))
}

// steps returns n distinct lines of code.
func steps(name string, n int) string {
	var code strings.Builder
	for i := range n {
		fmt.Fprintf(&code, "  %s_%d();\n", name, i+1)
	}
	return code.String()
}

// edit replaces each old text, which must be there, by the new one after it.
func edit(data string, pairs ...string) string {
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(data, pair[0]) {
			panic("no " + pair[0])
		}
		data = strings.Replace(data, pair[0], pair[1], 1)
	}
	return data
}

// after returns the pair for edit that inserts lines after a step.
func after(step int, lines string) []string {
	line := fmt.Sprintf("  step_%d();\n", step)
	return []string{line, line + lines}
}

var code = "// Copyright (c) 2010, Maker\nvoid run() {\n" + steps("step", 30) + "}\n" // step n is on line n+2

func TestOneFile(t *testing.T) {
	const java = "import java.util.List;\nimport java.util.Map;\n\nclass A {\n  int first;\n  int last;\n}\n"
	lock, both := after(5, "  lock(mutex);\n"), slices.Concat[[]string]
	conflict := []string{"step_9()", "step_9(old, way)"}
	for _, c := range []struct {
		name, path, text string   // the file upstream; by default, code in a.c
		drift            []string // from there to the base
		fix, backport    []string
		want             string
	}{
		{name: "same", fix: lock, backport: lock, want: "|"},
		{name: "lost hunk", fix: both(lock, after(20, "  unlock();\n")), backport: lock, want: "missing a.c:24 |"},
		{name: "lost file", fix: lock, want: "missing a.c:8 |"},
		{name: "lost removal", fix: both(lock, []string{"  step_20();\n", ""}), backport: lock, want: "missing a.c:23 |"},
		{name: "altered", fix: lock, backport: after(5, "  lock(other);\n"), want: "altered a.c:8 |"},
		{name: "altered comment", fix: after(5, "  // @run main A\n"), backport: after(5, "  // @run main B\n"), want: "altered a.c:8 |"},
		{name: "extra", fix: lock, backport: both(lock, after(20, "  count = 0;\n")), want: "extra a.c:24 |"},
		{name: "extra removal", fix: lock, backport: both(lock, []string{"  step_20();\n", ""}), want: "extra a.c:23 |"},
		{name: "misplaced", fix: lock, backport: after(20, "  lock(mutex);\n"), want: "misplaced a.c:23 |"},
		{name: "misplaced by one line", fix: lock, backport: after(4, "  lock(mutex);\n"), want: "misplaced a.c:7 |"},
		{name: "long block a little late", fix: after(5, steps("new", 9)), backport: after(7, steps("new", 9)), want: "misplaced a.c:10 |"},
		{name: "long block a little early", fix: after(7, steps("new", 9)), backport: after(5, steps("new", 9)), want: "misplaced a.c:8 |"},

		{name: "years", fix: both(lock, []string{"2010", "2010, 2020"}), backport: both(lock, []string{"2010", "2010, 2024"}), want: "| copyright"},
		{name: "holder", fix: lock, backport: both(lock, []string{"Maker", "Taker"}), want: "extra a.c:1 |"},
		{name: "spacing", fix: lock, backport: after(5, "\n\tlock( mutex ) ;\n"), want: "| whitespace"},
		{name: "line breaks", fix: lock, backport: after(5, "  lock(\n    mutex);\n"), want: "| whitespace"},
		{name: "space in a string", fix: after(5, "  put(\"a b\");\n"), backport: after(5, "  put(\"a  b\");\n"), want: "altered a.c:8 |"},
		{name: "space as a character", fix: after(5, "  put(' ');\n"), backport: after(5, "  put('');\n"), want: "altered a.c:8 |"},
		{name: "space between operators", fix: after(5, "  a = b - -c;\n"), backport: after(5, "  a = b --c;\n"), want: "altered a.c:8 |"},
		{name: "space after a macro", fix: after(5, "#define F(x) 1\n"), backport: after(5, "#define F (x) 1\n"), want: "altered a.c:8 |"},
		{name: "code joins a comment", fix: after(5, "  // why\n  lock();\n"), backport: after(5, "  // why lock();\n"), want: "altered a.c:8 |"},
		{name: "code joins a directive", fix: after(5, "#define A\n  lock();\n"), backport: after(5, "#define A lock();\n"), want: "altered a.c:8 |"},
		{name: "indentation that matters", path: "a.py", text: "def run():\n" + steps("step", 5), fix: after(5, "  stop()\n"), backport: after(5, "stop()\n"), want: "altered a.py:7 |"},
		{name: "unknown language: indentation", path: "data", fix: lock, backport: after(5, "lock(mutex);\n"), want: "altered data:8 |"},
		{name: "unknown language: blank line", path: "data", fix: lock, backport: after(5, "  lock(mutex);\n\n"), want: "extra data:9 |"},
		{name: "unknown language: years", path: "data", fix: lock, backport: both(lock, []string{"2010", "2024"}), want: "extra data:1 |"},
		{name: "unknown language: last line ending", path: "data", fix: lock, backport: both(lock, []string{"}\n", "}"}), want: "altered data:34 |"},
		{
			name: "order of includes", text: "#include <a.h>\n#include <b.h>\nint a;\n", want: "misplaced a.c:1 |",
			fix: []string{"int", "#include <c.h>\nint"}, backport: []string{"#include", "#include <c.h>\n#include"},
		},
		{
			name: "blank line in a text block", path: "A.java", want: "missing A.java:10 |",
			fix: after(5, "s = \"\"\"\na\n\nb\"\"\";\n"), backport: after(5, "s = \"\"\"\na\nb\"\"\";\n"),
		},
		{
			name: "import order", path: "A.java", text: java, want: "| import-order",
			fix: []string{"Map;\n", "Map;\nimport java.util.Set;\n"}, backport: []string{"import", "import java.util.Set;\nimport"},
		},
		{name: "drifted context", drift: []string{"step_4()", "step_4(1)"}, fix: lock, backport: lock, want: "| drift"},
		{name: "already applied", drift: lock, fix: both(lock, after(20, "  go();\n")), backport: after(20, "  go();\n"), want: "| already-applied"},
		{name: "applied twice", drift: lock, fix: lock, backport: lock, want: "extra a.c:9 | already-applied"},

		{name: "rewritten", fix: after(5, "  log_info(1);\n"), backport: after(5, "  print(1);\n"), want: "| rewritten"},
		{name: "rewritten wrongly", fix: after(5, "  log_info(1);\n"), backport: after(5, "  print(2);\n"), want: "altered a.c:8 |"},
		{name: "required rule", fix: after(5, "  log_info(1);\n"), backport: after(5, "  log_info(1);\n"), want: "unadapted a.c:8 |"},
		{name: "optional rule", fix: after(5, "  p = nullptr;\n"), backport: after(5, "  p = nullptr;\n"), want: "| kept"},
		{
			name: "mixed on neighbouring lines", want: "| kept rewritten",
			fix: after(5, "  p = nullptr;\n  trace(1);\n  q = nullptr;\n"), backport: after(5, "  p = NULL;\n  trace(1);\n  q = NULL;\n"),
		},
		{
			name: "one rewrite made once of twice", want: "| kept",
			fix: after(5, "  p = nullptr;\n  go();\n  q = nullptr;\n"), backport: after(5, "  p = NULL;\n  go();\n  q = nullptr;\n"),
		},
		{
			name: "required rule kept once of twice", want: "unadapted a.c:10 |",
			fix: after(5, "  log_info(1);\n  go();\n  log_info(1);\n"), backport: after(5, "  print(1);\n  go();\n  log_info(1);\n"),
		},
		{
			name: "half a rewrite of several lines", want: "extra a.c:11 | kept",
			fix: after(5, "  trace(a,\n  middle,\n  b);\n"), backport: after(5, "  trace(a,\n  middle,\n  b);\n  }\n"),
		},
		{name: "half a rewrite", fix: after(5, "  trace(1);\n"), backport: after(5, "  if (Trace) {\n  trace(1);\n"), want: "extra a.c:8 | kept"},
		{name: "doubtful rewrite", fix: after(5, "  add(p, 1);\n"), backport: after(5, "  add(1, p);\n"), want: "guessed a.c:8 |"},
		{
			name: "rule's import not needed", path: "A.java", text: java, want: "| kept",
			fix: []string{"first;", "first = List.of(1);"}, backport: []string{"first;", "first = List.of(1);"},
		},
		{
			name: "rule's import forgotten", path: "A.java", text: java, want: "missing A.java:1 | kept rewritten",
			fix:      []string{"first;", "first = List.of(1);", "last;", "last = List.of(2);"},
			backport: []string{"first;", "first = List.of(1);", "last;", "last = Arrays.asList(2);"},
		},

		{name: "reject forgotten", drift: conflict, fix: []string{"step_9()", "step_9(size)"}, want: "missing a.c:11 |"},
		{name: "reject resolved", drift: conflict, fix: []string{"step_9()", "step_9(size)"}, backport: []string{"old, way", "size, way"}, want: "resolved a.c:11 |"},
		{name: "guess shared", drift: []string{"step_9()", "a_b.step_9(x, y, z)"}, text: edit(code, "step_9()", "step_9(); keep(a, b, c)"), fix: []string{"b, c", "b, d"}, backport: []string{"b, c", "b, d"}, want: "guessed a.c:11 |"},
		{
			name: "guess beside a fault", text: edit(code, "step_9()", "step_9(); keep(a, b, c)"), drift: []string{"step_9()", "a_b.step_9(x, y, z)"},
			fix: both(lock, []string{"b, c", "b, d"}), backport: []string{"b, c", "b, d"}, want: "missing a.c:8, guessed a.c:11 |",
		},
		{
			name: "reject resolved at length", drift: conflict, want: "resolved a.c:11 |",
			fix: []string{"step_9()", "step_9(size)", "step_10()", "step_10(a, b, c)"}, backport: []string{"old, way", "size, way", "step_10()", "step_10(x, b, y)"},
		},
		{name: "reject carried", text: "a();\nb();\n", drift: []string{"a();\nb();\n", code}, fix: []string{"b", "lock(mutex);\nb"}, backport: lock, want: "| unchecked"},
		{name: "reject carried, with more", text: "a();\nb();\n", drift: []string{"a();\nb();\n", code}, fix: []string{"b", "lock(mutex);\nb"}, backport: after(5, "  lock(mutex);\n  go();\n"), want: "extra a.c:9 | unchecked"},
		{name: "reject carried unadapted", text: "a();\nb();\n", drift: []string{"a();\nb();\n", code}, fix: []string{"b", "log_info(1);\nb"}, backport: after(5, "  log_info(1);\n"), want: "unadapted a.c:8 | unchecked"},
	} {
		t.Run(c.name, func(t *testing.T) {
			name, upstream := cmp.Or(c.path, "a.c"), cmp.Or(c.text, code)
			base := files{name: edit(upstream, c.drift...)}
			report := check(t, base, diff(files{name: upstream}, files{name: edit(upstream, c.fix...)}), diff(base, files{name: edit(base[name], c.backport...)}))
			if got := outline(report); got != c.want {
				t.Errorf("got %q, want %q\n%+v", got, c.want, report.Findings)
			}
		})
	}
}

func TestWholeFiles(t *testing.T) {
	fixed, fresh := edit(code, after(5, "  lock();\n")...), steps("fresh", 5)
	upstream := files{"src/a.c": code, "src/absent.c": "// Copyright (c) 2010, Other\n" + steps("absent", 9), "src/old.c": steps("old", 5), "src/optional/b.c": steps("b", 9), "test/optional/t.c": steps("t", 9), "src/i.png": "\x00one"}
	base := files{"vm/src/a.c": code, "vm/src/old.c": steps("old", 5), "vm/src/i.png": "\x00one", "vm/src/twin.c": code}
	for _, c := range []struct {
		name          string
		fix, backport files
		want          string
	}{
		{"moved", files{"src/a.c": fixed, "src/n.c": fresh, "src/old.c": gone}, files{"vm/src/a.c": fixed, "vm/src/n.c": fresh, "vm/src/old.c": gone}, "| moved"},
		{"new file lost", files{"src/n.c": fresh}, nil, "missing vm/src/n.c |"},
		{"new file cut short", files{"src/n.c": fresh}, files{"vm/src/n.c": steps("fresh", 4)}, "missing vm/src/n.c:4 | moved"},
		{"new file misplaced", files{"src/n.c": fresh}, files{"vm/src/src/n.c": fresh}, "misplaced vm/src/src/n.c | moved"},
		{"new file at upstream's path", files{"src/n.c": fresh}, files{"src/n.c": fresh}, "misplaced src/n.c |"},
		{"new file misnamed", files{"src/n.c": fresh}, files{"vm/src/m.c": fresh}, "misplaced vm/src/m.c | moved"},
		{"new file with CRLF", files{"src/n.c": fresh}, files{"vm/src/n.c": strings.ReplaceAll(fresh, "\n", "\r\n")}, "altered vm/src/n.c | moved whitespace"},
		{"deletion lost", files{"src/old.c": gone}, nil, "missing vm/src/old.c |"},
		{"extra files", files{"src/a.c": fixed}, files{"vm/src/a.c": fixed, "vm/src/old.c": gone, "x.c": fresh}, "extra vm/src/old.c, extra x.c | moved"},
		{"hunk in another file", files{"src/a.c": fixed}, files{"vm/src/twin.c": fixed}, "misplaced vm/src/twin.c:8 |"},
		{"test dropped", files{"src/a.c": fixed, "test/optional/t.c": steps("t", 10)}, files{"vm/src/a.c": fixed}, "| dropped moved"},
		{"source dropped", files{"src/a.c": fixed, "src/optional/b.c": steps("b", 10)}, files{"vm/src/a.c": fixed}, "missing vm/src/optional/b.c | moved"},
		{"only years, in an absent file", files{"src/absent.c": edit(upstream["src/absent.c"], "2010", "2010, 2020")}, nil, "| copyright"},
		{"binary", files{"src/i.png": "\x00two"}, files{"vm/src/i.png": "\x00two"}, "| moved"},
		{"binary altered", files{"src/i.png": "\x00two"}, files{"vm/src/i.png": "\x00 two"}, "altered vm/src/i.png |"},
		{"binary lost", files{"src/i.png": "\x00two"}, nil, "missing vm/src/i.png |"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := outline(check(t, base, diff(upstream, c.fix), diff(base, c.backport))); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestBothSidesAddLinesInOnePlace(t *testing.T) {
	const lock, other = "  lock(mutex);\n", "  other(thing);\n"
	original, base := diff(files{"a.c": code}, files{"a.c": edit(code, after(5, lock)...)}), files{"a.c": edit(code, after(5, other)...)}
	for line, conforms := range map[string]bool{"  step_5();\n": true, other: true, "  step_6();\n": false, "  step_4();\n": false} {
		if report := check(t, base, original, diff(base, files{"a.c": edit(base["a.c"], line, line+lock)})); report.Conforms() != conforms {
			t.Errorf("after %q: %s", line, outline(report))
		}
	}
}

func TestCorrectedImport(t *testing.T) {
	const before = "package app;\n\nimport java.util.List;\n\nclass A {\n  int first;\n}\n"
	base := files{"lib/app/A.java": before, "lib/old/util/Gauge.java": "package old.util;\n\npublic class Gauge {}\n"}
	with := func(imports string) []*patch.Patch {
		return diff(base, files{"lib/app/A.java": edit(before, "List;\n", "List;\n"+imports, "first;\n", "first;\n  Gauge gauge;\n")})
	}
	for imports, want := range map[string]string{
		"import old.util.Gauge;\n":  "guessed lib/app/A.java:4 |", // the engine only inferred the package
		"import next.util.Gauge;\n": "| warning",
		"":                          "missing lib/app/A.java:5 |",
	} {
		if got := outline(check(t, base, with("import next.util.Gauge;\n"), with(imports))); got != want {
			t.Errorf("%q: got %q, want %q", imports, got, want)
		}
	}
}

func TestCopyForTests(t *testing.T) {
	before, fixed := files{"data/version": "zones 2\n"}, files{"data/version": "zones 3\n"}
	for copied, want := range map[string]string{"zones 2\n": "missing test/data/version:1 |", "zones 1\n": "| dropped"} {
		base := before.with(files{"test/data/version": copied})
		if got := outline(check(t, base, diff(before, fixed), diff(base, fixed))); got != want {
			t.Errorf("copy at %q: got %q, want %q", copied, got, want)
		}
	}
}

func TestCandidateIsAppliedExactly(t *testing.T) {
	lock := after(15, "  lock();\n")
	original, base := diff(files{"src/a.c": code}, files{"src/a.c": edit(code, lock...)}), files{"vm/src/a.c": code, "vm/i.png": "\x00one"}
	from := func(name, data string, change []string) []*patch.Patch {
		return diff(files{name: data}, files{name: edit(data, change...)})
	}
	longer := edit(code, after(1, steps("more", 4))...)
	executable, dataless := from("vm/src/a.c", code, lock), diff(base, files{"vm/src/a.c": edit(code, lock...), "vm/i.png": "\x00two"})
	executable[0].Files[0].NewMode, dataless[0].Files[0].Binary = patch.Executable, &patch.Binary{}
	for name, c := range map[string]struct {
		candidate []*patch.Patch
		want      string
	}{
		"sub-repository":        {from("src/a.c", code, lock), "| moved"},
		"shifted":               {from("vm/src/a.c", longer, lock), "| drift moved"},
		"shifted and misplaced": {from("vm/src/a.c", longer, after(11, "  lock();\n")), "misplaced vm/src/a.c:14 | drift moved"},
		"far context differs":   {from("vm/src/a.c", edit(code, "step_13", "other"), lock), "| drift moved"},
		"near context differs":  {from("vm/src/a.c", edit(code, "step_15();\n", "step_15();\nx();\n"), []string{"x();\n", "x();\n  lock();\n"}), "unverified vm/src/a.c |"},
		"other line endings":    {from("vm/src/a.c", strings.ReplaceAll(code, "\n", "\r\n"), []string{"  step_16", "  lock();\r\n  step_16"}), "| moved"},
		"series":                {slices.Concat(from("vm/src/a.c", code, after(15, "  lok();\n")), from("vm/src/a.c", edit(code, after(15, "  lok();\n")...), []string{"lok", "lock"})), "| moved"},
		"mode":                  {executable, "altered vm/src/a.c | moved"},
		"binary without data":   {dataless, "unverified vm/i.png | moved"},
	} {
		if got := outline(check(t, base, original, c.candidate)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTwoDiffsAlone(t *testing.T) {
	fix := slices.Concat(after(5, "  lock();\n"), after(25, "  unlock();\n"))
	test := files{"test/optional/t.c": steps("t", 9)}
	original := diff(test.with(files{"lib/a.c": code}), files{"lib/a.c": edit(code, fix...), "lib/n.c": "fresh();\n", "test/optional/t.c": steps("t", 10)})
	whole := files{"old/a.c": edit(code, fix...), "old/n.c": "fresh();\n", "test/optional/t.c": steps("t", 10)}
	for want, changes := range map[string]files{
		"| moved":                           nil,
		"missing old/a.c | moved":           {"old/a.c": edit(code, fix[:2]...)},
		"altered old/n.c:1 | moved":         {"old/n.c": "stale();\n"},
		"missing test/optional/t.c | moved": test, // no rule can know that the target lacks it
	} {
		report := check(t, nil, original, diff(test.with(files{"old/a.c": code}), whole.with(changes)))
		if got := outline(report); got != want || report.PlacementChecked {
			t.Errorf("got %q, want %q; placement checked: %v", got, want, report.PlacementChecked)
		}
	}
	image := func(data string) []*patch.Patch {
		p := diff(files{"i.png": "\x00one"}, files{"i.png": data})
		p[0].Files[0].Binary = &patch.Binary{} // "Binary files differ"
		return p
	}
	if !check(t, nil, image("\x00two"), image("\x00two")).Conforms() || check(t, nil, image("\x00two"), image("\x00 two")).Conforms() {
		t.Error("binary files without content are not told apart by their hashes")
	}
	far := diff(files{"a.c": "a\n"}, files{"a.c": "b\n"})
	far[0].Files[0].Hunks[0].OldStart = 2_000_000_000
	if _, err := conform.Sketch(far); err == nil {
		t.Error("a line number past the limit was accepted")
	}
}

func TestDifferingTokensAreMarked(t *testing.T) {
	base := files{"a.c": code}
	side := func(line string) []*patch.Patch { return diff(base, files{"a.c": edit(code, after(5, line)...)}) }
	finding := check(t, base, side("  free(cb->arena, 1);\n"), side("  free(arena, 2);\n")).Findings[0]
	marked := func(rows conform.Side) (words []string) {
		for _, row := range rows {
			for _, mark := range row.Marks {
				words = append(words, row.Sign+row.Text[mark.Start:mark.End])
			}
		}
		return words
	}
	if got := fmt.Sprint(marked(finding.Original), marked(finding.Backport)); got != "[+cb-> +1] [+2]" {
		t.Errorf("marked %s", got)
	}
}
