package source

import (
	"context"
	"fmt"
	"os"
	"strings"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/text"
)

// namedFiles is how many of a merge's edited files a message lists.
const namedFiles = 3

// ownEdits says, by the hash of each merge, where it is not what git alone makes
// of its parents. No other commit holds such an edit.
func ownEdits(ctx context.Context, repo *git.Repo, merges []history.Commit) (map[string][]string, error) {
	if len(merges) == 0 {
		return nil, nil
	}
	objects, err := repo.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return nil, err
	}
	// To merge again git writes objects, and the clone may be read-only.
	scratch, err := os.MkdirTemp("", "backport-merges-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // it is in the temporary directory
	edits := map[string][]string{}
	for _, merge := range merges {
		cmd := repo.Command(ctx, "show", "--remerge-diff", "--no-show-signature", "--no-relative", "--encoding=UTF-8", "--format=", "--name-only", "-z", merge.Hash)
		cmd.Env = append(cmd.Env, "GIT_OBJECT_DIRECTORY="+scratch, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+strings.TrimSpace(objects))
		out, err := cmd.Output()
		files := strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
		if edits[merge.Hash] = nil; err != nil || len(merge.Parents) > 2 { // git repeats no octopus merge
			edits[merge.Hash] = []string{fmt.Sprintf("the merge %.12s is not ported, and may have edits of its own; git show %.12[1]s shows them", merge.Hash)}
		} else if len(files) > 0 {
			edits[merge.Hash] = []string{fmt.Sprintf("the merge %.12s has edits of its own, to %s, which are not ported; git show --remerge-diff %.12[1]s shows them",
				merge.Hash, text.FirstFew(files, namedFiles))}
		}
	}
	return edits, ctx.Err()
}
