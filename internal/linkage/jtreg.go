package linkage

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/text"
)

// A jtregTest is a Java file with an @test tag under a TEST.ROOT. It sees the
// classes of its own directory and of those that its @library tags name.
type jtregTest struct {
	root        string            // the directory of TEST.ROOT
	settings    map[string]string // from TEST.ROOT
	bases       []string          // where a library that starts with "/" is looked for
	libraries   []library
	paths       []string // the test's directory, and the libraries that exist
	libraryLine int      // the first @library tag, or else the @test tag
}

// A library is one word of an @library tag.
type library struct {
	line      int
	name, dir string // dir is "" if it does not exist
}

// tag returns the words after a tag, if the line starts with it.
func tag(line, name string) ([]string, bool) {
	if !strings.Contains(line, name) {
		return nil, false
	}
	words := strings.Fields(strings.TrimSuffix(strings.TrimSpace(strings.TrimLeft(line, " \t/*")), "*/"))
	if len(words) == 0 || words[0] != name {
		return nil, false
	}
	return words[1:], true
}

// jtreg returns the test that a file is, or nil.
func (l Linker) jtreg(f File) *jtregTest {
	start := slices.IndexFunc(f.Lines, func(line string) bool { _, ok := tag(line, "@test"); return ok })
	if start < 0 {
		return nil
	}
	for root := range ancestors(path.Dir(f.Path)) {
		if !l.Tree.Exists(path.Join(root, "TEST.ROOT")) {
			continue
		}
		t := &jtregTest{root: root, bases: []string{root}, paths: []string{path.Dir(f.Path)}, libraryLine: start}
		t.settings = parseSettings(l.Tree.Content(path.Join(root, "TEST.ROOT")))
		for base := range strings.FieldsSeq(t.settings["external.lib.roots"]) {
			t.bases = append(t.bases, path.Join(root, base))
		}
		t.readLibraries(l.Tree, f)
		return t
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

func (t *jtregTest) readLibraries(tree Tree, f File) {
	locate := func(from, name string) string {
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
	continues := false
	for i, line := range f.Lines {
		names, ok := tag(line, "@library")
		if continues = ok || continues && !strings.Contains(line, "@") && !strings.Contains(line, "*/"); continues && !ok {
			names = strings.Fields(strings.TrimPrefix(strings.TrimSpace(line), "*"))
		}
		for _, name := range names {
			if len(t.libraries) == 0 {
				t.libraryLine = i
			}
			t.libraries = append(t.libraries, library{i, name, locate(path.Dir(f.Path), name)})
		}
	}
	for dir := range ancestors(path.Dir(f.Path)) {
		for name := range strings.FieldsSeq(parseSettings(tree.Content(path.Join(dir, "TEST.properties")))["lib.dirs"]) {
			locate(dir, name)
		}
	}
}

// isTestCode reports whether a file belongs to some test suite or its libraries.
func (t *jtregTest) isTestCode(file string) bool {
	return strings.HasPrefix(file, t.root+"/") || strings.Contains("/"+file, "/test/")
}

// nameOf returns how an @library tag names a directory, if one can.
func (t *jtregTest) nameOf(dir string) (string, bool) {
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

// checkTags finds what makes jtreg refuse a test.
func (u *unit) checkTags() (problems []Problem) {
	for _, lib := range u.test.libraries {
		if lib.dir == "" && u.Added[lib.line] {
			problems = append(problems, Problem{lib.line, "the target has no test library " + lib.name})
		}
	}
	for i, line := range u.Lines {
		classes, _ := tag(line, "@build")
		for _, class := range classes {
			if u.Added[i] && isCapitalised(class) && !strings.ContainsAny(class, "./*") && u.near(class) == "" && !text.HasWord(strings.Join(u.Lines, ""), "class "+class) {
				problems = append(problems, Problem{i, "the target has no class " + class + u.within()})
			}
		}
	}
	return problems
}

// correctKeys removes the added keys that TEST.ROOT does not list, for which
// jtreg would refuse the test.
func (u *unit) correctKeys(fixes map[int]Fix) {
	known := strings.Fields(u.test.settings["keys"])
	for i, line := range u.Lines {
		keys, _ := tag(line, "@key")
		for _, key := range keys {
			if u.Added[i] && !slices.Contains(known, key) {
				why := fmt.Sprintf("%s does not list the key %s", path.Join(u.test.root, "TEST.ROOT"), key)
				u.replaceWord(Fix{Line: i, Why: why, Look: true}, key, nil, fixes)
			}
		}
	}
}

// replaceWord makes fix replace one word of a tag, and remove the tag's line if
// that leaves it empty.
func (u *unit) replaceWord(fix Fix, word string, with []string, fixes map[int]Fix) {
	line := u.Lines[fix.Line]
	if earlier, ok := fixes[fix.Line]; ok {
		line, fix.Look = earlier.Text, fix.Look || earlier.Look
	}
	for _, after := range []string{" ", "\t", "\r", "\n"} {
		if before, rest, ok := strings.Cut(line, " "+word+after); ok {
			fix.Text = strings.Join(slices.Concat([]string{before}, with), " ") + after + rest
			if left := strings.Trim(fix.Text, " \t\r\n*"); left == "" || left == "@library" || left == "@key" {
				fix.Text = ""
			}
			fixes[fix.Line] = fix
			return
		}
	}
}
