package rules

import (
	"slices"
	"testing"
)

func TestBuiltinExamples(t *testing.T) {
	for _, target := range Targets() {
		set := load(t, target)
		for _, failure := range set.Test() {
			t.Errorf("%s: %v", target, failure)
		}
		for _, rewrite := range set.Rewrites {
			if !slices.ContainsFunc(rewrite.Examples, func(e Example) bool { return e.Before != e.After }) {
				t.Errorf("%s: no example shows what %s does", target, rewrite.Name)
			}
		}
		for _, warn := range set.Warns {
			if len(warn.Examples) == 0 {
				t.Errorf("%s: %s has no example", target, warn.Name)
			}
		}
	}
}

// Load skips the slow checks for built-in files, so they are made here.
func TestBuiltinFilesPassEveryCheck(t *testing.T) {
	for _, name := range append(Targets(), builtinNames(partDir)...) {
		source, _ := readBuiltin(name)
		f, err := parseUser(source)
		if err != nil {
			t.Error(err)
		} else if isTarget := slices.Contains(Targets(), name); isTarget != (f.target == name) || isTarget != (f.detect != nil) {
			t.Errorf("%s has the target %q and %d probes", source.Name, f.target, len(f.detect))
		}
		located := locate(source.Data)
		for at, line := range locateHeaders(source.Data) {
			if located[at] != line {
				t.Errorf("%s: %v is on line %d, not %d", source.Name, at, located[at], line)
			}
		}
	}
}

func load(t testing.TB, target string, files ...string) *Set {
	t.Helper()
	set, err := Load(target, sources(files...)...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func sources(files ...string) []Source {
	var list []Source
	for i, data := range files {
		list = append(list, Source{string(rune('a'+i)) + ".toml", []byte(data)})
	}
	return list
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load(b, "8u")
	}
}

func BenchmarkDestinations(b *testing.B) {
	set := load(b, "8u")
	for b.Loop() {
		set.Destinations("src/java.base/share/classes/sun/security/util/Pool.java")
	}
}
