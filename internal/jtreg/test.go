package jtreg

import (
	"path"
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// A test is a file with an @test tag under a TEST.ROOT. It sees the classes of
// its own directory and of those that its @library tags name.
type test struct {
	root        string            // the directory of TEST.ROOT
	settings    map[string]string // from TEST.ROOT
	keys        []string          // that @key may have
	bases       []string          // where a library that starts with "/" is looked for
	tags        []tag
	libraries   []library
	paths       []string // the test's directory, and the libraries that exist
	libraryLine int      // the first @library tag, or else the @test tag
}

// A tag is one such as @run, which goes on to the next or the comment's end.
type tag struct {
	name  string
	line  int
	words []word
}

type word struct {
	line int
	text string
}

// A library is one word of an @library tag.
type library struct {
	line      int
	name, dir string // dir is "" if it does not exist
}

// tagsOf returns the tags of each comment that has an @test.
func tagsOf(f *lang.File) (tags []tag) {
	inTest, inTag := false, false
	for i, line := range f.Lines {
		if f.HasCode(i) || text.IsBlank(line) && !f.InComment(i) {
			inTest = false
			continue
		}
		body, _, ends := strings.Cut(line, "*/")
		body = strings.TrimPrefix(strings.TrimPrefix(text.Trim(body), "/*"), "//")
		words := strings.Fields(strings.TrimLeft(body, "*#"))
		if len(words) > 0 && words[0][0] == '@' {
			if inTest = inTest || words[0] == "@test"; inTest {
				tags = append(tags, tag{name: words[0], line: i})
			}
			inTag, words = true, words[1:]
		}
		for _, w := range words {
			if inTest && inTag {
				tags[len(tags)-1].words = append(tags[len(tags)-1].words, word{i, w})
			}
		}
		inTest = inTest && !ends
	}
	return tags
}

// MayBeTest is a quick test that is false for most files that are no tests.
func MayBeTest(source string) bool { return strings.Contains(source, "@test") }

// read returns the test that a file is, or nil.
func read(tree lang.Tree, f *lang.File) *test {
	if !MayBeTest(f.Text) {
		return nil
	}
	t := &test{tags: tagsOf(f), paths: []string{path.Dir(f.Path)}}
	for dir := range lang.Ancestors(path.Dir(f.Path)) {
		if t.root = dir; len(t.tags) > 0 && tree.Exists(path.Join(dir, "TEST.ROOT")) {
			t.readSuite(tree, f)
			return t
		}
	}
	return nil
}

func parseSettings(content string) map[string]string {
	settings := map[string]string{}
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", "\\\r\n", " ").Replace(content)) {
		if key, value, ok := strings.Cut(line, "="); ok {
			settings[strings.TrimSpace(key)] = value
		}
	}
	return settings
}

func (t *test) readSuite(tree lang.Tree, f *lang.File) {
	t.settings, t.bases, t.libraryLine = parseSettings(tree.Content(path.Join(t.root, "TEST.ROOT"))), []string{t.root}, t.tags[0].line
	t.keys = strings.Fields(t.settings["keys"])
	for base := range strings.FieldsSeq(t.settings["external.lib.roots"]) {
		t.bases = append(t.bases, path.Join(t.root, base))
	}
	for _, tag := range t.tags {
		for _, name := range tag.words {
			if tag.name != "@library" {
				break
			}
			if len(t.libraries) == 0 {
				t.libraryLine = name.line
			}
			t.libraries = append(t.libraries, library{name.line, name.text, t.locate(tree, path.Dir(f.Path), name.text)})
		}
	}
	for dir := range lang.Ancestors(path.Dir(f.Path)) {
		settings := parseSettings(tree.Content(path.Join(dir, "TEST.properties")))
		t.keys = slices.AppendSeq(t.keys, strings.FieldsSeq(settings["keys"]))
		for name := range strings.FieldsSeq(settings["lib.dirs"]) {
			t.locate(tree, dir, name)
		}
	}
}

// locate adds a library to the test's paths, and returns its directory or "".
func (t *test) locate(tree lang.Tree, from, name string) string {
	bases := []string{from}
	if strings.HasPrefix(name, "/") {
		bases = t.bases
	}
	for _, base := range bases {
		if dir := path.Join(base, name); tree.Exists(dir) {
			t.paths = append(t.paths, dir)
			return dir
		}
	}
	return ""
}

// isTestCode reports whether a file belongs to some test suite or its libraries.
func (t *test) isTestCode(file string) bool {
	return strings.HasPrefix(file, t.root+"/") || strings.Contains("/"+file, "/test/")
}

// nameOf returns how an @library tag names a directory, if one can.
func (t *test) nameOf(dir string) (string, bool) {
	for i, base := range t.bases {
		name, inside := strings.CutPrefix("/"+dir, path.Join("/", base))
		if base == "." {
			name = "/" + dir
		}
		// Another suite's libraries are not for this one.
		if inside && (i == 0 || strings.HasPrefix(name, "/test/")) && strings.Contains(name, "lib") {
			return name, true
		}
	}
	return "", false
}
