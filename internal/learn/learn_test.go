package learn

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"backport/internal/replay"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// An edit adds a line to a file, or with isNew makes the file. "#" stands for
// the number of the backport.
type edit struct {
	path, line string
	isNew      bool
}

// A story is a fix and its backport, which a history repeats.
type story struct {
	times         int
	fix, backport []edit
	untouched     []string // files that the target has besides
}

func reworded(times int, name, upstream, backport string) story {
	return story{times: times, fix: []edit{{path: name, line: upstream}}, backport: []edit{{path: name, line: backport}}}
}

const (
	opening = "package bakery;\n\nclass Oven {\n  void bake(int loaves) {\n    preheat(loaves);\n"
	closing = "    coolDown(loaves);\n  }\n}\n"
)

// commit returns the patch that edits make, and the trees before and after.
func commit(edits []edit, untouched []string, n int) (change *patch.Patch, before, after tree.Map) {
	change, before, after = &patch.Patch{}, tree.Map{}, tree.Map{}
	for _, name := range untouched {
		before[name] = tree.File{Data: opening + closing, Mode: patch.Regular}
	}
	maps.Copy(after, before)
	for _, e := range edits {
		name, content := strings.ReplaceAll(e.path, "#", strconv.Itoa(n)), opening+strings.ReplaceAll(e.line, "#", strconv.Itoa(n))+"\n"+closing
		var old *patch.Version
		if !e.isNew {
			old, before[name] = &patch.Version{Path: name, Data: opening + closing}, tree.File{Data: opening + closing, Mode: patch.Regular}
		}
		after[name] = tree.File{Data: content, Mode: patch.Regular}
		change.Files = append(change.Files, patch.Diff(old, &patch.Version{Path: name, Data: content}))
	}
	return change, before, after
}

func load(learned rules.Source) (*rules.Set, error) { return rules.Load("", learned) }

