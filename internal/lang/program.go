package lang

import (
	"iter"
	"path"
	"slices"
	"strings"

	"backport/internal/text"
)

// A Tree is the files that a [Program] may consult. What cannot be read is absent.
type Tree interface {
	// Exists reports whether path is a file or a directory.
	Exists(path string) bool
	// Content returns a file's bytes, or "".
	Content(path string) string
	// List returns the files directly in dir.
	List(dir string) []string
	// Named returns the files with this last element.
	Named(base string) []string
	// Having returns the files of a language whose [Profile.Terms] include term.
	// It may stop once it has enough of them.
	Having(language *Profile, term Term, enough int) []string
}

// All is more files than any tree has.
const All = 1 << 30

// A Term is a hash of something that a file has, for an index of a tree.
type Term uint32

// Terms returns, sorted, a Term for each name in a file's code and for each
// that it declares for other files.
func Terms(file, source string) []Term {
	p, terms := Of(file), make([]Term, 0, len(source)/16)
	var f *File
	tokens := p.scan(source)
	if p.names.exports != nil && (isHeader(file) || !p.Preprocessed) {
		f = Parse(file, source)
		tokens = slices.Values(f.Code())
		for _, name := range p.names.exports(f) {
			terms = append(terms, declares(name))
		}
	}
	var recent [256]Term // most names recur, and are then not worth sorting
	for token := range tokens {
		if token.Kind == Word && token.Text[0] > '9' {
			if term := mentions(token.Text); recent[term%256] != term {
				terms, recent[term%256] = append(terms, term), term
			}
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// TermsKind returns all that Terms takes from a file's name, so that an index
// can share them between files of the same content. It is "" if there are none.
func TermsKind(file string) string {
	switch p := Of(file); {
	case p.names == nil:
		return ""
	case isHeader(file):
		return p.Name + " header"
	default:
		return p.Name
	}
}

func mentions(name string) Term { return Term(Hash(name)) }
func declares(name string) Term { return Term(Hash(name + " declared")) }

// A Program is a tree in which names can be resolved. It keeps what it has
// read, so make a new one when the tree changes. It is not safe for concurrent use.
type Program struct {
	Tree
	// Classpath, if set, says where a Java file finds classes.
	Classpath func(*File) Classpath
	// Library, if set, holds files that are already lexed.
	Library *Library
	// Changed, if set, tells the files that say nothing of the tree's customs.
	Changed func(path string) bool

	files    map[string]*File
	bindings map[*Ref]Binding
	memo     map[memoKey]any
	depth    int
}

// A Library shares lexed files between programs whose trees are much the same.
type Library struct{ files map[[2]string]*File }

// Parse is [Parse], but returns the same File for the same path and source.
func (l *Library) Parse(path, source string) *File {
	if l == nil {
		return Parse(path, source)
	}
	key := [2]string{path, source}
	if l.files == nil {
		l.files = map[[2]string]*File{}
	}
	if l.files[key] == nil {
		l.files[key] = Parse(path, source)
	}
	return l.files[key]
}

// File returns the file at a path, which is empty if there is none.
func (p *Program) File(path string) *File {
	if p.files == nil {
		p.files = map[string]*File{}
	}
	if p.files[path] == nil {
		p.files[path] = p.Library.Parse(path, p.Content(path))
	}
	return p.files[path]
}

type memoKey struct{ what, of string }

// remember returns what compute gave for the same key before. While it runs,
// the answer is the zero value, which ends cycles.
func remember[T any](p *Program, what, of string, compute func() T) T {
	key := memoKey{what, of}
	if known, ok := p.memo[key]; ok {
		return known.(T)
	}
	if p.memo == nil {
		p.memo = map[memoKey]any{}
	}
	var value T
	p.memo[key] = value
	value = compute()
	p.memo[key] = value
	return value
}

// Remember returns what a caller's test gave before for a name, or else runs it.
func (p *Program) Remember(what, name string, test func() bool) bool {
	return remember(p, what, name, test)
}

// Mentioning returns the files of a language whose code has a name.
func (p *Program) Mentioning(language *Profile, name string) []string {
	return remember(p, "mentions "+language.Name, name, func() []string { return p.Having(language, mentions(name), All) })
}

// commonName is how many files have a name that says nothing of where code is.
const commonName = 300

// MentioningRare is [Program.Mentioning] for a name that may be a clue to a file.
// It reports false for a common one, without listing all that have it.
func (p *Program) MentioningRare(language *Profile, name string) ([]string, bool) {
	files := remember(p, "rare "+language.Name, name, func() []string { return p.Having(language, mentions(name), commonName) })
	return files, len(files) < commonName
}

// Mentions reports whether any of a language's code has a name.
func (p *Program) Mentions(language *Profile, name string) bool {
	return remember(p, "has "+language.Name, name, func() bool { return len(p.Having(language, mentions(name), 1)) > 0 })
}

// Declaring returns the files of a language that declare a name for all others.
func (p *Program) Declaring(language *Profile, name string) []string {
	return remember(p, "declares "+language.Name, name, func() []string { return p.Having(language, declares(name), All) })
}

// Nearest returns files in order of how much of their path they share with one.
func Nearest(files []string, to string) []string {
	return slices.SortedStableFunc(slices.Values(files), func(a, b string) int { return text.SharedPrefix(b, to) - text.SharedPrefix(a, to) })
}

// Ancestors yields dir and each directory above it, the root last.
func Ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." && dir != "/" {
			dir = path.Dir(dir)
		}
	}
}

// maxWitnesses bounds the files that are read to learn local custom.
const maxWitnesses = 40

// Poll returns the spelling that most files near one have, or -1 if none has
// any or two are level. It stops at the first directory that has a view.
func (p *Program) Poll(near string, spellings []string) int {
	votes, left := make([]int, len(spellings)), maxWitnesses
	for dir := range Ancestors(path.Dir(near)) {
		for _, other := range p.List(dir) {
			if left == 0 || other == near || Of(other) != Of(near) || p.Changed != nil && p.Changed(other) {
				continue
			}
			left--
			for i, spelling := range spellings {
				if strings.Contains(p.File(other).Text, spelling) {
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
