// Package parallel spreads independent jobs over all cores.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

// A Progress is told that done of a stage's total jobs are finished. Calls
// never overlap. It may be nil.
type Progress func(stage string, done, total int)

// Report calls p, if there is one.
func (p Progress) Report(stage string, done, total int) {
	if p != nil {
		p(stage, done, total)
	}
}

// Map returns f of each item, in the items' order. If ctx ends or f fails, it
// returns the results before the first item that has none, and the reason,
// which does not depend on timing. A panic in f is raised again in the caller.
func Map[T, R any](ctx context.Context, progress Progress, stage string, items []T, f func(T) (R, error)) ([]R, error) {
	var (
		mutex      sync.Mutex
		workers    sync.WaitGroup
		next, done int
		end        = len(items) // the first item that failed
		failure    error
		crash      any
	)
	results := make([]R, len(items))
	work := func() {
		defer func() {
			if cause := recover(); cause != nil {
				mutex.Lock()
				defer mutex.Unlock()
				crash, end = fmt.Sprint(cause, "\n", string(debug.Stack())), 0
			}
		}()
		for mutex.Lock(); next < end; {
			i := next
			next++
			mutex.Unlock()
			result, err := f(items[i])
			// An interrupt also ends child processes, so no later result is trusted.
			err = cmp.Or(ctx.Err(), err)
			mutex.Lock()
			if results[i], done = result, done+1; err != nil && i < end {
				end, failure = i, err
			}
			progress.Report(stage, done, len(items))
		}
		mutex.Unlock()
	}
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(work)
	}
	if workers.Wait(); crash != nil {
		panic(crash)
	}
	return results[:end], failure
}
