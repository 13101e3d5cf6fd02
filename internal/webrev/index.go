package webrev

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"backport/internal/packed"
	"backport/internal/text"
	"backport/patch"
)

// An index is what index.html says.
type index struct {
	patch   string // the file that holds the whole change
	files   []listed
	isSkara bool
}

// A listed file is one entry of an index.
type listed struct {
	path, from string // from is the source of a rename or copy
	copied     bool
}

// Neither generator escapes the names that it puts in the page.
var (
	patchLink = text.Pattern(`(?:Patch of changes|Changeset):</th>\s*<td>\s*<a href="([^"]+)"`)
	fileEntry = text.Pattern(`</code>\s*(?:<span class="file-\w+">(.+?)</span>|(?:<font [^>]*>)?<b>(.+?)</b>(?:</font>)?)` +
		` *(?:<i>\((was|copied from) (.+?)\)</i>)?`)
)

func parseIndex(page string) index {
	var x index
	if link := patchLink().FindStringSubmatch(page); link != nil {
		x.patch = link[1]
	}
	for _, entry := range fileEntry().FindAllStringSubmatch(page, -1) {
		file := listed{cmp.Or(entry[1], entry[2]), entry[4], entry[3] == "copied from"}
		if file.from == file.path {
			file.from = ""
		}
		x.files = append(x.files, file)
		x.isSkara = entry[1] != ""
	}
	return x
}

func (x index) byPath() map[string]listed {
	entries := make(map[string]listed, len(x.files))
	for _, file := range x.files {
		entries[file.path] = file
	}
	return entries
}

// loadIndexed reads a webrev of webrev.ksh, or Skara's HTML.
func (s *site) loadIndexed(ctx context.Context, x index) ([]*patch.Patch, error) {
	patches, err := s.readPatches(ctx, x)
	if err != nil {
		return nil, err
	}
	if x.isSkara {
		err = s.completeSkara(ctx, x, patches)
	} else {
		patches, err = s.completeKsh(ctx, x, patches)
	}
	if err != nil {
		return nil, err
	}
	if len(filesOf(patches)) == 0 {
		return nil, fmt.Errorf("%s: %w", s.name, patch.ErrNoDiff)
	}
	return patches, nil
}

// readPatches reads the whole change, from each file's patch if publishing has
// replaced the joint one. It may return none: webrev.ksh has no patch for a jar.
func (s *site) readPatches(ctx context.Context, x index) ([]*patch.Patch, error) {
	if x.patch == "" {
		return nil, nil
	}
	data, err := s.read(ctx, x.patch)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	if !isPlaceholder(data) || x.files == nil {
		return readPatch(s.locate(x.patch), data)
	}
	files := make([][]*patch.File, len(x.files))
	err = each(ctx, len(files), func(ctx context.Context, i int) error {
		name := x.files[i].path + ".patch"
		data, err := s.read(ctx, name)
		if err != nil {
			return err
		}
		patches, err := readPatch(s.locate(name), data)
		if files[i] = filesOf(patches); err == nil && patches[len(patches)-1].LeftOut != nil {
			return fmt.Errorf("%s: %s", s.locate(name), patches[len(patches)-1].LeftOut[0])
		}
		return err
	})
	return []*patch.Patch{{Files: slices.Concat(files...)}}, err
}

// isPlaceholder reports whether publishing has replaced a file of a megabyte or more.
func isPlaceholder(data []byte) bool { return bytes.HasPrefix(data, []byte("This file was too large")) }

func readPatch(name string, data []byte) ([]*patch.Patch, error) {
	if isPlaceholder(data) {
		return nil, &patch.Error{Name: name, Cause: errors.New("the patch was too large to be published; use the commit or the pull request's diff")}
	}
	data, err := packed.Unpack(name, data)
	if err != nil {
		return nil, err
	}
	return patch.Read(name, data)
}

func filesOf(patches []*patch.Patch) []*patch.File {
	var files []*patch.File
	for _, p := range patches {
		files = append(files, p.Files...)
	}
	return files
}

// unmentioned returns the listed files that no patch touches.
func (x index) unmentioned(patches []*patch.Patch) []listed {
	touched := map[string]bool{}
	for _, file := range filesOf(patches) {
		touched[file.OldPath], touched[file.NewPath] = true, true
	}
	return slices.DeleteFunc(slices.Clone(x.files), func(file listed) bool { return touched[file.path] })
}

func (s *site) errUnmentioned(file listed) error {
	return fmt.Errorf("%s: the index lists %q, but the webrev does not hold its change", s.name, file.path)
}

// completeSkara adds what Skara's patch leaves out: which moves are copies, and
// the content of new binary files.
func (s *site) completeSkara(ctx context.Context, x index, patches []*patch.Patch) error {
	if missing := x.unmentioned(patches); len(missing) > 0 {
		return s.errUnmentioned(missing[0])
	}
	entries := x.byPath()
	for _, file := range filesOf(patches) {
		if entry := entries[file.NewPath]; file.MayBeCopy && entry.from == file.OldPath {
			if file.MayBeCopy = false; entry.copied {
				file.Op = patch.Copy
			}
		}
		if file.Op != patch.Add || file.Binary == nil {
			continue
		}
		data, err := s.read(ctx, file.NewPath)
		if err == nil && !isPlaceholder(data) {
			setWhole(file, "", string(data))
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// parallelReads is how many files are fetched at once.
const parallelReads = 6

// each calls read for the numbers below n, and returns the error of the lowest.
func each(ctx context.Context, n int, read func(context.Context, int) error) error {
	var group errgroup.Group
	group.SetLimit(parallelReads)
	errs := make([]error, n)
	for i := range n {
		group.Go(func() error {
			if errs[i] = context.Cause(ctx); errs[i] == nil {
				errs[i] = read(ctx, i)
			}
			return nil
		})
	}
	_ = group.Wait()
	return cmp.Or(errs...)
}
