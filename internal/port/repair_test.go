package port_test

import (
	"testing"

	"backport/internal/lang"
	"backport/internal/note"
)

func TestRepairByPrecedent(t *testing.T) {
	runStories(t, []storyCase{
		{"qualifier", story{"shop/Cart.java": `
 package shop;

 class Cart {
     int count;

     void close() {
U        Journal.write("closing");
T        Diary.write("closing");
         count = 0;
>        Journal.write("emptied");
=        Diary.write("emptied");
         count++;
U        Journal.write("closed");
T        Diary.write("closed");
     }
 }
`, "shop/Journal.java": `
Upackage shop;
Uclass Journal { static void write(String line) {} }
`, "shop/Diary.java": `
Tpackage shop;
Tclass Diary { static void write(String line) {} }
`}, verdict{}},

		{"local, but not in a string or a comment", story{"pool.c": `
 static int taken, limit;
 void trace(const char *what, int n);

 int pool_take(int want)
 {
U    int spare = limit - taken;
T    int room = limit - taken;
     taken += want;
>    trace("spare", spare); /* spare */
=    trace("spare", room); /* spare */
     limit--;
U    return spare - want;
T    return room - want;
 }
`}, verdict{}},

		{"Go package", story{"go.mod": shopModule, "cart/cart.go": `
 package cart

Uimport "example.invalid/shop/journal"
Timport "example.invalid/shop/diary"

 func Close(count int) int {
U	journal.Write("closing")
T	diary.Write("closing")
 	count++
>	journal.Write("emptied")
=	diary.Write("emptied")
 	count--
U	journal.Write("closed")
T	diary.Write("closed")
 	return count
 }
`, "journal/journal.go": `
Upackage journal
Ufunc Write(string) {}
`, "diary/diary.go": `
Tpackage diary
Tfunc Write(string) {}
`}, verdict{}},

		{"Go import pruned", story{"go.mod": shopModule, "cart/cart.go": `
 package cart

 import (
 	"fmt"
%	"strings"
 )

 func Close(label string) {
 	fmt.Println("closing")
-	fmt.Println(strings.ToUpper(label))
+	fmt.Println(label)
 	fmt.Println("closed")
 	fmt.Println("gone")
 }

 var count int
U
Uvar trim = strings.TrimSpace
`}, verdict{}},

		{"Go import added but not used", story{"go.mod": shopModule, "cart/cart.go": `
 package cart

 import (
 	"fmt"
>	"strings"
 )

 func Close(label string) {
-	fmt.Println("closing")
+	fmt.Println("closing", label)
 }
`}, verdict{}},

		{"Java import kept for the target's own code", story{"shop/Cart.java": `
 package shop;

 import java.util.List;
~import java.util.Set;

 class Cart {
-    Set<String> items;
+    List<String> items;
     int count;
     int width;
     int depth;
T    Set<String> own;
 }
`}, verdict{}},

		{"argument dropped", story{"shop/Cart.java": `
 package shop;

 class Cart {
     int count, width;

     void close(Till till) {
U        till.ring(1, width, false);
T        till.ring(1, width);
         count++;
>        till.ring(2, count, false);
=        till.ring(2, count);
         width--;
U        till.ring(3, width, false);
T        till.ring(3, width);
     }
 }
`, "shop/Till.java": `
 package shop;
Uclass Till { void ring(int row, int n, boolean loud) {} }
Tclass Till { void ring(int row, int n) {} }
`}, verdict{}},

		{"argument inserted", story{"go.mod": shopModule, "cart/cart.go": `
 package cart

 func Close(log string, count, width int) {
U	trace(1, width)
T	trace(log, 1, width)
 	count++
>	trace(2, count)
=	trace(log, 2, count)
 	width--
U	trace(3, width)
T	trace(log, 3, width)
 }
`, "cart/trace.go": `
 package cart

Ufunc trace(level, n int) {}
Tfunc trace(log string, level, n int) {}
`}, verdict{look: note.Name, at: "trace(log, 2, count)", says: "other arguments, as at its line 4"}},
	})
}

