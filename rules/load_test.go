package rules

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestErrorsNameFileLineAndCause(t *testing.T) {
	const warn, rewrite = "[[warn]]\nname = 'w'\n", "[[rewrite]]\nname = 'r'\nreplace = ''\n"
	for _, test := range []struct{ data, want string }{
		{"\n[[move]\n", "a.toml:2: "},
		{"target = 'a'\ntarget = 'b'", "a.toml:2: "},
		{"\n\n[[moves]]\n", `a.toml:3: unknown key "moves"`},
		{warn + "match = 'a'\n" + warn + "mtach = 'a'", `a.toml:6: unknown key "mtach"`},
		{"\n" + warn, `a.toml:2: the key "match" is missing`},
		{warn + "match = ''", "a.toml:3: match is empty"},
		{warn + "match = 1", "a.toml:3: match must be a string"},
		{warn + "match = 'a'\nfiles = ['[a']", "a.toml:4: files has the malformed glob"},
		{warn + "match = 'a'\nfiles = ['/src/**']", `a.toml:4: files has "/src/**"`},
		{warn + "match = 'a'\nfiles = ['src\\main']", "a.toml:4: files has the glob"},
		{warn + "match = 'a'\nfiles = ['" + strings.Repeat("{a,b}", 30) + "']", "a.toml:4: files has a glob with more than"},
		{warn + "match = 'a'\nin = 'docs'", `a.toml:4: in is "docs"`},
		{warn + "match = 'a'\nsince = 0", "a.toml:4: since must be a number"},
		{warn + "match = 'a'\nunless_word = 'a'", "a.toml:4: unless_word and unless_word_in go together"},
		{warn + "match = 'f(:[x)'", "a.toml:3: match: malformed hole"},
		{warn + "match = ':[x]'", "a.toml:3: match needs some text"},
		{warn + "match = 'f(:[x] :[y])'", "a.toml:3: match has nothing between"},
		{warn + "match = '// TODO'", "a.toml:3: match holds a comment"},
		{warn + `match = 'f(":[x]")'`, `a.toml:3: the hole "x" is inside a string`},
		{warn + "match = 'f(:[x])'\nwhere = { y = 'a' }", `a.toml:4: where names the hole "y"`},
		{warn + "match = 'f(:[x])'\n[warn.where]\nx = 'a)(b'", "a.toml:4: where.x: error parsing regexp"},
		{warn + "match = 'a'\n" + warn + "match = 'b'", `a.toml:5: the rule on line 1 is also named "w"`},
		{"[[rewrite]]\nname = 'r'\nmatch = 'a'\nreplace = ':[b]'", `a.toml:4: replace uses the hole "b"`},
		{"[[rewrite]]\nname = 'r'\nmatch = 'a'", `a.toml:1: the key "replace" is missing`},
		{rewrite + "match = 'a'\nexamples = ['a', 'b']", "a.toml:5: examples must be a list of pairs"},
		{"[[drop]]\nname = 'd'\nwhen = 'never'", `a.toml:3: when is "never"`},
		{"[[drop]]\nname = 'd'\nwhen = 'always'", `a.toml:3: when = "always" needs files`},
		{"[[drop]]\nname = 'alredy-applied'\ndisabled = true", `a.toml:1: there is no rule named "alredy-applied"`},
		{"[[move]]\nfrom = 'a/:[x]'\nto = '../:[x]'", `a.toml:3: to has "../:[x]"`},
		{"[[move]]\nfrom = 'a/**'\nto = 'b'", "a.toml:2: from takes holes, not globs"},
		{"[[move]]\nfrom = '{a,:[x]}'\nto = 'b'", "a.toml:2: from has unbalanced braces"},
		{"move = [\n{from = 'a', to = 'b'},\n{from = 'c'}]", `a.toml:3: the key "to" is missing`},
		{"\nformat = 2\nnovelty = 1", "a.toml:2: this file has format 2"},
		{"\ninclude = ['9u']", `a.toml:2: cannot include "9u"`},
		{"\ndetect = { file = 'a' }", "a.toml:2: detect needs a target"},
		{"target = 'a'\ndetect = { path = 'a' }", `a.toml:2: unknown key "path"`},
		{"a = " + strings.Repeat("[", 1<<20), "a.toml:1: "},
		{strings.Repeat("\n", maxFileSize+1), "a.toml:1: a rule file may hold at most 4 MiB"},
	} {
		_, err := Load("", sources(test.data)...)
		if _, typed := errors.AsType[*Error](err); !typed || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%.80q: got %v, want %s", test.data, err, test.want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "# é\n[[rewrite]]\nname = 'r'\nmatch = 'a'\nreplace = '''\nb\nc'''\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, data := range []string{clean, crlf, "\uFEFF" + clean, little, big} {
		if rule := load(t, "", data).Rewrites[0]; rule.Replace != "b\nc" || rule.File != "a.toml" || rule.Line != 2 {
			t.Errorf("%q gives %+v", data, rule)
		}
	}
}

