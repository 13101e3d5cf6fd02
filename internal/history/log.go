// Package history lists commits, and pairs upstream fixes with their backports.
package history

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"backport/internal/git"
	"backport/patch"
)

// A Commit is a commit without its files.
type Commit struct {
	Hash     string
	Parents  []string
	Author   string    // "Name <address>"
	Authored time.Time // a cherry-pick keeps this
	Time     time.Time // when it was committed
	Subject  string    // the first line of the message
	Body     string    // the rest, without blank lines around it
}

// CommitOf returns as much of a commit as a patch's header tells.
func CommitOf(p *patch.Patch) Commit {
	return Commit{Hash: p.Commit, Author: p.Author, Authored: p.Date, Subject: p.Subject, Body: p.Body}
}

// IsMerge reports whether c has several parents.
func (c Commit) IsMerge() bool { return len(c.Parents) > 1 }

// Message returns the subject and the body.
func (c Commit) Message() string {
	if c.Body == "" {
		return c.Subject
	}
	return c.Subject + "\n\n" + c.Body
}

// String returns the short hash and the subject.
func (c Commit) String() string { return short(c.Hash) + " " + c.Subject }

// shortLength is how many digits of a hash are shown, and the fewest that a
// trailer must have.
const shortLength = 12

func short(hash string) string { return hash[:min(len(hash), shortLength)] }

func (c *Commit) setMessage(message string) {
	subject, body, _ := strings.Cut(strings.TrimSpace(message), "\n")
	c.Subject, c.Body = strings.TrimSpace(subject), strings.TrimLeft(body, "\r\n")
}

// Read returns the commit that rev names, without starting another process.
func Read(repo *git.Repo, rev string) (Commit, error) {
	stored, err := repo.Commit(rev)
	if err != nil {
		return Commit{}, err
	}
	charset := string(stored.Encoding)
	c := Commit{Hash: repo.ID(stored.Hash), Author: patch.InUTF8(stored.Author.String(), charset), Authored: stored.Author.When, Time: stored.Committer.When}
	for _, parent := range stored.ParentHashes {
		c.Parents = append(c.Parents, repo.ID(parent))
	}
	c.setMessage(patch.InUTF8(stored.Message, charset))
	return c, nil
}

// Log returns the commits that revs select, as for git log ("B", "^A", "A..B"),
// merges included. They come newest first, and no parent before its child.
func Log(ctx context.Context, repo *git.Repo, revs ...string) ([]Commit, error) {
	return list(ctx, repo, []string{"--date-order"}, revs...)
}

// IsAncestor reports whether rev is known to be the commit hash, or to descend from it.
func IsAncestor(ctx context.Context, repo *git.Repo, hash, rev string) bool {
	_, err := repo.Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", hash, rev)
	return err == nil
}

// grep returns the commits up to rev, merges aside, whose message holds one of
// the strings.
func grep(ctx context.Context, repo *git.Repo, rev string, strs ...string) ([]Commit, error) {
	options := []string{"--no-merges", "--fixed-strings"}
	for _, s := range strs {
		options = append(options, "--grep="+s)
	}
	return list(ctx, repo, options, rev)
}

// list uses rev-list, which unlike log heeds none of the user's display options.
func list(ctx context.Context, repo *git.Repo, options []string, revs ...string) ([]Commit, error) {
	const format, fields = "--format=%x00%H%x00%P%x00%an <%ae>%x00%at%x00%ct%x00%B%x00", 7
	out, err := repo.Run(ctx, slices.Concat([]string{"rev-list", "--encoding=UTF-8", format}, options, []string{"--end-of-options"}, revs, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	commits := make([]Commit, 0, strings.Count(out, "\x00")/fields)
	record := make([]string, 0, fields) // git's own "commit" line, then the format's six
	for field := range strings.SplitSeq(out, "\x00") {
		if record = append(record, field); len(record) < fields {
			continue
		}
		c := Commit{Hash: record[1], Parents: strings.Fields(record[2]), Author: record[3], Authored: unix(record[4]), Time: unix(record[5])}
		c.setMessage(record[6])
		commits, record = append(commits, c), record[:0]
	}
	if len(record) != 1 {
		return nil, fmt.Errorf("git in %s: the list of commits is cut short", repo.Dir())
	}
	return commits, nil
}

func unix(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64) // git prints nothing for a broken date
	return time.Unix(n, 0).UTC()
}
