package report

import (
	"fmt"
	"strconv"
	"strings"

	"backport/internal/verify"
)

// Verified prints how each step of a run ended, and a verdict.
func (t *Terminal) Verified(run *verify.Run) {
	t.Line("")
	labels := [2]string{}
	if run.Without != nil {
		labels = [2]string{" without the fix", " with the fix"}
	}
	for i, steps := range [][]verify.Result{run.Without, run.Steps} {
		for _, step := range steps {
			colour := map[verify.Outcome]style{verify.Passed: green, verify.Skipped: yellow}[step.Outcome]
			if colour == plain {
				colour = red
			}
			t.Line("%s: %s %s", styled{bold, step.Name + labels[i]}, styled{colour, stepEnding(step)}, styled{faint, fmt.Sprintf("[%.1fs]", step.Seconds)})
			if step.Outcome == verify.Hung {
				t.lastOutput(step.Tail)
			}
			for _, log := range step.Logs {
				t.Line("  %s", styled{faint, "log: " + log})
			}
		}
	}
	switch {
	case run.Interrupted():
		t.Line("%s: interrupted.", styled{red, "Not verified"})
	case run.Without != nil && run.Passed():
		t.Line("%s: %s.", styled{green, "Verified"}, beforeVerdict(run))
	case run.Without != nil:
		t.Line("%s: %s.", styled{red, "Not shown"}, beforeVerdict(run))
	case run.Passed():
		t.Line("%s.", styled{green, "Verified"})
	default:
		t.Line("%s.", styled{red, "Not verified"})
	}
}

func (t *Terminal) lastOutput(lines []string) {
	if len(lines) == 0 {
		t.Line("  it printed nothing")
		return
	}
	t.Line("  last output:")
	for _, line := range lines {
		t.Line("    %s", clip(line))
	}
}

// stepEnding words how a step ended, with its retries and their patterns.
func stepEnding(step verify.Result) string {
	words := map[verify.Outcome]string{
		verify.NotStarted: "could not be run",
		verify.Skipped:    "skipped, as the port touched no tests",
	}[step.Outcome]
	if words == "" {
		words = string(step.Outcome)
	}
	if step.Retries == 1 {
		words += " after 1 retry"
	} else if step.Retries > 1 {
		words += fmt.Sprintf(" after %d retries", step.Retries)
	}
	var details []string
	if step.Cause != "" {
		details = append(details, step.Cause)
	}
	for _, race := range step.Races {
		details = append(details, "known race "+strconv.Quote(race))
	}
	if details != nil {
		words += " (" + strings.Join(details, "; ") + ")"
	}
	return words
}

// beforeVerdict words what a finished run of verify --before has shown.
func beforeVerdict(run *verify.Run) string {
	last := run.Without[len(run.Without)-1]
	switch {
	case run.Passed() && last.Outcome == verify.Hung:
		return "the tests hang without the fix, and pass with it"
	case run.Passed():
		return "the tests fail without the fix, and pass with it"
	case run.Steps != nil:
		return "the tests do not pass with the fix either, in a copy of the tree"
	case last.Outcome == verify.Passed:
		return "the tests pass without the fix too"
	}
	return fmt.Sprintf("without the fix, %s %s, which says nothing of the tests", last.Name, stepEnding(last))
}
