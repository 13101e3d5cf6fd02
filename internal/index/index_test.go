package index_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"backport/internal/git"
	"backport/internal/git/gittest"
	"backport/internal/index"
	"backport/internal/lang"
)

// The sample has enough distinct files to be worth caching.
const (
	parts     = 60
	javaFiles = parts + 2 // Cart and Shelf; Cart's copy is the same blob
)

func sample(t *testing.T) *gittest.Repo {
	r := gittest.New(t)
	for i := range parts {
		r.Write(fmt.Sprintf("parts/p%d/Part%d.java", i%6, i), fmt.Sprintf("class Part%d { int size%d; }\n", i, i))
	}
	const cart = "class Cart { int total() { return price; } }\n"
	r.Commit("sample",
		"shop/Cart.java", cart,
		"shop-old/Cart.java", cart,
		"shop/deep/Shelf.java", "class Shelf { String label = \"price\"; /* total */ Cart cart; }\n",
		"native/cart.c", "int total(void) { return price; }\n",
		"notes.txt", "price\n")
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// termOf returns the term of a file that mentions a name.
func termOf(name string) lang.Term { return lang.Terms("word.c", name)[0] }

// A view is one revision as one process sees it.
type view struct {
	*index.Index
	t     *testing.T
	repo  *git.Repo
	root  plumbing.Hash
	reads int // blobs, by the reports of progress
}

func open(t *testing.T, r *gittest.Repo, cache, rev string) *view {
	t.Helper()
	v := &view{Index: index.New(cache), t: t, repo: r.Open()}
	v.repo.Progress = func(string, int, int) { v.reads++ }
	return v.at(rev)
}

func (v *view) at(rev string) *view {
	v.t.Helper()
	commit, err := v.repo.Commit(rev)
	must(v.t, err)
	v.root, v.reads = commit.TreeHash, 0
	return v
}

func (v *view) expect(language *lang.Profile, name string, want ...string) {
	v.t.Helper()
	if got, err := v.Having(v.repo, v.root, language, termOf(name), lang.All); err != nil || !slices.Equal(got, want) {
		v.t.Errorf("%s files having %s = %q, %v; want %q", language.Name, name, got, err, want)
	}
}

func (v *view) expectNamed(base string, want ...string) {
	v.t.Helper()
	if got, err := v.Named(v.repo, v.root, base); err != nil || !slices.Equal(got, want) {
		v.t.Errorf("Named(%q) = %q, %v; want %q", base, got, err, want)
	}
}

func (v *view) expectReads(want int) {
	v.t.Helper()
	if v.reads != want {
		v.t.Errorf("read %d blobs, want %d", v.reads, want)
	}
}

func (v *view) expectSample() *view {
	v.t.Helper()
	for i := range parts {
		v.expect(lang.Java, fmt.Sprint("size", i), fmt.Sprintf("parts/p%d/Part%d.java", i%6, i))
	}
	v.expect(lang.Java, "price", "shop-old/Cart.java", "shop/Cart.java")
	v.expect(lang.Java, "total", "shop-old/Cart.java", "shop/Cart.java")
	v.expect(lang.Java, "Cart", "shop-old/Cart.java", "shop/Cart.java", "shop/deep/Shelf.java")
	v.expect(lang.Java, "absent")
	v.expect(lang.C, "price", "native/cart.c")
	v.expect(lang.Go, "price")
	v.expectNamed("Cart.java", "shop-old/Cart.java", "shop/Cart.java")
	v.expectNamed("notes.txt", "notes.txt")
	v.expectNamed("deep")
	return v
}

func TestColdThenWarm(t *testing.T) {
	r, cache := sample(t), t.TempDir()
	open(t, r, cache, "HEAD").expectSample().expectReads(javaFiles + 1)
	before := filesIn(t, cache)
	open(t, r, cache, "HEAD").expectSample().expectReads(0)
	if !maps.EqualFunc(before, filesIn(t, cache), bytes.Equal) {
		t.Error("a warm run wrote to the cache")
	}
}

func TestWithoutACacheEachBlobIsReadOnce(t *testing.T) {
	v := open(t, sample(t), "", "HEAD")
	v.expectSample().expectSample().expectReads(javaFiles + 1)
}

func filesIn(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
	}
	return files
}

func TestDamageChangesNoResultAndHeals(t *testing.T) {
	r, original := sample(t), t.TempDir()
	open(t, r, original, "HEAD").expectSample()
	sound := filesIn(t, original)

	random := rand.New(rand.NewPCG(1, 2))
	noise := func(size int) []byte {
		data := make([]byte, size)
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		return data
	}
	flip := func(every int) func([]byte) []byte {
		return func(data []byte) []byte {
			for i := min(every, len(data)) / 2; i < len(data); i += every {
				data[i] ^= 1 << (i % 8)
			}
			return data
		}
	}
	for _, damage := range []struct {
		name string
		do   func([]byte) []byte // returns nil to delete the file
	}{
		{"deleted", func([]byte) []byte { return nil }},
		{"emptied", func([]byte) []byte { return []byte{} }},
		{"cut in half", func(data []byte) []byte { return data[:len(data)/2] }},
		{"last byte cut", func(data []byte) []byte { return data[:max(len(data)-1, 0)] }},
		{"garbage", func(data []byte) []byte { return noise(len(data)) }},
		{"garbage before", func(data []byte) []byte { return append(noise(5), data...) }},
		{"garbage after", func(data []byte) []byte { return append(data, noise(5)...) }},
		{"zeros", func(data []byte) []byte { return make([]byte, len(data)) }},
		{"ones", func(data []byte) []byte { return bytes.Repeat([]byte{0xff}, len(data)) }},
		{"one bit flipped", flip(1 << 20)},
		{"many bits flipped", flip(37)},
	} {
		for _, pattern := range []string{"log", "hints-*", "*"} {
			t.Run(damage.name+"/"+pattern, func(t *testing.T) {
				cache, hit := t.TempDir(), false
				for _, name := range slices.Sorted(maps.Keys(sound)) {
					data := append([]byte{}, sound[name]...)
					if match, _ := filepath.Match(pattern, name); match {
						data, hit = damage.do(data), true
					}
					if data != nil {
						must(t, os.WriteFile(filepath.Join(cache, name), data, 0o600))
					}
				}
				if !hit {
					t.Fatalf("the cache has no file %s", pattern)
				}
				open(t, r, cache, "HEAD").expectSample()
				open(t, r, cache, "HEAD").expectSample().expectReads(0)
			})
		}
	}
}

