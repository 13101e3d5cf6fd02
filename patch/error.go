package patch

import "fmt"

// An Error says why an input cannot be read.
type Error struct {
	Name  string // the input, with the part's name if it was decoded from a mail
	Line  int    // counted from one; 0 if the fault is not in one line
	Cause error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.Name, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %v", e.Name, e.Line, e.Cause)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }
