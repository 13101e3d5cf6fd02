package report

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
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
	Detected bool   // the target was not named
	Written  bool   // the tree holds the changes
	Verbose  bool   // also list what needs no attention
	Dir      string // of the tree, from which paths are given; "" for its root
	Brief    bool   // leave out the rejects and looks, which are shown next
	Rescued  string // where undo has saved later edits
}

// Port prints what needs a person, the rejects before the looks; then what else
// is worth knowing; and a summary.
func (t *Terminal) Port(p Port) {
	w := t.portWriter(p)
	w.title()
	w.results(p.Plan.Results)
	t.summary(p)
}

func (t *Terminal) portWriter(p Port) portWriter {
	return portWriter{t, p, p.worthShowing(), map[string]string{}}
}

func (w portWriter) title() {
	for _, fix := range w.port.Patches {
		if fix.Subject != "" {
			w.Line("%s", styled{bold, fix.Subject})
		}
	}
}

func (w portWriter) results(results []port.Result) {
	var rejects, looks, rest []port.Result
	for _, r := range results {
		switch {
		case r.Outcome == port.Rejected:
			rejects = append(rejects, r)
		case len(r.Warnings) > 0:
			looks = append(looks, r)
		case w.port.Verbose || r.Outcome == port.AlreadyApplied || r.Outcome == port.Dropped || r.Outcome == port.Adapted && (len(r.Notes) == 0 || len(w.notesOf(r)) > 0):
			rest = append(rest, r)
		}
	}
	if w.port.Brief {
		rejects, looks = nil, nil
	}
	for group := slices.Concat(rejects, looks, rest); len(group) > 0; {
		n := 1 + sameFate(group[0], group[1:])
		w.result(group[0], n)
		group = group[n:]
	}
	w.driftCount(w.port, w.isShown)
	w.ruleCounts(w.port.Plan)
}

func targetName(plan *port.Plan) string { return cmp.Or(plan.Target, "target") }

// A portWriter prints the results of one port.
type portWriter struct {
	*Terminal
	port    Port
	isShown func(port.Result, port.Note) bool
	shownAt map[string]string // where each conflict was first printed
}

func (w portWriter) notesOf(r port.Result) []port.Note {
	return slices.DeleteFunc(slices.Clone(r.Notes), func(n port.Note) bool { return !w.isShown(r, n) })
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

// entry prints a line in the form that editors jump to.
func (t *Terminal) entry(dir, path string, line int, label styled, what string) {
	if nearer, err := filepath.Rel(cmp.Or(dir, "."), path); err == nil {
		path = filepath.ToSlash(nearer)
	}
	label.text = strings.TrimSpace(label.text)
	t.Line("%s: %s: %s", styled{bold, location(path, line)}, label, what)
}

// hunkLabel puts the number of a result's hunk, and of the n-1 after it, before some words.
func hunkLabel(r port.Result, n int, what string) string {
	if n > 1 {
		return fmt.Sprintf("hunks %d-%d of %d: %s", r.Hunk, r.Hunk+n-1, r.Hunks, what)
	} else if r.Hunk > 0 {
		return fmt.Sprintf("hunk %d of %d: %s", r.Hunk, r.Hunks, what)
	}
	return what
}

// placeOf returns a result's line, or 0 if it has no place.
func placeOf(r port.Result) int {
	if r.Conflict != nil && r.Conflict.Placeless {
		return 0
	}
	return r.Line
}

// result prints n results of one fate, with the details of the first.
func (w portWriter) result(r port.Result, n int) {
	target, notes, what, line := targetName(w.port.Plan), w.notesOf(r), r.Reason, placeOf(r)
	switch {
	case r.Outcome == port.AlreadyApplied:
		what = "already applied: " + what
	case r.Outcome == port.Dropped && r.Rule != "":
		what += " (rule " + r.Rule + ")"
	case r.Outcome == port.Adapted && len(notes) > 0:
		what, line = describe(notes[0]), cmp.Or(notes[0].Line, line)
	}
	outcome := func() { w.entry(w.port.Dir, r.Path, line, outcomeStyles[r.Outcome], hunkLabel(r, n, what)) }
	if r.Outcome == port.Rejected {
		if outcome(); r.Conflict != nil {
			w.conflictOnce(r)
		}
	}
	for _, look := range r.Warnings {
		w.entry(w.port.Dir, r.Path, cmp.Or(look.Line, placeOf(r)), styled{yellow, "look"}, hunkLabel(r, 1, describe(look)))
		w.spellings(look, target)
	}
	isSaid := len(r.Warnings) > 0 && len(notes) == 0 && (r.Outcome == port.Applied || r.Outcome == port.Adapted)
	if r.Outcome != port.Rejected && !isSaid {
		outcome()
	}
	for i, n := range notes {
		if i > 0 || n.Text != what && describe(n) != what {
			w.Line("  %s%s", lineLabel(n.Line), describe(n))
		}
		w.spellings(n, target)
	}
	if r.Conflict != nil && r.Outcome != port.Rejected && (len(r.Warnings) > 0 || w.port.Verbose) {
		w.conflictOnce(r)
	}
}

// conflictOnce prints a result's conflict, unless a copy of its file had it too.
func (w portWriter) conflictOnce(r port.Result) {
	key := fmt.Sprintf("%q %q", r.Conflict.Wants, r.Conflict.Has)
	if first, isShown := w.shownAt[key]; isShown {
		w.Line("  %s", styled{faint, "the same lines as at " + first})
		return
	}
	w.shownAt[key] = location(path.Base(r.Path), placeOf(r))
	shorten := focused
	if w.port.Verbose {
		shorten = slices.Clone
	}
	w.conflict(r.Conflict.Wants, r.Conflict.Has, targetName(w.port.Plan), shorten)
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
		for line := range strings.SplitSeq(n.Wants+n.Has, "\n") {
			t.Line("    %s", clip(line))
		}
		return
	case n.Kind == note.Rewrite || n.Kind == note.Link:
		labels = [2]string{"patch has", "written as"}
	}
	width := max(len(labels[0]), len(labels[1]))
	for i, code := range []string{n.Wants, n.Has} {
		lines := strings.Split(cmp.Or(code, "(nothing)"), "\n")
		if more := len(lines) - runShown; more > 1 {
			lines = append(lines[:runShown], "("+count(more, "more line")+")")
		}
		for _, line := range lines {
			t.Line("    %s  %s", styled{faint, fmt.Sprintf("%-*s", width, labels[i])}, clip(line))
			labels[i] = ""
		}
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

// isPresent reports whether the target had the whole fix already, but for what
// rules drop.
func (p Port) isPresent() bool {
	there := p.Plan.Count(port.AlreadyApplied)
	return there > 0 && there+p.Plan.Count(port.Dropped) == len(p.Plan.Results) && !slices.ContainsFunc(p.Plan.Results, port.Result.IsMissing)
}

// Value returns the port as --json prints it.
func (p Port) Value() any { return p.value() }

type portValue struct {
	Status  port.Status `json:"status"`
	Written bool        `json:"written"`
	Present bool        `json:"already_applied"`
	Fixes   []fix       `json:"fixes"`
	Changed []string    `json:"changed"`
	Rescued string      `json:"saved_edits,omitempty"`
	*port.Plan
}

func (p Port) value() portValue {
	value := portValue{p.Plan.Status(), p.Written, p.isPresent(), fixesOf(p.Patches), []string{}, p.Rescued, p.Plan}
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
	if p.Rescued != "" {
		t.Line("The files as they were edited since the port are saved in %s", p.Rescued)
	}
}
