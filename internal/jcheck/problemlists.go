package jcheck

import (
	"path"
	"slices"
	"strings"

	"backport/internal/text"
	"backport/internal/tree"
)

// problemLists finds the fixed bugs that still keep a test from running.
func problemLists(c *candidate) ([]Failure, error) {
	after := tree.Overlay(c.base, c.changes)
	lists, err := c.findProblemLists(after)
	if err != nil {
		return nil, err
	}
	bugs := c.bugs()
	var failures []Failure
	for _, list := range lists {
		file, err := after.Read(list)
		if err != nil {
			return nil, err
		} else if file == nil {
			continue
		}
		for i, line := range text.Lines(file.Data) {
			columns := strings.Fields(line)
			if len(columns) < 2 || strings.HasPrefix(columns[0], "#") {
				continue
			}
			for _, bug := range bugs {
				if slices.Contains(strings.Split(columns[1], ","), bug.id) {
					failures = append(failures, Failure{Path: list, Line: i + 1, Text: "the test is still listed for " + bug.id + ", which this commit fixes"})
				}
			}
		}
	}
	return failures, nil
}

// findProblemLists returns the lists in each configured directory, and those
// below it that stand beside a ProblemList.txt, which every test suite has.
func (c *candidate) findProblemLists(files tree.Tree) ([]string, error) {
	isList, err := c.conf.pattern(problemListNames)
	if err != nil {
		return nil, err
	}
	suites, err := files.Named("ProblemList.txt")
	if err != nil {
		return nil, err
	}
	var dirs []string
	for dir := range strings.SplitSeq(c.conf.value(problemListDirs), "|") {
		dir = path.Clean(dir)
		dirs = append(dirs, dir)
		for _, suite := range suites {
			if dir == "." || strings.HasPrefix(suite, dir+"/") {
				dirs = append(dirs, path.Dir(suite))
			}
		}
	}
	slices.Sort(dirs)
	var lists []string
	for _, dir := range slices.Compact(dirs) {
		paths, err := files.List(dir)
		if err != nil {
			return nil, err
		}
		lists = append(lists, slices.DeleteFunc(paths, func(p string) bool { return !isList.MatchString(path.Base(p)) })...)
	}
	return lists, nil
}
