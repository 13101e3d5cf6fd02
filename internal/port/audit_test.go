package port_test

import (
	"testing"

	"backport/internal/note"
)

// runTwins runs each story with its fault, and again without. Lines marked "?"
// are those whose lack in the target is the fault, as are those marked "^", which
// the fix removes. Lines marked "!" are the target's own that cause the fault.
// Without the fault, the port makes all of the fix's changes.
func runTwins(t *testing.T, cases []storyCase) {
	t.Helper()
	for _, c := range cases {
		runStories(t, []storyCase{
			{c.name, c.files.remarked("?", "U", "^", "<", "!", "T"), c.want},
			{c.name + " twin", c.files.remarked("?", " ", "^", "-", "!", "", ">", "+", "~", "-"), verdict{}},
		})
	}
}

const shopModule = `
 module example.invalid/shop

 go 1.22
`

func TestAuditNamesResolve(t *testing.T) {
	runTwins(t, []storyCase{
		{"Java member", story{"shop/Cart.java": `
 package shop;

 class Cart {
T    int own;
     void close(Till till) {
         till.open();
+        till.settle(1);
     }
 }
`, "shop/Till.java": `
 package shop;

 class Till {
     void open() {}
?    void settle(int coins) {
?        ledger = coins;
?    }
?    int ledger;
 }
`, "shop/Bank.java": `
 package shop;

 class Bank {
     void settle(int coins) {}
 }
`}, verdict{look: note.Build, at: "till.settle(1)", says: "Till has no settle"}},

		{"Java inherited member", story{"shop/Cart.java": `
 package shop;

 class Cart extends Basket {
T    int own;
     void close() {
         empty();
+        weigh();
     }
 }
`, "shop/Basket.java": `
 package shop;

 class Basket extends Holder {
     void empty() {}
 }
`, "shop/Holder.java": `
 package shop;

 class Holder {
?    int weigh() { return grams; }
?    int grams;
 }
`}, verdict{look: note.Build, at: "weigh();", says: "no weigh"}},

		{"Java arity", story{"shop/Cart.java": `
 package shop;

 class Cart {
T    int own;
     void close(Till till) {
         till.open();
+        till.settle(1, true);
     }
 }
`, "shop/Till.java": `
 package shop;

 class Till {
     void open() {}
     void settle(int coins) {}
?    void settle(int coins, boolean print) {}
 }
`}, verdict{look: note.Build, at: "till.settle(1, true)", says: "settle does not take 2 arguments"}},

		{"C local", story{"pool.c": `
 static int taken, limit;
Tstatic int own;

 int pool_free(int spare)
 {
     return limit - spare;
 }

 int pool_take(int want)
 {
?    int spare = limit - taken;
     taken += want;
     taken += 1;
     limit -= 1;
     limit -= want;
+    limit += spare;
     return want;
 }
`}, verdict{look: note.Build, at: "limit += spare", says: "no spare"}},

		{"C field", story{"pool.c": `
 #include "pool.h"
Tstatic int own;

 void pool_take(struct pool *p, int want)
 {
     p->taken += want;
+    p->peak = want;
 }
`, "pool.h": `
 struct pool {
?    int peak;
     int taken;
 };
 struct hill {
     int peak;
 };
`}, verdict{look: note.Build, at: "p->peak = want", says: "pool has no peak"}},

		{"C macro", story{"pool.c": `
 #include "pool.h"
Tstatic int own;

 int pool_take(int want)
 {
     want += POOL_MIN;
+    want &= POOL_MASK;
     return want;
 }
`, "pool.h": `
?#define POOL_MASK 255
 #define POOL_MIN 1
`}, verdict{look: note.Build, at: "want &= POOL_MASK", says: "no POOL_MASK"}},

		{"C label", story{"pool.c": `
 static int taken, limit;
Tstatic int own;

 void pool_drain(void)
 {
 full:
     taken = 0;
 }

 int pool_take(int want)
 {
     taken += want;
+    if (taken > limit)
+        goto full;
     taken += 1;
     limit -= 1;
     limit -= want;
?full:
     return want;
 }
`}, verdict{look: note.Build, at: "goto full", says: "no label full"}},

		{"Go package member", story{"go.mod": shopModule, "cart/cart.go": `
 package cart

 import "example.invalid/shop/till"

Tvar own int
T
 func Close() {
 	till.Open()
+	till.Settle()
 }
`, "till/till.go": `
 package till

 func Open() {}
`, "till/settle.go": `
?package till

?func Settle() {}
`}, verdict{look: note.Build, at: "till.Settle()", says: "has no Settle"}},

		{"Python function", story{"shop/cart.py": `
?from shop.till import settle
Town = 1

 def total(items):
     return len(items)

 def close(items):
     count = total(items)
+    settle(count)
     return count
`, "shop/__init__.py": " # shop\n", "shop/till.py": `
?def settle(count):
?    return count
`}, verdict{look: note.Build, at: "settle(count)", says: "no settle"}},

		{"Python module member", story{"shop/cart.py": `
 from shop import till
Town = 1

 def close(count):
     till.start()
+    till.settle(count)
     return count
`, "shop/__init__.py": " # shop\n", "shop/till.py": `
?def settle(count):
?    return count

 def start():
     pass
`}, verdict{look: note.Build, at: "till.settle(count)", says: "no settle"}},

		{"one look for all uses", story{"shop/Cart.java": `
 package shop;

 class Cart {
?    int spare;
     int count;
     int width;
T    int own;

     void close() {
         count = 0;
+        count += spare;
+        width += spare;
     }
 }
`}, verdict{look: note.Build, at: "count += spare", says: "no spare here (2 uses)"}},
	})
}