func TestRepairFromUpstream(t *testing.T) {
	for _, c := range []storyCase{
		{"Go import added", story{"go.mod": shopModule, "cart/cart.go": `
 package cart

 import (
 	"fmt"
&	"strings"
 )

 func Close(label string) {
 	fmt.Println("closing")
+	fmt.Println(strings.ToUpper(label))
 	fmt.Println("closed")
 	fmt.Println("gone")
 }
U
Uvar trim = strings.TrimSpace
`}, verdict{}},

		{"Python import added", story{"cart.py": `
 import os
&import sys

 LIMIT = 3

 def close(label):
     print(os.sep)
+    print(label, file=sys.stderr)
     return label
`}, verdict{}},

		{"Java constant brought", story{"shop/Cart.java": `
 package shop;

 class Cart {
     static final int MIN_ITEMS = 1;
&    /** More do not fit. */
&    static final int MAX_ITEMS = 40;
     int count;
     int width;

     void fill() {
         width = MIN_ITEMS;
+        count = MAX_ITEMS;
     }
 }
`}, verdict{look: note.Brought, at: "count = MAX_ITEMS", says: "lacks MAX_ITEMS, so upstream's declaration is brought to Cart.java:5"}},

		{"C macro brought to its header", story{"pool.c": `
 #include "pool.h"

 int pool_take(int want)
 {
     want += POOL_MIN;
+    want &= POOL_MASK;
     return want;
 }
`, "pool.h": `
 #define POOL_MIN 1
&#define POOL_MASK 255
 int pool_take(int want);
`}, verdict{look: note.Brought, at: "want &= POOL_MASK", says: "brought to pool.h:2"}},

		{"a constant that needs another is not brought", story{"shop/Cart.java": `
 package shop;

 class Cart {
     static final int MIN_ITEMS = 1;
U    static final int ROWS = 8;
U    static final int MAX_ITEMS = 5 * ROWS;
     int count;
     int width;

     void fill() {
         width = MIN_ITEMS;
+        count = MAX_ITEMS;
     }
 }
`}, verdict{look: note.Build, at: "count = MAX_ITEMS", says: "no MAX_ITEMS"}},
	} {
		t.Run(c.name, func(t *testing.T) { c.files.expect(t, true, c.want) })
	}
}

func TestRepairInventsNothing(t *testing.T) {
	runStories(t, []storyCase{
		{"a type is not carried", story{"shop/Clock.java": `
 package shop;

 class Clock {
     void tick() {
U        long hours = 1;
T        int hours = 1;
         hours++;
+        long nanos = System.nanoTime();
         hours--;
U        long days = 2;
T        int days = 2;
     }
 }
`}, verdict{}},

		{"a word in strings is not carried", story{"pool.c": `
 static int taken, spare, room;
 void trace(const char *what, int n);

 void pool_take(int want)
 {
U    trace("spare before", want);
T    trace("room before", want);
     taken += want;
+    trace("spare now", spare);
     taken--;
U    trace("spare after", taken);
T    trace("room after", taken);
 }
`}, verdict{}},

		{"a name that resolves is only pointed out", story{"shop/Cart.java": `
 package shop;

 class Cart extends Basket {
     int count;

     void close() {
U        count += gross;
T        count += net;
         count++;
+        count *= gross;
         count--;
U        count -= gross;
T        count -= net;
     }
 }
`, "shop/Basket.java": `
 package shop;

 class Basket { int gross, net; }
`}, verdict{look: note.Name, at: "count *= gross", says: "upstream's spelling is kept"}},

		{"precedents that disagree", story{"pool.c": `
 static int taken, limit;

 void pool_take(int want)
 {
U    int spare = 1;
T    long room = taken, slack = limit;
     taken = 0;
     limit = 0;
U    limit += spare * want;
T    limit += room * want;
     taken += want;
+    taken -= spare;
     limit--;
U    limit -= spare * taken;
T    limit -= slack * taken;
 }
`}, verdict{look: note.Build, at: "taken -= spare", says: "no spare"}},
	})
}

// bothChange tells of a line that upstream and the target both changed. Merged is
// "" if the target's must stay.
func bothChange(path, old, fixed, target, merged string) story {
	comment, ours := lang.Of(path).Commented, "T"+target
	if merged != "" {
		ours = "x" + target + "\n=" + merged
	}
	return story{path: " " + comment("the pool to use") + "\n<" + old + "\n>" + fixed + "\n" + ours + "\n " + comment("end of the settings") + "\n"}
}

func TestWordMergeMakesNoNewVersion(t *testing.T) {
	var cases []storyCase
	for _, c := range []struct{ path, old, fixed, target string }{
		{"deps.properties", "pool.version=1.4.2", "pool.version=1.4.3", "pool.version=1.2.2"},
		{"deps.txt", "require example.invalid/pool v1.4.2", "require example.invalid/pool v1.4.3", "require example.invalid/pool v1.2.2"},
		{"pom.xml", "<version>2.4.1</version>", "<version>2.4.7</version>", "<version>1.4.1</version>"},
		{"ci.yml", "image: pool:3.9.1-slim", "image: pool:3.9.2-slim", "image: pool:2.9.1-slim"},
		{"Makefile", "POOL = pool-5.1.0.tar", "POOL = pool-5.1.4.tar", "POOL = pool-4.1.0.tar"},
		{"pool.c", "double ratio = 1.25;", "double ratio = 1.75;", "double ratio = 3.25;"},
		{"pool.py", `VERSION = "1.4.2"`, `VERSION = "1.4.3"`, `VERSION = "0.4.2"`},
	} {
		cases = append(cases, storyCase{c.path, bothChange(c.path, c.old, c.fixed, c.target, ""), verdict{rejects: 1}})
	}
	apart := bothChange("pool.c", "int sizes[] = {10, 20, 30, 40};", "int sizes[] = {10, 20, 30, 45};", "int sizes[] = {15, 20, 30, 40};", "int sizes[] = {15, 20, 30, 45};")
	runStories(t, append(cases, storyCase{"separate numbers merge", apart, verdict{look: note.Tokens, at: "sizes", says: "word by word"}}))
}

