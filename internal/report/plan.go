package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"backport/internal/history"
	"backport/internal/planner"
	"backport/internal/port"
)

// A Plan is a series as it is reported.
type Plan struct {
	*planner.Plan
	Budget   planner.Budget
	Saved    string // the file that it was written to, if any
	Upstream string // as the user named it, if at all
}

func shortHash(c history.Commit) styled { return styled{cyan, fmt.Sprintf("%.12s", c.Hash)} }

// Plan prints the steps, what they leave open, the later commits, and the verdict.
func (t *Terminal) Plan(p Plan) {
	for i, step := range p.Steps {
		t.Line("%2d. %s %s", i+1, shortHash(step.Commit), styled{bold, step.Subject})
		t.Line("    %s; %s; %s", p.purpose(step), sizeWords(step.Size), stepOutcome(step))
	}
	for _, open := range p.Open[:min(len(p.Open), maxOpen)] {
		t.open(p, open)
	}
	if more := len(p.Open) - maxOpen; more > 0 {
		t.Line("%s", styled{faint, fmt.Sprintf("(%d more with --json)", more)})
	}
	for _, later := range p.Later {
		t.later(p, later)
	}
	t.Line("%s", styled{bold, p.verdict()})
	if p.BackedOut() {
		t.Line("%s", styled{red, "BACKED OUT: upstream took back a commit of this plan. Find out why before you backport it."})
	}
	if p.Saved != "" {
		command := "backport apply --commit " + shellWord(p.Saved)
		if p.Upstream != "" {
			command += " --upstream " + shellWord(p.Upstream)
		}
		t.Line("Saved. To backport it: %s", command)
	}
}

// maxOpen is how many open names and files are listed.
const maxOpen = 12

// label names a step by its number.
func (p Plan) label(c history.Commit) string {
	if i := slices.IndexFunc(p.Steps, func(s planner.Step) bool { return s.Hash == c.Hash }); i >= 0 {
		return fmt.Sprint("step ", i+1)
	}
	return shortHash(c).text
}

// purpose says why a step is there.
func (p Plan) purpose(step planner.Step) string {
	return purposeOf(step, p.label(step.Reason.For))
}

func purposeOf(step planner.Step, other string) string {
	need := step.Reason.Need
	switch {
	case step.Role == planner.Fix:
		return "the fix"
	case step.Role == planner.FollowUp:
		return "follows up " + other
	case need.Kind == planner.Rejected:
		return fmt.Sprintf("without it, %s has a reject in %s", other, need.Result.Path)
	case need.Kind == planner.Dropped:
		return fmt.Sprintf("without it, %s leaves out %s", other, need.Result.Path)
	case need.IsName():
		return fmt.Sprintf("brings %s, which %s uses", need.Name, other)
	}
	return fmt.Sprintf("without it, %s fails the audit in %s: %s", other, need.Result.Path, need.Text)
}

func sizeWords(size planner.Size) string {
	return count(size.Lines, "line") + " in " + count(size.Files, "file")
}

func stepOutcome(step planner.Step) styled {
	switch status := step.Plan.Status(); {
	case status == port.HasReject:
		return styled{red, count(step.Plan.Count(port.Rejected), "reject")}
	case status == port.NeedsLook:
		return styled{yellow, "needs a look"}
	case len(step.Plan.Changes) == 0:
		return styled{faint, "changes nothing"}
	}
	return styled{green, "clean"}
}

func (t *Terminal) open(p Plan, open planner.Open) {
	first, label := open.Needs[0], styled{red, "by hand "}
	if !first.Kind.Stops() {
		label = styled{yellow, "look    "}
	}
	what := first.Text
	if len(open.Needs) > 1 && first.Name == "" {
		what += fmt.Sprintf(" (and %s)", count(len(open.Needs)-1, "more hunk"))
	}
	t.Line("%s  %s, %s: %s", label, p.label(open.Step), styled{bold, first.Result.Path}, what)
	if d := first.Declared; d != nil && first.Kind == planner.Name {
		t.Line("  bring upstream's declaration of %s: %s at %s:%d in %s", first.Name, count(d.Lines, "line"), d.Path, d.Line, shortHash(open.Step).text)
	}
	for _, declined := range open.Declined {
		reason := ""
		if declined.Reason != "" {
			reason = "[" + declined.Reason + "]"
		}
		t.Line("  not taken: %s %s  %s", shortHash(declined.Commit), declined.Subject, styled{faint, reason})
	}
}

func (t *Terminal) later(p Plan, later planner.Later) {
	words := map[history.Relation]styled{history.BacksOut: {red, "BACKS OUT "}, history.Repairs: {yellow, "follows up "}, history.Mentions: {plain, "mentions "}}[later.Relation]
	switch words.text += p.label(later.Of); {
	case later.Never != "":
		words.text += "; never: " + later.Never
	case later.Trouble != "":
		words.text += "; not added: " + later.Trouble
	}
	t.Line("%s  %s %s  %s", styled{yellow, "later   "}, shortHash(later.Commit), later.Commit.Subject, words)
}