// Root ignores permissions, so each cache here has something in the way instead.
func TestUnwritableCache(t *testing.T) {
	r := sample(t)
	var hints []string
	for i := range 64 {
		hints = append(hints, fmt.Sprintf("cache/index/hints-%02d/x", i), "")
	}
	for name, obstacles := range map[string][]string{
		"below a file":          {"cache", ""},
		"a file":                {"cache/index", ""},
		"log is a directory":    {"cache/index/log/x", ""},
		"lock is a directory":   {"cache/index/lock/x", ""},
		"hints are directories": hints,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			gittest.Write(t, dir, obstacles...)
			for range 2 {
				open(t, r, filepath.Join(dir, "cache", "index"), "HEAD").expectSample()
			}
		})
	}
}

func commitChanges(r *gittest.Repo) {
	r.Git("mv", "shop/deep/Shelf.java", "shop/Shelf.java")
	r.Git("rm", "shop-old/Cart.java")
	r.Commit("change", "shop/Cart.java", "class Cart { int cost; }\n", "shop/Till.java", "class Till { int price; }\n")
}

func (v *view) expectChanges() *view {
	v.t.Helper()
	v.expect(lang.Java, "price", "shop/Till.java")
	v.expect(lang.Java, "cost", "shop/Cart.java")
	v.expect(lang.Java, "label", "shop/Shelf.java")
	v.expect(lang.Java, "size7", "parts/p1/Part7.java")
	v.expect(lang.C, "price", "native/cart.c")
	v.expectNamed("Cart.java", "shop/Cart.java")
	return v
}

func TestASecondRevisionReadsOnlyWhatChanged(t *testing.T) {
	r, cache := sample(t), t.TempDir()
	commitChanges(r)
	open(t, r, cache, "HEAD^").expectSample()
	open(t, r, cache, "HEAD").expectChanges().expectReads(2)
	open(t, r, cache, "HEAD").expectChanges().expectReads(0)
	open(t, r, cache, "HEAD^").expectSample().expectReads(0)

	inMemory := open(t, r, "", "HEAD^").expectSample()
	inMemory.at("HEAD").expectChanges().expectReads(2)
}

func TestCacheDeletedWhileInUse(t *testing.T) {
	r, cache := sample(t), filepath.Join(t.TempDir(), "index")
	commitChanges(r)
	open(t, r, cache, "HEAD^").expectSample()
	early := open(t, r, cache, "HEAD^").expectSample()
	must(t, os.RemoveAll(cache))
	open(t, r, cache, "HEAD^").expectSample().expectReads(javaFiles + 1)

	early.at("HEAD").expectChanges() // its hints now point into a log that is gone
	open(t, r, cache, "HEAD").expectChanges()
	open(t, r, cache, "HEAD^").expectSample()
}

func TestConcurrentWritersLeaveASoundCache(t *testing.T) {
	r, cache := sample(t), t.TempDir()
	commitChanges(r)
	var writers sync.WaitGroup
	for range 2 {
		old, changed := open(t, r, cache, "HEAD^"), open(t, r, cache, "HEAD")
		writers.Go(func() { old.expectSample() })
		writers.Go(func() { changed.expectChanges() })
	}
	writers.Wait()
	open(t, r, cache, "HEAD^").expectSample().expectReads(0)
	open(t, r, cache, "HEAD").expectChanges().expectReads(0)
}

func TestWhatAPartialCloneLacksIsNotCachedAsEmpty(t *testing.T) {
	r, cache := sample(t), t.TempDir()
	open(t, r.Clone("--filter=blob:none", "--no-checkout"), cache, "HEAD").expect(lang.Java, "price")
	open(t, r, cache, "HEAD").expectSample()
}

func TestOneBlobInTwoLanguages(t *testing.T) {
	r := gittest.New(t)
	const source = "# hidden\n"
	r.Commit("twins", "a.py", source, "a.c", source)
	v := open(t, r, "", "HEAD")
	v.expect(lang.Python, "hidden")
	v.expect(lang.C, "hidden", "a.c")
}

func TestProgress(t *testing.T) {
	v := open(t, sample(t), t.TempDir(), "HEAD")
	var got, want []string
	v.repo.Progress = func(stage string, done, total int) { got = append(got, fmt.Sprint(stage, " ", done, "/", total)) }
	for i := range javaFiles {
		want = append(want, fmt.Sprint("Indexing Java files ", i+1, "/", javaFiles))
	}
	v.expect(lang.Java, "absent")
	if !slices.Equal(got, want) {
		t.Errorf("progress = %q, want %q", got, want)
	}
}

func TestUnknownTreeIsAnError(t *testing.T) {
	v := open(t, sample(t), t.TempDir(), "HEAD")
	if paths, err := v.Having(v.repo, plumbing.Hash{1}, lang.Java, termOf("price"), lang.All); err == nil {
		t.Errorf("Having = %q, want an error", paths)
	}
	v.expectSample()
}
