package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/resolve"
)

// A Standing is a port, and what has become of its rejects and looks.
type Standing struct {
	Port
	Items   []*resolve.Item
	Commit  string // that was made of it
	Waiting int    // the fixes of its series that are still to come
}

// Standing prints a port as the tree is now: what is still open, as the port
// printed it, and then what is settled.
func (t *Terminal) Standing(s Standing) {
	results, settled := slices.Clone(s.Plan.Results), map[int]bool{}
	for _, it := range s.Items {
		r := &results[it.Index]
		r.Line, settled[it.Index] = cmp.Or(it.Line, r.Line), it.IsSettled()
		if it.State == resolve.Look {
			if r.Warnings = it.Looks; it.IsReject() {
				r.Outcome, r.Notes, r.Conflict = port.Adapted, nil, nil
			}
		}
	}
	var rest []port.Result
	for i, r := range results {
		if !settled[i] {
			rest = append(rest, r)
		}
	}
	w := t.portWriter(s.Port)
	w.title()
	w.results(rest)
	for _, it := range s.Items {
		if it.IsSettled() {
			t.Settled(s.Dir, it)
		}
	}
	if !slices.ContainsFunc(s.Items, func(it *resolve.Item) bool { return it.IsSettled() || it.Decision.Choice != "" }) {
		t.summary(s.Port)
	} else {
		t.Tally(s.Items)
	}
	if s.Commit != "" {
		t.Line("Committed as %s.", fmt.Sprintf("%.12s", s.Commit))
	}
	if s.Waiting > 0 {
		t.Line("In a series, with %d more to come: backport apply --continue goes on.", s.Waiting)
	}
}

// Settled prints what became of an item.
func (t *Terminal) Settled(dir string, it *resolve.Item) {
	label := styled{green, "resolved"}
	how := map[record.Choice]string{
		"": "edited by hand", record.Edit: "edited by hand", record.Accept: "the proposal is accepted", record.Theirs: "upstream's side is taken",
		record.Ours: "the target's side stays", record.LeaveOut: "on purpose", record.Elsewhere: "ported in another place",
	}[it.Decision.Choice]
	if it.State == resolve.LeftOut {
		label = styled{yellow, "left out"}
	} else if !it.IsReject() && it.Decision.Choice == record.Accept {
		how = "looked at"
	}
	t.entry(dir, it.Path, it.Line, label, hunkLabel(*it.Result, 1, cmp.Or(it.Decision.Reason, how)))
}

// Tally prints how many items are in each state.
func (t *Terminal) Tally(items []*resolve.Item) {
	counts := map[resolve.State]int{}
	for _, it := range items {
		counts[it.State]++
	}
	var parts []string
	for i, state := range []resolve.State{resolve.Open, resolve.Look, resolve.Resolved, resolve.LeftOut} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprint(counts[state], " ", []string{"open", "to look at", "resolved", "left out"}[i]))
		}
	}
	verdict := map[port.Status]styled{
		port.HasReject: {red, "Not complete"}, port.NeedsLook: {yellow, "Ported, but not looked at"}, port.Clean: {green, "Nothing is open"},
	}[resolve.Status(items)]
	t.Line("%s: %s.", verdict, cmp.Or(strings.Join(parts, ", "), "the port has no reject and asks for no look"))
}

// An itemValue is an item in JSON.
type itemValue struct {
	Result int           `json:"result"`
	Name   string        `json:"name"`
	Path   string        `json:"path"`
	Line   int           `json:"line,omitempty"`
	State  resolve.State `json:"state"`
	Choice record.Choice `json:"choice,omitempty"`
	Reason string        `json:"reason,omitempty"`
	Looks  []port.Note   `json:"looks,omitempty"`

	// Only resolve gives these.
	Proposal   []string `json:"proposal,omitempty"`
	Remembered bool     `json:"remembered,omitempty"`
}

// A nowValue is what has become of a port, in JSON.
type nowValue struct {
	Now   port.Status `json:"now"`
	Items []itemValue `json:"items"`
}

func nowOf(items []*resolve.Item) nowValue {
	now := nowValue{resolve.Status(items), []itemValue{}}
	for _, it := range items {
		now.Items = append(now.Items, itemValue{
			Result: it.Index, Name: it.Name(), Path: it.Path, Line: it.Line, State: it.State, Choice: it.Decision.Choice, Reason: it.Decision.Reason, Looks: it.Looks,
		})
	}
	return now
}

// Value returns the port as status --json prints it.
func (s Standing) Value() any {
	return struct {
		portValue
		nowValue
		Commit  string `json:"commit,omitempty"`
		Waiting int    `json:"waiting"`
	}{s.value(), nowOf(s.Items), s.Commit, s.Waiting}
}
