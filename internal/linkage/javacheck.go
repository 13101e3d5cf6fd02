package linkage

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"backport/internal/text"
)

// check finds the classes and members that added lines name and the target lacks.
func (u *unit) check() (problems []Problem) {
	for _, imported := range u.imports {
		clashes := func(i javaImport) bool { return i.class != imported.class && i.brings() == imported.brings() }
		if u.Added[imported.line] && isCapitalised(imported.brings()) && slices.ContainsFunc(u.imports, clashes) {
			problems = append(problems, Problem{imported.line, "the file imports another " + imported.brings() + " too"})
		}
	}
	for _, imported := range u.references() {
		if !u.Added[imported.line] || u.isForeign(imported.class) {
			continue
		}
		if imported.isPackage() {
			inLibrary := func(dir string) bool { return u.Tree.Exists(path.Join(dir, slashed(imported.class))) }
			if u.test != nil && isTestPackage(imported.class) && u.isProvided(imported.class) && !slices.ContainsFunc(u.test.paths, inLibrary) {
				problems = append(problems, Problem{imported.line, "the target has no package " + imported.class + u.within()})
			}
			continue
		}
		switch file := u.find(imported.class); {
		case file == "" && (u.isProvided(imported.class) || u.owns(imported.class)):
			problems = append(problems, Problem{imported.line, "the target has no class " + imported.class + u.within()})
		case file != "" && imported.member != "" && !slices.Contains(implicitMembers, imported.member) && u.lacks(file, imported.member, 0):
			problems = append(problems, missingMember(imported.line, simpleName(imported.class), imported.member))
		}
	}
	if u.test != nil {
		problems = append(problems, u.checkTags()...)
	}
	return append(problems, u.checkUses()...)
}

func (u *unit) within() string {
	if u.test != nil {
		return " that this test can see"
	}
	return ""
}

// owns reports whether a class would be the tree's own, going by its package.
func (u *unit) owns(class string) bool {
	pkg := packageOf(class)
	return u.hasPackage(pkg) || slices.ContainsFunc(u.imports, func(other javaImport) bool {
		alike := packageOf(other.class) == pkg || differingElement(packageOf(other.class)+".X", pkg+".X") == 0
		return alike && !other.isPackage() && u.find(other.class) != ""
	})
}

func missingMember(line int, class, member string) Problem {
	return Problem{line, fmt.Sprintf("the target's %s has no %s", class, member)}
}

// checkUses checks each "Type.member" on an added line.
func (u *unit) checkUses() (problems []Problem) {
	if !slices.ContainsFunc(u.addedLines(), func(line string) bool { return strings.Contains(line, ".") }) {
		return nil
	}
	source := strings.Join(u.Lines, "")
	tokens, seen := code(text.Java, source), map[string]bool{}
	declared := map[string]bool{}
	for i, t := range tokens {
		if before := textAt(tokens, i-1); isCapitalised(t.Text) && (slices.Contains(typeWords, before) || declares(text.Java, tokens, i)) {
			declared[t.Text] = true
		}
	}
	for i, t := range tokens {
		member := textAt(tokens, i+2)
		if !u.Added[t.line] || !isCapitalised(t.Text) || declared[t.Text] || textAt(tokens, i-1) == "." || textAt(tokens, i+1) != "." ||
			seen[t.Text+"."+member] || member == "" || !text.IsWordByte(member[0]) || slices.Contains(implicitMembers, member) {
			continue
		}
		seen[t.Text+"."+member] = true
		if file := u.resolve(t.Text); file != "" && u.lacks(file, member, 0) {
			problems = append(problems, missingMember(t.line, t.Text, member))
		} else if file == "" && !seen[t.Text] && u.isUnimported(tokens, t.Text) {
			seen[t.Text] = true
			problems = append(problems, Problem{t.line, fmt.Sprintf("the target's file does not import %s", t.Text)})
		}
	}
	return problems
}

var (
	typeWords       = []string{"class", "interface", "enum", "record"}
	implicitMembers = []string{"class", "this", "super", "values", "valueOf"}
)

func (f File) addedLines() (lines []string) {
	for i, line := range f.Lines {
		if f.Added[i] {
			lines = append(lines, line)
		}
	}
	return lines
}

// isUnimported reports whether only added lines use a class of the tree that
// nothing brings in, in a file that was there before.
func (u *unit) isUnimported(tokens []token, name string) bool {
	mayBring := func(i javaImport) bool { return i.brings() == name || i.all }
	if !slices.Contains(u.Added, false) || slices.ContainsFunc(u.imports, mayBring) || u.firstUse(tokens, name, true) < 0 || u.near("java.lang.Object") == "" {
		return false
	}
	return slices.ContainsFunc([]string{"java.util.", "java.io.", "java.nio.file.", "java.security."}, func(pkg string) bool { return u.near(pkg+name) != "" })
}

// maxAncestors bounds the walk up a class's supertypes.
const maxAncestors = 6

// lacks reports whether neither a class nor any of its supertypes mentions
// member, other than as another type's. A supertype that cannot be found may have anything.
func (u *unit) lacks(file, member string, depth int) bool {
	source := u.Tree.Content(file)
	if source == "" || depth > maxAncestors || text.HasWord(strings.ReplaceAll(source, "."+member, ""), member) {
		return false
	}
	lines := text.Lines(source)
	class := u.java(File{Path: file, Lines: lines, Added: make([]bool, len(lines))})
	for _, super := range supertypes(code(text.Java, source), strings.TrimSuffix(path.Base(file), ".java")) {
		if found := class.resolve(super); found == "" && !slices.Contains(markerTypes, super) || found != "" && !class.lacks(found, member, depth+1) {
			return false
		}
	}
	return true
}

// markerTypes have no static members for a class to inherit.
var markerTypes = []string{"Serializable", "Cloneable", "Comparable", "Closeable", "AutoCloseable", "Runnable", "Iterable"}

// supertypes returns the names after "extends" and "implements" in a class's header.
func supertypes(tokens []token, class string) (names []string) {
	start := 0
	for start < len(tokens) && (tokens[start].Text != class || !slices.Contains(typeWords, textAt(tokens, start-1))) {
		start++
	}
	nesting := 0
	for i := start + 1; i < len(tokens) && tokens[i].Text != "{"; i++ {
		switch word := tokens[i].Text; {
		case word == "<":
			nesting++
		case word == ">":
			nesting--
		case nesting == 0 && isCapitalised(word):
			names = append(names, word)
		}
	}
	return names
}
