package lang

import (
	"strings"

	"backport/internal/text"
)

// Make is makefiles. A tab starts a recipe, so indentation matters.
var Make = register(&Profile{
	Name: "make", files: ".mk .gmk .make .am makefile* gnumakefile",
	lineComment: "#", commentAlone: true,
	Spacing: Separates, IndentMatters: true, LinesMatter: true,
	keywords: words("ifeq ifneq ifdef ifndef else endif define endef include export call eval true false yes no"),
	outline:  outlineMake,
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
	return arms.Outline
}
