package port_test

import (
	"slices"
	"strings"
	"testing"

	"backport/internal/port"
	"backport/patch"
)

// tuningBlock returns a change with three lines of context on each side. Its marks
// are those of the context, the old line and the new one; a new one is optional.
func tuningBlock(marks string) string {
	block := tuningLines(marks[:1]+"above", 3) + marks[1:2] + "stale;\n"
	if len(marks) > 2 {
		block += marks[2:] + "fresh;\n"
	}
	return block + tuningLines(marks[:1]+"below", 3)
}

// tuningScatter returns the target's own copies of the block's lines, backwards.
func tuningScatter(copies int) string {
	lines := slices.Collect(strings.Lines(tuningBlock("TT")))
	slices.Reverse(lines)
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.Repeat(line, copies))
	}
	return out.String()
}

// tuningAlike returns lines of upstream's, and then the target's versions of them.
func tuningAlike(from, to int) string {
	return tuningRange("Ua#(b#, c#, d#);\n", from, to) + tuningRange("Ta#(b#, c#, e#);\n", from, to)
}

func tuningFile(parts ...string) story { return story{"pool.js": strings.Join(parts, "")} }

func tuningProse(parts ...string) story { return story{"notes.txt": strings.Join(parts, "")} }

func TestTuningOfFit(t *testing.T) {
	const little, noPlace = "little of the hunk's context", "no place has enough"
	// The target has these 4 lines of a hunk, and what a case adds.
	const core = " first;\n second;\n-stale;\n+fresh;\n third;\n"
	lacking := func(line string) func(int) story {
		return func(n int) story { return tuningFile(core, strings.Repeat(line, n)) }
	}
	ofHundred := func(n int) story {
		return tuningFile(core, tuningRange(" line#;\n", 4, n), tuningRange("Uline#;\n", n, 100))
	}
	pinned := func(old string, lacked int) story {
		return tuningFile(tuningLines("Uabove", lacked/2), "T\n-"+old+"\n+fresh;\nT\n", tuningLines("Ubelow", lacked-lacked/2))
	}
	at := tuningHunkAt(20)
	runTuning(t, []tuningCase{
		{name: "sureFit", fix: at, story: ofHundred, sides: []tuningSide{tuningClean(55), tuningLook(54, little)}},
		{name: "minFit", fix: at, story: ofHundred, sides: []tuningSide{tuningLook(28, little), tuningReject(27, noPlace)}},
		{name: "blankWeight", fix: at, story: lacking("U\n"), sides: []tuningSide{tuningClean(32), tuningLook(33, little)}},
		{name: "symbolWeight", fix: at, story: lacking("U;\n"), sides: []tuningSide{tuningClean(16), tuningLook(17, little)}},
		{name: "rareWeight", fix: at, story: lacking("Ulacked;\n"), sides: []tuningSide{tuningClean(3), tuningLook(4, little)}},

		{name: "commonWeight", fix: at, story: func(n int) story {
			return tuningFile(strings.Repeat("Tcommon;\n", 3), tuningLines("Town", 5), core, strings.Repeat("Ucommon;\n", n))
		}, sides: []tuningSide{tuningClean(6), tuningLook(7, little)}},

		{name: "alikeDivisor", fix: at, story: func(n int) story {
			return tuningFile(core, tuningRange("Ua#(b#, c#, d#);\n", 0, 20), tuningRange("Ta#(b#, c#, e#);\n", 0, n))
		}, sides: []tuningSide{tuningClean(19), tuningLook(18, little)}},

		// A line of 20 words, of which the target's version has n, tips the fit.
		{name: "Alike", fix: at, story: func(n int) story {
			return tuningProse(core, "U", tuningRange("word# ", 0, 20), "\nT", tuningRange("word# ", 0, n), tuningRange("own# ", n, 20), "\n",
				tuningLines("Ulacked", 2), "U;\nU;\n")
		}, sides: []tuningSide{tuningClean(11), tuningLook(10, little)}},

		{name: "gapCost and gapLineCost", fix: at, story: func(n int) story {
			return tuningFile(core, tuningLines(" near", 6), tuningLines("Town", n), tuningLines(" far", 3), tuningLines("Ulacked", 7))
		}, sides: []tuningSide{tuningClean(61), tuningLook(62, little)}},

		{name: "pinLength", fix: at, story: func(n int) story { return pinned(strings.Repeat("s", n-1)+";", 6) },
			sides: []tuningSide{tuningClean(16), tuningReject(15, noPlace)}},

		{name: "faintFit", fix: at, story: func(n int) story { return pinned("the_stale_statement;", n) },
			sides: []tuningSide{tuningClean(10), tuningReject(11, noPlace)}},

		{name: "strayOneIn", fix: at, story: func(n int) story {
			return tuningFile(tuningLines("Ulacked", 20), tuningLines("<stale", 9), ">fresh;\nUlast;\n", tuningLines("Tstale", n))
		}, sides: []tuningSide{tuningReject(3, "not in this file"), tuningReject(4, noPlace)}},
	})
}

