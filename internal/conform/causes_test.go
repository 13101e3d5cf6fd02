package conform_test

import (
	"fmt"
	"strings"
	"testing"

	"backport/internal/conform"
)

func TestOneCauseIsOneFinding(t *testing.T) {
	lock, unlock := after(5, "  lock(mutex);\n"), after(20, "  unlock(mutex);\n")
	fixed := edit(code, append(lock, unlock...)...)
	inserting := func(lines string) files { return files{"a.c": edit(code, after(5, lines)...)} }
	old, many, elsewhere := steps("old", 9), files{}, files{}
	for i := range 5 {
		many[fmt.Sprintf("lib/part%d/n%d.c", i%2, i)], elsewhere[fmt.Sprintf("vendor/lib/part%d/n%d.c", i%2, i)] = steps(fmt.Sprint("n", i), 3), steps(fmt.Sprint("n", i), 3)
	}
	base := files{"a.c": code, "b.c": code, "old.c": old, "lib/x.c": "int x;\n"}
	for _, c := range []struct {
		name          string
		fix, backport files
		want, says    string
	}{
		{"directory", many, elsewhere, "misplaced vendor/lib/part0/n0.c", "5 new files under vendor/, and our port under ./"},
		{
			"name", files{"a.c": fixed, "b.c": fixed},
			files{"a.c": strings.ReplaceAll(fixed, "mutex", "guard"), "b.c": strings.ReplaceAll(fixed, "mutex", "guard")},
			"altered a.c:8", "in 4 places, the backport has guard for mutex",
		},
		{"rename not made", files{"old.c": gone, "new.c": old + "  more();\n"}, nil, "missing new.c", "renames old.c"},
		{"rename not made, but the edit", files{"old.c": gone, "new.c": old + "  more();\n"}, files{"old.c": old + "  more();\n"}, "missing new.c", "renames old.c"},
		{"rename of its own", files{"old.c": old + "  more();\n"}, files{"old.c": gone, "new.c": old + "  more();\n"}, "extra new.c", "renames old.c"},
		{"rename hides no edit", files{"old.c": old + "  more();\n"}, files{"old.c": gone, "new.c": old}, "extra new.c, missing new.c:9", "renames old.c"},
		{"statement", inserting("  put(first,\n    middle,\n    last);\n"), inserting("  put(one + 1,\n    middle,\n    two);\n"), "altered a.c:8", ""},
		{"two statements", inserting("  put(first);\n  middle();\n  put(last);\n"), inserting("  put(one);\n  middle();\n  put(two);\n"), "altered a.c:8, altered a.c:10", ""},
		{"both ends of a block", inserting("  each(list, {\n  first();\n  second();\n  });\n"), inserting("  for (;;) {\n  first();\n  second();\n  }\n"), "altered a.c:8", ""},
		{"file left alone", files{"a.c": fixed}, nil, "missing a.c:8", "lacks 2 changes"},
		{"file of its own", files{"a.c": fixed}, files{"a.c": fixed, "b.c": fixed}, "extra b.c:8", "makes 2 changes"},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := check(t, base, diff(base, c.fix), diff(base, c.backport))
			if got, _, _ := strings.Cut(outline(report), " |"); got != c.want || !strings.Contains(report.Findings[0].Text, c.says) {
				t.Errorf("got %q, want %q, saying %q\n%v", got, c.want, c.says, texts(report.Findings))
			}
		})
	}
}

func texts(items []conform.Item) (all []string) {
	for _, item := range items {
		all = append(append(all, item.Text), item.Effects...)
	}
	return all
}

