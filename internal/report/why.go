package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"backport/internal/history"
	"backport/internal/planner"
	"backport/internal/port"
	"backport/patch"
)

// A Why is a port's prerequisites as they are reported.
type Why struct {
	planner.Prerequisites
	Plan     *port.Plan
	Patches  []*patch.Patch
	Recorded string // the fix, as it was named, if the port is the last on record
	Verbose  bool   // list every commit
}

// usualAnswers is how many commits are listed unless all are asked for.
const usualAnswers = 3

// Why prints the commits behind each need, the later ones, and what to take first.
func (t *Terminal) Why(w Why) {
	for i, fix := range w.Patches {
		title := cmp.Or(fix.Subject, w.Origins[i].Subject, w.Recorded)
		if w.Recorded != "" {
			title = "Last port: " + title
		}
		if title != "" {
			t.Line("%s", styled{bold, title})
		}
	}
	target := cmp.Or(w.Plan.Target, "the target")
	for rest := w.Needs; len(rest) > 0; {
		n := 1
		for n < len(rest) && w.sameAnswer(rest[0], rest[n]) {
			n++
		}
		t.needs(w, rest[:n], target)
		rest = rest[n:]
	}
	for _, sequel := range w.Sequels {
		words := map[history.Relation]styled{
			history.BacksOut: {red, "backs this fix out"}, history.Repairs: {yellow, "follows this fix up"}, history.Mentions: {plain, "mentions this fix"},
		}[sequel.Relation]
		if sequel.Ported {
			words.text += "; " + target + " has it"
		} else if sequel.Never != "" {
			words.text += "; never: " + sequel.Never
		}
		t.Line("%s  %s  %s", styled{yellow, "later   "}, sequel.Commit.String(), words)
	}
	for _, note := range w.Notes {
		t.Line("%s", styled{faint, "note: " + note})
	}
	switch best := w.listed(w.best()); {
	case len(best) > 0:
		t.Line("%s", styled{bold, "Backport first, likeliest first:"})
		for _, cause := range best {
			t.Line("  %s %s%s", styled{cyan, fmt.Sprintf("%.12s", cause.Commit.Hash)}, cause.Commit.Subject, styled{faint, drawback(cause)})
		}
	case len(w.Needs) > 0:
		t.Line("No prerequisite found: adapt the fix by hand.")
	default:
		t.Line("No prerequisite found: nothing is rejected, and no name is missing.")
	}
}

// best returns the commits to take first, without those that the team has ruled out.
func (w Why) best() []history.Cause {
	return slices.DeleteFunc(planner.Best(w.Needs), func(c history.Cause) bool { return c.Never != "" })
}

func (w Why) listed(causes []history.Cause) []history.Cause {
	if w.Verbose {
		return causes
	}
	return causes[:min(len(causes), usualAnswers)]
}

// sameAnswer reports whether two names, or two hunks of a file, can share lines.
func (w Why) sameAnswer(a, b planner.Need) bool {
	alike := a.Kind == b.Kind && a.Text == b.Text
	if x, y := a.Result, b.Result; a.Name == "" {
		alike = alike && x.Path == y.Path && x.Hunk > 0 && y.Hunk > 0
	}
	return alike && slices.EqualFunc(w.listed(a.Causes), w.listed(b.Causes), func(a, b history.Cause) bool { return a.Commit.Hash == b.Commit.Hash })
}

