package tree_test

import (
	"testing"

	"backport/internal/lang"
	"backport/internal/tree"
	"backport/patch"
)

func TestAnOverlayOfAnOverlayForgetsReplacedTerms(t *testing.T) {
	write := func(base tree.Tree, data string) tree.Tree {
		return tree.Overlay(base, []tree.Change{{Path: "lib/a.c", After: &tree.File{Data: data, Mode: patch.Regular}}})
	}
	hasRye := func(files tree.Tree) bool {
		paths, _ := files.Having(lang.C, lang.Terms("a.c", "rye;")[0], 9)
		return len(paths) > 0
	}
	first := write(tree.Map{}, "rye;")
	if before, second, after := hasRye(first), hasRye(write(first, "oat;")), hasRye(first); !before || second || !after {
		t.Errorf("the first has it: %v, and %v afterwards; the second: %v", before, after, second)
	}
}
