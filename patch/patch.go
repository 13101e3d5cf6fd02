package patch

import (
	"strings"
	"time"
)

// A Patch is one commit's worth of changes. The header fields are empty for a
// bare diff.
type Patch struct {
	Commit  string    // the commit or changeset hash, if the input names one
	Author  string    // "Name <address>"
	Date    time.Time // when the author wrote it
	Subject string    // first line of the message, without a "[PATCH]" tag
	Body    string    // the rest of the message
	Files   []*File

	Mercurial bool // Commit is a changeset's hash, which git does not know
	// LeftOut says, for a person, what its source has next to the patch and
	// could not make a patch of, such as a merge's own edit, or why the source
	// may not hold the whole change.
	LeftOut []string `json:",omitempty"`
	// Frame is the text around the diff, or nil if the patch was not read from
	// plain text. Patches that were joined under one header share it.
	Frame *Frame `json:"-"`
}

// A Frame is the text above and below a diff, such as a mail's header, message
// and diffstat, and its signature. It has the bytes of the input, but for the CRs
// of one that was saved with CRLF.
type Frame struct {
	Header, Footer string
}

// An Op is what a patch does to a file.
type Op string

// The operations on a file. A change of mode alone is a Modify with no hunks.
const (
	Modify Op = "modify"
	Add    Op = "add"
	Delete Op = "delete"
	Rename Op = "rename"
	Copy   Op = "copy"
)

// A Mode is a git file mode. Zero means that the patch does not say.
type Mode uint32

// The modes that git stores.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
)

// A File is the change to one file. Paths use slashes and have lost their
// "a/" and "b/" prefixes; they are as untrusted as the rest of the patch.
type File struct {
	Op               Op
	OldPath, NewPath string // OldPath is empty for Add, NewPath for Delete
	OldMode, NewMode Mode
	OldID, NewID     string // blob hashes from the index line, often abbreviated
	Hunks            []Hunk
	Binary           *Binary // set instead of Hunks for a binary file
	Whole            *Whole  // both versions in full, where the source has them
	Line             int     // where the entry starts in the input; 0 if it was not read
	MayBeCopy        bool    // a Rename whose "diff a/x b/y" header would be the same for a Copy
}

// Path returns the name that the file has afterwards, or had if it is deleted.
func (f *File) Path() string {
	if f.Op == Delete {
		return f.OldPath
	}
	return f.NewPath
}

// IsOld reports whether content is known to be the file before the change.
func (f *File) IsOld(content string) bool {
	if f.Whole != nil {
		return f.Whole.Old == content
	}
	return BlobMatches(f.OldID, content)
}

// IsNew reports whether content is known to be the file after the change.
func (f *File) IsNew(content string) bool {
	if f.Whole != nil {
		return f.Whole.New == content
	}
	return BlobMatches(f.NewID, content)
}

// Whole holds a file's content before and after the change.
type Whole struct {
	Old, New string
}

// A Hunk is a run of changed lines with their context.
type Hunk struct {
	// OldStart and NewStart are the numbers in git's "@@" line: counted from
	// one, and for an empty side the number of the line before it.
	OldStart, NewStart int
	Section            string // the function name after the second "@@"
	Lines              []Line
}

// A Line is one line of a hunk. Text includes its line ending, which only a
// file's last line can lack.
type Line struct {
	Kind Kind
	Text string
}

// A Kind is the character that opens a hunk's line.
type Kind byte

// The kinds of line.
const (
	Context Kind = ' '
	Removed Kind = '-'
	Added   Kind = '+'
)

// Old returns the lines that the hunk expects to find.
func (h Hunk) Old() []string { return h.without(Added) }

// New returns the lines that the hunk leaves in their place.
func (h Hunk) New() []string { return h.without(Removed) }

// OldIndex returns how many lines of the old file come before the hunk.
func (h Hunk) OldIndex() int {
	for _, line := range h.Lines {
		if line.Kind != Added {
			return max(h.OldStart-1, 0)
		}
	}
	return h.OldStart
}

func (h Hunk) without(kind Kind) []string {
	lines := make([]string, 0, len(h.Lines))
	for _, line := range h.Lines {
		if line.Kind != kind {
			lines = append(lines, line.Text)
		}
	}
	return lines
}

// Content returns the whole text of a file that the patch adds or deletes.
func (f *File) Content() string {
	var content strings.Builder
	for _, hunk := range f.Hunks {
		for _, line := range hunk.Lines {
			content.WriteString(line.Text)
		}
	}
	return content.String()
}
