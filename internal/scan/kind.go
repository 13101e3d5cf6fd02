package scan

import (
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
)

// A Kind says which part of a project a fix changes.
type Kind string

// The kinds.
const (
	Product Kind = "product"
	Test    Kind = "test"
	Build   Kind = "build"
	Docs    Kind = "docs"
)

// Kinds lists them all, the weightiest first.
var Kinds = []Kind{Product, Test, Build, Docs}

// KindOf returns the weightiest kind among a fix's files.
func KindOf(paths []string, isTest func(string) bool) Kind {
	weightiest := len(Kinds) - 1
	for _, name := range paths {
		weightiest = min(weightiest, slices.Index(Kinds, kindOfFile(name, isTest)))
	}
	return Kinds[weightiest]
}

// The usual names of what builds a project, besides makefiles and manifests.
var (
	buildEndings = strings.Fields(".m4 .ac .cmake .gradle .bazel .bzl .vcxproj")
	buildNames   = strings.Fields("configure cmakelists.txt meson.build build.xml build.properties build.properties.default setup.py setup.cfg pyproject.toml tox.ini dockerfile")
	buildRoots   = strings.Fields("make build scripts hack ci")
)

func kindOfFile(name string, isTest func(string) bool) Kind {
	language, lower := lang.Of(name), strings.ToLower(name)
	root, below, _ := strings.Cut(lower, "/")
	switch {
	case isTest(name):
		return Test
	case root == "make" && strings.HasPrefix(below, "data/"): // from which OpenJDK generates code
		return Product
	case language == lang.Make, lang.IsManifest(name), lang.LockCommand(name) != "", strings.HasPrefix(root, "."),
		slices.Contains(buildEndings, path.Ext(lower)), slices.Contains(buildNames, path.Base(lower)), slices.Contains(buildRoots, root):
		return Build
	case language.Prose && root != "src", language == lang.Markdown, strings.Contains("/"+lower, "/docs/"), root == "doc", root == "documentation":
		return Docs
	}
	return Product
}
