package port_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"backport/internal/marker"
	"backport/internal/port"
	"backport/internal/text"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// Markers change no outcome, every rejected hunk shows a conflict, and its pieces
// are all that the marked file has beyond the plain one.
func TestMarkersOnlyAddTheRejectedHunks(t *testing.T) {
	random, none := rand.New(rand.NewPCG(1, 2)), must(rules.Load("none"))
	line := func() string {
		return fmt.Sprintf("call_%d(item_%d, %d);\n", random.IntN(1000), random.IntN(1000), random.IntN(9))
	}
	edited := func(lines []string) (after []string) {
		for _, old := range lines {
			after = append(after, [][]string{nil, {line()}, {old, line()}, {"new_" + old}, {old}}[min(random.IntN(14), 4)]...)
		}
		return after
	}
	marked := 0
	for range 100 {
		var base []string
		for range 30 {
			base = append(base, line())
		}
		version := func(lines []string) *patch.Version { return &patch.Version{Path: "a.c", Data: text.Join(lines)} }
		target := tree.Map{"a.c": {Data: text.Join(edited(base)), Mode: patch.Regular}}
		request := port.Request{Rules: none, Tree: target, Patches: []*patch.Patch{{Files: []*patch.File{patch.Diff(version(base), version(edited(base)))}}}}
		plain := must(port.Port(request))
		request.Markers = true
		plan := must(port.Port(request))
		read := func(p *port.Plan) []string { return text.Lines(must(tree.Overlay(target, p.Changes).Read("a.c")).Data) }
		var pieces []port.Piece
		for i, r := range plan.Results {
			if r.Outcome != plain.Results[i].Outcome {
				t.Fatalf("hunk %d is %s with markers, and %s without", r.Hunk, r.Outcome, plain.Results[i].Outcome)
			} else if r.Outcome != port.Rejected {
				continue
			}
			if !slices.ContainsFunc(marker.Find(read(plan)), func(b marker.Block) bool { return b.Hunk == r.Hunk && b.Start == r.Line-1 }) {
				t.Fatalf("no conflict of hunk %d at line %d:\n%s", r.Hunk, r.Line, text.Join(read(plan)))
			}
			pieces, marked = append(pieces, r.Marking.Pieces...), marked+1
		}
		slices.SortFunc(pieces, func(a, b port.Piece) int {
			return slices.Compare([]int{b.Marked.Start, b.Marked.End}, []int{a.Marked.Start, a.Marked.End})
		})
		back := read(plan)
		for _, piece := range pieces {
			back = slices.Replace(back, piece.Marked.Start, piece.Marked.End, piece.Sides[marker.Ours]...)
		}
		if !slices.Equal(back, read(plain)) {
			t.Fatalf("without its pieces, the marked file\n%s\nis not the plain one\n%s", text.Join(read(plan)), text.Join(read(plain)))
		}
	}
	if marked < 30 {
		t.Errorf("only %d hunks were rejected", marked)
	}
}
