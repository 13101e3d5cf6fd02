package lang

import (
	"strings"

	"backport/internal/text"
)

// Make is makefiles. A tab starts a recipe, so indentation matters.
var Make = register(&Profile{
	Name: "make", files: ".mk .gmk .make .am .gmk.in makefile* gnumakefile",
	lineComment: "#", commentAlone: true,
	NamesFiles: true,
	Spacing:    Separates, IndentMatters: true, LinesMatter: true, trailingMatters: true,
	keywords: words("ifeq ifneq ifdef ifndef else endif define endef include export call eval true false yes no"),
	outline:  outlineMake,
	// Any makefile, or the command line, may set a name.
	names: &resolver{global: func(*Program, *File, query) Binding { return Binding{State: Unseen} }},
})

func outlineMake(f *File) *Outline {
	arms := armStack{Outline: &Outline{}}
	var rule *Scope
	for i, line := range f.Lines {
		if !f.HasCode(i) {
			continue
		}
		code, _, _ := strings.Cut(line, "#")
		word, rest, _ := strings.Cut(text.Brief(code), " ")
		target, after, isRule := strings.Cut(code, ":")
		switch {
		case f.LinkInto(i) == Continues, line[0] == '\t' && rule != nil:
			if rule != nil {
				rule.Lines.End = i + 1
			}
		case among(word, "ifeq ifneq ifdef ifndef"):
			arms.begin(i, word+" "+rest)
		case word == "else":
			arms.next(i, word, rest)
		case word == "endif":
			arms.end(i, word)
		case isRule && !strings.HasPrefix(after, "=") && !strings.Contains(target, "="):
			rule = &Scope{Kind: Function, Name: text.Trim(target), Head: text.Brief(code), Lines: text.Span{Start: i, End: i + 1}, Body: i + 1}
			arms.Scopes = append(arms.Scopes, rule)
		default:
			rule = nil
		}
	}
	arms.finish(f.Len())
	code := f.Code()
	for i := 3; i+1 < len(code); i++ {
		if name := code[i]; code[i-2].Text == "(" && code[i-1].Text == "call" && name.Kind == Word && among(code[i+1].Text, ", )") {
			arms.refer(&Ref{Name: name.Text, At: name.Start, Line: name.Line, Args: AnyArgs})
		}
	}
	return arms.Outline
}
