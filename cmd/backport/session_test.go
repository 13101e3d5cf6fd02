//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"backport/internal/git"
	"backport/internal/git/gittest"
)

// A session runs programs in a repository of its own. TestMain has put backport
// on PATH.
type session struct {
	*testing.T
	dir string
	env []string
}

const (
	limits = "the pool has limits\nlimit = %d\nthat is all of them\n"
	raise  = "--- a/%s\n+++ b/%[1]s\n@@ -1,3 +1,3 @@\n the pool has limits\n-limit = 10\n+limit = %d\n that is all of them\n"
)

// newSession commits files, given as names and contents in turn.
func newSession(t *testing.T, files ...string) *session {
	s := &session{T: t, dir: filepath.Join(t.TempDir(), "tree")}
	s.env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "NO_COLOR=", "TERM=xterm"}
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		s.env = append(s.env, "GIT_"+role+"_NAME=Stable Dev", "GIT_"+role+"_EMAIL=stable@example.invalid")
	}
	gittest.Write(t, s.dir, files...)
	s.must("git init -q -b main && git add . && git commit -qm base")
	return s
}

func (s *session) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = s.dir
	cmd.Env = append(git.Environ(cmd), s.env...)
	return cmd
}

// run returns a script's output and exit status, which is -1 after a kill.
func (s *session) run(script string) (string, int) {
	s.Helper()
	cmd := s.command(script)
	out, err := cmd.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		s.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func (s *session) must(script string) string {
	s.Helper()
	out, status := s.run(script)
	if status != 0 {
		s.Fatalf("%s: exit status %d\n%s", script, status, out)
	}
	return out
}

func (s *session) expect(script, want string) {
	s.Helper()
	if got := s.must(script); got != want {
		s.Fatalf("%s prints %q, want %q", script, got, want)
	}
}

// killer stands in for git. It counts the runs that can change the repository,
// before and after each, and kills backport at one of those moments.
const killer = `#!/bin/sh
case " $* " in *" commit "*|*" add "*|*" update-index "*|*" hash-object "*|*" reset "*|*" ls-files "*) ;; *) exec %[1]s "$@";; esac
moment() { echo >> "$MOMENTS"; [ $(wc -l < "$MOMENTS") -ne "$KILL_AT" ] || { kill -9 $PPID; exit 1; }; }
moment; %[1]s "$@"; status=$?; moment; exit $status
`

// killAtEveryStep kills a command at each moment in turn, each time in a copy of
// the session, and has check see how it goes on from there.
func (s *session) killAtEveryStep(command string, check func(*session)) {
	bin := s.TempDir()
	realGit, err := exec.LookPath("git")
	if err = errors.Join(err, os.WriteFile(filepath.Join(bin, "git"), fmt.Appendf(nil, killer, realGit), 0o777)); err != nil {
		s.Fatal(err)
	}
	for n, isKilled := 1, true; isKilled; n++ {
		isKilled = false
		s.Run(fmt.Sprint("moment ", n), func(t *testing.T) {
			copied := &session{t, filepath.Join(t.TempDir(), "tree"), s.env}
			s.must("cp -Rp .. " + copied.dir + "-all && mv " + copied.dir + "-all/* " + filepath.Dir(copied.dir))
			copied.must("git status")
			out, status := copied.run(fmt.Sprintf("PATH=%s:$PATH MOMENTS=../moments KILL_AT=%d exec %s", bin, n, command))
			if isKilled = status == -1; !isKilled && n < 4 {
				t.Fatalf("the command has only %d moments: %s", n-1, out)
			}
			check(copied)
		})
	}
}

func mail(subject, diff string) string {
	return strings.Join([]string{"From 0 Mon Sep 17 00:00:00 2001", "From: Up <up@example.invalid>", "Subject: " + subject, "", diff}, "\n")
}
