// Package lang says what a file is: its tokens, which spacing matters, the
// scopes around a line, and what it declares and refers to. It is an outline,
// not a compiler, and it accepts any bytes.
//
// Each language is one [Profile] in a file of its own. A [File] is lexed once,
// on first use. A [Program] resolves names across the files of a tree.
package lang

import (
	"path"
	"strings"

	"backport/internal/text"
)

// A Profile describes one language. The zero value of each field forgives
// nothing and knows nothing.
type Profile struct {
	Name string
	// files lists extensions, whole names, and starts of names that end in "*".
	files string

	lineComment   string
	blockComment  [2]string
	dollarInNames bool
	commentAlone  bool   // a line comment needs white space before it
	commentLeads  bool   // a line comment must be the first thing on its line
	quotes        string // each opens a string that ends on the same line
	// literal returns the length of any other string that starts at the
	// lexer's position, or 0. It is asked only at one of literalStarts.
	literal       func(*lexer) int
	literalStarts string

	Spacing       Spacing
	IndentMatters bool
	NamesFiles    bool // its words may be paths in the tree, as a script's are
	LinesMatter   bool // a line break can end a statement
	Braces        bool // blocks are in braces, and comments are C's
	Preprocessed  bool // it has C's directives, and "->" selects a member
	Prose         bool // it is for people, so any line can be a copyright notice
	WordOperators bool // "and", "or", "not" and "in" are operators
	Elements      bool // it is made of XML elements
	keywords      wordSet
	// keywordLengths has, by first byte, a bit for each length. It spares most names a lookup.
	keywordLengths [256]uint32

	trailingMatters bool // white space at the end of a line is part of a value
	bareValues      bool // a value needs no quotes, so the spacing within it is text

	// FreeImports says that the order of imports has no meaning.
	FreeImports bool
	// FreeOrder says that the order of functions and types has none either.
	FreeOrder bool
	// PackagesArePaths says that a file's package dictates the end of its path.
	PackagesArePaths bool
	// Dynamic says that objects get members at run time, which no outline shows.
	Dynamic bool
	// UnusedFails says that an import or a local variable must be used.
	UnusedFails bool
	importOf    func(line string) string
	wordList    func(line string) (WordList, bool)

	outline func(*File) *Outline
	names   *resolver // nil if names are not resolved
	// Format, if set, returns source in the language's one standard layout.
	Format func(source string) (formatted string, ok bool)
}

// Spacing says which white space within a line means nothing.
type Spacing uint8

// The kinds of spacing, strictest first.
const (
	Exact     Spacing = iota // every byte matters
	Trimmed                  // only what is at the start of a line does not
	Separates                // any run of it is as good as one space
	Free                     // it matters only between two words
)

// Unknown is the profile of every file that no other claims.
var Unknown = &Profile{Name: "unknown"}

var (
	byName   = map[string]*Profile{} // whole names and extensions, in lower case
	byPrefix []prefixed
)

type prefixed struct {
	start   string
	profile *Profile
}

func register(p *Profile) *Profile {
	for word := range p.keywords {
		p.keywordLengths[word[0]] |= 1 << (len(word) % 32)
	}
	for name := range strings.FieldsSeq(p.files) {
		if start, ok := strings.CutSuffix(name, "*"); ok {
			byPrefix = append(byPrefix, prefixed{start, p})
		} else {
			byName[name] = p
		}
	}
	return p
}

// Of tells a file's language from its name. A template such as "spec.gmk.in"
// has the language of what it generates.
func Of(file string) *Profile {
	name := strings.ToLower(path.Base(file))
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".in"), ".template")
	if p := byName[name]; p != nil {
		return p
	}
	if p := byName[path.Ext(name)]; p != nil {
		return p
	}
	for _, entry := range byPrefix {
		if strings.HasPrefix(name, entry.start) {
			return entry.profile
		}
	}
	return Unknown
}

// ResolvesNames reports whether a [Program] can say what the names mean.
func (p *Profile) ResolvesNames() bool { return p.names != nil }

// IsCode reports whether the language is one for programs, with names.
func (p *Profile) IsCode() bool { return p.keywords != nil }

// IsName reports whether a token is a word that a programmer chose: not a
// keyword, a built-in type or a number.
func (p *Profile) IsName(t Token) bool {
	return t.Kind == Word && t.Text[0] > '9' && (p.keywordLengths[t.Text[0]]>>(len(t.Text)%32)&1 == 0 || !p.keywords[t.Text])
}

// Commented returns prose as a comment.
func (p *Profile) Commented(prose string) string {
	switch {
	case p.lineComment != "":
		return p.lineComment + " " + prose
	case p.blockComment[0] != "":
		return p.blockComment[0] + " " + prose + " " + p.blockComment[1]
	}
	return "# " + prose
}

// IsComment reports whether a line, seen alone, looks like part of a comment.
// Where the whole text is at hand, [File.HasCode] knows.
func (p *Profile) IsComment(line string) bool {
	line = text.Trim(line)
	if p.Braces && (line == "*" || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "*/")) {
		return true
	}
	return line != "" && (&lexer{Profile: p, source: line}).comment() > 0
}

type wordSet map[string]bool

func words(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// among reports whether word is in a list that single spaces separate. It is
// for long lists that are rarely asked, which would slow every start as sets.
func among(word, list string) bool { return word != "" && text.HasWord(list, word) }

func isCapitalised(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// isShouted reports whether a name is in capitals, as macros and constants are.
func isShouted(name string) bool {
	return len(name) > 1 && name[0] < 'a' && strings.ToUpper(name) == name && strings.ToLower(name) != name
}

// lastName returns what follows the last dot of a qualified name.
func lastName(qualified string) string { return qualified[strings.LastIndexByte(qualified, '.')+1:] }
