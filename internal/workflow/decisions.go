package workflow

import (
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"backport/internal/history"
)

// decisions reads the tree's own decisions, and then those in the user's files.
func (t *target) decisions(files []string) (all history.Decisions, err error) {
	add := func(name string, data []byte) error {
		content, err := decodeSettings(name, data)
		if err != nil {
			return err
		}
		decisions, err := history.ParseDecisions(name, content)
		all = append(all, decisions...)
		return err
	}
	own, err := t.tree.Read(history.DecisionsFile)
	if own != nil {
		err = add(history.DecisionsFile, []byte(own.Data))
	}
	for i := 0; err == nil && i < len(files); i++ {
		var data []byte
		if data, err = readSettings(files[i]); err == nil {
			err = add(files[i], data)
		}
	}
	return all, err
}

// decodeSettings returns the text of a file that may start with a byte order mark.
func decodeSettings(name string, data []byte) (string, error) {
	content, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
}
