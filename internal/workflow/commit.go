package workflow

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"backport/internal/git"
	"backport/internal/history"
	"backport/internal/record"
	"backport/patch"
)

// CommitOptions say how a port is committed.
type CommitOptions struct {
	Message   string // in place of the original's
	Style     string // detected if empty
	Reviewers []string
	LeaveOut  []string // rejects, as rejectsNamed reads them
	Resolved  []string
	Also      []string // files besides the port's, from the directory that the command runs in
	WithEdits bool     // commit what the port's files had changed before it too
	SignOff   bool
}

// A Committed is a commit made of a port.
type Committed struct {
	Commit   string   `json:"commit"`
	Subject  string   `json:"subject"`
	Files    []string `json:"files"`
	LeftOut  []string `json:"left_out"`    // as FILE#HUNK or FILE
	Others   []string `json:"uncommitted"` // changed files that are not the port's
	Cautions []string `json:"cautions"`    // what the user should know of the commit
	Output   string   `json:"-"`           // of git and its hooks
}

var errNothingToCommit = errors.New("the port's files are as HEAD has them, so there is nothing to commit")

// Commit commits the last port.
func Commit(ctx context.Context, options Options, how CommitOptions) (*Committed, error) {
	last, err := openLast(options)
	if err != nil {
		return nil, err
	}
	defer last.close()
	if last.isCommitted(ctx) {
		return nil, fmt.Errorf("the last port is committed already, as %.12s; git commit --amend adds later edits to it", last.Commit)
	}
	return last.commit(ctx, how)
}

// checkCanCommit returns an error unless the tree has a git commit to build on.
func (t *target) checkCanCommit() error {
	if t.repo == nil {
		return fmt.Errorf("%s is not a git work tree, and backport commits only through git", t.workspace.Root)
	}
	_, err := t.repo.Resolve("HEAD")
	if errors.Is(err, git.ErrUnknown) {
		return errors.New("this branch has no commit yet; commit the tree that the fix is for first")
	}
	return err
}

func (l *lastPort) commit(ctx context.Context, how CommitOptions) (*Committed, error) {
	if err := l.checkCanCommit(); err != nil {
		return nil, err
	}
	if l.Git != "" {
		return nil, fmt.Errorf("this port is part of a git %s, which makes the commit: run git %[1]s --continue", l.Git)
	}
	said, leftOut, err := l.unfinished(how)
	if err != nil {
		return nil, err
	}
	paths, others, err := l.pathsToCommit(ctx, how)
	if err != nil {
		return nil, err
	}
	done := &Committed{Files: paths, LeftOut: leftOut, Others: others, Cautions: []string{}}
	message, args, err := l.wording(ctx, how, done)
	if err != nil {
		return nil, err
	}
	if how.SignOff || l.SignOff {
		args = append(args, "--signoff")
	}
	done.Cautions = append(done.Cautions, l.failedVerify(ctx)...)
	if done.Output, err = l.runCommit(ctx, message, paths, args); err != nil {
		return nil, err
	}
	l.rememberHandWork()
	made, err := history.Read(l.repo, "HEAD")
	if err != nil {
		return nil, err
	}
	done.Commit, done.Subject = made.Hash, made.Subject
	err = l.update(func(rec *record.Record) {
		rec.Commit = made.Hash
		for result, decision := range said {
			rec.Decide(result, decision)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("committed %s, but could not record that: %w", made, err)
	}
	return done, nil
}

// failedVerify returns a caution if the last run of verify did not pass.
func (l *lastPort) failedVerify(ctx context.Context) []string {
	if len(l.Runs) == 0 {
		return nil
	}
	run := l.Runs[len(l.Runs)-1]
	if run.Passed() {
		return nil
	}
	if digest, err := l.digest(ctx); err == nil && digest != run.Tree {
		return []string{"the last backport verify did not pass, and has not run since the files changed"}
	}
	return []string{"the last backport verify did not pass on these files"}
}

// wording returns the commit's message, and git's arguments for its author.
func (l *lastPort) wording(ctx context.Context, how CommitOptions, done *Committed) (message string, args []string, err error) {
	style, err := l.styleOf(how.Style)
	if err != nil {
		return "", nil, err
	}
	var fix patch.Patch
	if len(l.Patches) == 1 {
		fix, err = l.describe(ctx, l.Patches[0])
	} else if how.Message == "" {
		err = fmt.Errorf("the last port holds %d fixes: for a commit of each, undo it and use apply --commit; for one of all, give --message", len(l.Patches))
	}
	if err != nil {
		return "", nil, err
	}
	if how.Message != "" {
		fix.Subject, fix.Body, _ = strings.Cut(strings.TrimSpace(how.Message), "\n")
	}
	if fix.Subject == "" {
		return "", nil, errors.New("the fix has no title: give one with --message, or name a clone that has the fix with --upstream")
	}
	if fix.Commit == "" && len(l.Patches) == 1 && l.Patches[0].Commit != "" && !l.Patches[0].Mercurial {
		done.Cautions = append(done.Cautions, "the message does not name the original, as the fix gives only the start of its hash; --upstream finds the rest")
	}
	// Git would take an author with no address for a pattern to search history with.
	if style == StyleGit && strings.Contains(fix.Author, " <") {
		if args = []string{"--author=" + fix.Author}; !fix.Date.IsZero() {
			args = append(args, "--date="+fix.Date.Format(time.RFC3339))
		}
	}
	return commitMessage(style, fix, how.Reviewers), args, nil
}

// isCommitted reports whether the port's commit, or an amended one, is in HEAD:
// its files there are not as they were before it.
func (l *lastPort) isCommitted(ctx context.Context) bool {
	if l.Commit == "" {
		return false
	}
	changed, _ := l.gitPaths(ctx, "diff-tree", "-r", "-z", "--name-only", l.Commit+"^", "HEAD") // it may have been pruned
	return l.ownsAny(changed)
}
