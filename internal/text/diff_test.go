package text

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func randomLines(random *rand.Rand, n, alphabet int) []string {
	lines := make([]string, random.IntN(n+1))
	for i := range lines {
		lines[i] = strconv.Itoa(random.IntN(alphabet))
	}
	return lines
}

func TestDiffTurnsAIntoB(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []struct{ runs, size, alphabet int }{{3000, 12, 3}, {300, 80, 20}, {4, 5000, 4}, {6, 5000, 6000}} {
		for range shape.runs {
			a, b := randomLines(random, shape.size, shape.alphabet), randomLines(random, shape.size, shape.alphabet)
			var got []string
			at := 0
			for i, edit := range Diff(a, b) {
				if i > 0 && edit.Old.Start <= at {
					t.Fatalf("edits touch: %v to %v", a, b)
				}
				got = append(append(got, a[at:edit.Old.Start]...), b[edit.New.Start:edit.New.End]...)
				at = edit.Old.End
			}
			if got = append(got, a[at:]...); !slices.Equal(got, b) {
				t.Fatalf("diff of %v and %v gives %v", a, b, got)
			}
		}
	}
}

func TestDiffOfRepeatedLinesStaysSmall(t *testing.T) {
	a := slices.Repeat([]string{"x", "y"}, 20000)
	b := slices.Clone(a)
	b[10], b[20001], b[39000] = "p", "q", "r"
	changed := 0
	for _, edit := range Diff(a, b) {
		changed += edit.Old.Len() + edit.New.Len()
	}
	if changed != 6 {
		t.Errorf("%d lines changed, want 6", changed)
	}
}
