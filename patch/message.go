package patch

import (
	"slices"
	"strings"
)

// readText reads what is not a mail: a log, an export, or a diff that may have
// a message above it. Patches with no header of their own take head.
func readText(in input, head Patch) ([]*Patch, error) {
	if head.Commit == "" {
		switch start := in.find(0, input.startsHistory); {
		case in.startsExport(start):
			return readEach(in.split(input.startsExport), readExport)
		case in.startsCommit(start):
			return readLog(in)
		}
	}
	return readChange(in, head)
}

func (in input) startsHistory(i int) bool { return in.startsExport(i) || in.startsCommit(i) }

// readChange reads a message and the diff below it. A diffstat marks where the
// message ends, so that a diff above it is a quotation.
func readChange(in input, head Patch) ([]*Patch, error) {
	stat, hasStat := findDiffstat(in)
	start := in.find(0, input.startsFile)
	message := in.slice(0, start)
	switch {
	case hasStat && (head.Author != "" || stat.separator < start):
		message, start = in.slice(0, stat.separator), stat.end
		if next, ok := findDiffstat(in.from(start)); ok {
			return nil, in.errorf(start+next.totals, "a second diffstat in one message; save each patch as a mail of its own")
		}
	case head.Commit == "": // only a commit's text is sure to be prose
		hasStat, start = false, 0
		fallthrough
	default:
		message = message.slice(0, message.find(0, func(in input, i int) bool { return in.line(i) == "---" }))
	}
	if head.Body == "" && head.Author != "" {
		head.Body = message.prose()
	}
	body, err := readFiles(in.from(start), head.Commit != "")
	if err == nil && hasStat {
		err = stat.check(in, &body)
	}
	if err != nil {
		return nil, err
	}
	return head.with(body), nil
}

// with returns the files as patches with p's header. That is one patch, unless
// diffs were joined and one changes a file that another has changed or made.
func (p Patch) with(body body) []*Patch {
	var patches []*Patch
	written := map[string]bool{}
	p.Frame = body.frame
	for _, file := range body.files {
		// The source of a rename or copy is the file as it was before the patch.
		if len(patches) == 0 || written[file.Path()] {
			next := p
			patches = append(patches, &next)
			written = map[string]bool{}
		}
		written[file.Path()] = file.Op != Delete
		last := patches[len(patches)-1]
		last.Files = append(last.Files, file)
	}
	if n := len(patches); n > 0 {
		patches[n-1].LeftOut = slices.Concat(body.doubts, body.short)
	}
	return patches
}

// setMessage splits a commit message into subject and body.
func (p *Patch) setMessage(message string) {
	subject, body, _ := strings.Cut(message, "\n")
	p.Subject, p.Body = strings.TrimSpace(subject), strings.TrimLeft(body, "\n")
}
