package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"backport/internal/git"
)

// A shape is the size of a generated fix.
type shape struct {
	name                string
	files, lines, hunks int  // files changed, lines in each, and changes in each
	repeats             bool // all other lines are the same
}

func shapes() (all []shape) {
	for _, n := range []int{1, 10} {
		all = append(all,
			shape{name: fmt.Sprintf("%d-line fix", n), files: 1, lines: 400, hunks: n},
			shape{name: fmt.Sprintf("%d-file fix", 100*n), files: 100 * n, lines: 400, hunks: 3},
			shape{name: fmt.Sprintf("%d-file change", 1000*n), files: 1000 * n, lines: 100, hunks: 1},
			shape{name: fmt.Sprintf("%d-line file", 67000*n), files: 1, lines: 67000 * n, hunks: 50 * n},
			shape{name: fmt.Sprintf("%d identical lines", 5000*n), files: 1, lines: 5000 * n, hunks: 20 * n, repeats: true},
		)
	}
	return all
}

func fileName(i int) string { return fmt.Sprintf("src/part%d/unit%d.c", i/50, i) }

// content returns file i. The changed lines call the function named call, and
// drift adds a line above each.
func (s shape) content(i int, call string, drift bool) string {
	var text strings.Builder
	period := s.lines / s.hunks
	for line := range s.lines {
		switch {
		case line%period == period/2:
			fmt.Fprintf(&text, "    total += %s(%d, %d);\n", call, i, line)
		case line%period == period/2-2 && drift:
			fmt.Fprintf(&text, "    trace(%d);\n    count++;\n", line)
		case s.repeats || line%period == period/2-2:
			text.WriteString("    count++;\n")
		case line%20 == 0:
			fmt.Fprintf(&text, "}\nint unit%d_step%d(int count) {\n", i, line)
		default:
			fmt.Fprintf(&text, "    count = mix(count, %d);\n", line*7919%100003)
		}
	}
	return text.String()
}

// A repository runs commands, and keeps the first error.
type repository struct {
	dir, program string
	err          error
}

// generate makes the branches older, base and fix, each on the one before, and
// stable, which drifts from base.
func (r *repository) generate(s shape) {
	if r.err = os.MkdirAll(r.dir, 0o755); r.err != nil {
		return
	}
	var stream bytes.Buffer
	commit := func(branch, parent, call string, drift bool) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter Bench <bench@example.invalid> 1700000000 +0000\ndata <<END\nMake %[1]s\nEND\n", branch)
		if parent != "" {
			fmt.Fprintf(&stream, "from refs/heads/%s\n", parent)
		}
		for i := range s.files {
			text := s.content(i, call, drift)
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", fileName(i), len(text), text)
		}
	}
	commit("older", "", "guess", false)
	commit("base", "older", "weigh", false)
	commit("fix", "base", "weigh_exactly", false)
	commit("stable", "base", "weigh", true)
	r.run("git init -q -b work", nil)
	r.run("git fast-import --quiet", stream.Bytes())
	r.run("git format-patch -1 fix --output ../fix.diff", nil)
	r.time("stable", []string{pick, "git diff HEAD --output ../port.diff"})
}

// time resets the tree to a branch, runs the commands, and times the last.
func (r *repository) time(branch string, commands []string) (took time.Duration) {
	if r.err == nil {
		r.err = os.RemoveAll(filepath.Join(r.dir, ".git", "backport"))
	}
	r.run("git reset -q --hard "+branch, nil)
	for _, command := range commands {
		start := time.Now()
		r.run(command, nil)
		took = time.Since(start)
	}
	return took
}

func (r *repository) run(line string, input []byte) {
	if r.err != nil {
		return
	}
	words := strings.Fields(line)
	if words[0] == "backport" {
		words[0] = r.program
	}
	var complaint bytes.Buffer
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Stdin, command.Stderr = r.dir, bytes.NewReader(input), &complaint
	command.Env = append(git.Environ(command), "GIT_CONFIG_GLOBAL="+os.DevNull, "XDG_CACHE_HOME="+filepath.Dir(r.dir),
		"GIT_AUTHOR_NAME=Bench", "GIT_AUTHOR_EMAIL=bench@example.invalid", "GIT_COMMITTER_NAME=Bench", "GIT_COMMITTER_EMAIL=bench@example.invalid")
	if err := command.Run(); err != nil {
		r.err = fmt.Errorf("%s in %s: %w\n%s", line, filepath.Base(filepath.Dir(r.dir)), err, &complaint)
	}
}
