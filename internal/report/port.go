package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"backport/internal/note"
	"backport/internal/port"
	"backport/patch"
)

// A Port is a plan as it is reported.
type Port struct {
	Plan     *port.Plan
	Patches  []*patch.Patch
	Detected bool // the target was not named
	Written  bool // the tree holds the changes
	Verbose  bool // also list what needs no attention
}

// Port prints what a person must know of a port, rejects last, and a summary.
func (t *Terminal) Port(p Port) {
	for _, fix := range p.Patches {
		if fix.Subject != "" {
			t.Line("%s", styled{bold, fix.Subject})
		}
	}
	target := targetName(p.Plan)
	for _, group := range [][]port.Result{routine(p), rejects(p.Plan)} {
		for i := 0; i < len(group); {
			n := 1 + sameFate(group[i], group[i+1:])
			t.result(group[i], n, target, p.Verbose)
			i += n
		}
	}
	t.ruleCounts(p.Plan)
	t.summary(p)
}

func targetName(plan *port.Plan) string { return cmp.Or(plan.Target, "target") }

// routine returns the results worth a line that are not rejects.
func routine(p Port) []port.Result {
	return slices.DeleteFunc(slices.Clone(p.Plan.Results), func(r port.Result) bool {
		quiet := len(r.Warnings) == 0 && (r.Outcome == port.Applied || r.Outcome == port.Adapted && r.OnlyYears())
		return r.Outcome == port.Rejected || quiet && !p.Verbose
	})
}

func rejects(plan *port.Plan) []port.Result {
	return slices.DeleteFunc(slices.Clone(plan.Results), func(r port.Result) bool { return r.Outcome != port.Rejected })
}

// sameFate counts the results that follow first and only repeat it, as all the
// hunks of an absent file do.
func sameFate(first port.Result, rest []port.Result) (n int) {
	for _, r := range rest {
		isNext := first.Hunk > 0 && r.Hunk == first.Hunk+n+1 && r.Path == first.Path
		saysMore := r.Conflict != nil || len(r.Notes)+len(r.Warnings) > 0
		if !isNext || saysMore || r.Outcome != first.Outcome || r.Reason != first.Reason {
			break
		}
		n++
	}
	return n
}

var outcomeStyles = map[port.Outcome]styled{
	port.Applied:        {green, "applied "},
	port.Adapted:        {cyan, "adapted "},
	port.AlreadyApplied: {faint, "skipped "},
	port.Dropped:        {yellow, "dropped "},
	port.Rejected:       {red, "rejected"},
}

// result prints n results of one fate, with the details of the first.
func (t *Terminal) result(r port.Result, n int, target string, verbose bool) {
	what := r.Reason
	switch {
	case r.Outcome == port.AlreadyApplied:
		what = "already applied: " + what
	case r.Outcome == port.Dropped:
		what += " (rule " + r.Rule + ")"
	case slices.ContainsFunc(r.Warnings, func(n port.Note) bool { return n.Text == what }):
		what = "" // the warning says it
	}
	if n > 1 {
		what = fmt.Sprintf("hunks %d-%d of %d: %s", r.Hunk, r.Hunk+n-1, r.Hunks, what)
	} else if r.Hunk > 0 {
		what = strings.TrimSuffix(fmt.Sprintf("hunk %d of %d: %s", r.Hunk, r.Hunks, what), ": ")
	}
	line := r.Line
	if r.Conflict != nil && r.Conflict.Placeless {
		line = 0
	}
	t.Line("%s  %s  %s", outcomeStyles[r.Outcome], styled{bold, location(r.Path, line)}, what)
	for i, n := range r.Notes {
		if (i > 0 || n.Text != r.Reason) && (n.Kind != note.Copyright || verbose) {
			t.Line("  %s%s", lineLabel(n.Line), describe(n))
		}
		t.spellings(n, target)
	}
	for _, n := range r.Warnings {
		t.Line("  %s %s%s", styled{yellow, "look:"}, lineLabel(n.Line), describe(n))
		t.spellings(n, target)
	}
	if r.Conflict != nil && (r.Outcome == port.Rejected || len(r.Warnings) > 0 || verbose) {
		t.sideBySide(column{"patch wants", r.Conflict.Wants, true}.cells(), column{target + " has", r.Conflict.Has, false}.cells())
	}
}

func location(path string, line int) string {
	if line == 0 {
		return path
	}
	return fmt.Sprintf("%s:%d", path, line)
}

func lineLabel(line int) string {
	if line == 0 {
		return ""
	}
	return fmt.Sprintf("line %d: ", line)
}

func describe(n port.Note) string {
	if n.Rule == "" || n.Kind == note.Drop {
		return n.Text
	}
	return n.Text + " (rule " + n.Rule + ")"
}

// spellings prints a note's two versions of some code.
func (t *Terminal) spellings(n port.Note, target string) {
	labels := [2]string{"patch wants", target + " has"}
	switch {
	case n.Wants == "" && n.Has == "":
		return
	case n.Kind.IsVerdict() || (n.Kind == note.Link || n.Kind == note.Brought) && n.Wants == "":
		t.Line("    %s", clip(n.Wants+n.Has))
		return
	case n.Kind == note.Rewrite || n.Kind == note.Link:
		labels = [2]string{"patch has", "written as"}
	}
	width := max(len(labels[0]), len(labels[1]))
	for i, code := range []string{n.Wants, n.Has} {
		t.Line("    %s  %s", styled{faint, fmt.Sprintf("%-*s", width, labels[i])}, clip(cmp.Or(code, "(nothing)")))
	}
}

// A fix names a patch in JSON.
type fix struct {
	Commit  string `json:"commit,omitempty"`
	Subject string `json:"subject,omitempty"`
}

func fixesOf(series []*patch.Patch) []fix {
	fixes := make([]fix, len(series))
	for i, each := range series {
		fixes[i] = fix{each.Commit, each.Subject}
	}
	return fixes
}

// Value returns the port as --json prints it.
func (p Port) Value() any {
	value := struct {
		Status  port.Status `json:"status"`
		Written bool        `json:"written"`
		Fixes   []fix       `json:"fixes"`
		Changed []string    `json:"changed"`
		*port.Plan
	}{p.Plan.Status(), p.Written, fixesOf(p.Patches), []string{}, p.Plan}
	for _, change := range p.Plan.Changes {
		value.Changed = append(value.Changed, change.Path)
	}
	return value
}

// Undone prints which port was taken back.
func (t *Terminal) Undone(p Port) {
	what := "the last port"
	if len(p.Patches) == 1 && p.Patches[0].Subject != "" {
		what = p.Patches[0].Subject
	}
	t.Line("%s: %s", styled{green, "Undone"}, what)
}
