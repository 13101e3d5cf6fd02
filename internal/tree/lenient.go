package tree

// Lenient answers the rules' questions about a tree. What cannot be read counts
// as absent: a port reports such errors for the files that it changes.
type Lenient struct{ Tree }

// Exists reports whether name is a file or a directory.
func (l Lenient) Exists(name string) bool {
	kind, _ := l.Stat(name)
	return kind != Absent
}

// Content returns a file's bytes, or "".
func (l Lenient) Content(name string) string {
	if file, _ := l.Read(name); file != nil {
		return file.Data
	}
	return ""
}
