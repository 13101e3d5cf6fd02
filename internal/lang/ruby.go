package lang

// Ruby is Ruby. Its scopes are read from the indentation.
var Ruby = register(&Profile{
	Name: "Ruby", files: ".rb .rake .gemspec rakefile gemfile",
	lineComment: "#", quotes: `"'`,
	literalStarts: "</", literal: func(l *lexer) int {
		if l.rest()[0] == '/' {
			return l.regexp()
		}
		l.noteHeredoc(false)
		return 0
	},
	Spacing: Separates, LinesMatter: true, WordOperators: true,
	keywords: words(`and begin break case class def do else elsif end ensure false for if in module next nil not or redo rescue
		retry return self super then true unless until when while yield`),
	outline: func(f *File) *Outline {
		o := indentScopes(f, func(line string) (ScopeKind, string) {
			if name, ok := nameAfter(line, "def"); ok {
				return Function, name
			}
			if name, ok := nameAfter(line, "class", "module"); ok {
				return Class, name
			}
			return Block, ""
		})
		newCursor(f, o, f.Code())
		return declareScopes(f, o)
	},
})