func TestTuningOfChoosingAPlace(t *testing.T) {
	const tie, nearer, far = "equally well", "nearer to", "far from its line number"
	// The hunk fits at two distances from line 101, where it says that it is.
	twice := func(near, far int) story {
		return tuningFile(tuningLines("Ttop", 100-near), tuningBlock(" -+"), tuningLines("Tgap", near+far-7), tuningBlock("TT"))
	}
	distant := func(distance, copies int) story {
		return tuningFile(tuningLines("Ttop", 100+distance), tuningBlock(" -+"), tuningLines("Tgap", 100), tuningScatter(copies-1))
	}
	// partly returns the first n lines of a hunk of 100.
	partly := func(marks string, n int) string { return tuningBlock(marks) + tuningRange(marks[:1]+"line#;\n", 7, n) }
	at := tuningHunkAt(101)
	runTuning(t, []tuningCase{
		{name: "fartherLines", fix: at, story: func(n int) story { return twice(1, n) },
			sides: []tuningSide{tuningLook(13, nearer), tuningReject(12, tie)}},

		{name: "fartherTimes", fix: at, story: func(n int) story { return twice(20, n) },
			sides: []tuningSide{tuningLook(89, nearer), tuningReject(88, tie)}},

		{name: "farAway", fix: at, story: func(n int) story { return distant(n, 3) },
			sides: []tuningSide{tuningClean(500), tuningLook(501, far)}},

		{name: "commonFrom", fix: at, story: func(n int) story { return distant(1200, n) },
			sides: []tuningSide{tuningClean(2), tuningLook(3, far)}},

		{name: "clearLead", fix: at, story: func(n int) story {
			return tuningFile(partly("TT", 100-n), tuningLines("Tgap", 100+n), partly(" -+", 100))
		}, sides: []tuningSide{tuningClean(12), tuningReject(11, tie)}},

		// The hunk's function has n of its lines, and another has them all.
		{name: "sectionBonus", fix: func(s story) *patch.File {
			file := at(s)
			file.Hunks[0].Section = "function drain() {"
			return file
		}, story: func(n int) story {
			indented := strings.NewReplacer("above", "\tabove", "stale", "\tstale", "fresh", "\tfresh", "below", "\tbelow", "line", "\tline").Replace
			return tuningFile("Tfunction drain() {\n", indented(partly("Tx=", n)), tuningLines("T\town", 196-n), "T}\nTfunction fill() {\n",
				indented(partly("TT", 100)), "T}\n", indented(partly("U<>", 100)))
		}, sides: []tuningSide{tuningLook(52, "little of the hunk's context"), tuningReject(51, tie)}},

		{name: "twinFit", fix: at, story: func(n int) story {
			return tuningFile(tuningLines("Ttop", 100), partly("TT", n), tuningLines("Tgap", 100), partly(" -+", 100))
		}, sides: []tuningSide{tuningClean(44), tuningLook(45, nearer)}},

		// The first hunk fits in full only after the second, and lacks n lines before it.
		{name: "outOfReach", story: func(n int) story {
			inOrder, outOfOrder := "Tx=", "TT"
			if n > 2 {
				inOrder, outOfOrder = outOfOrder, inOrder
			}
			return tuningFile(tuningBlock("U<>"), strings.TrimSuffix(tuningBlock(inOrder), tuningRange("Tbelow#;\n", 3-n, 3)),
				tuningLines(" gap", 60), "-old;\n+new;\n", tuningLines(" rest", 60), tuningBlock(outOfOrder))
		}, sides: []tuningSide{tuningClean(2), tuningLook(3, nearer)}},

		// The hunk adds a first line, and the target has n of its own there.
		{name: "slack", story: func(n int) story { return tuningFile(tuningLines("Town", n), "+fresh;\n", tuningLines(" line", 5)) },
			sides: []tuningSide{tuningLook(40, "both sides add lines"), tuningClean(41)}},
	})
}

