package lang

import (
	"slices"
	"strings"

	"backport/internal/text"
)

// ImportOf returns what a line imports or includes, as "java.util.List",
// "static a.B.c", `"x.h"`, "<x.h>", `"a/b" alias` or "os.path import join". It
// returns "" for any other line, and for an import that spans lines.
func (p *Profile) ImportOf(line string) string {
	if p.importOf == nil {
		return ""
	}
	return p.importOf(line)
}

// Imports returns what each line imports, or "". It leaves out what is in a
// comment or a string, and the includes that are under more conditions than
// others.
func (f *File) Imports() []string {
	names, depths := make([]string, f.Len()), make([]int, f.Len())
	depth, outermost := 0, f.Len()
	for i, line := range f.Lines {
		if f.Preprocessed && strings.HasPrefix(text.Trim(line), "#") {
			depth += f.Depth(f.Lines[i : i+1])
		}
		if name := f.ImportOf(line); name != "" && !f.InComment(i) && !f.InString(i) {
			names[i], depths[i], outermost = name, depth, min(outermost, depth)
		}
	}
	for i := range names {
		if depths[i] > outermost {
			names[i] = ""
		}
	}
	return names
}

// A Shelf finds the places for new imports among some that a file has.
type Shelf struct {
	sorted []shelved // by name
	first  int
}

type shelved struct {
	name string
	line int
}

// NewShelf takes the result of [File.Imports], and keeps a run of its lines.
func NewShelf(imports []string, lines text.Span) Shelf {
	var s Shelf
	for line := lines.Start; line < lines.End; line++ {
		if imports[line] != "" {
			s.sorted = append(s.sorted, shelved{imports[line], line})
		}
	}
	if len(s.sorted) > 0 {
		s.first = s.sorted[0].line
	}
	slices.SortStableFunc(s.sorted, func(a, b shelved) int { return strings.Compare(a.name, b.name) })
	return s
}

// Place returns the line at which to insert an import: in sorted order beside
// the one that is most like it. It returns -1 if there is none to go by.
func (s Shelf) Place(name string) int {
	next, _ := slices.BinarySearchFunc(s.sorted, name, func(e shelved, name string) int { return strings.Compare(e.name, name) })
	switch {
	case len(s.sorted) == 0:
		return -1
	case MustLead(name):
		return s.first
	case next == len(s.sorted):
		return s.sorted[next-1].line + 1
	case next > 0 && kinship(s.sorted[next-1].name, name) >= kinship(s.sorted[next].name, name):
		return s.sorted[next-1].line + 1
	case MustLead(s.sorted[next].name):
		return s.sorted[next].line + 1
	}
	return s.sorted[next].line
}

// kinship is higher the likelier two imports are to be in one group. Those
// that start with a host's name stand apart from the standard library's.
func kinship(a, b string) int {
	hosted := func(name string) bool {
		first, _, nested := strings.Cut(name, "/")
		return nested && strings.Contains(first, ".")
	}
	if hosted(a) != hosted(b) {
		return -1
	}
	return text.SharedPrefix(a, b)
}

// Wildcard returns the import of a whole package or class that covers name.
func Wildcard(name string) string { return name[:strings.LastIndexByte(name, '.')+1] + "*" }

// MustLead reports whether an import has to come before all others.
func MustLead(name string) bool {
	return slices.ContainsFunc([]string{"__future__", `"precompiled.`, `"config.h`, "<config.h"}, func(start string) bool { return strings.HasPrefix(name, start) })
}

// firstImportPlace returns where a file with no imports gets one: after its
// package clause, or else after the comment that opens it.
func (f *File) firstImportPlace() int {
	at := 0
	if code := f.Code(); len(code) > 0 && code[0].Text == "package" {
		at = code[0].Line + 1
	} else if comments := f.Comments(); len(comments) > 0 && (len(code) == 0 || comments[0].Start < code[0].Start) {
		at = min(comments[0].Line+strings.Count(comments[0].Text, "\n")+1, f.Len())
	}
	for at < f.Len() && text.IsBlank(f.Lines[at]) {
		at++
	}
	return at
}

// A WordList is a line that lists words in no order that matters: the ids of a
// test's "@bug" tag, or the names of Python's "from m import a, b".
type WordList struct {
	Name      string // which list it is
	Head      string // the line up to the first word
	Separator string
	Words     []string
	Sorts     bool // new words go in order, if the others are
	Continued bool // the line has only words, and goes on from the one above
}

// WordList returns line i if it is such a list.
func (f *File) WordList(i int) (WordList, bool) {
	if list, ok := bugList(f.Lines[i]); ok && !f.HasCode(i) {
		if list.Continued && i > 0 {
			_, ok = bugList(f.Lines[i-1])
		}
		return list, ok
	}
	if f.wordList == nil {
		return WordList{}, false
	}
	return f.wordList(text.Chomp(f.Lines[i]))
}

func bugList(line string) (WordList, bool) {
	line = text.Chomp(line)
	ids, tagged := strings.CutPrefix(strings.TrimLeft(line, " \t*/#"), "@bug")
	if ids = strings.TrimLeft(ids, " \t"); ids == "" || strings.Trim(ids, "0123456789, \t") != "" {
		return WordList{}, false
	}
	list := WordList{Name: "@bug", Head: line[:len(line)-len(ids)], Separator: " ", Words: text.Words(ids), Continued: !tagged}
	if strings.Contains(ids, ",") {
		list.Separator = ", "
	}
	const idLength = 7
	return list, len(list.Words) > 0 && !slices.ContainsFunc(list.Words, func(id string) bool { return len(id) != idLength })
}

// DeclaredPackage returns [Outline.Package] without outlining the file.
func (f *File) DeclaredPackage() string {
	name, line := "", -1
	for token := range f.scan(f.Text) {
		switch {
		case token.Kind == Comment:
		case token.Text == "package":
			line = token.Line
		case token.Text == ";", token.Text == "{", line >= 0 && token.Line > line:
			return name
		case line >= 0:
			name += token.Text
		}
	}
	return name
}

// ImportInsertions returns the lines to insert, by the line before which they
// go, for a file to have some more import statements.
func (f *File) ImportInsertions(statements []string, ending string) map[int][]string {
	imports, insertions := f.Imports(), map[int][]string{}
	has, shelf := map[string]bool{}, NewShelf(imports, f.All())
	for _, name := range imports {
		has[name] = true
	}
	statements = slices.SortedFunc(slices.Values(statements), func(a, b string) int { return strings.Compare(f.ImportOf(a), f.ImportOf(b)) })
	for _, statement := range statements {
		name := f.ImportOf(statement)
		if name != "" && (has[name] || has[Wildcard(name)]) || name == "" && len(f.Find(f.Squeeze(statement))) > 0 {
			continue
		}
		has[name] = true
		at := shelf.Place(name)
		isInBlock := at >= 0 && f.UnusedFails && !strings.HasPrefix(f.Lines[shelf.first], "import ")
		if f.UnusedFails && !isInBlock {
			statement = "import " + text.Trim(statement)
		}
		if at < 0 {
			if at = f.firstImportPlace(); insertions[at] == nil {
				insertions[at] = []string{ending}
			}
			insertions[at] = slices.Insert(insertions[at], len(insertions[at])-1, statement+ending)
		} else {
			insertions[at] = append(insertions[at], statement+ending)
		}
	}
	return insertions
}