func TestAuditWhole(t *testing.T) {
	runTwins(t, []storyCase{
		{"the added line is in a comment", story{"pool.c": `
 void pool_take(struct pool *p, int want)
 {
T    own_hook(p);
!    /*
     lock_pool(p);
     count_visit(p);
     check_state(p);
*    check_limit(p, want);
     p->taken += want;
     p->visits++;
     unlock_pool(p);
!    */
 }
`}, verdict{look: note.Incomplete, at: "check_limit", says: "in a comment"}},
	})

	// The hunk's context does not reach the line, so only upstream's file can tell.
	lingers := story{"pool.c": `
 int pool_take(struct pool *p, int want)
 {
     lock_pool(p);
     count_visit(p);
     check_state(p);
<    check_limit(p, want);
*    check_quota(p, want, 1);
     p->taken += want;
     p->visits++;
     note_taken(p);
T    own_hook(p);
!    check_limit(p, want);
     unlock_pool(p);
     return want;
 }
`}
	t.Run("the removed line is still there", func(t *testing.T) {
		lingers.remarked("!", "T").expect(t, true, verdict{look: note.Incomplete, at: "check_quota", says: "line 11 is one that it removes"})
		lingers.remarked("!", "").expect(t, true, verdict{})
	})
}

func TestAuditSamePlace(t *testing.T) {
	runTwins(t, []storyCase{
		{"opposite condition", story{"pool.c": `
 static int taken, limit, visits, shared;
Tstatic int own;

 void pool_take(int want)
 {
?    if (shared) {
!    if (!shared) {
         taken += want;
         limit -= want;
+        visits += want;
         taken += 1;
         limit -= 1;
     }
 }
`}, verdict{look: note.Placement, at: "visits += want", says: "another condition than"}},

		{"opposite #if", story{"pool.c": `
 static int taken, limit, visits;
Tstatic int own;

 void pool_take(int want)
 {
?#ifdef SHARED
!#ifndef SHARED
     taken += want;
     limit -= want;
+    visits += want;
     taken += 1;
     limit -= 1;
 #endif
 }
`}, verdict{look: note.Placement, at: "visits += want", says: "another condition of compilation"}},

		{"another function", story{"pool.c": `
 static int taken, limit, visits;
Tstatic int own;

 void pool_give(int want)
 {
?    limit = want;
?}
?
?void pool_take(int want)
?{
     visits++;
     taken += want;
     limit -= want;
+    visits += want;
     taken += 1;
     limit -= 1;
     visits--;
 }
`}, verdict{look: note.Placement, at: "visits += want", says: "upstream changes pool_take, but this place is in pool_give"}},
	})
}

func TestAuditWellFormed(t *testing.T) {
	strayElse := story{"shop/Cart.java": `
 package shop;

 class Cart {
T    int own;
     int count, width, depth;

     void close() {
?        if (count > 0) {
!        while (count > 0) {
             count--;
             width--;
             depth--;
             width += depth;
>        } else {
>            depth = 9;
         }
     }
 }
`}
	const says = "ill formed: this else has nothing to belong to"
	faulty := strayElse.remarked("?", "U", "!", "T")
	t.Run("upstream", func(t *testing.T) { faulty.expect(t, true, verdict{rejects: 1, says: says}) })
	// Upstream's own result may be no better, so the hunk goes in.
	t.Run("bare diff", func(t *testing.T) {
		faulty.remarked(">", "+").expect(t, false, verdict{look: note.Malformed, at: "} else {", says: says})
	})
	runStories(t, []storyCase{{"twin", strayElse.remarked("?", " ", "!", "", ">", "+"), verdict{}}})
}

