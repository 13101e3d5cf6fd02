package jcheck

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"backport/internal/text"
	"backport/internal/tree"
)

const confPath = ".jcheck/conf"

// ErrNoConf is the error for a tree that does not configure jcheck.
var ErrNoConf = errors.New("the tree has no " + confPath + ", which says what jcheck checks")

// A conf is the settings of .jcheck/conf by section and key, as in
// `checks "issues".pattern`.
type conf struct {
	settings    map[string]setting
	isMercurial bool
}

type setting struct {
	value string
	line  int
}

// The options of the checks.
const (
	whitespaceFiles  = `checks "whitespace".files`
	ignoreTabs       = `checks "whitespace".ignore-tabs`
	issuePattern     = `checks "issues".pattern`
	issueRequired    = `checks "issues".required`
	problemListDirs  = `checks "problemlists".dirs`
	problemListNames = `checks "problemlists".pattern`
)

// readConf reads the INI file over jcheck's defaults. Values are literal, with
// no quotes or escapes, so git's configuration syntax would misread them.
func readConf(base tree.Tree) (*conf, error) {
	file, err := base.Read(confPath)
	if err != nil {
		return nil, err
	} else if file == nil {
		return nil, ErrNoConf
	}
	c := &conf{settings: map[string]setting{
		whitespaceFiles:  {value: `.*\.(cpp|hpp|c|h|java)`},
		issuePattern:     {value: `([A-Z][A-Z0-9]+-)?[0-9]+: \S.*`},
		issueRequired:    {value: "true"},
		problemListDirs:  {value: "test"},
		problemListNames: {value: `ProblemList.*.txt`},
	}}
	section := ""
	for i, line := range text.Lines(strings.TrimPrefix(file.Data, "\ufeff")) {
		line = text.Trim(line)
		switch key, value, isSetting := strings.Cut(line, "="); {
		case line == "" || line[0] == ';' || line[0] == '#':
		case line[0] == '[' && strings.HasSuffix(line, "]"):
			section = line[1 : len(line)-1]
		case isSetting && line[0] != '[':
			c.settings[section+"."+text.Trim(key)] = setting{text.Trim(value), i + 1}
		default:
			return nil, fmt.Errorf("%s:%d: expected [section] or key=value", confPath, i+1)
		}
	}
	if section == "" {
		return c, c.convertMercurial()
	}
	return c, nil
}

// convertMercurial gives a conf with no sections the checks that jcheck derives
// from it.
func (c *conf) convertMercurial() error {
	if c.value(".project") == "" {
		return fmt.Errorf("%s: it has neither a [checks] section nor a project", confPath)
	}
	checks := "author,committer,reviewers,merge,issues,executable,symlink"
	if c.value(".whitespace") != "lax" {
		checks += ",whitespace"
	}
	if c.value(".comments") != "lax" {
		checks += ",message,hg-tag"
	} else {
		c.settings[issueRequired] = setting{value: "false"}
	}
	if c.value(".bugids") != "dup" {
		checks += ",duplicate-issues"
	}
	c.settings["checks.error"] = setting{value: checks}
	c.settings[issuePattern] = setting{value: `[124-8][0-9]{6}: \S.*`}
	c.isMercurial = true
	return nil
}

func (c *conf) value(key string) string { return c.settings[key].value }

// pattern returns a setting as an expression that matches whole strings.
func (c *conf) pattern(key string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile("^(?:" + c.value(key) + ")$")
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", confPath, c.settings[key].line, err)
	}
	return pattern, nil
}

// An enabled check is one that the conf names.
type enabled struct {
	name    string
	warning bool
}

// checks returns the errors and then the warnings, each check once.
func (c *conf) checks() []enabled {
	var checks []enabled
	for _, level := range []string{"error", "warning"} {
		for name := range strings.SplitSeq(c.value("checks."+level), ",") {
			name = text.Trim(name)
			if name != "" && !slices.ContainsFunc(checks, func(e enabled) bool { return e.name == name }) {
				checks = append(checks, enabled{name, level == "warning"})
			}
		}
	}
	return checks
}
