// Package linkage asks, without a compiler, whether added code will find what
// it refers to in the target: imports, includes, test libraries and names. Where
// the target has the thing in exactly one fitting place, it corrects the line.
package linkage

import (
	"path"
	"slices"
	"strings"

	"backport/internal/text"
	"backport/rules"
)

// A Tree is the target with the patch's new files in it.
type Tree interface {
	rules.Tree
	// List returns the files directly in dir.
	List(dir string) []string
	// Named returns the files with this last element. It may list the whole tree.
	Named(base string) []string
	// Touched reports whether the patch has changed a file, which then says
	// nothing of the target's customs.
	Touched(name string) bool
}

// A File is a merged file, and what is known of how it came about.
type File struct {
	Path     string
	Lines    []string
	Added    []bool   // for each line, whether the patch wrote it
	Removed  []string // the lines that the patch took out
	Upstream string   // as much of upstream's old file as the patch shows, if the target's differs
}

// A Fix replaces an added line. With no Text it removes the line, and with
// Insert it adds Text as an import, for the sake of that line.
type Fix struct {
	Line   int
	Text   string
	Insert bool
	Why    string
	Look   bool // the fix is a guess
}

// A Problem is an added line that is unlikely to build.
type Problem struct {
	Line int
	Why  string
}

// A Linker checks the files of one tree.
type Linker struct {
	Tree       Tree
	Classpaths []*rules.Classpath
}

// Correct returns the fixes for a file's added lines.
func (l Linker) Correct(f File) []Fix {
	switch text.LanguageOf(f.Path) {
	case text.Java:
		return l.java(f).correct()
	case text.C:
		fixes, _ := l.includes(f)
		return fixes
	}
	return nil
}

// Check returns what is wrong with a file's added lines.
func (l Linker) Check(f File) []Problem {
	var problems []Problem
	switch text.LanguageOf(f.Path) {
	case text.Java:
		problems = l.java(f).check()
	case text.C:
		_, problems = l.includes(f)
	case text.Python:
		problems = l.modules(f)
	default:
		return nil
	}
	return append(problems, undeclared(f)...)
}

// addedImports yields each added import or include, with its line.
func (f File) addedImports(yield func(int, string) bool) {
	language := text.LanguageOf(f.Path)
	for i, line := range f.Lines {
		if !f.Added[i] {
			continue
		}
		if name := text.ImportOf(language, line); name != "" && !yield(i, name) {
			return
		}
	}
}

// maxWitnesses bounds the files that are read to learn local custom.
const maxWitnesses = 40

// poll returns the choice that most files near name mention, or -1 if none is
// mentioned or two are level. It stops at the first directory that has a view.
func (l Linker) poll(name string, mentions [][]string) int {
	votes, left := make([]int, len(mentions)), maxWitnesses
	for dir := range ancestors(path.Dir(name)) {
		for _, other := range l.Tree.List(dir) {
			if left == 0 || text.LanguageOf(other) != text.LanguageOf(name) || l.Tree.Touched(other) {
				continue
			}
			left--
			content := l.Tree.Content(other)
			for i, spellings := range mentions {
				if slices.ContainsFunc(spellings, func(s string) bool { return strings.Contains(content, s) }) {
					votes[i]++
				}
			}
		}
		if left == 0 || slices.Max(votes) > 0 {
			break
		}
	}
	winner := slices.Index(votes, slices.Max(votes))
	if votes[winner] == 0 || slices.Contains(votes[winner+1:], votes[winner]) {
		return -1
	}
	return winner
}

// ancestors yields dir and each directory above it, the root last.
func ancestors(dir string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." {
			dir = path.Dir(dir)
		}
	}
}

// A token is a piece of code with its line.
type token struct {
	text.Token
	line int
}

// code returns the tokens of source other than comments.
func code(language text.Language, source string) []token {
	lexed := text.Lex(language, source)
	tokens := make([]token, 0, len(lexed))
	line, done := 0, 0
	for _, t := range lexed {
		if line, done = line+strings.Count(source[done:t.Start], "\n"), t.Start; t.Kind != text.Comment {
			tokens = append(tokens, token{t, line})
		}
	}
	return tokens
}

// textAt returns a token's text, or "" outside the file.
func textAt(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].Text
}
