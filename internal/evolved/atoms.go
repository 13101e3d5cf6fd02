package evolved

import (
	"math/bits"
	"slices"
	"sort"

	"backport/internal/lang"
	"backport/internal/text"
)

// An atom is a token of code, or a piece of a string or a comment.
type atom struct {
	text string
	line int
	kind kind
	// own is set for an atom that a change adds or removes, and in the target for one
	// that some change has been found to add. No two changes can claim one atom.
	own bool
}

type kind uint8

const (
	word   kind = iota // a name, a keyword or a number
	mark               // an operator or punctuation
	quoted             // a word or a mark in a string
	prose              // a word in a comment
)

func atomsOf(f *lang.File) []atom {
	tokens := slices.Concat(f.Code(), f.Comments())
	slices.SortFunc(tokens, func(a, b lang.Token) int { return a.Start - b.Start })
	atoms := make([]atom, 0, len(tokens))
	for _, t := range tokens {
		switch t.Kind {
		case lang.Word:
			atoms = append(atoms, atom{text: t.Text, line: t.Line, kind: word})
		case lang.Punct:
			atoms = append(atoms, atom{text: t.Text, line: t.Line, kind: mark})
		case lang.String:
			atoms = appendPieces(atoms, t, quoted)
		case lang.Comment:
			atoms = appendPieces(atoms, t, prose)
		}
	}
	return atoms
}

// appendPieces adds the words of a comment, or the words and marks of a string: a
// fix may change no more than a format or a pattern.
func appendPieces(atoms []atom, t lang.Token, k kind) []atom {
	line := t.Line
	for start, end := 0, 1; start < len(t.Text); start, end = end, end+1 {
		isWord := text.IsWordByte(t.Text[start])
		for isWord && end < len(t.Text) && text.IsWordByte(t.Text[end]) {
			end++
		}
		if t.Text[start] == '\n' {
			line++
		} else if isWord || k == quoted && !text.IsSpace(t.Text[start]) {
			atoms = append(atoms, atom{text: t.Text[start:end], line: line, kind: k})
		}
	}
	return atoms
}

func (a atom) isWord() bool { return text.IsWordByte(a.text[0]) }

// matches reports whether an atom can be paired with one of the target's. Code that
// is commented out is not code.
func (a atom) matches(b atom) bool {
	return a.text == b.text && (a.kind == prose) == (b.kind == prose) && (!a.own || !b.own)
}

// keysOf returns atoms in a form for text.Diff.
func keysOf(atoms []atom) []string {
	keys := make([]string, len(atoms))
	for i, a := range atoms {
		if keys[i] = a.text; a.kind == prose {
			keys[i] += " "
		}
	}
	return keys
}

// on returns the atoms of a run of lines.
func on(atoms []atom, lines text.Span) []atom {
	return atoms[indexOf(atoms, lines.Start):indexOf(atoms, lines.End)]
}

func indexOf(atoms []atom, line int) int {
	return sort.Search(len(atoms), func(i int) bool { return atoms[i].line >= line })
}

// A target is a file in which changes are sought.
type target struct {
	file   *lang.File
	atoms  []atom
	places map[string][]int // of each atom's text
}

func newTarget(f *lang.File) *target {
	t := &target{file: f, atoms: atomsOf(f), places: map[string][]int{}}
	for i, a := range t.atoms {
		t.places[a.text] = append(t.places[a.text], i)
	}
	if f.Preprocessed {
		for _, arm := range f.Outline().Arms {
			for i := indexOf(t.atoms, arm.Body); arm.Head == "0" && i < indexOf(t.atoms, arm.Lines.End-1); i++ {
				t.atoms[i].kind = prose // as good as commented out
			}
		}
	}
	return t
}

// The weights of atoms. A word loses a point each time that its count in the file
// doubles, so that a rare name outweighs a common keyword.
const (
	markWeight   = 2
	commonWeight = 3
	rareWeight   = 9
)

func (t *target) weight(a atom) int {
	if !a.isWord() {
		return markWeight
	}
	return max(rareWeight-bits.Len(uint(len(t.places[a.text])/2)), commonWeight)
}
