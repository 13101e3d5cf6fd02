package workflow

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"backport/internal/conform"
	"backport/internal/git"
	"backport/internal/resolve"
	"backport/internal/tree"
	"backport/internal/verify"
	"backport/patch"
)

// RFROptions are the options of the rfr command.
type RFROptions struct {
	Options
	Style         string // detected if empty
	Mainline      string // a FIX argument: what the ported fix is itself a backport of
	MainlineClone string // in which to look that up; the upstream clone if empty
}

// Facts are what is known of a backport, for its review request.
type Facts struct {
	Fix       patch.Patch // without a Subject or Commit where nothing says them
	FixURL    string
	From      int // the fix's release; 0 if unknown
	IsOpenJDK bool
	Check     *conform.Report // the backport against the fix
	Mainline  *conform.Report // the fix against its own original, if that was given
	Runs      []verify.Run    // on the tree as it is now
	Besides   []string        // changed files that those runs had, and the commit lacks
	LeftOut   []*resolve.Item // on purpose
	Notes     []string        // for the author
	// Required is the repository's template for pull requests, if it has one, at RequiredPath.
	Required, RequiredPath string
}

// RFR gathers the facts about the last port.
func RFR(ctx context.Context, options RFROptions) (*Facts, error) {
	last, err := openLast(options.Options)
	if err != nil {
		return nil, err
	}
	defer last.close()
	if len(last.Patches) > 1 {
		return nil, fmt.Errorf("the last port holds %d fixes, and a request is for one; port them one at a time", len(last.Patches))
	}
	for _, file := range last.files {
		if line := last.firstMarker(file); line >= 0 {
			return nil, fmt.Errorf("%s:%d: a conflict marker remains", file.path, line+1)
		}
	}
	style, err := last.styleOf(options.Style)
	if err == nil {
		err = last.completePatches(last.Patches)
	}
	if err != nil {
		return nil, err
	}
	facts := &Facts{From: last.From, IsOpenJDK: style == StyleOpenJDK}
	facts.LeftOut = slices.DeleteFunc(last.items(), func(it *resolve.Item) bool { return it.State != resolve.LeftOut })
	facts.RequiredPath, facts.Required = pullRequestTemplate(tree.Lenient{Tree: last.tree})
	if facts.Fix, err = last.describe(ctx, last.Patches[0]); err != nil {
		return nil, err
	}
	facts.FixURL = commitURL(ctx, last.upstream, facts.Fix.Commit)
	if err := last.addRuns(ctx, facts); err != nil {
		return nil, err
	}
	if options.Mainline != "" {
		if facts.Mainline, err = last.checkMainline(ctx, options, facts.Fix.Commit); err != nil {
			return nil, fmt.Errorf("--mainline: %w", err)
		}
	}
	review, err := last.review(ctx, facts.Fix.Subject, false)
	if err != nil {
		return nil, err
	}
	facts.Check, facts.Besides, facts.Notes = review.Report, review.besides, append(facts.Notes, review.Notes...)
	return facts, nil
}

// pullRequestTemplate returns the template that GitHub would offer, or nothing.
func pullRequestTemplate(files tree.Lenient) (name, content string) {
	for _, dir := range []string{".github", ".", "docs"} {
		for _, name := range files.List(dir) {
			base := strings.ToLower(path.Base(name))
			if kind, _ := files.Stat(name); kind == tree.Regular && strings.TrimSuffix(strings.TrimSuffix(base, ".md"), ".txt") == "pull_request_template" {
				return name, strings.TrimSpace(files.Content(name))
			}
		}
	}
	return "", ""
}

// addRuns adds the runs of verify that saw the tree as it is.
func (l *lastPort) addRuns(ctx context.Context, facts *Facts) error {
	digest, err := l.digest(ctx)
	facts.Runs = slices.DeleteFunc(slices.Clone(l.Runs), func(run verify.Run) bool { return run.Tree != digest })
	if len(l.Runs) > 0 && len(facts.Runs) == 0 {
		facts.Notes = append(facts.Notes, "the tree has changed since backport verify ran, so Testing leaves that out; run it again")
	}
	return err
}

// commitURL returns the page of a commit, if the clone has it and comes from a
// forge whose addresses are known.
func commitURL(ctx context.Context, clone *git.Repo, commit string) string {
	if clone == nil || commit == "" {
		return ""
	}
	if _, err := clone.Resolve(commit); err != nil {
		return ""
	}
	remote, _ := clone.Run(ctx, "config", "remote.origin.url") // there may be none
	if remote = strings.TrimSpace(remote); !strings.Contains(remote, "://") {
		remote = "ssh://" + strings.Replace(remote, ":", "/", 1)
	}
	// Only the host and the path are kept: the rest may be a password.
	address, err := url.Parse(remote)
	if err != nil || !slices.Contains([]string{"github.com", "git.openjdk.org", "gitlab.com", "codeberg.org"}, address.Hostname()) {
		return ""
	}
	return "https://" + address.Hostname() + strings.TrimSuffix(strings.TrimSuffix(address.EscapedPath(), "/"), ".git") + "/commit/" + commit
}

// Template returns the user's template for a form of request: the named file,
// or else the tree's own, or else the user's. The name is empty if there is none.
func Template(dir, form, named string) (name string, data []byte, err error) {
	if named != "" {
		data, err = readSettings(named)
		return named, data, err
	}
	workspace, err := tree.Discover(dir)
	if err != nil {
		return "", nil, err
	}
	for _, name := range settingsFiles(workspace, "rfr-"+form+".txt") {
		if data, err := readSettings(name); !errors.Is(err, fs.ErrNotExist) {
			return name, data, err
		}
	}
	return "", nil, nil
}
