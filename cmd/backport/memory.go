package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// Most runs are short, and should end before the first collection. The others
// hold on to most of what they allocate, and would only grow for nothing.
const (
	freeHeap    = 64 << 20 // bytes below which nothing is collected
	leastGrowth = 35       // percent by which a larger heap grows between collections
	goMinHeap   = 4 << 20  // what Go takes for the live heap if that is less
)

// roomyHeap replaces freeHeap for a command that ports many commits. It lets go of
// nearly all that it allocates, and would spend a third of its time collecting.
const roomyHeap = 384 << 20

var isRoomy atomic.Bool

// paceCollector sets when the next collection starts, now and after each one.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	debug.SetGCPercent(100 * freeHeap / goMinHeap)
	var again func(struct{})
	again = func(struct{}) {
		metrics.Read(live)
		free := freeHeap
		if isRoomy.Load() {
			free = roomyHeap
		}
		debug.SetGCPercent(max(100*free/int(max(live[0].Value.Uint64(), goMinHeap))-100, leastGrowth))
		runtime.AddCleanup(new([64]byte), again, struct{}{})
	}
	runtime.AddCleanup(new([64]byte), again, struct{}{})
}
