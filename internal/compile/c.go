package compile

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// A unit is an entry of a compilation database, as Clang's documentation defines it.
type unit struct {
	Directory, File, Command string
	Arguments                []string
}

// includersTried is how many of the files that name a header are compiled for its sake.
const includersTried = 3

// cJobs compiles each source file with its command in compile_commands.json, or
// with a neighbour's. A header is checked through the files that include it.
func cJobs(s *session, files []string) (jobs []*job) {
	units, err := s.readUnits()
	if err != nil {
		s.skip(err.Error(), files...)
		return nil
	}
	known := slices.Sorted(maps.Keys(units))
	var sources []string
	for _, name := range files {
		if _, touched := s.touched[name]; lang.C.IsHeader(name) && touched {
			sources = append(sources, s.includers(name, known)...)
		} else if !lang.C.IsHeader(name) && s.exists(name) {
			sources = append(sources, name)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(sources))) {
		u, ok := units[name]
		if change, touched := s.touched[name]; !ok && touched && change.Before == nil {
			if i := slices.IndexFunc(known, func(other string) bool { return path.Dir(other) == path.Dir(name) && path.Ext(other) == path.Ext(name) }); i >= 0 {
				u, ok = units[known[i]], true
			}
		}
		if ok {
			jobs = append(jobs, s.cJob(name, u))
		} else {
			s.skip("compile_commands.json has no command for it", name)
		}
	}
	return jobs
}

// includers returns the nearest of some sources that name a header, or else just the nearest.
func (s *session) includers(header string, sources []string) (found []string) {
	sources = lang.Nearest(sources, header)
	for _, name := range sources {
		if text.HasWord(s.after.Content(name), path.Base(header)) {
			if found = append(found, name); len(found) == includersTried {
				break
			}
		}
	}
	if found == nil {
		return sources[:min(len(sources), includersTried)]
	}
	return found
}

// readUnits reads the database that the user's own build made, by paths in the tree.
func (s *session) readUnits() (map[string]unit, error) {
	const name = "compile_commands.json"
	for _, pattern := range []string{name, "*build*/" + name, "build/*/" + name, "out/*/" + name} {
		found, _ := fs.Glob(os.DirFS(s.Root), pattern) // the pattern is well formed
		if found == nil {
			continue
		}
		if _, touched := s.touched[found[0]]; touched || s.IsTracked(found[0]) {
			return nil, fmt.Errorf("%s came with a patch or the branch, so its commands are not run", found[0])
		}
		var list []unit
		data, err := os.ReadFile(filepath.Join(s.Root, found[0]))
		if err == nil {
			err = json.Unmarshal(data, &list)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", found[0], err)
		}
		units := map[string]unit{}
		for _, u := range slices.Backward(list) {
			units[s.pathOf(u.File, u.Directory, s.Root)] = u
		}
		return units, nil
	}
	return nil, fmt.Errorf("there is no %s at the root or in a build directory; have your build write one", name)
}

func (s *session) cJob(name string, u unit) *job {
	args := u.Arguments
	if args == nil {
		args = splitCommand(u.Command)
	}
	dependencies := filepath.Join(s.scratch, "dependencies")
	j := &job{compiler: "compile_commands.json", files: []string{name}}
	j.seen = func(string) []string {
		rule, _ := os.ReadFile(dependencies) // a compiler that stops early writes none
		_ = os.Remove(dependencies)
		return append(splitCommand(strings.ReplaceAll(string(rule), "\\\n", " ")), filepath.Join(s.Root, name))
	}
	j.command = func(v version) ([]string, string, error) {
		if len(args) == 0 || !v.Exists(name) {
			return nil, "", nil
		}
		moved := func(arg string) string { return strings.ReplaceAll(arg, s.Root, v.root) }
		command := []string{args[0]}
		for i := 1; i < len(args); i++ {
			switch arg := args[i]; {
			case slices.Contains([]string{"-o", "-MF", "-MT", "-MQ", "-MJ"}, arg):
				i++
			case arg == "-c", strings.HasPrefix(arg, "-M"), strings.HasPrefix(arg, "-Wp,-M"), strings.HasPrefix(arg, "-o"), strings.HasPrefix(arg, "-save-temps"):
			case s.pathOf(arg, u.Directory, s.Root) == s.pathOf(u.File, u.Directory, s.Root):
			case strings.HasPrefix(arg, "-I"): // which may be relative to a build directory outside the tree
				dir := strings.TrimPrefix(arg, "-I")
				if dir == "" && i+1 < len(args) {
					i, dir = i+1, args[i+1]
				}
				if !filepath.IsAbs(dir) {
					dir = filepath.Join(u.Directory, dir)
				}
				command = append(command, "-I"+moved(dir))
			default:
				command = append(command, moved(arg))
			}
		}
		if path.Ext(name) == ".c" { // or only the linker would miss a function
			command = append(command, "-Werror=implicit-function-declaration")
		}
		return append(command, "-fsyntax-only", "-fdiagnostics-color=never", "-MD", "-MF", dependencies, v.file(name)), u.Directory, nil
	}
	return j
}

// splitCommand splits a command into words, by quotes and backslashes as a shell does.
func splitCommand(command string) (words []string) {
	var word []byte
	var quote byte
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(command) && (quote == 0 && filepath.Separator == '/' || strings.IndexByte(`"\`, command[i+1]) >= 0):
			i++
			word = append(word, command[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || !text.IsSpace(c):
			word = append(word, c)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words
}
