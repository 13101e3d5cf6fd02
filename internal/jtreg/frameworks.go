package jtreg

import (
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
)

// IsUntagged reports whether a file is a test without an @test tag: a class in a
// directory that its suite's TestNG.dirs or JUnit.dirs names.
func IsUntagged(tree lang.Tree, file string) bool {
	if base := path.Base(file); path.Ext(base) != ".java" || base == "module-info.java" || base == "package-info.java" {
		return false
	}
	for dir := range lang.Ancestors(path.Dir(file)) {
		for _, name := range []string{"TEST.properties", "TEST.ROOT"} {
			settings := parseSettings(tree.Content(path.Join(dir, name)))
			for listed := range strings.FieldsSeq(settings["TestNG.dirs"] + " " + settings["JUnit.dirs"]) {
				from := dir
				for up := range lang.Ancestors(dir) { // a leading slash stands for the suite's root
					if listed[0] == '/' && tree.Exists(path.Join(up, "TEST.ROOT")) {
						from = up
						break
					}
				}
				if top := path.Join(from, listed); top == "." || strings.HasPrefix(file, top+"/") {
					return true
				}
			}
		}
	}
	return false
}

// Assembles reports whether a test has classes that are written in an assembler's
// language, and so are in no Java file.
func Assembles(f *lang.File) bool {
	return MayBeTest(f.Text) && slices.ContainsFunc(tagsOf(f), func(t tag) bool {
		return slices.ContainsFunc(t.words, func(w word) bool { return path.Ext(w.text) == ".jasm" || path.Ext(w.text) == ".jcod" })
	})
}