// learned returns the rules that a history gives, once their examples pass.
func learned(t *testing.T, history ...story) []rules.Rule {
	t.Helper()
	var stories []story
	request := Request{Load: load}
	for _, s := range history {
		for range s.times {
			request.Cases = append(request.Cases, replay.Case{Name: fmt.Sprint("case-", len(stories)), Line: len(stories)})
			stories = append(stories, s)
		}
	}
	request.Read = func(c replay.Case) (*replay.Stage, *patch.Patch, error) {
		s := stories[c.Line]
		fix, _, _ := commit(s.fix, nil, c.Line)
		backport, before, after := commit(s.backport, s.untouched, c.Line)
		stage := &replay.Stage{Fix: fix, Before: before, After: after}
		for _, file := range backport.Files {
			stage.Touched = append(stage.Touched, file.Path())
		}
		return stage, backport, nil
	}
	result, err := Learn(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	data, err := rules.Format("", result.Rules...)
	if err != nil {
		t.Fatal(err)
	}
	set, err := load(rules.Source{Data: data})
	if err != nil {
		t.Fatal(err)
	}
	if failures := set.Test(); len(failures) > 0 || set.Examples() != len(result.Rules) {
		t.Errorf("%d examples, and failures %v, in\n%s", set.Examples(), failures, data)
	}
	return result.Rules
}

func TestWhatIsLearned(t *testing.T) {
	const oven = "Oven.java"
	common := edit{path: oven, line: "knead(dough#);"}
	for name, test := range map[string]struct {
		history []story
		want    []string
	}{
		"nothing from clean backports": {[]story{reworded(6, oven, "rise(#);", "rise(#);")}, nil},
		"nothing from two":             {[]story{reworded(2, oven, "t = Grain.of(#);", "t = Grains.get(#);")}, nil},
		"a name": {[]story{reworded(3, oven, "modern.a#.B b;", "classic.a#.B b;"), reworded(3, oven, "use(modern.c#);", "use(classic.c#);")},
			[]string{"rewrite modern -> classic"}},
		"a qualified name, not its parts": {[]story{reworded(4, oven, "t = Grain.of(x#);", "t = Grains.get(x#);"), reworded(4, oven, "Grain g# = Sack.of();", "Grain g# = Sack.of();")},
			[]string{"rewrite Grain.of -> Grains.get"}},
		"no half of a name": {[]story{reworded(4, oven, "use(new1.mill.stone.Grain#);", "use(old1.mill.wheel.Grain#);")},
			[]string{"rewrite new1.mill.stone -> old1.mill.wheel"}},
		"nothing that as often goes wrong": {[]story{reworded(4, oven, "t = Grain.of(x#);", "t = Grains.get(x#);"), reworded(4, oven, "t = Grain.of(x#);", "t = Grain.of(x#);")}, nil},
		"swapped arguments": {[]story{reworded(4, oven, "mix(bowl#, f(a#, b));", "mix(f(a#, b), bowl#);")},
			[]string{"rewrite mix(:[x1:arg], :[x2:arg]) -> mix(:[x2], :[x1])"}},
		"a receiver that becomes an argument": {[]story{reworded(4, oven, "n = sack#.weigh(unit#);", "n = Scales.weigh(sack#, unit#);")},
			[]string{"rewrite :[[x1]].weigh(:[x2]) -> Scales.weigh(:[x1], :[x2])"}},
		"words in strings": {[]story{reworded(4, oven, `say("modern #");`, `say("classic #");`), reworded(4, oven, "modern(#);", "modern(#);")},
			[]string{"rewrite modern -> classic in strings"}},
		"a tag that is left out": {[]story{reworded(4, oven, "/*\n * @needs yeast#\n */", "/*\n */")},
			[]string{"rewrite @needs :[rest] -> nothing in comments"}},
		"one idiom for each part of the tree": {[]story{reworded(3, "a/"+oven, "lib.x#();", "one.x#();"), reworded(3, "b/"+oven, "lib.x#();", "two.x#();")},
			[]string{"rewrite lib -> one under a", "rewrite lib -> two under b"}},
		"only the kind of file in which it holds": {[]story{reworded(4, oven, "modern(#);", "classic(#);"), reworded(1, "a.c", "modern(#);", "classic(#);"), reworded(3, "a.c", "modern(#);", "modern(#);")},
			[]string{"rewrite modern -> classic in *.java"}},
		"a warning where there is no one way": {[]story{reworded(4, oven, "var loaf# = next#();", "Loaf# loaf# = next#();")}, []string{"warn var"}},
		"a move, with a hole where the examples vary": {[]story{{times: 4,
			fix: []edit{{"src/module#/New#.java", "rise();", true}}, backport: []edit{{"lib/New#.java", "rise();", true}}}},
			[]string{"move src/:[[dir]]/:[rest] -> lib/:[rest]"}},
		"one file to many": {[]story{{times: 3,
			fix: []edit{{path: "conf/menu", line: "bread=kind#"}}, backport: []edit{{path: "conf/menu-a", line: "bread=kind#"}, {path: "conf/menu-b", line: "bread=kind#"}}}},
			[]string{"move conf/menu -> conf/menu-a, conf/menu-b"}},
		"a file that is always left out": {[]story{{times: 5, fix: []edit{common, {path: "NEWS", line: "fixed bug #"}}, backport: []edit{common}, untouched: []string{"NEWS"}}},
			[]string{"drop always NEWS"}},
		"files that the target lacks": {[]story{{times: 3, fix: []edit{common, {path: "extras/Check#.py", line: "check(#)"}}, backport: []edit{common}}},
			[]string{"drop file-absent extras/**"}},
	} {
		var got []string
		for _, rule := range learned(t, test.history...) {
			got = append(got, rule.Kind()+" "+rule.Info().Name)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: learned %q, want %q", name, got, test.want)
		}
	}
}

func TestCountsDecideWhetherARewriteAsksForALook(t *testing.T) {
	for _, test := range []struct {
		made, kept int
		comment    string
		look       bool
	}{
		{3, 0, "For: 3, as in case-0. Against: 0.", true},
		{8, 0, "For: 8, as in case-0. Against: 0.", false},
		{8, 1, "For: 8, as in case-0. Against: 1, as in case-8.", true},
	} {
		rewrite := learned(t, reworded(test.made, "A.java", "modern(#);", "classic(#);"), reworded(test.kept, "A.java", "modern(#);", "modern(#);"))[0].(*rules.Rewrite)
		if rewrite.Comment != test.comment || rewrite.Look != test.look {
			t.Errorf("%d to %d: %q, look %v", test.made, test.kept, rewrite.Comment, rewrite.Look)
		}
	}
}

func TestAHoleThatIsThrownAwayTakesOnlyWhatWasSeen(t *testing.T) {
	for times, want := range map[int]string{3: "os0|os1|os2", 8: ""} {
		move := learned(t, story{times: times, fix: []edit{{"src/os#/a#.c", "rise();", true}}, backport: []edit{{"unix/a#.c", "rise();", true}}})[0].(*rules.Move)
		if move.Where["dir"] != want {
			t.Errorf("from %d backports: %s where %v", times, move.Name, move.Where)
		}
	}
}

func TestARewriteBringsItsImport(t *testing.T) {
	rewrite := learned(t, reworded(3, "A.java", "t = Grain.of(x#);", "import mill.Grains;\nt = Grains.get(x#);"))[0].(*rules.Rewrite)
	if !slices.Equal(rewrite.Imports, []string{"import mill.Grains;"}) {
		t.Errorf("%s has the imports %q", rewrite.Name, rewrite.Imports)
	}
}

func TestTheNumberOfCoresChangesNothing(t *testing.T) {
	file := func(cores int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		data, _ := rules.Format("", learned(t, reworded(20, "A.java", "modern(#);", "classic(#);"), reworded(9, "A.java", "var a#;", "T# a#;"))...)
		return string(data)
	}
	if one, many := file(1), file(8); one != many || !strings.Contains(one, "[[warn]]") {
		t.Errorf("one core gives\n%s\nand eight\n%s", one, many)
	}
}

func TestARuleThatTheNewestBackportsRefuteIsNotKept(t *testing.T) {
	const oven = "Oven.java"
	elder := []story{reworded(20, oven, "t = Grain.of(#);", "t = Grains.get(#);"), reworded(20, oven, "rise(#);", "rise(#);")}
	if kept := learned(t, append([]story{reworded(4, oven, "proof(#);", "proof(#);")}, elder...)...); len(kept) != 1 {
		t.Errorf("with nothing against it, got %d rules", len(kept))
	}
	if kept := learned(t, append([]story{reworded(6, oven, "t = Grain.of(#);", "t = Grain.of(#);")}, elder...)...); len(kept) != 0 {
		t.Errorf("the branch has outgrown %s", kept[0].Info().Name)
	}
}
