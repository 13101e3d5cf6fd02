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

// ImportPlace returns the index at which to insert an import among lines: in
// sorted order beside the import that is most like it. It returns -1 if there
// is no import to go by. Includes under a condition are passed over.
func ImportPlace(language Language, lines []string, imported string) int {
	var indexes, depths []int
	depth := 0
	for i, line := range lines {
		if directive, ok := strings.CutPrefix(Trim(line), "#"); ok && language == C {
			if directive = Trim(directive); strings.HasPrefix(directive, "if") {
				depth++
			} else if strings.HasPrefix(directive, "endif") {
				depth--
			}
		}
		if ImportOf(language, line) != "" {
			indexes, depths = append(indexes, i), append(depths, depth)
		}
	}
	place, best := -1, -1
	outermost := slices.Min(append(depths, len(lines)))
	for k, i := range indexes {
		other := ImportOf(language, lines[i])
		if depths[k] > outermost {
			continue
		}
		shared := 0
		for shared < min(len(other), len(imported)) && other[shared] == imported[shared] {
			shared++
		}
		// A precompiled or configuration header has to stay first.
		before := imported < other && (k > 0 || !strings.Contains(other, "precompiled") && !strings.Contains(other, "config"))
		switch {
		case shared > best && before:
			place, best = i, shared
		case shared >= best && !before:
			place, best = i+1, shared
		}
	}
	return place
}
