package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// The fix that each webrev shows, in the sub-repository vm.
const (
	poolBefore = "void take(void) {\n  lock(pool);\n  pop(pool);\n  trace(pool);\n  unlock(pool);\n}\n"
	poolAfter  = "void take(void) {\n  lock(pool);\n  grow(pool);\n  pop(pool);\n  unlock(pool);\n}\n"
	poolHunk   = "@@ -1,6 +1,6 @@\n void take(void) {\n   lock(pool);\n+  grow(pool);\n   pop(pool);\n-  trace(pool);\n   unlock(pool);\n }\n"
)

func webrevs() map[string]map[string]string {
	const index = `<html><table><tr><th>Patch of changes:</th><td><a href="vm.patch">vm.patch</a></td></tr></table></html>`
	hunks, _ := json.Marshal("@@ -3,0 +3,1 @@\n+  grow(pool);\n@@ -4,1 +5,0 @@\n-  trace(pool);\n")
	return map[string]map[string]string{
		"ksh": {
			"index.html": index, "raw_files/old/src/pool.c": poolBefore, "raw_files/new/src/pool.c": poolAfter,
			"vm.patch": "--- old/src/pool.c\t2020-02-03 04:05:06\n+++ new/src/pool.c\t2020-02-03 04:05:06\n" + poolHunk,
		},
		"html": {"index.html": index, "vm.patch": "diff a/src/pool.c b/src/pool.c\n--- a/src/pool.c\n+++ b/src/pool.c\n" + poolHunk},
		"json": {"comparison.json": `{"files":[{"filename":"src/pool.c","status":"modified","patch":` + string(hunks) + `}]}`},
	}
}

// publish writes files as the directory name, and zipped beside it.
func publish(t *testing.T, name string, files map[string]string) {
	t.Helper()
	fsys := fstest.MapFS{}
	for path, data := range files {
		fsys[path] = &fstest.MapFile{Data: []byte(data)}
	}
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	if err := errors.Join(os.CopyFS(name, fsys), w.AddFS(fsys), w.Close(), os.WriteFile(name+".zip", zipped.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// runHere runs a command line, and returns what it prints and its error.
func runHere(args ...string) (string, error) {
	var out strings.Builder
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(&out)
	err := root.Execute()
	return out.String(), err
}

func TestWebrevsOnEitherSide(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	server := httptest.NewServer(http.FileServer(http.Dir(".")))
	defer server.Close()
	const header = "--- a/vm/src/pool.c\n+++ b/vm/src/pool.c\n"
	publish(t, "diffs", map[string]string{"same": header + poolHunk, "other": header + strings.Replace(poolHunk, "grow", "shrink", 1)})
	publish(t, "base", map[string]string{"vm/src/pool.c": poolBefore})

	for format, files := range webrevs() {
		publish(t, format, files)
		for _, webrev := range []string{format, format + ".zip", server.URL + "/" + format + "/", server.URL + "/" + format + ".zip"} {
			for diff, want := range map[string]error{"diffs/same": nil, "diffs/other": exitFindings} {
				for _, args := range [][]string{{webrev, diff, "-C", "base"}, {diff, webrev, "-C", "base"}, {webrev, diff}, {diff, webrev}} {
					if out, err := runHere(append([]string{"check"}, args...)...); !errors.Is(err, want) || want != nil && !strings.Contains(out, "shrink") {
						t.Errorf("check %s: %v, want %v\n%s", args, err, want, out)
					}
				}
			}
			tree := filepath.Join(t.TempDir(), "tree")
			publish(t, tree, map[string]string{"vm/src/pool.c": poolBefore})
			out, err := runHere("apply", webrev, "-C", tree)
			if got, _ := os.ReadFile(filepath.Join(tree, "vm/src/pool.c")); string(got) != poolAfter || err != nil && !errors.Is(err, exitLook) {
				t.Errorf("apply %s: %v\n%s%s", webrev, err, out, got)
			}
		}
	}

	publish(t, "00-01", webrevs()["json"])
	publish(t, "large", map[string]string{"index.html": webrevs()["html"]["index.html"], "vm.patch": "This file was too large to be included.\n"})
	for webrev, want := range map[string]string{"00-01": "incremental", "large": "too large", "absent": "absent"} {
		if _, err := runHere("check", "diffs/same", server.URL+"/"+webrev+"/", "-C", "base"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a message with %q", webrev, err, want)
		}
	}
}
