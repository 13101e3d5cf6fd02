package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// The files of a series. The fixes are written once, and the position at each step.
const (
	seriesFile   = "series"
	positionFile = "series-position"
)

// ErrNoSeries means that no series is under way.
var ErrNoSeries = errors.New("apply --commit has not stopped at a fix")

// A Position is how far a series has got.
type Position struct {
	Series time.Time `json:"series"`        // when that began, to tell it from another
	Fix    int       `json:"fix"`           // the first that is not committed, from 0
	Port   time.Time `json:"port,omitzero"` // the time of that fix's record, once it is known
	Head   string    `json:"head"`          // the commit that it goes on
}

// Series returns the series that is under way, or ErrNoSeries. It comes as a
// record with no results, whose Series holds all the fixes.
func (v View) Series() (*Record, Position, error) {
	name := filepath.Join(v.dir, seriesFile)
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return v.seriesInRecord()
	} else if err != nil {
		return nil, Position{}, err
	}
	series, err := decode(data)
	if err != nil || series.Series == nil {
		return nil, Position{}, fmt.Errorf("%s cannot be read (%w); delete it to forget the series", name, err)
	}
	var at Position
	if data, err = os.ReadFile(filepath.Join(v.dir, positionFile)); err == nil {
		err = json.Unmarshal(data, &at)
	}
	if errors.Is(err, fs.ErrNotExist) || err == nil && !at.Series.Equal(series.Time) {
		at, err = Position{Series: series.Time, Head: series.Base}, nil
	}
	return series, at, err
}

// seriesInRecord reads a series that the record of the fix that it stopped at
// holds, as the first release stored it.
func (v View) seriesInRecord() (*Record, Position, error) {
	rec, err := v.Last()
	if err != nil || rec.Series == nil {
		return nil, Position{}, ErrNoSeries
	}
	rec.Series.Rest = slices.Concat(rec.Patches, rec.Series.Rest)
	rec.Patches, rec.Plan.Results, rec.Unchanged = nil, nil, nil
	return rec, Position{Series: rec.Time, Port: rec.Time, Head: rec.Base}, nil
}

// BeginSeries stores a series at a position, in place of any other.
func (s *Store) BeginSeries(series *Record, at Position) error {
	series.Version = Version
	data, err := series.encode()
	if err == nil {
		err = s.saveBytes(seriesFile, unsynced, data)
	}
	if err == nil {
		err = s.Advance(at)
	}
	if err != nil {
		return err
	}
	return s.clearSeriesInRecord()
}

// Advance stores the position of the series.
func (s *Store) Advance(at Position) error {
	data, err := json.Marshal(at)
	if err != nil {
		return err
	}
	return s.saveBytes(positionFile, unsynced, data)
}

// EndSeries forgets the series, if there is one.
func (s *Store) EndSeries() error {
	for _, name := range []string{seriesFile, positionFile} {
		if err := s.state.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return &WriteError{Err: cannot("delete", filepath.Join(s.dir, name), err)}
		}
	}
	return s.clearSeriesInRecord()
}

func (s *Store) clearSeriesInRecord() error {
	if rec, err := s.Last(); err == nil && rec.Series != nil {
		rec.Series = nil
		return s.Update(rec)
	}
	return nil
}
