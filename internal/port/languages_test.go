package port_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"backport/internal/port"
)

// A grammar makes well-formed files of a language: a head, then blocks of
// lines. Each § stands for a number that no other line has.
type grammar struct {
	file, head, tail string
	open, close      string
	line             string
	stock            []string // lines and small blocks that recur
}

var grammars = []grammar{
	{"a.c", "int v, step(int);\n", "", "void f§(void)\n{\n", "}\n\n", "    v = step(§);\n", []string{"\n", "    v++;\n", "    {\n    }\n", "    if (v) {\n        return;\n    }\n"}},
	{"A.java", "class A {\n    int v;\n", "}\n", "    void f§() {\n", "    }\n\n", "        v = v * §;\n", []string{"\n", "        v++;\n", "        {\n        }\n", "        if (v > 0) {\n            return;\n        }\n"}},
	{"a.go", "package a\n\nvar v int\n", "", "\nfunc f§() {\n", "}\n", "\tv = §\n", []string{"\tv++\n", "\t{\n\t}\n", "\tif v > 0 {\n\t\treturn\n\t}\n"}},
	{"a.py", "", "", "def f§(v):\n", "    return v\n\n", "    v = v * §\n", []string{"\n", "    v += 1\n", "    if v:\n        return v\n"}},
	{"a.js", "let v;\n", "", "function f§() {\n", "}\n\n", "  v = step(§);\n", []string{"\n", "  v++;\n", "  {\n  }\n"}},
	{"a.rs", "", "", "fn f§(mut v: u32) {\n", "}\n\n", "    v = step(§);\n", []string{"\n", "    v += 1;\n", "    {\n    }\n"}},
	{"a.rb", "", "", "def f§(v)\n", "end\n\n", "  v = step(§)\n", []string{"\n", "  v += 1\n", "  if v\n    return\n  end\n"}},
	{"a.sh", "#!/bin/sh\n", "", "f§() {\n", "}\n\n", "  step --size §\n", []string{"\n", "  shift\n", "  {\n    true\n  }\n"}},
	{"Makefile", "", "", "goal§:\n", "\n", "\tstep --size §\n", []string{"\tsync\n", "\t@echo done\n"}},
	{"a.yml", "", "", "job§:\n", "\n", "  - step §\n", []string{"\n", "  - sync\n"}},
	{"a.xml", "<all>\n", "</all>\n", "  <job name=\"j§\">\n", "  </job>\n", "    <step size=\"§\"/>\n", []string{"    <sync/>\n", "    <group>\n    </group>\n"}},
	{"a.properties", "", "", "# part §\n", "\n", "key§=value\n", []string{"\n", "# spare\n"}},
	{"a.toml", "", "", "[part§]\n", "\n", "key§ = 1\n", []string{"\n", "# spare\n"}},
	{"a.md", "", "", "## Part §\n\n", "\n", "- Step § is done.\n", []string{"\n", "- More.\n"}},
	{"a.txt", "", "", "Part §\n", "\n", "Step § is done.\n", []string{"\n", "}\n"}},
	{"a.unknown", "", "", "part § {\n", "}\n", "  step §\n", []string{"\n", "  }\n", "  again\n"}},
}

// A writer makes and edits a file as its blocks, each a header and some statements.
type writer struct {
	*rand.Rand
	grammar
	fresh int
}

func (w *writer) numbered(form string) string {
	w.fresh++
	return strings.ReplaceAll(form, "§", fmt.Sprint(1000+w.fresh))
}

func (w *writer) statements(n int) (all []string) {
	for range n {
		if w.IntN(3) == 0 {
			all = append(all, w.stock[w.IntN(len(w.stock))])
		} else {
			all = append(all, w.numbered(w.line))
		}
	}
	return all
}

func (w *writer) block() []string {
	return append([]string{w.numbered(w.open)}, w.statements(2+w.IntN(9))...)
}

func (w *writer) edited(blocks [][]string, edits int) [][]string {
	blocks = slices.Clone(blocks)
	for range edits {
		i := w.IntN(len(blocks))
		if w.IntN(6) == 0 {
			blocks = slices.Insert(blocks, i, w.block())
			continue
		}
		at := 1 + w.IntN(len(blocks[i]))
		blocks[i] = slices.Replace(slices.Clone(blocks[i]), at, min(at+w.IntN(3), len(blocks[i])), w.statements(w.IntN(3))...)
	}
	return blocks
}

func (w *writer) text(blocks [][]string) string {
	source := w.head
	for _, block := range blocks {
		source += strings.Join(block, "") + w.close
	}
	return source + w.tail
}

// mergedByGit returns git's three-way merge, if that is clean.
func mergedByGit(t *testing.T, dir, old, fixed, target string) (merged string, clean bool) {
	t.Helper()
	for file, content := range map[string]string{"target": target, "old": old, "fixed": fixed} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	git := exec.Command("git", "merge-file", "-p", "target", "old", "fixed")
	git.Dir = dir
	out, err := git.Output()
	return string(out), err == nil
}

func TestACleanPortAgreesWithGitInEachLanguage(t *testing.T) {
	const runs = 30
	for _, g := range grammars {
		t.Run(g.file, func(t *testing.T) {
			dir, compared := t.TempDir(), 0
			for seed := range uint64(runs) {
				w := &writer{Rand: rand.New(rand.NewPCG(seed, 11)), grammar: g}
				base := [][]string{w.block(), w.block(), w.block(), w.block()}
				old, fixed, target := w.text(base), w.text(w.edited(base, 1+w.IntN(3))), w.text(w.edited(base, w.IntN(4)))
				want, isMerged := mergedByGit(t, dir, old, fixed, target)
				for _, whole := range []bool{false, true} {
					plan, got := portedAs(t, g.file, old, fixed, target, whole)
					if plan.Status() != port.Clean {
						continue
					}
					isAdapted := slices.ContainsFunc(plan.Results, func(r port.Result) bool {
						return slices.ContainsFunc(r.Notes, func(n port.Note) bool { return n.Kind.ChangesCode() })
					})
					if isMerged && !isAdapted {
						if compared++; got != want {
							t.Errorf("from git's result to ours\n%s", difference(want, got))
						}
					}
					for line := range strings.Lines(old) {
						if strings.Contains(line, "10") && !strings.Contains(fixed, line) && strings.Contains(got, line) {
							t.Errorf("the removal of %q is skipped", line)
						}
					}
					if t.Failed() {
						t.Fatalf("seed %d, whole files %v\nfix:\n%sdrift:\n%s", seed, whole, difference(old, fixed), difference(old, target))
					}
				}
			}
			if compared < runs {
				t.Errorf("only %d merges were clean on both sides", compared)
			}
		})
	}
}
