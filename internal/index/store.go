package index

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// A store is the cache on disk: a log of records that only grows, and small
// files of hints that say where in it a key was written. Each record has its
// key and a checksum, so whatever is damaged or stale is simply not found.
//
// A record is its checksum, its length, its key and its payload. A hint is the
// start of a key and an offset.
type store struct {
	dir  string
	file *os.File // nil if there is no log yet, or it cannot be read
	size int64    // of the file when it was opened; 0 if it is not to be read

	window      []byte // the part of the log that was read last
	windowStart int64
	listings    map[offset]listing
	hints       [hintFiles][]byte
}

const (
	hintFiles  = 64
	hintPrefix = 8
	headerSize = 8 + len(key{})
	// maxLog is the size in bytes past which the cache starts afresh: room for
	// several large projects, each with years of revisions.
	maxLog = 512 << 20
)

// A key names what is known of one git object for one purpose.
type key [16]byte

// version changes whenever the records or lang.Terms do.
const version = "5"

func keyOf(purpose string, id []byte) key {
	sum := sha256.Sum256(append([]byte(version+purpose), id...))
	return key(sum[:len(key{})])
}

// An offset is where a record starts, plus one. Zero is none.
type offset uint32

func openStore(dir string) *store {
	s := &store{dir: dir, listings: map[offset]listing{}}
	if dir == "" {
		return s
	}
	name := filepath.Join(dir, "log")
	if info, err := os.Stat(name); err == nil && info.Size() > maxLog {
		_ = os.RemoveAll(dir) // those who have it open read on
	}
	file, err := os.OpenFile(name, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		if file, err = os.Open(name); err != nil {
			return s
		}
	}
	s.file = file
	s.size, _ = file.Seek(0, io.SeekEnd) // 0 if that fails
	return s
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// readAhead is how many bytes of the log are read at once. Directories lie
// together, and so do the files in each.
const readAhead = 8 << 10

// read returns the record at an offset, if it is sound. The payload lasts until
// the next read.
func (s *store) read(at offset) (k key, payload []byte, ok bool) {
	record := s.bytes(int64(at)-1, int64(headerSize))
	if record != nil {
		record = s.bytes(int64(at)-1, int64(headerSize)+int64(binary.LittleEndian.Uint32(record[4:])))
	}
	if record == nil || crc32.Checksum(record[4:], castagnoli) != binary.LittleEndian.Uint32(record) {
		return k, nil, false
	}
	return key(record[8:headerSize]), record[headerSize:], true
}

// bytes returns a part of the log, or nil.
func (s *store) bytes(start, size int64) []byte {
	if start < 0 || start+size > s.size {
		return nil
	}
	if start < s.windowStart || start+size > s.windowStart+int64(len(s.window)) {
		lead := start % readAhead // a directory comes after those in it
		length := max(lead+size, readAhead)
		s.window, s.windowStart = slices.Grow(s.window[:0], int(length))[:length], start-lead
		n, _ := s.file.ReadAt(s.window, s.windowStart) // what is missing is not found
		if s.window = s.window[:n]; int64(n) < lead+size {
			return nil
		}
	}
	return s.window[start-s.windowStart:][:size]
}

// listing is read for a directory. It keeps the payload, which every search needs.
func (s *store) listing(at offset) (listing, bool) {
	if s.listings[at] == nil {
		_, payload, _ := s.read(at)
		s.listings[at] = slices.Clone(payload)
	}
	return s.listings[at], s.listings[at] != nil
}

func (s *store) hintFile(k key) (int, string) {
	n := int(k[len(k)-1]) % hintFiles
	return n, filepath.Join(s.dir, fmt.Sprintf("hints-%02d", n))
}

// find returns the newest sound record of a key, or the zero offset.
func (s *store) find(k key) (offset, []byte) {
	if s.size == 0 {
		return 0, nil
	}
	n, name := s.hintFile(k)
	if s.hints[n] == nil {
		hints, _ := os.ReadFile(name) // without them nothing is found
		s.hints[n] = append(hints, 0, 0, 0, 0)
	}
	var newest offset
	var payload []byte
	for hints := s.hints[n]; ; {
		i := bytes.Index(hints[:len(hints)-4], k[:hintPrefix])
		if i < 0 {
			return newest, payload
		}
		at := offset(binary.LittleEndian.Uint32(hints[i+hintPrefix:]))
		if stored, data, ok := s.read(at); ok && stored == k {
			newest, payload = at, slices.Clone(data)
		}
		hints = hints[i+hintPrefix:]
	}
}

// A batch is records on their way to the end of the log.
type batch struct {
	start int64
	log   []byte
	hints map[string][]byte // by file
	store *store
}

// end returns where the next record will be.
func (b *batch) end() offset { return offset(b.start) + offset(len(b.log)) + 1 }

// add appends a record that can be found by its key.
func (b *batch) add(k key, payload []byte) offset {
	at := b.end()
	b.addUnlisted(k, payload)
	_, name := b.store.hintFile(k)
	b.hints[name] = binary.LittleEndian.AppendUint32(append(b.hints[name], k[:hintPrefix]...), uint32(at))
	return at
}

// addUnlisted appends a record that only others lead to.
func (b *batch) addUnlisted(k key, payload []byte) {
	first := len(b.log)
	b.log = binary.LittleEndian.AppendUint32(append(b.log, 0, 0, 0, 0), uint32(len(payload)))
	b.log = append(append(b.log, k[:]...), payload...)
	binary.LittleEndian.PutUint32(b.log[first:], crc32.Checksum(b.log[first+4:], castagnoli))
}

// write appends the records that fill adds. After a failure the store takes no
// more, since later records would point at ones that are not there.
func (s *store) write(fill func(*batch)) (err error) {
	if s.dir == "" {
		return nil
	}
	defer func() {
		if err != nil {
			s.dir, s.size = "", 0
		}
	}()
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(s.dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }() // it also ends with the process
	if s.file == nil {
		if s.file, err = openToAppend(filepath.Join(s.dir, "log")); err != nil {
			return err
		}
	}
	info, err := s.file.Stat()
	if err != nil || info.Size() > 2*maxLog {
		return errors.Join(err, os.ErrInvalid)
	}
	b := &batch{start: info.Size(), hints: map[string][]byte{}, store: s}
	fill(b)
	if _, err := s.file.Write(b.log); err != nil {
		return err
	}
	for name, hints := range b.hints {
		file, err := openToAppend(name)
		if err != nil {
			return err
		}
		_, err = file.Write(hints)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func openToAppend(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
}
