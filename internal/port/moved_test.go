package port_test

import (
	"strings"
	"testing"

	"backport/internal/note"
	"backport/internal/port"
)

// marked gives each line of a text a story's mark, but for the changed lines, whose
// marks are replaced as the pairs in except say.
func marked(mark, source string, except ...string) (lines string) {
	replace := strings.NewReplacer(except...)
	for line := range strings.Lines(strings.TrimPrefix(source, "\n")) {
		if other := replace.Replace(line[:1]); other != line[:1] || line[0] == '+' || line[0] == '-' {
			lines += other + line[1:]
		} else {
			lines += mark + line
		}
	}
	return lines
}

const tally = `
int count_members(struct roster *roster)
{
    int total_members = roster->voter_count;
+    total_members += roster->learner_count;
    report_total(roster, total_members);
    return total_members;
}
`

var theirTally, ourTally = marked("U", tally, "+", ">"), marked("T", tally, "+", "=")

const roster = " struct roster { int voter_count, learner_count; };\n void report_total(struct roster *, int);\n"

func TestCodeIsFoundWhereTheTargetHasIt(t *testing.T) {
	t.Run("in a file of another name and directory", func(t *testing.T) {
		story{"roster.h": roster, "store/util.c": theirTally, "server/vote.c": ourTally}.expect(t, true, verdict{})
	})
	t.Run("in a file that upstream split it off from", func(t *testing.T) {
		story{"roster.h": roster, "store/util.c": theirTally, "server/vote.c": " int quorum;\n" + ourTally}.expect(t, true, verdict{})
	})
	t.Run("not in a copy that upstream has too", func(t *testing.T) {
		twin := marked(" ", strings.Replace(tally, "+    total_members += roster->learner_count;\n", "", 1))
		request := story{"roster.h": roster, "store/aix.c": theirTally, "store/linux.c": twin}.request(true)
		if status := must(port.Port(request)).Status(); status == port.Clean {
			t.Errorf("status %s", status)
		}
	})
	t.Run("upstream moved the file", func(t *testing.T) {
		story{"roster.h": roster, "store/util.c": theirTally, "server/util.c": ourTally}.expect(t, true, verdict{})
	})
	t.Run("a bare diff cannot show that", func(t *testing.T) {
		request := story{"roster.h": roster, "store/util.c": theirTally, "server/util.c": ourTally}.request(false)
		if status := must(port.Port(request)).Status(); status != port.NeedsLook {
			t.Errorf("status %s", status)
		}
	})
	t.Run("a twin for another platform", func(t *testing.T) {
		twin := marked(" ", strings.Replace(tally, "+    total_members += roster->learner_count;\n", "", 1))
		request := story{"roster.h": roster, "aix/util.c": theirTally, "linux/util.c": twin}.request(true)
		if status := must(port.Port(request)).Status(); status == port.Clean {
			t.Errorf("status %s", status)
		}
	})
}

func TestANewFileJoinsItsNeighbours(t *testing.T) {
	story{
		"src/young/cart/Till.java": "Upackage young.cart;\nUclass Till {}\n",
		"src/young/cart/Bag.java":  ">package young.cart;\n>class Bag {}\n",
		"src/elder/cart/Till.java": "Tpackage elder.cart;\nTclass Till {}\n",
		"src/elder/cart/Bag.java":  "=package elder.cart;\n=class Bag {}\n",
	}.expect(t, true, verdict{})
}

func TestAnEntryGoesToTheComingRelease(t *testing.T) {
	t.Run("under its topic", func(t *testing.T) {
		story{"CHANGELOG.md": `
 # Changelog

 ## Unreleased

T### Fixed
T
T- The till rounds down.
=- A bag may be empty.
T
T## 1.4.2
T
 ### Fixed

 - The cart keeps its order.
 - Coupons expire at midnight.
>- A bag may be empty.

 ## 1.4.1

 - First release.
`}.expect(t, true, verdict{})
	})
	t.Run("which is opened if there is none", func(t *testing.T) {
		story{"CHANGELOG.md": `
 # Changelog

&## Unreleased
&
=- A bag may be empty.
=
T## 1.4.2
T
 - The cart keeps its order.
 - Coupons expire at midnight.
>- A bag may be empty.

 ## 1.4.1
`}.expect(t, true, verdict{look: note.Element, says: "no coming release"})
	})
}

func TestAnEditOfTheNotesOfAnOlderReleaseGetsALook(t *testing.T) {
	story{"CHANGELOG.md": `
 # Changelog

 ## Unreleased

T- The till rounds down.
T
T## 1.4.2
T
 - The cart keeps its order.
-- Coupons expire at midnight.
+- Coupons expire at noon.
 - Bags are free.

 ## 1.4.1
`}.expect(t, true, verdict{look: note.Placement, says: "an older one"})
}

func TestACommentThatTheTargetLacksIsLeftOut(t *testing.T) {
	const source = `
 int open_till(struct till *till)
 {
     lock_drawer(till);
<    /* The drawer is counted twice. */
>    /* The drawer is counted once. */
     count_drawer(till);
     return till->coins;
 }
`
	story{"till.c": source}.expect(t, true, verdict{look: note.Drop, says: "this comment is left out"})
	directive := strings.NewReplacer("/* The drawer is counted twice. */", "//go:nosplit here", "/* The drawer is counted once. */", "//go:noinline here")
	story{"till.c": directive.Replace(source)}.expect(t, true, verdict{rejects: 1})
}

