package history

import (
	"fmt"
	"slices"
	"strings"
)

// DecisionsFile is where a tree keeps its team's decisions.
const DecisionsFile = ".backport/decisions.txt"

// A Decision is what a team has said of an upstream fix: that the branch has it
// under another name, or must never take it.
type Decision struct {
	fix    string // a bug id, or the start of a hash
	As     string // what the branch has it as; empty if it is never to be taken
	Reason string
}

// Decisions are in the order of their lines. Of two for one fix, the later holds.
type Decisions []Decision

// ParseDecisions reads lines of the forms "have FIX as OURS REASON" and
// "never FIX REASON". Empty lines and those that start with "#" say nothing.
func ParseDecisions(name, content string) (decisions Decisions, err error) {
	for i, line := range strings.Split(content, "\n") {
		words := strings.Fields(line)
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		d, err := parseDecision(words)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		decisions = append(decisions, d)
	}
	return decisions, nil
}

func parseDecision(words []string) (d Decision, err error) {
	var reason []string
	switch verb := strings.ToLower(words[0]); {
	case verb == "never" && len(words) >= 2:
		reason = words[2:]
	case verb == "have" && len(words) >= 4 && strings.EqualFold(words[2], "as"):
		d.As, reason = strings.TrimSuffix(words[3], ":"), words[4:]
	default:
		return d, fmt.Errorf(`write "have FIX as OURS REASON" or "never FIX REASON", not %q`, strings.Join(words, " "))
	}
	d.fix, d.Reason = strings.TrimSuffix(words[1], ":"), strings.Join(reason, " ")
	if id, isBug := ParseBugID(d.fix); isBug {
		d.fix = id
	} else if d.fix = strings.ToLower(d.fix); !IsHash(d.fix) {
		return d, fmt.Errorf("%q is neither a bug id nor a hash of %d digits or more", words[1], fewestDigits)
	}
	if d.Reason == "" {
		return d, fmt.Errorf("give a reason after %q, for whoever reads this next", strings.Join(words, " "))
	}
	return d, nil
}

// IsHash reports whether a word could be a commit's hash, or its start.
func IsHash(word string) bool { return len(word) >= fewestDigits && consistsOf(word, digits+"abcdef") }

// Of returns the decision on a commit, which is zero if there is none.
func (ds Decisions) Of(c Commit) Decision {
	if len(ds) == 0 {
		return Decision{}
	}
	bugs, hashes := BugIDs(c.Message()), append(origins(c.Body), c.Hash)
	for _, d := range slices.Backward(ds) {
		if slices.Contains(bugs, d.fix) || IsHash(d.fix) && slices.ContainsFunc(hashes, func(hash string) bool { return hash != "" && sameHash(hash, d.fix) }) {
			return d
		}
	}
	return Decision{}
}

// Never returns the reason for never taking the fix, or "".
func (d Decision) Never() string {
	if d.As != "" {
		return ""
	}
	return d.Reason
}
