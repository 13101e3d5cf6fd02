package git

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// CheckedOut takes the contents of stored files, by their paths, and returns
// them as a checkout would write them: with its line endings and filters.
func (r *Repo) CheckedOut(ctx context.Context, stored map[string]string) (map[string]string, error) {
	filtered := make(map[string]string, len(stored))
	var names []string
	var requests strings.Builder
	head, _ := r.Resolve("HEAD") // only for the length of its ids
	for name, data := range stored {
		id := plumbing.ComputeHash(plumbing.BlobObject, []byte(data)).String()
		if IsSHA256(head) {
			id = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "blob %d\x00%s", len(data), data)))
		}
		if strings.TrimLeft(name, " \t") == name {
			names = append(names, name)
			requests.WriteString(id + " " + name + "\x00")
			continue
		}
		var err error // a batch would trim this name
		if filtered[name], err = r.Run(ctx, "cat-file", "--filters", "--path="+name, id); err != nil {
			return nil, err
		}
	}
	if len(names) == 0 {
		return filtered, nil
	}
	// The usual header has the size from before the filters, so a mark parts the files.
	mark := rand.Text()
	out, err := r.run(ctx, strings.NewReader(requests.String()), "cat-file", "--filters", "--batch="+mark, "-z")
	if err != nil {
		return nil, err
	}
	contents := strings.Split(out, mark+"\n")[1:]
	if len(contents) != len(names) {
		return nil, fmt.Errorf("%s: a blob %w", r.dir, ErrMissing)
	}
	for i, name := range names {
		filtered[name] = strings.TrimSuffix(contents[i], "\n")
	}
	return filtered, nil
}

// Encodings returns the working-tree-encoding of those paths that have one.
func (r *Repo) Encodings(ctx context.Context, paths []string) (map[string]string, error) {
	out, err := r.run(ctx, strings.NewReader(strings.Join(paths, "\x00")), "check-attr", "--stdin", "-z", "working-tree-encoding")
	encodings := map[string]string{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if value := fields[2]; value != "unspecified" && value != "unset" && value != "" {
			encodings[fields[0]] = value
		}
	}
	return encodings, err
}
