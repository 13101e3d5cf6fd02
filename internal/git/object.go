package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 256 << 20

// The reasons why a name gives no object.
var (
	ErrUnknown   = errors.New("unknown revision")
	ErrAmbiguous = errors.New("ambiguous revision")
	ErrMissing   = errors.New("is missing from the clone, which may be partial or shallow")
)

// Local shortens a full object id. Git looks for a short one only among the
// objects that it has, and so does not fetch it from a promisor remote.
func Local(id string) string { return id[:min(len(id), 2*len(plumbing.ZeroHash)-1)] }

// Resolve returns the full hash of the commit that rev names.
func (r *Repo) Resolve(rev string) (string, error) {
	answer, err := r.resolve(rev)
	return answer.id, err
}

func (r *Repo) resolve(rev string) (reply, error) {
	var answer reply
	if rev != "" && !strings.ContainsAny(rev, "\n\r\x00") {
		// With the suffix, an abbreviation that only one commit has is not
		// ambiguous. Without it, git says why a name fails.
		for _, name := range []string{rev + "^{commit}", rev} {
			var err error
			if answer, err = r.ask(name); err != nil {
				return reply{}, fmt.Errorf("revision %q: %w", rev, err)
			}
			if answer.kind == "commit" {
				return answer, nil
			}
		}
	}
	switch {
	case answer.kind == "ambiguous":
		return reply{}, fmt.Errorf("%w %q in %s: give more digits", ErrAmbiguous, rev, r.dir)
	case answer.id != "":
		return reply{}, fmt.Errorf("%w %q in %s: it is a %s, not a commit", ErrUnknown, rev, r.dir, answer.kind)
	}
	return reply{}, fmt.Errorf("%w %q in %s", ErrUnknown, rev, r.dir)
}

// Commit returns the commit that rev names. Only its fields may be used: the
// methods that fetch other objects have no storage behind them.
func (r *Repo) Commit(rev string) (*object.Commit, error) {
	answer, err := r.resolve(rev)
	if err != nil {
		return nil, err
	}
	commit := &object.Commit{}
	if err := commit.Decode(r.decodable(answer)); err != nil {
		return nil, fmt.Errorf("commit %s in %s: %w", answer.id, r.dir, err)
	}
	return commit, nil
}

// Blob returns the content of the blob with a full or abbreviated hash. The
// error wraps ErrMissing if the hash does not name one blob.
func (r *Repo) Blob(id string) (string, error) {
	if id == "" || strings.Trim(id, "0123456789abcdefABCDEF") != "" {
		return "", fmt.Errorf("blob %q %w", id, ErrMissing)
	}
	name := r.widen(id)
	if !plumbing.IsHash(id) && !IsSHA256(id) {
		name += "^{blob}" // a commit or a tree may start with the same digits
	}
	answer, err := r.ask(name)
	if err != nil && strings.Contains(err.Error(), "promisor") { // git died trying to fetch it
		return "", fmt.Errorf("blob %s %w: %w", id, ErrMissing, err)
	} else if err != nil {
		return "", err
	}
	if err := r.expect(answer, "blob", id); err != nil {
		return "", err
	}
	return answer.data, nil
}

// Blobs hands over some of a tree's files, in one exchange with git. A partial
// clone is not made to fetch those that it lacks. Use must not read from r.
func (r *Repo) Blobs(tree plumbing.Hash, hashes []plumbing.Hash, use func(i int, data string, present bool)) error {
	lacked := map[string]bool{}
	if _, err := r.Run(context.Background(), "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`); err == nil {
		objects, err := r.Run(context.Background(), "rev-list", "--objects", "--quiet", "--missing=print", r.ID(tree))
		if err != nil {
			return err
		}
		for id := range strings.FieldsSeq(objects) {
			lacked[strings.TrimPrefix(id, "?")] = true
		}
	}
	var ids []string
	var indexes []int
	for i, hash := range hashes {
		if id := r.ID(hash); lacked[id] {
			use(i, "", false)
		} else {
			ids, indexes = append(ids, id), append(indexes, i)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return r.askAll(ids, func(k int, answer reply) error {
		use(indexes[k], answer.data, answer.kind == "blob")
		return nil
	})
}

func (r *Repo) expect(answer reply, kind, id string) error {
	if answer.kind != kind {
		return fmt.Errorf("%s: %s %s %w", r.dir, kind, id, ErrMissing)
	}
	if answer.size > MaxSize {
		return fmt.Errorf("%s: %s %s is over the limit of %d MiB", r.dir, kind, id, MaxSize>>20)
	}
	return nil
}

// encoded hands a reply to go-git's decoders, which only read. Unlike
// plumbing.MemoryObject, it does not hash the content again.
type encoded struct {
	plumbing.EncodedObject
	reply reply
}

func (e encoded) Hash() plumbing.Hash { return plumbing.NewHash(e.reply.id) }
func (e encoded) Size() int64         { return e.reply.size }

func (e encoded) Type() plumbing.ObjectType {
	kind, _ := plumbing.ParseObjectType(e.reply.kind) // the decoder refuses an invalid one
	return kind
}

func (e encoded) Reader() (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader(e.reply.data)), nil
}
