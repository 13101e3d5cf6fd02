package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"backport/internal/text"
)

// The errors that need no detail.
var (
	ErrNone      = errors.New("no port is on record for this tree")
	ErrBusy      = errors.New("another backport command is changing this tree; try again when it has finished")
	ErrOvertaken = errors.New("another port or an undo has changed the records meanwhile")
)

// An EditedError means that files are not as expected, so that going on would
// lose somebody's work. Nothing was changed.
type EditedError struct {
	Paths    []string
	Undo     bool // they changed after the port, rather than while it was planned
	InTheWay bool // they are new, and stand where an old file or directory must return
}

func (e *EditedError) Error() string {
	if e.InTheWay {
		return fmt.Sprintf("undo needs the place of %s; move that away, as nothing was changed", listPaths(e.Paths))
	} else if e.Undo {
		return fmt.Sprintf("undo would lose edits made since the port to %s; nothing was changed\nundo --force saves them first, and says where", listPaths(e.Paths))
	}
	return fmt.Sprintf("%s changed while the port was planned; nothing was changed, so run it again", listPaths(e.Paths))
}

// A WriteError is a failed write, to the tree or to its records.
type WriteError struct {
	Err error
	// Partial is set if the tree could not be put back either. The next Open
	// restores it to how it was before the port.
	Partial bool
}

func (e *WriteError) Error() string {
	if e.Partial {
		return fmt.Sprintf("%v; the tree may be partly written: mend the cause, then run backport status to restore it", e.Err)
	}
	return fmt.Sprintf("%v; the tree is unchanged", e.Err)
}

func (e *WriteError) Unwrap() error { return e.Err }

// cannot words a failure by the user's path rather than a temporary one. It
// returns nil for nil.
func cannot(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, name, err)
}

func listPaths(paths []string) string { return text.FirstFew(paths, 10) }