func TestTuningOfSearchBounds(t *testing.T) {
	filler := func(n int) string { return strings.Repeat("T\n", n) }
	pinned := tuningLines(" above", 4) + "-the_stale_statement;\n+fresh;\n" + tuningLines(" below", 5)
	at := tuningHunkAt(2)
	runTuning(t, []tuningCase{
		// Each line occurs n times, in a file that is too long to align in full.
		{name: "maxAnchor", fix: at, story: func(n int) story {
			return tuningFile(strings.Replace(tuningBlock(" -+"), " above1", "Town;\n above1", 1), filler(20_000), tuningScatter(n-1))
		}, sides: []tuningSide{tuningClean(40), tuningReject(41, "no place has enough")}},

		{name: "maxProbes", fix: at, story: func(n int) story { return tuningFile(tuningScatter(n-1), tuningBlock(" -+")) },
			sides: []tuningSide{tuningLook(2000, "far from its line number"), tuningReject(2001, "no place has enough")}},

		// In a file of n lines, the hunk's 10 are only alike.
		{name: "maxCellsUnanchored", fix: at, story: func(n int) story {
			return tuningFile(tuningAlike(0, 5), "+fresh;\n", tuningAlike(5, 10), filler(n-10))
		}, sides: []tuningSide{tuningLook(6250, "little of the hunk's context"), tuningReject(6251, "not in this file")}},

		// Both the hunk and the file have n lines, nearly all only alike.
		{name: "maxCells", fix: at, story: func(n int) story { return tuningFile(" first;\n+fresh;\n second;\n", tuningAlike(2, n)) },
			sides: []tuningSide{tuningLook(500, "little of the hunk's context"), tuningReject(501, "not in this file")}},

		{name: "maxCellsBetween", whole: true, story: func(n int) story {
			return tuningFile(" first;\n", tuningAlike(0, n/2), "+fresh;\n", tuningAlike(n/2, n), " last;\n")
		}, sides: []tuningSide{tuningLook(158, "little of the hunk's context"), tuningReject(159, "not in this file")}},

		// A unique line pins a place with 10 of 100 lines. Another place has n of the rest.
		{name: "splitFit", fix: at, story: func(n int) story {
			return tuningFile(tuningLines("Tlacked", n), pinned, tuningLines("Ulacked", 90))
		}, sides: []tuningSide{tuningClean(14)}},

		// Each of n such places is tried first, and so is the stretch before it.
		{name: "maxWindows", fix: at, story: func(n int) story {
			return tuningFile(strings.Repeat(tuningLines("Tlacked", 30), n), pinned, tuningLines("Ulacked", 80))
		}, sides: []tuningSide{tuningClean(31), tuningReject(32, "no place has enough")}},

		// Only the nth nearest copy of the first hunk's lines comes before the second hunk.
		{name: "maxPlaces", story: func(n int) story {
			return tuningFile(tuningLines("Utop", 200), tuningBlock(" -+"), tuningLines(" gap", 10), "-old;\n+new;\n", tuningLines(" rest", 10),
				strings.Repeat(tuningBlock("TT"), n-1), filler(20_000), tuningScatter(100))
		}, sides: []tuningSide{tuningClean(16)}},

		{name: "noticeReach", story: func(n int) story {
			return tuningFile("<// Copyright 2001, 2010 Acme\n>// Copyright 2001, 2020 Acme\n", filler(n-1),
				"x// Copyright 1999, 2005 Acme\n=// Copyright 1999, 2020 Acme\n")
		}, sides: []tuningSide{tuningClean(200), {201, port.Clean, "no notice of this holder", false}}},
	})
}

func TestTuningOfRecognisingAnAppliedHunk(t *testing.T) {
	// One line of the context differs, so neither side of the hunk is there in full.
	drifted := func(change, elsewhere string) story {
		return tuningFile(elsewhere, tuningLines("Tgap", 150), tuningLines(" above", 2), "Ulacked;\n", change, tuningLines(" below", 3))
	}
	at := tuningHunkAt(150)
	runTuning(t, []tuningCase{
		{name: "leftOneIn", fix: at, story: func(n int) story { return drifted(tuningLines("<stale", 24)+"*fresh;\n", tuningLines("Tstale", n)) },
			sides: []tuningSide{tuningClean(7), tuningReject(8, "")}},

		{name: "maxMovedShare", fix: at, story: func(n int) story { return drifted(tuningLines("<stale", 4), tuningLines("Tstale", n)) },
			sides: []tuningSide{tuningClean(2), tuningReject(3, "not here")}},

		// The target has all the added lines, and n of the context's 20.
		{name: "contextVotes", fix: at, story: func(n int) story {
			return tuningFile(tuningLines("Uabove", 10), tuningLines("*fresh", 80), tuningLines(" below", n), tuningRange("Ubelow#;\n", n, 10))
		}, sides: []tuningSide{tuningClean(1), tuningRecognised(0, "changed it since")}},

		// The target has the added lines above n blank ones, and upstream adds them below.
		{name: "besideSlack", fix: at, story: func(n int) story {
			mark := ">"
			if n > 2 {
				mark = "+"
			}
			return tuningFile(tuningLines("Tdistinctive_line", 2), strings.Repeat(" \n", n), tuningLines(mark+"distinctive_line", 2), tuningLines(" below", 3))
		}, sides: []tuningSide{tuningClean(2), tuningLook(3, "may be there already")}},

		// A version of one of two removed lines is the nth line after the added one.
		{name: "removedReach", fix: at, story: func(n int) story {
			return tuningFile(tuningLines(" above", 6), "<stale(a, b, c);\n<other;\n*fresh;\n", tuningLines("Ubelow", 3),
				tuningLines("Town", n-1), "Tstale(a, b, d);\n")
		}, sides: []tuningSide{tuningReject(4, ""), tuningClean(5)}},
	})
}

