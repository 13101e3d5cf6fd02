package patch

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Binary is the change to a binary file. A "Binary files differ" line gives a
// Binary with no Data.
type Binary struct {
	Data  []byte // zlib-compressed: the new content, or a git delta against the old
	Size  int64  // the length of Data once expanded
	Delta bool
}

// The reasons for which a sound binary patch does not apply.
var (
	ErrNoBinaryData = errors.New("the patch does not hold the binary file's content; make it with git diff --binary")
	ErrBinaryBase   = errors.New("the binary file is not the one that the patch was made from")
)

// ApplyBinary returns the new content of a binary file, given the old. That is
// checked against OldID, and the result against NewID, where the patch has them.
// A deletion needs no data if OldID confirms the file.
func (f *File) ApplyBinary(old string) (string, error) {
	hasData := f.Binary != nil && f.Binary.Data != nil
	switch {
	case !hasData && f.Whole == nil && (f.Op != Delete || !isHash(f.OldID)):
		return "", ErrNoBinaryData
	case f.Op == Add && old != "", isHash(f.OldID) && !BlobMatches(f.OldID, old), f.Whole != nil && f.Whole.Old != old:
		return "", ErrBinaryBase
	case f.Op == Delete:
		return "", nil
	case f.Whole != nil:
		return f.Whole.New, nil
	}
	var content strings.Builder
	applier := gitdiff.NewBinaryApplier(&content, strings.NewReader(old), gitdiff.WithMaxBinaryFragmentBytes(MaxSize))
	switch err := applier.ApplyFragment(f.Binary.fragment()); {
	case errors.Is(err, &gitdiff.Conflict{}):
		return "", ErrBinaryBase
	case err != nil:
		return "", fmt.Errorf("damaged binary patch: %w", err)
	case isHash(f.NewID) && !BlobMatches(f.NewID, content.String()):
		return "", errors.New("damaged binary patch: the result does not have the hash that the patch names")
	}
	return content.String(), nil
}

func (b *Binary) fragment() *gitdiff.BinaryFragment {
	method := gitdiff.BinaryPatchLiteral
	if b.Delta {
		method = gitdiff.BinaryPatchDelta
	}
	return &gitdiff.BinaryFragment{Method: method, Size: b.Size, RawData: b.Data}
}

// literal returns the change that replaces a file by content.
func literal(content string) *Binary {
	var data bytes.Buffer
	compressor := zlib.NewWriter(&data)
	_, _ = compressor.Write([]byte(content)) // writing to memory cannot fail
	_ = compressor.Close()
	return &Binary{Data: data.Bytes(), Size: int64(len(content))}
}

// readBinary reads "GIT binary patch" and its one or two blocks: the change,
// and its reverse.
func (p *parser) readBinary(e *entry) error {
	start := p.at
	source := "diff --git a/file b/file\nGIT binary patch\n"
	p.at++
	for blocks := 0; blocks < 2 && p.has(p.at, "literal ", "delta "); blocks++ {
		end := p.find(p.at, input.isBlank)
		source += p.slice(p.at, end).prose() + "\n\n"
		p.at = min(end+1, len(p.lines))
	}
	files, _, err := gitdiff.Parse(strings.NewReader(source))
	if err != nil || len(files) != 1 || files[0].BinaryFragment == nil || len(files[0].BinaryFragment.RawData) == 0 {
		return p.errorf(start, "this binary patch is cut short or damaged")
	}
	fragment := files[0].BinaryFragment
	if fragment.Size > MaxSize {
		return p.errorf(start, "the binary file is larger than the limit of %d MiB", MaxSize>>20)
	}
	e.Binary = &Binary{fragment.RawData, fragment.Size, fragment.Method == gitdiff.BinaryPatchDelta}
	return nil
}
