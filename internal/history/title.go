package history

import (
	"slices"
	"strings"
)

// A title is a subject without what forges and backport bots put around it, as
// in "[5.x] title (#98) (#99)".
type title struct {
	text     string
	requests []string // the numbers of pull requests, the original's first
	tagged   bool     // it named a branch
}

func titleOf(subject string) title {
	t := title{text: subject}
	for strings.HasPrefix(t.text, "[") {
		tag, rest, closed := strings.Cut(t.text, "]")
		if !closed || !isBranchTag(strings.ToLower(tag[1:])) {
			break
		}
		t.text, t.tagged = strings.TrimLeft(rest, " :"), true
	}
	for strings.HasSuffix(t.text, ")") {
		opens := strings.LastIndexByte(t.text, '(')
		inside := t.text[opens+1 : len(t.text)-1]
		number := strings.TrimPrefix(strings.TrimPrefix(inside, "#"), "GH-")
		if opens <= 0 || number == inside || !consistsOf(number, digits) {
			break
		}
		t.text, t.requests = strings.TrimSpace(t.text[:opens]), slices.Insert(t.requests, 0, number)
	}
	return t
}

// isBranchTag tells "5.x" and "release-3.5" from "redo" and "aarch64", which are
// part of what a commit is.
func isBranchTag(tag string) bool {
	version := strings.TrimPrefix(tag, "v")
	return hasAny(tag, "backport", "release", "stable", "branch", "cherry") || version != "" && consistsOf(version[:1], digits)
}

// mayBeCopy reports whether two titles of the same text may be one change's. They
// are not if each came from a pull request of its own, and neither names a branch.
func (t title) mayBeCopy(other title) bool {
	return t.tagged || other.tagged || t.requests == nil || other.requests == nil || t.sharesRequest(other)
}

func (t title) sharesRequest(other title) bool {
	return slices.ContainsFunc(t.requests, func(number string) bool { return slices.Contains(other.requests, number) })
}

// Title returns the subject without a branch's tag and pull requests' numbers.
func (c Commit) Title() string { return titleOf(c.Subject).text }

// withoutBug returns a title without the bug id that opens it.
func withoutBug(title string) string {
	if head, rest, _ := strings.Cut(title, " "); rest != "" {
		if _, isBug := ParseBugID(strings.TrimSuffix(head, ":")); isBug {
			return strings.TrimSpace(rest)
		}
	}
	return title
}

func hasAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
