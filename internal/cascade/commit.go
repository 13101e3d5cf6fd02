package cascade

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"backport/internal/git"
	"backport/internal/tree"
)

// ErrStore means that git could not store a commit or a branch.
var ErrStore = errors.New("the result could not be stored")

// A Header is a commit without its files.
type Header struct {
	Message string
	Author  string    // "Name <address>"; empty for the user
	Date    time.Time // zero for now
}

// commit stores a child of parent, and returns its hash. It works in an index of
// its own, and runs no hook or filter: the changes are to files as git stores them.
func commit(ctx context.Context, repo *git.Repo, parent string, changes []tree.Change, header Header) (string, error) {
	dir, err := os.MkdirTemp("", "backport-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }() // at worst it stays among the temporary files
	env := append(header.environment(), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
	run := func(input string, args ...string) string {
		if err != nil {
			return ""
		}
		settings := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.ignoreCase=false", "-c", "core.hooksPath=" + dir, "-c", "i18n.commitEncoding=UTF-8"}
		var said strings.Builder
		cmd := repo.Command(ctx, append(settings, args...)...)
		cmd.Env, cmd.Stdin, cmd.Stderr = append(cmd.Env, env...), strings.NewReader(input), &said
		out, runErr := cmd.Output()
		// update-index only warns of a path that it will not take.
		if runErr != nil || args[0] == "update-index" && strings.Contains(said.String(), "Ignoring path") {
			err = fmt.Errorf("%w: git %s: %s", ErrStore, args[0], strings.TrimSpace(said.String()))
		}
		return strings.TrimSpace(string(out))
	}
	var removed, written strings.Builder
	for _, change := range changes {
		if change.After == nil {
			fmt.Fprintf(&removed, "0 %s\t%s\x00", strings.Repeat("0", len(parent)), change.Path)
		} else if id := change.After.Commit(); id != "" {
			fmt.Fprintf(&written, "%o %s\t%s\x00", uint32(change.After.Mode), id, change.Path)
		} else {
			fmt.Fprintf(&written, "%o %s\t%s\x00", uint32(change.After.Mode), run(change.After.Data, "hash-object", "-w", "--no-filters", "--stdin"), change.Path)
		}
	}
	run("", "read-tree", parent)
	run(removed.String()+written.String(), "update-index", "-z", "--index-info")
	hash := run(header.Message, "commit-tree", "-p", parent, run("", "write-tree", "--missing-ok")) // a partial clone lacks blobs
	return hash, err
}

func (h Header) environment() (env []string) {
	name, address, isWhole := strings.Cut(strings.TrimSuffix(h.Author, ">"), " <")
	if !isWhole {
		return nil
	}
	if env = []string{"GIT_AUTHOR_NAME=" + name, "GIT_AUTHOR_EMAIL=" + address}; !h.Date.IsZero() {
		env = append(env, "GIT_AUTHOR_DATE="+h.Date.Format(time.RFC3339))
	}
	return env
}
