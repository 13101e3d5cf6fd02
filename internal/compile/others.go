package compile

import (
	_ "embed"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

//go:embed names.py
var pythonChecker string

// pythonJobs has Python compile the files and look up their names. It imports none of them.
func pythonJobs(s *session, files []string) []*job {
	program := s.program(files, "python3", "python")
	if program == "" {
		return nil
	}
	return []*job{{compiler: "python", files: files, goesOn: true, command: func(v version) ([]string, string, error) {
		if sources := v.existing(files); sources != nil {
			return append([]string{program, "-I", "-c", pythonChecker}, sources...), v.root, nil
		}
		return nil, "", nil
	}}}
}

var typeScriptError = text.Pattern(`(?m)^([^\s(][^(\n]*)\((\d+),\d+\): error (.*)$`)

// typeScriptJobs has tsc check each project that has one of the files, and so all their users.
func typeScriptJobs(s *session, files []string) (jobs []*job) {
	projects, groups := groupBy(files, func(name string) string {
		project := s.nearestWith("tsconfig.json", name)
		if project == "" {
			s.skip("no tsconfig.json is above it", name)
		}
		return project
	})
	for _, project := range projects {
		names := []string{"tsc"}
		const installed = "node_modules/.bin/tsc"
		if own := path.Join(s.nearestWith(installed, groups[project][0]), installed); s.touched[own].After == nil && !s.IsTracked(own) {
			names = slices.Insert(names, 0, filepath.Join(s.Root, own))
		}
		program := s.program(groups[project], names...)
		if program == "" {
			continue
		}
		jobs = append(jobs, &job{
			compiler: "tsc", files: groups[project], parse: parseWith(typeScriptError),
			seen: func(output string) []string { return text.ChompAll(text.Lines(output)) },
			command: func(v version) ([]string, string, error) {
				args := []string{program, "--project", ".", "--noEmit", "--pretty", "false", "--listFiles"}
				if v.isBefore {
					args = append(args, "--preserveSymlinks") // or imports would lead out of the mirror
				}
				return args, v.file(project), nil
			},
		})
	}
	return jobs
}

// A cargoMessage is a line of cargo's JSON output.
type cargoMessage struct {
	Filenames []string // of an artifact
	Message   struct {
		Level, Message string
		Spans          []struct {
			File      string `json:"file_name"`
			Line      int    `json:"line_start"`
			IsPrimary bool   `json:"is_primary"`
		}
	}
}

func cargoMessages(output string) (messages []cargoMessage) {
	for line := range strings.Lines(output) {
		var m cargoMessage
		if json.Unmarshal([]byte(line), &m) == nil {
			messages = append(messages, m)
		}
	}
	return messages
}

// rustJobs has cargo check each workspace that has one of the files, and so all their users.
func rustJobs(s *session, files []string) (jobs []*job) {
	program := s.program(files, "cargo")
	if program == "" {
		return nil
	}
	workspaces, groups := groupBy(files, func(name string) string {
		crate := s.nearestWith("Cargo.toml", name)
		if crate == "" {
			s.skip("no Cargo.toml is above it", name)
			return ""
		}
		for dir := range lang.Ancestors(crate) {
			if strings.Contains(s.after.Content(path.Join(dir, "Cargo.toml")), "[workspace") {
				return dir
			}
		}
		return crate
	})
	for _, workspace := range workspaces {
		jobs = append(jobs, &job{
			compiler: "cargo check", files: groups[workspace], parse: parseCargo, seen: cargoSources,
			command: func(v version) ([]string, string, error) {
				args := []string{program, "check", "--workspace", "--all-targets", "--quiet", "--message-format", "json"}
				if v.isBefore && os.Getenv("CARGO_TARGET_DIR") == "" { // where the dependencies are checked already
					args = append(args, "--target-dir", filepath.Join(s.Root, workspace, "target"))
				}
				return args, v.file(workspace), nil
			},
		})
	}
	return jobs
}

func parseCargo(output string) (errors []Error) {
	for _, m := range cargoMessages(output) {
		for _, span := range m.Message.Spans {
			if m.Message.Level == "error" && span.IsPrimary {
				errors = append(errors, Error{Path: span.File, Line: span.Line, Message: m.Message.Message})
				break
			}
		}
	}
	return errors
}

// cargoSources returns the sources of what cargo checked. Beside each libNAME.rmeta,
// rustc writes them to NAME.d.
func cargoSources(output string) (sources []string) {
	for _, m := range cargoMessages(output) {
		for _, artifact := range m.Filenames {
			if stem, ok := strings.CutSuffix(filepath.Base(artifact), ".rmeta"); ok {
				rule, _ := os.ReadFile(filepath.Join(filepath.Dir(artifact), strings.TrimPrefix(stem, "lib")+".d")) // without it, nothing is vouched for
				sources = append(sources, splitCommand(string(rule))...)
			}
		}
	}
	return sources
}
