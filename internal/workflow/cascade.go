package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"backport/internal/cascade"
	"backport/internal/git"
	"backport/internal/port"
	"backport/patch"
)

// CascadeOptions are the options of the cascade command.
type CascadeOptions struct {
	Options          // Dir, Onto and Target are each release's own
	To      []string // CLONE:BRANCH or BRANCH, newest first
	Name    string   // in the new branches' names; from the last fix if empty
	Message string   // for a single fix, in place of its own
	Style   string
	DryRun  bool
}

// A Cascaded is the fixes, and what became of them in each release.
type Cascaded struct {
	Fixes    []cascade.Fix
	Releases []*cascade.Result
}

// Cascade ports fixes down several releases. With an error, it may return the
// releases that were finished before it.
func Cascade(ctx context.Context, fixes []string, options CascadeOptions) (*Cascaded, error) {
	request := cascade.Request{DryRun: options.DryRun, Progress: options.Progress}
	taken := map[string]string{}
	for i, to := range options.To {
		t, err := openRelease(ctx, to, options.Options)
		if err != nil {
			return nil, fmt.Errorf("--to %s: %w", to, err)
		}
		defer t.close()
		if i == 0 {
			if request.Fixes, err = t.originals(ctx, fixes, options.Message); err != nil {
				return nil, err
			}
			request.Name = cmp.Or(options.Name, cascade.NameFor(request.Fixes))
		}
		result := t.workspace.Root + "\x00" + cascade.BranchName(request.Name, t.Onto)
		if other := taken[result]; other != "" {
			return nil, fmt.Errorf("--to %s and --to %s would share one branch for their results", other, to)
		}
		release, err := t.asRelease(options.Style)
		if err != nil {
			return nil, err
		}
		taken[result], request.Releases = to, append(request.Releases, release)
	}
	results, err := cascade.Run(ctx, request)
	if len(results) == 0 {
		return nil, err
	}
	return &Cascaded{request.Fixes, results}, err
}

// openRelease opens CLONE:BRANCH, to commit in. A branch's name has no colon, but a path may.
func openRelease(ctx context.Context, to string, options Options) (*target, error) {
	colon := strings.LastIndexByte(to, ':')
	if options.Dir, options.Onto = cmp.Or(to[:max(colon, 0)], "."), to[colon+1:]; options.Onto == "" {
		return nil, errors.New("write CLONE:BRANCH, or BRANCH for one of this repository")
	}
	t, err := openTarget(options)
	if err != nil {
		return nil, err
	}
	if _, err := t.repo.Run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		t.close()
		return nil, errors.New("git does not know who is committing; set user.name and user.email")
	}
	return t, nil
}

// originals reads the fixes, each with the header for its backports.
func (t *target) originals(ctx context.Context, names []string, message string) (fixes []cascade.Fix, err error) {
	for _, name := range names {
		patches, err := t.loadFix(ctx, name)
		if err != nil {
			return nil, err
		}
		for _, fix := range patches {
			head, err := t.describe(ctx, fix)
			if message != "" {
				head.Subject, head.Body, _ = strings.Cut(strings.TrimSpace(message), "\n")
			}
			if err != nil {
				return nil, err
			} else if head.Subject == "" {
				return nil, fmt.Errorf("%s has no title: give one with --message, or name a clone that has the fix with --upstream", name)
			}
			original := cascade.Fix{Patch: fix, Repo: cmp.Or(t.upstream, t.repo), Head: head}
			if _, err := original.Repo.Resolve(fix.Commit); err != nil {
				original.Name = name
			}
			fixes = append(fixes, original)
		}
	}
	if message != "" && len(fixes) > 1 {
		return nil, errors.New("--message is for a single fix, and this is a series")
	}
	return fixes, nil
}

// asRelease describes the target to a cascade.
func (t *target) asRelease(namedStyle string) (*cascade.Release, error) {
	style, err := t.styleOf(namedStyle)
	return &cascade.Release{
		Branch: t.branch(), Name: t.Onto, Bare: t.workspace.Bare,
		Engine: func(fix *patch.Patch, from *git.Repo) (port.Request, error) {
			source := *t
			source.upstream = from
			return source.commitRequest(fix)
		},
		Header: func(fix patch.Patch) cascade.Header {
			header := cascade.Header{Message: commitMessage(style, fix, nil)}
			if style == StyleGit {
				header.Author, header.Date = fix.Author, fix.Date
			}
			return header
		},
	}, err
}
