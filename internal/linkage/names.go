package linkage

import (
	"fmt"
	"slices"
	"strings"

	"backport/internal/text"
)

// undeclared finds the names that added lines use, that upstream's file
// declares, and that the target's file has nowhere else: what a fix that was
// never backported brought in.
func undeclared(f File) (problems []Problem) {
	if f.Upstream == "" {
		return nil
	}
	language, source := text.LanguageOf(f.Path), strings.Join(f.Lines, "")
	seen := map[string]bool{}
	for i, line := range f.Lines {
		if !f.Added[i] || text.IsComment(language, line) {
			continue
		}
		tokens := code(language, line)
		for k, t := range tokens {
			if t.Kind != text.Word || t.Text[0] <= '9' || seen[t.Text] || len(seen) > maxSuspects || oneOf(textAt(tokens, k-1), ". > :") {
				continue
			}
			seen[t.Text] = true
			if occurs(language, f.Upstream, t.Text, declares) && !f.keeps(t.Text) && !occurs(language, source, t.Text, mayDeclare) {
				problems = append(problems, Problem{i, fmt.Sprintf("upstream's file declares %s, but the target's does not", t.Text)})
			}
		}
	}
	return problems
}

// keeps reports whether a line that the patch did not write has word.
func (f File) keeps(word string) bool {
	for i, line := range f.Lines {
		if !f.Added[i] && text.HasWord(line, word) {
			return true
		}
	}
	return false
}

// maxUses bounds the lines that are lexed for one name. A declaration comes early.
const maxUses = 20

// occurs reports whether one of the first lines of code that have word uses it
// in the given way.
func occurs(language text.Language, source, word string, as func(text.Language, []token, int) bool) bool {
	for uses := 0; uses < maxUses; uses++ {
		at := text.IndexWord(source, word, false)
		if at < 0 {
			break
		}
		start := strings.LastIndexByte(source[:at], '\n') + 1
		line, rest, _ := strings.Cut(source[start:], "\n")
		if source = rest; text.IsComment(language, line) {
			continue
		}
		tokens := code(language, line)
		for i, t := range tokens {
			if t.Text == word && as(language, tokens, i) {
				return true
			}
		}
	}
	return false
}

// maxSuspects bounds the names that are each looked for in the whole file.
const maxSuspects = 500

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