func (p Plan) verdict() string {
	lines, stops := 0, 0
	for _, step := range p.Steps {
		lines += step.Size.Lines
	}
	for _, open := range p.Open {
		if open.Needs[0].Kind.Stops() {
			stops++
		}
	}
	size := count(len(p.Steps), "commit") + ", " + count(lines, "line")
	if p.Complete {
		return "Complete: " + size + "."
	}
	return fmt.Sprintf("Incomplete: %s, and %s to resolve by hand.%s", size, count(stops, "place"), map[planner.Limit]string{
		planner.Commits:     fmt.Sprintf(" The search stopped at %s; --max-commits allows more.", count(p.Budget.Commits, "prerequisite")),
		planner.Lines:       fmt.Sprintf(" The search stopped at %s of prerequisites; --max-lines allows more.", count(p.Budget.Lines, "line")),
		planner.Effort:      " The search found no better series before it gave up.",
		planner.Interrupted: " The search was interrupted; this is its best so far.",
	}[p.Limit])
}

// List returns the plan as a file that a person can edit, and apply takes.
func (p Plan) List() []byte {
	var list strings.Builder
	comment := func(text string) { fmt.Fprintln(&list, "#", Escape(text)) }
	comment("A plan for backport apply --commit, which takes the commits from the top.")
	comment(`Reorder or add lines, or change "pick" to "drop" to leave a commit out.`)
	comment(p.verdict())
	for _, step := range p.Steps {
		fmt.Fprintf(&list, "\npick %s %s\n", step.Hash, Escape(step.Subject))
		comment(fmt.Sprintf("%s; %s; %s", purposeOf(step, shortHash(step.Reason.For).text), sizeWords(step.Size), stepOutcome(step).text))
		for _, later := range p.Later {
			if later.Of.Hash == step.Hash && later.Relation == history.BacksOut {
				comment("BACKED OUT by " + later.Commit.String())
			} else if later.Of.Hash == step.Hash && later.Relation == history.Repairs {
				comment("followed up by " + later.Commit.String())
			}
		}
	}
	return []byte(list.String())
}

// Value returns the plan as --json prints it.
func (p Plan) Value() any {
	type need struct {
		Kind     planner.Kind         `json:"kind"`
		Path     string               `json:"path"`
		Name     string               `json:"name,omitempty"`
		Text     string               `json:"text"`
		Declared *history.Declaration `json:"declared,omitempty"`
	}
	type commit struct {
		Commit  string `json:"commit"`
		Subject string `json:"subject"`
		Date    string `json:"date"`
	}
	type step struct {
		commit
		planner.Size
		Role   planner.Role `json:"role"`
		Status port.Status  `json:"status"`
		For    string       `json:"for,omitempty"`
		Need   *need        `json:"need,omitempty"`
	}
	type declined struct {
		commit
		Reason string `json:"reason,omitempty"`
	}
	type open struct {
		need
		Step     string     `json:"step"`
		NotTaken []declined `json:"not_taken,omitempty"`
	}
	type later struct {
		declined
		Of       string           `json:"of"`
		Relation history.Relation `json:"relation"`
	}
	value := struct {
		Complete  bool          `json:"complete"`
		Limit     planner.Limit `json:"limit,omitempty"`
		BackedOut bool          `json:"backed_out"`
		Series    []step        `json:"series"`
		Open      []open        `json:"open"`
		Later     []later       `json:"later"`
	}{p.Complete, p.Limit, p.BackedOut(), []step{}, []open{}, []later{}}
	commitOf := func(c history.Commit) commit { return commit{c.Hash, c.Subject, c.Time.UTC().Format(time.DateOnly)} }
	needOf := func(n planner.Need) need { return need{n.Kind, n.Result.Path, n.Name, n.Text, n.Declared} }
	for _, s := range p.Steps {
		entry := step{commitOf(s.Commit), s.Size, s.Role, s.Plan.Status(), s.Reason.For.Hash, nil}
		if s.Role == planner.Prerequisite {
			entry.Need = new(needOf(s.Reason.Need))
		}
		value.Series = append(value.Series, entry)
	}
	for _, o := range p.Open {
		entry := open{need: needOf(o.Needs[0]), Step: o.Step.Hash}
		for _, d := range o.Declined {
			entry.NotTaken = append(entry.NotTaken, declined{commitOf(d.Commit), d.Reason})
		}
		value.Open = append(value.Open, entry)
	}
	for _, l := range p.Later {
		value.Later = append(value.Later, later{declined{commitOf(l.Commit), l.Never + l.Trouble}, l.Of.Hash, l.Relation})
	}
	return value
}
