package merge

import (
	"testing"

	"backport/internal/lang"
	"backport/internal/text"
)

func TestPropose(t *testing.T) {
	for name, c := range map[string]struct{ base, ours, theirs, want string }{
		"edits that touch":       {"ban(a, b, c);\n", "ban(a, c);\n", "ban(a, b, new, c);\n", "ban(a, new, c);\n"},
		"edits that overlap":     {"wait(10, x);\n", "wait(5, own);\n", "wait(20, x);\n", "wait(20, own);\n"},
		"braces stay":            {"if (full) { return; }\n", "if (full) return;\n", "if (full) { log(); return; }\n", "if (full) { log(); return; }\n"},
		"another statement":      {"check(size);\n", "while (other.busy) spin();\n", "check(size, 1);\n", "check(size, 1);\n"},
		"an insertion above":     {"close(a);\n", "shut();\n", "flush();\nclose(a);\n", "flush();\nshut();\n"},
		"an insertion below":     {"open(a);\n", "start();\n", "open(a);\nfill();\n", "start();\nfill();\n"},
		"an insertion between":   {"open(pool, mode);\nclose(pool, mode);\n", "own();\nopen(pool, mode, 0);\nclose(pool, mode, 0);\n", "open(pool, mode);\nfill();\nclose(pool, mode);\n", "own();\nopen(pool, mode, 0);\nfill();\nclose(pool, mode, 0);\n"},
		"lines the target lacks": {"trace(pool, size, mode);\n", "", "trace(pool, size, mode, 1);\nfill();\n", "fill();\n"},
		"a removal":              {"trace(a);\n", "trace(b);\n", "", ""},
	} {
		if got, _ := Propose(lang.Of("a.c"), text.Lines(c.base), text.Lines(c.ours), text.Lines(c.theirs)); text.Join(got) != c.want {
			t.Errorf("%s: got %q, want %q", name, text.Join(got), c.want)
		}
	}
}
