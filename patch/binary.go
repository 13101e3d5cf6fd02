package patch

// Binary is the change to a binary file. A "Binary files differ" line gives a
// Binary with no Data.
type Binary struct {
	Data  []byte // the new content, or a git delta against the old; nil if absent
	Delta bool
}
