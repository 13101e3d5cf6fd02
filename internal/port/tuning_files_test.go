package port_test

import (
	"fmt"
	"strings"
	"testing"

	"backport/internal/port"
	"backport/patch"
)

// tuningTheirs is a file of 100 lines, of which upstream changes the first.
var tuningTheirs = "<stale;\n>fresh;\n" + tuningRange("Uline#;\n", 1, 100)

// tuningOurs is the target's version, with n of those lines. The port changes it.
func tuningOurs(n int) string { return "xstale;\n=fresh;\n" + tuningRange("Tline#;\n", 1, n) }

// tuningOther is such a version that the port leaves alone.
func tuningOther(n int) string { return "Tstale;\n" + tuningRange("Tline#;\n", 1, n) }

func TestTuningOfFindingAFile(t *testing.T) {
	const absent, renamed = "no such file", "has another name"
	runTuning(t, []tuningCase{
		{name: "sureFit", whole: true, story: func(n int) story {
			return story{"src/pool.js": tuningTheirs, "lib/pool.js": tuningOurs(n), "src/main.js": " main;\n", "lib/main.js": " main;\n"}
		}, sides: []tuningSide{tuningClean(50), tuningReject(49, absent)}},

		{name: "likelyFit", whole: true, story: func(n int) story {
			return story{"src/core/pool.js": tuningTheirs, "lib/core/pool.js": tuningOurs(n)}
		}, sides: []tuningSide{tuningClean(25), tuningReject(24, absent)}},

		{name: "sureSuffix", whole: true, story: func(n int) story {
			suffix := tuningRange("dir#/", 1, n) + "pool.js"
			return story{"src/" + suffix: tuningTheirs, "lib/" + suffix: tuningOurs(10)}
		}, sides: []tuningSide{tuningClean(3), tuningReject(2, absent)}},

		{name: "fitStep", whole: true, story: func(n int) story {
			return story{"src/pool.js": tuningTheirs, "lib/pool.js": tuningOurs(n), "ext/pool.js": tuningOther(60)}
		}, sides: []tuningSide{tuningLook(70, "same name in another directory"), tuningReject(69, "fit equally well")}},

		{name: "renamedFit", whole: true, story: func(n int) story {
			return story{"pool.js": tuningTheirs, "tank.js": tuningOurs(n)}
		}, sides: []tuningSide{tuningClean(50), tuningReject(49, absent)}},

		{name: "renamedLead", whole: true, story: func(n int) story {
			return story{"pool.js": tuningTheirs, "tank.js": tuningOurs(60 + n), "vat.js": tuningOther(60)}
		}, sides: []tuningSide{tuningClean(20), tuningReject(19, absent)}},

		{name: "minEvidence", story: func(n int) story {
			return story{"pool.js": "<stale;\n>fresh;\n" + tuningRange("Uline#;\n", 1, n), "tank.js": tuningOurs(n)}
		}, sides: []tuningSide{tuningLook(3, renamed), tuningReject(2, absent)}},

		{name: "maxNeighbours", whole: true, story: func(n int) story {
			s := story{"pool.js": tuningTheirs, "tank.js": tuningOurs(100)}
			for i := range n - 1 {
				s[fmt.Sprintf("rack%d.js", i)] = "Town;\n"
			}
			return s
		}, sides: []tuningSide{tuningClean(250), tuningReject(251, absent)}},

		// Of the files beside a new one upstream, the target has only the nth.
		{name: "maxOldNeighbours", whole: true, story: func(n int) story {
			s := story{"src/core/pool.js": ">fresh;\n", "lib/core/pool.js": "=fresh;\n", "src/core/tank.js": "Utank;\n", "lib/core/tank.js": "Ttank;\n"}
			for i := range n - 1 {
				s[fmt.Sprintf("src/core/rack%d.js", i)] = "Urack;\n"
			}
			return s
		}, sides: []tuningSide{tuningClean(12)}},

		{name: "strayDepth", whole: true, story: func(n int) story {
			return story{
				"src/core/pool.js": tuningTheirs, "lib/core/pool.js": tuningOurs(100), "docs/index.txt": " index\n",
				"docs/" + tuningRange("dir#/", 0, n) + "pool.txt": "+about pools\n",
			}
		}, sides: []tuningSide{tuningClean(2), tuningLook(3, "keeps upstream's path")}},
	})
}

