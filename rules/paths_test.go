package rules

import (
	"strings"
	"testing"
)

func firstDestination(set *Set, path string) string {
	for _, destination := range set.Destinations(path) {
		return strings.Join(destination.Paths, " ")
	}
	return ""
}

func TestBuiltinLayouts(t *testing.T) {
	for target, moves := range map[string]map[string]string{
		"8u": {
			"src/hotspot/share/opto/a.cpp":                                             "hotspot/src/share/vm/opto/a.cpp",
			"src/hotspot/os_cpu/linux_x86/a.cpp":                                       "hotspot/src/os_cpu/linux_x86/vm/a.cpp",
			"hotspot/src/share/vm/gc/parallel/a.cpp":                                   "hotspot/src/share/vm/gc_implementation/parallelScavenge/a.cpp",
			"test/hotspot/jtreg/gc/g1/A.java":                                          "hotspot/test/gc/g1/A.java",
			"src/jdk.hotspot.agent/linux/native/libsaproc/a.c":                         "hotspot/agent/src/os/linux/a.c",
			"jdk/src/java.base/unix/classes/sun/A.java":                                "jdk/src/solaris/classes/sun/A.java",
			"src/jdk.compiler/share/classes/com/A.java":                                "langtools/src/share/classes/com/A.java",
			"src/java.xml/share/classes/javax/A.java":                                  "jaxp/src/javax/A.java",
			"src/java.xml.crypto/share/classes/javax/A.java":                           "jdk/src/share/classes/javax/A.java",
			"src/java.base/share/conf/security/java.security":                          "jdk/src/share/lib/security/java.security-*",
			"src/java.base/share/data/tzdata/asia":                                     "jdk/make/data/tzdata/asia jdk/test/sun/util/calendar/zi/tzdata/asia",
			"test/jdk/tools/src/java.base/share/classes/a/A.java":                      "jdk/test/tools/src/java.base/share/classes/a/A.java",
			"src/jdk.localedata/share/classes/sun/util/resources/ext/Names_pt_BR.java": "jdk/src/share/classes/sun/util/resources/pt/Names_pt_BR.java",
			"jdk/src/share/classes/java/A.java":                                        "",
		},
		"7u":  {"jdk/make/data/tzdata/asia": "jdk/make/sun/javazic/tzdata/asia", "test/jdk/A.java": "jdk/test/A.java"},
		"11u": {"make/modules/java.base/Lib.gmk": "make/lib/Lib-java.base.gmk", "test/jdk/A.java": ""},
		"17u": {"src/java.base/share/data/tzdata/asia": "make/data/tzdata/asia"},
		"21u": {"src/java.base/share/data/tzdata/asia": ""},
	} {
		set := load(t, target)
		for path, want := range moves {
			if got := firstDestination(set, path); got != want {
				t.Errorf("%s: %s goes to %q, want %q", target, path, got, want)
			}
		}
	}
}

func TestMoveHoles(t *testing.T) {
	for _, test := range []struct{ from, to, path, want string }{
		{"a/:[[x]]/c", ":[x]", "a/b/b/c", ""},
		{"a/:[x]/c", ":[x]", "a/b/c/c", "b/c"},
		{":[[x]]/:[[x]].c", ":[x]", "a/b.c", ""},
		{"{a,ab}c/:[[x]]", "d/:[x:path]", "abc/e.f", "d/e/f"},
		{"a:[x]", ":[x]/b", "a..", ""},
		{":[a]x:[b]x:[c]x:[d]y", "z", strings.Repeat("x", 20000), ""},
	} {
		set := load(t, "", "[[move]]\nfrom = "+quote(test.from)+"\nto = "+quote(test.to))
		if got := firstDestination(set, test.path); got != test.want {
			t.Errorf("%s: %.20s goes to %q, want %q", test.from, test.path, got, test.want)
		}
	}
}

func TestQuestionsAboutPaths(t *testing.T) {
	general, eight := load(t, ""), load(t, "8u")
	const script = "common/autoconf/generated-configure.sh"
	for name, holds := range map[string]bool{
		"an absent test is dropped in 8u": eight.DropFor("jdk/test/A.java", FileAbsent) != nil,
		"and in any project":              general.DropFor("test/A.java", FileAbsent) != nil,
		"absent source only in OpenJDK":   eight.DropFor("jdk/src/A.java", FileAbsent) != nil && general.DropFor("src/A.java", FileAbsent) == nil,
		"and so a test's absent code":     eight.DropFor("jdk/test/A.java", ContextAbsent) != nil && general.DropFor("test/A.java", ContextAbsent) == nil,
		"an absent list entry is dropped": eight.DropFor("jdk/test/ProblemList.txt", ContextAbsent) != nil,
		"module-info is dropped":          eight.DropFor("jdk/src/share/classes/module-info.java", Always) != nil,
		"m4 files generate the script":    len(eight.GeneratedFrom("common/autoconf/flags.m4")) == 1,
		"others do not":                   eight.GeneratedFrom("common/autoconf/spec.gmk.in") == nil,
		"the script is generated":         eight.GeneratedFile(script) != nil && general.GeneratedFile(script) == nil,
		"lists":                           general.IsList("AUTHORS") && !general.IsList(".gitignore") && general.IsList("a/ProblemList-zgc.txt") && !general.IsList("a.txt"),
		"tests":                           general.IsTest("a/b/src/test/A.java") && general.IsTest("jdk/test/A.java") && general.IsTest("a_test.go"),
		"a package named test is not one": !general.IsTest("src/main/java/org/test/A.java"),
	} {
		if !holds {
			t.Errorf("not so: %s", name)
		}
	}
}
