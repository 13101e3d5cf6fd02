package conform_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"backport/internal/port"
	"backport/internal/text"
	"backport/patch"
)

// randomLine is mostly unique, and sometimes common or subject to a rule.
func randomLine(random *rand.Rand) string {
	forms := []string{"  call_%d(x);\n", "  int v%d = 1;\n", "  // note %d\n", "  log_info(%d);\n", "  p%d = nullptr;\n", "  trace(%d);\n", "#include <h%d>\n"}
	if pick := random.IntN(len(forms) + 2); pick < len(forms) {
		return fmt.Sprintf(forms[pick], random.IntN(1e6))
	}
	return []string{"}\n", "\n", "  return;\n"}[random.IntN(3)]
}

// mutate makes n random insertions, deletions and replacements.
func mutate(random *rand.Rand, data string, n int) string {
	lines := text.Lines(data)
	for range n {
		at := random.IntN(len(lines) + 1)
		lines = slices.Delete(lines, at, min(at+random.IntN(2), len(lines)))
		for range random.IntN(4) {
			lines = slices.Insert(lines, at, randomLine(random))
		}
	}
	return strings.Join(lines, "")
}

type trial struct {
	random       *rand.Rand
	base, ported files
	original     []*patch.Patch
	status       port.Status
}

// eachTrial ports random fixes to files that have drifted at random.
func eachTrial(t *testing.T, test func(seed uint64, c trial)) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 4))
		old := mutate(random, "", 60) + "end();\n"
		c := trial{random: random, base: files{"vm/src/a.c": mutate(random, old, 3)}, ported: files{}}
		c.original = diff(files{"src/a.c": old}, files{"src/a.c": mutate(random, old, 4), "src/n.c": mutate(random, "", 4) + "end();\n"})
		_, made := plan(t, c.base.tree(), c.original)
		for _, change := range made.Changes {
			c.ported[change.Path] = change.After.Data
		}
		c.status = made.Status()
		test(seed, c)
	}
}

func TestCheckClearsApplysOwnCleanResult(t *testing.T) {
	clean := 0
	eachTrial(t, func(seed uint64, c trial) {
		if report := check(t, c.base, c.original, diff(c.base, c.ported)); c.status == port.Clean {
			if clean++; !report.Conforms() {
				t.Errorf("seed %d: %s", seed, outline(report))
			}
		}
	})
	if clean < 100 {
		t.Errorf("only %d ports were clean", clean)
	}
}

func TestCheckFindsAnyLineLostAlteredOrAdded(t *testing.T) {
	eachTrial(t, func(seed uint64, c trial) {
		lines := text.Lines(c.base.with(c.ported)["vm/src/a.c"])
		at := c.random.IntN(len(lines))
		fault := []string{"", "  other();\n", lines[at] + "  more();\n"}[seed%3]
		// A lost line may be one that a rejected hunk removes.
		if fault == "" && (text.IsBlank(lines[at]) || c.status != port.Clean) {
			return
		}
		lines[at] = fault
		if check(t, c.base, c.original, diff(c.base, c.ported.with(files{"vm/src/a.c": strings.Join(lines, "")}))).Conforms() {
			t.Errorf("seed %d: line %d as %q went unnoticed", seed, at+1, fault)
		}
	})
}
