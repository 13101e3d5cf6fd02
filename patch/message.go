package patch

import (
	"strconv"
	"strings"

	"backport/internal/text"
)

var statTotals = text.Pattern(`^ (\d+) files? changed(?:, (\d+) insertions?\(\+\))?(?:, (\d+) deletions?\(-\))?$`)

// A diffstat is the summary that git puts between a message and its diff.
type diffstat struct {
	separator int // the "---" line above it
	totals    int // its "2 files changed" line
	end       int // the first line of text after it
}

// findDiffstat returns the first diffstat that stands below a "---" line.
func findDiffstat(in input) (diffstat, bool) {
	separator := -1
	for i := range in.lines {
		switch line := in.line(i); {
		case line == "---":
			separator = i
		case in.startsHunk(i):
			separator = -1
		case separator >= 0 && strings.Contains(in.line(i-1), " | ") && statTotals().MatchString(line):
			end := in.find(i, func(in input, i int) bool { return in.isFilled(i) && !in.has(i, " ") })
			return diffstat{separator, i, end}, true
		}
	}
	return diffstat{}, false
}

// readText reads what is not a mail: a log, an export, or a diff that may have
// a message above it. Patches with no header of their own take head.
func readText(in input, head Patch) ([]*Patch, error) {
	if head.Commit == "" {
		switch start := in.find(0, input.startsHistory); {
		case in.startsExport(start):
			return readEach(in.split(input.startsExport), readExport)
		case in.startsCommit(start):
			return readLog(in)
		}
	}
	return readChange(in, head)
}

func (in input) startsHistory(i int) bool { return in.startsExport(i) || in.startsCommit(i) }

// readChange reads a message and the diff below it. A diffstat marks where the
// message ends, so that a diff above it is a quotation.
func readChange(in input, head Patch) ([]*Patch, error) {
	stat, hasStat := findDiffstat(in)
	start := in.find(0, input.startsFile)
	message := in.slice(0, start)
	switch {
	case hasStat && (head.Author != "" || stat.separator < start):
		message, start = in.slice(0, stat.separator), stat.end
		if next, ok := findDiffstat(in.from(start)); ok {
			return nil, in.errorf(start+next.totals, "a second diffstat in one message; save each patch as a mail of its own")
		}
	case head.Commit == "": // only a commit's text is sure to be prose
		hasStat, start = false, 0
		fallthrough
	default:
		message = message.slice(0, message.find(0, func(in input, i int) bool { return in.line(i) == "---" }))
	}
	if head.Body == "" && head.Author != "" {
		head.Body = message.prose()
	}
	files, err := readFiles(in.from(start), head.Commit != "")
	if err == nil && hasStat {
		err = stat.check(in, files)
	}
	if err != nil {
		return nil, err
	}
	return head.with(files), nil
}

// check catches a mail that was cut between two hunks, which no hunk's counts
// can show. One that still has its signature was shortened on purpose.
func (stat diffstat) check(in input, files []*File) error {
	if len(files) > 0 && in.find(stat.end, input.isSignature) < len(in.lines) {
		return nil
	}
	found := map[Kind]int{}
	for _, file := range files {
		for _, hunk := range file.Hunks {
			for _, line := range hunk.Lines {
				found[line.Kind]++
			}
		}
	}
	totals := statTotals().FindStringSubmatch(in.line(stat.totals))
	for i, got := range []int{len(files), found[Added], found[Removed]} {
		if want, _ := strconv.Atoi(totals[i+1]); got < want {
			return in.errorf(stat.totals, "the patch is cut short: it holds less than %q; delete this line if that is meant",
				strings.TrimSpace(totals[0]))
		}
	}
	return nil
}

// with returns the files as patches with p's header. That is one patch, unless
// diffs were joined and one changes a file that another has changed or made.
func (p Patch) with(files []*File) []*Patch {
	var patches []*Patch
	written := map[string]bool{}
	for _, file := range files {
		// The source of a rename or copy is the file as it was before the patch.
		if len(patches) == 0 || written[file.Path()] {
			next := p
			patches = append(patches, &next)
			written = map[string]bool{}
		}
		written[file.Path()] = file.Op != Delete
		last := patches[len(patches)-1]
		last.Files = append(last.Files, file)
	}
	return patches
}

// setMessage splits a commit message into subject and body.
func (p *Patch) setMessage(message string) {
	subject, body, _ := strings.Cut(message, "\n")
	p.Subject, p.Body = strings.TrimSpace(subject), strings.TrimLeft(body, "\n")
}
