// Package jcheck runs those of OpenJDK's jcheck checks that need neither the
// census nor history, as the tree's .jcheck/conf configures them.
package jcheck

import (
	"strings"

	"backport/internal/text"
	"backport/internal/tree"
)

// A Failure is one thing that jcheck would report.
type Failure struct {
	Check   string // its name in .jcheck/conf
	Path    string // empty if the fault is in the message
	Line    int    // in the file after the change, or in the message; 0 for all of it
	Text    string
	Warning bool // jcheck would still accept the commit
}

// A candidate is the commit to check.
type candidate struct {
	conf    *conf
	base    tree.Tree
	changes []tree.Change
	message []string // its lines, without line feeds
}

type check func(*candidate) ([]Failure, error)

// find returns the check of that name, or nil if it cannot run on the candidate.
func (c *candidate) find(name string) check {
	checks := map[string]check{"whitespace": whitespace, "executable": executable, "symlink": symlink, "binary": binary}
	if c.message != nil {
		checks["issues"], checks["issuestitle"] = issues, issuesTitle
		checks["message"], checks["problemlists"] = messageForm, problemLists
	}
	return checks[name]
}

func newCandidate(base tree.Tree, message string, changes []tree.Change) (*candidate, error) {
	conf, err := readConf(base)
	c := &candidate{conf: conf, base: base, changes: changes}
	if !text.IsBlank(message) {
		c.message = strings.Split(strings.TrimRight(message, "\n"), "\n")
	}
	return c, err
}

// Run checks the commit that the message and changes would make on base. The
// configuration is base's, so a change cannot turn off its own checks. With an
// empty message, the checks that need one are skipped. Failures come in the
// order in which the configuration names the checks.
func Run(base tree.Tree, message string, changes []tree.Change) ([]Failure, error) {
	c, err := newCandidate(base, message, changes)
	if err != nil {
		return nil, err
	}
	var all []Failure
	for _, enabled := range c.conf.checks() {
		check := c.find(enabled.name)
		if check == nil {
			continue
		}
		failures, err := check(c)
		if err != nil {
			return nil, err
		}
		for _, failure := range failures {
			failure.Check, failure.Warning = enabled.name, failure.Warning || enabled.warning
			all = append(all, failure)
		}
	}
	return all, nil
}

// Skipped names the configured checks that Run leaves out: those that cannot run
// offline, and if message is empty, those that need one.
func Skipped(base tree.Tree, message string) ([]string, error) {
	c, err := newCandidate(base, message, nil)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, enabled := range c.conf.checks() {
		if c.find(enabled.name) == nil {
			names = append(names, enabled.name)
		}
	}
	return names, nil
}