func TestTuningOfFileOperations(t *testing.T) {
	content := tuningLines("line", 100)
	deletion := func(path string) func(story) *patch.File {
		return func(story) *patch.File { return patch.Diff(&patch.Version{Path: path, Data: content}, nil) }
	}
	move := func(op patch.Op) func(story) *patch.File {
		return func(story) *patch.File {
			return &patch.File{Op: op, OldPath: "pool.js", NewPath: "tank.js", Whole: &patch.Whole{Old: content, New: content}}
		}
	}
	const unproven = "does not show that it is the same one"
	runTuning(t, []tuningCase{
		{name: "deleteFit", fix: deletion("pool.js"), story: func(n int) story {
			return story{"pool.js": tuningLines("xline", n) + tuningLines("xown", 50)}
		}, sides: []tuningSide{tuningLook(10, "although it differs"), tuningReject(9, "mostly different")}},

		{name: "sureFit", fix: deletion("src/core/pool.js"), story: func(n int) story {
			return story{"lib/core/pool.js": tuningLines("xline", n)}
		}, sides: []tuningSide{tuningLook(50, "by the end of its path"), tuningReject(49, "mostly different")}},

		{name: "arrivedFit", fix: move(patch.Rename), story: func(n int) story {
			return story{"tank.js": tuningLines("Tline", n)}
		}, sides: []tuningSide{{70, port.Clean, "already renamed", false}, tuningLook(69, unproven)}},

		{name: "copyFit", fix: move(patch.Copy), story: func(n int) story {
			return story{"pool.js": tuningLines("Tline", 100), "tank.js": tuningLines("Tline", n)}
		}, sides: []tuningSide{tuningLook(40, unproven), tuningReject(39, "which is taken")}},
	})
}

func TestTuningOfFindingMovedCode(t *testing.T) {
	const moved, absent = "upstream has this code in", "not in this file"
	// The hunk has 7 lines. The target's file has none, and its home the first n.
	movedTo := func(own, home string, n int) story {
		return story{
			own:  "Town;\n" + tuningLines("Uabove", 3) + "<the_stale_statement;\n>fresh;\n" + tuningLines("Ubelow", 3),
			home: "Tfirst;\n" + tuningRange("Tabove#;\n", max(4-n, 0), 3) + "xthe_stale_statement;\n=fresh;\n" + tuningLines("Tbelow", n-4),
		}
	}
	// Other files have the first of the hunk's names, which go from long to short.
	names := []string{"the_longest_of_names", "a_very_long_name", "a_long_name", "a_name", "name", "nm"}
	mentioned := func(others, shared int) story {
		lines := func(mark string, names []string) string {
			return mark + "int " + strings.Join(names, ";\n"+mark+"int ") + ";\n"
		}
		s := story{
			"core/pool.c": "Tlong own;\n" + lines("U", names[:3]) + ">int fresh;\n" + lines("U", names[3:]),
			"util/tank.c": lines("T", names[:3]) + "=int fresh;\n" + lines("T", names[3:]),
		}
		for i := range others {
			s[fmt.Sprintf("misc/user%d.c", i)] = "Tlong " + strings.Join(names[:shared], ", ") + ";\n"
		}
		return s
	}
	runTuning(t, []tuningCase{
		{name: "minMovedLines", story: func(n int) story {
			return story{"pool.js": "Town;\n<stale;\n>fresh;\n" + tuningRange("Uline#;\n", 1, n), "pool_impl.js": tuningOurs(n)}
		}, sides: []tuningSide{tuningLook(2, moved), tuningReject(1, absent)}},

		{name: "relativeFit", story: func(n int) story { return movedTo("pool.js", "pool_impl.js", n) },
			sides: []tuningSide{tuningLook(3, moved), tuningReject(2, absent)}},

		{name: "minStem", story: func(n int) story { return movedTo("io"[:n]+".js", "io_impl.js", 7) },
			sides: []tuningSide{tuningLook(2, moved), tuningReject(1, absent)}},

		{name: "stemEnding", story: func(n int) story {
			ending := "controllers"[:n] + ".js"
			return movedTo("pool"+ending, "tank"+ending, 7)
		}, sides: []tuningSide{tuningLook(10, moved), tuningReject(9, absent)}},

		{name: "maxFellows", story: func(n int) story {
			s := movedTo("pool.js", "tank.js", 7)
			s["tank.js"] += tuningLines(" rest", 5) + "*done;\n"
			for i := range n - 2 {
				s[fmt.Sprintf("rack%d.js", i)] = " rack;\n*done;\n"
			}
			return s
		}, sides: []tuningSide{tuningLook(30, moved), tuningRecognised(31, "but not the code")}},

		{name: "clueCount", story: func(n int) story { return mentioned(20, n) },
			sides: []tuningSide{tuningLook(3, moved), tuningReject(4, absent)}},

		{name: "maxMentioning", story: func(n int) story { return mentioned(n-1, len(names)) },
			sides: []tuningSide{tuningLook(5, moved), tuningReject(6, absent)}},
	})
}
