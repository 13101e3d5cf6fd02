package jcheck

import (
	"slices"
	"strings"

	"backport/internal/text"
)

var (
	bugLine   = text.Pattern(`^((?:[A-Z][A-Z0-9]+-)?[0-9]+): (\S.*)$`)
	lowerWord = text.Pattern(`^[a-z]+([ \t]|$)`)
)

// A bug is an "id: title" line.
type bug struct{ id, title string }

// bugs returns the lines that open the message and name a bug. jcheck looks at
// no later line, and takes no other spelling.
func (c *candidate) bugs() []bug {
	var bugs []bug
	for _, line := range c.message {
		match := bugLine().FindStringSubmatch(strings.TrimSuffix(line, "\r"))
		if match == nil {
			break
		}
		bugs = append(bugs, bug{match[1], match[2]})
	}
	return bugs
}

func issues(c *candidate) ([]Failure, error) {
	pattern, err := c.conf.pattern(issuePattern)
	if err != nil {
		return nil, err
	}
	bugs := c.bugs()
	if bugs == nil && strings.EqualFold(c.conf.value(issueRequired), "true") {
		return []Failure{{Line: 1, Text: `the message does not start with "<bug id>: <title>"`}}, nil
	}
	var failures []Failure
	for i, bug := range bugs {
		if !pattern.MatchString(bug.id + ": " + bug.title) {
			failures = append(failures, Failure{Line: i + 1, Text: "the bug line does not match " + c.conf.value(issuePattern)})
		}
	}
	return failures, nil
}

func issuesTitle(c *candidate) ([]Failure, error) {
	var failures []Failure
	for i, bug := range c.bugs() {
		endsIn := func(end string) bool { return strings.HasSuffix(bug.title, end) }
		if endsIn(".") && !slices.ContainsFunc([]string{"etc.", "et al.", "..."}, endsIn) {
			failures = append(failures, Failure{Line: i + 1, Text: "the bug's title ends in a period"})
		}
		if lowerWord().MatchString(bug.title) {
			failures = append(failures, Failure{Line: i + 1, Text: "the bug's title starts with a word in lower case"})
		}
	}
	return failures, nil
}

func messageForm(c *candidate) ([]Failure, error) {
	var failures []Failure
	switch at := max(len(c.bugs()), 1); {
	case at == len(c.message) || text.IsBlank(c.message[at]):
	case c.conf.isMercurial:
		for _, key := range []string{"Summary: ", "Reviewed-by: ", "Contributed-by: "} {
			for at < len(c.message) && strings.HasPrefix(c.message[at], key) {
				at++
			}
		}
		if at < len(c.message) {
			failures = append(failures, Failure{Line: at + 1, Text: "only Summary, Reviewed-by and Contributed-by lines may follow the title, in that order"})
		}
	default: // if more lines follow, jcheck takes this one for the empty line and loses it
		failures = append(failures, Failure{Line: at + 1, Text: "an empty line must follow the title", Warning: at+1 < len(c.message)})
	}
	for i, line := range c.message {
		if faults := badSpace(line, false); faults != "" {
			failures = append(failures, Failure{Line: i + 1, Text: "the message has " + faults})
		}
	}
	return failures, nil
}
