package compile

import (
	"cmp"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/internal/verify"
)

// A job is one run of a compiler, which can be repeated on the tree as it was.
type job struct {
	compiler string   // for the report
	files    []string // that it is to check
	// command returns the arguments and the directory for a version of the tree. It
	// returns no arguments if that has nothing to compile.
	command func(v version) (args []string, dir string, err error)
	// parse, if set, reads output that is not in the form "file:line: message".
	parse func(output string) []Error
	// seen, if set, returns the files that the last run took in. By default those are files.
	seen func(output string) []string
	// enough, if set, returns a test for the line of output after which nothing more is needed.
	enough func(v version) func(line string) bool
	// excuse, if set, tells why an error is the machine's and not the port's, or returns "".
	excuse func(Error) string
	// goesOn says that an error in one file hides none in another.
	goesOn bool
	// overlays says that command shows the compiler the old files itself, and needs no mirror.
	overlays bool
}

// A version is the tree before or after the port.
type version struct {
	*lang.Program
	root     string
	isBefore bool
}

// file returns the name on disk of a path in the tree.
func (v version) file(name string) string { return filepath.Join(v.root, filepath.FromSlash(name)) }

// existing returns the names on disk of those files that the version has.
func (v version) existing(files []string) (names []string) {
	for _, name := range files {
		if v.Exists(name) {
			names = append(names, v.file(name))
		}
	}
	return names
}

// An attempt is how a job ended on one version.
type attempt struct {
	outcome verify.Outcome
	cause   string
	errors  []Error
	seen    []string
}

// do runs a job, and enters its new errors and what it checked.
func (s *session) do(j *job) error {
	now, err := s.attempt(j, version{s.after, s.Root, false})
	if err != nil || now.outcome == verify.Skipped {
		return err
	}
	if now.outcome != verify.Passed && now.outcome != verify.Failed {
		s.skip(fmt.Sprintf("%s did not finish: %s", j.compiler, now.cause), j.files...)
		return nil
	}
	if !slices.Contains(s.report.Compilers, j.compiler) {
		s.report.Compilers = append(s.report.Compilers, j.compiler)
	}
	for _, name := range now.seen {
		s.checked[name] = true
	}
	if len(now.errors) == 0 {
		return nil
	}
	earlier := version{s.before, s.Root, true}
	if !j.overlays {
		if earlier.root, err = s.rootBefore(); err != nil {
			return err
		}
	}
	then, err := s.attempt(j, earlier)
	if err != nil {
		return err
	}
	if then.outcome == verify.Hung || then.outcome == verify.NotStarted {
		s.skip(fmt.Sprintf("%s found errors, but did not finish on the tree as it was: %s", j.compiler, then.cause), j.files...)
		return nil
	}
	s.weigh(j, now, then.errors)
	return nil
}

// weigh tells the errors that the port brought from those that were there. An old
// one may hide a new one, so it leaves files unchecked.
func (s *session) weigh(j *job, now attempt, old []Error) {
	identity := func(e Error) string { return path.Base(e.Path) + "\x00" + e.Message }
	wasThere := map[string]bool{}
	for _, e := range old {
		wasThere[identity(e)] = true
	}
	excused := map[string]bool{}
	for _, e := range now.errors {
		if j.excuse != nil && j.excuse(e) != "" {
			excused[e.Path] = true
			s.skip(j.excuse(e), e.Path)
		}
	}
	for _, e := range now.errors {
		hidden := slices.Concat(j.files, now.seen)
		if j.goesOn && e.Path != "" {
			hidden = []string{e.Path}
		}
		switch {
		case excused[e.Path]:
		case wasThere[identity(e)] && e.Path == "":
			s.skip(fmt.Sprintf("%s fails without the port too: %s", j.compiler, e.Message), hidden...)
		case wasThere[identity(e)]:
			s.skip(fmt.Sprintf("%s fails without the port too, at %s:%d: %s", j.compiler, path.Base(e.Path), e.Line, e.Message), hidden...)
		default:
			if !slices.Contains(s.report.Errors, e) {
				s.report.Errors = append(s.report.Errors, e)
			}
			if !j.goesOn {
				s.skip(j.compiler+" stopped at an error in another file", hidden...)
			}
		}
	}
}

