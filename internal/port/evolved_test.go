package port_test

import (
	"slices"
	"strings"
	"testing"

	"backport/internal/port"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// A fix adds a check to each of two functions and a test for them.
const (
	ladleBefore = `int fill_ladle(struct pot *pot, size_t amount)
{
	struct ladle *ladle = pot->ladle;

	rinse_ladle(ladle, pot->tap);
	// FILL
	ladle->level += amount;
	return notify_cook(pot, LADLE_FILLED);
}

int drain_pot(struct pot *pot, struct sink *sink)
{
	size_t waste = measure_soup(pot);

	open_valve(pot->valve, sink);
	// DRAIN
	flush_pipes(sink, waste);
	return sink->status;
}
`
	fillCheck = `	if (amount > ladle->capacity - ladle->level || !ladle->handle) {
		log_spill(pot, "the ladle would overflow", amount);
		return -EOVERFLOW;
	}
`
	drainCheck = `	if (sink->blocked && waste > SINK_MARGIN) {
		call_plumber(sink, waste);
		return -EBUSY;
	}
`
	kitchenTest  = "void test_kitchen(void)\n{\n\tstruct pot *pot = new_pot();\n\n\t// TEST\n\tfree_pot(pot);\n}\n"
	overflowTest = "\texpect_error(fill_ladle(pot, SIZE_MAX), -EOVERFLOW);\n"
)

func kitchen(fill, drain, test string) tree.Map {
	filled := strings.NewReplacer("\t// FILL\n", fill, "\t// DRAIN\n", drain, "\t// TEST\n", test)
	return tree.Map{
		"pot.c":         {Data: filled.Replace(ladleBefore), Mode: patch.Regular},
		"tests/check.c": {Data: filled.Replace(kitchenTest), Mode: patch.Regular},
	}
}

func TestAFixThatHasChangedSince(t *testing.T) {
	edit := func(code string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(code) }
	laterFill := edit(fillCheck, "log_spill(pot,", "log_spill(pot, LEVEL_WARN,", "-EOVERFLOW", "spill_error(pot)")
	const own = "\tcount_use(pot);\n"
	movedOut := kitchen("\tif (check_room(pot, ladle, amount))\n\t\treturn -1;\n", drainCheck, overflowTest)
	movedOut["pot.c"] = tree.File{Mode: patch.Regular, Data: "static int check_room(struct pot *pot, struct ladle *ladle, size_t amount)\n{\n" +
		fillCheck + "\treturn 0;\n}\n\n" + edit(movedOut["pot.c"].Data, "\trinse_ladle(ladle, pot->tap);\n", "", "ladle->level += amount", "pour(pot, amount)")}
	noDrain := kitchen(laterFill, "", overflowTest)
	noDrain["pot.c"] = tree.File{Mode: patch.Regular, Data: strings.Split(noDrain["pot.c"].Data, "int drain_pot")[0]}

	otherTest := kitchen(laterFill, drainCheck, "")
	otherTest["tests/check.c"] = tree.File{Mode: patch.Regular, Data: "int main(int argc, char **argv)\n{\n\treturn run_cases(argv[1]);\n}\n"}

	const there, dropped = port.AlreadyApplied, port.Dropped
	for name, c := range map[string]struct {
		target tree.Map
		want   []port.Outcome // of the three hunks; nil if it must not be recognised
	}{
		"reworded":                    {kitchen(laterFill, drainCheck, overflowTest), []port.Outcome{there, there, there}},
		"extended":                    {kitchen(edit(laterFill, "handle)", "handle || pot->cracked)"), own+drainCheck, overflowTest), []port.Outcome{there, there, there}},
		"moved to a helper":           {movedOut, []port.Outcome{there, there, there}},
		"its test is gone":            {otherTest, []port.Outcome{there, there, dropped}},
		"a function is gone":          {noDrain, []port.Outcome{there, dropped, there}},
		"one check is missing":        {kitchen(laterFill, "", overflowTest), nil},
		"and other code is there":     {kitchen(laterFill, own, overflowTest), nil},
		"the test is missing":         {kitchen(laterFill, drainCheck, ""), nil},
		"a condition is missing":      {kitchen(edit(laterFill, " || !ladle->handle", ""), drainCheck, overflowTest), nil},
		"the return is missing":       {kitchen(edit(laterFill, "\t\treturn spill_error(pot);\n", ""), drainCheck, overflowTest), nil},
		"it compares otherwise":       {kitchen(edit(laterFill, "amount >", "amount >="), drainCheck, overflowTest), nil},
		"it is commented out":         {kitchen("\t/*\n"+laterFill+"\t*/\n"+own, drainCheck, overflowTest), nil},
		"it is compiled out":          {kitchen("#if 0\n"+laterFill+"#endif\n", drainCheck, overflowTest), nil},
		"it is in the wrong function": {kitchen(own, laterFill+drainCheck, overflowTest), nil},
	} {
		t.Run(name, func(t *testing.T) {
			fix := &patch.Patch{}
			before, after := kitchen("", "", ""), kitchen(fillCheck, drainCheck, overflowTest)
			for _, path := range []string{"pot.c", "tests/check.c"} {
				file := patch.Diff(&patch.Version{Path: path, Data: before[path].Data}, &patch.Version{Path: path, Data: after[path].Data})
				file.Whole, fix.Files = nil, append(fix.Files, file)
			}
			plan := must(port.Port(port.Request{Patches: []*patch.Patch{fix}, Rules: must(rules.Load("")), Tree: c.target, Markers: true, Thorough: true}))
			var got []port.Outcome
			for _, r := range plan.Results {
				if got = append(got, r.Outcome); r.Marking != nil && r.Outcome != port.Rejected {
					t.Errorf("hunk %d is still marked", r.Hunk)
				}
			}
			isRecognised := len(plan.Changes) == 0 && plan.Status() != port.HasReject
			if isRecognised != (c.want != nil) || isRecognised && (!slices.Equal(got, c.want) || plan.Status() != port.NeedsLook) {
				t.Errorf("got %v with %d changes, want %v", got, len(plan.Changes), c.want)
			}
		})
	}
}

// Two places need the same check, and the target has it at one.
func TestOneCheckIsNotFoundTwice(t *testing.T) {
	const block = "\tlock_pantry(pantry);\n\tjar = take_jar(pantry, label);\n\tcount_jars(pantry);\n%s\topen_lid(jar);\n\tsniff(jar);\n\tunlock_pantry(pantry);\n"
	const check = "\tif (!jar || jar->sealed_until > today())\n\t\treturn complain(pantry, label);\n"
	file := func(first, second string) string {
		return "void tidy(void)\n{\n" + first + strings.Repeat("\tsweep();\n", 8) + second + "}\n"
	}
	with := func(code string) string { return strings.Replace(block, "%s", code, 1) }
	fix := patch.Diff(&patch.Version{Path: "a.c", Data: file(with(""), with(""))}, &patch.Version{Path: "a.c", Data: file(with(check), with(check))})
	fix.Whole = nil
	target := file(with(strings.Replace(check, "label)", "label, LOUDLY)", 1)), "\tjar = grab(pantry);\n\ttaste(jar);\n")
	plan := must(port.Port(port.Request{
		Patches: []*patch.Patch{{Files: []*patch.File{fix}}}, Rules: must(rules.Load("")), Tree: tree.Map{"a.c": {Data: target, Mode: patch.Regular}},
	}))
	if plan.Status() != port.HasReject {
		t.Errorf("got %+v", plan.Results)
	}
}

// The rest of a fix is there, and one change only seems to be.
func TestLookalikesAreNotTheFix(t *testing.T) {
	const helper = "*int count_spoons(struct drawer *drawer)\n*{\n*\treturn drawer->spoons + drawer->teaspoons * SMALL;\n*}\n*\n" +
		" void first(void);\n void second(void);\n void third(void);\n void fourth(void);\n void fifth(void);\n void sixth(void);\n void seventh(void);\n"
	for name, source := range map[string]string{
		"a sibling of the new line": " void lay(void)\n {\n \tplace(table, FORK);\nU\tplace(table, KNIFE);\nT\tplace(table, BLADE);\n>\tplace(table, SPOON);\n \tplace(table, CUP);\n }\n",
		"an older form of removed words": " void tell(void)\n {\n \topen_log();\n<\tsay(user->name, user->password, user->role);\n>\tsay(user->name, user->role);\n" +
			"T\tsay(user->name, hex(password), user->role);\n \tclose_log();\n }\n",
		"another format": " void tell(void)\n {\n \topen_log();\n<\tsay(\"%s\", name);\n>\tsay(\"%.9s\", name);\nT\tsay(\"%-s\", name);\n \tclose_log();\n }\n",
	} {
		request := story{"a.c": helper + source}.request(false)
		request.Thorough = true
		if plan := must(port.Port(request)); len(plan.Changes) == 0 && plan.Status() != port.HasReject {
			t.Errorf("%s: got %+v", name, plan.Results)
		}
	}
}

func TestATestThatLacksATagIsNotTheNewOne(t *testing.T) {
	const tags = "/*\n * @test\n * @summary bake every loaf on the list\n * @library /kitchen/lib\n%s * @run main/timeout=600 bakery.Runner loaves\n */\n"
	fix := patch.Diff(nil, &patch.Version{Path: "test/Bake.java", Data: strings.Replace(tags, "%s", " * @modules bakery.oven\n", 1)})
	target := tree.Map{"test/Bake.java": {Data: strings.Replace(tags, "%s", "", 1), Mode: patch.Regular}}
	plan := must(port.Port(port.Request{Patches: []*patch.Patch{{Files: []*patch.File{fix}}}, Rules: must(rules.Load("")), Tree: target}))
	if plan.Status() != port.HasReject {
		t.Errorf("got %+v", plan.Results)
	}
}
