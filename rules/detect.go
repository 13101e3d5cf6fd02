package rules

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// maxRelease bounds release numbers, so that a bug id is not taken for one.
const maxRelease = 9999

// A probe recognises a tree by a file, and perhaps by text in it.
type probe struct{ file, contains string }

func (f *file) detects(t Tree) bool {
	return slices.ContainsFunc(f.detect, func(p probe) bool {
		if p.contains == "" {
			return t.Exists(p.file)
		}
		return strings.Contains(strings.ReplaceAll(t.Content(p.file), "\r\n", "\n"), p.contains)
	})
}

// Detect returns the target whose detect key fits the tree, or "". The user's
// files are asked first, the last one first.
func Detect(t Tree, user ...Source) (string, error) {
	files, err := parseAll(user)
	if err != nil {
		return "", err
	}
	for _, f := range slices.Backward(files) {
		if f.detects(t) {
			return f.target, nil
		}
	}
	for _, name := range Targets() {
		source, _ := readBuiltin(name)
		head, _, _ := bytes.Cut(source.Data, []byte("\n[["))
		f, err := parse(source.Name, head, false)
		if err != nil {
			return "", err
		}
		if f.detects(t) {
			return name, nil
		}
	}
	return "", nil
}

// ParseRelease reads a release as people write it: 11, 11u, jdk17u, 11.0.2,
// 8u292 or 1.8.
func ParseRelease(s string) (int, error) {
	number := strings.TrimPrefix(bareRelease(s), "1.")
	end := len(number) - len(strings.TrimLeft(number, "0123456789"))
	release, err := strconv.Atoi(number[:end])
	update := strings.TrimPrefix(number[end:], "u")
	if err != nil || release < 1 || release > maxRelease || strings.Trim(update, ".0123456789") != "" {
		return 0, fmt.Errorf("%q is not a release; write it as 11, 11u or jdk17u", s)
	}
	return release, nil
}

func bareRelease(s string) string {
	s = strings.ToLower(strings.TrimSpace(s))
	for _, prefix := range []string{"openjdk", "jdk"} {
		if rest, ok := strings.CutPrefix(s, prefix); ok {
			s = strings.TrimLeft(rest, "- ")
		}
	}
	return strings.TrimSuffix(s, "-dev")
}

// canonical returns the one spelling of a target's name: lower case, and "8u"
// for 8, JDK8u and jdk8u-dev.
func canonical(target string) string {
	number := strings.TrimSuffix(bareRelease(target), "u")
	if _, err := strconv.ParseUint(number, 10, 16); err == nil && slices.Contains(Targets(), number+"u") {
		return number + "u"
	}
	return strings.ToLower(strings.TrimSpace(target))
}

//go:embed releases.toml
var releases []byte

// DetectRelease returns the feature release of an upstream tree, or 0.
func DetectRelease(t Tree) int {
	var known struct{ Release []struct{ File, Key string } }
	if err := toml.Unmarshal(releases, &known); err != nil {
		panic(err) // the file is embedded, and tested
	}
	for _, place := range known.Release {
		for line := range strings.Lines(t.Content(place.File)) {
			if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == place.Key {
				if release, err := ParseRelease(value); err == nil {
					return release
				}
			}
		}
	}
	return 0
}
