package history

import (
	"slices"
	"strings"
)

// BugIDs returns the bugs that a message says it fixes, in order: the ids that
// open a line and end in a colon, as in "8217647: title", "8000001, 8000002:
// title" and "KAFKA-1234: title". One merely mentioned does not count.
func BugIDs(message string) []string {
	var ids []string
	for line := range strings.Lines(message) {
		head, _, ok := strings.Cut(line, ":")
		if !ok {
			continue
		}
		for word := range strings.SplitSeq(head, ",") {
			id, ok := ParseBugID(strings.TrimSpace(word))
			if !ok {
				break
			}
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// ParseBugID reports whether s is a bug id: five to eight digits, or a project
// key, a hyphen and four or more. It returns the id in upper case, and without
// "JDK-", which OpenJDK's messages leave out.
func ParseBugID(s string) (id string, ok bool) {
	key, number, keyed := strings.Cut(s, "-")
	if !keyed {
		return s, len(s) >= 5 && len(s) <= 8 && consistsOf(s, digits)
	}
	if len(number) < 4 || !consistsOf(number, digits) {
		return "", false
	}
	if key = strings.ToUpper(key); key == "JDK" {
		return number, true
	}
	return key + "-" + number, consistsOf(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
}

const digits = "0123456789"

func consistsOf(s, set string) bool { return s != "" && strings.Trim(s, set) == "" }

// origins returns the hashes of the commits that a message says it is a copy of.
func origins(body string) []string {
	var hashes []string
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		for _, form := range [...]struct{ before, after string }{
			{"Backport-of:", ""},
			{"(cherry picked from commit ", ")"},
			{"cherry picked from commit ", ""},
			{"[ Upstream commit ", "]"}, // this and the next are Linux's
			{"commit ", " upstream."},
		} {
			if len(line) < len(form.before) || !strings.EqualFold(line[:len(form.before)], form.before) {
				continue
			}
			hash, ok := strings.CutSuffix(line[len(form.before):], form.after)
			if hash = strings.ToLower(strings.TrimSpace(hash)); ok && len(hash) >= shortLength && IsHash(hash) {
				hashes = append(hashes, hash)
			}
		}
	}
	return hashes
}
