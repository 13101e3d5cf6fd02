package learn

import (
	"sort"
	"strings"

	"backport/internal/lang"
	"backport/internal/text"
	"backport/patch"
	"backport/rules"
)

// A line is an added line, as words and punctuation.
type line struct {
	source string
	tokens []lang.Token
	words  []string      // the tokens' texts
	scopes []rules.Scope // for each token: code, comment or string
}

// addedLines returns the lines that a change with whole files adds, copyright
// notices and blank lines aside.
func addedLines(file *patch.File) []line {
	lexed := lang.Of(file.Path()).Lex(file.Whole.New)
	scopeAt := func(offset int) rules.Scope {
		if i := sort.Search(len(lexed), func(i int) bool { return lexed[i].End() > offset }); i < len(lexed) && lexed[i].Kind == lang.Comment {
			return rules.InComment
		} else if i < len(lexed) && lexed[i].Kind == lang.String {
			return rules.InString
		}
		return rules.InCode
	}
	isAdded := map[int]bool{}
	for _, hunk := range file.Hunks {
		at := hunk.NewStart - 1
		for _, l := range hunk.Lines {
			if l.Kind != patch.Removed {
				isAdded[at], at = l.Kind == patch.Added, at+1
			}
		}
	}
	var lines []line
	offset := 0
	for i, source := range text.Lines(file.Whole.New) {
		if isAdded[i] && !text.IsBlank(source) && len(source) <= longestLine && !lang.IsCopyright(source) {
			l := line{source: strings.Clone(text.Chomp(source))}
			l.tokens = lang.Unknown.Lex(l.source)
			l.words = lang.Texts(l.tokens)
			for _, token := range l.tokens {
				l.scopes = append(l.scopes, scopeAt(offset+token.Start))
			}
			lines = append(lines, l)
		}
		offset += len(source)
	}
	return lines
}

// longestLine bounds the lines that are learned from. Longer ones are data.
const longestLine = 400

// spaced returns the tokens of s with a space before and after each, so that a
// search for one such text in another finds only whole words.
func spaced(s string) string {
	return strings.Join(append(append([]string{""}, lang.Texts(lang.Unknown.Lex(s))...), ""), " ")
}

// text returns a run of tokens as it was written.
func (l line) text(run text.Span) string {
	if run.Len() <= 0 {
		return ""
	}
	return l.source[l.tokens[run.Start].Start:l.tokens[run.End-1].End()]
}

// isCode reports whether token i is this punctuation, outside comments and strings.
func (l line) isCode(i int, punctuation string) bool {
	return i < len(l.words) && l.words[i] == punctuation && l.scopes[i] == rules.InCode
}

// joined reports whether token i directly follows another.
func (l line) joined(i int) bool {
	return 0 < i && i < len(l.tokens) && l.tokens[i-1].End() == l.tokens[i].Start
}

// continuesName reports whether tokens i-1 and i are parts of one name, such as
// a.b.C, A::b, @tag, /some/path or -an-option.
func (l line) continuesName(i int) bool {
	isPart := func(i int) bool { return l.tokens[i].Kind == lang.Word || strings.ContainsAny(l.words[i], ".:/@-") }
	return l.joined(i) && l.scopes[i-1] == l.scopes[i] && isPart(i-1) && isPart(i)
}

// nameStart returns where the name that holds token i starts.
func (l line) nameStart(i int) int {
	for l.continuesName(i) {
		i--
	}
	return i
}

// nameEnd returns where the name that holds token i-1 ends.
func (l line) nameEnd(i int) int {
	for l.continuesName(i) {
		i++
	}
	return i
}

// hasName reports whether a run has a word that is no number.
func (l line) hasName(run text.Span) bool {
	for _, token := range l.tokens[run.Start:run.End] {
		if token.Kind == lang.Word && token.Text[0] > '9' {
			return true
		}
	}
	return false
}

// scope returns the scope in which a pattern could match a run, or "".
func (l line) scope(run text.Span) rules.Scope {
	scope := l.scopes[run.Start]
	for _, other := range l.scopes[run.Start:run.End] {
		if other != scope && (scope != rules.InCode || other != rules.InString || l.scopes[run.End-1] != scope) {
			return ""
		}
	}
	return scope
}

// example sets text in a scope, as a rule's example must be written in a
// language.
func example(prose string, scope rules.Scope, language *lang.Profile) string {
	switch {
	case scope == rules.InCode || scope == rules.InComment && prose == "":
		return prose
	case scope == rules.InString:
		return `"` + prose + `"`
	}
	return language.Commented(prose)
}
