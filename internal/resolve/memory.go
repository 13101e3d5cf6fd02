package resolve

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"backport/internal/record"
)

// A Memory keeps the last resolution of each conflict, in a directory.
type Memory struct {
	Dir   string
	Write func(name string, data []byte) error // whole or not at all
}

func (m Memory) fileOf(it *Item) string { return filepath.Join(m.Dir, it.Key()+".json") }

// Remember stores how a reject was settled, if that could serve again.
func (m Memory) Remember(it *Item, r Resolution) error {
	if !it.IsReject() || r.Choice == record.Elsewhere || (r.Choice == record.Edit || r.Choice == record.Accept) && r.Sides == "" {
		return nil
	}
	r.Time, r.Path = time.Now(), it.Path
	data, err := json.Marshal(r)
	if err == nil {
		err = os.MkdirAll(m.Dir, 0o700) // it holds copies of lines
	}
	if err != nil {
		return err
	}
	return m.Write(m.fileOf(it), data)
}

// Has reports whether the item's conflict was resolved before.
func (m Memory) Has(it *Item) bool {
	_, err := os.Stat(m.fileOf(it))
	return it.State == Open && err == nil
}

// Recall returns the last resolution of the item's conflict, if it fits the file
// as that is now. One that cannot be read is as good as none.
func (m Memory) Recall(it *Item) (r Resolution, fits bool) {
	data, err := os.ReadFile(m.fileOf(it))
	if it.State != Open || err != nil || json.Unmarshal(data, &r) != nil || r.Time.IsZero() {
		return r, false
	}
	_, _, err = it.Resolve(it.File.Now, r)
	return r, err == nil
}

// Best returns the proposal for an item: what was done last time, or else the
// engine's guess. For a look it is to keep what is there.
func (m Memory) Best(it *Item) (Resolution, bool) {
	if it.State == Look {
		return Resolution{Choice: record.Accept}, true
	} else if r, fits := m.Recall(it); fits {
		return r, true
	}
	return it.Propose()
}
