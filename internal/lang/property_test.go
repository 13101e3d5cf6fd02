package lang_test

import (
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"backport/internal/lang"
	"backport/internal/tree"
)

var splinters = append(strings.Fields(`{ } ( ) [ ] < > " ' """ ''' \ / /* */ // # ; , . : :: -> = * & @ | - <!-- </ <<EOF R"( r#"
	#if #else #endif #define #include class struct enum import from package new def func try else case extends template operator`),
	"`", "```", "\n", "\r\n", "\r", "\t", " ", "\\\n", "\x00", "\xff", "\ufeff")

func mutate(random *rand.Rand, source string) string {
	for range 1 + random.IntN(4) {
		from := random.IntN(len(source) + 1)
		to := min(from+random.IntN(12), len(source))
		lines := strings.SplitAfter(source, "\n")
		i, j := random.IntN(len(lines)), random.IntN(len(lines))
		switch random.IntN(8) {
		case 0:
			source = source[:from]
		case 1:
			source = source[from:]
		case 2:
			source = source[:from] + source[to:]
		case 3:
			source = strings.Join(slices.Insert(lines, i, lines[j]), "")
		case 4:
			source = strings.Join(slices.Delete(lines, i, i+1), "")
		case 5:
			source = source[:from] + " " + splinters[random.IntN(len(splinters))] + " " + source[to:]
		default:
			source = source[:from] + splinters[random.IntN(len(splinters))] + source[from:]
		}
	}
	return source
}

func TestAnyBytesAreAccepted(t *testing.T) {
	const runs = 400
	paths := slices.Sorted(maps.Keys(samples))
	for seed, path := range paths {
		t.Run(lang.Of(path).Name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			for i := range runs {
				source := samples[path]
				if i%8 == 0 {
					source = samples[paths[random.IntN(len(paths))]] // a file with the wrong name
				}
				askEverything(t, path, mutate(random, source))
			}
		})
	}
}

func askEverything(t *testing.T, path, source string) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%s with %q: %v\n%s", path, source, cause, debug.Stack())
		}
	}()
	program := &lang.Program{Tree: tree.Lenient{Tree: tree.Map{path: {Data: source}, "go.mod": {Data: "module shop\n"}}}}
	f := program.File(path)
	checkTokens(t, source, f.Lex(source))
	if !lang.SameText(f, lang.Parse(path, source)) {
		t.Fatalf("%q is not the same as itself", source)
	}
	for _, file := range []*lang.File{f, f.Fragment(f.Lines[f.Len()/2:])} {
		o := file.Outline()
		file.Imports()
		file.DeclaredPackage()
		file.Depth(file.Lines)
		for i, line := range file.Lines {
			file.HasCode(i)
			file.Meaning(i)
			file.LinkInto(i)
			file.WordList(i)
			file.IsGuard(i)
			file.FunctionIn(line)
			file.IsComment(line)
			o.ArmAt(i)
			if block := o.ScopeAt(i).Conditional(); block != nil {
				block.Condition()
			}
		}
		for _, d := range o.Decls {
			if d.Line < 0 || d.Line >= file.Len() {
				t.Fatalf("%q declares %s at line %d", file.Text, d.Name, d.Line)
			}
		}
	}
	if f.ResolvesNames() {
		lang.Terms(path, source)
		program.Unused(f)
		for _, d := range f.Outline().Decls {
			f.Slice(d.WithComment())
			d.StandsAlone()
		}
		for _, ref := range f.Outline().Refs {
			program.Resolve(f, ref)
		}
	}
}
