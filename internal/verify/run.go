package verify

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An Outcome is how a step ended.
type Outcome string

// The outcomes.
const (
	Passed      Outcome = "passed"
	Failed      Outcome = "failed"
	Hung        Outcome = "hung"        // it reached its time limit
	NotStarted  Outcome = "not-started" // its program could not be run
	Interrupted Outcome = "interrupted"
	Skipped     Outcome = "skipped" // it takes the port's tests, and there are none
)

// A Result is what became of a step.
type Result struct {
	Name    string   `json:"name"`
	Command string   `json:"command"`
	Dir     string   `json:"dir,omitempty"`
	Outcome Outcome  `json:"outcome"`
	Cause   string   `json:"cause,omitempty"` // such as "exit status 1"
	Retries int      `json:"retries"`
	Races   []string `json:"races,omitempty"` // the patterns that failed attempts matched
	Raced   bool     `json:"raced,omitempty"` // the last attempt failed with one of them too
	Seconds float64  `json:"seconds"`
	Logs    []string `json:"logs,omitempty"`        // one for each attempt
	Tail    []string `json:"last_output,omitempty"` // of a step that did not pass
}

// Title returns the command or, for a script of several lines, the step's name with
// those of some tests that it was given.
func (r Result) Title(tests []string) string {
	if !strings.Contains(strings.TrimSpace(r.Command), "\n") {
		return r.Command
	}
	given := slices.DeleteFunc(slices.Clone(tests), func(test string) bool { return !strings.Contains(r.Command, escape(path.Base(test))) })
	return strings.Join(append([]string{r.Name}, given...), " ")
}

// A Run is one use of verify.
type Run struct {
	Time     time.Time `json:"time"`
	Platform string    `json:"platform"`
	Tree     string    `json:"tree"` // a digest of the files as the run found them
	Tests    []string  `json:"tests"`
	Without  []Result  `json:"without_fix,omitempty"` // set by Runner.Before
	Steps    []Result  `json:"steps"`
}

// Passed reports whether something ran and all of it passed. After
// Runner.Before, it also means that the tests failed without the fix.
func (r *Run) Passed() bool {
	return r.ends(Passed) && !r.ends(Failed, Hung, NotStarted, Interrupted)
}

// Interrupted reports whether the user ended the run.
func (r *Run) Interrupted() bool {
	return r.ends(Interrupted) || (&Run{Steps: r.Without}).ends(Interrupted)
}

func (r *Run) ends(outcomes ...Outcome) bool {
	return slices.ContainsFunc(r.Steps, func(step Result) bool { return slices.Contains(outcomes, step.Outcome) })
}

// A Runner runs the steps of a configuration.
type Runner struct {
	*Config
	Tests  []string  // relative to the tree's root
	LogDir string    // which exists
	Output io.Writer // takes the steps' output as it comes, and a line before each attempt

	attempts int
}

// Run runs the steps in the tree at root, until one does not pass. An error
// means that the runner itself could not go on.
func (r *Runner) Run(ctx context.Context, root string) ([]Result, error) {
	return r.runSteps(ctx, root, "")
}

func (r *Runner) runSteps(ctx context.Context, root, label string) ([]Result, error) {
	var results []Result
	for _, step := range r.Steps {
		result, err := r.runStep(ctx, root, label, step)
		if err != nil {
			return nil, err
		}
		if results = append(results, result); result.Outcome != Passed && result.Outcome != Skipped {
			break
		}
	}
	return results, nil
}

func (r *Runner) runStep(ctx context.Context, root, label string, step Step) (Result, error) {
	result := Result{Name: step.Name, Command: commandLine(step.Args), Dir: step.Dir, Outcome: Skipped}
	if step.UsesTests() && len(r.Tests) == 0 {
		return result, nil
	}
	args, err := step.expand(r.Tests)
	if err != nil {
		return result, err
	}
	result.Command = commandLine(args)
	for start := time.Now(); ; result.Retries++ {
		r.attempts++
		log, err := os.Create(filepath.Join(r.LogDir, fmt.Sprintf("%02d.log", r.attempts)))
		if err != nil {
			return result, err
		}
		fmt.Fprintf(r.Output, "==> %s%s\n", label, result.Title(r.Tests))
		seen := &transcript{log: log, stream: r.Output, patterns: r.Races}
		result.Outcome, result.Cause = execute(ctx, args, filepath.Join(root, step.Dir), cmp.Or(step.Timeout, r.Timeout), seen)
		if err := seen.close(); err != nil {
			return result, err
		}
		result.Logs, result.Seconds = append(result.Logs, log.Name()), time.Since(start).Round(time.Millisecond).Seconds()
		if result.Raced = result.Outcome == Failed && seen.race != ""; result.Raced && !slices.Contains(result.Races, seen.race) {
			result.Races = append(result.Races, seen.race)
		}
		if !result.Raced || result.Retries == r.Retries {
			if result.Outcome != Passed {
				result.Tail = seen.lastLines()
			}
			return result, nil
		}
		fmt.Fprintf(r.Output, "==> %q is a known race: retry %d of %d\n", seen.race, result.Retries+1, r.Retries)
	}
}
