package record

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"backport/internal/git/gittest"
	"backport/internal/tree"
)

// A faulty writer asks fault before each step whether it should fail.
type faulty struct {
	writer
	fault func() error
}

func (f faulty) unless(step func() error) error {
	if err := f.fault(); err != nil {
		return err
	}
	return step()
}

func (f faulty) sub(dir string) (writer, error) {
	w, err := f.writer.sub(dir)
	return faulty{w, f.fault}, err
}

// OpenFile is two steps: to create the file, and to fill it.
func (f faulty) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	if err := f.fault(); err != nil {
		return nil, err
	}
	file, err := f.writer.OpenFile(name, flag, perm)
	if err == nil && f.fault() != nil {
		_, _ = file.WriteString("half")
		_ = file.Close()
	}
	return file, err
}

func (f faulty) Symlink(a, b string) error {
	return f.unless(func() error { return f.writer.Symlink(a, b) })
}

func (f faulty) Mkdir(a string, m fs.FileMode) error {
	return f.unless(func() error { return f.writer.Mkdir(a, m) })
}

func (f faulty) Chmod(a string, m fs.FileMode) error {
	return f.unless(func() error { return f.writer.Chmod(a, m) })
}

func (f faulty) Rename(a, b string) error {
	return f.unless(func() error { return f.writer.Rename(a, b) })
}

func (f faulty) Remove(a string) error { return f.unless(func() error { return f.writer.Remove(a) }) }

// sabotage fails write step n of work, and if kill is set all the later ones,
// which on disk is the same as the process dying there. It reports whether the
// work got that far.
func sabotage(t *testing.T, ws tree.Workspace, n int, kill bool, work func(*Store) error) (struck bool, err error) {
	s, err := lock(ws, lockWait)
	must(t, err)
	steps := 0
	fault := func() error {
		if steps++; steps == n || kill && steps > n {
			return []error{syscall.ENOSPC, fs.ErrPermission}[n%2]
		}
		return nil
	}
	s.tree, s.state = faulty{s.tree, fault}, faulty{s.state, fault}
	err = work(s)
	must(t, s.Close())
	return steps >= n, err
}

func TestEveryWriteStepFailsOrIsKilled(t *testing.T) {
	ws, changes := everyKind(t)
	original := snapshot(t, ws.Root)
	must(t, open(t, ws).Apply(&Record{}, changes))
	ported := snapshot(t, ws.Root)

	for _, c := range []struct{ undo, kill bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			for n, struck := 1, true; struck; n++ {
				ws, changes := everyKind(t)
				start, goal := original, ported
				work := func(s *Store) error { return s.Apply(&Record{}, changes) }
				if c.undo {
					_, err := sabotage(t, ws, 0, false, work)
					must(t, err)
					start, goal = ported, original
					work = func(s *Store) error { _, err := s.Undo(Undoing{}); return err }
				}
				var err error
				struck, err = sabotage(t, ws, n, c.kill, work)
				when := fmt.Sprintf("after a fault at step %d (%v)", n, err)
				failure, _ := errors.AsType[*WriteError](err)
				switch {
				case err == nil:
					expect(t, ws, goal, when)
				case failure == nil || failure.Partial && !c.kill:
					t.Fatal(when)
				case !failure.Partial:
					expect(t, ws, start, when)
				}
				partial := failure != nil && failure.Partial
				interrupted, s := Peek(ws).Interrupted(), open(t, ws)
				if interrupted != partial || (s.Recovered != "") != partial {
					t.Fatalf("%s: Interrupted = %v, Recovered = %q", when, interrupted, s.Recovered)
				}
				if _, err := s.Last(); err == nil {
					expect(t, ws, ported, when+", with a record")
					_, err = s.Undo(Undoing{})
					must(t, err)
				}
				expect(t, ws, original, when+", in the end")
				if !struck && n < 20 {
					t.Fatalf("only %d steps went through the writer", n)
				}
			}
		})
	}
}

// killLate stops a port just before its last step.
func killLate(t *testing.T, ws tree.Workspace, changes []tree.Change) {
	s := open(t, ws)
	rec := &Record{Fix: "late.diff"}
	must(t, s.Apply(rec, changes))
	must(t, s.mark(rec, doneFile, pendingFile))
	must(t, s.Close())
}

func TestRecoveryIsKilledAtEveryStep(t *testing.T) {
	for n, struck := 1, true; struck; n++ {
		ws, changes := everyKind(t)
		original := snapshot(t, ws.Root)
		killLate(t, ws, changes)
		struck, _ = sabotage(t, ws, n, true, (*Store).recover)
		open(t, ws)
		expect(t, ws, original, fmt.Sprintf("after a kill at step %d", n))
	}
}

func TestRecoveryKeepsLaterEdits(t *testing.T) {
	ws := workspace(t, "a", "uncommitted", "b", "b")
	killLate(t, ws, changesTo(t, ws, map[string]*tree.File{"a": regular("ported"), "b": regular("ported")}))
	gittest.Write(t, ws.Root, "a", "edited")
	s := open(t, ws)
	expect(t, ws, snapshot(t, workspace(t, "a", "edited", "b", "b").Root), "after recovery")
	_, dir, _ := strings.Cut(s.Recovered, "edits to a; the earlier versions are in ")
	if data, err := os.ReadFile(filepath.Join(dir, "a")); string(data) != "uncommitted" {
		t.Errorf("%s: rescued %q, %v", s.Recovered, data, err)
	}
}

func TestUndoAfterRecoverySparesTheEarlierPort(t *testing.T) {
	ws := workspace(t, "a", "0")
	s := open(t, ws)
	must(t, s.Apply(&Record{Fix: "early.diff"}, changesTo(t, ws, map[string]*tree.File{"a": regular("1")})))
	must(t, s.Close())
	want := snapshot(t, ws.Root)
	killLate(t, ws, changesTo(t, ws, map[string]*tree.File{"a": regular("2")}))
	if rec, err := open(t, ws).Undo(Undoing{}); err != nil || rec.Fix != "late.diff" {
		t.Fatalf("Undo = %v, %v", rec, err)
	}
	expect(t, ws, want, "after undo")
}

// The child stalls with the lock held, between the renames of two files.
func TestAnotherProcessIsWaitedForThenKilled(t *testing.T) {
	if root := os.Getenv("STALL_ROOT"); root != "" {
		ws := tree.Workspace{Root: root, StateDir: os.Getenv("STALL_STATE")}
		s := open(t, ws)
		s.tree = faulty{s.tree, func() error {
			if data, _ := os.ReadFile(root + "/a"); string(data) == "new" {
				fmt.Println("stalled")
				_, _ = os.Stdin.Read(make([]byte, 1))
			}
			return nil
		}}
		t.Fatal(s.Apply(&Record{}, changesTo(t, ws, map[string]*tree.File{"a": regular("new"), "b": regular("new")})))
	}
	ws := workspace(t, "a", "old", "b", "old")
	original := snapshot(t, ws.Root)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(child.Environ(), "STALL_ROOT="+ws.Root, "STALL_STATE="+ws.StateDir)
	_, err := child.StdinPipe()
	must(t, err)
	out, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())
	if line, err := bufio.NewReader(out).ReadString('\n'); line != "stalled\n" {
		t.Fatalf("the child said %q, %v", line, err)
	}
	if _, err := lock(ws, lockWait/100); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v, want ErrBusy", err)
	}
	must(t, child.Process.Kill())
	_ = child.Wait()
	if open(t, ws).Recovered == "" {
		t.Error("no word of the recovery")
	}
	expect(t, ws, original, "after the kill")
}
