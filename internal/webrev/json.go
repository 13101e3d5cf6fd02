package webrev

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"backport/patch"
)

// A comparedFile is one entry of comparison.json.
type comparedFile struct {
	Filename string  `json:"filename"`
	Previous string  `json:"previous_filename"`
	Status   string  `json:"status"`
	Binary   bool    `json:"binary"`
	Patch    *string `json:"patch"` // hunks with no context and no header
}

// loadJSON reads Skara's JSON form.
func (s *site) loadJSON(ctx context.Context) ([]*patch.Patch, error) {
	var comparison struct {
		Files []comparedFile `json:"files"`
	}
	if err := s.readJSON(ctx, comparisonFile, &comparison); err != nil {
		return nil, err
	}
	if len(comparison.Files) == 0 {
		return nil, &patch.Error{Name: s.locate(comparisonFile), Cause: patch.ErrNoDiff}
	}
	p := &patch.Patch{}
	for _, compared := range comparison.Files {
		file, err := compared.convert()
		if err != nil {
			return nil, &patch.Error{Name: s.locate(comparisonFile), Cause: fmt.Errorf("%q: %w", compared.Filename, err)}
		}
		p.Files = append(p.Files, file)
	}
	if err := s.readMessage(ctx, p); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return []*patch.Patch{p}, nil
}

func (s *site) readJSON(ctx context.Context, file string, value any) error {
	data, err := s.read(ctx, file)
	if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := json.Unmarshal(data, value); err != nil {
		failure := &patch.Error{Name: s.locate(file), Cause: err}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			failure.Line = 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		}
		return failure
	}
	return nil
}

// readMessage gives p the message of the first commit, which names the bug;
// later ones answer the review. Their hashes are the pull request's own, which
// never reach upstream.
func (s *site) readMessage(ctx context.Context, p *patch.Patch) error {
	var commits []struct { // newest first
		Commit struct {
			Message string `json:"message"`
		} `json:"commit"`
	}
	if err := s.readJSON(ctx, commitsFile, &commits); err != nil || len(commits) == 0 {
		return err
	}
	subject, body, _ := strings.Cut(commits[len(commits)-1].Commit.Message, "\n")
	p.Subject, p.Body = strings.TrimSpace(subject), strings.TrimSpace(body)
	return nil
}

func (c comparedFile) convert() (*patch.File, error) {
	file := &patch.File{OldPath: c.Filename, NewPath: c.Filename}
	header := "--- a/file\n+++ b/file\n"
	switch c.Status {
	case "modified":
		file.Op = patch.Modify
	case "added":
		file.Op, file.OldPath, header = patch.Add, "", "--- /dev/null\n+++ b/file\n"
	case "deleted":
		file.Op, file.NewPath, header = patch.Delete, "", "--- a/file\n+++ /dev/null\n"
	case "renamed":
		file.Op, file.OldPath = patch.Rename, c.Previous
	case "copied":
		file.Op, file.OldPath = patch.Copy, c.Previous
	default:
		return nil, fmt.Errorf("unknown status %q", c.Status)
	}
	var err error
	switch {
	case c.Filename == "" || file.OldPath == "" && file.Op != patch.Add:
		err = errors.New("a file's name is missing")
	case c.Binary:
		file.Binary = &patch.Binary{}
	case c.Patch == nil:
		err = errors.New("its patch is missing")
	case *c.Patch != "":
		file.Hunks, err = readHunks(header, *c.Patch)
	case file.Op == patch.Modify:
		err = errors.New("only its mode changed, which a webrev cannot show; use the commit or the pull request's diff")
	}
	return file, err
}

// readHunks reads bare hunks and gives them git's line numbers: Skara starts an
// empty side one line later, except at the top of the file.
func readHunks(header, bare string) ([]patch.Hunk, error) {
	patches, err := patch.Read("", []byte(header+bare))
	if e, ok := errors.AsType[*patch.Error](err); ok {
		return nil, fmt.Errorf("line %d of its patch: %w", max(e.Line-strings.Count(header, "\n"), 1), e.Cause)
	}
	files := filesOf(patches)
	if len(files) != 1 {
		return nil, errors.New("its patch holds other files")
	}
	hunks := files[0].Hunks
	for i, hunk := range hunks {
		if len(hunk.Old()) == 0 {
			hunks[i].OldStart = max(hunk.OldStart-1, 0)
		}
		if len(hunk.New()) == 0 {
			hunks[i].NewStart = max(hunk.NewStart-1, 0)
		}
	}
	return hunks, nil
}
