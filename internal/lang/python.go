package lang

import (
	"strings"

	"backport/internal/text"
)

// Python is Python.
var Python = register(&Profile{
	Name: "Python", files: ".py .pyi",
	lineComment: "#", quotes: `"'`,
	literalStarts: `"'`, literal: func(l *lexer) int { return l.long(`"""`, "'''") },
	Spacing: Free, IndentMatters: true, LinesMatter: true, WordOperators: true, Dynamic: true,
	keywords: words(`and as assert async await break class continue def del elif else except finally for from global if import
		in is lambda nonlocal not or pass raise return try while with yield True False None
		int float str bytes bool list dict set tuple object`),
	importOf: pythonImportOf,
	wordList: pythonNames,
	outline:  outlinePython,
	names:    &resolver{global: pythonGlobal, imported: pythonImported, member: pythonMember, statement: pythonStatement},
})

func pythonImportOf(line string) string {
	line, _, _ = strings.Cut(line, "#")
	if strings.ContainsAny(line, `(\`) {
		return ""
	}
	if rest, ok := strings.CutPrefix(line, "from "); ok && strings.Contains(rest, " import ") {
		return text.Brief(rest)
	}
	if rest, ok := strings.CutPrefix(line, "import "); ok {
		return text.Brief(rest)
	}
	return ""
}

func pythonNames(line string) (WordList, bool) {
	from, names, ok := strings.Cut(line, " import ")
	if !ok || !strings.HasPrefix(line, "from ") || strings.ContainsAny(names, `(#*\`) || strings.Contains(names, " as ") {
		return WordList{}, false
	}
	list := WordList{Name: from, Head: from + " import ", Separator: ", ", Words: text.Words(names), Sorts: true}
	return list, len(list.Words) > 0
}