func (t *Terminal) needs(w Why, needs []planner.Need, target string) {
	var labels []string
	var causes []history.Cause
	for _, need := range needs {
		if causes = append(causes, need.Causes...); need.Name != "" {
			labels = append(labels, need.Name)
		} else {
			labels = append(labels, fmt.Sprint(need.Result.Hunk))
		}
	}
	switch r, kind := needs[0].Result, needs[0].Kind; {
	case needs[0].IsName():
		t.Line("%s  %s  %s", styled{red, "missing "}, styled{bold, strings.Join(labels, ", ")}, cmp.Or(needs[0].Text, "nowhere in "+target))
	case kind != planner.Rejected && kind != planner.Dropped:
		t.Line("%s  %s  %s", styled{yellow, "look    "}, styled{bold, r.Path}, needs[0].Text)
	case r.Hunk == 0:
		t.Line("%s  %s  %s", outcomeStyles[r.Outcome], styled{bold, r.Path}, r.Reason)
	default:
		noun := "hunks"
		if len(labels) == 1 {
			noun = "hunk"
		}
		t.Line("%s  %s  %s %s of %d: %s", outcomeStyles[r.Outcome], styled{bold, r.Path}, noun, strings.Join(labels, ", "), r.Hunks, r.Reason)
	}
	causes = history.Rank(causes)
	for _, cause := range w.listed(causes) {
		deed := map[history.Role]string{
			history.Created:     "created the file",
			history.Wrote:       "wrote " + count(cause.Lines, "line"),
			history.Reformatted: "reformatted " + count(cause.Lines, "line"),
			history.Removed:     "removed lines that " + target + " has",
			history.Changed:     "changed the file",
			history.Introduced:  "brought it in",
		}[cause.Role]
		t.Line("  %s %s  %s", styled{cyan, fmt.Sprintf("%.12s", cause.Commit.Hash)}, cause.Commit.Subject, styled{faint, "[" + deed + "]" + drawback(cause)})
	}
	if more := len(causes) - len(w.listed(causes)); more > 0 {
		t.Line("  %s", styled{faint, fmt.Sprintf("(%d more with --verbose)", more)})
	} else if len(causes) == 0 {
		t.Line("  %s", styled{faint, "no commit that " + target + " lacks accounts for this; it may have gone its own way here"})
	}
}

func drawback(cause history.Cause) string {
	if cause.Never != "" {
		return " (never: " + cause.Never + ")"
	} else if cause.Sweeping && cause.Role != history.Reformatted {
		return " (a mass change)"
	}
	return ""
}

// Value returns the prerequisites as --json prints them.
func (w Why) Value() any {
	type commit struct {
		Commit   string           `json:"commit"`
		Subject  string           `json:"subject"`
		Bugs     []string         `json:"bugs,omitempty"`
		Date     string           `json:"date"`
		Role     history.Role     `json:"role,omitempty"`
		Lines    int              `json:"lines,omitempty"`
		Sweeping bool             `json:"sweeping,omitempty"`
		Relation history.Relation `json:"relation,omitempty"`
		Ported   bool             `json:"ported,omitempty"`
		Never    string           `json:"never,omitempty"`
	}
	type need struct {
		Kind    planner.Kind `json:"kind"`
		Path    string       `json:"path"`
		Hunk    int          `json:"hunk,omitempty"`
		Name    string       `json:"name,omitempty"`
		Commits []commit     `json:"commits"`
	}
	of := func(c history.Commit) commit {
		return commit{Commit: c.Hash, Subject: c.Subject, Bugs: history.BugIDs(c.Message()), Date: c.Time.UTC().Format(time.DateOnly)}
	}
	commits := func(causes []history.Cause) []commit {
		list := make([]commit, len(causes))
		for i, cause := range causes {
			list[i] = of(cause.Commit)
			list[i].Role, list[i].Lines, list[i].Sweeping, list[i].Never = cause.Role, cause.Lines, cause.Sweeping, cause.Never
		}
		return list
	}
	value := struct {
		Fixes         []commit `json:"fixes"`
		Prerequisites []commit `json:"prerequisites"`
		Needs         []need   `json:"needs"`
		Later         []commit `json:"later"`
		Notes         []string `json:"notes,omitempty"`
	}{[]commit{}, commits(w.best()), []need{}, []commit{}, w.Notes}
	for _, origin := range w.Origins {
		if origin.Hash != "" {
			value.Fixes = append(value.Fixes, of(origin))
		}
	}
	for _, n := range w.Needs {
		entry := need{Kind: n.Kind, Path: n.Result.Path, Name: n.Name, Commits: commits(n.Causes)}
		if n.Kind == planner.Brought {
			entry.Kind = planner.Name
		} else if n.Kind != planner.Name {
			entry.Hunk = n.Result.Hunk
		}
		value.Needs = append(value.Needs, entry)
	}
	for _, sequel := range w.Sequels {
		entry := of(sequel.Commit)
		entry.Relation, entry.Ported, entry.Never = sequel.Relation, sequel.Ported, sequel.Never
		value.Later = append(value.Later, entry)
	}
	return value
}
