package record

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"backport/internal/git/gittest"
	"backport/internal/port"
	"backport/internal/tree"
	"backport/patch"
)

func sampleRecord() *Record {
	return &Record{
		Version: 1, Time: time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC), Fix: "fix.diff", From: 11, number: 1,
		Plan: port.Plan{Target: "8u", Results: []port.Result{{Path: "a", Outcome: port.Applied}}},
		Patches: []*patch.Patch{{Author: "\xe9", Subject: "é", Body: "\x00", Files: []*patch.File{
			{Op: patch.Rename, OldPath: "\xe9", NewPath: "\xe8", Hunks: []patch.Hunk{
				{OldStart: 1, NewStart: 2, Section: "\xff", Lines: []patch.Line{{Kind: patch.Added, Text: "caf\xe9\r\n"}}},
			}},
			{Op: patch.Modify, NewMode: patch.Regular, Binary: &patch.Binary{Data: []byte{}}},
			{Op: patch.Modify, Binary: &patch.Binary{}},
		}}},
	}
}

func TestRecordsKeepEveryByte(t *testing.T) {
	ws, rec := workspace(t), sampleRecord()
	rec.Patches[0].Files[0].Whole = &patch.Whole{Old: "not stored"}
	s := open(t, ws)
	must(t, s.Apply(rec, []tree.Change{{Path: "a", After: regular("")}}))
	want := sampleRecord()
	if got, err := Peek(ws).Last(); !reflect.DeepEqual(got, want) || rec.Patches[0].Files[0].Whole == nil {
		t.Errorf("Last = %+v, %v", got, err)
	}
	rec.Base, want.Base = "later", "later"
	must(t, s.Update(rec))
	if got, err := s.Last(); !reflect.DeepEqual(got, want) {
		t.Errorf("after Update, Last = %+v, %v", got, err)
	}
	must(t, s.Apply(&Record{}, []tree.Change{{Path: "b", After: regular("")}}))
	if s.Update(rec) == nil {
		t.Error("updated a record that is not the newest")
	}
}

// Renaming a field of the patch or the plan would silently change the format.
func TestVersionOneStillReads(t *testing.T) {
	ws := workspace(t)
	gittest.Write(t, ws.StateDir, "000001.json", `{"version":1, "time":"2020-01-02T03:04:05Z", "fix":"fix.diff", "from":11, "added_later":true,
		"plan":{"target":"8u", "results":[{"path":"a", "outcome":"applied"}]},
		"patches":[{"Author":"\u00006Q==", "Subject":"é", "Body":"\u0000AA==", "Files":[
			{"Op":"rename", "OldPath":"\u00006Q==", "NewPath":"\u00006A==", "Hunks":[
				{"OldStart":1, "NewStart":2, "Section":"\u0000/w==", "Lines":[{"Kind":43, "Text":"\u0000Y2Fm6Q0K"}]}]},
			{"Op":"modify", "NewMode":33188, "Binary":{"Data":""}},
			{"Op":"modify", "Binary":{"Data":null}}]}]}`)
	if got, err := Peek(ws).Last(); !reflect.DeepEqual(got, sampleRecord()) {
		t.Errorf("Last = %+v, %v", got, err)
	}
}

func TestUnreadableRecords(t *testing.T) {
	for content, cause := range map[string]string{
		`{"version":2,"plan":"changed"}`: "newer backport", `{"version":1,"pl`: "damaged", `{}`: "damaged", `{"version":1,"patches":[null]}`: "damaged",
	} {
		ws := workspace(t)
		gittest.Write(t, ws.StateDir, "000001.json", content)
		if _, err := Peek(ws).Last(); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "000001.json") {
			t.Errorf("%s: got %v, want %q", content, err, cause)
		}
	}
}

func TestPeekLeavesNothing(t *testing.T) {
	ws := workspace(t)
	if _, err := Peek(ws).Last(); !errors.Is(err, ErrNone) || Peek(ws).Interrupted() {
		t.Errorf("Last: %v", err)
	}
	if _, err := os.Stat(ws.StateDir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the state directory: %v", err)
	}
}
