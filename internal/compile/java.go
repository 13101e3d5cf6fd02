package compile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"backport/internal/jtreg"
	"backport/internal/lang"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/internal/verify"
)

// firstModular is the release of Java that brought modules, and javac's --release.
const firstModular = 9

var (
	javacVersion   = text.Pattern(`(?m)^javac (?:1\.)?(\d+)`)
	missingPackage = text.Pattern(`^package ([\w.]+) does not exist`)
	// An error's "symbol" and "location" follow its line of code and a caret.
	javacError = text.Pattern(`(?m)^((?:[A-Za-z]:)?[^:\n]+\.java):(\d+): error: (.*(?:\n.*\n *\^(?:\n +(?:symbol|location|required|found): .*)*)?)`)
)

// A javac is the machine's, for one tree.
type javac struct {
	*session
	program string
	release int
	roots   []string // of the tree's sources, the largest first
	graves  string   // see bury
}

// javaJobs compiles the files of each source root with the whole tree as source path.
func javaJobs(s *session, files []string) (jobs []*job) {
	names := []string{"javac"}
	if home := os.Getenv("JAVA_HOME"); home != "" {
		names = slices.Insert(names, 0, filepath.Join(home, "bin", "javac"))
	}
	c := &javac{session: s, program: s.program(files, names...)}
	if c.program == "" {
		return nil
	}
	output, _, cause := verify.Capture(s.ctx, []string{c.program, "-J-XX:TieredStopAtLevel=1", "-version"}, s.Root, s.Limit, nil)
	version := javacVersion().FindStringSubmatch(output)
	if version == nil {
		s.skip("javac does not tell its version: "+cmp.Or(text.Brief(output), cause), files...)
		return nil
	}
	c.release, _ = strconv.Atoi(version[1]) // the pattern has digits there
	c.findRoots()
	if err := c.bury(files); err != nil {
		s.skip(err.Error(), files...)
		return nil
	}
	roots, groups := groupBy(slices.DeleteFunc(slices.Clone(files), c.refuses), c.rootOf)
	for _, root := range roots {
		jobs = append(jobs, c.job(root, groups[root]))
	}
	return jobs
}

