package port_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestTuningOfTheAuditOfAPlace(t *testing.T) {
	const copied = "much the same lines"
	runTuning(t, []tuningCase{
		{name: "manyLines", story: func(n int) story {
			return tuningFile(tuningLines(" above", 3), tuningLines("+distinctive_line", n), tuningLines(" below", 50), tuningLines("Tdistinctive_line", n))
		}, sides: []tuningSide{tuningClean(3), tuningLook(4, copied)}},

		// A copy of two added lines ends n lines below their place.
		{name: "beside", story: func(n int) story {
			return tuningFile(tuningLines(" above", 3), tuningLines("+distinctive_line", 2), tuningLines(" below", n-2), tuningLines("Tdistinctive_line", 2))
		}, sides: []tuningSide{tuningLook(7, copied), tuningClean(8)}},

		{name: "distinctiveLength", story: func(n int) story {
			stem := strings.Repeat("s", n-2)
			return tuningFile(tuningLines(" above", 3), tuningLines("+"+stem, 4), tuningLines(" below", 50), tuningLines("T"+stem, 4))
		}, sides: []tuningSide{tuningClean(11), tuningLook(12, copied)}},

		// Two conditions of 10 words share n.
		{name: "kindred", whole: true, story: func(n int) story {
			condition := func(n int) string { return tuningRange("A# && ", 0, n) + tuningRange("B# && ", n, 9) }
			return story{"pool.c": "U#if " + condition(9) + "THEIRS\nT#if " + condition(n) + "OURS\n" +
				tuningLines(" int above", 3) + "+int fresh;\n" + tuningLines(" int below", 3) + " #endif\n"}
		}, sides: []tuningSide{tuningClean(5), tuningLook(4, "another condition")}},

		// The fix removes a line of 10 words. The target has one that shares n, further down.
		{name: "closeVersion", story: func(n int) story {
			line := func(mark string, n int) string {
				return mark + tuningRange("word# ", 0, n) + tuningRange("own# ", n, 10) + "\n"
			}
			return tuningProse(tuningLines(" above", 3), line("<", 10), " below;\n", line("T", n), tuningLines(" rest", 3))
		}, sides: []tuningSide{tuningClean(6), tuningLook(7, "")}},
	})
}

// tuningJava returns a class of package shop whose frame has a mark.
func tuningJava(mark, head, body string) string {
	return mark + "package shop;\n" + mark + "class " + head + " {\n" + body + mark + "}\n"
}

func TestTuningOfTheSearchForUsers(t *testing.T) {
	// The fix removes Till.settle. Its user comes after n-1 other files with the name.
	removal := func(n int, other, use string) story {
		s := story{
			"shop/Till.java": tuningJava(" ", "Till", "     void open() {}\n-    void settle() {}\n     void shut() {}\n"),
			"shop/Bank.java": tuningJava(" ", "Bank", "     static Till till() { return null; }\n"),
			"shop/User.java": tuningJava("T", "User", "T    void pay() { "+use+".settle(); }\n"),
		}
		for i := 1; i < n; i++ {
			name := fmt.Sprint("Other", i)
			s["shop/"+name+".java"] = tuningJava("T", name, "T    "+other+"\n")
		}
		return s
	}
	const used = "User.java:3 still uses"
	runTuning(t, []tuningCase{
		{name: "maxUsers", story: func(n int) story { return removal(n, "Till settle;", "new Till()") },
			sides: []tuningSide{tuningLook(40, used)}},

		{name: "maxStrangers", story: func(n int) story { return removal(n, "int settle;", "Bank.till()") },
			sides: []tuningSide{tuningLook(10, used)}},

		// The receiver's type is unknown. A name that many files use is a library's.
		{name: "rareName", story: func(n int) story {
			return removal(n, "void pay() { org.library.Lookup.find().settle(1); }", "org.library.Lookup.find()")
		}, sides: []tuningSide{tuningLook(5, "still uses"), tuningClean(6)}},
	})
}

