package linkage

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/text"
)

// neededImports returns upstream's imports that the merged code uses but lacks:
// the patch removes one that the target still needs, or relies on an older one.
func (u *unit) neededImports() (fixes []Fix) {
	var tokens []token
	for _, line := range slices.Concat(u.Removed, text.Lines(u.Upstream)) {
		name := text.ImportOf(text.Java, line)
		if name == "" {
			continue
		}
		imported := parseImport(0, name)
		brought := imported.brings()
		if imported.isPackage() && slices.Contains(u.Removed, line) {
			fixes = append(fixes, u.neededWildcard(imported, line)...)
		}
		covers := func(i javaImport) bool {
			return i.brings() == brought || i.all && (i.class == imported.class || i.class == packageOf(imported.class))
		}
		if brought == "" || slices.ContainsFunc(u.imports, covers) || packageOf(imported.class) == u.pkg {
			continue
		}
		if tokens == nil {
			tokens = code(text.Java, strings.Join(u.Lines, ""))
		}
		removed := slices.Contains(u.Removed, line)
		use := u.firstUse(tokens, brought, !removed)
		if use < 0 || u.resolve(brought) != "" || !u.isForeign(imported.class) && u.isProvided(imported.class) && u.find(imported.class) == "" {
			continue
		}
		why := fmt.Sprintf("the added code needs %s, which upstream's file imported already", brought)
		if removed {
			why = fmt.Sprintf("the import of %s stays, as the target still uses it", brought)
		}
		fixes, u.imports = append(fixes, Fix{Line: use, Text: line, Insert: true, Why: why}), append(u.imports, imported)
	}
	return fixes
}

// neededWildcard keeps a removed import of a whole package if the target's own
// lines name a class that it may have supplied.
func (u *unit) neededWildcard(wildcard javaImport, line string) []Fix {
	if u.Upstream == "" || slices.ContainsFunc(u.imports, func(i javaImport) bool { return i.class == wildcard.class }) {
		return nil
	}
	tokens, seen := code(text.Java, strings.Join(u.Lines, "")), map[string]bool{}
	for _, t := range tokens {
		name := t.Text
		if seen[name] || !isCapitalised(name) || name == strings.ToUpper(name) {
			continue
		}
		seen[name] = true
		if slices.ContainsFunc(u.imports, func(i javaImport) bool { return i.brings() == name }) || u.firstUse(tokens, name, false) < 0 {
			continue
		}
		sure := u.near(wildcard.class+"."+name) != ""
		if sure || !u.hasPackage(wildcard.class) && !text.HasWord(u.Upstream, name) && !isInJavaLang(name) && u.resolve(name) == "" {
			why := fmt.Sprintf("the import of %s.* stays, as the target uses %s", wildcard.class, name)
			return []Fix{{Line: t.line, Text: line, Insert: true, Why: why, Look: !sure}}
		}
	}
	return nil
}

// isInJavaLang knows the commonest classes that need no import.
func isInJavaLang(name string) bool {
	return strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error") || oneOf(name, "Object String StringBuilder StringBuffer "+
		"System Math Class ClassLoader Thread Runnable Throwable Integer Long Short Byte Character Boolean Double Float Number Void Enum "+
		"Override Deprecated SuppressWarnings Iterable Comparable CharSequence Cloneable AutoCloseable Runtime Process")
}

// firstUse returns the first line that uses name, if all that do are added
// lines or, with added false, none is. It returns -1 otherwise, and if the file
// declares the name.
func (u *unit) firstUse(tokens []token, name string, added bool) int {
	first := -1
	for i, t := range tokens {
		switch before := textAt(tokens, i-1); {
		case t.Text != name || before == ".":
		case before == "class" || before == "interface" || before == "enum" || u.Added[t.line] != added,
			!isCapitalised(name) && declares(text.Java, tokens, i) || name == strings.ToUpper(name) && declares(text.Java, tokens, i):
			return -1
		case first < 0:
			first = t.line
		}
	}
	return first
}
