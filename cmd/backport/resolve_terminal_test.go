//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// A dialogue is the user's end of a pseudo-terminal.
type dialogue struct {
	*testing.T
	terminal *os.File
	screen   *bufio.Reader
}

// await reads up to some text, and returns what came before it.
func (d dialogue) await(text string) string {
	d.Helper()
	var seen strings.Builder
	for !strings.HasSuffix(seen.String(), text) {
		c, err := d.screen.ReadByte()
		if err != nil {
			d.Fatalf("%v while waiting for %q, after:\n%s", err, text, seen.String())
		}
		seen.WriteByte(c)
	}
	return seen.String()
}

func (d dialogue) answer(prompt, typed string) string {
	d.Helper()
	seen := d.await(prompt)
	if _, err := d.terminal.WriteString(typed); err != nil {
		d.Fatal(err)
	}
	return seen
}

func TestResolveOnATerminal(t *testing.T) {
	const code = "void check(int want) {}\nint lend(int want)\n{\n  check(want);\n  return %s;\n}\n"
	fix := fmt.Sprintf(raise, "a.txt", 20) + fmt.Sprintf(raise, "b.txt", 30) +
		"--- a/c.c\n+++ b/c.c\n@@ -2,5 +2,5 @@\n int lend(int want)\n {\n   check(want);\n-  return old_way(1, 2);\n+  return new_way(want);\n }\n" +
		fmt.Sprintf(raise, "d.txt", 40)
	five := fmt.Sprintf(limits, 5)
	// The editor asks on the terminal, as a real one does.
	editor := "#!/bin/sh\ntest -t 0 && grep -q '^<<<<<<<' \"$1\" || exit 1\nprintf 'Limit? '; read limit; printf '" +
		strings.ReplaceAll(limits, "\n", `\n`) + "' \"$limit\" > \"$1\"\n"
	s := newSession(t, "a.txt", five, "b.txt", five, "c.c", fmt.Sprintf(code, "want"), "d.txt", five, "../fix.diff", fix, "../editor", editor)
	s.run("backport apply ../fix.diff")

	cmd := s.command("GIT_EDITOR='sh ../editor' exec backport resolve")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 100})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop() // a prompt that hangs ends the wait
	d := dialogue{t, terminal, bufio.NewReader(terminal)}

	const prompt = "[?] "
	if card := d.answer(prompt, "?\n"); !strings.Contains(card, "\x1b[1;7m5\x1b[0m") || strings.Contains(card, "^") {
		t.Errorf("the target's own token is not marked by colour:\n%q", card)
	}
	d.await("take upstream's side")
	d.answer(prompt, "u\n")
	d.await("upstream's side is taken")
	d.answer(prompt, "e\n")
	d.answer("Limit? ", "15\n")
	d.await("edited by hand")
	// The audit speaks before anything is written, and the user goes back.
	d.answer(prompt, "u\n")
	if found := d.answer(prompt, "b\n"); !strings.Contains(found, "new_way") {
		t.Errorf("the audit says nothing of new_way:\n%s", found)
	}
	d.answer(prompt, "l\n")
	d.answer("will say so: ", "The branch has no new way.\n")
	d.answer(prompt, "\x04")
	d.await("1 open, 2 resolved, 1 left out")
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != int(exitFindings) {
		t.Errorf("resolve ends with %v", cmd.ProcessState)
	}
	s.expect("cat a.txt b.txt c.c d.txt", fmt.Sprintf(limits+limits+code, 20, 15, "want")+five)
	s.must("backport status | grep 'left out: .*The branch has no new way.'")
}