// bury makes a source root with an empty file for each class that the port deletes
// from the JDK. Without that, javac would fall back on its own copy of the class.
func (c *javac) bury(files []string) error {
	for _, name := range files {
		if c.JDK == 0 || c.JDK >= firstModular || c.exists(name) {
			continue
		}
		c.graves = filepath.Join(c.scratch, "deleted")
		grave := filepath.Join(c.graves, strings.TrimPrefix(name, c.rootOf(name)+"/"))
		if err := errors.Join(os.MkdirAll(filepath.Dir(grave), 0o777), os.WriteFile(grave, nil, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// refuses reports whether a file is not for javac alone to judge, and records why.
func (c *javac) refuses(name string) bool {
	source := c.after.File(name).Text
	switch inSuite := c.nearestWith("TEST.ROOT", name) != ""; {
	case !c.exists(name):
		return inSuite
	case inSuite && c.touched[name].After == nil:
		c.skip("each jtreg test would need a run of its own", name)
	case path.Base(name) == "module-info.java":
		c.skip("a module's declaration needs the whole build", name)
	case inSuite && (strings.Contains(source, "@compile") || strings.Contains(source, "@modules") && c.JDK >= firstModular):
		c.skip("only jtreg knows how to compile this test", name)
	case inSuite && !jtreg.MayBeTest(source):
		c.skip("it is part of a jtreg test, and need not compile alone", name)
	default:
		return false
	}
	return true
}

// rootOf returns the directory at which a file's package starts.
func (c *javac) rootOf(name string) string {
	f := c.after.File(name)
	if !c.exists(name) {
		f = c.before.File(name)
	}
	dir := path.Dir(name)
	if root, ok := strings.CutSuffix("/"+dir, "/"+strings.ReplaceAll(f.DeclaredPackage(), ".", "/")); ok {
		return path.Clean("./" + root)
	}
	return dir
}

// findRoots finds the source roots outside tests, from one file of each.
func (c *javac) findRoots() {
	size := map[string]int{}
	for _, name := range slices.Concat(c.Files(), slices.Sorted(maps.Keys(c.touched))) {
		if path.Ext(name) != ".java" || path.Base(name) == "module-info.java" || c.IsTest(name) {
			continue
		}
		root := ""
		for dir := range lang.Ancestors(path.Dir(name)) {
			if size[dir] > 0 && root == "" {
				root = dir
			}
		}
		if root == "" {
			root = c.rootOf(name)
		}
		if root != path.Dir(name) { // a file of the unnamed package is for nobody else
			size[root]++
		}
	}
	for root := range size {
		c.roots = append(c.roots, root)
	}
	slices.SortFunc(c.roots, func(a, b string) int { return cmp.Or(size[b]-size[a], cmp.Compare(a, b)) })
}

// pathFor returns the source path for the files of a root. Where several roots have
// a class, as for each platform, the root's own comes first, and then the nearest and largest.
func (c *javac) pathFor(root string, files []string) []string {
	roots := []string{root}
	for _, name := range files {
		roots = append(roots, jtreg.Classpath(c.after.Tree, c.after.File(name), lang.Classpath{}).Roots...)
	}
	shared := func(other string) int { return strings.Count(other[:text.SharedPrefix(other, root+"/")], "/") }
	roots = append(roots, slices.SortedStableFunc(slices.Values(c.roots), func(a, b string) int { return shared(b) - shared(a) })...)
	seen := map[string]bool{}
	return slices.DeleteFunc(roots, func(root string) bool {
		isRepeated := seen[root]
		seen[root] = true
		return isRepeated
	})
}

func (c *javac) job(root string, files []string) *job {
	roots := c.pathFor(root, files)
	j := &job{compiler: fmt.Sprint("javac ", c.release), files: files, goesOn: true, parse: parseJavac, excuse: c.lacksLibrary}
	if c.JDK >= firstModular && c.JDK != c.release {
		c.skip(fmt.Sprintf("%s has other classes than the tree's release, and may miss errors; set JAVA_HOME to a JDK %d", j.compiler, c.JDK), files...)
	}
	if c.release < firstModular {
		j.enough = func(v version) func(string) bool { return pastClassesOf(v, files) }
	}
	j.command = func(v version) ([]string, string, error) {
		sources := v.existing(files)
		if sources == nil {
			return nil, "", nil
		}
		args := []string{
			"-d", c.scratch, "-proc:none", "-implicit:none", "-Xprefer:source", "-nowarn", "-Xmaxerrs", "100000", "-encoding", "UTF-8", "-XDignore.symbol.file",
			// Check types and flow in spite of errors, and generate nothing. Release 9 renamed the options.
			"-XDshouldStopPolicyIfError=FLOW", "-XDshouldStopPolicyIfNoError=FLOW", "-XDshould-stop.ifError=FLOW", "-XDshould-stop.ifNoError=FLOW",
		}
		if j.enough != nil {
			args = append(args, "-verbose")
		}
		args = slices.Concat(args, c.level(files[0]), c.search(v, roots), sources)
		for i, arg := range args {
			args[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(arg) + `"`
		}
		list := filepath.Join(c.scratch, "javac-arguments")
		command := []string{c.program, "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Xss16m", "-J-Duser.language=en", "@" + list}
		return command, c.scratch, os.WriteFile(list, []byte(strings.Join(args, "\n")), 0o666)
	}
	return j
}

// pastClassesOf returns a test for the line of javac's -verbose output that comes
// after it has checked the classes of some files. javac 8 would go on to check every
// source that they lead to, which in the JDK takes several times as long.
func pastClassesOf(v version, files []string) func(line string) bool {
	waiting := map[string]bool{}
	for _, name := range files {
		f := v.File(name)
		if len(f.Outline().Flaws) > 0 {
			return nil // its classes are not known
		}
		for _, d := range f.Outline().Decls {
			if d.Kind == lang.Type && d.Parent == nil {
				waiting[strings.TrimPrefix(f.DeclaredPackage()+"."+d.Name, ".")] = true
			}
		}
	}
	return func(line string) bool {
		class, isCheck := strings.CutPrefix(text.Trim(line), "[checking ")
		isPast := isCheck && len(waiting) == 0
		delete(waiting, strings.TrimSuffix(class, "]"))
		return isPast
	}
}

// level returns the options that hold a newer javac to the tree's release.
func (c *javac) level(name string) []string {
	release := cmp.Or(c.JDK, lang.JavaRelease(c.after, c.after.File(name)))
	if release == 0 || release >= c.release || c.release < firstModular || c.JDK >= firstModular {
		return nil
	}
	return []string{"--release", strconv.Itoa(max(release, firstModular-1))} // no javac since 20 takes less
}

// search returns the options that make javac find the tree's sources.
func (c *javac) search(v version, roots []string) (options []string) {
	join := func(roots []string) string {
		dirs := v.existing(roots)
		if !v.isBefore && c.graves != "" {
			dirs = append(dirs, c.graves)
		}
		return strings.Join(dirs, string(filepath.ListSeparator))
	}
	if c.JDK < firstModular || c.release < firstModular {
		return []string{"-sourcepath", join(roots)}
	}
	moduleOf := func(root string) string {
		if parts := strings.Split(root, "/"); len(parts) == 4 && parts[0] == "src" && parts[3] == "classes" {
			return parts[1]
		}
		return ""
	}
	modules, groups := groupBy(roots, moduleOf)
	for _, module := range modules {
		options = append(options, "--patch-module", module+"="+join(groups[module]))
	}
	if moduleOf(roots[0]) == "" { // a test or a tool
		options = append(options, "-sourcepath", join(slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return moduleOf(root) != "" })))
	}
	return options
}

func parseJavac(output string) []Error {
	found := parseWith(javacError)(codeAndCaret().ReplaceAllString(strings.ReplaceAll(output, "\r\n", "\n"), "\n\n^"))
	for i := range found {
		found[i].Message = strings.NewReplacer(" ^ ", "; ", " ^", "", " location:", "; location:", " found:", "; found:").Replace(found[i].Message)
	}
	// Where it reads java.lang from source, javac 8 may use this annotation before it has read all of it.
	return slices.DeleteFunc(found, func(e Error) bool {
		return strings.HasSuffix(e.Message, "method value(); location: @interface SuppressWarnings")
	})
}

var codeAndCaret = text.Pattern(`\n.*\n[ \t]*\^`)

// lacksLibrary tells of an error for a package that the tree used before without
// holding it, and that therefore comes from a library.
func (c *javac) lacksLibrary(e Error) string {
	match := missingPackage().FindStringSubmatch(e.Message)
	if match == nil || !strings.Contains(match[1], ".") {
		return ""
	}
	name, dir := match[1], strings.ReplaceAll(match[1], ".", "/")
	if slices.ContainsFunc(c.Files(), func(file string) bool { return strings.Contains("/"+file, "/"+dir+"/") }) ||
		slices.ContainsFunc(c.Changes, func(change tree.Change) bool { return strings.Contains("/"+change.Path, "/"+dir+"/") }) {
		return ""
	}
	const witnesses = 50 // files that are read, of those that have the last word of the name
	users := lang.Nearest(c.before.Mentioning(lang.Java, path.Base(dir)), e.Path)
	if !slices.ContainsFunc(users[:min(len(users), witnesses)], func(user string) bool { return strings.Contains(c.before.Content(user), " "+name+".") }) {
		return ""
	}
	return "it needs the package " + name + ", from a library or from generated code; put that on CLASSPATH"
}
