package record

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"backport/internal/git/gittest"
	"backport/internal/tree"
	"backport/patch"
)

// Whatever step fails, the files and the record agree afterwards, and one undo
// takes the port back with its resolution.
func TestAmendFailsOrIsKilledAtEveryStep(t *testing.T) {
	for _, kill := range []bool{false, true} {
		for n, struck := 1, true; struck; n++ {
			ws := workspace(t, "ported", "old", "rejected", "own")
			original := snapshot(t, ws.Root)
			rec := &Record{Unchanged: []Snapshot{SnapshotOf("rejected", regular("own"))}}
			_, err := sabotage(t, ws, 0, false, func(s *Store) error {
				return s.Apply(rec, changesTo(t, ws, map[string]*tree.File{"ported": regular("new")}))
			})
			must(t, err)
			ported := snapshot(t, ws.Root)
			changes := changesTo(t, ws, map[string]*tree.File{"ported": regular("resolved"), "rejected": regular("resolved")})
			for _, change := range changes {
				rec.NoteResolved(change, change.Before)
			}
			struck, err = sabotage(t, ws, n, kill, func(s *Store) error { return s.Amend(rec, changes, nil) })
			when, s := fmt.Sprintf("after a fault at step %d (%v)", n, err), open(t, ws)
			stored, lastErr := s.Last()
			must(t, lastErr)
			if failure, _ := errors.AsType[*WriteError](err); (stored.Resolved != nil) != (failure == nil || failure.Partial) {
				t.Fatalf("%s, the record has %v", when, stored.Resolved)
			} else if stored.Resolved == nil {
				expect(t, ws, ported, when)
			} else {
				expect(t, ws, snapshot(t, workspace(t, "ported", "resolved", "rejected", "resolved").Root), when)
			}
			_, err = s.Undo(Undoing{})
			must(t, err)
			expect(t, ws, original, when+" and an undo")
		}
	}
}

func TestForcedUndoIsKilledAtEveryStep(t *testing.T) {
	for n, struck := 1, true; struck; n++ {
		ws := workspace(t, "a", "old")
		original := snapshot(t, ws.Root)
		_, err := sabotage(t, ws, 0, false, func(s *Store) error {
			return s.Apply(&Record{}, changesTo(t, ws, map[string]*tree.File{"a": regular("new")}))
		})
		must(t, err)
		gittest.Write(t, ws.Root, "a", "edited")
		undo := func(s *Store) error { _, err := s.Undo(Undoing{Force: true}); return err }
		struck, _ = sabotage(t, ws, n, true, undo)
		if err := undo(open(t, ws)); !errors.Is(err, ErrNone) {
			must(t, err)
		}
		expect(t, ws, original, fmt.Sprintf("after a kill at step %d", n))
		saved, _ := filepath.Glob(filepath.Join(ws.StateDir, "rescued-*", "a"))
		if data, err := os.ReadFile(append(saved, "")[0]); string(data) != "edited" {
			t.Fatalf("after a kill at step %d, the edit is saved as %q, %v", n, data, err)
		}
	}
}

// A new series never gets the position of the one that it replaces.
func TestSeriesIsKilledAtEveryStep(t *testing.T) {
	series := func(fix string, second int64) (*Record, Position) {
		rec := &Record{Fix: fix, Time: time.Unix(second, 0), Series: &Series{Rest: []*patch.Patch{{}, {}}}}
		return rec, Position{Series: rec.Time, Fix: int(second % 2)}
	}
	for n, struck := 1, true; struck; n++ {
		ws := workspace(t)
		_, err := sabotage(t, ws, 0, false, func(s *Store) error { return s.BeginSeries(series("old", 1)) })
		must(t, err)
		struck, _ = sabotage(t, ws, n, true, func(s *Store) error { return s.BeginSeries(series("new", 2)) })
		rec, at, err := Peek(ws).Series()
		must(t, err)
		if (rec.Fix == "old") != (at.Fix == 1) {
			t.Fatalf("after a kill at step %d, the %s series is at fix %d", n, rec.Fix, at.Fix)
		}
	}
}

func TestSeriesInARecordOfTheFirstRelease(t *testing.T) {
	ws := workspace(t)
	gittest.Write(t, ws.StateDir, "000001.json", `{"version":1,"time":"2027-01-02T03:04:05Z","fix":"a..b","base":"abc","plan":{"target":"8u","results":[]},
		"patches":[{"Subject":"Stopped"}],"series":{"rest":[{"Subject":"Waiting"}],"markers":true}}`)
	rec, at, err := Peek(ws).Series()
	must(t, err)
	s := open(t, ws)
	must(t, s.BeginSeries(rec, at))
	rec, at, err = s.Series()
	must(t, err)
	if fixes := rec.Series.Rest; len(fixes) != 2 || fixes[at.Fix].Subject != "Stopped" || !at.Port.Equal(rec.Time) || !rec.Series.Markers || rec.Plan.Target != "8u" {
		t.Errorf("the series is %+v at %+v", rec.Series, at)
	}
	must(t, s.EndSeries())
	if _, _, err := s.Series(); !errors.Is(err, ErrNoSeries) {
		t.Errorf("after its end: %v", err)
	}
}

// syncWatcher notes what a file held when the record was made to reach the disk.
type syncWatcher struct {
	writer
	seen func()
}

func (w syncWatcher) sync() { w.seen() }

func TestTheOnlyCopyReachesTheDiskFirst(t *testing.T) {
	for inGit, want := range map[bool]string{false: "oldold", true: ""} { // once for the files, and once for the record
		ws, held := workspace(t, "a", "old"), ""
		s := open(t, ws)
		s.state = syncWatcher{s.state, func() { data, _ := os.ReadFile(ws.Root + "/a"); held += string(data) }}
		must(t, s.Apply(&Record{InGit: inGit}, changesTo(t, ws, map[string]*tree.File{"a": regular("new")})))
		if held != want {
			t.Errorf("with InGit %v, the file held %q at the syncs", inGit, held)
		}
	}
}
