package workflow

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// WriteFile replaces a file that the user named, whole or not at all. A device,
// a pipe or a link is written to directly.
func WriteFile(name string, data []byte) error {
	mode := os.FileMode(0o666)
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(name, data, mode)
	} else if err == nil {
		mode = info.Mode()
	}
	temporary := filepath.Join(filepath.Dir(name), fmt.Sprintf(".backport-%d.tmp", os.Getpid()))
	err := os.WriteFile(temporary, data, mode)
	if err == nil {
		err = os.Rename(temporary, name)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
		return fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	return nil
}