func TestTuningOfTheLookupOfNames(t *testing.T) {
	runTuning(t, []tuningCase{
		// The file calls n unknown functions, then the tree's up to 24, then unknown ones.
		{name: "sampleSize", story: func(n int) story {
			return story{
				"pool.h": tuningRange(" void known#(void);\n", 0, 24),
				"pool.c": " void run(void)\n {\n" + tuningRange("     library#();\n", 0, n) + tuningRange("     known#();\n", n, 24) +
					"+    settle();\n" + tuningRange("     library#();\n", 24, 48) + " }\n",
			}
		}, sides: []tuningSide{tuningLook(12, "no settle"), tuningClean(13)}},

		{name: "maxAncestors", story: func(n int) story {
			s := story{
				"shop/Cart.java": tuningJava(" ", "Cart extends Base1", "     void close() {\n+        settle();\n     }\n"),
				"shop/Bank.java": tuningJava(" ", "Bank", "     void settle() {}\n"),
			}
			for i := 1; i < n; i++ {
				s[fmt.Sprintf("shop/Base%d.java", i)] = tuningJava(" ", fmt.Sprintf("Base%d extends Base%d", i, i+1), "")
			}
			s[fmt.Sprintf("shop/Base%d.java", n)] = tuningJava(" ", fmt.Sprint("Base", n), "")
			return s
		}, sides: []tuningSide{tuningLook(13, "no settle")}},

		{name: "maxHeaders", story: func(n int) story {
			s := story{"pool.c": " void run(void)\n {\n+    settle(1, 2);\n }\n"}
			for i := range n {
				s[fmt.Sprintf("os%d/till.h", i)] = " void settle(int coins);\n"
			}
			return s
		}, sides: []tuningSide{tuningLook(6, "does not take 2 arguments")}},

		// The nth file nearby shows that the build makes the header.
		{name: "maxWitnesses", story: func(n int) story {
			s := story{
				"pool.c": " #include <stdio.h>\n+#include \"made.h\"\n int pool;\n",
				"user.c": " #include \"made.h\"\n",
			}
			for i := 1; i < n; i++ {
				s[fmt.Sprintf("other%d.c", i)] = " int other;\n"
			}
			return s
		}, sides: []tuningSide{tuningClean(40)}},

		// The package has moved, and is the nth to be tried. The file's own is the first.
		{name: "maxHomes", whole: true, story: func(n int) story {
			s := story{
				"shop/go.mod": " module example.invalid/shop\n",
				"shop/cart/cart.go": " package cart\n \n import (\n \t\"fmt\"\n+\n>\t\"example.invalid/shop/journal\"\n=\t\"example.invalid/shop/util/journal\"\n )\n \n" +
					" func Close() {\n \tfmt.Println()\n+\tjournal.Write()\n+\tjournal.Flush()\n }\n",
				"shop/journal/journal.go":      "Upackage journal\nUfunc Write() {}\nUfunc Flush() {}\n",
				"shop/util/journal/journal.go": "Tpackage journal\nTfunc Write() {}\nTfunc Flush() {}\n",
			}
			for i := 2; i < n; i++ {
				s[fmt.Sprintf("shop/other%d/journal/journal.go", i)] = "Tpackage journal\nTfunc Flush() {}\n"
			}
			return s
		}, sides: []tuningSide{tuningClean(20)}},
	})
}

func TestTuningOfRepair(t *testing.T) {
	runTuning(t, []tuningCase{
		{name: "maxBrought", whole: true, story: func(n int) story {
			mark := "&"
			if n > 12 {
				mark = "U"
			}
			helper := mark + "    void settle() {\n" + tuningRange(mark+"        count += #;\n", 2, n) + mark + "    }\n"
			return story{"shop/Cart.java": tuningJava(" ", "Cart", "     int count;\n"+helper+tuningLines("     int field", 5)+
				"     void close() {\n         count = 0;\n+        settle();\n     }\n")}
		}, sides: []tuningSide{tuningLook(12, "is brought to"), tuningLook(13, "no settle")}},

		// The target spells a name otherwise once, n lines above the change.
		{name: "nearby", whole: true, story: func(n int) story {
			return tuningFile(" first;\nUjournal.write(a, b, c);\nTdiary.write(a, b, c);\n", tuningLines(" line", n-1), "+journal.write(fresh);\n", " last;\n")
		}, sides: []tuningSide{tuningLook(8, "spelling is kept"), tuningClean(9)}},
	})
}
