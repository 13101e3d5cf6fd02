package history

import (
	"slices"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
)

// The keywords of the common languages. The name that follows a leading one is
// used, or is a type; the name that follows any other word is declared.
const (
	leadingKeywords = `return new delete throw throws else case goto extends implements instanceof sizeof import from
		in is not and or if elif while assert raise yield await ifdef ifndef with except
		const static final public private protected virtual inline extern volatile abstract synchronized`
	otherKeywords = `void bool boolean byte char short int long float double signed unsigned auto var let def func function
		class struct union enum interface typedef namespace template typename package define include endif
		for switch default break continue try catch finally lambda pass this self super true false null True False None`
)

// Names calls use for each name in some code, outside comments and strings, with
// its line from 0 and whether it looks to be declared there.
func Names(language *lang.Profile, code string, use func(name string, line int, declared bool)) {
	tokens := slices.DeleteFunc(language.Lex(code), func(t lang.Token) bool { return t.Kind == lang.Comment })
	line, done := 0, 0
	for i, token := range tokens {
		if !isName(token) {
			continue
		}
		line, done = line+strings.Count(code[done:token.Start], "\n"), token.Start
		isTyped := i > 0 && !strings.Contains(code[tokens[i-1].Start:token.Start], "\n") && followsType(tokens[:i+1])
		isAssigned := !language.Braces && i+1 < len(tokens) && tokens[i+1].Text == "="
		use(token.Text, line, isTyped || isAssigned)
	}
}

// isName reports whether a token is a word worth looking for: no keyword, no
// number, and not too short.
func isName(token lang.Token) bool {
	return token.Kind == lang.Word && len(token.Text) >= 3 && token.Text[0] > '9' &&
		!text.HasWord(leadingKeywords, token.Text) && !text.HasWord(otherKeywords, token.Text)
}

// followsType reports whether the last token comes after a type, or a keyword
// that declares it.
func followsType(tokens []lang.Token) bool {
	last := len(tokens) - 1
	before := tokens[last-1]
	if before.Kind == lang.Word {
		return !text.HasWord(leadingKeywords, before.Text)
	}
	if last < 2 || before.Kind != lang.Punct || !strings.ContainsAny(before.Text, "*&>]") {
		return false
	}
	// As in "T* name", "T *name" and "List<T> name", but not "a * name" or "a->name".
	kind, name := tokens[last-2], tokens[last]
	hugsType := kind.End() == before.Start && before.End() < name.Start
	hugsName := kind.Kind == lang.Word && kind.End() < before.Start && before.End() == name.Start
	return kind.Text != "-" && kind.Text != "&" && (hugsType || hugsName)
}
