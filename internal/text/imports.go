package text

import (
	"slices"
	"strings"
)

// ImportOf returns what a line imports or includes, as "java.util.List",
// "static a.B.c", `"x.h"`, "<x.h>" or "os.path import join". It returns "" for
// any other line, and for an import that spans lines or is inside a block.
func ImportOf(language Language, line string) string {
	body := Trim(line)
	switch language {
	case Java:
		if rest, ok := strings.CutPrefix(body, "import "); ok {
			if name, _, ended := strings.Cut(rest, ";"); ended {
				return Squeeze(Plain, name)
			}
		}
	case C:
		if rest, ok := strings.CutPrefix(body, "#"); ok {
			if words := strings.Fields(rest); len(words) > 1 && (words[0] == "include" || words[0] == "import") {
				return words[1]
			}
		}
	case Python:
		for _, keyword := range []string{"import ", "from "} {
			if rest, ok := strings.CutPrefix(line, keyword); ok && !strings.ContainsAny(rest, `(\`) &&
				(keyword == "import " || strings.Contains(rest, " import ")) {
				name, _, _ := strings.Cut(rest, "#")
				return Squeeze(Plain, name)
			}
		}
	}
	return ""
}

// Imports returns what each line imports, or "". It leaves out the includes
// that are under more conditions than others.
func Imports(language Language, lines []string) []string {
	names, depths := make([]string, len(lines)), make([]int, len(lines))
	depth, outermost := 0, len(lines)
	for i, line := range lines {
		if directive, ok := strings.CutPrefix(Trim(line), "#"); ok && language == C {
			if directive = Trim(directive); strings.HasPrefix(directive, "if") {
				depth++
			} else if strings.HasPrefix(directive, "endif") {
				depth--
			}
		}
		if names[i], depths[i] = ImportOf(language, line), depth; names[i] != "" {
			outermost = min(outermost, depth)
		}
	}
	for i := range names {
		if depths[i] > outermost {
			names[i] = ""
		}
	}
	return names
}

// ImportPlace returns the index at which to insert an import among lines: in
// sorted order beside the import that is most like it. It returns -1 if there
// is no import to go by.
func ImportPlace(language Language, lines []string, imported string) int {
	place, best := -1, -1
	for i, other := range Imports(language, lines) {
		if other == "" {
			continue
		}
		if MustLead(imported) {
			return i
		}
		shared := SharedPrefix(other, imported)
		switch before := imported < other && !MustLead(other); {
		case shared > best && before:
			place, best = i, shared
		case shared >= best && !before:
			place, best = i+1, shared
		}
	}
	return place
}

// Wildcard returns the import of a whole package or class that covers name.
func Wildcard(name string) string { return name[:strings.LastIndexByte(name, '.')+1] + "*" }

// MustLead reports whether an import has to come before all others.
func MustLead(name string) bool {
	return slices.ContainsFunc([]string{"__future__", `"precompiled.`, `"config.h`, "<config.h"}, func(start string) bool { return strings.HasPrefix(name, start) })
}

// SharedPrefix returns how many bytes start both a and b.
func SharedPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
