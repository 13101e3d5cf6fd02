package workflow

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"backport/internal/tree"
)

const maxSettingsSize = 4 << 20

// readSettings reads a file that a person writes: rules, a configuration, a
// template or a list of cases.
func readSettings(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, maxSettingsSize+1))
	if len(data) > maxSettingsSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, maxSettingsSize>>20)
	}
	return data, err
}

// settingsFiles returns where the tree's own settings of a kind may be, and
// then the user's.
func settingsFiles(workspace tree.Workspace, base string) (names []string) {
	if workspace.StateDir != "" {
		names = append(names, filepath.Join(workspace.StateDir, base))
	}
	if dir, err := os.UserConfigDir(); err == nil {
		names = append(names, filepath.Join(dir, "backport", base))
	}
	return names
}