func TestAuditNothingTwice(t *testing.T) {
	runTwins(t, []storyCase{
		{"Java method", story{"shop/Cart.java": `
 package shop;

 class Cart {
     int count;
>    int size() { return count; }
     int width;
     int depth;
     int height;
T    int size(int scale) { return scale; }
!    int size() { return width * depth; }
 }
`}, verdict{rejects: 1, says: "size would be there twice: the target has it at its line 9"}},

		{"C case", story{"pool.c": `
 int pool_cost(int kind)
 {
     switch (kind) {
     case 1: return 10;
>    case 7: return 70;
     case 2: return 20;
     case 3: return 30;
     case 4: return 40;
T    case 5: return 50;
!    case 7: kind++; break;
     }
     return kind;
 }
`}, verdict{rejects: 1, says: "7 would be there twice: the target has it at its line 9"}},

		{"Go function in another file", story{"go.mod": shopModule, "cart/cart.go": `
 package cart

Tvar own int
T
 func Open() {}
+
+func settle() {}
`, "cart/own.go": `
Tpackage cart

!func settle() {}
`}, verdict{look: note.Duplicate, at: "func settle()", says: "settle is declared in cart/own.go too"}},
	})
}

func TestAuditNobodyLeftBehind(t *testing.T) {
	runTwins(t, []storyCase{
		{"Java method", story{"shop/Till.java": `
 package shop;

 class Till {
     void open() {}
-    void settle() {}
     void close() {}
 }
`, "shop/Cart.java": `
 package shop;

 class Cart {
     void close(Till till, Bank bank) {
T        bank.settle();
!        till.settle();
     }
 }
`, "shop/Bank.java": `
 package shop;

 class Bank {
     void settle() {}
 }
`}, verdict{look: note.LeftBehind, at: "void close()", says: "settle, which shop/Cart.java:6 still uses"}},

		{"C function", story{"pool.h": `
 int pool_take(int want);
-int pool_peek(void);
 int pool_give(int want);
`, "own.c": `
T#include "pool.h"
Tint own(void) { return pool_take(1); /* not pool_peek() */ }
!int spare(void) { return pool_peek(); }
`}, verdict{look: note.LeftBehind, at: "pool_give", says: "pool_peek, which own.c:3 still uses"}},

		{"Java abstract method", story{"shop/Holder.java": `
 package shop;

 abstract class Holder {
     int count;
+    abstract int weigh();
 }
`, "shop/Crate.java": `
 package shop;

 class Crate extends Holder {
?    int weigh() { return 1; }
 }
`}, verdict{look: note.LeftBehind, at: "abstract int weigh()", says: "shop/Crate.java:3 does not implement the new abstract method weigh"}},

		{"Go unused variable", story{"go.mod": shopModule, "cart/cart.go": `
 package cart

 var count, width, depth int

 func Close() {
 	spare := count
T	depth = 0
 	count++
 	width++
 	depth++
-	width += spare
 	count--
 	width--
 	depth--
?	count = spare
 }
`}, verdict{look: note.LeftBehind, at: "spare := count", says: "spare is left unused"}},
	})
}

func TestBothEndsOfABlockGoInOrNeither(t *testing.T) {
	runTwins(t, []storyCase{
		{"try with resources", story{"shop/Cart.java": `
 package shop;

 class Cart {
T    int own;
     int count, width, depth;

     void close(Till till) {
~        Drawer drawer = till.open();
>        try (Drawer drawer = till.open()) {
         count++;
         width++;
         depth++;
         count += width;
         width += depth;
         depth += count;
         count--;
         width--;
?        depth--;
^        drawer.close();
!        till.release(drawer, depth);
>        }
     }
 }
`, "shop/Till.java": `
 package shop;

 class Till {
     Drawer open() { return null; }
     void release(Drawer drawer, int depth) {}
 }
`, "shop/Drawer.java": `
 package shop;

 class Drawer implements AutoCloseable {
     public void close() {}
 }
`}, verdict{rejects: 2}},

		{"#if", story{"pool.c": `
 static int taken, limit, visits;
Tstatic int own;

 void pool_take(int want)
 {
>#ifdef COUNTING
     visits++;
     visits += want;
     taken++;
     taken += want;
     limit--;
     limit -= want;
     taken -= limit;
^    visits = limit * taken;
!    own = pool_size(want) ? 1 : 2;
>    visits = limit;
>#endif
 }
`}, verdict{rejects: 2}},
	})
}
