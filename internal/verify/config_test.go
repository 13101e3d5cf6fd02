package verify

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	config, err := Parse("v.toml", []byte("\ufefftimeout = '5m'\r\nretries = 0\r\n[[step]]\r\nrun = ['make', 'a b']\r\ntimeout = '1s'\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	if step := config.Steps[0]; config.Timeout != 5*time.Minute || config.Retries != 0 || step.Timeout != time.Second || !slices.Equal(step.Args, []string{"make", "a b"}) {
		t.Errorf("got %+v", config)
	}
}

func TestParseErrors(t *testing.T) {
	for data, want := range map[string]string{
		"[[step]]\nrnu = 'make'":           "v.toml:2: unknown key step.rnu",
		"\ntimeout = 'soon'":               `v.toml:2: "soon" is no time limit`,
		"timeout = 20":                     "is no time limit",
		"retries = 1000":                   "retries must be from 0 to 20",
		"races = [' ']":                    "would match every failure",
		"[[step]]\nname = 'a'":             "step 1: run must be",
		"[[step]]\nrun = ['a', 1]":         "step 1: run must be",
		"[[step]]\nrun = 'a'\ndir = '../'": "dir must be inside the tree",
	} {
		if _, err := Parse("v.toml", []byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}
