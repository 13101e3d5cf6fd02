package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backport/internal/history"
	"backport/internal/tree"
	"backport/patch"
	"backport/rules"
)

// The conventions for a backport's commit.
const (
	StyleOpenJDK = "openjdk" // the backporter's commit, with "Backport-of:"
	StyleGit     = "git"     // the original author's, with "(cherry picked from commit ...)"
)

// styleOf returns the convention that the user named, or else the tree's.
func (t *target) styleOf(named string) (string, error) {
	if named != "" && named != StyleOpenJDK && named != StyleGit {
		return "", fmt.Errorf("--style must be %s or %s", StyleOpenJDK, StyleGit)
	}
	jcheck, err := t.tree.Stat(".jcheck/conf")
	if _, notRelease := rules.ParseRelease(t.rules.Target); jcheck != tree.Absent || notRelease == nil && slices.Contains(rules.Targets(), t.rules.Target) {
		return cmp.Or(named, StyleOpenJDK), err
	}
	return cmp.Or(named, StyleGit), err
}

// describe returns a fix's header, completed from the upstream clone. Its Commit
// is empty unless git knows the fix by that hash.
func (t *target) describe(ctx context.Context, fix *patch.Patch) (patch.Patch, error) {
	head := *fix
	if fix.Mercurial {
		head.Commit = ""
	}
	if isFull := len(head.Commit) >= 40; t.upstream == nil || isFull && head.Subject != "" {
		return head, nil
	}
	origin, err := identify(ctx, t.upstream, fix)
	if errors.Is(err, history.ErrNotFound) {
		return head, nil
	}
	if head.Commit = origin.Hash; head.Subject == "" {
		head.Author, head.Date, head.Subject, head.Body = origin.Author, origin.Authored, origin.Subject, origin.Body
	}
	return head, err
}

// commitMessage words the commit of a fix's backport.
func commitMessage(style string, fix patch.Patch, reviewers []string) string {
	title, body, trailers := fix.Subject, strings.TrimSpace(fix.Body), []string(nil)
	if style == StyleOpenJDK {
		title, body = openJDKParts(fix)
		if reviewers != nil {
			trailers = append(trailers, "Reviewed-by: "+strings.Join(reviewers, ", "))
		}
		if fix.Commit != "" {
			trailers = append(trailers, "Backport-of: "+fix.Commit)
		}
	} else {
		for _, name := range reviewers {
			trailers = append(trailers, "Reviewed-by: "+name)
		}
		if fix.Commit != "" {
			trailers = append(trailers, "(cherry picked from commit "+fix.Commit+")")
		}
		// As git does, keep the trailers in one paragraph, where tools look for them.
		if last := body[strings.LastIndexByte(body, '\n')+1:]; isTrailer(last) {
			body, trailers = strings.Join(append([]string{body}, trailers...), "\n"), nil
		}
	}
	parts := slices.DeleteFunc([]string{title, body, strings.Join(trailers, "\n")}, func(part string) bool { return part == "" })
	return strings.Join(parts, "\n\n") + "\n"
}

func isTrailer(line string) bool {
	key, _, ok := strings.Cut(line, ": ")
	return ok && !strings.Contains(key, " ") || strings.HasPrefix(line, "(cherry picked from commit ")
}

// openJDKParts returns a message's bug lines and its summary. The people that
// it names worked on the original, and have not seen the backport.
func openJDKParts(fix patch.Patch) (bugs, summary string) {
	bugs = fix.Subject
	for line := range strings.Lines(fix.Body) {
		switch key, value, _ := strings.Cut(line, ":"); {
		case slices.Contains([]string{"Reviewed-by", "Co-authored-by", "Contributed-by", "Backport-of"}, key):
		case len(history.BugIDs(line)) > 0:
			bugs += "\n" + strings.TrimSpace(line)
		case key == "Summary":
			summary += strings.TrimLeft(value, " ")
		default:
			summary += line
		}
	}
	return bugs, strings.TrimSpace(summary)
}
