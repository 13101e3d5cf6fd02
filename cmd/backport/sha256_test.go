package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScriptsWithSHA256 runs sessions of every command again, in SHA-256 repositories.
func TestScriptsWithSHA256(t *testing.T) {
	params := scripts("")
	for _, name := range []string{"apply_kinds_of_file", "cascade", "check_backport", "commit", "history", "plan", "resolve_git", "rfr", "scan", "series", "verify", "why"} {
		params.Files = append(params.Files, "testdata/"+name+".txtar")
	}
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("GIT_DEFAULT_HASH", "sha256")
		return setUp(env)
	}
	testscript.Run(t, params)
}
