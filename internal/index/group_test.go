package index_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"backport/internal/git/gittest"
	"backport/internal/lang"
)

// A tree of this size has several groups, one inside another, and files in none.
func TestLargeTreeAnswersAsItsFilesDo(t *testing.T) {
	const files, words = 1500, 300
	random := rand.New(rand.NewPCG(1, 2))
	r, cache := gittest.New(t), t.TempDir()
	wordOf := map[string]int{}
	write := func(i int) {
		name := fmt.Sprintf("m%d/p%d/q%d/F%d.c", i%7/3, i%5/4, i%11, i%500)
		if i%50 == 0 {
			name = fmt.Sprintf("F%d.c", i%500)
		}
		wordOf[name] = random.IntN(words)
		r.Write(name, fmt.Sprintf("int word%d;\n", wordOf[name]))
	}
	check := func() {
		v := open(t, r, cache, "HEAD")
		having, named := make([][]string, words), map[string][]string{}
		for name, word := range wordOf {
			having[word], named[filepath.Base(name)] = append(having[word], name), append(named[filepath.Base(name)], name)
		}
		for word, want := range having {
			v.expect(lang.C, fmt.Sprint("word", word), slices.Sorted(slices.Values(want))...)
		}
		for base, want := range named {
			v.expectNamed(base, slices.Sorted(slices.Values(want))...)
		}
	}
	for i := range files {
		write(i)
	}
	for round := range 3 {
		r.Commit("change", "docs/empty/of/code.txt", fmt.Sprint(round))
		check()
		check() // from the cache alone
		for range 5 {
			write(random.IntN(2 * files))
		}
		log, err := os.ReadFile(filepath.Join(cache, "log"))
		must(t, err)
		for range 20 * round {
			log[random.IntN(len(log))]++
		}
		must(t, os.WriteFile(filepath.Join(cache, "log"), log, 0o600))
	}
}
