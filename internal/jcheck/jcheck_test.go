package jcheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"backport/internal/tree"
	"backport/patch"
)

const (
	gitConf = `[general]
project=demo

; every offline check
[checks]
error=reviewers, issues,executable,symlink,message,whitespace,problemlists
warning=issuestitle,binary,whitespace

[checks "whitespace"]
files=.*\.c|.*\.gmk
ignore-tabs=.*\.gmk

[checks "issues"]
pattern=^([124-8][0-9]{6}): (\S.*)$

[checks "problemlists"]
dirs=test/jdk|test/hotspot
`
	mercurialConf = "project=jdk8\nbugids=dup\n"
	good          = "8000001: Use rye\n8000002: javac fails, etc.\n"
	problemList   = "test/jdk/ProblemList-Xcomp.txt"
)

func file(data string) *tree.File { return &tree.File{Data: data, Mode: patch.Regular} }

func base(conf string) tree.Map {
	return tree.Map{
		confPath:                             *file(conf),
		problemList:                          *file("# Old.java 8000001\nA.java 8000003,8000004 generic-all\nB.java 18000001 8000001\n"),
		"test/hotspot/jtreg/ProblemList.txt": *file("C.java 8000004\n"),
		"test/other/ProblemList.txt":         *file("D.java 8000004\n"),
	}
}

func expect(t *testing.T, conf, message string, changes []tree.Change, want ...string) {
	t.Helper()
	failures, err := Run(base(conf), message, changes)
	var got []string
	for _, f := range failures {
		line := fmt.Sprintf("%s %s:%d", f.Check, f.Path, f.Line)
		if f.Warning {
			line += " warning"
		}
		got = append(got, line)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%q: got %q, %v; want %q", message, got, err, want)
	}
}

func TestFiles(t *testing.T) {
	long := strings.Repeat("line\n", 20) + "\told\n"
	changes := []tree.Change{
		{Path: "a.c", Before: file("\told\n"), After: file("\told\nfine\n\ttab\ncr\r\nspace ")},
		{Path: "a.c.txt", After: file("\ttab\n")},
		{Path: "b.gmk", After: file("\ttab\nend\t\n")},
		{Path: "gone.sh", Before: &tree.File{Mode: patch.Executable}},
		{Path: "link", After: &tree.File{Data: "a.c", Mode: patch.Symlink}},
		{Path: "run.sh", Before: &tree.File{Mode: patch.Executable}, After: &tree.File{Data: "x", Mode: patch.Executable}},
		{Path: "new.c", After: file("\x00\t")},
		{Path: "changed.png", Before: file("\x00a"), After: file("\x00b")},
		{Path: "from.png", Before: file("\x00c")}, {Path: "to.png", After: file("\x00c")},
		{Path: "from/m.c", Before: file(long)}, {Path: "to/m.c", After: file(long + "new \n")},
		{Path: confPath, Before: file(gitConf), After: file("[checks]\n")},
	}
	for _, conf := range []string{gitConf, "\ufeff" + strings.ReplaceAll(gitConf, "\n", "\r\n")} {
		expect(t, conf, "", changes, "executable run.sh:0", "symlink link:0", "whitespace a.c:3", "whitespace a.c:4",
			"whitespace a.c:5", "whitespace b.gmk:2", "whitespace to/m.c:22", "binary new.c:0 warning")
	}
	expect(t, "project=jdk8\n", "", changes[:3], "whitespace a.c:3", "whitespace a.c:4", "whitespace a.c:5")
	expect(t, "project=jdk8\nwhitespace=lax\n", "", changes[:3])
}

func TestMessages(t *testing.T) {
	for message, want := range map[string][]string{
		"8000001: Use rye\n\nIt is darker.\n\nReviewed-by: dev\n\n": nil,
		good:                                       {"issuestitle :2 warning"},
		"8000001: toString() fails.":               {"issuestitle :1 warning"},
		"Use rye\n\n8000001: Use rye":              {"issues :1"},
		"8000001:Use rye":                          {"issues :1"},
		"8000001: A\nJDK-8000002: B\n300: C":       {"issues :2", "issues :3"},
		"8000001: A\nReviewed-by: dev":             {"message :2"},
		"8000001: A\nSummary: B\nReviewed-by: dev": {"message :2 warning"},
		"8000001: A\r\n\n\tB\nC ":                  {"message :1", "message :3", "message :4"},
		"8000004: A":                               {"problemlists test/hotspot/jtreg/ProblemList.txt:1", "problemlists " + problemList + ":2"},
	} {
		expect(t, gitConf, message, nil, want...)
	}
	expect(t, gitConf, "8000003: A", []tree.Change{{Path: problemList, Before: file(""), After: file("A.java 8000004\n")}})
	expect(t, mercurialConf, good+"Summary: B\nReviewed-by: dev\nContributed-by: dev@example.invalid", nil)
	expect(t, mercurialConf, good+"\nReviewed-by: dev", nil)
	expect(t, mercurialConf, good+"Reviewed-by: dev\nSummary: B", nil, "message :4")
	expect(t, mercurialConf, "Use rye", nil, "issues :1")
	expect(t, mercurialConf+"comments=lax\n", "Use rye\nnow ", nil)
}

func TestSkipped(t *testing.T) {
	for message, want := range map[string]string{good: "reviewers", "": "reviewers issues message problemlists issuestitle"} {
		if got, err := Skipped(base(gitConf), message); err != nil || strings.Join(got, " ") != want {
			t.Errorf("got %q, %v; want %s", got, err, want)
		}
	}
}

func TestBadConf(t *testing.T) {
	if _, err := Run(tree.Map{}, good, nil); !errors.Is(err, ErrNoConf) {
		t.Errorf("got %v", err)
	}
	for conf, want := range map[string]string{
		"":                   "neither",
		"[general]\n[checks": ".jcheck/conf:2: expected",
		strings.Replace(gitConf, `.*\.c|`, "(|", 1): ".jcheck/conf:10: error parsing regexp",
	} {
		if _, err := Run(base(conf), good, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
