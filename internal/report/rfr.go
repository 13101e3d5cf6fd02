package report

import (
	"cmp"
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"backport/internal/conform"
	"backport/internal/history"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/verify"
	"backport/patch"
)

//go:embed templates
var templates embed.FS

// Template returns the built-in template for a form of review request.
func Template(form string) ([]byte, error) {
	data, err := templates.ReadFile("templates/" + form + ".txt")
	if err != nil {
		return nil, fmt.Errorf("a request is drafted as mail, pr or approval, not as %q", form)
	}
	return data, nil
}

// An RFR is what a review request can say.
type RFR struct {
	Form string
	Words
	Fix             patch.Patch
	From            int
	IsOpenJDK       bool
	Plan            *port.Plan
	Check, Mainline *conform.Report
	Runs            []verify.Run
	Besides         []string // uncommitted files that the runs had
}

// Words are the parts of a request that only its author knows.
type Words struct {
	Reason, Problem, Solution, Risk string
	Bug, Original, Webrev, Review   string // addresses
	Testing                         []string
}

// A Draft is a review request.
type Draft struct {
	Title      string      `json:"title"` // the template's first line
	Body       string      `json:"body"`
	Blanks     int         `json:"blanks"` // how many the author must fill in
	Clean      bool        `json:"clean"`
	Deviations []Deviation `json:"deviations"`
	Testing    []string    `json:"testing"`
}

const blankOpening = "[FILL IN: "

func blank(what string) string { return blankOpening + what + "]" }

// Draft fills in a template. A line whose placeholders are all empty is left out.
func (r RFR) Draft(name string, template []byte) (*Draft, error) {
	draft := &Draft{Deviations: r.deviations(), Testing: r.testing()}
	draft.Clean = !slices.ContainsFunc(draft.Deviations, func(d Deviation) bool { return !d.Inherited })
	values, placeholder := r.values(draft), regexp.MustCompile(`\{[a-z-]+\}`)
	var lines []string
	for i, line := range text.Lines(strings.TrimPrefix(string(template), "\ufeff")) {
		names := placeholder.FindAllString(line, -1)
		for _, key := range names {
			if _, known := values[key]; !known {
				return nil, fmt.Errorf("%s:%d: %s is none of %s", name, i+1, key, strings.Join(slices.Sorted(maps.Keys(values)), " "))
			}
		}
		isEmpty := names != nil && !slices.ContainsFunc(names, func(key string) bool { return values[key] != "" })
		line = placeholder.ReplaceAllStringFunc(text.Chomp(line), func(key string) string { return values[key] })
		if !isEmpty && (line != "" || len(lines) > 0 && lines[len(lines)-1] != "") {
			lines = append(lines, line)
		}
	}
	whole := strings.Join(lines, "\n")
	draft.Title, draft.Body, _ = strings.Cut(whole, "\n")
	draft.Body, draft.Blanks = strings.Trim(draft.Body, "\n")+"\n", strings.Count(whole, blankOpening)
	return draft, nil
}

func (r RFR) target() string { return cmp.Or(r.Check.Target, "this branch") }

// isMarkdown reports whether the request is read on a forge.
func (r RFR) isMarkdown() bool { return r.Form != "mail" }

// quote makes words from a patch or a command safe for one line of the request.
func (r RFR) quote(words string) string {
	if r.isMarkdown() {
		return codeSpan(words)
	}
	return Escape(words)
}