func TestNamesOfOtherKinds(t *testing.T) {
	runTwins(t, []storyCase{
		{"a macro of one parameter", story{"a.c": `
?#define LOG(a, b) (a + b)
!#define LOG(a) (a)
 int n;
 int m;
 int k;
 void g(void)
 {
     n++;
+    n = LOG(1, 2);
 }
`}, verdict{look: note.Build, says: "does not take 2", at: "LOG(1, 2)"}},
	})
	story{"Makefile": `
 all:
 	cc -c till.c
+	$(call sign_object, till.o)
 	cc -o till till.o
`, "tools.mk": "Usign_object = sign $1\n VERSION = 1\n"}.expect(t, true, verdict{look: note.Build, says: "sign_object", at: "sign_object"})
}

func TestMembersAfterALoneMacroAreKnown(t *testing.T) {
	story{"till.hpp": `
 class Till {
T  TILL_HOOKS
  protected:
   bool is_open() const { return true; }
   int coins;
 };
`, "shop.cpp": `
 #include "till.hpp"
 void close(Till* till) {
+  till->is_open();
 }
`}.expect(t, true, verdict{})
}

func TestOnlyADeclaredNameIsUnexported(t *testing.T) {
	story{"oven_test.go": `
 package oven

 func TestBake(t *testing.T) {
+	cool(t.Context())
 }

 func cool(any) {}
`}.expect(t, false, verdict{look: note.Build, says: "no Context", at: "t.Context()"})
}

func TestAScriptNamesNoFileThatOnlyUpstreamHas(t *testing.T) {
	files := story{"tools/release.sh": `
 #!/bin/sh
 set -e
+. ./tools/colours.sh
+mkdir -p out/images
 make all
`, "tools/colours.sh": "?RED=1\n"}
	files.remarked("?", "U").expect(t, true, verdict{look: note.Build, says: "no file tools/colours.sh", at: "colours"})
	files.remarked("?", " ").expect(t, true, verdict{})
}

func TestAnEntryForAPartOfAListedTestGetsALook(t *testing.T) {
	story{"test/ProblemList.txt": `
 tape/Open.java 1000001 linux-all
<tape/Wind.java#fast 1000002 linux-all
Ttape/Wind.java 1000002 linux-all
 tape/Zero.java 1000003 linux-all
`}.expect(t, true, verdict{look: note.List, says: "lists as a whole", at: "Wind"})
}

func TestAListEntryGoesUnderItsHeadingInTheListsForm(t *testing.T) {
	story{"test/ProblemList.txt": `
 ####

 # disks

Udisk/Head.java 1000011 linux-all
Udisk/Motor.java 1000012 linux-all
Udisk/Park.java 1000013 linux-all
>tape/Dump.java 1000004 linux-all
=# 1000004
=tape/Dump.java linux-all
Udisk/Seek.java 1000014 linux-all
Udisk/Spin.java 1000015 linux-all
Udisk/Stop.java 1000016 linux-all

 ####

 # tapes

T# 1000001
Ttape/Open.java linux-all
`}.expect(t, true, verdict{})
}

func TestAMovedPackageIsFoundInAModuleAtTheRoot(t *testing.T) {
	story{
		"go.mod": " module example.invalid/shop\n",
		"cart/cart.go": `
 package cart

 import (
 	"fmt"
+
>	"example.invalid/shop/journal"
=	"example.invalid/shop/util/journal"
 )

 func Close() {
 	fmt.Println()
+	journal.Write()
+	journal.Flush()
 }
`,
		"journal/journal.go":      "Upackage journal\nUfunc Write() {}\nUfunc Flush() {}\n",
		"util/journal/journal.go": "Tpackage journal\nTfunc Write() {}\nTfunc Flush() {}\n",
	}.expect(t, true, verdict{})
}

// An added line that the target has, below its own code, may belong to that code.
func TestAShortLineAfterTheTargetsOwnCodeGetsALook(t *testing.T) {
	for _, own := range []int{1, 5} {
		source := " void close_till(struct till *till)\n {\n     lock_drawer(till);\n     count_drawer(till);\n" +
			strings.Repeat("T    ring_bell(till);\n", own) + "*    sync();\n     unlock_drawer(till);\n     print_receipt(till);\n }\n"
		if got := must(port.Port(story{"till.c": source}.request(true))).Status(); got != port.NeedsLook {
			t.Errorf("after %d lines: status %s", own, got)
		}
	}
}

func TestWhatAPackagesTestsDeclareIsNotForOthers(t *testing.T) {
	runTwins(t, []storyCase{{"Go", story{"go.mod": shopModule, "cart/cart.go": `
 package cart

 import "example.invalid/shop/till"

 func Close() {
 	till.Open()
+	till.Settle()
 }
`,
		"till/till.go":      " package till\n \n func Open() {}\n?func Settle() { drain() }\n?func drain() {}\n",
		"till/till_test.go": " package till\n!func Settle() {}\n",
	}, verdict{look: note.Build, says: "no Settle", at: "till.Settle"}}})
}
