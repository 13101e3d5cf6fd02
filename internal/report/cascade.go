package report

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"backport/internal/cascade"
	"backport/internal/port"
	"backport/internal/scan"
	"backport/internal/text"
)

// A Cascade is some fixes in each of their releases.
type Cascade struct {
	Fixes    []cascade.Fix
	Releases []*cascade.Result
	To       []string // each release as the user named it
	DryRun   bool
}

// Has reports whether some fix ended with a status in some release.
func (c Cascade) Has(status cascade.Status) bool {
	return slices.ContainsFunc(c.Releases, func(r *cascade.Result) bool {
		return slices.ContainsFunc(r.Steps, func(s cascade.Step) bool { return s.Status == status })
	})
}

// source names the release that a step was ported from.
func (c Cascade) source(step cascade.Step) string {
	if step.From == nil {
		return ""
	} else if i := slices.IndexFunc(c.Releases, func(r *cascade.Result) bool { return r.Release == step.From.Release }); i >= 0 {
		return c.To[i]
	}
	return "original"
}

func cascadeLabel(step cascade.Step) styled {
	switch step.Status {
	case cascade.HasReject:
		return styled{red, count(step.Plan.Count(port.Rejected), "reject")}
	case cascade.Resolved:
		return styled{green, "resolved by hand"}
	case cascade.Waiting:
		return styled{faint, "waiting"}
	}
	return scanStatuses[scan.Status(step.Status)]
}

// rows returns the table, with its heading. A series has a column for the fix.
func (c Cascade) rows() [][]styled {
	rows := [][]styled{{{bold, "Release"}, {bold, "Fix"}, {bold, "Result"}, {bold, "From"}, {bold, "Commit"}, {bold, "Branch"}}}
	for i, r := range c.Releases {
		for k, step := range r.Steps {
			branch := ""
			if step.Commit != "" && step.Status != cascade.Present && r.Exists {
				branch = r.NewBranch
			}
			rows = append(rows, []styled{{plain, c.To[i]}, {plain, fmt.Sprint(k + 1)}, cascadeLabel(step), {plain, c.source(step)}, {cyan, fmt.Sprintf("%.12s", step.Commit)}, {plain, branch}})
		}
	}
	for i := 0; i < len(rows) && len(c.Fixes) == 1; i++ {
		rows[i] = slices.Delete(rows[i], 1, 2)
	}
	return rows
}

// Cascade prints one table of all releases, and then what needs a person.
func (t *Terminal) Cascade(c Cascade) {
	for i, fix := range c.Fixes {
		if len(c.Fixes) == 1 {
			t.Line("%s", styled{bold, fix.Head.Subject})
		} else {
			t.Line("%d. %s", i+1, styled{bold, fix.Head.Subject})
		}
	}
	rows := c.rows()
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, entry := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(entry.text))
		}
	}
	for _, row := range rows {
		var line cell
		for i, entry := range row {
			line = append(line, entry, styled{plain, strings.Repeat(" ", widths[i]-utf8.RuneCountInString(entry.text)+2)})
		}
		t.cells(line)
	}
	for i, r := range c.Releases {
		if remarks := c.remarks(r); remarks != nil {
			t.Line("\n%s", styled{bold, c.To[i] + ":"})
			for _, remark := range remarks {
				t.Line("  %s", remark)
			}
		}
		if r.Stopped() >= 0 && !c.DryRun {
			t.Line("  Resolve it there, and then run this command again:")
			for _, command := range c.commands(r) {
				t.Line("    %s", command)
			}
		}
	}
	if c.DryRun {
		t.Line("This was a dry run: no branch was made.")
	}
}

// maxRemarks is how many rejects and looks are listed for a release.
const maxRemarks = 10

// remarks returns a release's rejects and looks.
func (c Cascade) remarks(r *cascade.Result) (remarks []string) {
	var looks []string
	for k, step := range r.Steps {
		fix := ""
		if len(c.Fixes) > 1 {
			fix = fmt.Sprintf("fix %d: ", k+1)
		}
		for _, doubt := range step.Doubts {
			looks = append(looks, fix+"look: "+doubt)
		}
		for i := 0; step.Plan != nil && i < len(step.Plan.Results); i++ {
			result := step.Plan.Results[i]
			if result.Outcome == port.Rejected {
				remarks = append(remarks, fmt.Sprintf("%s%s: rejected: %s", fix, location(result.Path, result.Line), result.Reason))
			}
			for _, n := range result.Warnings {
				looks = append(looks, fmt.Sprintf("%s%s: look: %s", fix, location(result.Path, cmp.Or(n.Line, result.Line)), n.Text))
			}
		}
	}
	if remarks = append(remarks, looks...); len(remarks) > maxRemarks {
		remarks = append(remarks[:maxRemarks], fmt.Sprintf("(%d more with --json)", len(remarks)-maxRemarks))
	}
	for _, stranger := range r.Strangers {
		remarks = append(remarks, fmt.Sprintf("%s also has %s, which names none of the fixes", r.NewBranch, stranger))
	}
	return remarks
}

