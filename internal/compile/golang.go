package compile

import (
	"encoding/json"
	"errors"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"backport/internal/text"
)

var goError = text.Pattern(`(?m)^(?:vet: |\t)?((?:[A-Za-z]:)?[^:\n\t]+\.(?:go|mod)):(\d+):(?:\d+:)? (.*)$`)

// goJobs has go vet check the types of each package with its tests, module by module.
func goJobs(s *session, files []string) (jobs []*job) {
	program := s.program(files, "go")
	if program == "" {
		return nil
	}
	modules, groups := groupBy(files, func(name string) string {
		module := s.nearestWith("go.mod", name)
		isBuilt, err := build.Default.MatchFile(filepath.Join(s.Root, path.Dir(name)), path.Base(name))
		switch {
		case module == "":
			s.skip("it is in no Go module", name)
		case slices.Contains(strings.Split(name, "/"), "testdata"):
			s.skip("Go builds nothing under testdata", name)
		case !isBuilt && err == nil && path.Ext(name) == ".go":
			s.skip("its build constraints leave it out on this machine", name)
		default:
			return module
		}
		return ""
	})
	for _, module := range modules {
		j := &job{compiler: "go vet", files: groups[module], parse: parseWith(goError), overlays: true}
		j.command = func(v version) ([]string, string, error) {
			packages := goPackages(v, module, j.files)
			if packages == nil {
				return nil, "", nil
			}
			args := []string{program, "vet", "-asmdecl"} // to name one analyzer turns off the others, which find no errors of the build
			if !v.isBefore {
				return append(args, packages...), v.file(module), nil
			}
			overlay, err := s.goOverlay()
			return slices.Concat(args, []string{"-overlay", overlay}, packages), v.file(module), err
		}
		jobs = append(jobs, j)
	}
	return jobs
}

// goPackages returns the packages of some files that a version of a module has.
func goPackages(v version, module string, files []string) (packages []string) {
	for _, name := range files {
		if path.Base(name) == "go.mod" {
			return []string{"./..."}
		}
		if slices.ContainsFunc(v.List(path.Dir(name)), func(other string) bool { return path.Ext(other) == ".go" }) {
			inside, _ := filepath.Rel(module, path.Dir(name)) // it is under the module
			packages = append(packages, "./"+filepath.ToSlash(inside))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(packages)))
}

// goOverlay writes what makes the go command see the tree as it was, and returns its name.
func (s *session) goOverlay() (string, error) {
	replace := map[string]string{}
	for name, change := range s.touched {
		if replace[filepath.Join(s.Root, name)] = ""; change.Before != nil {
			replace[filepath.Join(s.Root, name)] = filepath.Join(s.overlayDir(), name)
		}
	}
	name := filepath.Join(s.scratch, "overlay.json")
	data, err := json.Marshal(map[string]any{"Replace": replace})
	return name, errors.Join(err, s.writeOldFiles(s.overlayDir()), os.WriteFile(name, data, 0o666))
}