func TestTheBackportIsAudited(t *testing.T) {
	const pool = "package app;\n\nclass Pool {\n  int size() { return 1; }\n\n  int room() { return 2; }\n}\n"
	const user = "package app;\n\nclass User {\n  void run(Pool pool) {\n    pool.room();\n  }\n}\n"
	base := files{"app/Pool.java": pool, "app/User.java": user}
	spare := files{"app/User.java": edit(user, "room();\n", "room();\n    pool.spare();\n")}
	declared := spare.with(files{"app/Pool.java": edit(pool, "1; }\n", "1; }\n  int spare() { return 3; }\n")})
	noRoom := files{"app/Pool.java": edit(pool, "  int room() { return 2; }\n", "")}
	unclosed := files{"app/User.java": edit(user, "    pool.room();\n", "    if (pool != null) {\n    pool.room();\n")}
	for _, c := range []struct {
		name          string
		fix, backport files
		want, says    string
	}{
		{"missing name", spare, spare, "broken app/User.java:6", "has no spare"},
		{"caller left behind", noRoom, noRoom, "broken app/Pool.java:6", "User.java:5 still uses"},
		{"ill formed", unclosed, unclosed, "broken app/User.java:4", "ill formed"},
		{"mended by the author", spare, declared, "extra app/Pool.java:5", ""},
		{"effect of a lost change", declared, spare, "missing app/Pool.java:6", "app/User.java:6: the target's Pool has no spare"},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := check(t, base, diff(base, c.fix), diff(base, c.backport))
			said := strings.Join(texts(report.Findings), "\n")
			if got, _, _ := strings.Cut(outline(report), " |"); got != c.want || !strings.Contains(said, c.says) {
				t.Errorf("got %q, want %q, saying %q\n%s", got, c.want, c.says, said)
			}
		})
	}
}

func TestWhatTheAuditCannotSeeIsOnlyAWarning(t *testing.T) {
	const draw = "#include <font.h>\n\nint size, width, height;\n\nvoid draw(void) {\n  FT_Load(size, width, height);\n  size++;\n}\n"
	base := files{"draw.c": draw}
	for added, want := range map[string]string{
		"  FT_Render(size);\n":                     "| warning",
		"#ifdef _WIN32\n  render(size);\n#endif\n": "| warning",
		"  render(size);\n":                        "broken draw.c:7 |",
	} {
		fix := diff(base, files{"draw.c": edit(draw, "  size++", added+"  size++")})
		if got := outline(check(t, base, fix, fix)); got != want {
			t.Errorf("%q: got %q, want %q", added, got, want)
		}
	}
}

func TestAMemberOfAnUnknownTypeIsNoFault(t *testing.T) {
	const class = "class A {\n  int count(int[] sizes) {\n    return 0;\n  }\n}\n"
	base := files{"A.java": class}
	fix := diff(base, files{"A.java": edit(class, "0", "sizes.length")})
	if report := check(t, base, fix, fix); !report.Conforms() {
		t.Error(texts(report.Findings))
	}
}

func TestEachSideIsWhoseItSays(t *testing.T) {
	base := files{"a.c": "// The stable branch.\n" + edit(code, "step_4()", "step_4(old)")}
	side := func(line string) files { return files{"a.c": edit(base["a.c"], after(5, line)...)} }
	spell := func(side conform.Side) (rows []string) {
		for _, row := range side.Shown() {
			if row.IsChange() || strings.Contains(row.Text, "step_4") {
				rows = append(rows, fmt.Sprint(row.Line, row.Sign, strings.TrimSpace(row.Text)))
			}
		}
		return rows
	}
	for added, want := range map[string]string{
		"  log_info(1);\n": "run [6 step_4(); 8+log_info(1);] [7 step_4(old); 9+print(1);] [7 step_4(old); 9+print(2);]",
		"  print(1);\n":    "run [6 step_4(); 8+print(1);] [] [7 step_4(old); 9+print(2);]",
	} {
		original := diff(files{"a.c": code}, files{"a.c": edit(code, after(5, added)...)})
		found := check(t, base, original, diff(base, side("  print(2);\n"))).Findings[0]
		if got := fmt.Sprint(found.Function, " ", spell(found.Original), spell(found.Port), spell(found.Backport)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAnImportProvesNoHunkCarried(t *testing.T) {
	java := func(class string) string {
		return "import java.util.Hashtable;\n\nclass " + class + " {\n  int " + class + "Size;\n}\n"
	}
	swapped := func(name string) files { return files{name + ".java": edit(java(name), "Hashtable", "HashMap")} }
	base := files{"Other.java": java("Other")}
	report := check(t, base, diff(files{"Absent.java": java("Absent")}, swapped("Absent")), diff(base, swapped("Other")))
	if said := strings.Join(texts(report.Explained), "\n"); report.Conforms() || strings.Contains(said, "verbatim") {
		t.Errorf("%s\n%s", outline(report), said)
	}
}
