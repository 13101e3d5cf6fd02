package port_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"backport/internal/note"
	"backport/internal/port"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// An author writes and edits random C-like files. Brackets, blank lines and
// stock statements repeat, as they do in real code.
type author struct {
	*rand.Rand
	fresh int
}

func (a *author) line() string {
	stock := []string{"}\n", "\n", "    }\n", "    return result;\n", "    unlock(table);\n", "    } else {\n"}
	if a.IntN(3) == 0 {
		return stock[a.IntN(len(stock))]
	}
	a.fresh++
	return fmt.Sprintf("    value%d = step%d(input%[1]d);\n", a.fresh, a.IntN(1000))
}

func (a *author) lines(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = a.line()
	}
	return lines
}

func (a *author) edit(lines []string, edits int) []string {
	lines = slices.Clone(lines)
	for range edits {
		at := a.IntN(len(lines) + 1)
		lines = slices.Replace(lines, at, min(at+a.IntN(3), len(lines)), a.lines(a.IntN(4))...)
	}
	return lines
}

// versions returns upstream's old and new file, and a target that has drifted.
func (a *author) versions() (old, fixed, target string) {
	base := a.lines(5 + a.IntN(70))
	return strings.Join(base, ""), strings.Join(a.edit(base, 1+a.IntN(4)), ""), strings.Join(a.edit(base, a.IntN(5)), "")
}

const name = "table.c"

var general = must(rules.Load("none"))

// ported ports the change from old to fixed onto target, and returns the plan
// and the resulting file.
func ported(t *testing.T, old, fixed, target string, whole bool) (*port.Plan, string) {
	t.Helper()
	return portedAs(t, name, old, fixed, target, whole)
}

func portedAs(t *testing.T, name, old, fixed, target string, whole bool) (*port.Plan, string) {
	t.Helper()
	file := patch.Diff(&patch.Version{Path: name, Data: old}, &patch.Version{Path: name, Data: fixed})
	if file == nil {
		return &port.Plan{}, target
	}
	if !whole {
		file.Whole, file.OldID, file.NewID = nil, "", "" // as from diff -u
	}
	files := tree.Map{name: {Data: target, Mode: patch.Regular}}
	plan := must(port.Port(port.Request{Patches: []*patch.Patch{{Files: []*patch.File{file}}}, Rules: general, Tree: files}))
	for i := range file.Hunks {
		outcomes := slices.DeleteFunc(slices.Clone(plan.Results), func(r port.Result) bool { return r.Hunk != i+1 || r.Reason == "" })
		if len(outcomes) != 1 && file.Binary == nil {
			t.Fatalf("hunk %d has %d outcomes with a reason", i+1, len(outcomes))
		}
	}
	return plan, must(tree.Overlay(files, plan.Changes).Read(name)).Data
}

func difference(a, b string) (hunks string) {
	if file := patch.Diff(&patch.Version{Path: name, Data: a}, &patch.Version{Path: name, Data: b}); file != nil {
		for _, hunk := range file.Hunks {
			hunks += hunk.String()
		}
	}
	return hunks
}

func forEachCase(t *testing.T, runs int, check func(t *testing.T, old, fixed, target string, whole bool)) {
	for seed := range uint64(runs) {
		old, fixed, target := (&author{Rand: rand.New(rand.NewPCG(seed, 7))}).versions()
		for _, whole := range []bool{false, true} {
			if check(t, old, fixed, target, whole); t.Failed() {
				t.Fatalf("seed %d, whole files %v\nfix:\n%sdrift:\n%s", seed, whole, difference(old, fixed), difference(old, target))
			}
		}
	}
}

// A bare patch does not show that upstream's own brackets are as bad, or that
// upstream has a removed line once more. So a few get a look for that.
func TestADiffOfAAndBTurnsAIntoB(t *testing.T) {
	const runs = 500
	looks := 0
	check := func(t *testing.T, old, fixed, target string, whole bool, unknowable note.Kind) {
		plan, got := ported(t, old, fixed, target, whole)
		isNeedless := func(r port.Result) bool {
			return r.Outcome == port.Rejected || slices.ContainsFunc(r.Warnings, func(n port.Note) bool { return whole || n.Kind != unknowable })
		}
		if got != fixed || slices.ContainsFunc(plan.Results, isNeedless) {
			t.Errorf("results %+v, off by\n%s", plan.Results, difference(fixed, got))
		}
		if plan.Status() != port.Clean {
			looks++
		}
	}
	forEachCase(t, runs, func(t *testing.T, old, fixed, _ string, whole bool) {
		check(t, old, fixed, old, whole, note.Malformed)
		check(t, old, fixed, fixed, whole, note.Incomplete)
	})
	if looks > runs/20 {
		t.Errorf("%d of %d fixes get a look", looks, runs)
	}
}

func TestASecondPortChangesNothingSilently(t *testing.T) {
	forEachCase(t, 500, func(t *testing.T, old, fixed, target string, whole bool) {
		first, once := ported(t, old, fixed, target, whole)
		if second, twice := ported(t, old, fixed, once, whole); first.Status() == port.Clean && twice != once && second.Status() == port.Clean {
			t.Errorf("the second port changes\n%s", difference(once, twice))
		}
	})
}

func TestACleanPortAgreesWithGit(t *testing.T) {
	dir, compared := t.TempDir(), 0
	forEachCase(t, 150, func(t *testing.T, old, fixed, target string, whole bool) {
		want, isMerged := mergedByGit(t, dir, old, fixed, target)
		if plan, got := ported(t, old, fixed, target, whole); isMerged && plan.Status() == port.Clean {
			if compared++; got != want {
				t.Errorf("from git's result to ours\n%s", difference(want, got))
			}
		}
	})
	if compared < 100 {
		t.Errorf("only %d merges were clean on both sides", compared)
	}
}

// FuzzMerge looks for crashes, hunks without an outcome, and a patch that does
// not apply to its own base.
func FuzzMerge(f *testing.F) {
	names := []string{name, "A.java", "a.py", "a.xml", "Makefile", "a.yml", "ProblemList.txt"}
	seeds, _ := filepath.Glob("../../testdata/hunks/*.txtar")
	for _, seed := range seeds {
		request := requestOf(must(txtar.ParseFile(seed)))
		file := request.Patches[0].Files[0]
		if target := must(request.Tree.Read(file.OldPath)); target != nil && len(file.Hunks) > 0 {
			kind := max(slices.IndexFunc(names, func(name string) bool { return filepath.Ext(name) == filepath.Ext(file.OldPath) }), 0)
			f.Add(strings.Join(file.Hunks[0].Old(), ""), strings.Join(file.Hunks[0].New(), ""), target.Data, uint8(kind), file.Whole != nil)
		}
	}
	f.Fuzz(func(t *testing.T, old, fixed, target string, kind uint8, whole bool) {
		name := names[int(kind)%len(names)]
		portedAs(t, name, old, fixed, target, whole)
		// Java's imports are corrected even on upstream's own base.
		if _, got := portedAs(t, name, old, fixed, old, true); got != fixed && name != "A.java" {
			t.Errorf("on its own base the patch gives %q", got)
		}
	})
}
