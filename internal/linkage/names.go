package linkage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"backport/internal/text"
)

// undeclared finds the names that added lines use, that upstream's file
// declares, and that the target's file has nowhere else: what a fix that was
// never backported brought in.
func undeclared(f File) (problems []Problem) {
	language := text.LanguageOf(f.Path)
	var added, kept strings.Builder
	for i, line := range f.Lines {
		if f.Added[i] {
			added.WriteString(line)
		} else {
			kept.WriteString(line)
		}
	}
	suspects := map[string]bool{}
	for _, t := range text.Lex(language, added.String()) {
		if _, seen := suspects[t.Text]; t.Kind == text.Word && !seen && len(suspects) < maxSuspects {
			suspects[t.Text] = hasWord(f.Upstream, t.Text) && !hasWord(kept.String(), t.Text)
		}
	}
	if !slices.Contains(slices.Collect(maps.Values(suspects)), true) {
		return nil
	}
	upstream, tokens := code(language, f.Upstream), code(language, strings.Join(f.Lines, ""))
	needed := map[string]bool{}
	for i, t := range upstream {
		needed[t.Text] = needed[t.Text] || suspects[t.Text] && declares(language, upstream, i)
	}
	for i, t := range tokens {
		needed[t.Text] = needed[t.Text] && !mayDeclare(language, tokens, i)
	}
	for i, t := range tokens {
		if before := textAt(tokens, i-1); needed[t.Text] && f.Added[t.line] && before != "." && before != ">" && before != ":" {
			needed[t.Text] = false
			problems = append(problems, Problem{t.line, fmt.Sprintf("upstream's file declares %s, but the target's does not", t.Text)})
		}
	}
	return problems
}

// maxSuspects bounds the names that are each looked for in the whole file.
const maxSuspects = 2000

var statementWords = []string{"return", "new", "else", "throw", "case", "delete", "goto", "assert", "do", "yield", "instanceof", "import", "throws", "extends", "implements", "ifdef", "ifndef", "if", "elif"}

// oneOf reports whether word is in a list that spaces separate.
func oneOf(word, list string) bool { return word != "" && strings.Contains(" "+list+" ", " "+word+" ") }

// declares reports whether token i is surely the name in a declaration.
func declares(language text.Language, tokens []token, i int) bool {
	before, after := textAt(tokens, i-1), textAt(tokens, i+1)
	if language == text.Python {
		startsLine := i == 0 || tokens[i-1].line < tokens[i].line && before != "," && before != "("
		return before == "def" || before == "class" || startsLine && after == "=" && textAt(tokens, i+2) != "="
	}
	if before == "define" || language == text.C && isCapitalised(tokens[i].Text) { // C's types and macros come from headers
		return before == "define"
	}
	isPointer := before == "*" && i >= 2 && tokens[i-2].Kind == text.Word && after == "=" && textAt(tokens, i+2) != "="
	isType := i > 0 && tokens[i-1].Kind == text.Word && tokens[i-1].line == tokens[i].line && !slices.Contains(statementWords, before)
	return isPointer || isType && (oneOf(after, "= ; , )") || after == "(" && language == text.Java && isPrivate(tokens, i))
}

// isPrivate reports whether token i's line has "private" before it. Any other
// method may be inherited in the target.
func isPrivate(tokens []token, i int) bool {
	for k := i; k >= 0 && tokens[k].line == tokens[i].line; k-- {
		if tokens[k].Text == "private" {
			return true
		}
	}
	return false
}

// mayDeclare reports whether token i could be the name in a declaration.
func mayDeclare(language text.Language, tokens []token, i int) bool {
	before, after := textAt(tokens, i-1), textAt(tokens, i+1)
	if language == text.Python {
		return oneOf(before, "def class as for import lambda *") || after == "=" || after == "in" ||
			after == "," || before == "," && (after == ")" || after == ":")
	}
	isWord := i > 0 && tokens[i-1].Kind == text.Word && !slices.Contains(statementWords, before)
	return isWord || oneOf(before, "* & > ]") && oneOf(after, "= ; , ) ( : [") ||
		after == "=" && before == "," || after == "-" && textAt(tokens, i+2) == ">" && language == text.Java
}
