package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"backport/internal/git"
	"backport/patch"
)

// A Disk is the tree of a directory. It follows no symbolic link, and has
// nothing at a path that CheckPath refuses. It remembers directories and names,
// so make a new one after a write.
//
// In a git work tree, Named knows only the files in git's index and in
// submodules. Those that a sparse checkout leaves out are read from the
// repository; see CheckPresent.
type Disk struct {
	root    string
	dirs    sync.Map                            // paths known to be directories, with no link above them
	names   func() (map[string][]string, error) // paths by last element
	omitted func() (omitted, error)
	index   func() (string, error)
	survey  func() (survey, error)
	terms   termCache
	// Repo, if set, is the work tree's repository, whose index then speeds up Having.
	Repo *git.Repo
}

// Dir returns the tree whose root is a directory. It reads nothing yet.
func Dir(root string) *Disk {
	d := &Disk{root: root}
	d.names, d.omitted, d.index = sync.OnceValues(d.listNames), sync.OnceValues(d.listOmitted), sync.OnceValues(d.readIndex)
	d.survey = sync.OnceValues(d.takeSurvey)
	return d
}

func (d *Disk) abs(name string) string { return filepath.Join(d.root, filepath.FromSlash(name)) }

// lstat returns nil if nothing is at name, or if it is below a link or a file.
func (d *Disk) lstat(name string) (fs.FileInfo, error) {
	if name == "." {
		return os.Stat(d.root)
	}
	if pathFault(name) != "" {
		return nil, nil
	}
	if dir := path.Dir(name); dir != "." {
		if _, known := d.dirs.Load(dir); !known {
			if info, err := d.lstat(dir); info == nil || !info.IsDir() {
				return nil, err
			}
			d.dirs.Store(dir, true)
		}
	}
	info, err := os.Lstat(d.abs(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return info, err
}

// Read implements Tree.
func (d *Disk) Read(name string) (*File, error) {
	info, err := d.lstat(name)
	switch {
	case err != nil:
		return nil, err
	case info == nil:
		return d.readOmitted(name)
	case info.IsDir():
		left, _ := d.omitted() // without git, no submodule is known
		return left.links[name], nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(d.abs(name))
		return &File{filepath.ToSlash(target), patch.Symlink}, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is a pipe, socket or device, not a file", name)
	case info.Size() > git.MaxSize:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", name, git.MaxSize>>20)
	}
	data, err := os.ReadFile(d.abs(name))
	if err != nil {
		return nil, err
	}
	if info.Mode()&0o100 != 0 {
		return &File{string(data), patch.Executable}, nil
	}
	return &File{string(data), patch.Regular}, nil
}

// Stat implements Tree. A submodule that is checked out is a Directory.
func (d *Disk) Stat(name string) (Kind, error) {
	info, err := d.lstat(name)
	switch {
	case err != nil:
		return Absent, err
	case info == nil:
		return d.statOmitted(name)
	case info.IsDir():
		return Directory, nil
	case info.Mode()&fs.ModeSymlink != 0:
		return Link, nil
	}
	return Regular, nil
}

// List implements Tree.
func (d *Disk) List(dir string) ([]string, error) {
	left, err := d.omitted()
	if err != nil {
		return nil, err
	}
	info, err := d.lstat(dir)
	if info == nil || !info.IsDir() {
		return sortedUnion(nil, left.dirs[dir]), err
	}
	entries, err := os.ReadDir(d.abs(dir))
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && !isMetadata(entry.Name()) {
			paths = append(paths, path.Join(dir, entry.Name()))
		}
	}
	return sortedUnion(paths, left.dirs[dir]), err
}

// Named implements Tree.
func (d *Disk) Named(base string) ([]string, error) {
	names, err := d.names()
	if err != nil {
		return nil, err
	}
	return filesAmong(d, names[base])
}

func (d *Disk) listNames() (map[string][]string, error) {
	index, err := d.index()
	if err != nil && !errors.Is(err, git.ErrNoGit) {
		return nil, err
	}
	names := make(map[string][]string, len(index)/150)
	add := func(name string) { names[path.Base(name)] = append(names[path.Base(name)], name) }
	if index == "" {
		return names, d.walk(".", add)
	}
	for entry := range indexEntries(index) {
		if entry.fileMode() != patch.Submodule {
			add(entry.path)
		} else if kind, _ := d.Stat(entry.path); kind == Directory {
			if err := d.walk(entry.path, add); err != nil {
				return nil, err
			}
		}
	}
	return names, nil
}

// walk visits the files below dir, passing over directories that the user may
// not read.
func (d *Disk) walk(dir string, visit func(string)) error {
	entries, err := os.ReadDir(d.abs(dir))
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); !entry.IsDir() {
			visit(name)
		} else if !isMetadata(entry.Name()) {
			if err := d.walk(name, visit); err != nil {
				return err
			}
		}
	}
	return nil
}
