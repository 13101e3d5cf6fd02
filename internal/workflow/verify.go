package workflow

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"backport/internal/compile"
	"backport/internal/jtreg"
	"backport/internal/record"
	"backport/internal/tree"
	"backport/internal/verify"
	"backport/patch"
)

// VerifyOptions are the options of the verify command. Those that are set
// override the configuration.
type VerifyOptions struct {
	Dir     string
	Config  string   // a file, or ShippedConfig
	Command []string // to run instead of the configured steps
	Timeout time.Duration
	Retries *int
	Races   []string // besides the configured ones
	Before  bool
	Output  io.Writer // takes the steps' output as it comes
}

// A Verified is a run, and what became of it.
type Verified struct {
	verify.Run
	Recorded bool            // false if the tree has no port
	Compiled *compile.Report // of a quick run
}

// Verify runs the steps, and adds the run to the last port's record. A command
// that needs nothing of a port also runs without one.
func Verify(ctx context.Context, options VerifyOptions) (*Verified, error) {
	workspace, err := tree.Discover(options.Dir)
	if err != nil {
		return nil, err
	}
	last, err := openLast(Options{Dir: options.Dir})
	needsPort := options.Before || len(options.Command) == 0 || verify.Step{Args: options.Command}.UsesTests()
	if err == nil {
		defer last.close()
	} else if needsPort || !errors.Is(err, record.ErrNone) {
		return nil, err
	}
	config, err := verifyConfig(workspace, options)
	if err != nil {
		return nil, err
	}
	run := verify.Run{Time: time.Now(), Platform: runtime.GOOS + "-" + runtime.GOARCH, Tests: []string{}}
	if last != nil {
		run.Tests = last.tests(config.TestMarker)
		if run.Tree, err = last.digest(ctx); err != nil {
			return nil, err
		}
	}
	if len(run.Tests) == 0 && (options.Before || !slices.ContainsFunc(config.Steps, func(s verify.Step) bool { return !s.UsesTests() })) {
		return nil, errors.New("the last port touched no tests, so there is nothing to run")
	}
	runner := &verify.Runner{Config: config, Tests: run.Tests, Output: options.Output}
	if runner.LogDir, err = newLogDir(workspace, run.Time); err != nil {
		return nil, err
	}
	if options.Before {
		run.Without, run.Steps, err = last.verifyBefore(ctx, runner)
	} else {
		run.Steps, err = runner.Run(ctx, workspace.Root)
	}
	if err != nil {
		return nil, err
	}
	if last != nil {
		err = last.update(func(rec *record.Record) { rec.Runs = append(rec.Runs, run) })
	}
	return &Verified{Run: run, Recorded: last != nil && err == nil}, err
}

func (l *lastPort) verifyBefore(ctx context.Context, runner *verify.Runner) (without, with []verify.Result, err error) {
	fix := slices.DeleteFunc(l.changes(), func(c tree.Change) bool { return l.rules.IsTest(c.Path) })
	if len(fix) == 0 {
		return nil, nil, errors.New("the last port changed nothing but tests, so there is no fix to leave out")
	}
	names := []string{"."}
	if l.repo != nil {
		// What git ignores is built from the tree with the fix, so it stays behind.
		if names, err = l.gitPaths(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard"); err != nil {
			return nil, nil, err
		}
		names = append(names, l.paths()...)
		slices.Sort(names)
	}
	return runner.Before(ctx, l.workspace.Root, slices.Compact(names), fix)
}

// tests returns the tests that the port, or the person after it, has touched.
func (l *lastPort) tests(marker string) []string {
	tests := []string{}
	for _, c := range l.changes() {
		isTest := l.rules.IsTest(c.Path) && !l.rules.IsList(c.Path)
		if !isTest || c.After == nil || c.After.Mode == patch.Symlink {
			continue
		}
		if strings.Contains(c.After.Data, marker) || jtreg.IsUntagged(tree.Lenient{Tree: l.tree}, c.Path) {
			tests = append(tests, c.Path)
		}
	}
	slices.Sort(tests)
	return tests
}

// digest sums up the port's files and, in git, every tracked file that differs
// from the port's base. To commit them does not change it.
func (l *lastPort) digest(ctx context.Context) (string, error) {
	paths := l.paths()
	if l.Base != "" {
		changed, err := l.changedSince(ctx, l.Base)
		if err != nil {
			return "", err
		}
		paths = append(paths, changed...)
	}
	slices.Sort(paths)
	sum := sha256.New()
	for _, name := range slices.Compact(paths) {
		file, err := readFile(l.tree, name)
		if err != nil {
			return "", err
		}
		if fmt.Fprintf(sum, "%q\n", name); file != nil {
			fmt.Fprintf(sum, "%o %d\n%s", file.Mode, len(file.Data), file.Data)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// keptLogs is how many runs' logs a tree keeps.
const keptLogs = 50

func newLogDir(workspace tree.Workspace, now time.Time) (string, error) {
	if workspace.StateDir == "" {
		return "", errors.New("there is nowhere to keep the logs: set HOME or XDG_STATE_HOME")
	}
	logs := filepath.Join(workspace.StateDir, "logs")
	old, err := os.ReadDir(logs)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(logs, 0o777)
	}
	if err != nil {
		return "", err
	}
	for _, entry := range old[:max(0, len(old)+1-keptLogs)] {
		_ = os.RemoveAll(filepath.Join(logs, entry.Name())) // or the next run does
	}
	return os.MkdirTemp(logs, now.UTC().Format("20060102-150405-"))
}
