package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
)

// The commands that scripts have besides testscript's own.

var control = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// status runs a program and requires an exit status: "status 1 backport apply f".
// It also requires output that is safe for a terminal, and JSON if that was asked for.
func status(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	stdout := ts.ReadFile("stdout")
	switch said := stdout + ts.ReadFile("stderr"); {
	case got != want:
		ts.Fatalf("exit status %d, want %d", got, want)
	case control.MatchString(said) || !utf8.ValidString(said):
		ts.Fatalf("raw bytes in the output: %+q", said)
	case slices.Contains(args, "--json") && stdout != "" && !json.Valid([]byte(stdout)):
		ts.Fatalf("standard output is not JSON")
	}
}

// repository commits the current directory to a new one. Its arguments go to git init.
func repository(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", append([]string{"init", "-q", "-b", "main"}, args...)...))
	ts.Check(ts.Exec("git", "add", "."))
	ts.Check(ts.Exec("git", "commit", "-qm", "base"))
}

// unchanged requires that the work tree is as it was committed.
func unchanged(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "status", "--porcelain"))
	if ts.ReadFile("stdout") != "" {
		ts.Fatalf("the work tree has changed")
	}
}

// sameTree requires that two directories hold the same, .git aside.
func sameTree(ts *testscript.TestScript, _ bool, args []string) {
	got, want := snapshot(ts, args[0]), snapshot(ts, args[1])
	if !maps.Equal(got, want) {
		ts.Fatalf("the trees differ:\n got %q\nwant %q", got, want)
	}
}

func snapshot(ts *testscript.TestScript, dir string) map[string]string {
	root, entries := os.DirFS(ts.MkAbs(dir)), map[string]string{}
	ts.Check(fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		ts.Check(err)
		info, err := entry.Info()
		ts.Check(err)
		switch {
		case name == ".git":
			return fs.SkipDir
		case entry.IsDir():
			entries[name] = "directory"
		case entry.Type() == fs.ModeSymlink:
			entries[name], err = fs.ReadLink(root, name)
		default:
			entries[name] = fmt.Sprint(info.Mode()&0o100, " ", ts.ReadFile(dir+"/"+name))
		}
		return err
	}))
	return entries
}

// shown requires that the walkthrough has the last command's output, whole,
// apart from what varies between runs.
func shown(ts *testscript.TestScript, _ bool, _ []string) {
	page, err := os.ReadFile("../../docs/walkthrough.md")
	ts.Check(err)
	varying := regexp.MustCompile(`[0-9a-f]{12,}|[0-9.]+s]|log: .*|passed on .*`)
	steady := func(s string) string { return varying.ReplaceAllString(s, "") }
	if printed := ts.ReadFile("stdout"); printed == "" || !strings.Contains(steady(string(page)), "\n"+steady(printed)+"```") {
		ts.Fatalf("the walkthrough does not show this output")
	}
}