func TestJtregTags(t *testing.T) {
	suite := func(tags string) story {
		return story{"test/TEST.ROOT": `
 keys=slow \
     headful
 requires.properties=vm.debug \
     vm.cds
`, "test/pool/Drain.java": `
 /*
  * @test
T * @key own
T * @requires vm.own
  * @summary Drains a pool
  * @author nobody
  * @bug 1000001
` + tags + `
  * @run main Drain
  */
 public class Drain {}
`}
	}
	outside := suite("+ * @key flaky\n+ * @requires vm.flagless")
	delete(outside, "test/TEST.ROOT")
	runStories(t, []storyCase{
		{"listed keys", suite("+ * @key slow headful"), verdict{}},
		{"one key unlisted", suite("> * @key slow flaky\n= * @key slow"), verdict{look: note.Link, at: "@key slow", says: "test/TEST.ROOT does not list the key flaky"}},
		{"only key unlisted", suite("> * @key flaky"), verdict{look: note.Link, at: "@run", says: "does not list the key flaky"}},
		{"listed properties", suite("+ * @requires vm.debug & vm.cds"), verdict{}},
		{"built-in properties", suite(`+ * @requires os.family == "linux" & vm.bits == 64 & vm.opt.Spin != true`), verdict{}},
		{"only property unlisted", suite("> * @requires vm.flagless"), verdict{look: note.Link, at: "@run", says: "does not list the property vm.flagless"}},
		{"one property unlisted", suite("+ * @requires vm.debug & vm.flagless"), verdict{look: note.Build, at: "@requires vm.debug", says: "no @requires property vm.flagless"}},
		{"no TEST.ROOT", outside, verdict{}},
	})
}

func TestRepairByPrecedentInOtherFiles(t *testing.T) {
	shop := story{"go.mod": shopModule, "stock/stock.go": `
 package stock

Ufunc Reserve(count int) int { return count }
Tfunc ReserveUnits(count int) int { return count }

Ufunc Release(reason string, count int) {}
Tfunc Release(count int) {}
`, "till/till.go": `
 package till

 import "example.invalid/shop/stock"

 func Ring(items int) {
U	held := stock.Reserve(items + 1)
T	held := stock.ReserveUnits(items + 1)
 	println(held)
U	stock.Release("done", held)
T	stock.Release(held)
 }
`}
	for name, lines := range map[string]string{
		"a name": ">	println(stock.Reserve(2))\n=	println(stock.ReserveUnits(2))\n",
		"a call": ">	stock.Release(\"full\", 2)\n=	stock.Release(2)\n",
	} {
		t.Run(name, func(t *testing.T) {
			shop["cart/cart.go"] = " package cart\n\n import \"example.invalid/shop/stock\"\n\n var _ = stock.Release\n\n func Fill() {\n" + lines + " }\n"
			shop.expect(t, true, verdict{look: note.Name, at: "stock.Re", says: "till.go:"})
		})
	}
}

func TestAGoStringHasNoMembers(t *testing.T) {
	runStories(t, []storyCase{{"field", story{"go.mod": shopModule, "paths.go": `
 package shop

Uvar Binary struct{ Server string }
Tvar Binary string
`, "run.go": `
 package shop

 func Run() {
+	println(Binary.Server)
 }
`}, verdict{look: note.Build, at: "Binary.Server", says: "has no Server"}}})
}

func TestMembersThatNoDeclarationShows(t *testing.T) {
	runStories(t, []storyCase{
		{"of a Java array", story{"Cart.java": `
 class Cart {
     int size(byte[] items) {
+        int count = items.length + items.clone().length;
         return 0;
     }
 }
`}, verdict{}},
		{"through a C++ handle", story{"pool.hpp": `
 class Pool { public: void drain(); };
Tclass PoolHandle { public: Pool* operator -> () const; };
Utypedef Pool PoolHandle;
`, "pool.cpp": `
 #include "pool.hpp"
 void close_pool(PoolHandle pool) {
+    pool->drain();
 }
`}, verdict{}},
	})
}
