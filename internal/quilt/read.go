package quilt

import (
	"bytes"
	"fmt"

	"backport/internal/packed"
	"backport/patch"
)

// A File is a patch file as it was read.
type File struct {
	*Entry
	Data    []byte         // as it is stored
	Patches []*patch.Patch // none if the file is empty, which quilt allows
}

// maxStackSize limits the patches of a stack together, once unpacked.
const maxStackSize = 4 * patch.MaxSize

// Read reads all the patches, as their options say.
func (s *Stack) Read() ([]File, error) {
	files, total := make([]File, len(s.Entries)), 0
	for i, e := range s.Entries {
		data, err := readFile(e.Path, patch.MaxSize)
		if err != nil {
			return nil, err
		}
		plain, err := packed.Unpack(e.Path, data)
		if err != nil {
			return nil, err
		}
		if total += len(plain); total > maxStackSize {
			return nil, fmt.Errorf("%s: the patches up to this one add up to more than the limit of %d MiB", e.Path, maxStackSize>>20)
		}
		if files[i] = (File{Entry: e, Data: data}); len(bytes.TrimSpace(plain)) > 0 {
			if files[i].Patches, err = e.parse(plain); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func (e *Entry) parse(data []byte) ([]*patch.Patch, error) {
	patches, err := patch.ReadStripped(e.Path, data, e.strip)
	if err != nil || !e.reverse {
		return patches, err
	}
	if len(patches) > 1 {
		return nil, fmt.Errorf("%s: -R needs a file that holds one patch, and this holds %d", e.Path, len(patches))
	}
	for i, file := range patches[0].Files {
		if patches[0].Files[i] = file.Reversed(); patches[0].Files[i] == nil {
			return nil, fmt.Errorf("%s:%d: -R cannot take back a copy, or a change to a binary file", e.Path, file.Line)
		}
	}
	patches[0].Commit = "" // it is not that commit's change
	return patches, nil
}
