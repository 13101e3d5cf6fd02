package patch

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"slices"
	"strings"

	"backport/internal/text"
)

var (
	mailboxLine = text.Pattern(`^From \S.* \d\d?:\d\d(:\d\d)? .*\d{4}`)
	subjectTags = text.Pattern(`(?i)^((re|fwd?):\s*)*((\[[^\]]*\]\s*)*?\[[^\]]*\b(patch(v\d+)?|rfc)\b[^\]]*\]\s*)?`)
	coverLetter = text.Pattern(`^(\[[^\]]*\]\s*)*\[[^\]]*\b0+/\d+\]`)
)

// startsMail reports whether line i is the "From " line of a mailbox.
func (in input) startsMail(i int) bool {
	return in.has(i, "From ") && in.isField(i+1) && mailboxLine().MatchString(in.line(i))
}

// isField reports whether line i has the form "Key: value".
func (in input) isField(i int) bool {
	key, _, found := strings.Cut(in.line(i), ":")
	return found && key != "" && !strings.ContainsAny(key, " \t")
}

// hasMailHeader reports whether the input opens with a mail's header.
func (in input) hasMailHeader() bool {
	header := in.slice(0, in.find(0, input.isBlank))
	for i := range header.lines {
		if !header.isField(i) && (i == 0 || !header.has(i, " ", "\t")) {
			return false
		}
	}
	return slices.ContainsFunc(header.lines, func(line string) bool {
		key, _, _ := strings.Cut(strings.ToLower(line), ":")
		return key == "from" || key == "subject" || key == "content-type"
	})
}

// cutMailHeader parses the header that opens the input, and returns the rest. A
// line that is no field is taken for the rest of one that was wrapped by hand.
func (in input) cutMailHeader() (mail.Header, input, error) {
	end := in.find(0, func(in input, i int) bool { return in.isBlank(i) || in.line(i) == "---" || in.startsFile(i) })
	var fields strings.Builder
	for i := range end {
		if i > 0 && !in.isField(i) {
			fields.WriteByte(' ')
		}
		fields.WriteString(in.line(i) + "\n")
	}
	message, err := mail.ReadMessage(strings.NewReader(fields.String() + "\n"))
	if err != nil {
		return nil, in, in.errorf(0, "damaged mail header: %.200q", err.Error())
	}
	if end < len(in.lines) && in.isBlank(end) {
		end++
	}
	return message.Header, in.from(end), nil
}

// errEmptyMail is for the mail of a commit that has neither diffstat nor diff.
var errEmptyMail = fmt.Errorf("%w in this commit's mail: it is empty or cut short", ErrNoDiff)

func readMail(in input) ([]*Patch, error) {
	var head Patch
	rest := in
	if in.startsMail(0) {
		if id := strings.Fields(in.line(0))[1]; isHash(id) {
			head.Commit = id
		}
		rest = in.from(1)
	}
	header, body, err := rest.cutMailHeader()
	if err != nil {
		return nil, err
	}
	if subject := decodeWords(header.Get("Subject")); strings.Contains(subject, "0/") && coverLetter().MatchString(subject) {
		return nil, nil // a diff in it compares two versions of the series
	}
	head.takeMailHeader(header)
	patches, err := readPart(header, body, &head)
	if err == nil && len(patches) == 0 && head.Commit != "" {
		return nil, in.errorf(0, "%w", errEmptyMail)
	}
	return patches, err
}

// takeMailHeader sets the fields that the header has.
func (p *Patch) takeMailHeader(header mail.Header) {
	if from, err := (&mail.AddressParser{WordDecoder: wordDecoder}).Parse(header.Get("From")); err == nil {
		p.Author = strings.TrimSpace(from.Name + " <" + from.Address + ">")
	} else {
		p.Author = cmp.Or(decodeWords(header.Get("From")), p.Author)
	}
	if date, err := header.Date(); err == nil {
		p.Date = date
	}
	p.Subject = cmp.Or(subjectTags().ReplaceAllString(decodeWords(header.Get("Subject")), ""), p.Subject)
}

// decodeWords undoes a header's encoding. An unknown one is left as it is.
func decodeWords(value string) string {
	if decoded, err := wordDecoder.DecodeHeader(value); err == nil {
		return decoded
	}
	return value
}

// readPart reads a mail's body or one of its MIME parts. Patches that have no
// header of their own take head.
func readPart(header mail.Header, body input, head *Patch) ([]*Patch, error) {
	if body.depth++; body.depth > MaxMailDepth {
		return nil, body.errorf(0, "mail is nested deeper than the limit of %d", MaxMailDepth)
	}
	kind, params, _ := mime.ParseMediaType(header.Get("Content-Type")) // plain text by default
	if strings.HasPrefix(kind, "multipart/") {
		return readParts(body, params["boundary"], head)
	}
	if kind == "text/html" {
		return nil, nil
	}
	body, err := decodeBody(header.Get("Content-Transfer-Encoding"), body)
	if err != nil {
		return nil, err
	}
	if at := body.find(0, input.startsHunk); at < len(body.lines) && strings.EqualFold(params["format"], "flowed") {
		return nil, body.errorf(at, "the mail is format=flowed, which changes a diff's spaces; get the patch as an attachment")
	}
	if body.startsMail(body.find(0, input.startsMail)) || kind == "message/rfc822" {
		return readAll(body)
	}
	body = body.withMessageInUTF8(params["charset"])
	if own := body.from(body.find(0, input.isFilled)); own.has(0, "From: ", "Subject: ") && own.hasMailHeader() { // sent on the author's behalf
		if header, body, err = own.cutMailHeader(); err != nil {
			return nil, err
		}
		head.takeMailHeader(header)
	}
	if stat, ok := findDiffstat(body); ok && stat.end == len(body.lines) && body.depth > 1 {
		head.Body = body.slice(0, stat.separator).prose() // the diff follows as an attachment
		return nil, nil
	}
	return readText(body, *head)
}

// readParts reads the parts of a multipart body. Their lines are counted from
// the start of each part.
func readParts(body input, boundary string, head *Patch) ([]*Patch, error) {
	var all []*Patch
	parts := multipart.NewReader(strings.NewReader(strings.Join(body.lines, "")), boundary)
	for n := 1; ; n++ {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the mail is cut short
			return all, nil
		}
		var data []byte
		if err == nil {
			data, err = io.ReadAll(part)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, body.errorf(len(body.lines), "the mail is cut short: its last part does not end")
		} else if err != nil {
			return nil, body.errorf(0, "damaged mail: %.200q", err.Error())
		}
		in, err := body.within(fmt.Sprintf("%s (part %d)", body.name, n), data)
		if err != nil {
			return nil, err
		}
		patches, err := readPart(mail.Header(part.Header), in, head)
		if err != nil {
			return nil, err
		}
		all = append(all, patches...)
	}
}

// decodeBody undoes a transfer encoding.
func decodeBody(encoding string, body input) (input, error) {
	var decoder io.Reader
	switch strings.ToLower(encoding) {
	case "quoted-printable":
		decoder = quotedprintable.NewReader(strings.NewReader(strings.Join(body.lines, "")))
	case "base64":
		decoder = base64.NewDecoder(base64.StdEncoding, strings.NewReader(strings.Join(body.lines, "")))
	default:
		return body, nil
	}
	data, err := io.ReadAll(decoder)
	if err != nil {
		return body, body.errorf(0, "damaged %s text: %w", encoding, err)
	}
	return body.within(body.name+" (decoded)", data)
}
