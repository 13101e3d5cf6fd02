package port_test

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"backport/internal/port"
	"backport/internal/report"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

var update = flag.Bool("update", false, "rewrite the expected trees and reports in testdata/hunks")

// TestHunks runs each case of testdata/hunks; its README describes them.
func TestHunks(t *testing.T) {
	names, err := filepath.Glob("../../testdata/hunks/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive := must(txtar.ParseFile(name))
			request := requestOf(archive)
			plan := must(port.Port(request))
			got := withOutcome(archive, request, plan)
			if *update {
				if err := os.WriteFile(name, got, 0o644); err != nil {
					t.Fatal(err)
				}
			} else if want := txtar.Format(archive); !bytes.Equal(got, want) {
				diff := patch.Diff(&patch.Version{Path: name, Data: string(want)}, &patch.Version{Path: name, Data: string(got)})
				t.Errorf("the outcome differs:\n%v", diff.Hunks)
			}

			request.Tree = tree.Overlay(request.Tree, plan.Changes)
			again := must(port.Port(request))
			if len(again.Changes) > 0 || plan.Status() == port.Clean && again.Status() != port.Clean {
				t.Errorf("a second port is not a no-op:\n%s", printed(request, again))
			}
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func requestOf(archive *txtar.Archive) port.Request {
	options := map[string]string{}
	for line := range strings.Lines(string(archive.Comment)) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), " "); strings.HasPrefix(name, "--") {
			options[name] = value + " "
		}
	}
	target, upstream := tree.Map{}, map[string]string{}
	request := port.Request{Tree: target, Markers: options["--markers"] != "", RejectFiles: options["--reject"] != ""}
	request.From, _ = strconv.Atoi(strings.TrimSpace(options["--from"]))
	var sources []rules.Source
	for _, file := range archive.Files {
		switch section, name, _ := strings.Cut(file.Name, "/"); section {
		case "before":
			target[name] = tree.File{Data: string(file.Data), Mode: patch.Regular}
		case "upstream":
			upstream[name] = string(file.Data)
		case "fix.diff":
			request.Patches = must(patch.Read(file.Name, file.Data))
		case "rules.toml":
			sources = append(sources, rules.Source{Name: file.Name, Data: file.Data})
		}
	}
	for _, file := range request.Patches[0].Files {
		if old, ok := upstream[file.OldPath]; ok {
			file.Whole = &patch.Whole{Old: old, New: must(file.Apply(old))}
		}
	}
	request.Rules = must(rules.Load(strings.TrimSpace(options["--target"]), sources...))
	return request
}

// withOutcome returns the case with the plan's changes and report as its
// expected ones.
func withOutcome(archive *txtar.Archive, request port.Request, plan *port.Plan) []byte {
	outcome := map[string]string{"report": printed(request, plan)}
	for _, change := range plan.Changes {
		if change.After == nil {
			outcome["deleted"] += change.Path + "\n"
		} else {
			outcome["after/"+change.Path] = change.After.Data
		}
	}
	files := slices.DeleteFunc(slices.Clone(archive.Files), func(file txtar.File) bool {
		return file.Name == "report" || file.Name == "deleted" || strings.HasPrefix(file.Name, "after/")
	})
	for _, name := range slices.Sorted(maps.Keys(outcome)) {
		files = append(files, txtar.File{Name: name, Data: []byte(outcome[name])})
	}
	return txtar.Format(&txtar.Archive{Comment: archive.Comment, Files: files})
}

func printed(request port.Request, plan *port.Plan) string {
	var out strings.Builder
	terminal := report.NewTerminal(&out)
	terminal.Port(report.Port{Plan: plan, Patches: request.Patches, Written: true})
	_ = terminal.Flush() // a strings.Builder cannot fail
	return out.String()
}
