package lang

// Config is the many formats whose comments start with "#" and whose words are
// parted by any white space.
var Config = register(&Profile{
	Name: "config",
	files: `.m4 .ac .cmake .toml .conf .cfg .ini .groups .security .pl .pm .tcl .awk cmakelists.txt dockerfile* mapfile*
		java.security* problemlist.txt test.root version-numbers`,
	lineComment: "#", commentAlone: true, quotes: `"'`,
	Spacing: Separates, LinesMatter: true,
})

// Braced is the languages that have C's comments, strings and blocks, and no
// profile of their own.
var Braced = register(&Profile{
	Name: "C-like", files: ".cs .kt .scala .groovy .gradle .swift .php .idl .policy .proto .jasm .jcod .json .css go.mod go.work",
	lineComment: "//", blockComment: cComment, quotes: `"'`,
	literalStarts: `"`, literal: func(l *lexer) int { return l.long(`"""`) },
	Spacing: Separates, LinesMatter: true, Braces: true,
	keywords: words("if else for while do switch case break continue return class new true false null"),
	outline:  func(f *File) *Outline { return braceScopes(f, nil).Outline },
})

var cComment = [2]string{"/*", "*/"}
