package git

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// go-git's hashes have room for SHA-1 alone. In a SHA-256 repository they hold the
// start of an id, which is as unlikely to be another's as a SHA-1 is, and the Repo
// remembers the rest.

// IsSHA256 reports whether id is a full id of a SHA-256 repository.
func IsSHA256(id string) bool { return len(id) == 2*sha256.Size }

// ID returns the full id for a hash in a commit or a tree that r has read.
func (r *Repo) ID(hash plumbing.Hash) string { return r.widen(hash.String()) }

func (r *Repo) widen(name string) string {
	if full, isKnown := r.fullIDs.Load(name); isKnown {
		return full.(string)
	}
	return name
}

func (r *Repo) shorten(id string) string {
	short := id[:2*len(plumbing.ZeroHash)]
	r.fullIDs.Store(short, id)
	return short
}

// decodable returns a commit or a tree for go-git's decoders.
func (r *Repo) decodable(answer reply) encoded {
	if !IsSHA256(answer.id) {
		return encoded{reply: answer}
	}
	var narrow strings.Builder
	rest := answer.data
	for answer.kind == "tree" { // each entry is a mode, a name, NUL and the raw id
		head, tail, ok := strings.Cut(rest, "\x00")
		if !ok || len(tail) < sha256.Size {
			break
		}
		r.shorten(hex.EncodeToString([]byte(tail[:sha256.Size])))
		narrow.WriteString(head + "\x00" + tail[:len(plumbing.ZeroHash)])
		rest = tail[sha256.Size:]
	}
	for answer.kind == "commit" { // it starts with its tree and its parents
		line, tail, _ := strings.Cut(rest, "\n")
		key, id, _ := strings.Cut(line, " ")
		if key != "tree" && key != "parent" || !IsSHA256(id) {
			break
		}
		narrow.WriteString(key + " " + r.shorten(id) + "\n")
		rest = tail
	}
	answer.id, answer.data = r.shorten(answer.id), narrow.String()+rest
	answer.size = int64(len(answer.data))
	return encoded{reply: answer}
}
