package patch

import (
	"io"
	"mime"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"backport/internal/text"
)

// wordDecoder reads the encoded words of a mail's header.
var wordDecoder = &mime.WordDecoder{CharsetReader: func(charset string, in io.Reader) (io.Reader, error) {
	encoding, err := htmlindex.Get(charset)
	if err != nil {
		return nil, err
	}
	return encoding.NewDecoder().Reader(in), nil
}}

// InUTF8 converts a message from the character set that its mail or commit
// names. With none, or an unknown one, the message is left as it is.
func InUTF8(message, charset string) string {
	encoding, err := htmlindex.Get(charset)
	// UTF-16 is converted when it is read, and mailers say "us-ascii" of UTF-8 too.
	if name := strings.ToLower(charset); err != nil || strings.HasPrefix(name, "utf") || name == "us-ascii" {
		return message
	}
	converted, err := encoding.NewDecoder().String(message)
	if err != nil {
		return message
	}
	return converted
}

// withMessageInUTF8 converts the lines above the diff, whose own bytes are the
// files' and stay.
func (in input) withMessageInUTF8(charset string) input {
	end := in.find(0, input.startsFile)
	in.lines = append(text.Lines(InUTF8(text.Join(in.lines[:end]), charset)), in.lines[end:]...)
	return in
}
