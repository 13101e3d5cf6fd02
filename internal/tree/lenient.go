package tree

import "backport/internal/lang"

// Lenient answers the questions of rules and of name lookups. What cannot be read counts
// as absent: a port reports such errors for the files that it changes.
type Lenient struct{ Tree }

// Exists reports whether name is a file or a directory.
func (l Lenient) Exists(name string) bool {
	kind, _ := l.Stat(name)
	return kind != Absent
}

// Content returns a file's bytes, or "".
func (l Lenient) Content(name string) string {
	if file, _ := l.Read(name); file != nil {
		return file.Data
	}
	return ""
}

// List returns the files directly in dir.
func (l Lenient) List(dir string) []string {
	paths, _ := l.Tree.List(dir)
	return paths
}

// Named returns the files whose last element is base.
func (l Lenient) Named(base string) []string {
	paths, _ := l.Tree.Named(base)
	return paths
}

// Having returns the files of a language that have a term.
func (l Lenient) Having(language *lang.Profile, term lang.Term, enough int) []string {
	paths, _ := l.Tree.Having(language, term, enough)
	return paths
}
