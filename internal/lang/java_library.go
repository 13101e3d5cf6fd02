package lang

import (
	_ "embed"
	"path"
	"slices"
	"strconv"
	"strings"

	"backport/internal/text"
)

// javaReleases has a line for each class of java.lang, and for each that came
// or grew after Java 8: its name, its release, and "member:release" or
// "member/arguments:release" for what it gained. internal/tools/releases makes it.
//
//go:embed releases/java.txt
var javaReleases string

// javaLibraryEntry returns the words after a class's name in javaReleases.
func javaLibraryEntry(class string) []string {
	_, rest, _ := strings.Cut(javaReleases, "\n"+class+" ")
	line, _, _ := strings.Cut(rest, "\n")
	return strings.Fields(line)
}

// javaLibraryClass stands for a class of Java's own library, in a tree that
// lacks its source.
func javaLibraryClass(p *Program, f *File, class string) Binding {
	entry, release := javaLibraryEntry(class), JavaRelease(p, f)
	switch {
	case len(entry) == 0 && PackageOf(class) == "java.lang":
		return Binding{}
	case len(entry) == 0:
		return outside
	}
	if since, _ := strconv.Atoi(entry[0]); release > 0 && since > release && !isUsedBefore(p, f, class) {
		return Binding{Since: "Java " + entry[0]}
	}
	if since, _ := strconv.Atoi(entry[0]); since > release {
		release = 0 // nothing is known of its members then
	}
	return found(&Decl{Name: lastName(class), Kind: Package, Type: class, At: release})
}

// isUsedBefore reports whether the tree's own files use a class, which shows that
// some are built for a later release than the rest.
func isUsedBefore(p *Program, f *File, class string) bool {
	return slices.ContainsFunc(p.Mentioning(f.Profile, lastName(class)), func(file string) bool {
		return (p.Changed == nil || !p.Changed(file)) && strings.Contains(p.File(file).Text, PackageOf(class)+".")
	})
}

// javaLibraryMember looks in a class that javaLibraryClass made.
func javaLibraryMember(_ *Program, of *Decl, q query) Binding {
	if of.File != nil {
		return Binding{}
	}
	for _, word := range javaLibraryEntry(of.Type) {
		member, since, _ := strings.Cut(word, ":")
		if release, _ := strconv.Atoi(since); of.At > 0 && release > of.At && (member == q.name || member == q.name+"/"+strconv.Itoa(q.args)) {
			return Binding{Since: "Java " + since}
		}
	}
	return outside
}

var javaReleaseSetting = text.Pattern(`(?:\bcompiler?\.release|<release|options\.release|JavaLanguageVersion\.of|\bcompiler?\.source|sourceCompatibility)` +
	`(?:"\s+value=)?[\s>="'(]+(?:JavaVersion\.VERSION_)?(?:1[._])?(\d+)\b`)

// JavaRelease returns the release that the nearest build file of Ant, Maven or
// Gradle compiles for, or 0.
func JavaRelease(p *Program, f *File) int {
	for dir := range Ancestors(path.Dir(f.Path)) {
		release := remember(p, "java release", dir, func() (release int) {
			for _, name := range []string{"build.xml", "pom.xml", "build.gradle", "build.gradle.kts"} {
				for line := range strings.Lines(p.Content(path.Join(dir, name))) {
					if !strings.Contains(line, "elease") && !strings.Contains(line, "ource") && !strings.Contains(line, "Version") {
						continue
					}
					if match := javaReleaseSetting().FindStringSubmatch(line); match != nil {
						release, _ = strconv.Atoi(match[1])
						return release
					}
				}
			}
			return 0
		})
		if release > 0 {
			return release
		}
	}
	return 0
}

// isObjectMethod reports whether a call is of a method that every object has.
func isObjectMethod(name string, args int) bool {
	switch name {
	case "equals":
		return args == 1 || args == AnyArgs
	case "hashCode", "toString", "getClass", "notify", "notifyAll", "clone", "finalize":
		return args == 0 || args == AnyArgs
	}
	return name == "wait" && args != NoCall
}
