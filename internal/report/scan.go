package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"backport/internal/scan"
)

// scanStatuses words each status, in the order of the summary.
var scanStatuses = []struct {
	status scan.Status
	styled
}{
	{scan.Clean, styled{green, "clean"}},
	{scan.NeedsLook, styled{yellow, "needs a look"}},
	{scan.HasReject, styled{red, "with rejects"}},
	{scan.AlreadyThere, styled{faint, "already there"}},
	{scan.Unrelated, styled{faint, "touches nothing"}},
	{scan.NotTried, styled{yellow, "not tried"}},
}

// Scan prints a line for each fix that the target lacks, and a summary.
func (t *Terminal) Scan(result *scan.Result) {
	labels, counts := map[scan.Status]styled{}, map[scan.Status]int{}
	for _, s := range scanStatuses {
		labels[s.status] = s.styled
	}
	for _, fix := range result.Fixes {
		counts[fix.Status]++
		label := labels[fix.Status]
		if fix.Status == scan.HasReject {
			label.text = count(fix.Rejects, "reject")
		}
		label.text = fmt.Sprintf("%-15s", label.text)
		t.Line("%s  %.12s  %s  %s", label, fix.Commit, styled{faint, fix.Date.Format(time.DateOnly)}, fix.Subject)
		if fix.Reason != "" {
			t.Line("  %s", fix.Reason)
		}
		if fix.Related != "" {
			t.Line("  the target's commit %.12s names the same bug", fix.Related)
		}
	}
	var parts []string
	for _, s := range scanStatuses {
		if counts[s.status] > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", s.text, counts[s.status]))
		}
	}
	if !result.Complete {
		parts = append(parts, "the older ones were not scanned")
	}
	if len(parts) == 0 {
		t.Line("The target lacks none of the selected commits.")
		return
	}
	t.Line("%s; %s.", styled{bold, count(len(result.Fixes), "commit") + " not in the history of " + cmp.Or(result.Target, "the target")}, strings.Join(parts, ", "))
}
