package record

import (
	"slices"
)

// A Refresh is what a record of the refresh command holds besides. One run may
// push two records, and one in each other tree that holds a patch file. They all
// have the same Time.
type Refresh struct {
	Series    string   `json:"series"`              // the stack's absolute path
	Elsewhere []string `json:"elsewhere,omitempty"` // the roots of those other trees
	Stop      *Stop    `json:"stop,omitempty"`
}

// A Stop is a refresh that waits for a person, with the stack applied to the tree
// up to the patch that needs one.
type Stop struct {
	Index  int    `json:"index"`  // of that patch; -1 in the record of the patches before it
	Digest string `json:"digest"` // of the patch files up to and including it
	// Base holds the files as they are with no patch applied, and Left the Digest of
	// each as the stop left it.
	Base []Snapshot        `json:"base"`
	Left map[string]string `json:"left"`
	// Dirty lists the files that differed from git's HEAD before the stop.
	Dirty []string `json:"dirty,omitempty"`
	// Settled holds the patches that the person ported at earlier stops.
	Settled map[string][]byte `json:"settled,omitempty"`
	Drop    string            `json:"drop,omitempty"` // the value of --drop-merged
}

// LastRefresh returns the newest record of a refresh, or nil, and whether it is the
// newest of all. It passes over records that cannot be read.
func (v View) LastRefresh() (rec *Record, isLast bool) {
	numbers, _ := v.numbers(doneFile)
	slices.Sort(numbers)
	for i, number := range slices.Backward(numbers) {
		if rec, err := load(v, number, doneFile, decode); err == nil && rec.Refresh != nil {
			rec.number = number
			return rec, i == len(numbers)-1
		}
	}
	return nil, false
}
