package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestActionsRecipe runs the script of the workflow in docs/cascade.md against a
// local repository, for each way in which a pull request can be merged.
func TestActionsRecipe(t *testing.T) {
	page, err := os.ReadFile("../../docs/cascade.md")
	if err != nil {
		t.Fatal(err)
	}
	_, recipe, _ := strings.Cut(string(page), "        run: |\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	dir := t.TempDir()
	for way, merge := range map[string]string{
		"merged":   "exec git merge -q --no-ff topic -m 'Merge the topic'",
		"rebased":  "exec git cherry-pick main..topic",
		"squashed": "exec git merge -q --squash topic\nexec git commit -qm 'Bake better (#7)'",
	} {
		script := strings.Replace(pullRequest, "MERGE\n", merge+"\n", 1) + "-- recipe.sh --\n" + recipe
		if err := os.WriteFile(filepath.Join(dir, way+".txtar"), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, scripts(dir))
}

const pullRequest = `
[!linux] skip 'the workflow runs on Linux'
cd hub/bakery
repository
exec git branch release-10
exec git branch release-9
exec git checkout -qb release-8
cp ../../own.txt menu.txt
exec git commit -qam 'Bake our own way'
exec git checkout -qb topic main
cp ../../new.txt menu.txt
exec git commit -qam 'Bake millet'
cp ../../new.txt prices.txt
exec git commit -qam 'Price millet'
exec git update-ref refs/pull/7/head topic
exec git checkout -q main
exec git commit -q --allow-empty -m 'Move on'
MERGE
exec git branch -D topic

cd $WORK
chmod 755 bin/gh
env PATH=$WORK/bin:$PATH GITHUB_SERVER_URL=$WORK/hub GH_REPO=bakery PR=7 COMMITS=2 MERGED=main
env LABELS='["backport/release-9", "$(touch owned)", "backport/release-8", "backport/release-10"]'
env RUNNER_TEMP=$WORK/first
exec bash -eo pipefail recipe.sh
grep -count=2 '^pr create' gh.log
grep '^pr create --head backport/pr-7/release-9 --base release-9 ' gh.log
grep 'release-9.*clean.*release-10' gh.log
grep 'release-8.*1 reject' gh.log
exec git -C hub/bakery diff --quiet main backport/pr-7/release-9

# A second run opens nothing twice.
env RUNNER_TEMP=$WORK/second
exec bash -eo pipefail recipe.sh
grep -count=2 '^pr create' gh.log
grep -count=2 '^pr comment 7' gh.log

-- bin/gh --
#!/bin/sh
echo "$*" >> "$WORK/gh.log"
case "$1 $2" in
"pr list") grep "^pr create --head $4 " "$WORK/gh.log" || true ;;
"pr comment") cat "$5" >> "$WORK/gh.log" ;;
esac
-- hub/bakery/menu.txt --
Bake the rye.
-- hub/bakery/prices.txt --
Bake the rye.
-- new.txt --
Bake the millet.
-- own.txt --
Steam a dumpling!
`
