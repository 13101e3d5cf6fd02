package patch

import (
	"cmp"
	"fmt"
	"io"
	"mime"
	"slices"
	"strings"
	"time"

	"backport/internal/text"
)

// WriteAs writes files as a new version of the patch: within its Frame, and with
// a true diffstat if it has one. A patch with no frame but an author or a subject
// becomes a mail for git am. If no file changes, nothing is written.
//
// A diff that the message quotes gets "> " before its headers, since git apply
// and patch would apply it too.
func (p *Patch) WriteAs(w io.Writer, files []*File) error {
	files = slices.DeleteFunc(slices.Clone(files), (*File).isIdle)
	if len(files) == 0 {
		return nil
	}
	var frame Frame
	if p.Frame != nil {
		frame = Frame{withTrueDiffstat(p.Frame.Header, files), p.Frame.Footer}
	} else if p.Author != "" || p.Subject != "" {
		frame.Header = p.mailHeader() + "---\n" + formatDiffstat(files) + "\n"
	}
	if _, err := io.WriteString(w, withoutDiffs(frame.Header)); err != nil {
		return err
	}
	if err := Write(w, files); err != nil {
		return err
	}
	_, err := io.WriteString(w, withoutDiffs(frame.Footer))
	return err
}

// diffLine matches the lines by which git apply or patch, which also looks past
// indentation, finds a diff.
var diffLine = text.Pattern(`(?m)^[ \t]*(diff --git |@@ -\d|\*{15}.*\n[ \t]*\*\*\* \d)`)

func withoutDiffs(prose string) string { return diffLine().ReplaceAllString(prose, "> $0") }

// mailHeader returns the patch's header and message as git format-patch has them.
func (p *Patch) mailHeader() string {
	var out strings.Builder
	commit := p.Commit
	if p.Mercurial {
		commit = ""
	}
	fmt.Fprintf(&out, "From %s Mon Sep 17 00:00:00 2001\n", cmp.Or(commit, strings.Repeat("0", 40)))
	if name, address, ok := strings.Cut(text.Brief(p.Author), " <"); ok {
		fmt.Fprintf(&out, "From: %s <%s\n", displayName(name), address)
	} else if p.Author != "" {
		fmt.Fprintf(&out, "From: %s\n", text.Brief(p.Author))
	}
	if !p.Date.IsZero() {
		fmt.Fprintf(&out, "Date: %s\n", p.Date.Format(time.RFC1123Z))
	}
	fmt.Fprintf(&out, "Subject: [PATCH] %s\n", mime.QEncoding.Encode("UTF-8", p.Subject))
	if strings.ContainsFunc(p.Body, func(r rune) bool { return r > '~' }) {
		out.WriteString("MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n")
	}
	out.WriteString("\n")
	for line := range strings.Lines(p.Body) {
		if mailboxLine().MatchString(line) { // it would open another mail
			out.WriteString(">")
		}
		out.WriteString(text.Chomp(line) + "\n")
	}
	return out.String()
}

// displayName returns an author's name as a mail's header must spell it.
func displayName(name string) string {
	if encoded := mime.BEncoding.Encode("UTF-8", name); encoded != name {
		return encoded
	}
	if strings.ContainsAny(name, `()<>[]:;@\,."`) {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name) + `"`
	}
	return name
}
