package lang

// JavaScript is JavaScript and TypeScript.
var JavaScript = register(&Profile{
	Name: "JavaScript", files: ".js .mjs .cjs .jsx .ts .tsx",
	lineComment: "//", blockComment: cComment, quotes: `"'`,
	literalStarts: "`/", literal: func(l *lexer) int {
		if l.rest()[0] == '/' {
			return l.regexp()
		}
		return l.long("`")
	},
	Spacing: Free, LinesMatter: true, Braces: true,
	keywords: words(`async await break case catch class const continue default delete do else export extends false finally for
		function if import in instanceof let new null of return static super switch this throw true try typeof undefined var void while yield`),
	outline: func(f *File) *Outline {
		return declareScopes(f, braceScopes(f, map[string]ScopeKind{"function": Function, "class": Class, "interface": Class}).Outline)
	},
})
