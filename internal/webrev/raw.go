package webrev

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"backport/patch"
)

// The directories in which webrev.ksh keeps whole files.
const (
	oldDir = "raw_files/old/"
	newDir = "raw_files/new/"
)

// rawFiles maps a name under raw_files to its content.
type rawFiles map[string]string

// readRaw reads both versions of the files, where the webrev has them.
func (s *site) readRaw(ctx context.Context, files []*patch.File, more []listed) (rawFiles, error) {
	wanted := map[string]bool{}
	for _, file := range files {
		wanted[oldDir+file.OldPath], wanted[newDir+file.NewPath] = true, true
	}
	for _, file := range more {
		wanted[oldDir+cmp.Or(file.from, file.path)], wanted[newDir+file.path] = true, true
	}
	names := slices.Sorted(maps.Keys(wanted))
	contents := make([][]byte, len(names))
	err := each(ctx, len(names), func(ctx context.Context, i int) (err error) {
		if contents[i], err = s.read(ctx, names[i]); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	raw := rawFiles{}
	for i, data := range contents {
		if data != nil {
			raw[names[i]] = string(data)
		}
	}
	return raw, err
}

func (raw rawFiles) version(dir, path string) *patch.Version {
	if data, ok := raw[dir+path]; ok {
		return &patch.Version{Path: path, Data: data}
	}
	return nil
}

// A lineage is one file on its way through a series.
type lineage struct {
	content string
	steps   map[*patch.File]patch.Whole
}

// fill sets Whole for each file whose old version the patches turn into exactly
// its new one.
func (raw rawFiles) fill(patches []*patch.Patch) {
	touched := map[string]*lineage{} // nil once a patch has not applied
	for _, p := range patches {
		next := map[string]*lineage{} // a patch's files all start from the state before it
		for _, file := range p.Files {
			from, seen := touched[file.OldPath]
			if old, ok := raw[oldDir+file.OldPath]; file.Op == patch.Add || ok && !seen {
				from = &lineage{old, map[*patch.File]patch.Whole{}}
			}
			to := raw.advance(from, file)
			if file.Op != patch.Delete {
				next[file.NewPath] = to
			} else if to != nil {
				to.confirm()
			}
		}
		maps.Copy(touched, next)
	}
	for path, file := range touched {
		if content, ok := raw[newDir+path]; ok && file != nil && file.content == content {
			file.confirm()
		}
	}
}

// advance returns the lineage after the change, or nil if that does not apply.
func (raw rawFiles) advance(from *lineage, file *patch.File) *lineage {
	if from == nil {
		return nil
	}
	content, err := file.Apply(from.content)
	if errors.Is(err, patch.ErrNoBinaryData) {
		content, err = raw[newDir+file.NewPath], nil // fill checks that it is there
	}
	if err != nil {
		return nil
	}
	steps := from.steps
	if file.Op == patch.Copy {
		steps = map[*patch.File]patch.Whole{}
	}
	steps[file] = patch.Whole{Old: from.content, New: content}
	return &lineage{content, steps}
}

func (l *lineage) confirm() {
	for file, whole := range l.steps {
		setWhole(file, whole.Old, whole.New)
	}
}

// setWhole gives a file both its versions, and its data if it is a binary one
// that has none.
func setWhole(file *patch.File, before, after string) {
	file.Whole = &patch.Whole{Old: before, New: after}
	if file.Binary == nil || file.Binary.Data != nil {
		return
	}
	old, changed := &patch.Version{Data: before}, &patch.Version{Data: after}
	switch file.Op {
	case patch.Add:
		old = nil
	case patch.Delete:
		changed = nil
	}
	made := cmp.Or(patch.Diff(old, changed), &patch.File{})
	file.OldID, file.NewID, file.Binary, file.Hunks = made.OldID, made.NewID, made.Binary, made.Hunks
}