func (r RFR) values(draft *Draft) map[string]string {
	title, prTitle := blank("the fix's title"), blank("Backport, and the original's hash")
	bugs := history.BugIDs(r.Fix.Subject + "\n" + r.Fix.Body)
	if r.Fix.Subject != "" {
		title = r.quote(r.Fix.Subject)
	}
	if r.Fix.Commit != "" || len(bugs) > 0 {
		prTitle = "Backport " + cmp.Or(r.Fix.Commit, strings.Join(bugs[:min(1, len(bugs))], ""))
	}
	for i, id := range bugs {
		if r.IsOpenJDK && !strings.Contains(id, "-") {
			bugs[i] = "https://bugs.openjdk.org/browse/JDK-" + id
		}
	}
	// A pull request is its own webrev, and a clean backport needs no review.
	var webrev, review string
	if r.Form == "mail" {
		webrev = blank("link to the webrev")
	}
	if !draft.Clean {
		review = blank("link to the review")
	}
	testing := blank("nothing is on record; backport verify records what it runs")
	if len(draft.Testing) > 0 {
		testing = "- " + strings.Join(draft.Testing, "\n- ")
	}
	var items []string
	for _, d := range draft.Deviations {
		items = append(items, d.Text)
	}
	return map[string]string{
		"{title}": title, "{pr-title}": prTitle, "{hash}": r.Fix.Commit, "{target}": Escape(r.target()),
		"{tag}":         "[" + Escape(cmp.Or(r.Check.Target, "backport")) + "]",
		"{bug}":         cmp.Or(Escape(r.Bug), strings.Join(bugs, " "), blank("link to the bug")),
		"{original}":    cmp.Or(Escape(r.Original), r.Fix.Commit, blank("link to the original")),
		"{webrev}":      cmp.Or(Escape(r.Webrev), webrev),
		"{review}":      cmp.Or(Escape(r.Review), review),
		"{reason}":      cmp.Or(paragraph(r.Reason), blank("why "+Escape(r.target())+" needs this fix")),
		"{problem}":     cmp.Or(paragraph(r.Problem), blank("what goes wrong without it")),
		"{solution}":    cmp.Or(paragraph(r.Solution), blank("what the fix does")),
		"{risk}":        cmp.Or(paragraph(r.Risk), blank("what could break")),
		"{cleanliness}": r.cleanliness(draft),
		"{deviations}":  strings.Join(items, "\n\n"),
		"{testing}":     testing,
	}
}

// paragraph escapes the author's own words, and keeps their line breaks.
func paragraph(words string) string {
	lines := text.Lines(strings.TrimSpace(words))
	for i, line := range lines {
		lines[i] = Escape(text.Chomp(line))
	}
	return strings.Join(lines, "\n")
}

func (r RFR) cleanliness(draft *Draft) string {
	var routine []string
	for _, kind := range []struct {
		conform.Kind
		words string
	}{{conform.Moved, "file paths"}, {conform.Copyright, "copyright years"}} {
		if slices.ContainsFunc(r.Check.Explained, func(item conform.Item) bool { return item.Kind == kind.Kind }) {
			routine = append(routine, kind.words)
		}
	}
	apart := strings.Join(routine, " and ")
	switch {
	case draft.Clean && len(draft.Deviations) > 0:
		return strings.TrimSuffix(r.cleanliness(&Draft{Clean: true}), ".") + ", but is itself a backport that differs from the mainline as follows."
	case !draft.Clean && apart != "":
		return "The fix does not apply cleanly. Besides " + apart + ", the backport differs as follows."
	case !draft.Clean:
		return "The fix does not apply cleanly. The backport differs as follows."
	case apart != "":
		return "The fix applies cleanly, apart from " + apart + "."
	}
	return "The fix applies cleanly."
}

// testing words each step that ran, failures too, then what the author adds.
func (r RFR) testing() []string {
	lines := []string{}
	for _, run := range r.Runs {
		var said []string
		for i, steps := range [][]verify.Result{run.Without, run.Steps} {
			for k, step := range steps {
				ran := step.Outcome == verify.Passed || step.Outcome == verify.Failed || step.Outcome == verify.Hung
				if !ran || i == 0 && k < len(steps)-1 {
					continue
				}
				command := step.Command
				if step.Dir != "" {
					command = "cd " + step.Dir + " && " + command
				}
				said = append(said, fmt.Sprintf("%s: %s%s on %s", r.quote(command), Escape(stepEnding(step)), [2]string{" without the fix"}[i], run.Platform))
			}
		}
		// A line that comes again moves to the end, so that the last word is the latest.
		lines = append(slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(said, line) }), said...)
	}
	if len(lines) > 0 && len(r.Besides) > 0 {
		lines = append(lines, "These ran with uncommitted changes to "+r.quote(someOf(r.Besides)))
	}
	for _, words := range r.Testing {
		lines = append(lines, paragraph(words))
	}
	return lines
}

// Draft prints a review request.
func (t *Terminal) Draft(d *Draft) {
	for line := range strings.Lines(d.Title + "\n\n" + d.Body) {
		t.Line("%s", text.Chomp(line))
	}
}