// commands returns the shell commands that take a person to where a release stopped.
func (c Cascade) commands(r *cascade.Result) []string {
	from, clone := r.Steps[r.Stopped()].From, shellWord(nearPath(r.Repo.Dir()))
	checkout := fmt.Sprintf("git -C %s switch -c %s %.12s", clone, r.NewBranch, r.Tip)
	if r.Exists {
		checkout = fmt.Sprintf("git -C %s switch %s", clone, r.NewBranch)
	}
	if r.Bare {
		beside := shellWord(filepath.Join(filepath.Dir(r.Repo.Dir()), strings.ReplaceAll(r.NewBranch, "/", "-")))
		if checkout = fmt.Sprintf("git -C %s worktree add -b %s %s %.12s", clone, r.NewBranch, beside, r.Tip); r.Exists {
			checkout = fmt.Sprintf("git -C %s worktree add %s %s", clone, beside, r.NewBranch)
		}
		clone = beside
	}
	fix := fmt.Sprintf("%.12s --upstream %s", from.Patch.Commit, shellWord(nearPath(from.Repo.Dir())))
	if file := c.Fixes[r.Stopped()].Name; file != "" && from.Release == nil {
		fix = shellWord(file)
	}
	return []string{checkout, fmt.Sprintf("backport apply -C %s --commit --markers %s", clone, fix), fmt.Sprintf("backport apply -C %s --continue", clone)}
}

// nearPath returns a path as it is reached from the current directory, if that is shorter.
func nearPath(dir string) string {
	here, _ := os.Getwd() // without it, the path stays as it is
	if relative, err := filepath.Rel(here, dir); err == nil && len(relative) < len(dir) {
		return relative
	}
	return dir
}

var plainWord = text.Pattern(`^[\w./+][\w./+-]*$`)

// shellWord quotes a word for a POSIX shell, if it needs that.
func shellWord(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// CascadeMarkdown prints the table for a comment on a pull request.
func (t *Terminal) CascadeMarkdown(c Cascade) {
	for i, fix := range c.Fixes {
		t.Line("%d. %s", i+1, codeSpan(fix.Head.Subject))
	}
	t.Line("")
	for i, row := range c.rows() {
		var cells []string
		for _, entry := range row {
			if entry.style == plain && entry.text != "" {
				entry.text = inCell(entry.text)
			}
			cells = append(cells, entry.text)
		}
		if t.Line("| %s |", strings.Join(cells, " | ")); i == 0 {
			t.Line("|%s", strings.Repeat("---|", len(row)))
		}
	}
	for i, r := range c.Releases {
		if remarks := c.remarks(r); remarks != nil {
			t.Line("\n%s:\n", codeSpan(c.To[i]))
			for _, remark := range remarks {
				t.Line("- %s", codeSpan(remark))
			}
		}
	}
}

// Value returns the cascade as --json prints it.
func (c Cascade) Value() any {
	type step struct {
		Original string         `json:"original,omitempty"`
		Subject  string         `json:"subject"`
		Status   cascade.Status `json:"status"`
		From     string         `json:"from,omitempty"`
		Commit   string         `json:"commit,omitempty"`
		Doubts   []string       `json:"doubts,omitempty"`
		Port     *port.Plan     `json:"port,omitempty"`
	}
	type release struct {
		To       string `json:"to"`
		Onto     string `json:"onto"`
		Branch   string `json:"branch,omitempty"`
		Finished bool   `json:"finished"`
		Steps    []step `json:"steps"`
	}
	var releases []release
	for i, r := range c.Releases {
		entry := release{To: c.To[i], Onto: r.Name, Finished: r.Stopped() < 0}
		if r.Exists {
			entry.Branch = r.NewBranch
		}
		for k, s := range r.Steps {
			entry.Steps = append(entry.Steps, step{c.Fixes[k].Head.Commit, c.Fixes[k].Head.Subject, s.Status, c.source(s), s.Commit, s.Doubts, s.Plan})
		}
		releases = append(releases, entry)
	}
	return map[string]any{"complete": !c.Has(cascade.HasReject) && len(c.Releases) == len(c.To), "releases": releases}
}