func TestTuningOfMergingAClash(t *testing.T) {
	above, below := tuningLines(" above", 3), tuningLines(" below", 3)
	// words returns a line of some words, the first n of which are upstream's.
	words := func(mark string, n, all int, last string) string {
		return mark + tuningRange("word# ", 1, n) + tuningRange("own# ", n, all) + last + "\n"
	}
	const bothAdd, bothAdded = "both sides add lines", "both sides added lines"
	runTuning(t, []tuningCase{
		{name: "nearCopy", story: func(n int) story {
			return tuningProse(above, words("T", n, 20, "last"), words("+", 20, 20, "last"), below)
		}, sides: []tuningSide{tuningLook(15, bothAdd), tuningRecognised(16, "changed it since")}},

		{name: "resemblingShare", story: func(n int) story {
			return tuningFile(above, tuningRange("Ta#(b#, c#, d#, e#);\n", 0, n), tuningRange("+a#(b#, c#, d#, f#);\n", 0, 10), below)
		}, sides: []tuningSide{tuningLook(4, bothAdd), tuningReject(5, bothAdded)}},

		{name: "driftedShare", story: func(n int) story {
			return tuningFile(above, tuningLines("-stale", n-1), tuningRange("<stale#;\nxown#;\n", n, 12), "-last;\n", below)
		}, sides: []tuningSide{tuningLook(9, "removed lines differ"), tuningReject(8, "both sides changed")}},

		// Upstream edits 10 lines, of which the target lacks n and has its own version of the rest.
		{name: "maxLackedShare", story: func(n int) story {
			return tuningFile(above, tuningRange("<a#(b#, c#, d#, stale);\n", 0, 10), tuningRange(">a#(b#, c#, d#, fresh);\n", 0, 10),
				tuningRange("xa#(own, c#, d#, stale);\n=a#(own, c#, d#, fresh);\n", n, 10), below)
		}, sides: []tuningSide{tuningLook(5, "line by line"), tuningReject(6, "both sides changed")}},

		{name: "keptShare", story: func(n int) story {
			line := func(mark, first string, n int) string { return words(mark+first+" ", n-1, 19, "last") }
			return tuningProse(above, line("<", "stale", 20), line(">", "fresh", 20), line("x", "stale", n), line("=", "fresh", n), below)
		}, sides: []tuningSide{tuningLook(10, "word by word"), tuningReject(9, "both sides changed")}},

		// The target has more arguments, and wraps the call over n lines.
		{name: "wrapTimes", story: func(n int) story {
			return tuningFile(above, "<call(a, b, c, d, e, f, stale);\n>call(a, b, c, d, e, f, fresh);\n",
				"Tcall(a, b, c, d, e,\n", tuningRange("Town#,\n", 2, n), "xf, stale);\n=f, fresh);\n", below)
		}, sides: []tuningSide{tuningLook(3, "word by word"), tuningReject(4, "both sides changed")}},

		// Two years are a span, whose end moves. More are a list, which grows.
		{name: "spanParts", story: func(n int) story {
			years := map[int][2]string{2: {"1999, 2005", "1999, 2020"}, 3: {"1999, 2002, 2005", "1999, 2002, 2005, 2020"}}[n]
			return tuningFile("<// Copyright 2001, 2010 Acme\n>// Copyright 2001, 2020 Acme\n",
				"x// Copyright "+years[0]+" Acme\n=// Copyright "+years[1]+" Acme\n", below)
		}, sides: []tuningSide{tuningClean(2), tuningClean(3)}},
	})
}

func TestTuningOfWhatAConflictShows(t *testing.T) {
	s := tuningFile(tuningLines(" above", 3), "<stale;\n>fresh;\n", tuningLines(" below", 8))
	plan := must(port.Port(s.request(false)))
	want := []string{"below0;", "below1;", "below2;"}
	if conflict := plan.Results[0].Conflict; conflict == nil || !slices.Equal(conflict.Has, want) {
		t.Errorf("got %+v, want the lines %q", conflict, want)
	}
}
