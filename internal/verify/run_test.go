//go:build unix

package verify

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"backport/internal/git/gittest"
	"backport/internal/tree"
	"backport/patch"
)

func shell(script string) Step { return Step{Name: "step", Args: []string{"sh", "-c", script}} }

// shipped returns a runner with the OpenJDK patterns.
func shipped(t *testing.T, steps ...Step) *Runner {
	config, err := Parse("openjdk", OpenJDK)
	if err != nil {
		t.Fatal(err)
	}
	config.Steps = steps
	return &Runner{Config: config, LogDir: t.TempDir(), Output: io.Discard}
}

func run(ctx context.Context, t *testing.T, r *Runner, dir string) []Result {
	t.Helper()
	results, err := r.Run(ctx, dir)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestRetries(t *testing.T) {
	// failing prints a message and fails, the first so many times.
	failing := func(times, message string) Step {
		return shell(`echo >> tries; test $(wc -l < tries) -gt ` + times + ` || { ` + message + `; exit 1; }`)
	}
	for name, test := range map[string]struct {
		step    Step
		outcome Outcome
		retries int
	}{
		"race":            {failing("2", "echo No such process"), Passed, 2},
		"lower case":      {failing("1", "echo no such process >&2"), Passed, 1},
		"pipe":            {failing("1", "echo The pipe is being closed"), Passed, 1},
		"access":          {failing("1", "echo Access is denied"), Passed, 1},
		"thread":          {failing("1", "echo Remote thread failed for unknown reason"), Passed, 1},
		"storage":         {failing("1", "echo Not enough storage is available to process this command"), Passed, 1},
		"split and early": {failing("1", "printf 'No such '; sleep 0.05; echo process; seq 100000"), Passed, 1},
		"bounded":         {failing("99", "echo No such process"), Failed, 3},
		"other failure":   {failing("1", "echo assertion failed"), Failed, 0},
		"race then other": {failing("99", "test -f once || echo No such process; touch once"), Failed, 1},
		"pass with text":  {shell("echo No such process"), Passed, 0},
		"no program":      {shell("no-such-program"), NotStarted, 0},
	} {
		t.Run(name, func(t *testing.T) {
			results := run(t.Context(), t, shipped(t, test.step, shell("true")), t.TempDir())
			got := results[0]
			if got.Outcome != test.outcome || got.Retries != test.retries || len(got.Logs) != got.Retries+1 || len(got.Races) != min(1, got.Retries) {
				t.Errorf("got %+v", got)
			}
			if wentOn := len(results) == 2; wentOn != (test.outcome == Passed) {
				t.Errorf("%d steps ran", len(results))
			}
		})
	}
}

// cancelOn ends a context when the step has printed a word.
type cancelOn struct {
	word   string
	cancel context.CancelFunc
}

func (c cancelOn) Write(data []byte) (int, error) {
	if strings.HasPrefix(string(data), c.word) {
		c.cancel()
	}
	return len(data), nil
}

func TestTheWholeTreeEnds(t *testing.T) {
	// Each descendant holds the output pipe, and writes down its id.
	const child = `sh -c 'echo $$ >> ids; exec sleep 300'`
	children := []string{"(" + child + " &)", "env -i " + child + " &"}
	if runtime.GOOS == "linux" {
		children = append(children, "(setsid "+child+" &)")
	}
	fork := ": > ids\n" + strings.Join(children, "\n") + "\nuntil test $(wc -l < ids) -eq " + string(rune('0'+len(children))) + "; do sleep 0.01; done\n"
	for name, test := range map[string]struct {
		script string
		want   Outcome
	}{
		"exit":      {fork + "echo done", Passed},
		"hang":      {fork + "echo No such process; wait", Hung},
		"interrupt": {"trap '' TERM\n" + fork + "echo ready; wait", Interrupted},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			r, dir := shipped(t, shell(test.script)), t.TempDir()
			if r.Output = (cancelOn{"ready", cancel}); test.want == Hung {
				r.Timeout = 2 * time.Second
			}
			got := run(ctx, t, r, dir)[0]
			if got.Outcome != test.want || got.Retries != 0 || test.want == Hung && !slices.Equal(got.Tail, []string{"No such process"}) {
				t.Errorf("got %+v", got)
			}
			ids, _ := os.ReadFile(filepath.Join(dir, "ids"))
			if len(strings.Fields(string(ids))) != len(children) {
				t.Fatalf("the children are %q", ids)
			}
			for id := range strings.FieldsSeq(string(ids)) {
				if state, _ := exec.Command("ps", "-o", "stat=", "-p", id).Output(); len(state) > 0 && state[0] != 'Z' {
					t.Errorf("process %s lives on", id)
				}
			}
		})
	}
}

