package port_test

import (
	"strings"
	"testing"

	"backport/internal/note"
	"backport/internal/port"
)

func TestEditsThatTouch(t *testing.T) {
	const tail = " \n [limits]\n idle = 30\n busy = 90\n"
	runStories(t, []storyCase{
		{"both sides add a word to a list", story{"pool.cfg": `
 [pool]
 name = shared
<flags = lazy strict
>flags = lazy strict audited
xflags = lazy strict legacy
=flags = lazy strict legacy audited
` + tail}, verdict{look: note.Tokens, at: "audited"}},

		{"both sides add to one expression", story{"pool.c": `
 int pool_room(int used, int slack, int bias)
 {
     int limit = 10;
<    int room = limit - used;
>    int room = limit - used + slack;
T    int room = limit - used * bias;
     return room;
 }
`}, verdict{rejects: 1, says: "both sides changed"}},

		{"an insertion beside a word that the target replaced", story{"pool.c": `
 int size_of(int n), length_of(int n);
 int pool_fits(int used, int ready)
 {
     int limit = 10;
<    if (length_of(used) < limit)
>    if (ready && length_of(used) < limit)
x    if (size_of(used) < limit)
=    if (ready && size_of(used) < limit)
         return 1;
     return length_of(0);
 }
`}, verdict{look: note.Tokens, at: "ready &&"}},

		{"a new line after one that only upstream has and realigns", story{"pool.c": `
 struct pool {
     int capacity;
     long created_at;
<    int warm;
>    int     warm;
+    unsigned retired;
 };
 int pool_count;
`}, verdict{look: note.Tokens, at: "retired"}},

		{"a removed setting with another value", story{"pool.cfg": `
 [pool]
 name = shared
<baseline = 'a17c3be90d44'
xbaseline = 'ff02e8815b6a'
 kind = bounded
` + tail}, verdict{look: note.Tokens, at: "kind"}},
	})
}

func TestEditsOfLinesThatTheTargetLacks(t *testing.T) {
	pool := func(edit string) story {
		return story{"pool.c": `
 void trace(const char *what, int level);
 void pool_close(int level)
 {
     trace("closing the pool", level);
` + edit + `     trace("draining the pool", level);
<    trace("dropping the cache", 1);
>    trace("dropping the cache", 2);
     trace("the pool is closed", level);
     trace("goodbye", level);
 }
`}
	}
	eachWay(t, "the hunk's other change goes in", func(t *testing.T, withUpstream bool) {
		pool("-    trace(\"waking the waiters\", 1);\n+    trace(\"waking the waiters\", 2);\n").
			expect(t, withUpstream, verdict{look: note.Drop, at: "is closed", says: "left out"})
	})
	eachWay(t, "a fix of which nothing else goes in is rejected", func(t *testing.T, withUpstream bool) {
		pool("").expect(t, withUpstream, verdict{rejects: 1})
	})
}

func TestNewDeclarationsGoAmongTheirKind(t *testing.T) {
	t.Run("a method whose neighbours are gone", func(t *testing.T) {
		story{"Cart.java": `
 class Cart {
     int count;

     void clear() {
         count = 0;
     }
=
=    int doubled() {
=        return 2 * count;
=    }
T
T    String legacyLabel() {
T        return "cart";
T    }
U
U    void audit(StringBuilder report) {
U        report.append(count);
U        report.append('\n');
U        report.trimToSize();
U    }
>
>    int doubled() {
>        return 2 * count;
>    }
U
U    boolean isHeavy(long grams) {
U        long each = grams / count;
U        return each > 5000L;
U    }
 }
`}.expect(t, true, verdict{})
	})
	t.Run("a field's place matters", func(t *testing.T) {
		request := story{"Cart.java": `
 class Cart {
     int count = 1;
T    long legacyPrice = count++;
U    String label = "cart";
U    char mark = 'x';
U    short shelf = 2;
>    int doubled = 2 * count;
U    boolean heavy;
U    double weight;
U    float tilt;
 }
`}.request(true)
		if status := must(port.Port(request)).Status(); status == port.Clean {
			t.Errorf("status %s", status)
		}
	})
	t.Run("a case goes where no other runs into it", func(t *testing.T) {
		story{"pool.c": `
 int pool_cost(int kind)
 {
     switch (kind) {
T    case 7:
T        return kind * kind;
U    case 1:
U        kind <<= 4;
U        kind |= 3;
U        break;
+    case 2:
+        return 20;
U    case 3:
U        while (kind % 9) kind++;
U        goto out;
     case 4:
T        kind = -kind;
         return 40;
     }
Uout:
     return kind;
 }
`}.expect(t, true, verdict{look: note.Element, at: "case 2"})
	})
}

func TestACopyInACommentIsNotTheFix(t *testing.T) {
	runStories(t, []storyCase{{"the live code is changed", story{"pool.c": `
 int pool_take(int want, int limit)
 {
T/*
T    int taken = limit / 2;
T    limit -= taken;
T    limit += 3;
T    if (want < 0) return -1;
T    taken += want;
T    taken -= limit;
T    return taken;
T*/
     int taken = limit / 2;
     limit -= taken;
     limit += 3;
+    if (want < 0) return -1;
     taken += want;
     taken -= limit;
     return taken;
 }
`}, verdict{}}})
}

func TestARemovedWordThatHasMovedIsNotGone(t *testing.T) {
	runStories(t, []storyCase{{"argument", story{"log.c": `
 void tell(void)
 {
     open_log();
<    say(user->name, user->password, user->role, user->group);
>    say(user->name, user->role, user->group);
T    say(user->name, user->role, user->group, hex(password));
     close_log();
 }
`}, verdict{rejects: 1}}})
}

func TestAMacroThatShadowsTheSystemIsNotMissed(t *testing.T) {
	story{"os400.h": " #define PLATFORM 400\nU#define ping(host) ping_ebcdic(host)\n", "probe.c": " void probe(char *host) { ping(host); }\n", "pool.c": `
 void pool_wake(char *host)
 {
+    ping(host);
 }
`}.expect(t, true, verdict{})
}

func TestAChangeThatIsThereOnlyWordByWordNeedsALook(t *testing.T) {
	runStories(t, []storyCase{{"argument", story{"log.c": `
 void tell(int level, int width, int flags)
 {
     open_log();
<    say(level, width, 1);
>    say(level, width, 2);
T    say(level * flags, width, 2);
     close_log();
 }
`}, verdict{look: note.Tokens, at: "say("}}})
}

func TestACaseGoesIntoTheBlockThatTheTargetOpens(t *testing.T) {
	story{"go.mod": shopModule, "till.go": `
 package shop

 func Wait(stop, done chan int) {
U	select {
U	case count := <-done:
 	println("waiting for the till")
T	select {
+	case <-stop:
+		return
 	case <-done:
 		println("the till is closed")
 	}
 }
`}.expect(t, true, verdict{look: note.Insertion, at: "<-stop"})
}

func TestNoImportIsPrunedFromAFileThatDoesNotParse(t *testing.T) {
	files := story{"go.mod": shopModule, "till.go": `
 package shop

 import (
 	"os"
 )

 func Open(count int) {
 	println("opening the till")
+	case count > 0:
 	println("the till is open")
 	if count > 1 {
 		os.Exit(count)
 	}
 }
`}
	request := files.request(false)
	request.Markers = true
	for _, change := range must(port.Port(request)).Changes {
		if !strings.Contains(change.After.Data, `"os"`) {
			t.Errorf("the import is gone:\n%s", change.After.Data)
		}
	}
}