func TestTargets(t *testing.T) {
	if got, want := Targets(), []string{"7u", "8u", "11u", "17u", "21u", "25u"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for name, want := range map[string]string{"": "", "None": "", "8": "8u", "JDK8u": "8u", "jdk8": "8u", "jdk11u-dev": "11u"} {
		if got := load(t, name).Target; got != want {
			t.Errorf("%q loads %q, want %q", name, got, want)
		}
	}
	_, err := Load("9u", sources("target = 'Stable'")...)
	if want := `unknown target "9u"; the known targets are 7u, 8u, 11u, 17u, 21u, 25u, stable, none`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestUserFiles(t *testing.T) {
	move := func(name string) string { return "\n[[move]]\nname = '" + name + "'\nfrom = 'a'\nto = 'b'" }
	files := []string{move("any"), "target = '8'" + move("eight"), "target = 'mine'\ninclude = 'JDK8u'" + move("mine") + move("mine-2")}
	for target, want := range map[string][]string{"": {"any"}, "8u": {"eight", "any"}, "mine": {"mine", "mine-2", "any"}} {
		set := load(t, target, files...)
		var got []string
		for _, destination := range set.Destinations("a") {
			got = append(got, destination.Rule)
		}
		if !slices.Equal(got, want) || (len(set.Rewrites) > 0) != (target != "") {
			t.Errorf("%q has the moves %q and %d rewrites, want %q", target, got, len(set.Rewrites), want)
		}
	}
}

func TestReplaceAndDisable(t *testing.T) {
	const file = "[[rewrite]]\nname = 'path-of'\nmatch = 'Path.of('\nreplace = 'path('\n[[rewrite]]\nname = 'list-of'\ndisabled = true"
	if got := load(t, "8u", file).Rewrite(marked("A.java", "List.of(Path.of(a))")).Text; got != "List.of(path(a))" {
		t.Errorf("got %q", got)
	}
	if load(t, "", file, "[[drop]]\nname = 'already-applied'\ndisabled = true").DropFor("a", AlreadyApplied) != nil {
		t.Error("a disabled drop holds")
	}
}

func TestDetect(t *testing.T) {
	user := sources("target = 'mine'\ndetect = [{ file = 'MINE' }, { file = 'VERSION', contains = '2.' }]")
	for _, test := range []struct {
		tree    mapTree
		target  string
		release int
	}{
		{mapTree{"jdk/make/common/shared/Defs.gmk": "  JDK_MINOR_VERSION      = 7\n"}, "7u", 7},
		{mapTree{"common/autoconf/version-numbers": "JDK_MAJOR_VERSION=1\nJDK_MINOR_VERSION=8\n"}, "8u", 8},
		{mapTree{"make/autoconf/version-numbers": "DEFAULT_VERSION_FEATURE=11\r\n"}, "11u", 11},
		{mapTree{"make/autoconf/version-numbers": "DEFAULT_VERSION_FEATURE=15\n"}, "", 15},
		{mapTree{"make/conf/version-numbers.conf": "DEFAULT_VERSION_FEATURE=17\n"}, "17u", 17},
		{mapTree{"make/conf/version-numbers.conf": "DEFAULT_VERSION_FEATURE=21\n", "MINE/a": ""}, "mine", 21},
		{mapTree{"VERSION": "2.4"}, "mine", 0},
		{mapTree{"VERSION": "3.0"}, "", 0},
	} {
		target, err := Detect(test.tree, user...)
		if release := DetectRelease(test.tree); err != nil || target != test.target || release != test.release {
			t.Errorf("%v: got %q, %d, %v", test.tree, target, release, err)
		}
	}
}

func TestParseRelease(t *testing.T) {
	for s, want := range map[string]int{"11": 11, "11u": 11, "JDK17u": 17, "jdk-21.0.2": 21, "8u292": 8, "1.8": 8, "": 0, "0": 0, "-1": 0, "11x": 0, "8217647": 0} {
		if got, err := ParseRelease(s); got != want || (err == nil) != (want != 0) {
			t.Errorf("%q: got %d, %v; want %d", s, got, err, want)
		}
	}
}

func TestFormatRoundTrips(t *testing.T) {
	all := load(t, "8u").All()
	data, err := Format("copy", all...)
	if err != nil {
		t.Fatal(err)
	}
	copied := load(t, "copy", string(data))
	for _, rule := range all {
		if !slices.ContainsFunc(copied.All(), func(other Rule) bool {
			return other.Info().Name == rule.Info().Name && reflect.DeepEqual(other.fields(nil), rule.fields(nil))
		}) {
			t.Errorf("%s changed", rule.Info().Name)
		}
	}
}

func TestFormatKeepsTextAsText(t *testing.T) {
	const awkward = "a'\"\\\t\x00\r\n[[drop]]"
	data, err := Format("", &List{Common{Name: "l", Why: awkward, Comment: awkward, Files: []string{"x"}}})
	if err != nil {
		t.Fatal(err)
	}
	if got := load(t, "", string(data)).Lists[0].Why; got != awkward || !bytes.Contains(data, []byte("\n# [[drop]]\n")) {
		t.Errorf("got %q from\n%s", got, data)
	}
	for _, bad := range []string{"\xff", "f(:[x)"} {
		if _, err := Format("", &Warn{Common: Common{Name: "w"}, Pattern: Pattern{Match: bad}}); err == nil {
			t.Errorf("%q was written", bad)
		}
	}
}

func TestFailingExamples(t *testing.T) {
	set := load(t, "", "[[move]]\nname = 'm'\nfrom = 'a'\nto = 'b'\nexamples = [['a', 'c']]\n"+
		rewriteRule("a", "b", "examples = [['a', 'b'], ['a', 'c']]\n")+
		"[[warn]]\nname = 'w'\nmatch = 'a'\nexamples = ['b']\ncounterexamples = ['a']")
	want := []Failure{
		{"m", "a.toml", 1, "a", "c", "b"},
		{"r", "a.toml", 6, "a", "c", "b"},
		{"w", "a.toml", 11, "b", "a warning", "no warning"},
		{"w", "a.toml", 11, "a", "no warning", "a warning"},
	}
	if got := set.Test(); !slices.Equal(got, want) || set.Examples() != 5 {
		t.Errorf("got %v of %d", got, set.Examples())
	}
}
