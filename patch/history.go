package patch

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"backport/internal/text"
)

// startsExport reports whether line i opens the output of "hg export".
func (in input) startsExport(i int) bool { return in.line(i) == "# HG changeset patch" }

// readExport reads one changeset of "hg export", or what comes before the first.
func readExport(in input) ([]*Patch, error) {
	if !in.startsExport(0) {
		return readChange(in, Patch{})
	}
	var head Patch
	start := in.find(0, func(in input, i int) bool { return !in.has(i, "# ") })
	for i := range start {
		if user, ok := strings.CutPrefix(in.line(i), "# User "); ok {
			head.Author = user
		} else if node, ok := strings.CutPrefix(in.line(i), "# Node ID "); ok && isHash(node) {
			head.Commit, head.Mercurial = node, true
		} else if date, ok := strings.CutPrefix(in.line(i), "# Date "); ok {
			head.Date = parseExportDate(date)
		}
	}
	end := in.find(start, input.startsFile)
	head.setMessage(in.slice(start, end).prose())
	body, err := readFiles(in.asTop().from(end), true)
	if err == nil && len(body.files) == 0 {
		err = in.errorf(0, "%w in this changeset: it is cut short, or needs hg export --git", ErrNoDiff)
	}
	return head.with(body), err
}

// parseExportDate reads Unix time and the zone's seconds west of UTC.
func parseExportDate(date string) time.Time {
	unix, zone, _ := strings.Cut(date, " ")
	seconds, err := strconv.ParseInt(unix, 10, 64)
	if err != nil {
		return time.Time{}
	}
	west, _ := strconv.Atoi(zone)
	return time.Unix(seconds, 0).In(time.FixedZone("", -west))
}

var commitLine = text.Pattern(`^(?:commit |changeset: +\d+:)([0-9a-f]{7,64})(?: |$)`)

// startsCommit reports whether line i opens a commit of "git log" or "hg log".
func (in input) startsCommit(i int) bool {
	return in.has(i, "commit ", "changeset: ") && commitLine().MatchString(in.line(i)) &&
		(in.isField(i+1) || in.has(i+1, "tree "))
}

// readLog reads "git show", "git log -p" or "hg log -p", oldest commit first.
func readLog(in input) ([]*Patch, error) {
	commits := in.split(input.startsCommit)
	for i := 1; i < len(commits); i++ {
		if id, _, isMerge := strings.Cut(commits[i].line(0), " (from "); isMerge && commits[i-1].has(0, id+" ") {
			return nil, commits[i].errorf(0, "this merge is shown against each of its parents; %s", mergeAdvice)
		}
	}
	patches, err := readEach(commits, readCommit)
	if err == nil && isNewestFirst(patches) {
		slices.Reverse(patches)
	}
	return patches, err
}

func readCommit(in input) ([]*Patch, error) {
	if !in.startsCommit(0) {
		return readChange(in, Patch{})
	}
	head := Patch{Commit: commitLine().FindStringSubmatch(in.line(0))[1], Mercurial: in.has(0, "changeset: ")}
	start, end := in.find(0, input.isBlank), in.find(0, input.startsFile)
	var message []string
	for i := 1; i < min(start, end); i++ {
		key, value, _ := strings.Cut(in.line(i), ":")
		switch value = strings.TrimSpace(value); key {
		case "Author", "user":
			head.Author = value
		case "Date", "AuthorDate", "date":
			head.Date = parseLogDate(value)
		case "summary":
			message = append(message, value)
		}
	}
	for i := start + 1; i < end && (in.has(i, "    ") || in.isBlank(i)); i++ {
		message = append(message, strings.TrimPrefix(in.line(i), "    "))
	}
	head.setMessage(strings.TrimSpace(strings.Join(message, "\n")))
	body, err := readFiles(in.asTop().from(min(start, end)), true)
	return head.with(body), err
}

// parseLogDate reads the usual values of git's --date. Others give no date.
func parseLogDate(value string) time.Time {
	for _, layout := range []string{
		"Mon Jan 2 15:04:05 2006 -0700", "2006-01-02 15:04:05 -0700", time.RFC3339, "Mon, 2 Jan 2006 15:04:05 -0700",
	} {
		if date, err := time.Parse(layout, value); err == nil {
			return date
		}
	}
	return time.Time{}
}

// isNewestFirst tells a log from a reversed one. Blob hashes decide if two
// commits share a file, and dates otherwise; a log is newest first by default.
func isNewestFirst(patches []*Patch) bool {
	if steps := backwardSteps(patches); steps != 0 || len(patches) < 2 {
		return steps > 0
	}
	return !patches[0].Date.Before(patches[len(patches)-1].Date)
}

// backwardSteps counts the changes that make the blob which an earlier patch
// needs, less those that need the blob which an earlier patch makes.
func backwardSteps(patches []*Patch) int {
	steps := 0
	earlier := map[string]*File{}
	for _, p := range patches {
		for _, file := range p.Files {
			if above := earlier[file.Path()]; above != nil && above.OldID != "" {
				if above.OldID == file.NewID {
					steps++
				}
				if above.NewID == file.OldID {
					steps--
				}
			}
			earlier[file.Path()] = file
		}
	}
	return steps
}
