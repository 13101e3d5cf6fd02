package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"backport/internal/git"
)

// TestReadme runs the README's session on a copy of the example, and compares
// what each command prints.
func TestReadme(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	clone := t.TempDir()
	if err := os.CopyFS(filepath.Join(clone, "example"), os.DirFS("../../example")); err != nil {
		t.Fatal(err)
	}
	run := func(words ...string) string {
		command := exec.Command(words[0], words[1:]...) // TestMain has put backport on PATH
		command.Dir = clone
		command.Env = git.Environ(command)
		printed, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", words, err, printed)
		}
		return string(printed)
	}
	run("git", "init", "-q")
	steps := regexp.MustCompile("(?m)^\\$ go run ./cmd/(.*)\n((?:[^$`].*\n)*)").FindAllStringSubmatch(string(readme), -1)
	if len(steps) < 2 {
		t.Fatalf("the README has %d commands", len(steps))
	}
	for _, step := range steps {
		if got := run(strings.Fields(step[1])...); got != step[2] {
			t.Errorf("%s prints\n%sbut the README has\n%s", step[1], got, step[2])
		}
	}
}