func (s *session) attempt(j *job, v version) (a attempt, err error) {
	args, dir, err := j.command(v)
	if err != nil || args == nil {
		return attempt{outcome: verify.Skipped}, err
	}
	when := map[bool]string{true: ", as the tree was before"}[v.isBefore]
	fmt.Fprintf(s.Progress, "==> %s: %s%s\n", j.compiler, text.FirstFew(baseNames(j.files), 3), when)
	var output string
	var isEnough func(string) bool
	if j.enough != nil {
		isEnough = j.enough(v)
	}
	if output, a.outcome, a.cause = verify.Capture(s.ctx, args, dir, s.Limit, isEnough); a.outcome == verify.Interrupted {
		return a, s.ctx.Err()
	}
	inTree := func(name string) string { return s.pathOf(name, dir, v.root) }
	if a.seen = j.files; j.seen != nil {
		a.seen = j.seen(output)
		for i, name := range a.seen {
			a.seen[i] = inTree(name)
		}
	}
	if j.parse == nil {
		j.parse = parseWith(located)
	}
	if a.outcome == verify.Failed || a.outcome == verify.Passed && j.enough != nil {
		a.errors = j.parse(output)
	}
	if len(a.errors) == 0 && a.outcome == verify.Failed {
		lines := text.Lines(strings.TrimSpace(output))
		a.errors = []Error{{Message: cmp.Or(text.Brief(lines[:min(len(lines), 3)]...), a.cause)}}
	}
	for i := range a.errors {
		e := &a.errors[i]
		if e.Message = strings.NewReplacer(s.overlayDir()+string(filepath.Separator), "", v.root+string(filepath.Separator), "").Replace(e.Message); e.Path == "" {
			continue
		}
		e.Path = inTree(e.Path)
		if lines := v.File(e.Path).Lines; 0 < e.Line && e.Line <= len(lines) {
			e.Source = text.Trim(lines[e.Line-1])
		}
	}
	if j.goesOn { // the files that it read along the way are not this job's
		a.errors = slices.DeleteFunc(a.errors, func(e Error) bool { return e.Path != "" && !slices.Contains(j.files, e.Path) })
	}
	return a, nil
}

func baseNames(files []string) (names []string) {
	for _, name := range files {
		names = append(names, path.Base(name))
	}
	return names
}

// pathOf returns the path in the tree for a name that a compiler gives in dir. One
// outside the tree stays as it is.
func (s *session) pathOf(name, dir, root string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	for _, top := range []string{s.overlayDir(), root, s.Root} {
		if inside, err := filepath.Rel(top, name); err == nil && filepath.IsLocal(inside) {
			return filepath.ToSlash(inside)
		}
	}
	return name
}

// located matches an error as most compilers write it.
var located = text.Pattern(`(?m)^((?:[A-Za-z]:)?[^:\n]+):(\d+):(?:\d+:)? (?:fatal )?error: (.*)$`)

// parseWith returns a reader of the errors that a pattern matches as file, line and message.
func parseWith(pattern func() *regexp.Regexp) func(string) []Error {
	return func(output string) (errors []Error) {
		for _, match := range pattern().FindAllStringSubmatch(strings.ReplaceAll(output, "\r\n", "\n"), -1) {
			line, _ := strconv.Atoi(match[2]) // the pattern has digits there
			errors = append(errors, Error{Path: match[1], Line: line, Message: text.Brief(match[3])})
		}
		return errors
	}
}

// program returns the first of some programs that the machine has. If it has none,
// the files are left unchecked, and the result is "".
func (s *session) program(files []string, names ...string) string {
	for _, name := range names {
		if found, err := exec.LookPath(name); err == nil {
			return found
		}
	}
	s.skip(names[len(names)-1]+" is not on PATH", files...)
	return ""
}
