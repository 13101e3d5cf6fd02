package patch

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"strings"
)

// minHash is the shortest abbreviation of a hash that git writes.
const minHash = 4

// BlobMatches reports whether id, which may be abbreviated, is git's SHA-1 or
// SHA-256 hash of a file that holds data. An empty or all-zero id never is.
func BlobMatches(id, data string) bool {
	id = strings.ToLower(id)
	return isHash(id) && (strings.HasPrefix(blobID(sha1.New(), data), id) || strings.HasPrefix(blobID(sha256.New(), data), id))
}

// IsBlobOf returns a test of whether a full id is git's hash of data, for trying many.
func IsBlobOf(data string) func(id string) bool {
	sha1ID, sha256ID := blobID(sha1.New(), data), blobID(sha256.New(), data)
	return func(id string) bool { return id == sha1ID || id == sha256ID }
}

func blobID(h hash.Hash, data string) string {
	fmt.Fprintf(h, "blob %d\x00", len(data))
	_, _ = io.CopyBuffer(h, io.LimitReader(strings.NewReader(data), int64(len(data))), make([]byte, 4<<10)) // with no copy of the whole
	return hex.EncodeToString(h.Sum(nil))
}

func isHex(id string) bool { return len(id) >= minHash && strings.Trim(id, "0123456789abcdef") == "" }

// isHash reports whether id names an object; all zeros stand for none.
func isHash(id string) bool { return isHex(id) && strings.Trim(id, "0") != "" }

// isEmptyBlob reports whether id stands for an empty file or for none.
func isEmptyBlob(id string) bool { return !isHash(id) || BlobMatches(id, "") }
