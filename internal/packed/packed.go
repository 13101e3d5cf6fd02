// Package packed reads and writes compressed patches.
package packed

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"backport/patch"
)

// A Format is a kind of compression. Nil is none.
type Format struct {
	suffix, magic string
	reader        func(io.Reader) (io.Reader, error)
	writer        func(io.Writer) (io.WriteCloser, error)
}

var formats = []*Format{
	{
		".gz", "\x1f\x8b",
		func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	},
	{
		".bz2", "BZh",
		func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r, nil) },
		func(w io.Writer) (io.WriteCloser, error) { return bzip2.NewWriter(w, nil) },
	},
	{
		".xz", "\xfd7zXZ\x00",
		func(r io.Reader) (io.Reader, error) { return xz.NewReader(r) },
		func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) },
	},
	{
		".zst", "\x28\xb5\x2f\xfd",
		func(r io.Reader) (io.Reader, error) {
			return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(patch.MaxSize))
		},
		func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) },
	},
}

// Of returns the format that data is in.
func Of(data []byte) *Format {
	for _, f := range formats {
		if bytes.HasPrefix(data, []byte(f.magic)) {
			return f
		}
	}
	return nil
}

// TrimSuffix returns a file's name without the suffix of its compression.
func TrimSuffix(name string) string {
	suffix := path.Ext(name)
	if slices.ContainsFunc(formats, func(f *Format) bool { return strings.EqualFold(f.suffix, suffix) }) {
		return strings.TrimSuffix(name, suffix)
	}
	return name
}

// Unpack returns what data holds, or data itself if it is not compressed. It stops
// one byte past patch.MaxSize, which is enough for patch.Read to refuse it.
func Unpack(name string, data []byte) ([]byte, error) {
	f := Of(data)
	if f == nil {
		return data, nil
	}
	r, err := f.reader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, patch.MaxSize+1))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the %s file is cut short or damaged: %w", name, f.suffix, err)
	}
	return data, nil
}

// Pack compresses data.
func (f *Format) Pack(data []byte) ([]byte, error) {
	if f == nil {
		return data, nil
	}
	var out bytes.Buffer
	w, err := f.writer(&out)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(data)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}
