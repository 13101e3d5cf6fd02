package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"backport/internal/git"
)

// TestKindsOfClone takes a fix from apply to commit in each kind of git work
// tree. A kind is the script that makes "tree" of "origin".
func TestKindsOfClone(t *testing.T) {
	dir := t.TempDir()
	for kind, clone := range map[string]string{
		"linked":     "exec git -C origin worktree add -q ../tree",
		"shallow":    "exec git clone -q --no-local --depth=1 origin tree",
		"partial":    "exec git -C origin config uploadpack.allowFilter true\nexec git clone -q --no-local --filter=blob:none origin tree",
		"sparse":     "exec git clone -q origin tree\nexec git -C tree sparse-checkout set --cone --sparse-index src",
		"alternates": "exec git clone -q --shared origin tree",
		"autocrlf":   "exec git clone -q --config core.autocrlf=true origin tree",
		"reftable":   "[!reftable] skip\nexec git clone -q --ref-format=reftable origin tree",
		"submodule":  "exec git init -q\nexec git -c protocol.file.allow=always submodule -q add $WORK/origin tree",
	} {
		script := "cd origin\nrepository\nexec git commit -q --allow-empty -m second\ncd ..\n" + clone + portAndCommit
		if err := os.WriteFile(filepath.Join(dir, kind+".txtar"), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	params := scripts(dir)
	params.Condition = func(string) (bool, error) { // "reftable" is the only one
		cmd := exec.Command("git", "init", "-q", "--ref-format=reftable", t.TempDir())
		cmd.Env = git.Environ(cmd)
		return cmd.Run() == nil, nil
	}
	testscript.Run(t, params)
}

const portAndCommit = `
cd tree
status 0 backport apply ../fix.diff
status 0 backport check ../fix.diff
status 0 backport undo
unchanged
status 1 backport check ../fix.diff
status 0 backport apply ../fix.diff
status 0 backport commit -m 'Bake millet'
unchanged
exec git diff --numstat HEAD~
stdout '\A1\t1\tsrc/menu.txt\n1\t0\tsrc/new.txt\n\z'
status 0 backport check ../fix.diff HEAD

-- origin/docs/notes.txt --
notes
-- origin/src/menu.txt --
rye
barley
-- fix.diff --
--- a/src/menu.txt
+++ b/src/menu.txt
@@ -1,2 +1,2 @@
 rye
-barley
+millet
--- /dev/null
+++ b/src/new.txt
@@ -0,0 +1 @@
+new
`
