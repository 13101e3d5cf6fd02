package report

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"backport/internal/conform"
	"backport/internal/history"
	"backport/internal/note"
	"backport/internal/resolve"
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
	Check, Mainline *conform.Report
	Runs            []verify.Run
	Besides         []string        // uncommitted files that the runs had
	LeftOut         []*resolve.Item // with the author's reasons
	// Required is the repository's template for pull requests, which a request must hold.
	Required string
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

// Draft fills in a template. For a forge, it lists only as many deviations as fit.
func (r RFR) Draft(name string, template []byte) (*Draft, error) {
	draft := &Draft{Deviations: r.deviations(), Testing: r.testing()}
	draft.Clean = !slices.ContainsFunc(draft.Deviations, func(d Deviation) bool { return !d.Inherited }) &&
		!slices.ContainsFunc(r.Check.Explained, func(item conform.Item) bool {
			return item.Kind == conform.Drift || item.Kind == conform.Whitespace || item.Kind == conform.ImportOrder
		})
	values := r.values(draft, bytes.Contains(template, []byte("{deviations}")))
	if err := r.fill(draft, name, template, values); err != nil || !r.isMarkdown() || len(draft.Body) <= maxComment {
		return draft, err
	}
	room := maxComment - len(draft.Body) + len(values["{deviations}"])
	values["{deviations}"] = fitting(draft.Deviations, room)
	if err := r.fill(draft, name, template, values); err != nil || len(draft.Body) <= maxComment {
		return draft, err
	}
	return nil, fmt.Errorf("even without its deviations the request has %d characters, and GitHub leaves room for %d", len(draft.Body), maxComment)
}

// fitting returns the most serious deviations that fit in so many bytes, in their
// order, and a line that counts the rest.
func fitting(deviations []Deviation, room int) string {
	const rest = "%s not fit here; `backport check --html` shows them all."
	kept := map[string]bool{}
	room -= 2 * len(rest) // with any count
	for _, d := range slices.SortedStableFunc(slices.Values(deviations), func(a, b Deviation) int { return a.rank - b.rank }) {
		if room -= len(d.Text) + len("\n\n"); room >= 0 {
			kept[d.Letter] = true
		}
	}
	var items []string
	for _, d := range deviations {
		if kept[d.Letter] {
			items = append(items, d.Text)
		}
	}
	return strings.Join(append(items, fmt.Sprintf(rest, count(len(deviations)-len(items), "more difference")+" did")), "\n\n")
}

// fill gives a draft its text. A line whose placeholders are all empty is left out.
func (r RFR) fill(draft *Draft, name string, template []byte, values map[string]string) error {
	placeholder := regexp.MustCompile(`\{[a-z-]+\}`)
	var lines []string
	for i, line := range text.Lines(strings.TrimPrefix(string(template), "\ufeff")) {
		names := placeholder.FindAllString(line, -1)
		for _, key := range names {
			if _, known := values[key]; !known {
				return fmt.Errorf("%s:%d: %s is none of %s", name, i+1, key, strings.Join(slices.Sorted(maps.Keys(values)), " "))
			}
		}
		isEmpty := names != nil && !slices.ContainsFunc(names, func(key string) bool { return values[key] != "" })
		line = placeholder.ReplaceAllStringFunc(text.Chomp(line), func(key string) string { return values[key] })
		if !isEmpty && (line != "" || len(lines) > 0 && lines[len(lines)-1] != "") {
			lines = append(lines, line)
		}
	}
	whole := strings.TrimRight(strings.Join(lines, "\n"), "\n")
	if required := paragraph(strings.TrimPrefix(r.Required, text.ByteOrderMark)); r.Form == "pr" && !strings.Contains(whole, required) {
		whole += "\n\n" + required
	}
	draft.Title, draft.Body, _ = strings.Cut(whole, "\n")
	draft.Body, draft.Blanks = strings.Trim(draft.Body, "\n")+"\n", strings.Count(whole, blankOpening)
	return nil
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

func (r RFR) values(draft *Draft, lists bool) map[string]string {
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
	problem := blank("what goes wrong without it")
	if r.Form == "approval" { // its reason says that
		problem = ""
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
		"{problem}":     cmp.Or(paragraph(r.Problem), problem),
		"{solution}":    cmp.Or(paragraph(r.Solution), blank("what the fix does")),
		"{risk}":        cmp.Or(paragraph(r.Risk), blank("what could break")),
		"{cleanliness}": r.cleanliness(draft, lists),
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

// cleanliness says whether the fix applies cleanly, and sums up the differences that
// are not listed. With lists, it leads over to those that are.
func (r RFR) cleanliness(draft *Draft, lists bool) string {
	apart, own := r.routine(), 0
	for _, d := range draft.Deviations {
		if !d.Inherited {
			own++
		}
	}
	differs := "differs as follows."
	if !lists {
		differs = "has " + count(own, "difference") + ", which the review lists."
	}
	words := "The fix applies cleanly"
	switch {
	case own > 0 && apart != "":
		return "The fix does not apply cleanly. Besides " + apart + ", the backport " + differs
	case own > 0:
		return "The fix does not apply cleanly. The backport " + differs
	case !draft.Clean:
		words = "The fix does not apply cleanly, but the backport differs only in " + apart
	case apart != "":
		words += ", apart from " + apart
	}
	switch {
	case len(draft.Deviations) == 0:
		return words + "."
	case lists:
		return words + ". It is itself a backport, which differs from the mainline as follows."
	}
	return words + ". It is itself a backport, with " + count(len(draft.Deviations), "difference") + " from the mainline."
}

// routine sums up the explained differences that a reviewer need not read.
func (r RFR) routine() string {
	counts := map[string]int{}
	for _, item := range r.Check.Explained {
		if item.Kind == conform.Drift && item.About == note.List {
			counts["list"]++
		} else if !isListed(item) {
			counts[string(item.Kind)]++
		}
	}
	var parts []string
	for _, kind := range [][2]string{
		{string(conform.Moved), "file paths"}, {string(conform.Copyright), "copyright years"}, {string(conform.Whitespace), "white space"},
		{string(conform.ImportOrder), "the order of imports"}, {"list", "the other entries of lists"},
		{string(conform.Drift), "context in " + count(counts[string(conform.Drift)], "place")},
	} {
		if counts[kind[0]] > 0 {
			parts = append(parts, kind[1])
		}
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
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
				command := step.Title(run.Tests)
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
