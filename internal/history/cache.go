package history

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// What the cache keeps. A history is stored as of a commit some way back, which
// the user's next branch will have too.
const (
	cachedHistories = 8
	cacheDistance   = "~50"
	cacheEnding     = ".v2"
)

// whole returns all of the branch's commits, given the recent ones. A commit's
// ancestors never change, so they are cached under its hash.
func (b *Branch) whole(ctx context.Context, recent []Commit) ([]Commit, error) {
	isRecent := func(hash string) bool {
		return slices.ContainsFunc(recent, func(c Commit) bool { return c.Hash == hash })
	}
	entries, _ := os.ReadDir(b.CacheDir) // there may be none yet
	var base string
	var old []Commit
	for _, entry := range entries {
		if hash := strings.TrimSuffix(entry.Name(), cacheEnding); old == nil && isRecent(hash) {
			base, old = hash, load(filepath.Join(b.CacheDir, entry.Name()))
		}
	}
	if old == nil {
		var err error
		if base, err = b.Repo.Resolve(b.Head + cacheDistance); err != nil || !isRecent(base) || len(recent) < recentCommits || b.CacheDir == "" {
			return Log(ctx, b.Repo, b.Head)
		}
		if old, err = Log(ctx, b.Repo, base); err != nil {
			return nil, err
		}
		if shallow, _ := b.Repo.Run(ctx, "rev-parse", "--is-shallow-repository"); shallow == "false\n" {
			_ = b.store(base, old, entries) // without a cache it is only slower
		}
	}
	newer, err := Log(ctx, b.Repo, b.Head, "^"+base)
	return append(newer, old...), err
}

// load returns nil if the file is damaged.
func load(name string) (commits []Commit) {
	data, _ := os.ReadFile(name)
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&commits) != nil {
		return nil
	}
	return commits
}

// store adds a history to the cache, after emptying it if it is full.
func (b *Branch) store(hash string, commits []Commit, entries []os.DirEntry) error {
	for i := 0; i < len(entries) && len(entries) >= cachedHistories; i++ {
		_ = os.Remove(filepath.Join(b.CacheDir, entries[i].Name()))
	}
	if err := os.MkdirAll(b.CacheDir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(b.CacheDir, "new-")
	if err != nil {
		return err
	}
	if err := errors.Join(gob.NewEncoder(file).Encode(commits), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), filepath.Join(b.CacheDir, hash+cacheEnding))
}
