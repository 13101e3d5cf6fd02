package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"
)

type file struct {
	data []byte
	mode fs.FileMode
}

// files are the content of an archive, by path. Both formats put them below dir,
// in the order of their paths, with one date and no owner.
type files map[string]file

func (f files) tarGz(dir string, date time.Time) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		header := &tar.Header{Name: path.Join(dir, name), Size: int64(len(f[name].data)), Mode: int64(f[name].mode), ModTime: date}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f[name].data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func (f files) zip(dir string, date time.Time) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		header := &zip.FileHeader{Name: path.Join(dir, name), Method: zip.Deflate, Modified: date}
		header.SetMode(f[name].mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f[name].data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
