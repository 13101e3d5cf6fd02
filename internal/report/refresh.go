package report

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/refresh"
)

// A Refresh is a refreshed stack as it is reported.
type Refresh struct {
	Patches []refresh.Patch
	Drop    refresh.Drop
	Written bool   // the stack's files are replaced
	Stopped bool   // the tree holds the stack up to the first patch that needs a person
	Verbose bool   // show each patch's port
	Dir     string // as in Port
}

var fates = []struct {
	fate  refresh.Fate
	label styled
}{
	{refresh.Unchanged, styled{faint, "unchanged"}},
	{refresh.Refreshed, styled{green, "refreshed"}},
	{refresh.Adapted, styled{cyan, "adapted"}},
	{refresh.Merged, styled{yellow, "merged upstream"}},
	{refresh.NeedsPerson, styled{red, "needs a person"}},
}

// Status returns the worst that happened. A merged patch that stays needs a look,
// as the series does not apply with it.
func (r Refresh) Status() port.Status {
	status := port.Clean
	for _, p := range r.Patches {
		if p.Fate == refresh.NeedsPerson {
			return port.HasReject
		}
		if p.Plan.Status() != port.Clean || r.stays(p) {
			status = port.NeedsLook
		}
	}
	return status
}

func (r Refresh) stays(p refresh.Patch) bool { return p.Fate == refresh.Merged && !r.Drop.Takes(p) }

// Refresh prints the table of fates, what needs a person, and what to do next.
func (t *Terminal) Refresh(r Refresh) {
	labels, nameWidth := map[refresh.Fate]styled{}, 0
	for _, f := range fates {
		labels[f.fate] = styled{f.label.style, fmt.Sprintf("%-15s", f.label.text)}
	}
	for _, p := range r.Patches {
		if p.Reason != "" && len(p.Name) <= t.width/2 {
			nameWidth = max(nameWidth, len(p.Name))
		}
	}
	for _, p := range r.Patches {
		t.Line("%s  %-*s  %s", labels[p.Fate], nameWidth, p.Name, p.Reason)
	}
	stop := refresh.FirstStop(r.Patches)
	for i, p := range r.Patches {
		if r.Verbose && p.Fate != refresh.Unchanged || i == stop {
			t.Line("\n%s", styled{bold, p.Name + ":"})
			t.Port(Port{Plan: p.Plan, Written: r.Stopped && i <= stop, Dir: r.Dir})
		} else if p.Fate != refresh.NeedsPerson && (stop < 0 || i < stop) {
			t.patchLooks(p, r.Dir)
		}
	}
	t.Line("")
	t.refreshSummary(r, stop)
}

// patchLooks prints a patch's looks. Those at a fix that has changed since are one line.
func (t *Terminal) patchLooks(p refresh.Patch, dir string) {
	var evolved []string
	first := true
	for _, result := range p.Plan.Results {
		for _, look := range result.Warnings {
			if first {
				t.Line("\n%s", styled{bold, p.Name + ":"})
			}
			if first = false; look.Kind == note.Evolved {
				evolved = append(evolved, location(result.Path, look.Line))
				continue
			}
			t.entry(dir, result.Path, max(look.Line, 0), styled{yellow, "look"}, describe(look))
			t.spellings(look, targetName(p.Plan))
		}
	}
	if evolved != nil {
		t.Line("%s: check that the later changes keep the fix, at %s", styled{yellow, "look"}, strings.Join(evolved, ", "))
	}
}

func (t *Terminal) refreshSummary(r Refresh, stop int) {
	var parts []string
	for _, f := range fates {
		if n := r.count(func(p refresh.Patch) bool { return p.Fate == f.fate }); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, f.label.text))
		}
	}
	tally := strings.Join(parts, ", ")
	if stop >= 0 {
		t.Line("%s: %s. No patch file is changed.", styled{red, "Not complete"}, tally)
		if stop+1 < len(r.Patches) {
			t.Line("The fates after %s are a forecast.", r.Patches[stop].Name)
		}
		if r.Stopped {
			t.Line("The tree has the stack up to that patch. Run backport resolve, then backport refresh --continue;")
			t.Line("or change the series or the patch, and refresh again; or run backport undo.")
		}
		return
	}
	verdict, done := styled{green, "Refreshed"}, "rewritten"
	if r.Status() != port.Clean {
		verdict.style = yellow
	}
	rewritten, dropped := r.count(func(p refresh.Patch) bool { return p.New != nil }), r.count(r.Drop.Takes)
	if !r.Written && rewritten+dropped > 0 {
		done = "would be rewritten"
	}
	if done = count(rewritten, "file") + " " + done; dropped > 0 {
		done += fmt.Sprintf(", and %d taken out of the stack", dropped)
	}
	t.Line("%s: %s; %s.", verdict, tally, done)
	if r.count(r.stays) > 0 {
		flag := "--drop-merged"
		if r.count(func(p refresh.Patch) bool { return r.stays(p) && !refresh.DropSure.Takes(p) }) > 0 {
			flag += "=all after the looks"
		}
		t.Line("The stack applies once what is merged upstream is out of it. Take that out by hand, or with %s.", flag)
	}
}

func (r Refresh) count(test func(refresh.Patch) bool) int {
	return len(r.Patches) - len(slices.DeleteFunc(slices.Clone(r.Patches), test))
}

// Value returns the refresh as --json prints it.
func (r Refresh) Value() any {
	type row struct {
		Name    string        `json:"name"`
		Fate    refresh.Fate  `json:"fate"`
		Reason  string        `json:"reason,omitempty"`
		Dropped bool          `json:"dropped,omitempty"`
		Results []port.Result `json:"results"`
	}
	value := struct {
		Status  port.Status `json:"status"`
		Written bool        `json:"written"`
		Stopped bool        `json:"stopped"`
		Patches []row       `json:"patches"`
	}{Status: r.Status(), Written: r.Written, Stopped: r.Stopped}
	for _, p := range r.Patches {
		value.Patches = append(value.Patches, row{p.Name, p.Fate, p.Reason, r.Written && r.Drop.Takes(p), p.Plan.Results})
	}
	return value
}
