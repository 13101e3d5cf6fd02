package compile

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"backport/internal/lang"
	"backport/patch"
)

// rootBefore returns a directory that looks like the tree before the port. Only the
// touched files and the directories above them are real; the rest are links into
// the tree, which makes it quick in a tree of any size.
func (s *session) rootBefore() (string, error) {
	if s.mirror != "" {
		return s.mirror, nil
	}
	mirror, dirs := filepath.Join(s.scratch, "before"), map[string]bool{}
	for name := range s.touched {
		for dir := range lang.Ancestors(path.Dir(name)) {
			dirs[dir] = true
		}
	}
	for dir := range dirs {
		if err := os.MkdirAll(filepath.Join(mirror, dir), 0o777); err != nil {
			return "", err
		}
		entries, err := os.ReadDir(filepath.Join(s.Root, dir))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if _, touched := s.touched[name]; !touched && !dirs[name] {
				if err := link(filepath.Join(s.Root, name), filepath.Join(mirror, name), entry); err != nil {
					return "", err
				}
			}
		}
	}
	s.mirror = mirror
	return mirror, s.writeOldFiles(mirror)
}

// link stands in for an entry of the tree. A lock file, which a tool may
// rewrite, is copied.
func link(from, to string, entry fs.DirEntry) error {
	if entry.Type().IsRegular() && path.Ext(entry.Name()) == ".lock" {
		data, err := os.ReadFile(from)
		return errors.Join(err, os.WriteFile(to, data, 0o666))
	}
	return os.Symlink(from, to)
}

// overlayDir is where a compiler that can take single files from elsewhere finds the old ones.
func (s *session) overlayDir() string { return filepath.Join(s.scratch, "overlay") }

// writeOldFiles writes the touched files, as they were, under a directory.
func (s *session) writeOldFiles(dir string) error {
	for name, change := range s.touched {
		if change.Before == nil || change.Before.Mode == patch.Symlink {
			continue
		}
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(change.Before.Data), 0o666)); err != nil {
			return err
		}
	}
	return nil
}
