// Package compile gives the files that a port touched, and their direct users, to
// the machine's own compilers. It reports only the errors that the port brought:
// where there are any, it compiles the tree as it was before too.
//
// Each compiler is one file here, which turns files into jobs.
package compile

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/internal/tree"
)

// A Request names a port that is written to disk.
type Request struct {
	Root          string
	Before, After tree.Tree
	Changes       []tree.Change
	Hunks         []Hunk
	Files         func() []string // lists the tree; in git, what is tracked
	IsTracked     func(path string) bool
	IsTest        func(path string) bool
	JDK           int           // the release of OpenJDK that the tree is, or 0
	Limit         time.Duration // for each run of a compiler
	Progress      io.Writer     // takes a line before each run
}

// A Report says what the compilers made of a port.
type Report struct {
	Errors    []Error     `json:"errors"`
	Checked   []string    `json:"checked"`   // the touched files that a compiler went through
	Unchecked []Unchecked `json:"unchecked"` // the others
	Users     []string    `json:"users"`     // the other files that were compiled
	// UsersLeft counts the users beyond the limit, or that could not be compiled.
	UsersLeft int      `json:"users_left"`
	Compilers []string `json:"compilers"`
}

// An Error is one that a compiler reports.
type Error struct {
	Path    string `json:"path"` // from the tree's root; empty if the compiler names no file
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	Source  string `json:"source,omitempty"` // the line's text
	Hunk    *Hunk  `json:"hunk,omitempty"`   // the likeliest cause
}

// An Unchecked is a touched file of which no compiler vouches for all.
type Unchecked struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Matters says that it is for one of the known compilers, and no test.
	Matters bool `json:"matters"`
}

// A compiler turns some touched files of its language, and their users, into jobs.
// It calls session.skip for those that it cannot take.
type compiler func(s *session, files []string) []*job

// IsSource reports whether a file is for one of the known compilers.
func IsSource(name string) bool { return compilerFor(name) != nil }

func compilerFor(name string) compiler {
	switch language := lang.Of(name); {
	case path.Ext(name) == ".in" || path.Ext(name) == ".template":
		return nil
	case language == lang.Java:
		return javaJobs
	case language == lang.C:
		return cJobs
	case language == lang.Go || path.Base(name) == "go.mod":
		return goJobs
	case language == lang.Python:
		return pythonJobs
	case language == lang.Rust:
		return rustJobs
	case path.Ext(name) == ".ts" || path.Ext(name) == ".tsx":
		return typeScriptJobs
	}
	return nil
}

// A session is one check of a port.
type session struct {
	Request
	ctx           context.Context
	before, after *lang.Program
	touched       map[string]tree.Change
	scratch       string // a directory that is removed at the end
	mirror        string // see rootBefore
	report        *Report
	checked       map[string]bool
	reasons       map[string]string // why a file is not checked; it outweighs checked
}

// Check compiles the port. An error means that it could not even try, or was interrupted.
func Check(ctx context.Context, request Request) (*Report, error) {
	library := &lang.Library{}
	s := &session{
		Request: request, ctx: ctx, touched: map[string]tree.Change{}, checked: map[string]bool{}, reasons: map[string]string{},
		before: &lang.Program{Tree: tree.Lenient{Tree: request.Before}, Library: library},
		after:  &lang.Program{Tree: tree.Lenient{Tree: request.After}, Library: library},
		report: &Report{Errors: []Error{}, Checked: []string{}, Unchecked: []Unchecked{}, Users: []string{}, Compilers: []string{}},
	}
	var err error
	if s.scratch, err = os.MkdirTemp("", "backport-quick-"); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(s.scratch) }()
	byLanguage := map[string][]string{}
	for _, change := range request.Changes {
		if s.touched[change.Path] = change; IsSource(change.Path) {
			language := languageOf(change.Path)
			byLanguage[language] = append(byLanguage[language], change.Path)
		}
	}
	var users []string
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		touched := byLanguage[language]
		own := s.usersOf(touched)
		users = append(users, own...)
		for _, j := range compilerFor(touched[0])(s, slices.Concat(touched, own)) {
			if err := s.do(j); err != nil {
				return nil, err
			}
		}
	}
	s.sumUp(users)
	return s.report, nil
}

func languageOf(name string) string {
	if path.Base(name) == "go.mod" {
		return lang.Go.Name
	}
	return lang.Of(name).Name
}

// skip records why some files are not checked. The first reason for a file holds.
func (s *session) skip(reason string, files ...string) {
	for _, name := range files {
		s.reasons[name] = cmp.Or(s.reasons[name], reason)
	}
}

// exists reports whether a file is there after the port.
func (s *session) exists(name string) bool {
	change, touched := s.touched[name]
	return !touched || change.After != nil
}

func (s *session) sumUp(users []string) {
	r := s.report
	for _, name := range users {
		if s.checked[name] && s.reasons[name] == "" {
			r.Users = append(r.Users, name)
		} else {
			r.UsersLeft++
		}
	}
	for _, change := range s.Changes {
		name, isSource := change.Path, IsSource(change.Path)
		hasErrors := slices.ContainsFunc(r.Errors, func(e Error) bool { return e.Path == name })
		switch reason := s.reasons[name]; {
		case hasErrors, reason == "" && (s.checked[name] || isSource && change.After == nil):
			r.Checked = append(r.Checked, name)
		case !isSource:
			r.Unchecked = append(r.Unchecked, Unchecked{name, "no compiler is known for it", false})
		default:
			r.Unchecked = append(r.Unchecked, Unchecked{name, cmp.Or(reason, "nothing that was compiled takes it in"), !s.IsTest(name)})
		}
	}
	for i := range r.Errors {
		r.Errors[i].Hunk = s.blame(r.Errors[i])
	}
	slices.SortStableFunc(r.Errors, func(a, b Error) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
}

// IsComplete reports whether every file that matters was checked.
func (r *Report) IsComplete() bool {
	return !slices.ContainsFunc(r.Unchecked, func(u Unchecked) bool { return u.Matters })
}

// Summary says how much was compiled, as "2 of 3 touched files and 5 users".
func (r *Report) Summary() string {
	words := text.Count(len(r.Checked)+len(r.Unchecked), "touched file")
	if len(r.Unchecked) > 0 {
		words = fmt.Sprintf("%d of %s", len(r.Checked), words)
	}
	if len(r.Users) > 0 {
		words += " and " + text.Count(len(r.Users), "user")
	}
	return words
}

// nearestWith returns the innermost directory above a file that has an entry, or "".
func (s *session) nearestWith(entry, file string) string {
	for dir := range lang.Ancestors(path.Dir(file)) {
		if s.after.Exists(path.Join(dir, entry)) {
			return dir
		}
	}
	return ""
}

// groupBy groups files by a key, in the order of the keys. It leaves out those whose key is "".
func groupBy(files []string, key func(string) string) (keys []string, groups map[string][]string) {
	groups = map[string][]string{}
	for _, name := range files {
		if k := key(name); k != "" {
			groups[k] = append(groups[k], name)
		}
	}
	return slices.Sorted(maps.Keys(groups)), groups
}
