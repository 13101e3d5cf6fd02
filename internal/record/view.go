package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"backport/internal/tree"
)

// The endings of a record's files. Renaming between the first two is what
// commits a port, and what begins its undo.
const (
	doneFile    = ".json"    // the record of a port that is in the tree
	pendingFile = ".pending" // the same, while the tree is being written
	journalFile = ".files"   // the files before and after
	nextFile    = ".next"    // the record as an Amend will leave it, while that writes the tree
	stepFile    = ".step"    // the files before and after that Amend
)

func fileName(number int, ending string) string { return fmt.Sprintf("%06d%s", number, ending) }

// A View reads a tree's records. It takes no lock and creates nothing.
type View struct {
	dir string
}

// Peek returns a view of the records of ws.
func Peek(ws tree.Workspace) View { return View{ws.StateDir} }

// Last returns the newest record, or ErrNone.
func (v View) Last() (*Record, error) { return v.newest(doneFile) }

// Interrupted reports whether the tree may be partly written, by a run that
// was killed or is still going. Open waits for the one and mends the other.
func (v View) Interrupted() bool {
	steps, _ := v.numbers(nextFile) // Open and Last report an unreadable directory
	return len(steps) > 0 || v.IsHalfPorted()
}

// IsHalfPorted reports whether what was interrupted is a port or its undo.
func (v View) IsHalfPorted() bool {
	numbers, _ := v.numbers(pendingFile)
	return len(numbers) > 0
}

// Changes returns the files that a port changed, as they were before and after.
func (v View) Changes(rec *Record) ([]tree.Change, error) {
	j, err := v.journal(rec.number)
	if err != nil {
		return nil, err
	}
	changes := make([]tree.Change, len(j.Files))
	for i, file := range j.Files {
		changes[i] = tree.Change{Path: file.Path, Before: file.Before, After: file.After}
	}
	return changes, nil
}

// numbers returns those of the records that have a file with this ending.
func (v View) numbers(ending string) ([]int, error) {
	entries, err := os.ReadDir(v.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var numbers []int
	for _, entry := range entries {
		if digits, ok := strings.CutSuffix(entry.Name(), ending); ok {
			if number, err := strconv.Atoi(digits); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers, nil
}

// top returns the highest of numbers, or 0.
func (v View) top(ending string) (int, error) {
	numbers, err := v.numbers(ending)
	top := 0
	for _, number := range numbers {
		top = max(top, number)
	}
	return top, err
}

func (v View) newest(ending string) (*Record, error) {
	number, err := v.top(ending)
	if err != nil {
		return nil, err
	}
	if number == 0 {
		return nil, ErrNone
	}
	rec, err := load(v, number, ending, decode)
	if err != nil {
		return nil, err
	}
	rec.number = number
	return rec, nil
}

func (v View) journal(number int) (*journal, error) {
	return load(v, number, journalFile, decodeJournal)
}

func load[T any](v View, number int, ending string, decode func([]byte) (*T, error)) (*T, error) {
	name := filepath.Join(v.dir, fileName(number, ending))
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	value, err := decode(data)
	if errors.Is(err, errNewer) {
		return nil, fmt.Errorf("%s %w", name, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); delete %s to forget that port", name, err, filepath.Join(v.dir, fileName(number, ".*")))
	}
	return value, nil
}
