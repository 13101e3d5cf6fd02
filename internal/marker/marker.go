// Package marker writes and finds conflict markers, in git's diff3 style.
package marker

import (
	"slices"
	"strconv"
	"strings"

	"backport/internal/text"
)

// A Side is one of a conflict's three versions.
type Side int

// The sides, in the order of their lines.
const (
	Ours   Side = iota // the target's
	Base               // upstream's before the fix
	Theirs             // upstream's after it
)

// Sides holds the lines of each Side.
type Sides [3][]string

const (
	opening   = "<<<<<<< "
	baseMark  = "||||||| "
	divider   = "======="
	closing   = ">>>>>>> "
	hunkLabel = closing + "upstream, hunk "
)

// Write returns the lines of a conflict of a hunk. The markers get this ending.
func Write(sides Sides, target string, hunk int, ending string) []string {
	mark := func(line string) []string { return []string{line + ending} }
	return slices.Concat(mark(opening+target), sides[Ours], mark(baseMark+"upstream before the fix"), sides[Base],
		mark(divider), sides[Theirs], mark(hunkLabel+strconv.Itoa(hunk)))
}

// A Block is an unresolved conflict in a file.
type Block struct {
	text.Span // with its markers
	Sides     Sides
	Hunk      int // 0 unless Write made it
}

// Find returns the conflicts among a file's lines.
func Find(lines []string) (blocks []Block) {
	var open *Block
	side := Ours
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, opening):
			open, side = &Block{Span: text.Point(i)}, Ours
		case open == nil:
		case side == Ours && strings.HasPrefix(line, baseMark):
			side = Base
		case side != Theirs && text.Chomp(line) == divider:
			side = Theirs
		case strings.HasPrefix(line, closing):
			open.End = i + 1
			open.Hunk, _ = strconv.Atoi(strings.TrimPrefix(text.Chomp(line), hunkLabel)) // 0 for any other label
			blocks, open = append(blocks, *open), nil
		default:
			open.Sides[side] = append(open.Sides[side], line)
		}
	}
	return blocks
}

// Take returns lines with one side in place of each of the conflicts that Write
// made. Others may be the file's own text.
func Take(lines []string, side Side) (taken []string) {
	done := 0
	for _, block := range Find(lines) {
		if block.Hunk > 0 {
			taken, done = append(append(taken, lines[done:block.Start]...), block.Sides[side]...), block.End
		}
	}
	return append(taken, lines[done:]...)
}
