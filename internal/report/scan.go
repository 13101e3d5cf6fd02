package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"time"

	"backport/internal/scan"
)

// A Scan is a scan's result as it is shown.
type Scan struct {
	*scan.Result
	scan.Triage
}

var scanStatuses = map[scan.Status]styled{
	scan.Clean:        {green, "clean"},
	scan.NeedsLook:    {yellow, "needs a look"},
	scan.HasReject:    {red, "with rejects"},
	scan.AlreadyThere: {faint, "already there"},
	scan.BackedOut:    {red, "backed out"},
	scan.NotTried:     {yellow, "not tried"},
	scan.Unrelated:    {faint, "touches nothing"},
	scan.Never:        {faint, "never"},
}

func scanLabel(fix scan.Fix) styled {
	label := scanStatuses[fix.Status]
	if fix.Status == scan.HasReject {
		label.text = count(fix.Rejects, "reject")
	}
	return label
}

// scanRemarks returns what else is known of a fix. quote sets off others' text.
func scanRemarks(fix scan.Fix, quote func(string) string) (remarks []string) {
	link := func(words string, to scan.Link) {
		if to.Commit != "" {
			remarks = append(remarks, fmt.Sprintf("%s %.12s %s", words, to.Commit, quote(to.Subject)))
		}
	}
	if fix.Reason != "" {
		remarks = append(remarks, quote(fix.Reason))
	}
	link("upstream took it back in", fix.BackedOutBy)
	link("the target took it, and reverted it in", fix.RevertedBy)
	for _, repaired := range fix.Repairs {
		link("repairs", repaired)
	}
	if fix.SameAs != "" {
		remarks = append(remarks, fmt.Sprintf("upstream made the same change in %.12s", fix.SameAs))
	}
	if fix.Related != "" {
		remarks = append(remarks, fmt.Sprintf("the target's commit %.12s names the same bug", fix.Related))
	}
	return remarks
}

func unquoted(text string) string { return text }

// sections calls show for each part of the list, with a heading if it needs one.
func (s Scan) sections(show func(heading string, fixes []scan.Fix)) {
	others := ""
	if s.Repairs != nil {
		show("Repairs of what the target has taken", s.Repairs)
		others = "Other fixes"
	}
	if s.Others != nil {
		show(others, s.Others)
	}
}

// Scan prints a line for each fix that the target lacks, and a summary.
func (t *Terminal) Scan(s Scan) {
	s.sections(func(heading string, fixes []scan.Fix) {
		if heading != "" {
			t.Line("%s", styled{bold, heading + ":"})
		}
		for _, fix := range fixes {
			label := scanLabel(fix)
			label.text = fmt.Sprintf("%-15s", label.text)
			t.Line("%s  %.12s  %s  %s", label, fix.Commit, styled{faint, fix.Date.Format(time.DateOnly)}, fix.Subject)
			for _, remark := range scanRemarks(fix, unquoted) {
				t.Line("  %s", remark)
			}
		}
	})
	t.scanSummary(s, unquoted)
}

// ScanMarkdown prints the list as tables. Text from commits is in code spans,
// where it cannot link or mention.
func (t *Terminal) ScanMarkdown(s Scan) {
	s.sections(func(heading string, fixes []scan.Fix) {
		if heading != "" {
			t.Line("### %s\n", heading)
		}
		t.Line("| Status | Kind | Commit | Date | Subject | Notes |\n|---|---|---|---|---|---|")
		for _, fix := range fixes {
			t.Line("| %s | %s | %.12s | %s | %s | %s |", scanLabel(fix).text, fix.Kind, fix.Commit, fix.Date.Format(time.DateOnly),
				inCell(fix.Subject), strings.Join(scanRemarks(fix, inCell), "; "))
		}
		t.Line("")
	})
	t.scanSummary(s, codeSpan)
}

// inCell returns text as a code span that cannot end a table's cell.
func inCell(text string) string { return strings.ReplaceAll(codeSpan(cmp.Or(text, " ")), "|", `\|`) }

// ScanCSV prints a heading and a record for each fix.
func (t *Terminal) ScanCSV(s Scan) {
	out := csv.NewWriter(t.out) // whose Flush returns any error
	_ = out.Write([]string{"commit", "date", "status", "kind", "files", "rejects", "looks", "repairs", "subject", "notes"})
	for _, fix := range slices.Concat(s.Repairs, s.Others) {
		var repaired []string
		for _, link := range fix.Repairs {
			repaired = append(repaired, link.Commit)
		}
		_ = out.Write([]string{
			fix.Commit, fix.Date.Format(time.DateOnly), string(fix.Status), string(fix.Kind), fmt.Sprint(fix.Files), fmt.Sprint(fix.Rejects), fmt.Sprint(fix.Looks),
			strings.Join(repaired, " "), spreadsheetText(fix.Subject), spreadsheetText(strings.Join(scanRemarks(fix, unquoted), "; ")),
		})
	}
	out.Flush()
}

// spreadsheetText keeps a spreadsheet from taking text for a formula.
func spreadsheetText(text string) string {
	if text = Escape(text); strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

func (t *Terminal) scanSummary(s Scan, quote func(string) string) {
	counts := map[scan.Status]int{}
	for _, fix := range slices.Concat(s.Repairs, s.Others) {
		counts[fix.Status]++
	}
	parts := statusCounts(counts)
	if !s.Complete {
		parts = append(parts, "the older ones were not scanned")
	}
	target := "the target"
	if s.Target != "" {
		target = quote(s.Target)
	}
	if len(parts) > 0 {
		t.Line("%s; %s.", styled{bold, count(len(s.Repairs)+len(s.Others), "commit") + " not in the history of " + target}, strings.Join(parts, ", "))
	} else if len(s.Fixes) == 0 {
		t.Line("The target lacks none of the selected commits.")
	}
	if omitted := s.Omitted(); omitted != "" {
		t.Line("%s", styled{faint, omitted})
	}
}

// Omitted says how many fixes are left out, or is empty.
func (s Scan) Omitted() string {
	parts := statusCounts(s.Hidden)
	if s.Copies > 0 {
		parts = append(parts, fmt.Sprintf("same as a listed one: %d", s.Copies))
	}
	if parts == nil {
		return ""
	}
	return fmt.Sprintf("%d more with --all; %s.", len(s.Fixes)-len(s.Repairs)-len(s.Others), strings.Join(parts, ", "))
}

func statusCounts(counts map[scan.Status]int) (parts []string) {
	for _, status := range scan.Statuses {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", scanStatuses[status].text, counts[status]))
		}
	}
	return parts
}
