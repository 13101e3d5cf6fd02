package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"backport/internal/text"
)

var (
	statRow     = text.Pattern(`^ (\S.*?) +\| +(\d+|Bin)\b`)
	statTotals  = text.Pattern(`^ (\d+) files? changed(?:, (\d+) insertions?\(\+\))?(?:, (\d+) deletions?\(-\))?(?:, \d+ modifications?\(!\))? *$`)
	statSummary = text.Pattern(`^ (create mode|delete mode|mode change|rename|copy|rewrite) `)
)

// A diffstat is the summary that git puts between a message and its diff.
type diffstat struct {
	separator int // the "---" line above it
	totals    int // its "2 files changed" line
	end       int // the first line of text after it
}

func (in input) isStatTotals(i int) bool {
	return strings.Contains(in.line(i-1), " |") && statTotals().MatchString(in.line(i))
}

// findDiffstat returns the first diffstat that stands below a "---" line.
func findDiffstat(in input) (diffstat, bool) {
	separator := -1
	for i := range in.lines {
		switch {
		case in.line(i) == "---":
			separator = i
		case in.startsHunk(i):
			separator = -1
		case separator >= 0 && in.isStatTotals(i):
			end := in.find(i, func(in input, i int) bool { return in.isFilled(i) && !in.has(i, " ") })
			return diffstat{separator, i, end}, true
		}
	}
	return diffstat{}, false
}

// A row is a file's line in a diffstat.
type row struct {
	name    string // "..." may stand for its start
	changed int    // lines
}

// statRows returns the rows above a diffstat's totals.
func (in input) statRows(totals int) (rows []row) {
	for i := totals - 1; statRow().MatchString(in.line(i)); i-- {
		fields := statRow().FindStringSubmatch(in.line(i))
		changed, _ := strconv.Atoi(fields[2]) // none in a binary file
		rows = append(rows, row{fields[1], changed})
	}
	slices.Reverse(rows)
	return rows
}

// statCounts returns the files, insertions and deletions that a diffstat's totals give.
func (in input) statCounts(totals int) (counts [3]int) {
	for i, number := range statTotals().FindStringSubmatch(in.line(totals))[1:] {
		counts[i], _ = strconv.Atoi(number)
	}
	return counts
}

// countsOf is statCounts for the true diffstat of some files.
func countsOf(files ...*File) (counts [3]int) {
	counts[0] = len(files)
	for _, file := range files {
		for _, hunk := range file.Hunks {
			counts[1] += len(hunk.Lines) - len(hunk.Old())
			counts[2] += len(hunk.Lines) - len(hunk.New())
		}
	}
	return counts
}

func (f *File) changedLines() int {
	counts := countsOf(f)
	return counts[1] + counts[2]
}

// check looks for a cut between two hunks, which no hunk's counts can show. A cut
// leaves the start of what the diffstat lists, and no signature. A diffstat that
// differs in any other way is stale, and says nothing.
func (stat diffstat) check(in input, b *body) error {
	totals := strings.TrimSpace(in.line(stat.totals))
	if len(b.files) == 0 {
		return in.errorf(stat.totals, "the patch is cut short: no diff follows %q", totals)
	}
	if in.statCounts(stat.totals) == countsOf(b.files...) {
		b.short = nil
		return nil
	}
	rows, last := in.statRows(stat.totals), len(b.files)-1
	if last >= len(rows) || in.from(stat.end).isSigned() {
		return nil
	}
	isAsListed := func(r row, f *File) bool { return r.changed == f.changedLines() }
	lacking := rows[last].changed - b.files[last].changedLines()
	if slices.EqualFunc(rows[:last], b.files[:last], isAsListed) && (lacking > 0 || lacking == 0 && last+1 < len(rows)) {
		b.doubts = append(b.doubts, in.doubtf(stat.totals, "the patch holds less than %q: it was shortened on purpose, or is cut short in or after %s",
			totals, b.files[last].Path()))
	}
	return nil
}

// withTrueDiffstat returns a header whose last diffstat, if it has one, is that
// of the files. One that is true already stays as it is.
func withTrueDiffstat(header string, files []*File) string {
	in := input{lines: text.Lines(header)}
	totals := len(in.lines) - 1
	for totals >= 0 && !in.isStatTotals(totals) {
		totals--
	}
	if totals < 0 {
		return header
	}
	rows := in.statRows(totals)
	lists := func(r row, f *File) bool {
		end, isCut := strings.CutPrefix(r.name, "...")
		return r.changed == f.changedLines() && (r.name == statName(f) || isCut && strings.HasSuffix(statName(f), end))
	}
	if in.statCounts(totals) == countsOf(files...) && slices.EqualFunc(rows, files, lists) {
		return header
	}
	end := in.find(totals+1, func(in input, i int) bool { return !statSummary().MatchString(in.line(i)) })
	return text.Join(in.lines[:totals-len(rows)]) + formatDiffstat(files) + text.Join(in.lines[end:])
}

func statName(f *File) string {
	if f.Op == Rename || f.Op == Copy {
		return quote(f.OldPath) + " => " + quote(f.NewPath)
	}
	return quote(f.Path())
}

const (
	statWidth = 72 // columns, as in git's mails
	leastBar  = 10 // columns for the bar of the largest change, however long the names
)

// formatDiffstat returns the diffstat and summary of some files in git's layout.
func formatDiffstat(files []*File) string {
	nameWidth, most := 0, 1
	for _, f := range files {
		nameWidth, most = max(nameWidth, len(statName(f))), max(most, f.changedLines())
	}
	numberWidth := len(strconv.Itoa(most))
	bar := min(most, max(statWidth-nameWidth-numberWidth-len("  |   "), leastBar))
	marks := func(mark string, n int) string { return strings.Repeat(mark, (n*bar+most-1)/most) }
	var out, summary strings.Builder
	for _, f := range files {
		counts := countsOf(f)
		size := fmt.Sprintf("%*d %s%s", numberWidth, counts[1]+counts[2], marks("+", counts[1]), marks("-", counts[2]))
		if f.Binary != nil {
			size = "Bin"
		}
		fmt.Fprintf(&out, " %-*s | %s\n", nameWidth, statName(f), strings.TrimRight(size, " "))
		switch {
		case f.Op == Add:
			fmt.Fprintf(&summary, " create mode %o %s\n", cmp.Or(f.NewMode, Regular), statName(f))
		case f.Op == Delete:
			fmt.Fprintf(&summary, " delete mode %o %s\n", cmp.Or(f.OldMode, Regular), statName(f))
		case f.changesMode():
			fmt.Fprintf(&summary, " mode change %o => %o %s\n", f.OldMode, f.NewMode, statName(f))
		}
	}
	counts := countsOf(files...)
	fmt.Fprintf(&out, " %s changed", text.Count(counts[0], "file"))
	if counts[1] > 0 || counts[2] == 0 {
		fmt.Fprintf(&out, ", %s(+)", text.Count(counts[1], "insertion"))
	}
	if counts[2] > 0 || counts[1] == 0 {
		fmt.Fprintf(&out, ", %s(-)", text.Count(counts[2], "deletion"))
	}
	return out.String() + "\n" + summary.String()
}