func TestLogsHoldAllOutput(t *testing.T) {
	got := run(t.Context(), t, shipped(t, shell("seq 50000")), t.TempDir())[0]
	if log, err := os.ReadFile(got.Logs[0]); err != nil || strings.Count(string(log), "\n") != 50000 {
		t.Errorf("the log has %d bytes: %v", len(log), err)
	}
}

func TestNamesStayWords(t *testing.T) {
	tests := []string{"-rf", "a b/it's.sh", "$(touch x)`touch x`;\"*\\", "é&|"}
	want := "./" + strings.Join(tests, "\n") + "\n"
	for _, step := range []Step{{Args: []string{"printf", `%s\n`, Placeholder}}, shell(`printf '%s\n' {tests}`)} {
		r := shipped(t, step)
		r.Tests = tests
		if log, _ := os.ReadFile(run(t.Context(), t, r, t.TempDir())[0].Logs[0]); string(log) != want {
			t.Errorf("%q printed %q", step.Args, log)
		}
	}
	for _, script := range []string{`echo "{tests}"`, `echo '{tests}'`} {
		r, dir := shipped(t, shell(script)), t.TempDir()
		r.Tests = []string{"';touch x;'", `";touch x;"`, "$(touch x)"}
		run(t.Context(), t, r, dir)
		if made, _ := os.ReadDir(dir); len(made) > 0 {
			t.Errorf("%s ran a test's name", script)
		}
	}
}

func TestBeforeWritesOnlyToTheCopy(t *testing.T) {
	root := gittest.TempDir(t)
	gittest.Write(t, root, "src/limit", "new", "src/added", "")
	if err := os.Symlink(filepath.Join(root, "src"), filepath.Join(root, "link")); err != nil {
		t.Fatal(err)
	}
	file := func(data string) *tree.File { return &tree.File{Data: data, Mode: patch.Regular} }
	fix := []tree.Change{{Path: "src/limit", Before: file("old"), After: file("new")}, {Path: "src/added", After: file("")}}
	r := shipped(t, shell("touch link/built"), shell("grep new src/limit || test -e src/added"))
	without, with, err := r.Before(t.Context(), root, []string{"."}, fix)
	if err != nil || len(without) != 2 || without[1].Outcome != Failed || !(&Run{Steps: with}).Passed() {
		t.Fatalf("got %+v, %+v, %v", without, with, err)
	}
	if _, err := os.Stat(filepath.Join(root, "src/built")); err == nil {
		t.Error("a step wrote to the user's tree")
	}
	// A build that breaks without the fix shows nothing about the tests.
	r.Steps = []Step{r.Steps[1], shell("true")}
	if _, with, err := r.Before(t.Context(), root, []string{"."}, fix); err != nil || with != nil {
		t.Errorf("got %+v, %v", with, err)
	}
}

// The first jmap meets a JVM that has just exited, and the second a live one.
func TestRealJmap(t *testing.T) {
	if _, err := exec.LookPath("jmap"); err != nil || exec.Command("javac", "-version").Run() != nil || runtime.GOOS != "linux" {
		t.Skip("needs a JDK on Linux")
	}
	dir := t.TempDir()
	gittest.Write(t, dir, "Idle.java", `class Idle {
		public static void main(String[] args) throws Exception { new java.io.File("up").createNewFile(); Thread.sleep(300000); }
	}`)
	got := run(t.Context(), t, shipped(t, shell("javac Idle.java"), shell(`
		rm -f up; java -cp . Idle & jvm=$!
		until test -f up; do sleep 0.05; done
		test -f raced || { touch raced; kill $jvm; wait $jvm; }
		jmap -histo $jvm`)), dir)
	if len(got) != 2 || got[1].Outcome != Passed || got[1].Retries != 1 || !slices.Equal(got[1].Races, []string{"No such process"}) {
		t.Errorf("got %+v", got)
	}
}
