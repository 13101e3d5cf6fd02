package workflow

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"backport/internal/port"
	"backport/internal/tree"
)

// A recoding is the files that git checks out in another encoding than the UTF-8
// in which it stores and diffs them.
type recoding map[string]recoded

type recoded struct {
	encoding.Encoding
	name   string
	onDisk *tree.File
}

// planRecoded plans on the text that git would store.
func (t *target) planRecoded(request port.Request, fix string) (*port.Plan, recoding, error) {
	made, err := plan(request, fix)
	if err != nil || t.repo == nil || t.Onto != "" {
		return made, nil, err
	}
	files, err := t.recodingOf(made)
	if err != nil || len(files) == 0 {
		return made, nil, err
	}
	var decoded []tree.Change
	for path, file := range files {
		if file.onDisk == nil {
			continue
		}
		data, err := file.NewDecoder().String(file.onDisk.Data)
		if again, _ := file.NewEncoder().String(data); err != nil || again != file.onDisk.Data {
			return nil, nil, fmt.Errorf("%s would not be the same after a conversion from its working-tree-encoding, %s, and back", path, file.name)
		}
		decoded = append(decoded, tree.Change{Path: path, Before: file.onDisk, After: &tree.File{Data: data, Mode: file.onDisk.Mode}})
	}
	request.Tree = tree.Overlay(request.Tree, decoded)
	made, err = plan(request, fix)
	return made, files, err
}

// recodingOf asks git about a plan's files. Most plans have only ASCII and no
// rejects, and are spared that.
func (t *target) recodingOf(made *port.Plan) (recoding, error) {
	var paths []string
	for _, change := range made.Changes {
		if change.Before == nil || change.After != nil && strings.ContainsFunc(change.After.Data, func(r rune) bool { return r > unicode.MaxASCII }) {
			paths = append(paths, change.Path)
		}
	}
	for _, result := range made.Results {
		if result.Outcome == port.Rejected && result.Conflict != nil {
			paths = append(paths, result.Path)
		}
	}
	if paths == nil {
		return nil, nil
	}
	slices.Sort(paths)
	names, err := t.repo.Encodings(context.Background(), slices.Compact(paths))
	if err != nil {
		return nil, err
	}
	files := recoding{}
	for path, name := range names {
		file := recoded{name: name}
		if file.Encoding, _ = ianaindex.IANA.Encoding(name); file.Encoding == nil {
			return nil, fmt.Errorf("%s has the working-tree-encoding %s, which is not supported; use --onto HEAD -o and git apply", path, name)
		}
		if file.onDisk, err = t.tree.Read(path); err != nil {
			return nil, err
		}
		files[path] = file
	}
	return files, nil
}

// encode turns changes of stored text into changes of the files on disk.
func (files recoding) encode(changes []tree.Change) error {
	for i, change := range changes {
		file, isRecoded := files[change.Path]
		if !isRecoded {
			continue
		}
		if changes[i].Before = file.onDisk; change.After != nil {
			data, err := file.NewEncoder().String(change.After.Data)
			if err != nil {
				return fmt.Errorf("%s: the fix has text that its working-tree-encoding, %s, cannot hold: %w", change.Path, file.name, err)
			}
			changes[i].After = &tree.File{Data: data, Mode: change.After.Mode}
		}
	}
	return nil
}
