package patch

import (
	"crypto/sha256"
	"strings"
)

// UseSHA256 gives files that [Diff] made the ids of a SHA-256 repository.
func UseSHA256(files []*File) {
	for _, f := range files {
		if f.Whole == nil || f.OldID == "" {
			continue
		}
		id := func(sha1ID, data string) string {
			if !isHash(sha1ID) {
				return strings.Repeat("0", 2*sha256.Size)
			}
			return blobID(sha256.New(), data)
		}
		f.OldID, f.NewID = id(f.OldID, f.Whole.Old), id(f.NewID, f.Whole.New)
	}
}
