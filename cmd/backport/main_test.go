package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"backport": main})
}

// TestScripts runs each file of testdata as a user's shell session.
func TestScripts(t *testing.T) { testscript.Run(t, scripts("testdata")) }

// TestInputs applies patches as they come from the wild: saved badly, cut short,
// ambiguous or unsafe.
func TestInputs(t *testing.T) { testscript.Run(t, scripts("testdata/inputs")) }

func scripts(dir string) testscript.Params {
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			isolate(env)
			return unquoteFiles(env.WorkDir)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "repository": repository, "unchanged": unchanged, "sametree": sameTree, "shown": shown,
		},
	}
}

// isolate keeps the user's git configuration and state out of a script.
func isolate(env *testscript.Env) {
	env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, ".state"))
	env.Setenv("XDG_CONFIG_HOME", filepath.Join(env.WorkDir, ".config"))
	env.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "Stable Dev")
		env.Setenv("GIT_"+role+"_EMAIL", "stable@example.invalid")
	}
}

// unquoteFiles turns each NAME.quoted, whose lines are Go strings, into NAME. It
// lets an archive hold any bytes.
func unquoteFiles(dir string) error {
	return filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		plain, isQuoted := strings.CutSuffix(name, ".quoted")
		if err != nil || !isQuoted {
			return err
		}
		quoted, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		var data []byte
		for line := range strings.Lines(string(quoted)) {
			text, err := strconv.Unquote(strings.TrimSpace(line))
			if err != nil {
				return err
			}
			data = append(data, text...)
		}
		return errors.Join(os.WriteFile(plain, data, 0o666), os.Remove(name))
	})
}
